import click

from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.terminal import report_change
from runtwice.features.ledger_commands import by_option, reason_option, signed
from runtwice.features.options import with_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.services.corrections import void_hand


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
