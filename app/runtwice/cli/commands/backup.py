import os
from dataclasses import asdict
from pathlib import Path

import click

from runtwice.core.problems import RunTwiceError
from runtwice.features.ledger_commands import say_faults
from runtwice.features.options import db_option, json_option
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, STOPPED, print_json, say
from runtwice.paths import expanded
from runtwice.services.backups import Backup, back_up, copy_to_second_place, make_daily_backup, set_second_place


@click.command()
@click.option("--out", type=click.Path(path_type=Path), help="A new file, or a folder. Default: today's daily backup.")
@click.option("--second-place", metavar="FOLDER", help="From now on, put each daily backup in this folder too. Or off.")
@db_option
@json_option
@click.pass_context
def backup_command(ctx: click.Context, out: Path | None, second_place: str | None, db: str, as_json: bool) -> None:
    """Copy the ledger to one checked file, even while it is in use."""
    with open_to_read(db) as ledger:
        if not is_url(db) and not expanded(db).exists():  # or a mistyped path would be backed up for years
            raise RunTwiceError("not-found", f"There is no such ledger. {_not_the_room(ledger)}".strip(), db)
        if second_place is not None:
            set_second_place(ledger, None if second_place.lower() == "off" else Path(second_place))
        backup = back_up(ledger, out) if out else make_daily_backup(ledger)
        is_daily = backup.restores and not out
        second = copy_to_second_place(ledger, rotate=not backup.faults, again=True) if is_daily else None
    if as_json:
        whose = {
            "path": str(backup.path),
            "ledger": ledger.location,
            "is_room": ledger.is_room,
            "second": second and str(second),
        }
        print_json({"ok": not backup.faults} | asdict(backup) | whose)
    else:
        _say_how_it_went(backup, ledger)
        if is_daily:
            say(
                f"A copy is in {second}."
                if second
                else "It is beside the ledger. Add a second place with --second-place."
            )
    ctx.exit(STOPPED if backup.faults else DONE)


def _say_how_it_went(backup: Backup, ledger: Ledger) -> None:
    if not backup.restores:
        say(f"No backup was made: the ledger {ledger.location} is NOT whole. Keep your older backups.", "bold")
        say(f"A copy of it, which cannot be restored, is kept as {backup.path}.")
    else:
        say(f"Backed up to {backup.path}. Hands: {backup.hands:,}. Ledger: {ledger.location}.")
        if backup.faults:
            say("The backup was rebuilt, and is whole. The ledger itself is NOT. Run: runtwice rebuild", "bold")
    say_faults(backup.faults)
    if warning := _not_the_room(ledger):
        say(warning, "bold yellow")


def _not_the_room(ledger: Ledger) -> str:
    if ledger.is_room or not os.environ.get("RUNTWICE_ROOM"):
        return ""
    return "This is a ledger on this computer, and not the room. To back up the room, give its address as --db."
