"""`debt`, `debts` and `name`."""

import click

from runtwice.books.debts import DebtState
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.terminal import report_change
from runtwice.features.ledger_commands import by_option, note_option, second_option, signed, signed_second
from runtwice.features.options import with_ledger
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import table
from runtwice.ledger.store.database import Ledger


@click.command()
@click.argument("hand")
@click.argument("number", type=int)
@click.argument("state", type=click.Choice(list(map(str, DebtState)), case_sensitive=False))
@click.option("--amount", help="A part payment, or a part that is written off. Default: all the rest.")
@note_option
@by_option
@second_option
@with_ledger
def debt_command(
    ledger: Ledger,
    hand: str,
    number: int,
    state: str,
    amount: str | None,
    note: str,
    by: str,
    second: str,
    as_json: bool,
) -> None:
    """Say what became of debt NUMBER of HAND's correction. To mark it outstanding takes back every payment."""
    seen, part = find_hand(ledger, hand), table({"amount": read_amount})({"amount": amount}).get("amount")
    signer, other = signed(ledger, by), signed_second(ledger, second)
    report_change(settle_debt(ledger, signer, seen, number, DebtState(state), note, amount=part, second=other), as_json)


@click.command()
@click.argument("hand")
@click.argument("seat", type=int)
@click.argument("name")
@by_option
@with_ledger
def name_command(ledger: Ledger, hand: str, seat: int, name: str, by: str, as_json: bool) -> None:
    """Say who was in SEAT of HAND, for the debt book and for searches."""
    report_change(name_player(ledger, signed(ledger, by), hand, seat, name), as_json)
