"""`close`, and the commands under it."""

from datetime import UTC, datetime
from pathlib import Path

import click

from runtwice.books.close import Close
from runtwice.core.problems import RunTwiceError
from runtwice.features.close import words
from runtwice.features.close.actions import close_shift, draw_up_close, find_close, past_closes, shifts_to_close
from runtwice.features.close.figures import is_early
from runtwice.features.close.report import drawn_close
from runtwice.features.ledger_commands import (
    by_option,
    ledger_to_read,
    note_option,
    signed,
)
from runtwice.features.options import Audience, about, db_option, json_option, with_ledger
from runtwice.features.reporting import pdf_option, show_report
from runtwice.features.staff.settings import ledger_info
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table
from runtwice.output.terms import on_the_clock

_which = click.option(
    "--shift",
    "which",
    type=click.Choice(["ended", "current"], case_sensitive=False),
    help="The shift that last ended, or the one under way. Default: the one whose end is nearer.",
)


@about(Audience.SUPERVISORS, "preview")
@click.group()
def close_command() -> None:
    """Close a shift, hand over to the next, and read past closes."""


@about(None, "--shift current")
@close_command.command()
@_which
@db_option
@json_option
def preview(which: str | None, db: str, as_json: bool) -> None:
    """Show what would be signed, and store nothing."""
    with ledger_to_read(db, as_json) as ledger:
        show_report(ledger, drawn_close(ledger_info(ledger), _drawn_up(ledger, which)), as_json)


@about(None, '--by "Supervisor 1" --incoming "Supervisor 2" --early')
@close_command.command()
@_which
@by_option
@click.option(
    "--incoming", required=True, metavar="NAME", help="Who takes over. PIN: asked for, or $RUNTWICE_SECOND_PIN."
)
@click.option("--early", is_flag=True, help="Close it although it has more than half an hour to run.")
@note_option
@with_ledger
def shift(ledger: Ledger, which: str | None, by: str, incoming: str, early: bool, note: str, as_json: bool) -> None:
    """Close the shift. Both supervisors sign, and it cannot be undone."""
    room, seen = ledger_info(ledger), _drawn_up(ledger, which)
    if is_early(seen, datetime.now(UTC)) and not early:  # or running it twice would close the next shift too
        ends = on_the_clock(room.settings, seen.ends)
        raise RunTwiceError("too-early", f"{words.shift_name(seen)} runs until {ends}. To close it now, add --early.")
    done = close_shift(ledger, signed(ledger, by), signed(ledger, incoming, "RUNTWICE_SECOND_PIN"), seen, note)
    show_report(ledger, drawn_close(room, done), as_json)


@about(None, "--limit 5")
@close_command.command("list")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@db_option
@json_option
def list_(limit: int, db: str, as_json: bool) -> None:
    """List past closes, the latest first."""
    with ledger_to_read(db, as_json) as ledger:
        room, closes = ledger_info(ledger), past_closes(ledger, limit)
    if as_json:
        for each in closes:
            print_json(drawn_close(room, each).found.document() | {"sample": room.sample})
    else:
        rows = ([c.close.number, words.shift_name(c.close), words.signed_in_words(room.settings, c)] for c in closes)
        print_table([">Close", "Shift", "Signed"], rows)


@about(None, "--pdf close.pdf")
@close_command.command()
@click.argument("number", type=int, required=False)
@pdf_option
@db_option
@json_option
def show(number: int | None, pdf: Path | None, db: str, as_json: bool) -> None:
    """Show the close with this NUMBER, or the latest."""
    with ledger_to_read(db, as_json) as ledger:
        show_report(ledger, drawn_close(ledger_info(ledger), find_close(ledger, number)), as_json, pdf=pdf)


def _drawn_up(ledger: Ledger, which: str | None) -> Close:
    now = datetime.now(UTC)
    for each in shifts_to_close(ledger):
        if which in (None, "ended" if each.ends <= now else "current"):
            return draw_up_close(ledger, each)
    raise RunTwiceError("already-closed", "That shift is already closed. To see it, run: runtwice close show")
