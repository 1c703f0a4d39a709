import click

from runtwice.cli.records import report_change
from runtwice.features.options import db_option, json_option
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import list_of, table
from runtwice.formats.input.hand_file import seat_number
from runtwice.ledger.opening import open_ledger
from runtwice.services.dealer_changes import count_hand

_read_count = table({"amounts": list_of(read_amount), "button": seat_number})


@click.command()
@click.argument("hand")
@click.argument("amounts", nargs=-1, required=True, metavar="AMOUNT...")
@click.option("--button", metavar="SEAT", help="Where the button was, if a tie leaves an odd chip.")
@click.option("--by", default="", metavar="NAME", help="Who counted, for the record. It needs no PIN.")
@db_option
@json_option
def count_command(hand: str, amounts: tuple[str, ...], button: str | None, by: str, db: str, as_json: bool) -> None:
    """Give an uncounted HAND its amounts, once: each pot that has none, after the drop, in the order entered."""
    given = _read_count({"amounts": list(amounts), "button": button})
    with open_ledger(db) as ledger:
        report_change(count_hand(ledger, hand, given["amounts"], given.get("button"), by), as_json)
