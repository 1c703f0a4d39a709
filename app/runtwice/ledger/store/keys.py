"""A ledger's signing keys. Their certificates are entries, and each private key is in one computer's safe."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cryptography import x509
from sqlalchemy import Connection

from runtwice.books.entry import RUNTWICE, Entry, base_of
from runtwice.books.payloads import Enrolment, KeyCertified, SettingsChange
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.private import safe_of
from runtwice.output.signing.keys import (
    SigningKey,
    as_pem,
    key_id,
    new_key,
    public_key_of,
    read_certificates,
    read_key,
    why_unfit,
)


@dataclass(slots=True)
class _Known:
    """A key that the ledger has certified, or heard of from one of its tables."""

    certificate: x509.Certificate
    table: str  # empty for the ledger's own
    replaced: bool = False
    followed: bool = False  # by a key of version 0.2.0, which had one at a time
    lost: datetime | None = None


def file_name(key: str) -> str:
    """The name under which a safe keeps the key with this id."""
    return f"key-{key}.pem"


def present_key(tx: Connection) -> SigningKey | None:
    """The latest of the ledger's own keys that this computer has, and that can still sign."""
    for each, known in reversed(_known_keys(tx).items()):
        expired = known.certificate.not_valid_after_utc < datetime.now(UTC)
        if not (known.table or known.replaced or expired) and (kept := safe_of(tx).get(file_name(each))):
            return replace(read_key(kept.encode()), certificate=known.certificate)
    return None


def key_in_use(tx: Connection) -> SigningKey:
    """The key to sign with, which is made if this computer has none. Other computers' keys stay in use."""
    present = present_key(tx)
    key = present.for_documents_only() if present else _made(tx)
    if key is not present:
        _certify(tx, key, RUNTWICE)
    return key


def replace_keys(
    tx: Connection, key: SigningKey | None, actor: str, lost: datetime | None
) -> tuple[SigningKey, list[str]]:
    """Every key that is in use, on any computer, gives way to this one or a new one. Returns it, and their ids."""
    key, present = key or _made(tx), present_key(tx)
    in_use = {each for each, known in _known_keys(tx).items() if not (known.table or known.replaced or known.followed)}
    in_use |= {present.id} if present else set()
    if lost and key.id in in_use:
        raise RunTwiceError("bad-key", "That is the key that is lost.", "key")
    replaced = sorted(in_use - {key.id})
    _certify(tx, key, actor, replaced, lost)
    return key, replaced


def _made(tx: Connection) -> SigningKey:
    room = next((each.room for each in reversed(chain.in_force(tx, SettingsChange))), "")
    return new_key(stations.local_value(tx, "table") or room or "RunTwice ledger")


def _certify(
    tx: Connection, key: SigningKey, actor: str, replaces: Iterable[str] = (), lost: datetime | None = None
) -> None:
    safe_of(tx).put(file_name(key.id), key.secret + key.public)
    chain.append(tx, KeyCertified(as_pem(key.certificate), earlier_lost=lost, replaces=tuple(replaces)), actor)


def vouch(room: Connection, entry: Entry) -> None:
    """Has the room certify a table's new key. A computer that only looks in on the room does not make a key for it."""
    table = stations.table_names(room).get(base_of(entry.station))
    if not (table and isinstance(said := entry.payload, KeyCertified) and not said.table):
        return
    if present_key(room) or all(known.table for known in _known_keys(room).values()):
        with suppress(RunTwiceError):  # what is no certificate gets none
            theirs = read_certificates(said.certificate.encode())[0]
            vouched = as_pem(key_in_use(room).vouch_for(theirs, table))
            chain.append(room, KeyCertified(vouched, table, said.earlier_lost, said.replaces), RUNTWICE)


def as_its_room_knows_it(tx: Connection, key: SigningKey) -> SigningKey:
    """The key with the certificate that the room gave it, once that has come down and while it is valid."""
    for said in reversed(chain.in_force(tx, KeyCertified)):
        if said.table and (vouched := _certificate(said)) and vouched.public_key() == key.certificate.public_key():
            return key if why_unfit(vouched) else replace(key, certificate=vouched, chain=())
    return key


def all_certificates(tx: Connection, key: SigningKey) -> list[x509.Certificate]:
    """This key's certificate, and a fresh one from it for each other key, so that one fingerprint stands for all."""
    others = [known for each, known in reversed(_known_keys(tx).items()) if each != key.id]
    own_first = sorted(others, key=lambda known: bool(known.table))
    return [key.certificate, *(key.vouch_for(each.certificate, each.table, each.lost) for each in own_first)]


def losses(tx: Connection) -> dict[str, datetime | None]:
    """Every key by its id, with the time from which it is lost, if it is."""
    return {each: known.lost for each, known in _known_keys(tx).items()}


def certificates_on_sheets(tx: Connection) -> list[x509.Certificate]:
    """Each certificate that a PDF may have been signed under, but for those of keys that are lost."""
    sound = {each for each, lost in losses(tx).items() if not lost}
    found = (_certificate(said) for said, _table in _about_keys(tx) if isinstance(said, KeyCertified))
    return list(dict.fromkeys(each for each in found if each and key_id(public_key_of(each)) in sound))


def _known_keys(tx: Connection) -> dict[str, _Known]:
    """Every key by its id, in the order in which they were last certified."""
    found: dict[str, _Known] = {}
    for said, table in _about_keys(tx):
        theirs = {each: known for each, known in found.items() if known.table == table}
        if isinstance(said, Enrolment):
            for known in theirs.values():
                known.lost = known.lost or said.lost
        elif (certificate := _certificate(said)) and (
            (new := key_id(public_key_of(certificate))) in theirs or new not in found
        ):
            for each in list(theirs)[-1:] if said.replaces is None else said.replaces:
                if each != new and (old := theirs.get(each)):
                    old.followed, old.replaced = True, old.replaced or said.replaces is not None
                    old.lost = old.lost or said.earlier_lost
            before = found.pop(new, None)
            found[new] = _Known(certificate, table, lost=before.lost if before else None)
    return found


def _about_keys(tx: Connection) -> Iterator[tuple[KeyCertified | Enrolment, str]]:
    """The entries about keys as they came, each with the table that it concerns. A table passes over its room's."""
    is_own, rooms = stations.speaks_for_the_room(tx), [] if stations.is_room(tx) else stations.authorities(tx)
    tables = stations.table_names(tx)
    for entry in reversed(chain.latest_room_entries(tx, (KeyCertified, Enrolment), None)):
        said, station = entry.payload, base_of(entry.station)
        if isinstance(said, KeyCertified | Enrolment) and is_own(entry.station) and station not in rooms:
            yield said, said.table
        elif isinstance(said, KeyCertified) and not said.table and station in tables:
            yield said, tables[station]


def _certificate(said: KeyCertified) -> x509.Certificate | None:
    with suppress(RunTwiceError):
        return read_certificates(said.certificate.encode())[0]
    return None
