"""The JSON export: a heading, a line a hand, the chain if it is of a whole ledger, and a seal over them all."""

import gc
import hashlib
import sqlite3  # noqa: TID251 - ours keeps temporary databases in memory
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from runtwice import __version__
from runtwice.books.entry import base_of, digest_of, envelope_of, is_later_version, is_unknown, unseal
from runtwice.books.payloads import Enrolment, Excused, SetAside, StatesHand
from runtwice.books.record import HandRecord, record_of
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import in_english
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.record_json import whole_record
from runtwice.formats.input.documents import as_text, open_file
from runtwice.formats.input.fields import Document, printable
from runtwice.ledger.store.heads import alias_of, as_filed

# Another version words these differently, or works them out in another way.
_WORDED = {"text", "changes", "concerns", "held"}
FORMAT, VERSION = "runtwice-export", 1
LONGEST_LINE = 16_000_000
_SORTED = msgspec.json.Encoder(order="sorted")


class _Named(msgspec.Struct):
    digest: str


class _HandLine(msgspec.Struct):
    """As much of a hand's line as it takes to find its entries."""

    id: str
    history: list[_Named]


_HAND_LINES = msgspec.json.Decoder(_HandLine)


class Lines:
    """An export's entries and hand lines. They wait in a temporary database, so that memory stays flat."""

    def __init__(self) -> None:
        self._kept = sqlite3.connect("", isolation_level=None)
        self._kept.executescript("""
            PRAGMA page_size = 65536; PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; BEGIN;
            CREATE TABLE entries (digest TEXT, hand TEXT, body BLOB); CREATE TABLE hands (line BLOB);
            CREATE TABLE shown (digest TEXT)""")

    def close(self) -> None:
        self._kept.close()

    def add_entry(self, body: bytes, hand: str | None) -> None:
        self._kept.execute("INSERT INTO entries VALUES (?, ?, ?)", (digest_of(body), hand, body))

    def add_hand(self, line: bytes) -> None:
        self._kept.execute("INSERT INTO hands VALUES (?)", [line])

    def bodies(self) -> Iterator[bytes]:
        return (body for (body,) in self._kept.execute("SELECT body FROM entries ORDER BY rowid"))

    def first_fault(self, no_effect: set[str], *, is_this_version: bool) -> str:
        """`no_effect` has the digests of the entries that no line need show."""
        self._kept.execute("CREATE INDEX by_digest ON entries (digest)")
        with in_english():
            for (line,) in self._kept.execute("SELECT line FROM hands"):
                if not (record := self._record_of(line)) or not _follows(line, record, is_this_version):
                    number = str(msgspec.json.decode(line).get("number"))[:40]
                    return f"The line of hand {number} does not follow from its entries."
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

    def _record_of(self, line: bytes) -> HandRecord | None:
        """The hand that the entries named in this line's history make. None if any is missing or another hand's."""
        with suppress(RunTwiceError, TypeError, msgspec.DecodeError):
            hand, found = _HAND_LINES.decode(line), "SELECT body FROM entries WHERE digest = ?"
            entries = [unseal(self._kept.execute(found, [each.digest]).fetchone()[0]) for each in hand.history]
            if all(hand.id in (each.hand_id, alias_of(each.hand_id, each.number)) for each in entries):
                return record_of(as_filed(each, hand.id) for each in entries)
        return None

    def _belongs_in_a_line(self, body: bytes, hand: str) -> bool:
        """A note may have come before its hand did."""
        with suppress(RunTwiceError):
            has_a_line = "SELECT 1 FROM entries JOIN shown USING (digest) WHERE hand = ?"
            return isinstance(unseal(body).payload, StatesHand) or bool(
                self._kept.execute(has_a_line, [hand]).fetchone()
            )
        return False


def _follows(line: bytes, record: HandRecord, is_this_version: bool) -> bool:
    """Whether a hand's line, with its keys sorted, says what its entries do."""
    due = _SORTED.encode({"type": "hand"} | whole_record(record))
    if line == due:
        return True
    then, now = msgspec.json.decode(line), msgspec.json.decode(due)
    return bool(then == now) if is_this_version else _agrees(then, now)


