"""The JSON export: a heading, a line a hand, the chain if it is of a whole ledger, and a seal over them all."""

import gc
import hashlib
import sqlite3  # noqa: TID251 - ours keeps temporary databases in memory
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from runtwice import __version__
from runtwice.books.entry import base_of, digest_of, envelope_of, is_later_version, is_unknown, unseal
from runtwice.books.payloads import Excused, Resolution, SetAside, StatesHand
from runtwice.books.record import HandRecord, record_of
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import in_english
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.record_json import whole_record
from runtwice.formats.input.documents import as_text, open_file
from runtwice.formats.input.fields import Document, printable
from runtwice.ledger.store.heads import alias_of, as_filed
from runtwice.ledger.upgrade import entries as earlier

FORMAT, VERSION = "runtwice-export", 1
LONGEST_LINE = 16_000_000
_SORTED = msgspec.json.Encoder(order="sorted")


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
    """Writes an export. `tables` are the stations whose own staff, rules and settings have no effect here."""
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


class _HistoryItem(msgspec.Struct):
    digest: str


class _HandLine(msgspec.Struct):
    """As much of a hand's line as it takes to find its entries."""

    id: str
    history: list[_HistoryItem]


_HAND_LINES = msgspec.json.Decoder(_HandLine)


class ExportedChain:
    """An export's entries and hand lines. They wait in a temporary database, so that memory stays flat."""

    def __init__(self, heading: Document) -> None:
        self.heading = heading
        self.excuses_all = earlier.export_asked_less(heading)
        self.kinds: Counter[str] = Counter()
        self.excused: set[str] = set()  # these three are by digest
        self._set_aside: set[str] = set()
        self._unknown: dict[str, str] = {}  # each entry that this version does not know, in words
        self._stations: set[str] = set()
        self._left_out: set[str] = set()  # stations with entries that a table holds, and its room does not count
        self.no_effect: set[str] = set()  # the digests of entries about hands that had none where it was exported
        self._kept = sqlite3.connect("", isolation_level=None)
        self._kept.executescript("""
            PRAGMA page_size = 65536; PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; BEGIN;
            CREATE TABLE entries (digest TEXT, hand TEXT, body BLOB); CREATE TABLE hands (line BLOB);
            CREATE TABLE shown (digest TEXT)""")

    def close(self) -> None:
        self._kept.close()

    def bodies(self) -> Iterator[bytes]:
        return (body for (body,) in self._kept.execute("SELECT body FROM entries ORDER BY rowid"))

    @cached_property
    def table_stations(self) -> set[str]:
        if earlier.export_lists_no_tables(self.heading):
            return earlier.guess_table_stations(map(envelope_of, self.bodies()))
        listed = self.heading.get("table_stations")
        return set(map(str, listed)) & self._stations if isinstance(listed, list) else set()

    @property
    def room_stations(self) -> set[str]:
        """The stations that are no table's. There are none in the export of a ledger that stood alone."""
        return self._stations - self.table_stations if self.table_stations else set()

    def add(self, line: Document, in_order: bytes) -> None:
        """`in_order` is the same line, written with its keys sorted."""
        if line.get("type") == "hand":
            self._kept.execute("INSERT INTO hands VALUES (?)", [in_order])
        elif line.get("type") == "entry":
            self._add_entry(str(line.get("body")).encode())

    def _add_entry(self, body: bytes) -> None:
        entry, digest = envelope_of(body), digest_of(body)
        self.kinds[entry.kind] += 1
        self._stations.add(base_of(entry.station))
        if entry.version and is_unknown(entry.kind, entry.version):
            self._unknown[digest] = f"it has an entry of kind {printable(entry.kind)[:60]}, version {entry.version}"
        if entry.kind in (Excused.kind, SetAside.kind, Resolution.kind):  # only these are worth unsealing here
            with suppress(RunTwiceError):
                match unseal(body).payload:
                    case Excused(digest=other):
                        self.excused.add(other)
                    case SetAside(digest=other):
                        self._set_aside.add(other)
                    case Resolution(counted=False, station=station):
                        self._left_out.add(station)
        self._kept.execute("INSERT INTO entries VALUES (?, ?, ?)", (digest, entry.hand_id, body))

    def check(self, name: str) -> None:
        """Refuses an entry that this version does not know, and a hand's line that its entries do not bear out."""
        if unknown := self._unknown.keys() - self._set_aside - self.excused:
            raise _from_a_later_version(self._unknown[min(unknown)], name)
        with in_english():
            fault = self._first_fault()
        if fault:
            raise RunTwiceError("damaged-export", f"It was changed after it was exported. {printable(fault)}", name)

    def _first_fault(self) -> str:
        self._kept.execute("CREATE INDEX by_digest ON entries (digest)")
        for (line,) in self._kept.execute("SELECT line FROM hands"):
            if not (record := self._record_of(line)) or not self._follows(line, record):
                number = str(msgspec.json.decode(line).get("number"))[:40]
                return f"The line of hand {number} does not follow from its entries."
            self._kept.executemany("INSERT INTO shown VALUES (?)", ([entry.digest] for entry in record.entries))
        if self._kept.execute("SELECT 1 FROM shown GROUP BY digest HAVING count(*) > 1").fetchone():
            return "A hand has two lines."
        if not self._kept.execute("SELECT 1 FROM hands").fetchone():
            return ""  # a file of entries alone has nothing readable to mislead
        unshown = "SELECT digest, body, hand FROM entries WHERE hand > '' AND digest NOT IN (SELECT digest FROM shown)"
        for digest, body, hand in self._kept.execute(unshown):
            if digest in self._set_aside:
                self.no_effect.add(digest)
            elif digest not in self.excused and self._belongs_in_a_line(body, hand):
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

    def _follows(self, line: bytes, record: HandRecord) -> bool:
        due = _SORTED.encode({"type": "hand"} | whole_record(record))
        if line == due:
            return True
        then, now = msgspec.json.decode(line), msgspec.json.decode(due)
        is_this_version = self.heading.get("made_by") == f"RunTwice {__version__}"
        return bool(then == now) if is_this_version else earlier.lines_agree(then, now)

    def _belongs_in_a_line(self, body: bytes, hand: str) -> bool:
        """A note on a hand that has yet to arrive belongs in none."""
        with suppress(RunTwiceError):
            shown = self._kept.execute("SELECT 1 FROM entries JOIN shown USING (digest) WHERE hand = ?", [hand])
            entry = unseal(body)
            return entry.station not in self._left_out and bool(
                isinstance(entry.payload, StatesHand) or shown.fetchone()
            )
        return False


