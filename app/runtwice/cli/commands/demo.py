import click

from runtwice.cli.options import json_option
from runtwice.ledger.opening import open_ledger
from runtwice.output.terminal import report
from runtwice.services.demo import MOST_SAMPLE_HANDS, make_demo


@click.command()
@click.option(
    "--db", required=True, metavar="PATH", help="A new file. Never the default ledger, which is for real hands."
)
@click.option("--hands", type=click.IntRange(1, MOST_SAMPLE_HANDS), default=200, show_default=True)
@json_option
def demo_command(db: str, hands: int, as_json: bool) -> None:
    """Make a sample ledger with disputes and corrections, to try the floor view on."""
    with open_ledger(db) as ledger:
        make_demo(ledger, hands)
    made = f'Made {hands:,} sample hands. Open them with: runtwice floor --db "{ledger.location}"'
    report(as_json, {"db": ledger.location, "hands": hands}, made)
