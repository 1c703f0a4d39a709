from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from runtwice.books.debts import StoredDebt, write_amounts
from runtwice.books.proposal import Proposal, what_if, what_if_awarded, what_if_kept, what_if_pushed
from runtwice.books.record import HandRecord
from runtwice.cli.hand_files import hands_in
from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.records import report_change
from runtwice.cli.seat_amounts import SeatAmountsCommand, seat_amounts_option
from runtwice.cli.sign_in import signed
from runtwice.cli.terminal import print_table, say
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import quoted
from runtwice.formats.stored.result import write_result
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger
from runtwice.services.corrections import post_correction
from runtwice.services.hands import find_hand
from runtwice.wording.history import debt_in_words
from runtwice.wording.summary import no_debt_without_a_count, share_changes


@click.command(cls=SeatAmountsCommand)
@click.argument("hand")
@click.argument("file", required=False, type=click.Path(path_type=Path, allow_dash=True, readable=False))
@click.option("--first-board", is_flag=True, help="Pay every pot on the first board.")
@seat_amounts_option("--award", "awards", help="Name each seat's share of the pots.")
@seat_amounts_option("--pushed", help="What each seat was really pushed.")
@click.option("--keep", metavar="ENTRY", help="End a conflict in favour of this entry.")
@click.option("--what-if", "only_look", is_flag=True, help="Show the old and new payouts, and post nothing.")
@click.option("--reason", default="", help="Why, for the record.")
@click.option("--by", default="", metavar="NAME", help="Who signs. Their PIN is asked for, or read from $RUNTWICE_PIN.")
@db_option
@json_option
def command(
    hand: str,
    file: Path | None,
    first_board: bool,
    awards: dict[int, Cents],
    pushed: dict[int, Cents],
    keep: str | None,
    only_look: bool,
    reason: str,
    by: str,
    db: str,
    as_json: bool,
) -> None:
    """Correct HAND, or finish one that was never paid. FILE is the hand as it should have been entered."""
    if sum(map(bool, (file or first_board, awards, pushed, keep))) != 1:
        raise RunTwiceError("bad-value", "Give one of: a file or --first-board, --award, --pushed, --keep.")
    if not only_look and not (by and reason):
        raise RunTwiceError("bad-value", "Give --by and --reason to post it, or --what-if only to look.")
    with open_ledger(db) as ledger:
        record = find_hand(ledger, hand)
        if awards:
            proposal = what_if_awarded(record, awards)
        elif pushed:
            proposal = what_if_pushed(record, pushed)
        elif keep:
            proposal = what_if_kept(record, keep)
        else:
            new = _from_file(record, file, db) if file else record.hand
            if first_board:
                new = replace(new, floor=FloorRuling(by or "The floor", reason, first_board=True))
            proposal = what_if(record, new)
        if only_look or not as_json:
            _show(record, proposal, as_json)
        if not only_look:
            report_change(post_correction(ledger, signed(ledger, by), proposal, reason), as_json)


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


def _show(record: HandRecord, proposal: Proposal, as_json: bool) -> None:
    columns = {"before": proposal.before, "pushed": proposal.pushed, "after": proposal.after}
    counted = proposal.hand.counted
    if as_json:
        amounts = {name: write_amounts(column) if counted else None for name, column in columns.items()}
        debts = [plain(StoredDebt.of(debt)) for debt in proposal.debts]
        shares = {} if counted else {"shares": write_result(proposal.result)["shares"]}
        print_json({"id": record.id, **amounts, "debts": debts, "counted": counted, **shares})
        return
    if not counted:
        changes = ((each.whose, each.before, each.after) for each in share_changes(record.decided, proposal.result))
        print_table(["Share", ">As it stands", ">Corrected"], changes)
        say(f"\n{no_debt_without_a_count()}" if record.counts else "")
        return
    money = proposal.hand.money
    seats = sorted({*proposal.before, *proposal.pushed, *proposal.after})
    rows = ((seat, *(money(column.get(seat, 0)) for column in columns.values())) for seat in seats)
    print_table(["Seat", ">As it stands", ">Pushed", ">Corrected"], rows)
    say("\n" + ("\n".join(f"{debt_in_words(proposal.hand, debt)}." for debt in proposal.debts) or "No chips move."))
