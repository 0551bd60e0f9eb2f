"""The package's exception, and the formatting of its messages."""

MAX_CAUSE_LENGTH = 300


class TextdetError(ValueError):
    """Invalid input or a missing dependency.

    The message is one line that names the file or parameter and the cause. Parameter names are
    in backticks, which lets the command line replace them with its flags.
    """


def format_error(error: BaseException) -> str:
    """Format another library's exception as one line of at most `MAX_CAUSE_LENGTH` characters."""
    message = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(message.split())[:MAX_CAUSE_LENGTH]


def make_corrupt_file_error(path: object, cause: BaseException) -> TextdetError:
    """Build the error for a model file at `path` that its parser rejected with `cause`."""
    return TextdetError(f"{path}: is truncated or corrupt ({format_error(cause)})")
