import click

from runtwice.cli.records import report_change
from runtwice.features.ledger_commands import by_option, note_option, signed
from runtwice.features.options import with_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.services.corrections import mark_reviewed


@click.command()
@click.argument("hand")
@note_option
@by_option
@with_ledger
def review_command(ledger: Ledger, hand: str, note: str, by: str, as_json: bool) -> None:
    """Mark HAND as seen: its override, its flag, or the house's money that moved on it."""
    report_change(mark_reviewed(ledger, signed(ledger, by), hand, note), as_json)
