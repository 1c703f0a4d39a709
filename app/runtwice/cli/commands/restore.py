from pathlib import Path

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.terminal import say
from runtwice.services.backups import restore


@click.command()
@click.argument("backup", type=click.Path(path_type=Path))
@db_option
@json_option
def command(backup: Path, db: str, as_json: bool) -> None:
    """Check a backup and put it in the ledger's place. What it replaces is kept."""
    restored = restore(backup, db)
    if as_json:
        print_json({"hands": restored.hands, "kept": restored.kept and str(restored.kept)})
        return
    say(f"Restored. Hands: {restored.hands:,}.")
    if restored.kept:
        say(f"What it replaced is kept as {restored.kept}.")
