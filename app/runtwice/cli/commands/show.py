import click

from runtwice.cli.records import print_record
from runtwice.exports.record_json import write_record
from runtwice.features.options import with_ledger_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json
from runtwice.services.hands import find_hand
from runtwice.services.settings import room_settings


@click.command()
@click.argument("hand")
@with_ledger_to_read
def show_command(ledger: Ledger, hand: str, as_json: bool) -> None:
    """Show one stored hand, by its id or number, with its history."""
    record = find_hand(ledger, hand)
    if as_json:
        print_json(write_record(record))
    else:
        print_record(record, room_settings(ledger))
