"""`doctor`: can this terminal keep records, and if not, what would mend it? It creates and records nothing."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import daily_backups, hands_in, second_place
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.hands.recording import clock_trouble
from runtwice.features.room.podium import ConflictKind, look
from runtwice.features.room.sync import compare_with_room, room_of
from runtwice.features.room.tables import own_name
from runtwice.features.rules.actions import rule_sets
from runtwice.features.staff.access import has_staff
from runtwice.features.staff.settings import is_sample
from runtwice.formats.input.rule_file import DEFAULT_RULES, built_in, built_in_names
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.sqlite import backups_of
from runtwice.ledger.sync.exchange import waiting_to_go
from runtwice.paths import expanded
from runtwice.saving import part_beside

_LEAST_FREE_BYTES = 100_000_000
MOST_HANDS_TO_VERIFY = 5_000  # more would take longer than anyone waits for a check-up
PATIENCE = 5
REINSTALL = "Install RunTwice again. That leaves the ledger as it is."
_FREE_SPACE = "Free some space on that disk. Never delete the ledger's -wal file: it can hold recorded hands."
_GIVE_RIGHTS = "Let this user read and write the ledger, its folder, and the -wal and -shm files beside it."
_RESTORE = "Keep a copy of the file as it is, then restore the latest backup: see runtwice restore --help."
_REBUILD = "The record itself is sound. Close RunTwice on this computer, and run: runtwice rebuild"
_CHECK_SERVER = "Check the address, the password, the network, and that the room's PostgreSQL server is running."
_REACH_ROOM = (
    "Check the network and the room's server. If it turns this table away, ask a manager to invite it again. "
    "Until then, hands are kept here."
)
_RESOLVE = "List them with: runtwice room conflicts"
_LEDGER_MENDS = {
    "not-a-ledger": "Point --db or RUNTWICE_DB at the ledger, or at a new name to start one.",
    "ledger-missing": "Restore the newest backup.",
    "ledger-damaged": "Run runtwice verify, which says whether a rebuild or a restore would mend it.",
    "old-sqlite": "Install RunTwice's own build, or pysqlite3 built against a later SQLite.",
    "newer-ledger": "Install the latest RunTwice on this terminal.",
    "ledger-locked": "Close any program that is changing the file, such as a database browser.",
    "ledger-read-only": _GIVE_RIGHTS,
    "ledger-unavailable": _GIVE_RIGHTS,
    "disk-full": _FREE_SPACE,
    "disk-error": _FREE_SPACE,
}


@dataclass(frozen=True, slots=True)
class Finding:
    """What one check found. With nothing to mend, all is well."""

    message: str
    mend: str = ""

    @property
    def ok(self) -> bool:
        return not self.mend


_ALONE = Finding("This terminal has joined no room.")


def check_folder(folder: Path) -> Finding:
    """Checks that a folder can be written to and has space. One that is not there is judged by its parent."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    try:
        with part_beside(nearest / "doctor"):  # on Windows, tempfile tries a folder that refuses it for ever
            free = shutil.disk_usage(nearest).free
    except OSError as error:
        mend = f"Make {nearest} a folder that this user may write to, on a disk with space."
        return Finding(f"Nothing can be written in {folder}: {error.strerror}.", mend)
    if free < _LEAST_FREE_BYTES:
        return Finding(f"{folder} has only {free // 1_000_000} MB free.", _FREE_SPACE)
    return Finding(f"{folder} ({free / 1e9:,.1f} GB free)")


def check_ledger(location: str) -> dict[str, Finding]:
    """The ledger, and what is found through it: the rule sets, the room and the backups."""
    path = expanded(location)
    folder = None if is_url(location) else check_folder(path.parent)
    if folder and not os.path.lexists(path) and not backups_of(path):
        found = Finding(f"{path} will be made on first use.") if folder.ok else folder
        return {"ledger": found, "rule_sets": _check_rule_sets(None), "room": _ALONE, "clock": _check_clock(None)}
    try:
        with open_ledger(location, PATIENCE) as ledger:
            found = _check_contents(ledger)
            rules = _check_rule_sets(ledger if found.ok else None)
            in_use = found.ok and hands_in(ledger) > 0 and not is_sample(ledger)
            room, backups, clock = _check_room(ledger), _check_backups(ledger, in_use), _check_clock(ledger)
            signing = {"signing": _check_signing(ledger, in_use)} if found.ok else {}
    except RunTwiceError as error:
        mend = _LEDGER_MENDS.get(error.code, _RESTORE) if folder else _CHECK_SERVER
        return {"ledger": Finding(str(error), mend), "rule_sets": _check_rule_sets(None)}
    if found.ok and folder and not folder.ok:
        found = folder
    return {"ledger": found, "rule_sets": rules, "room": room, "backups": backups, "clock": clock, **signing}


