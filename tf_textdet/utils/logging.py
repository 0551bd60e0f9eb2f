"""The package's logger. It has no handler: the command line, or the calling program, adds one."""

import logging


def escape_control_characters(text: str) -> str:
    """Replace non-printable characters, which a file name may contain, with escape sequences."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _escape_record(record: logging.LogRecord) -> bool:
    record.msg = escape_control_characters(record.getMessage())
    record.args = None
    return True


logger = logging.getLogger("tf_textdet")
# A filter on the logger also covers worker processes, which use logging's last-resort handler.
logger.addFilter(_escape_record)
