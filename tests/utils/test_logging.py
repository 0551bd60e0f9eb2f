import logging

from tf_textdet.cli.console import log_to_stderr
from tf_textdet.utils.logging import logger


def test_logger_escapes_control_characters(caplog):
    logger.warning("cannot read %s", "a\x1b[2J\n.png")
    assert caplog.messages == ["cannot read a\\x1b[2J\\n.png"]


def test_log_to_stderr_prints_the_message_alone(capsys):
    with log_to_stderr():
        logger.info("100% done")
    assert capsys.readouterr().err == "100% done\n"


def test_log_to_stderr_restores_the_logger():
    handlers = list(logger.handlers)
    with log_to_stderr():
        pass
    assert (logger.handlers, logger.level, logger.propagate) == (handlers, logging.NOTSET, True)
