import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.records import report_change
from runtwice.cli.sign_in import by_option, note_option, signed
from runtwice.ledger.opening import open_ledger
from runtwice.services.corrections import mark_reviewed


@click.command()
@click.argument("hand")
@note_option
@by_option
@db_option
@json_option
def command(hand: str, note: str, by: str, db: str, as_json: bool) -> None:
    """Mark an overridden or flagged HAND as seen."""
    with open_ledger(db) as ledger:
        report_change(mark_reviewed(ledger, signed(ledger, by), hand, note), as_json)
