from dataclasses import asdict
from pathlib import Path

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import DONE, STOPPED, print_json
from runtwice.cli.terminal import say
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import is_url
from runtwice.paths import expanded
from runtwice.services.backups import back_up, make_daily_backup


@click.command()
@click.option("--out", type=click.Path(path_type=Path), help="A new file, or a folder. Default: today's daily backup.")
@db_option
@json_option
@click.pass_context
def command(ctx: click.Context, out: Path | None, db: str, as_json: bool) -> None:
    """Copy the ledger to one checked file, even while it is in use."""
    if not is_url(db) and not expanded(db).exists():
        # Opening it would make an empty one, and a mistyped path would be backed up for years.
        raise RunTwiceError("not-found", "There is no such ledger.", db)
    with open_ledger(db) as ledger:
        backup = back_up(ledger, out) if out else make_daily_backup(ledger)
    if as_json:
        print_json({"ok": not backup.faults} | asdict(backup) | {"path": str(backup.path)})
    else:
        say(f"Backed up to {backup.path}. Hands: {backup.hands:,}.")
        if backup.faults:
            say("The ledger is NOT whole, and nor is this copy. Keep your older backups.", "bold")
        for fault in backup.faults:
            say(f"{fault} [{fault.code}]", "red")
    ctx.exit(STOPPED if backup.faults else DONE)
