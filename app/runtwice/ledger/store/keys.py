"""A ledger's signing key. Its certificates are entries, and the private key is kept outside the chain."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime

from cryptography import x509
from sqlalchemy import Connection, delete

from runtwice.books.entry import RUNTWICE, Entry
from runtwice.books.payloads import Enrolment, KeyCertified, SettingsChange
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.schema import local
from runtwice.signing.keys import SigningKey, as_pem, key_id, new_key, public_key_of, read_certificates, read_key


def present_key(tx: Connection) -> SigningKey | None:
    kept = stations.local_value(tx, stations.SIGNING_KEY)
    return read_key(kept.encode()) if kept else None


def key_in_use(tx: Connection) -> SigningKey:
    """It is made if there is none."""
    return present_key(tx) or take_key(tx, None, RUNTWICE)


def take_key(tx: Connection, key: SigningKey | None, actor: str, earlier_lost: datetime | None = None) -> SigningKey:
    """With none, it makes one. The key before is forgotten, and its certificate stays."""
    room = next((each.room for each in reversed(chain.in_force(tx, SettingsChange))), "")
    key = key or new_key(stations.local_value(tx, "table") or room or "RunTwice ledger")
    chain.append(tx, KeyCertified(as_pem(key.certificate), earlier_lost=earlier_lost), actor)
    if tx.dialect.name == "sqlite":
        stations.set_local_value(tx, stations.SIGNING_KEY, key.secret + key.public)
        return key
    tx.execute(delete(local).where(local.c.name == stations.SIGNING_KEY))
    # A server may log a statement's parameters, but never what is copied in.
    with closing(tx.connection.cursor()) as cursor, cursor.copy("COPY local FROM STDIN") as copy:
        copy.write_row((stations.SIGNING_KEY, key.secret + key.public))
    return key


def vouch(room: Connection, entry: Entry) -> None:
    """For a key that one of its tables has taken."""
    table = stations.table_names(room).get(stations.base_of(entry.station))
    if table and isinstance(said := entry.payload, KeyCertified) and not said.table:
        with suppress(RunTwiceError):  # what is no certificate gets none
            theirs = read_certificates(said.certificate.encode())[0]
            vouched = as_pem(key_in_use(room).vouch_for(theirs, table))
            chain.append(room, KeyCertified(vouched, table, said.earlier_lost), RUNTWICE)


def as_its_room_knows_it(tx: Connection, key: SigningKey) -> SigningKey:
    """With the certificate that the room has given it, once that has come down."""
    for said in reversed(chain.in_force(tx, KeyCertified)):
        if said.table and (vouched := _certificate(said)) and vouched.public_key() == key.certificate.public_key():
            return replace(key, certificate=vouched, chain=())
    return key


def all_certificates(tx: Connection, key: SigningKey) -> list[x509.Certificate]:
    """The present one first. It vouches afresh for each of the others, so that one fingerprint stands for them all."""
    found: dict[str, tuple[x509.Certificate, str]] = {}
    lost: dict[str, datetime] = {}
    latest: dict[str, str] = {}  # by table, with none for this ledger itself
    for said in _about_keys(tx):
        if isinstance(said, Enrolment):
            its_own = (each for each, (_old, table) in found.items() if table == said.table)
            lost = (dict.fromkeys(its_own, said.lost) if said.lost else {}) | lost
        elif certificate := _certificate(said):
            if said.earlier_lost and said.table in latest:
                lost.setdefault(latest[said.table], said.earlier_lost)
            latest[said.table] = key_id(public_key_of(certificate))
            found.setdefault(latest[said.table], (certificate, said.table))
    found.pop(key_id(key.private.public_key()), None)
    newest_first = reversed(found.items())
    in_order = sorted(newest_first, key=lambda each: bool(each[1][1]))  # its own before its tables'
    return [key.certificate, *(key.vouch_for(old, table, lost.get(each)) for each, (old, table) in in_order)]


def _about_keys(tx: Connection) -> Iterator[KeyCertified | Enrolment]:
    """In the order in which they came. A table has its room's too, and vouches for none of those."""
    is_own, rooms = stations.speaks_for_the_room(tx), [] if stations.is_room(tx) else stations.authorities(tx)
    for entry in reversed(chain.latest_room_entries(tx, (KeyCertified, Enrolment), None)):
        is_ours = is_own(entry.station) and stations.base_of(entry.station) not in rooms
        if is_ours and isinstance(entry.payload, KeyCertified | Enrolment):
            yield entry.payload


def _certificate(said: KeyCertified) -> x509.Certificate | None:
    with suppress(RunTwiceError):
        return read_certificates(said.certificate.encode())[0]
    return None
