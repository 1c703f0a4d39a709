from pathlib import Path

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.terminal import report
from runtwice.services.backups import restore


@click.command()
@click.argument("backup", type=click.Path(path_type=Path))
@db_option
@json_option
def command(backup: Path, db: str, as_json: bool) -> None:
    """Check a backup and put it in the ledger's place. What it replaces is kept."""
    restored = restore(backup, db)
    document = {"hands": restored.hands, "kept": restored.kept and str(restored.kept)}
    kept = f"What it replaced is kept as {restored.kept}." if restored.kept else ""
    report(as_json, document, f"Restored. Hands: {restored.hands:,}.", kept)