def _check_contents(ledger: Ledger) -> Finding:
    with ledger.writing():  # takes the lock that recording a hand would take
        hands = hands_in(ledger)
    if ledger.cannot_take_in:
        raise ledger.cannot_take_in
    holds = f"{ledger.location} holds {hands:,} hand{'' if hands == 1 else 's'}"
    if hands > MOST_HANDS_TO_VERIFY:
        return Finding(f"{holds}. Whether it is whole was not checked. To check every one, run: runtwice verify")
    if not (found := verify_ledger(ledger)).ok:
        mend = _REBUILD if found.rebuild_mends else f"runtwice verify lists every fault. {_RESTORE}"
        return Finding(f"{holds}, but is not whole. {found.faults[0]}", mend)
    return Finding(f"{holds}, and is whole.")


def _check_room(ledger: Ledger) -> Finding:
    if ledger.is_room:
        podium = look(ledger)
        conflicts = sum(each.kind is not ConflictKind.LEFT_OUT for each in podium.conflicts)
        words = f"Tables: {len(podium.tables)}. Conflicts to resolve: {conflicts}."
        return Finding(words, _RESOLVE if conflicts else "")
    if not (address := room_of(ledger)):
        return _ALONE
    with ledger.reading() as tx:
        table = f"This is {own_name(tx) or 'a table'}, with {waiting_to_go(tx):,} to send."
    try:
        found = compare_with_room(ledger)
    except RunTwiceError as error:
        return Finding(f"{table} {error}", _REACH_ROOM)
    if found.problems and not found.lags:
        return Finding(f"{table} {address} answers, but this table is not in step.", found.problems[0].message)
    return Finding(f"{table} {address} answers. {'There is more to sync.' if found.lags else found.verdict}")


def _check_clock(ledger: Ledger | None) -> Finding:
    if trouble := clock_trouble(ledger):
        return Finding(trouble, "Set this computer's date, time and time zone. If it forgets them, renew its battery.")
    return Finding("Nothing shows that it is wrong.")


def _check_backups(ledger: Ledger, in_use: bool) -> Finding:
    """Finds the newest backup. A table in a room needs no second place, since the room has its hands."""
    second = second_place(ledger)
    if found := daily_backups(second or ledger.backups):
        said = f"The newest is {found[-1]}. It was checked when it was made, and not now."
    else:
        said = f"None yet in {second or ledger.backups}. An open window makes one each day."
    if not in_use or room_of(ledger) or (second and found):
        return Finding(said)
    if second:
        return Finding(said, "Connect that disk, and run: runtwice backup")
    return Finding(f"{said} There is no second place for them.", "Run: runtwice backup --second-place FOLDER")


def _check_signing(ledger: Ledger, in_use: bool) -> Finding:
    from runtwice.features.exports.certificates import expiry_warning  # its library is slow to load
    from runtwice.features.exports.check_page import page_warning

    if not has_staff(ledger):
        said = "There is no manager, so no window can sign, and what a command does is marked as unsigned."
        mend = (
            "Make the room's first manager at the podium."
            if room_of(ledger)
            else "Run: runtwice staff first-manager NAME"
        )
        return Finding(said, mend if in_use else "")
    if warning := expiry_warning(ledger):
        return Finding(warning, "Run: runtwice certificate --replace --by NAME")
    if warning := page_warning(ledger):
        return Finding(warning, "Run: runtwice certificate --page check.html")
    return Finding("Rulings take a PIN.")


def _check_rule_sets(ledger: Ledger | None) -> Finding:
    try:
        built_in(DEFAULT_RULES)  # also when the whole folder is gone, and there are no names
        found = rule_sets(ledger) if ledger else map(built_in, built_in_names())
        return Finding(", ".join(rules.name for rules in found))
    except RunTwiceError as error:
        return Finding(f"A rule set cannot be read. {error}", REINSTALL)
