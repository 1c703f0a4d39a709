"""One entry of the ledger. Its stored bytes are what is hashed, so they are never written twice."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

import msgspec

from runtwice.core.problems import RunTwiceError

PAYLOAD_VERSION = 1
GENESIS = "0" * 64


class EntryKind(StrEnum):
    # A hand as it stood at the table, with no money paid.
    FLOOR_CALL = "floor-call"
    APPROVAL = "approval"
    PARKED = "parked"
    ABANDONED = "abandoned"
    # A hand's money. Each supersedes the one before.
    SETTLED = "settled"
    CORRECTION = "correction"
    VOID = "void"
    # About a hand.
    FLAG = "flag"
    REVIEW = "review"
    DISPUTE = "dispute"
    ERASURE = "erasure"
    DEBT = "debt"
    # About the room.
    STAFF = "staff"
    WRONG_PIN = "wrong-pin"
    HOUSE_RULES = "house-rules"
    TABLE_RULES = "table-rules"
    SETTINGS = "settings"
    SAMPLE = "sample"
    # The room's word on its tables, and on what they send.
    ENROLMENT = "enrolment"
    SET_ASIDE = "set-aside"
    NAMESAKE = "namesake"
    RESOLUTION = "resolution"


class Entry(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    station: str
    sequence: int
    previous: str  # the digest of this station's entry before
    id: str
    kind: EntryKind
    version: int
    hand_id: str | None
    number: str | None  # the hand's, to say aloud
    revision: int  # one more than any that its writer had seen for this hand, or of this kind
    supersedes: str | None
    actor: str
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    payload: dict[str, Any]
    digest: str = ""  # of the stored bytes, so not among them

    @property
    def place(self) -> str:
        return f"entry {self.sequence} of station {self.station}"


_decoder = msgspec.json.Decoder(Entry)


def digest_of(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


def seal(entry: Entry) -> bytes:
    return msgspec.json.encode(entry)


def unseal(body: bytes) -> Entry:
    try:
        entry = _decoder.decode(body)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        message = f"An entry is damaged, or is from a newer RunTwice: {error}."
        raise RunTwiceError("bad-entry", message) from None
    if entry.version > PAYLOAD_VERSION:
        raise RunTwiceError("newer-ledger", "It was written by a newer RunTwice. Upgrade to read it.", entry.place)
    return msgspec.structs.replace(entry, digest=digest_of(body))


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    """The same order on every station, however the entries arrived and whatever the clocks said."""
    return sorted(entries, key=lambda entry: (entry.revision, entry.time, entry.station, entry.sequence))
