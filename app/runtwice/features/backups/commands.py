"""The commands that verify, back up, restore and rebuild, and those that sign for what they find."""

import os
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click

from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import Backup, back_up, copy_to_second_place, make_daily_backup, set_second_place
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.backups.verifying import paid_differently, rebuild, unopened, verify_ledger
from runtwice.features.backups.words import restore_in_words
from runtwice.features.hands.terminal import write_restored
from runtwice.features.ledger_commands import note_option, say_faults, signed, warn_if_empty
from runtwice.features.options import db_option, json_option
from runtwice.features.reports.shift import head_in_words
from runtwice.features.room.podium import entries_to_sign_for, resolve
from runtwice.features.staff.settings import room_settings
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, STOPPED, print_json, report, say
from runtwice.output.terms import dotted, on_the_clock
from runtwice.paths import expanded


@click.command()
@click.option(
    "--head", "heads", multiple=True, metavar="DIGEST", help="A head kept elsewhere, which must still be here."
)
@click.option("--quick", is_flag=True, help="Check the chains and the schema, but not the hands or the indexes.")
@click.option("--resettle", is_flag=True, help="Also list the hands that this version would pay differently.")
@db_option
@json_option
@click.pass_context
def verify_command(
    ctx: click.Context, heads: tuple[str, ...], quick: bool, resettle: bool, db: str, as_json: bool
) -> None:
    """Check the database, and the ledger's digests, search tables and balances."""
    different, failed = [], 0
    with ExitStack() as stack:
        try:
            ledger = stack.enter_context(open_to_read(db))
        except RunTwiceError as error:
            found = unopened(db, error)
        else:
            found = verify_ledger(ledger, heads, quick=quick)
            failed = len(entries_to_sign_for(ledger)) if found.ok else 0
            if found.ok:
                warn_if_empty(ledger, as_json)
            different = [
                {"id": record.id, "number": record.number, "message": message}
                for record, message in (paid_differently(ledger) if resettle and found.ok else ())
            ]
    if as_json:
        report = {"ok": found.ok, "hands": found.hands, "heads": found.heads, "faults": list(map(asdict, found.faults))}
        report["newer"] = []  # a ledger with entries from a later release does not open
        report |= {"not_checked": found.not_checked, "rebuild_mends": found.rebuild_mends, "entries_to_review": failed}
        print_json(report | ({"paid_differently": different} if resettle else {}))
    elif found.heads or not found.ok:
        verdict = f"The {'chain' if quick else 'ledger'} is whole." if found.ok else "The ledger is NOT whole."
        say(f"{verdict} Hands: {found.hands:,}." if found.hands or found.ok else verdict, "bold")
        say_faults(found.faults)
        if found.rebuild_mends:
            say("The entries themselves are sound. To mend the rest, run: runtwice rebuild", "bold")
        if failed:
            say(f"Entries that wait for a supervisor: {failed:,}. To list them, run: runtwice review-entries", "yellow")
        if found.not_checked:
            say(f"Not checked: {'; '.join(found.not_checked)}. For those, leave out --quick.", "yellow")
        for station, digest in found.heads.items():
            say(head_in_words(station, digest))
        for each in different:
            say(f"Hand {each['number']}: {each['message']}", "yellow")
        if resettle and found.ok and not different:
            say("This version would pay every hand the same.")
    ctx.exit(DONE if found.ok else STOPPED)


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


@click.command()
@db_option
@json_option
@click.pass_context
def rebuild_command(ctx: click.Context, db: str, as_json: bool) -> None:
    """Make the search tables, the journal, the indexes and the triggers again from the entries."""
    done = rebuild(db)
    if as_json:
        print_json({"ok": not done.faults} | asdict(done) | {"kept": str(done.kept)})
    else:
        say(f"Rebuilt. The ledger is {'still NOT whole' if done.faults else 'whole'}. Hands: {done.hands:,}.", "bold")
        say_faults(done.faults)
        say(f"It is kept as it was in {done.kept}.")
        if done.days_by_this_computer:
            say(
                f"Entries of the journal whose gaming day was lost: {done.days_by_this_computer:,}. They are from "
                "before the ledger had its time zone, and now go by that.",
                "yellow",
            )
    ctx.exit(STOPPED if done.faults else DONE)


@click.command()
@click.option("--by", metavar="NAME", help="The supervisor who signs for them all. Without it, they are only listed.")
@click.option("--reason", default="", help="What was found, for the record.")
@db_option
@json_option
def review_entries_command(by: str | None, reason: str, db: str, as_json: bool) -> None:
    """List the entries that failed the ledger's checks, or sign for them."""
    with open_to_read(db) as ledger:
        waiting = entries_to_sign_for(ledger)
        signer = signed(ledger, by) if by and waiting else None
        for each in waiting:
            if signer:
                resolve(ledger, signer, each.id, reason, count=False)
            found = {"id": each.id, "kind": each.kind, "table": each.table, "message": each.words}
            standing = f"Signed for by {signer.name}." if signer else "To sign for it, add: --by NAME --reason TEXT"
            report(as_json, found | {"reviewed": bool(signer)}, each.words, *each.waiting, standing)
    if not waiting and not as_json:
        say("No entry waits for review.")


@click.command()
@click.option("--by", metavar="NAME", help="The supervisor who signs for them all. Without it, they are only listed.")
@note_option
@db_option
@json_option
def review_restore_command(by: str | None, note: str, db: str, as_json: bool) -> None:
    """List the restores that wait for review, or sign for them."""
    with open_to_read(db) as ledger:
        waiting, settings = restores_to_review(ledger), room_settings(ledger)
        signer = signed(ledger, by) if by and waiting else None
        for each in waiting:
            if signer:
                review_restore(ledger, signer, each.entry.id, note)
            which = {"id": each.entry.id, "time": each.entry.time.isoformat(), "table": each.table}
            report(
                as_json,
                which | write_restored(each.restored) | {"reviewed": bool(signer)},
                dotted(each.table, on_the_clock(settings, each.entry.time)),
                *restore_in_words(each.restored),
                f"Reviewed by {signer.name}." if signer else "It waits for review. To sign for it, add: --by NAME",
            )
    if not waiting and not as_json:
        say("No restore waits for review.")
