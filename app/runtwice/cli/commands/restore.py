from pathlib import Path

import click

from runtwice.features.hands.terminal import write_restored
from runtwice.features.ledger_commands import signed
from runtwice.features.options import db_option, json_option
from runtwice.output.terminal import report
from runtwice.services.restores import restore
from runtwice.wording.restores import restore_in_words


@click.command()
@click.argument("backup", type=click.Path(path_type=Path))
@click.option("--by", metavar="NAME", help="The manager who signs, if the ledger that it replaces has staff.")
@db_option
@json_option
def restore_command(backup: Path, by: str | None, db: str, as_json: bool) -> None:
    """Check a backup and put it in the ledger's place. What it replaces is kept."""
    done = restore(backup, db, lambda ledger: signed(ledger, by) if by else None)
    document = write_restored(done.entered) | {
        "hands": done.hands,
        "kept": done.kept and str(done.kept),
        "rebuilt": done.rebuilt,
    }
    report(
        as_json,
        document,
        f"Restored. Hands: {done.hands:,}.",
        "The backup's search tables or indexes were wrong, and were rebuilt." if done.rebuilt else "",
        *restore_in_words(done.entered)[1:],
        "A supervisor must review this, under Needs attention or with: runtwice review-restore --by NAME",
    )
