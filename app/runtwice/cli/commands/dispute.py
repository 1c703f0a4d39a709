from dataclasses import replace
from typing import Any

import click

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.cli.filters import read_time
from runtwice.cli.options import db_option, json_option, with_ledger
from runtwice.cli.records import report_change
from runtwice.cli.sign_in import by_option, note_option, signed
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import record, table, text
from runtwice.formats.input.hand_file import seat_number
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.services.disputes import advance_dispute, erase_patron, open_dispute
from runtwice.services.settings import room_settings

_hand = click.argument("hand")
_which = click.option("--dispute", "dispute_id", metavar="N", help="Which of the hand's disputes, if it has several.")
_cite = click.option("--cite", default="", help="The rule that it rests on.")
_complaint = record(
    Complaint,
    dict.fromkeys(("summary", "staff", "witnesses", "attempts"), text) | {"amount": read_amount, "seat": seat_number},
)


@click.group()
def command() -> None:
    """Open a dispute over a hand, and take it to the final word."""


@command.command("open")
@_hand
@click.option("--summary", required=True, help="What the patron says happened.")
@click.option("--amount", help="The amount in dispute.")
@click.option("--seat", help="The patron's seat.")
@click.option("--occurred-at", metavar="TIME", help="By the room's clocks. Default: when the hand was played.")
@click.option("--patron", default="", help="The patron's name. Kept outside the chain.")
@click.option("--contact", default="", help="How to reach the patron. Kept outside the chain.")
@click.option("--staff", help="The staff involved.")
@click.option("--witnesses")
@click.option("--attempts", help="What was tried to resolve it.")
@by_option
@db_option
@json_option
def open_(
    hand: str, occurred_at: str | None, patron: str, contact: str, by: str, db: str, as_json: bool, **form: Any
) -> None:
    """Write down a patron's complaint."""
    complaint = _complaint(form)
    with open_ledger(db) as ledger:
        if occurred_at is not None:
            complaint = replace(complaint, occurred_at=read_time(room_settings(ledger), occurred_at, "occurred_at")[0])
        report_change(open_dispute(ledger, signed(ledger, by), hand, complaint, Patron(patron, contact)), as_json)


def _step(name: str, stage: DisputeStage, summary: str, *options: Any) -> None:
    def advance(hand: str, by: str, db: str, as_json: bool, amount: str | None = None, **step: Any) -> None:
        held = table({"amount": read_amount})({"amount": amount}).get("amount")
        with open_ledger(db) as ledger:
            report_change(advance_dispute(ledger, signed(ledger, by), hand, stage, held=held, **step), as_json)

    for option in reversed([_hand, *options, note_option, _which, by_option, db_option, json_option]):
        option(advance)
    command.command(name, help=summary)(advance)


_step("hold", DisputeStage.HELD, "Hold the pot while deciding.", click.option("--amount", help="Default: all of it."))
_step("rule", DisputeStage.RULED, "Rule, with --note. To move money, use `correct` as well.", _cite)
_step("appeal", DisputeStage.APPEALED, "Enter an appeal against the ruling, with --note.")
_step("close", DisputeStage.FINAL, "Make the ruling final. After an appeal, this is a manager's word.", _cite)


@command.command()
@_hand
@_which
@by_option
@with_ledger
def erase(ledger: Ledger, hand: str, dispute_id: str | None, by: str, as_json: bool) -> None:
    """Erase the patron's personal details. For a manager."""
    report_change(erase_patron(ledger, signed(ledger, by), hand, dispute_id), as_json)
