from pathlib import Path

import click

from runtwice.features.options import with_ledger_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import report


@click.command()
@click.argument("hand")
@click.argument("seat", type=int)
@click.option("--out", required=True, type=click.Path(path_type=Path, readable=False), help="The PDF file to write.")
@with_ledger_to_read
def slip_command(ledger: Ledger, hand: str, seat: int, out: Path, as_json: bool) -> None:
    """Write one player's slip of a hand, for 80 mm receipt paper."""
    from runtwice.services.printing import print_slip  # reportlab is slow to load

    print_slip(ledger, hand, seat, out)
    report(as_json, {"path": str(out)}, f"Wrote the slip to {out}.")
