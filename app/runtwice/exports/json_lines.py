"""The JSON export: a heading, a line a hand, the chain if it is of a whole ledger, and a seal over them all."""

import hashlib
import sqlite3  # noqa: TID251 - ours keeps temporary databases in memory
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from runtwice import __version__
from runtwice.books.entry import digest_of, envelope_of, is_later_release, is_unknown, unseal
from runtwice.books.payloads import Enrolment, Excused, SetAside
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.books.station_names import base_of
from runtwice.core.problems import RunTwiceError
from runtwice.exports.hand_lines import Lines
from runtwice.features.hands.record_json import whole_record
from runtwice.formats.input.documents import as_text, open_file
from runtwice.formats.input.fields import Document, printable

FORMAT, VERSION = "runtwice-export", 1
LONGEST_LINE = 16_000_000
_SORTED = msgspec.json.Encoder(order="sorted")


class Scope(StrEnum):
    """How much of a ledger an export holds."""

    LEDGER = "ledger"
    PARTIAL = "partial"
    ANONYMISED = "anonymised"


class _Seal:
    """Over what the lines say, not how they are spelt: an export may pass through an editor or `jq -c`."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, line: Document) -> None:
        self._hash.update(_SORTED.encode(line))

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()


def write_json(
    out: BinaryIO,
    records: Iterable[HandRecord],
    room: LedgerInfo,
    scope: Scope,
    bodies: Iterable[bytes],
    tables: Iterable[str] = (),
) -> None:
    """`tables` are the stations whose own staff, rules and settings have no effect in this ledger."""
    seal = _Seal()
    for line in _lines(records, room, scope, bodies, sorted(tables)):
        seal.add(line)
        out.write(msgspec.json.encode(line) + b"\n")
    out.write(msgspec.json.encode({"type": "end", "sha256": seal.digest}) + b"\n")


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
    with closing(Lines()) as lines:
        exported = ExportedChain(lines)
        try:
            _read_chain(path, exported)
        except (OSError, sqlite3.OperationalError) as error:
            message = f"It cannot be read, or copied to the temporary folder: {getattr(error, 'strerror', error)}."
            raise RunTwiceError("bad-file", message, printable(str(path))) from None
        yield exported


def _read_chain(path: Path, exported: ExportedChain) -> None:
    """Only once this has run to its end is the file known to be whole."""
    name = printable(str(path))
    lines = _read_lines(path)
    heading = exported.heading = next(lines, {})
    _refuse_without_chain(heading, name)
    seal = _Seal()
    seal.add(heading)
    for line in lines:
        if line.get("type") == "end":
            if line.get("sha256") != seal.digest or next(lines, None) is not None:
                raise RunTwiceError("damaged-export", "It was changed after it was exported.", name)
            for digest in exported.unknown.keys() - exported.set_aside - exported.excused:
                raise _from_a_later_release(exported.unknown[digest], name)
            is_ours = heading.get("made_by") == f"RunTwice {__version__}"
            if fault := exported.lines.first_fault(exported.set_aside | exported.excused, is_this_version=is_ours):
                raise RunTwiceError("damaged-export", f"It was changed after it was exported. {printable(fault)}", name)
            return
        seal.add(line)
        if line.get("type") == "entry":
            exported.add(str(line.get("body")).encode())
        elif line.get("type") == "hand":
            exported.lines.add_hand(line)
    raise RunTwiceError("damaged-export", "It is cut off: its last line is missing.", name)


def _refuse_without_chain(heading: Document, name: str) -> None:
    if heading.get("type") != FORMAT:
        raise _no_export(name)
    made_by, version = str(heading.get("made_by")), heading.get("version")
    if is_later_release(made_by) or (isinstance(version, int) and version > VERSION):
        raise _from_a_later_release(printable(made_by)[:40], name)
    if heading.get("scope") != Scope.LEDGER:
        kind = "An anonymised" if heading.get("scope") == Scope.ANONYMISED else "A partial"
        message = f"{kind} export carries no chain, so it cannot be imported. Export the whole ledger, with its names."
        raise RunTwiceError("no-chain", message, name)


def _read_lines(path: Path) -> Iterator[Document]:
    name, started = printable(str(path)), False
    with open_file(path) as stream, as_text(stream) as source:
        for number, line in enumerate(iter(partial(source.readline, LONGEST_LINE), ""), 1):
            if words := line.strip("\ufeff\x1a \t\n"):
                try:
                    document = msgspec.json.decode(words, type=Document)
                    msgspec.json.encode(document)  # what is nested too deep for that cannot be sealed
                except (ValueError, RecursionError, msgspec.DecodeError):
                    damaged = RunTwiceError("damaged-export", f"Line {number} is damaged or cut off.", name)
                    raise damaged if started else _no_export(name) from None
                started = True
                yield document


def _from_a_later_release(sign: str, name: str) -> RunTwiceError:
    message = f"It was written by a newer RunTwice ({sign}). Upgrade to read it. Nothing was imported."
    return RunTwiceError("newer-export", message, name)


def _no_export(name: str) -> RunTwiceError:
    message = "This is not a JSON export of a ledger. For a hand file, use `record`; for a history, `audit`."
    return RunTwiceError("bad-file", message, name)
