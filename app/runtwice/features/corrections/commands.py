"""`correct` and `void`."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from runtwice.books.debts import write_amounts
from runtwice.books.proposal import (
    Proposal,
    what_if,
    what_if_awarded,
    what_if_kept,
    what_if_paid_the_same,
    what_if_pushed,
)
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import post_correction, void_hand
from runtwice.features.corrections.words import beside_the_payouts, changes_proposed
from runtwice.features.debts.words import debts_after, held_after, over_the_limit
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.record_json import write_debt
from runtwice.features.hands.settling import hands_in
from runtwice.features.hands.terminal import report_change
from runtwice.features.hands.words import share_changes
from runtwice.features.ledger_commands import (
    SeatAmountsCommand,
    by_option,
    reason_option,
    seat_amounts_option,
    second_option,
    signed,
    signed_second,
)
from runtwice.features.options import db_option, json_option, with_ledger
from runtwice.features.staff.actions import list_staff
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.fields import Document, quoted
from runtwice.formats.stored.result import write_result
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table, say_lines


def write_proposal(record: HandRecord, proposal: Proposal, settings: Settings) -> Document:
    counted = proposal.hand.counted
    columns = {"before": proposal.before, "pushed": proposal.pushed, "after": proposal.after}
    columns |= {"handed": proposal.handed, "held_for": proposal.held_for}
    return {
        "id": record.id,
        **{name: write_amounts(column) if counted else None for name, column in columns.items()},
        "debts": list(map(write_debt, proposal.debts)),
        "counted": counted,
        **({} if counted else {"shares": write_result(proposal.result)["shares"]}),
        "changes": [each._asdict() for each in changes_proposed(record, proposal, settings)],
        "second_needed": settings.needs_second(proposal.size(record)),
    }


def print_proposal(record: HandRecord, proposal: Proposal, settings: Settings) -> None:
    if changes := beside_the_payouts(changes_proposed(record, proposal, settings)):
        print_table(["Change", "As it stands", "Corrected"], ((each.what, each.before, each.after) for each in changes))
    if proposal.hand.counted:
        _print_amounts(proposal)
    else:
        shares = ((each.whose, each.before, each.after) for each in share_changes(record.decided, proposal.result))
        print_table(["Share", ">As it stands", ">Corrected"], shares)
    debts = (f"{words}." for words in debts_after(record, proposal))
    limit = over_the_limit(settings, proposal.size(record), proposal.hand.currency)
    say_lines(["", *filter(None, [held_after(record, proposal), *debts, limit])])


def _print_amounts(proposal: Proposal) -> None:
    where = {">Handed over": proposal.handed, ">Held for it": proposal.held_for}
    columns = {">As it stands": proposal.before} | (where if proposal.held_for else {">Pushed": proposal.pushed})
    columns[">Corrected"] = proposal.after
    seats = sorted({*proposal.before, *proposal.pushed, *proposal.after})
    rows = ((seat, *(proposal.hand.money(column.get(seat, 0)) for column in columns.values())) for seat in seats)
    print_table(["Seat", *columns], rows)


@click.command(cls=SeatAmountsCommand)
@click.argument("hand")
@click.argument("file", required=False, type=click.Path(path_type=Path, allow_dash=True, readable=False))
@click.option("--first-board", is_flag=True, help="Pay every pot on the first board.")
@seat_amounts_option("--award", "awards", help="Name each seat's share of the pots.")
@seat_amounts_option("--pushed", help="What each seat was really pushed.")
@click.option("--keep", metavar="ENTRY", help="End a conflict in favour of this entry.")
@click.option("--debts-again", is_flag=True, help="Change no payout, and work the debts out again.")
@click.option("--what-if", "only_look", is_flag=True, help="Show what would change, and post nothing.")
@click.option("--reason", default="", help="Why, for the record.")
@click.option("--by", default="", metavar="NAME", help="Who signs. Their PIN is asked for, or read from $RUNTWICE_PIN.")
@second_option
@db_option
@json_option
def correct_command(
    hand: str,
    file: Path | None,
    first_board: bool,
    awards: dict[int, Cents],
    pushed: dict[int, Cents],
    keep: str | None,
    debts_again: bool,
    only_look: bool,
    reason: str,
    by: str,
    second: str,
    db: str,
    as_json: bool,
) -> None:
    """Correct HAND, or finish one that was never paid. FILE is the hand as it should have been entered."""
    if sum(map(bool, (file or first_board, awards, pushed, keep, debts_again))) != 1:
        raise RunTwiceError(
            "bad-value", "Give one of: a file or --first-board, --award, --pushed, --keep, --debts-again."
        )
    if not only_look and not (by and reason):
        raise RunTwiceError("bad-value", "Give --by and --reason to post it, or --what-if only to look.")
    with open_ledger(db) as ledger:
        record, settings = find_hand(ledger, hand), room_settings(ledger).as_they_bind(by, list_staff(ledger))
        if awards:
            proposal = what_if_awarded(record, awards)
        elif pushed:
            proposal = what_if_pushed(record, pushed)
        elif keep:
            proposal = what_if_kept(record, keep)
        elif debts_again:
            proposal = what_if_paid_the_same(record, record.hand)
        else:
            new = _from_file(record, file, db) if file else record.hand
            if first_board:
                new = replace(new, floor=FloorRuling(by or "The floor", reason, first_board=True))
            proposal = what_if(record, new)
        if not as_json:
            print_proposal(record, proposal, settings)
        elif only_look:
            print_json(write_proposal(record, proposal, settings))
        if not only_look:
            signer, other = signed(ledger, by), signed_second(ledger, second)
            report_change(post_correction(ledger, signer, proposal, reason, second=other), as_json)


# A file that corrects a card need not say again where the hand was dealt.
_CARRIED_OVER = ("table", "dealer", "currency", "note")


def _from_file(record: HandRecord, file: Path, db: str) -> Hand:
    given, *more = (hand for _line, hand in islice(hands_in(file, db), 2))
    if isinstance(given, RunTwiceError):
        raise given
    if more:
        raise RunTwiceError("bad-file", "It holds more than one hand, and a correction is of one.")
    if given.id not in ("", record.id, record.number):
        message = f"The file is of hand {quoted(given.id)}, but hand {record.number} has the id {quoted(record.id)}."
        raise RunTwiceError("bad-value", message, "id")
    # Only a fouled deck moves money, so only that has to be said again.
    kept = tuple(each for each in record.hand.incidents if not each.fouls_the_deck)
    given = replace(given, incidents=given.incidents or kept)
    return replace(given, **{key: getattr(given, key) or getattr(record.hand, key) for key in _CARRIED_OVER})


@click.command()
@click.argument("hand")
@reason_option
@by_option
@click.option(
    "--second", required=True, metavar="NAME", help="A different person. PIN: asked for, or $RUNTWICE_SECOND_PIN."
)
@with_ledger
def void_command(ledger: Ledger, hand: str, reason: str, by: str, second: str, as_json: bool) -> None:
    """Take HAND out of every total. It stays visible, and keeps its number."""
    seen = find_hand(ledger, hand)
    signatures = signed(ledger, by), signed(ledger, second, "RUNTWICE_SECOND_PIN")
    report_change(void_hand(ledger, *signatures, seen, reason), as_json)
