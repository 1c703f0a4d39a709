"""What any command may use without loading the ledger's code: its place in the help, --db and --json."""

import os
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from runtwice.paths import default_ledger

_Command = TypeVar("_Command", bound=Callable[..., Any])
A_PATH = click.Path(path_type=Path, readable=False)  # click checks nothing, so that the error is ours and has a code


class Audience(Enum):
    """The headings under which `runtwice --help` lists the commands, in order."""

    WINDOWS = "Windows"
    NEWCOMERS = "To try it out"
    DEALERS = "For dealers, and programs that enter hands"
    SUPERVISORS = "For supervisors"
    MANAGERS = "For managers"
    READERS = "For readers of the records"
    IT_DESKS = "For IT desks"


class About(NamedTuple):
    audience: Audience | None  # a subcommand is listed under its group, and needs none
    example: str  # what follows the command's name


def about(audience: Audience | None, example: str = "") -> Callable[[_Command], _Command]:
    """Says who a command is for, and gives the example in its help. It goes above or below `click.command`."""

    def mark(command: _Command) -> _Command:
        vars(getattr(command, "callback", command))["about"] = About(audience, example)
        return command

    return mark


def named_ledger(given: str | None) -> str | None:
    """The ledger that a command's own --db names, or else `runtwice --db`, or else $RUNTWICE_DB."""
    return given or click.get_current_context().meta.get("db") or os.environ.get("RUNTWICE_DB")


def about_of(command: click.Command) -> About:
    found: About = vars(command.callback)["about"]
    return found


def _ledger(_ctx: click.Context, _option: click.Parameter, given: str | None) -> str:
    return named_ledger(given) or default_ledger()


db_option = click.option(
    "--db",
    metavar="PATH",
    callback=_ledger,
    help="The ledger. Default: $RUNTWICE_DB, else a file in your data folder.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
kiosk_option = click.option(
    "--kiosk",
    is_flag=True,
    help="Fill the screen, keep it awake, close only for a supervisor, survive a crash, and start at log-in.",
)