@contextmanager
def checked_chain(path: Path) -> Iterator[ExportedChain]:
    """Reads an export through, and refuses it unless it is whole. It is read once, so it cannot change meanwhile."""
    name = printable(str(path))
    with _few_collections(), ExitStack() as stack:
        try:
            lines = _read_lines(path)
            heading, in_order = next(lines, ({}, b""))
            _refuse_without_chain(heading, name)
            exported, seal = stack.enter_context(closing(ExportedChain(heading))), hashlib.sha256(in_order)
            for line, in_order in lines:
                if line.get("type") == "end":
                    break
                seal.update(in_order)
                exported.add(line, in_order)
            else:
                raise RunTwiceError("damaged-export", "It is cut off: its last line is missing.", name)
            if line.get("sha256") != seal.hexdigest() or next(lines, None) is not None:
                raise RunTwiceError("damaged-export", "It was changed after it was exported.", name)
            exported.check(name)
        except (OSError, sqlite3.OperationalError) as error:
            message = f"It cannot be read, or copied to the temporary folder: {getattr(error, 'strerror', error)}."
            raise RunTwiceError("bad-file", message, name) from None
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


def _from_a_later_version(evidence: str, name: str) -> RunTwiceError:
    message = f"It was written by a newer RunTwice ({evidence}). Upgrade to read it. Nothing was imported."
    return RunTwiceError("newer-export", message, name)


def _no_export(name: str) -> RunTwiceError:
    message = "This is not a JSON export of a ledger. For a hand file, use `record`; for a history, `audit`."
    return RunTwiceError("bad-file", message, name)
