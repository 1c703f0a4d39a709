"""The commands that verify, back up, restore and rebuild, and those that sign for what they find."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click
import msgspec

from runtwice.books.payloads import Restored
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import Backup, back_up, copy_to_second_place, make_daily_backup, set_second_place
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.backups.verifying import paid_differently, rebuild, unopened, verify_ledger
from runtwice.features.backups.words import restore_in_words, returning_in_words
from runtwice.features.disputes.erasing import erase_in_backups
from runtwice.features.ledger_commands import (
    Line,
    Output,
    command,
    fault_lines,
    note_option,
    signed,
    warn_if_empty,
)
from runtwice.features.options import Audience, db_option
from runtwice.features.room.podium import entries_to_sign_for, resolve
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, STOPPED, report, say
from runtwice.output.terms import dotted, on_the_clock
from runtwice.paths import expanded

_reviewer_option = click.option(
    "--by", metavar="NAME", help="The supervisor who signs for them all. Without it, they are only listed."
)


@command(Audience.IT_DESKS, "--quick")
@click.option(
    "--head", "heads", multiple=True, metavar="DIGEST", help="A head kept elsewhere, which must still be here."
)
@click.option("--quick", is_flag=True, help="Check the chains and the schema, but not the hands or the indexes.")
@click.option("--resettle", is_flag=True, help="Also list the hands that this version would pay differently.")
@db_option
def verify_command(heads: tuple[str, ...], quick: bool, resettle: bool, db: str, as_json: bool) -> Output:
    """Check the database, and the ledger's digests, search tables and balances.

    JSON: {ok, hands, heads, faults, newer, not_checked, rebuild_mends, entries_to_review}. `newer` is always empty.
    --resettle adds `paid_differently`, which never fails the check.
    """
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
    document = {"ok": found.ok, "hands": found.hands, "heads": found.heads, "faults": list(map(asdict, found.faults))}
    document["newer"] = []  # a ledger with entries from a later release does not open
    document |= {"not_checked": found.not_checked, "rebuild_mends": found.rebuild_mends, "entries_to_review": failed}
    if resettle:
        document["paid_differently"] = different
    if found.ok and not found.heads:
        return Output(document)  # it is empty, and that has been said
    verdict = f"The {'chain' if quick else 'ledger'} is whole." if found.ok else "The ledger is NOT whole."
    lines = [
        (f"{verdict} Hands: {found.hands:,}." if found.hands or found.ok else verdict, "bold"),
        *fault_lines(found.faults),
    ]
    if found.rebuild_mends:
        lines.append(("The entries themselves are sound. To mend the rest, run: runtwice rebuild", "bold"))
    if failed:
        waiting = f"Entries that wait for a supervisor: {failed:,}. To list them, run: runtwice review-entries"
        lines.append((waiting, "yellow"))
    if found.not_checked:
        lines.append((f"Not checked: {'; '.join(found.not_checked)}. For those, leave out --quick.", "yellow"))
    lines += [f"Head of {station}: {digest}" for station, digest in found.heads.items()]
    lines += [(f"Hand {each['number']}: {each['message']}", "yellow") for each in different]
    if resettle and found.ok and not different:
        lines.append("This version would pay every hand the same.")
    return Output(document, *lines, status=DONE if found.ok else STOPPED)


@command(Audience.IT_DESKS, "--out backup.db")
@click.option("--out", type=click.Path(path_type=Path), help="A new file, or a folder. Default: today's daily backup.")
@click.option("--second-place", metavar="FOLDER", help="From now on, put each daily backup in this folder too. Or off.")
@db_option
def backup_command(out: Path | None, second_place: str | None, db: str) -> Output:
    """Copy the ledger to one checked file, even while it is in use."""
    with open_to_read(db) as ledger:
        if not is_url(db) and not expanded(db).exists():  # or a mistyped path would be backed up for years
            raise RunTwiceError("not-found", f"There is no such ledger. {_not_the_room(ledger)}".strip(), db)
        if second_place is not None:
            set_second_place(ledger, None if second_place.lower() == "off" else Path(second_place))
        erase_in_backups(ledger)  # those that came from another computer, or could not reach a disk at the time
        backup = back_up(ledger, out) if out else make_daily_backup(ledger)
        is_daily = backup.restores and not out
        second = copy_to_second_place(ledger, rotate=not backup.faults, again=True) if is_daily else None
    document = {"ok": not backup.faults} | asdict(backup) | {"path": str(backup.path), "ledger": ledger.location}
    document |= {"is_room": ledger.is_room, "second": second and str(second)}
    lines = list(_how_it_went(backup, ledger))
    if second:
        lines.append(f"A copy is in {second}.")
    elif is_daily:
        lines.append("It is beside the ledger. Add a second place with --second-place.")
    return Output(document, *lines, status=STOPPED if backup.faults else DONE)


def _how_it_went(backup: Backup, ledger: Ledger) -> Iterator[Line]:
    if not backup.restores:
        yield f"No backup was made: the ledger {ledger.location} is NOT whole. Keep your older backups.", "bold"
        yield f"A copy of it, which cannot be restored, is kept as {backup.path}."
    else:
        yield f"Backed up to {backup.path}. Hands: {backup.hands:,}. Ledger: {ledger.location}."
        if backup.faults:
            yield "The backup was rebuilt, and is whole. The ledger itself is NOT. Run: runtwice rebuild", "bold"
    yield from fault_lines(backup.faults)
    yield _not_the_room(ledger), "bold yellow"


def _not_the_room(ledger: Ledger) -> str:
    if ledger.is_room or not os.environ.get("RUNTWICE_ROOM"):
        return ""
    return "This is a ledger on this computer, and not the room. To back up the room, give its address as --db."


@command(Audience.IT_DESKS, 'backup.db --by "Manager 1"')
@click.option("--by", metavar="NAME", help="The manager who signs, if the ledger that it replaces has staff.")
@db_option
def restore_command(backup: Path, by: str | None, db: str) -> Output:
    """Check a backup and put it in the ledger's place. What it replaces is kept."""
    done = restore(backup, db, lambda ledger: signed(ledger, by) if by else None)
    return Output(
        _written(done.entered) | {"hands": done.hands, "kept": done.kept and str(done.kept), "rebuilt": done.rebuilt},
        f"Restored. Hands: {done.hands:,}.",
        "The backup's search tables or indexes were wrong, and were rebuilt." if done.rebuilt else "",
        *restore_in_words(done.entered)[1:],
        "A supervisor must review this, under Needs attention or with: runtwice review-restore --by NAME",
    )


