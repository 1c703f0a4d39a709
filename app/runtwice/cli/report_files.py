"""The `--out` of a report."""

from pathlib import Path

import click

from runtwice.ledger.store.database import Ledger
from runtwice.output.report import Report
from runtwice.output.terminal import report
from runtwice.services.report_files import save_report

out_option = click.option(
    "--out", type=click.Path(path_type=Path, readable=False), help="Write it to a .pdf, .xlsx or .csv file instead."
)


def write_out(ledger: Ledger, found: Report, out: Path, as_json: bool) -> None:
    save_report(ledger, found, out)
    report(as_json, {"path": str(out)}, f"Wrote it to {out}.")
