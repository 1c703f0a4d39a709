"""What is kept outside the chain: PIN hashes and patrons' details in the ledger, and keys and passwords in a safe."""

import hashlib
import json
import os
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, insert, select, update

from runtwice.books.disputes import Patron
from runtwice.books.entry import digest_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.schema import inbox, local, patrons, pins
from runtwice.paths import secrets_folder
from runtwice.saving import replacing

_AS_SET = "pin "  # in `local`, the digest of each hash. So an older page of either table cannot bring an old PIN back


@dataclass(frozen=True, slots=True)
class Pin:
    """A person's hashed PIN, and the wrong tries at it."""

    hash: str
    wrong_tries: int  # in a row
    last_try: int  # seconds since 1970


@dataclass(frozen=True, slots=True)
class SaltedPatron:
    """A patron's details as they are stored."""

    salt: str
    details: str

    @property
    def digest(self) -> str:
        """All that the chain holds. Without the salt, nobody can test a guessed name against it."""
        return digest_of((self.salt + self.details).encode())


def pin_of(tx: Connection, person: str) -> Pin | None:
    row = tx.execute(select(pins.c.hash, pins.c.wrong_tries, pins.c.last_try).where(pins.c.person == person)).first()
    return Pin(*row) if row else None


def set_pin(tx: Connection, person: str, hashed: str | None) -> None:
    tx.execute(delete(pins).where(pins.c.person == person))
    tx.execute(delete(local).where(local.c.name == _AS_SET + person))
    if hashed:
        tx.execute(insert(pins), {"person": person, "hash": hashed, "wrong_tries": 0, "last_try": 0})
        tx.execute(insert(local), {"name": _AS_SET + person, "value": digest_of(hashed.encode())})


def pins_not_as_set(tx: Connection) -> list[str]:
    """The people whose PIN hash is not the one that was set. One that version 0.1.0 set cannot be checked."""
    now = {_AS_SET + person: digest_of(str(hashed).encode()) for person, hashed in pin_hashes(tx).items()}
    as_set = tx.execute(select(local).where(local.c.name.startswith(_AS_SET)))
    return [name.removeprefix(_AS_SET) for name, digest in as_set if now.get(name) != digest]


def note_tries(tx: Connection, person: str, wrong_tries: int, now: int) -> None:
    tx.execute(update(pins).where(pins.c.person == person), {"wrong_tries": wrong_tries, "last_try": now})


def pin_hashes(tx: Connection) -> dict[str, str]:
    return {row.person: row.hash for row in tx.execute(select(pins.c.person, pins.c.hash))}


def salted(patron: Patron) -> SaltedPatron:
    return SaltedPatron(secrets.token_hex(16), json.dumps(asdict(patron)))


def keep_patron(tx: Connection, hand_id: str, dispute: str, patron: SaltedPatron) -> None:
    erase_patron(tx, dispute)  # a restore may have kept them already
    tx.execute(insert(patrons), {"dispute": dispute, "hand_id": hand_id, **asdict(patron)})


def patron_of(tx: Connection, dispute: str) -> Patron | None:
    details = tx.scalar(select(patrons.c.details).where(patrons.c.dispute == dispute))
    return Patron(**json.loads(details)) if details else None


def every_patron(tx: Connection) -> list[tuple[str, str, Patron]]:
    """Each patron whose details are kept here, after the ids of their hand and their dispute."""
    return [(row.hand_id, row.dispute, Patron(**json.loads(row.details))) for row in tx.execute(select(patrons))]


def erase_patron(tx: Connection, dispute: str) -> None:
    tx.execute(delete(patrons).where(patrons.c.dispute == dispute))


def obey_erasure(tx: Connection, hand_id: str, dispute: str) -> None:
    """An erasure made at another station reaches the details kept here, and any still on their way in."""
    tx.execute(delete(patrons).where(patrons.c.dispute == dispute, patrons.c.hand_id == hand_id))
    tx.execute(update(inbox).where(inbox.c.dispute == dispute), {"patron": None})


class Safe:
    """Private files that belong to a ledger's place on this computer, so that no copy of the ledger has them."""

    def __init__(self, place: str) -> None:
        self.folder = secrets_folder() / hashlib.sha256(os.fsencode(place)).hexdigest()[:24]

    def get(self, name: str) -> str:
        """The secret of that name, or an empty text if there is none."""
        try:
            return (self.folder / name).read_text(encoding="utf-8")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except OSError as error:
            raise self._trouble(error) from None

    def put(self, name: str, secret: str) -> None:
        try:
            for folder in (self.folder.parent, self.folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(self.folder / name) as out:
                out.write(secret.encode())
        except OSError as error:
            raise self._trouble(error) from None

    def forget(self, name: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            (self.folder / name).unlink()

    def _trouble(self, error: OSError) -> RunTwiceError:
        message = f"This ledger's private files cannot be read or written: {error.strerror}."
        return RunTwiceError("cannot-write", message, str(self.folder))


def safe_at(path: str | os.PathLike[str]) -> Safe:
    """The safe of the ledger in that file, by whatever link or spelling it is reached."""
    return Safe(os.path.normcase(os.path.realpath(path)))


def safe_of(tx: Connection) -> Safe:
    safe: Safe = tx.get_execution_options()["safe"]
    return safe