def _written(restored: Restored) -> Document:
    """A restore as JSON, with even those keys that have their default values."""
    written: Document = plain(msgspec.structs.asdict(restored))
    return written


@command(Audience.IT_DESKS)
@db_option
def rebuild_command(db: str) -> Output:
    """Make the search tables, the journal, the indexes and the triggers again from the entries."""
    done = rebuild(db)
    lost_days = (
        f"Entries of the journal whose gaming day was lost: {done.days_by_this_computer:,}. They are from "
        "before the ledger had its time zone, and now go by that."
    )
    return Output(
        {"ok": not done.faults} | asdict(done) | {"kept": str(done.kept)},
        (f"Rebuilt. The ledger is {'still NOT whole' if done.faults else 'whole'}. Hands: {done.hands:,}.", "bold"),
        *fault_lines(done.faults),
        f"It is kept as it was in {done.kept}.",
        (lost_days if done.days_by_this_computer else "", "yellow"),
        status=STOPPED if done.faults else DONE,
    )


@command(Audience.MANAGERS, opens=open_to_read)
@_reviewer_option
@click.option("--reason", default="", help="What was found, for the record.")
def review_entries_command(ledger: Ledger, by: str | None, reason: str, as_json: bool) -> None:
    """List the entries that failed the ledger's checks, or sign for them."""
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


@command(Audience.MANAGERS, '--note "A disk failed" --by "Supervisor 1"', opens=open_to_read)
@_reviewer_option
@note_option
def review_restore_command(ledger: Ledger, by: str | None, note: str, as_json: bool) -> None:
    """List the restores that wait for review, or sign for them."""
    waiting, settings = restores_to_review(ledger), room_settings(ledger)
    signer = signed(ledger, by) if by and waiting else None
    for each in waiting:
        if signer:
            review_restore(ledger, signer, each.entry.id, note)
        which = {"id": each.entry.id, "time": each.entry.time.isoformat(), "table": each.table}
        report(
            as_json,
            which | _written(each.restored) | {"returning": each.returning, "reviewed": bool(signer)},
            dotted(each.table, on_the_clock(settings, each.entry.time)),
            *restore_in_words(each.restored),
            *returning_in_words(each.returning),
            f"Reviewed by {signer.name}." if signer else "It waits for review. To sign for it, add: --by NAME",
        )
    if not waiting and not as_json:
        say("No restore waits for review.")