def _agrees(then: Any, now: Any) -> bool:
    """In all that both versions write."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(_agrees(then[key], now[key]) for key in (then.keys() & now.keys()) - _WORDED)
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_agrees, then, now))
    return bool(then == now)


class Scope(StrEnum):
    """How much of a ledger an export holds."""

    LEDGER = "ledger"
    PARTIAL = "partial"
    ANONYMISED = "anonymised"


def write_json(
    out: BinaryIO,
    records: Iterable[HandRecord],
    room: LedgerInfo,
    scope: Scope,
    bodies: Iterable[bytes],
    tables: Iterable[str] = (),
) -> None:
    """`tables` are the stations whose own staff, rules and settings have no effect in this ledger."""
    # The seal is over what the lines say, not how they are spelt: an export may pass through an editor or `jq -c`.
    seal = hashlib.sha256()
    for line in _lines(records, room, scope, bodies, sorted(tables)):
        seal.update(_SORTED.encode(line))
        out.write(msgspec.json.encode(line) + b"\n")
    out.write(msgspec.json.encode({"type": "end", "sha256": seal.hexdigest()}) + b"\n")


def _lines(
    records: Iterable[HandRecord], room: LedgerInfo, scope: Scope, bodies: Iterable[bytes], tables: list[str]
) -> Iterator[Document]:
    yield {
        "type": FORMAT,
        "version": VERSION,
        "scope": str(scope),
        "room": room.settings.room,
        "sample": room.sample,
        "time_zone": room.own_zone,
        "made_at": datetime.now(UTC).isoformat(),
        "made_by": f"RunTwice {__version__}",
    } | ({"table_stations": tables} if tables else {})
    yield from ({"type": "hand"} | whole_record(record) for record in records)
    yield from ({"type": "entry", "body": body.decode(errors="replace")} for body in bodies)


class ExportedChain:
    """The entries of an export that is known to be whole, and what must be known of them before the first is taken."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.set_aside: set[str] = set()
        self.heading: Document = {}
        self.kinds: Counter[str] = Counter()
        self.excused: set[str] = set()
        self.unknown: dict[str, str] = {}  # by digest, each entry that this release does not know
        self._began: dict[str, datetime] = {}  # by station
        self._with_hands: set[str] = set()
        self._office: dict[str, datetime] = {}  # a room's own stations, each with the time of its last entry
        self._has_enrolled = False

    def add(self, body: bytes) -> None:
        entry = envelope_of(body)
        self.kinds[entry.kind] += 1
        if entry.version and is_unknown(entry.kind, entry.version):
            self.unknown[digest_of(body)] = (
                f"it has an entry of kind {printable(entry.kind)[:60]}, version {entry.version}"
            )
        self._began.setdefault(station := base_of(entry.station), entry.time)
        if entry.hand_id:
            self._with_hands.add(station)
        elif station in self._office or not self._has_enrolled or entry.kind == Enrolment.kind:
            self._office[station] = entry.time
            self._has_enrolled |= entry.kind == Enrolment.kind
        if entry.kind in (Excused.kind, SetAside.kind):
            with suppress(RunTwiceError):
                if isinstance(said := unseal(body).payload, Excused | SetAside):
                    (self.excused if isinstance(said, Excused) else self.set_aside).add(said.digest)
        self.lines.add_entry(body, entry.hand_id)

    def bodies(self) -> Iterator[bytes]:
        return self.lines.bodies()

    @property
    def is_by_the_release(self) -> bool:
        return self.heading.get("made_by") == "RunTwice 0.1.0"

    @property
    def asked_less(self) -> bool:
        """Whether it comes from a version in which an entry had fewer checks to pass."""
        return self.heading.get("made_by") in ("RunTwice 0.1.0", "RunTwice 0.2.0")

    @property
    def room_stations(self) -> set[str]:
        """Empty in the export of a ledger that stood alone."""
        return self._began.keys() - tables if (tables := self.table_stations) else set()

    @property
    def table_stations(self) -> set[str]:
        if not self.is_by_the_release:
            listed = self.heading.get("table_stations")
            return set(map(str, listed)) & self._began.keys() if isinstance(listed, list) else set()
        if not self._has_enrolled:
            return set()
        # That version listed none. A room that is restored goes on as a new station, with no hands on it.
        last = max(self._office.values())
        others = self._began.keys() - self._office.keys()
        return {station for station in others if station in self._with_hands or self._began[station] <= last}


