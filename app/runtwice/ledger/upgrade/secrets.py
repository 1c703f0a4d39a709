"""Moving out the secrets that versions 0.1.0 and 0.2.0 kept in the ledger, and so in its backups."""

import json
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, delete, select

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.private import Safe
from runtwice.ledger.store.salvage import rows_or_none
from runtwice.ledger.store.schema import local
from runtwice.ledger.store.sqlite import SIDECARS, read_only_engine, sqlite_engine
from runtwice.ledger.sync import enrolment
from runtwice.ledger.sync.enrolment import JOINING
from runtwice.paths import data_folder, log_folder

_KEY, _ROOM = "signing key", "room"


_NAMES = (_KEY, _ROOM, JOINING)


def secrets_among(values: Mapping[str, object]) -> dict[str, str]:
    """By the names that a safe keeps them under, given a ledger's local values. Any that is damaged is passed over."""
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


def secrets_in(tx: Connection) -> dict[str, str]:
    return secrets_among(dict(map(tuple, rows_or_none(tx, select(local).where(local.c.name.in_(_NAMES))) or ())))


def keep(safe: Safe, secrets: Mapping[str, str]) -> None:
    """What the safe has already is later."""
    for name, secret in secrets.items():
        if not safe.get(name):
            safe.put(name, secret)


def take_out(tx: Connection) -> None:
    tx.execute(delete(local).where(local.c.name.in_([_KEY, JOINING])))
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        address = json.loads(stations.local_value(tx, _ROOM) or "")
        del address["password"]
        stations.set_local_value(tx, _ROOM, json.dumps(address))


def take_out_of_copy(path: Path) -> None:
    """Its schema and entries stay as they are. A copy with no secret, or too damaged to say, is not touched."""
    with suppress(RunTwiceError):
        with Ledger(read_only_engine(path), str(path)) as copy, copy.reading() as tx:
            if not secrets_in(tx):
                return
        with Ledger(sqlite_engine(path, patience=1), str(path)) as copy, copy.writing() as tx:
            take_out(tx)


def close_to_others(ledger: Ledger) -> None:
    """Those versions let other users read what they made. A group that may write was given that right on purpose."""
    own = [] if ledger.is_room else [Path(f"{ledger.location}{suffix}") for suffix in ("", *SIDECARS)]
    for path in (*own, ledger.backups, *ledger.backups.glob("*"), data_folder(), log_folder()):
        with suppress(OSError):
            is_shared = path in own and path.stat().st_mode & stat.S_IWGRP
            path.chmod(path.stat().st_mode & (0o7770 if is_shared else 0o7700))


def less_keys(secrets: Mapping[str, str]) -> dict[str, str]:
    return {name: secret for name, secret in secrets.items() if "PRIVATE KEY" not in secret}
