"""`textdet data`."""

from typing import Any

from tf_textdet.cli.data import check, convert, show, synth
from tf_textdet.cli.help_text import get_help_options
from tf_textdet.cli.options import add_command

_SUMMARY = "Check, show, convert or synthesize datasets."


def add_command_group(commands: Any) -> None:
    """Register `data` and its subcommands in the result of `ArgumentParser.add_subparsers`."""
    parser = commands.add_parser(
        "data", help=_SUMMARY, description=_SUMMARY, **get_help_options("data")
    )
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    add_command(subcommands, "check", check)
    add_command(subcommands, "show", show)
    add_command(subcommands, "convert", convert)
    add_command(subcommands, "synth", synth)
