"""Holding the readable lines of an export against its entries. Anybody can redo the digest that closes the file."""

import sqlite3  # noqa: TID251 - ours keeps temporary databases in memory
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from runtwice.books.entry import digest_of, unseal
from runtwice.books.payloads import StatesHand
from runtwice.books.record import HandRecord, record_of
from runtwice.core.language import in_english
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.record_json import whole_record
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain

# Another version words these differently, or works them out in another way.
_WORDED = {"text", "changes", "concerns", "held"}


class Lines:
    """An export's entries and hand lines. They wait in a temporary database, so that memory stays flat."""

    def __init__(self) -> None:
        self._kept = sqlite3.connect("", isolation_level=None)
        self._kept.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; BEGIN;
            CREATE TABLE entries (digest TEXT, hand TEXT, body BLOB); CREATE TABLE hands (line BLOB);
            CREATE TABLE shown (digest TEXT)""")

    def close(self) -> None:
        self._kept.close()

    def add_entry(self, body: bytes, hand: str | None) -> None:
        self._kept.execute("INSERT INTO entries VALUES (?, ?, ?)", (digest_of(body), hand, body))

    def add_hand(self, line: Document) -> None:
        self._kept.execute("INSERT INTO hands VALUES (?)", [msgspec.json.encode(line)])

    def bodies(self) -> Iterator[bytes]:
        return (body for (body,) in self._kept.execute("SELECT body FROM entries ORDER BY rowid"))

    def first_fault(self, no_effect: set[str], *, is_this_version: bool) -> str:
        """`no_effect` has the digests of the entries that no line need show."""
        self._kept.execute("CREATE INDEX by_digest ON entries (digest)")
        with in_english():
            for (written,) in self._kept.execute("SELECT line FROM hands"):
                line = msgspec.json.decode(written)
                if not (record := self._record_of(line)) or not _follows(line, record, is_this_version):
                    return f"The line of hand {str(line.get('number'))[:40]} does not follow from its entries."
                self._kept.executemany("INSERT INTO shown VALUES (?)", ([entry.digest] for entry in record.entries))
        if self._kept.execute("SELECT 1 FROM shown GROUP BY digest HAVING count(*) > 1").fetchone():
            return "A hand has two lines."
        if not self._kept.execute("SELECT 1 FROM hands").fetchone():
            return ""  # a file of entries alone has nothing readable to mislead
        unshown = "SELECT digest, body, hand FROM entries WHERE hand > '' AND digest NOT IN (SELECT digest FROM shown)"
        for digest, body, hand in self._kept.execute(unshown):
            if digest not in no_effect and self._belongs_in_a_line(body, hand):
                return f"An entry of hand {hand[:40]} is in no line."
        return ""

    def _record_of(self, line: Document) -> HandRecord | None:
        with suppress(RunTwiceError, LookupError, TypeError, sqlite3.ProgrammingError):
            found = "SELECT body FROM entries WHERE digest = ?"
            entries = [unseal(self._kept.execute(found, [each["digest"]]).fetchone()[0]) for each in line["history"]]
            if all(line["id"] in (each.hand_id, f"{each.hand_id}@{each.number}") for each in entries):
                return record_of(msgspec.structs.replace(each, hand_id=line["id"]) for each in entries)
        return None

    def _belongs_in_a_line(self, body: bytes, hand: str) -> bool:
        """A note may have come before its hand did."""
        with suppress(RunTwiceError):
            has_a_line = "SELECT 1 FROM entries JOIN shown USING (digest) WHERE hand = ?"
            return isinstance(unseal(body).payload, StatesHand) or bool(
                self._kept.execute(has_a_line, [hand]).fetchone()
            )
        return False


def _follows(line: Document, record: HandRecord, is_this_version: bool) -> bool:
    due = plain({"type": "hand"} | whole_record(record))
    return bool(line == due) or (not is_this_version and _agrees(line, due))


def _agrees(then: Any, now: Any) -> bool:
    """In all that both versions write."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(_agrees(then[key], now[key]) for key in (then.keys() & now.keys()) - _WORDED)
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_agrees, then, now))
    return bool(then == now)
