"""The commands that record, list and show hands, and print a slip."""

from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import click

from runtwice.books.entry import RUNTWICE
from runtwice.books.listing import Listing
from runtwice.books.payloads import Flag
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.games import game_with_key
from runtwice.core.hand import Hand
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import each_match
from runtwice.features.hands.players import ENGLISH, LANGUAGES
from runtwice.features.hands.record_json import write_record
from runtwice.features.hands.recording import NotPayable, record_hand
from runtwice.features.hands.rows import doubts_in_words
from runtwice.features.hands.search import understood
from runtwice.features.hands.search_box import remembering
from runtwice.features.hands.settling import each_hand, files_argument, report_result
from runtwice.features.hands.terminal import print_record, search_from, search_options
from runtwice.features.hands.words import who_won
from runtwice.features.ledger_commands import Output, command, pdf_option, warn_if_empty, wrote
from runtwice.features.options import Audience, db_option
from runtwice.features.staff.settings import is_sample, room_settings
from runtwice.formats.stored.values import optional_decimal
from runtwice.ledger.opening import open_ledger, open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, print_json, print_table, say, warn, warn_if_sample
from runtwice.output.terms import counted_amount, on_the_clock
from runtwice.output.text import one_line

_SCREENFUL = 50


@command(Audience.DEALERS, "hand.toml")
@files_argument
@db_option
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


@command(Audience.SUPERVISORS, "K7FQ-12", opens=open_to_read)
def show_command(ledger: Ledger, record: HandRecord, as_json: bool) -> None:
    """Show one stored hand, by its id or number, with its history."""
    if as_json:
        print_json(write_record(record))
    else:
        print_record(record, room_settings(ledger))


@command(Audience.SUPERVISORS, '--find "ana kings about 500 an hour ago"', opens=open_to_read)
@click.option("--find", metavar="TEXT", help="What the floor's search box takes. Near matches follow, the best first.")
@click.option(
    "--limit", type=click.IntRange(0, 10**9), help=f"At most this many. Default: {_SCREENFUL}, or all with --json."
)
@search_options
def list_command(ledger: Ledger, find: str | None, limit: int | None, as_json: bool, **filters: Any) -> None:
    """List stored hands, newest first.

    Every filter that is given must hold. Names match in any letter case, with or without accents and punctuation, and
    include those since corrected. A hand's total leaves out an uncalled bet, and an uncounted hand has none.

    In JSON, `players` has {seat, name, won} for each seat that is live or named, and `winners` the seats that won
    something. `near` is empty for a full match, and otherwise says why it is not: spelling, name, amount, uncounted,
    cards, no-cards, board-pair, seat, game or time.
    """
    warn_if_empty(ledger, as_json)
    settings = room_settings(ledger)
    wanted, most = search_from(settings, **filters), _SCREENFUL if limit is None and not as_json else limit
    if find is not None:
        if not find.strip():
            raise RunTwiceError("bad-value", "This filter is empty.", "find")
        wanted = remembering(wanted, find, settings, datetime.now(UTC))
    with each_match(ledger, wanted, None if most is None else most + 1) as matches:
        if as_json:
            for hand, doubts, _amount in islice(matches, most):
                print_json(_written(hand) | ({} if find is None else {"near": list(doubts)}))
            return
        found, more = list(islice(matches, most)), next(matches, None)
    warn_if_sample(is_sample(ledger))
    if find is not None:
        say(f"Looking for: {understood(wanted, settings)}")
    near = ["Near match"] if any(each.doubts for each in found) else []
    rows = [[*_row(each.hand, settings), *([doubts_in_words(each.doubts)] if near else [])] for each in found]
    if rows:
        print_table([">Hand", "Played", "Table", "Dealer", ">Runs", ">Total", "Status", "Players", *near], rows)
    if more or not rows:
        say("There are more: raise --limit." if more else "No hands found.")


def _row(hand: Listing, settings: Settings) -> tuple[object, ...]:
    status = ", ".join(dict.fromkeys([hand.status, *hand.concerns]))
    played_at, total = on_the_clock(settings, hand.played_at), counted_amount(hand.total, hand.currency)
    return hand.number, played_at, hand.table, hand.dealer, hand.runs, total, status, who_won(hand.players)


def _written(listing: Listing) -> dict[str, object]:
    amounts = {name: optional_decimal(getattr(listing, name)) for name in ("total", "deducted", "held")}
    written = listing._asdict() | amounts | {"played_at": listing.played_at.isoformat()}
    written["game"] = game_with_key(listing.game)[0]
    written["players"] = [each._asdict() for each in listing.players]
    written["winners"] = [each.seat for each in listing.players if each.won]
    del written["cards"], written["traits"], written["names"]
    return written


@command(Audience.SUPERVISORS, "K7FQ-12 3 --out slip.pdf", opens=open_to_read)
@pdf_option
@click.option(
    "--language", type=click.Choice(LANGUAGES), default=ENGLISH, help="Also print it in this one, beside the English."
)
def slip_command(ledger: Ledger, hand: str, seat: int, out: Path, language: str) -> Output:
    """Write one player's slip of a hand, for 80 mm receipt paper."""
    from runtwice.features.exports.printing import print_slip  # reportlab is slow to load

    print_slip(ledger, hand, seat, out, language)
    return wrote("slip", out)
