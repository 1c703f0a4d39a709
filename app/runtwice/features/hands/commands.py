"""The commands that record, count, find and show hands."""

from contextlib import ExitStack
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import click

from runtwice.books.entry import RUNTWICE
from runtwice.books.listing import Listing
from runtwice.books.payloads import Flag
from runtwice.books.settings import Settings
from runtwice.core.hand import Hand
from runtwice.features.corrections.actions import count_hand, mark_reviewed
from runtwice.features.hands.lookup import each_listing, find_hand
from runtwice.features.hands.record_json import write_record
from runtwice.features.hands.recording import NotPayable, record_hand
from runtwice.features.hands.settling import each_hand, files_argument, report_result
from runtwice.features.hands.terminal import print_record, report_change, search_from, search_options
from runtwice.features.hands.words import who_won
from runtwice.features.ledger_commands import by_option, ledger_to_read, note_option, signed
from runtwice.features.options import db_option, json_option, with_ledger, with_ledger_to_read
from runtwice.features.staff.settings import is_sample, room_settings
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import list_of, table
from runtwice.formats.input.hand_file import seat_number
from runtwice.formats.stored.values import optional_decimal
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, print_json, print_table, report, say, warn, warn_if_sample
from runtwice.output.terms import counted_amount, on_the_clock
from runtwice.output.text import one_line

_read_count = table({"amounts": list_of(read_amount), "button": seat_number})
SCREENFUL = 50


@click.command()
@files_argument
@db_option
@json_option
def record_command(files: tuple[Path, ...], db: str, as_json: bool) -> None:
    """Settle the hands in FILES and store them. Each is answered as soon as it is on disk."""
    with ExitStack() as stack:
        ledger = cache(lambda: stack.enter_context(open_ledger(db)))  # a file that cannot be read creates none

        def record(hand: Hand) -> int:
            try:
                stored = record_hand(ledger(), hand)
            except NotPayable as refusal:
                return report_result(hand, refusal.result, as_json)
            # A retry gets the first answer, also where the hand has since been corrected.
            first = stored.original
            assert first and first.result
            report_result(first.hand, first.result, as_json, id=stored.id, number=stored.number)
            if not as_json:
                click.echo(one_line(f"Recorded as hand {stored.number} (id {stored.id})."))
            last = stored.entries[-1]
            if isinstance(last.payload, Flag) and last.actor == RUNTWICE:
                warn(f"Hand {stored.number} is flagged for the floor. {last.payload.note}")
            return DONE

        each_hand(files, db, as_json, record)


@click.command()
@click.argument("hand")
@click.argument("amounts", nargs=-1, required=True, metavar="AMOUNT...")
@click.option("--button", metavar="SEAT", help="Where the button was, if a tie leaves an odd chip.")
@click.option("--by", default="", metavar="NAME", help="Who counted, for the record. It needs no PIN.")
@db_option
@json_option
def count_command(hand: str, amounts: tuple[str, ...], button: str | None, by: str, db: str, as_json: bool) -> None:
    """Give an uncounted HAND its amounts, once: each pot that has none, after the drop, in the order entered."""
    given = _read_count({"amounts": list(amounts), "button": button})
    with open_ledger(db) as ledger:
        report_change(count_hand(ledger, hand, given["amounts"], given.get("button"), by), as_json)


@click.command()
@click.argument("hand")
@with_ledger_to_read
def show_command(ledger: Ledger, hand: str, as_json: bool) -> None:
    """Show one stored hand, by its id or number, with its history."""
    record = find_hand(ledger, hand)
    if as_json:
        print_json(write_record(record))
    else:
        print_record(record, room_settings(ledger))


@click.command()
@click.option(
    "--limit", type=click.IntRange(0, 10**9), help=f"At most this many. Default: {SCREENFUL}, or all with --json."
)
@search_options
@db_option
@json_option
def list_command(limit: int | None, db: str, as_json: bool, **filters: Any) -> None:
    """List stored hands, newest first."""
    with ledger_to_read(db, as_json) as ledger:
        settings = room_settings(ledger)
        with each_listing(ledger, search_from(settings, **filters)) as listings:
            if as_json:
                for listing in islice(listings, limit):
                    print_json(_written(listing))
                return
            rows = [_row(each, settings) for each in islice(listings, SCREENFUL if limit is None else limit)]
            more = next(listings, None)
        warn_if_sample(is_sample(ledger))
    if rows:
        print_table([">Hand", "Played", "Table", "Dealer", ">Runs", ">Total", "Status", "Players"], rows)
    if more or not rows:
        say("There are more: raise --limit." if more else "No hands found.")


def _row(listing: Listing, settings: Settings) -> tuple[object, ...]:
    status = ", ".join(dict.fromkeys([listing.status, *listing.concerns]))
    played_at = on_the_clock(settings, listing.played_at)
    total = counted_amount(listing.total, listing.currency)
    return (
        listing.number,
        played_at,
        listing.table,
        listing.dealer,
        listing.runs,
        total,
        status,
        who_won(listing.players),
    )


def _written(listing: Listing) -> dict[str, object]:
    amounts = {name: optional_decimal(getattr(listing, name)) for name in ("total", "deducted", "held")}
    written = listing._asdict() | amounts | {"played_at": listing.played_at.isoformat()}
    written["players"] = [each._asdict() for each in listing.players]
    written["winners"] = [each.seat for each in listing.players if each.won]
    del written["cards"], written["names"]
    return written


@click.command()
@click.argument("hand")
@note_option
@by_option
@with_ledger
def review_command(ledger: Ledger, hand: str, note: str, by: str, as_json: bool) -> None:
    """Mark HAND as seen: its override, its flag, or the house's money that moved on it."""
    report_change(mark_reviewed(ledger, signed(ledger, by), hand, note), as_json)


@click.command()
@click.argument("hand")
@click.argument("seat", type=int)
@click.option("--out", required=True, type=click.Path(path_type=Path, readable=False), help="The PDF file to write.")
@with_ledger_to_read
def slip_command(ledger: Ledger, hand: str, seat: int, out: Path, as_json: bool) -> None:
    """Write one player's slip of a hand, for 80 mm receipt paper."""
    from runtwice.features.exports.printing import print_slip  # reportlab is slow to load

    print_slip(ledger, hand, seat, out)
    report(as_json, {"path": str(out)}, f"Wrote the slip to {out}.")
