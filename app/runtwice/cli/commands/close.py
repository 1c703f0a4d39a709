from datetime import UTC, datetime
from pathlib import Path

import click

from runtwice.books.close import Close
from runtwice.books.closing import SignedClose, is_early
from runtwice.books.settings import LedgerInfo
from runtwice.cli.figures import print_figures, print_lines, print_rows
from runtwice.core.problems import RunTwiceError
from runtwice.features.ledger_commands import by_option, ledger_to_read, note_option, signed
from runtwice.features.options import db_option, json_option, with_ledger
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table, say, say_lines, warn_if_sample
from runtwice.output.terms import on_the_clock
from runtwice.services.closing import close_shift, draw_up_close, find_close, past_closes, shifts_to_close
from runtwice.services.settings import ledger_info
from runtwice.wording import close as words
from runtwice.wording.shift import head_in_words

_which = click.option(
    "--shift",
    "which",
    type=click.Choice(["ended", "current"], case_sensitive=False),
    help="The shift that last ended, or the one under way. Default: the one whose end is nearer.",
)


@click.group()
def close_command() -> None:
    """Close a shift, hand over to the next, and read past closes."""


@close_command.command()
@_which
@db_option
@json_option
def preview(which: str | None, db: str, as_json: bool) -> None:
    """Show what would be signed, and store nothing."""
    with ledger_to_read(db, as_json) as ledger:
        _report(ledger_info(ledger), _drawn_up(ledger, which), None, as_json)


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
    _report(room, done.close, done, as_json)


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
            print_json(_written(room, each.close, each))
    else:
        rows = ([c.close.number, words.shift_name(c.close), words.signed_in_words(room.settings, c)] for c in closes)
        print_table([">Close", "Shift", "Signed"], rows)


@close_command.command()
@click.argument("number", type=int, required=False)
@click.option("--pdf", type=click.Path(path_type=Path, readable=False), help="Also write it to this file, to sign.")
@db_option
@json_option
def show(number: int | None, pdf: Path | None, db: str, as_json: bool) -> None:
    """Show the close with this NUMBER, or the latest."""
    with ledger_to_read(db, as_json) as ledger:
        room, found = ledger_info(ledger), find_close(ledger, number)
        if pdf:
            from runtwice.services.printing import print_close  # reportlab is slow to load

            print_close(ledger, found, pdf)
    _report(room, found.close, found, as_json)


def _drawn_up(ledger: Ledger, which: str | None) -> Close:
    now = datetime.now(UTC)
    for each in shifts_to_close(ledger):
        if which in (None, "ended" if each.ends <= now else "current"):
            return draw_up_close(ledger, each)
    raise RunTwiceError("already-closed", "That shift is already closed. To see it, run: runtwice close show")


def _written(room: LedgerInfo, close: Close, done: SignedClose | None) -> Document:
    signing = done and {
        "outgoing": done.entry.actor,
        "incoming": done.signed.incoming,
        "time": done.entry.time.isoformat(),
        "approval": done.signed.signed,
        "note": done.signed.note,
        "digest": done.entry.digest,
    }
    written: Document = plain(close)
    return written | {"signed": signing, "warnings": _warnings(room, close, done), "sample": room.sample}


def _warnings(room: LedgerInfo, close: Close, done: SignedClose | None) -> list[str]:
    return list(words.close_warnings(room.settings, close, done.entry.time if done else datetime.now(UTC)))


def _report(room: LedgerInfo, close: Close, done: SignedClose | None, as_json: bool) -> None:
    if as_json:
        print_json(_written(room, close, done))
        return
    say(words.close_title(close), "bold")
    say(words.close_period(room.settings, close))
    warn_if_sample(room.sample)
    say(f"{words.signed_in_words(room.settings, done)} {done.signed.note}".strip() if done else "Not signed yet.")
    for each in _warnings(room, close, done):
        say(each, "yellow")
    for figures in close.figures_by_currency:
        print_figures(figures)
        print_rows(words.balance_rows(close, figures.currency))
    for title, lines in words.line_groups(close).items():
        if lines:
            say(f"\n{title}", "bold")
            print_lines(room.settings, lines)
    say(f"\n{words.to_hand_over(close)}", "bold")
    if close.handed_over:
        hand, still_open, held, owed = words.handed_over_headings()
        print_table([hand, still_open, f">{held}", f">{owed}"], map(words.handed_over_cells, close.handed_over))
    say_lines(["", *(head_in_words(*head) for head in (done.heads if done else close.heads).items())])
