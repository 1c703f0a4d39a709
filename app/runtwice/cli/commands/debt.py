import click

from runtwice.books.debts import DebtState
from runtwice.cli.options import with_ledger
from runtwice.cli.records import report_change
from runtwice.cli.sign_in import by_option, note_option, signed
from runtwice.ledger.store.database import Ledger
from runtwice.services.debts import settle_debt
from runtwice.services.hands import find_hand


@click.command()
@click.argument("hand")
@click.argument("number", type=int)
@click.argument("state", type=click.Choice(list(map(str, DebtState)), case_sensitive=False))
@note_option
@by_option
@with_ledger
def command(ledger: Ledger, hand: str, number: int, state: str, note: str, by: str, as_json: bool) -> None:
    """Say what became of debt NUMBER of HAND's correction."""
    seen = find_hand(ledger, hand)
    report_change(settle_debt(ledger, signed(ledger, by), seen, number, DebtState(state), note), as_json)