@contextmanager
def checked_chain(path: Path) -> Iterator[ExportedChain]:
    """The entries wait in a temporary file, so that the export is read once, and cannot change meanwhile."""
    with closing(Lines()) as lines, _few_collections():
        exported = ExportedChain(lines)
        try:
            _read_chain(path, exported)
        except (OSError, sqlite3.OperationalError) as error:
            message = f"It cannot be read, or copied to the temporary folder: {getattr(error, 'strerror', error)}."
            raise RunTwiceError("bad-file", message, printable(str(path))) from None
        yield exported


@contextmanager
def _few_collections() -> Iterator[None]:
    """An import makes many small objects that form no cycles. By default the collector walks them again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _read_chain(path: Path, exported: ExportedChain) -> None:
    """Only once this has run to its end is the file known to be whole."""
    name = printable(str(path))
    lines = _read_lines(path)
    heading, in_order = next(lines, ({}, b""))
    exported.heading = heading
    _refuse_without_chain(heading, name)
    seal = hashlib.sha256(in_order)
    for line, in_order in lines:
        if line.get("type") == "end":
            if line.get("sha256") != seal.hexdigest() or next(lines, None) is not None:
                raise RunTwiceError("damaged-export", "It was changed after it was exported.", name)
            for digest in exported.unknown.keys() - exported.set_aside - exported.excused:
                raise _from_a_later_version(exported.unknown[digest], name)
            is_ours = heading.get("made_by") == f"RunTwice {__version__}"
            if fault := exported.lines.first_fault(exported.set_aside | exported.excused, is_this_version=is_ours):
                raise RunTwiceError("damaged-export", f"It was changed after it was exported. {printable(fault)}", name)
            return
        seal.update(in_order)
        if line.get("type") == "entry":
            exported.add(str(line.get("body")).encode())
        elif line.get("type") == "hand":
            exported.lines.add_hand(in_order)
    raise RunTwiceError("damaged-export", "It is cut off: its last line is missing.", name)


def _refuse_without_chain(heading: Document, name: str) -> None:
    if heading.get("type") != FORMAT:
        raise _no_export(name)
    made_by, version = str(heading.get("made_by")), heading.get("version")
    if is_later_version(made_by) or (isinstance(version, int) and version > VERSION):
        raise _from_a_later_version(printable(made_by)[:40], name)
    if heading.get("scope") != Scope.LEDGER:
        kind = "An anonymised" if heading.get("scope") == Scope.ANONYMISED else "A partial"
        message = f"{kind} export carries no chain, so it cannot be imported. Export the whole ledger, with its names."
        raise RunTwiceError("no-chain", message, name)


def _read_lines(path: Path) -> Iterator[tuple[Document, bytes]]:
    """Each line as it reads, and written again with its keys sorted, as the seal takes it."""
    name, started = printable(str(path)), False
    with open_file(path) as stream, as_text(stream) as source:
        for number, line in enumerate(iter(partial(source.readline, LONGEST_LINE), ""), 1):
            if words := line.strip("\ufeff\x1a \t\n"):
                try:
                    document = msgspec.json.decode(words, type=Document)
                    in_order = _SORTED.encode(document)
                except (ValueError, RecursionError, msgspec.DecodeError):
                    damaged = RunTwiceError("damaged-export", f"Line {number} is damaged or cut off.", name)
                    raise damaged if started else _no_export(name) from None
                started = True
                yield document, in_order


def _from_a_later_version(sign: str, name: str) -> RunTwiceError:
    message = f"It was written by a newer RunTwice ({sign}). Upgrade to read it. Nothing was imported."
    return RunTwiceError("newer-export", message, name)


def _no_export(name: str) -> RunTwiceError:
    message = "This is not a JSON export of a ledger. For a hand file, use `record`; for a history, `audit`."
    return RunTwiceError("bad-file", message, name)
