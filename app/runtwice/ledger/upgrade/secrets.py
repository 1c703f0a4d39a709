"""Moving out the secrets that versions 0.1.0 and 0.2.0 kept in the ledger, and so in its backups."""

import json
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, delete, select

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.private import Safe, safe_at
from runtwice.ledger.store.salvage import rows_or_none
from runtwice.ledger.store.schema import local
from runtwice.ledger.store.sqlite import SIDECARS
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.enrolment import JOINING
from runtwice.paths import data_folder, log_folder

_KEY, _ROOM = "signing key", "room"  # their names among a ledger's local values


def secrets_in(tx: Connection) -> dict[str, str]:
    """Those that a ledger still holds, by the names that a safe keeps them under. A damaged one is passed over."""
    values = dict(map(tuple, rows_or_none(tx, select(local).where(local.c.name.in_([_KEY, _ROOM, JOINING]))) or ()))
    found = {JOINING: attempt} if isinstance(attempt := values.get(JOINING), str) and attempt else {}
    with suppress(ValueError, LookupError, TypeError):
        address = json.loads(str(values[_ROOM]))
        found[enrolment.password_name(address["user"])] = address["password"]
    if isinstance(key := values.get(_KEY), str):
        from runtwice.ledger.store import keys  # few programs need its library
        from runtwice.output.signing.keys import read_key

        with suppress(RunTwiceError):
            found[keys.file_name(read_key(key.encode()).id)] = key
    return found


def keep(safe: Safe, secrets: Mapping[str, str]) -> None:
    """Puts the secrets in the safe. One that is there already is newer, and stays."""
    for name, secret in secrets.items():
        if not safe.get(name):
            safe.put(name, secret)


def take_out(tx: Connection) -> None:
    """Deletes the secrets from the ledger."""
    tx.execute(delete(local).where(local.c.name.in_([_KEY, JOINING])))
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        address = json.loads(stations.local_value(tx, _ROOM) or "")
        del address["password"]
        stations.set_local_value(tx, _ROOM, json.dumps(address))


def _take_out_of_copy(path: Path) -> None:
    """Clears a backup of secrets, and changes nothing else. One that has none, or is too damaged, is not touched."""
    with suppress(RunTwiceError):
        with Ledger.read_only(path) as copy, copy.reading() as tx:
            if not secrets_in(tx):
                return
        with Ledger.not_upgraded(path) as copy, copy.writing() as tx:
            take_out(tx)


def copy_to_safe(ledger: Ledger, tx: Connection) -> None:
    """Copies the secrets into the safe. It refuses as root, whose safe the ledger's owner could not reach."""
    if secrets := secrets_in(tx):
        if not ledger.is_room and hasattr(os, "geteuid") and os.geteuid() == 0 != Path(ledger.location).stat().st_uid:
            message = "This ledger is another user's, and is yet to be upgraded. Open it once as that user."
            raise RunTwiceError("ledger-read-only", message, ledger.location)
        keep(ledger.safe, secrets)


def move_out_after_restore(path: Path, backup: Path, replaced: Path | None) -> None:
    """Moves secrets to the restored ledger's safe, except the backup's key, which may be another computer's."""
    for file in filter(None, (replaced, backup)):
        with suppress(RunTwiceError), Ledger.read_only(file) as old, old.reading() as tx:
            found = secrets_in(tx).items()
            keep(safe_at(path), {name: each for name, each in found if file is replaced or "PRIVATE KEY" not in each})
    if replaced:
        _take_out_of_copy(replaced)


def make_private(ledger: Ledger) -> None:
    """Clears the backups of secrets, and closes the files to other users. A group that may write keeps its rights."""
    for backup in ledger.backups.glob("*.db"):
        _take_out_of_copy(backup)
    own = [] if ledger.is_room else [Path(f"{ledger.location}{suffix}") for suffix in ("", *SIDECARS)]
    for path in (*own, ledger.backups, *ledger.backups.glob("*"), data_folder(), log_folder()):
        with suppress(OSError):
            is_shared = path in own and path.stat().st_mode & stat.S_IWGRP
            path.chmod(path.stat().st_mode & (0o7770 if is_shared else 0o7700))
