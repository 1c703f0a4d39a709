from pathlib import Path

import click

from runtwice.features.ledger_commands import signed
from runtwice.features.options import with_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, STOPPED, progress_bar, report
from runtwice.services.importing import import_ledger


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--by", metavar="NAME", help="The manager who signs, if this ledger has staff.")
@with_ledger
def import_command(ledger: Ledger, file: Path, by: str | None, as_json: bool) -> None:
    """Take in FILE, the JSON export of a whole ledger. What is already here is not added again."""
    signer = signed(ledger, by) if by else None
    with progress_bar("Importing") as bar:
        done = import_ledger(ledger, file, signer, progress=bar)
    set_aside = {"set_aside": done.set_aside} if done.set_aside else {}
    report(as_json, {"entries": done.entries, "added": done.added} | set_aside, done.summary)
    click.get_current_context().exit(STOPPED if done.set_aside else DONE)
