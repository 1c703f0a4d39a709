import click

from runtwice.books.debts import DebtState
from runtwice.cli.options import db_option, json_option
from runtwice.cli.records import report_change
from runtwice.cli.sign_in import by_option, note_option, signed
from runtwice.ledger.opening import open_ledger
from runtwice.services.corrections import settle_debt
from runtwice.services.hands import find_hand


@click.command()
@click.argument("hand")
@click.argument("number", type=int)
@click.argument("state", type=click.Choice(list(map(str, DebtState)), case_sensitive=False))
@note_option
@by_option
@db_option
@json_option
def command(hand: str, number: int, state: str, note: str, by: str, db: str, as_json: bool) -> None:
    """Say what became of debt NUMBER of HAND's correction."""
    with open_ledger(db) as ledger:
        seen = find_hand(ledger, hand)
        report_change(settle_debt(ledger, signed(ledger, by), seen, number, DebtState(state), note), as_json)
