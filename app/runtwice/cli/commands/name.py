import click

from runtwice.features.hands.terminal import report_change
from runtwice.features.ledger_commands import by_option, signed
from runtwice.features.options import with_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.services.debts import name_player


@click.command()
@click.argument("hand")
@click.argument("seat", type=int)
@click.argument("name")
@by_option
@with_ledger
def name_command(ledger: Ledger, hand: str, seat: int, name: str, by: str, as_json: bool) -> None:
    """Say who was in SEAT of HAND, for the debt book and for searches."""
    report_change(name_player(ledger, signed(ledger, by), hand, seat, name), as_json)
