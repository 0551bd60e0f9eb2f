"""The `textdet` command. Its modules import NumPy and other large libraries only when they run."""

import os
import sys
from argparse import ArgumentParser

from tf_textdet import __version__
from tf_textdet.cli import data, detect, evaluate, export, info, train
from tf_textdet.cli.console import log_to_stderr
from tf_textdet.cli.error_messages import log_error
from tf_textdet.cli.exit_codes import EXIT_BROKEN_PIPE, EXIT_FAILURE, EXIT_INTERRUPTED
from tf_textdet.cli.help_text import get_help_options
from tf_textdet.cli.options import add_command
from tf_textdet.errors import TextdetError, format_error
from tf_textdet.utils.native_output import allow_descriptor_redirection


def build_parser() -> ArgumentParser:
    """Build the parser. Its result has the command's function as `run`, and that one's keywords."""
    parser = ArgumentParser(
        "textdet",
        description="Find every word in a photo or page as a polygon.",
        **get_help_options("textdet"),
    )
    parser.add_argument("--version", action="version", version=f"textdet {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    add_command(commands, "detect", detect)
    add_command(commands, "evaluate", evaluate)
    add_command(commands, "train", train)
    add_command(commands, "export", export)
    add_command(commands, "info", info)
    data.add_command_group(commands)
    return parser


@log_to_stderr()
@allow_descriptor_redirection()
def main() -> None:
    """Run the command in `sys.argv`. An error is printed as one line and sets the exit code."""
    options = vars(build_parser().parse_args(sys.argv[1:] or ["--help"]))
    run_command = options.pop("run")
    try:
        run_command(**options)
    except TextdetError as error:
        log_error(error)
        sys.exit(EXIT_FAILURE)
    except BrokenPipeError:  # The reading process, such as `head`, has exited.
        # Python flushes stdout at exit, which would raise the error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(EXIT_BROKEN_PIPE)
    except OSError as error:
        log_error(f"{error.filename or 'error'}: {format_error(error)}")
        sys.exit(EXIT_FAILURE)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
