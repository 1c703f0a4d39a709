"""The JSON export: a heading, a line a hand, the chain if it is of a whole ledger, and a seal over them all."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, NamedTuple

import msgspec

from runtwice import __version__
from runtwice.books.entry import envelope_of
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.problems import RunTwiceError
from runtwice.exports.record_json import whole_record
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
    out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo, scope: Scope, bodies: Iterable[bytes]
) -> None:
    seal = _Seal()
    for line in _lines(records, room, scope, bodies):
        seal.add(line)
        out.write(msgspec.json.encode(line) + b"\n")
    out.write(msgspec.json.encode({"type": "end", "sha256": seal.digest}) + b"\n")


def _lines(
    records: Iterable[HandRecord], room: LedgerInfo, scope: Scope, bodies: Iterable[bytes]
) -> Iterator[Document]:
    yield {
        "type": FORMAT,
        "version": VERSION,
        "scope": str(scope),
        "room": room.settings.room,
        "sample": room.sample,
        "made_at": datetime.now(UTC).isoformat(),
        "made_by": f"RunTwice {__version__}",
    }
    yield from ({"type": "hand"} | whole_record(record) for record in records)
    yield from ({"type": "entry", "body": body.decode(errors="replace")} for body in bodies)


class ExportedChain(NamedTuple):
    """The entries of an export that is known to be whole."""

    kinds: Counter[str]
    bodies: Iterator[bytes]


@contextmanager
def checked_chain(path: Path) -> Iterator[ExportedChain]:
    """The entries wait in a temporary file, so that the export is read once, and cannot change meanwhile."""
    kinds: Counter[str] = Counter()
    with TemporaryFile() as kept:
        try:
            for body in _read_chain(path):
                kinds[envelope_of(body).kind] += 1
                kept.write(len(body).to_bytes(4) + body)
            kept.seek(0)
        except OSError as error:
            message = f"It cannot be read, or copied to the temporary folder: {error.strerror}."
            raise RunTwiceError("bad-file", message, printable(str(path))) from None
        yield ExportedChain(kinds, (kept.read(int.from_bytes(kept.read(4))) for _entry in range(kinds.total())))


def _read_chain(path: Path) -> Iterator[bytes]:
    """The stored bytes of each entry. Only once this has run to its end is the file known to be whole."""
    name = printable(str(path))
    lines = _read_lines(path)
    heading = next(lines, {})
    _refuse_without_chain(heading, name)
    seal = _Seal()
    seal.add(heading)
    for line in lines:
        if line.get("type") == "end":
            if line.get("sha256") != seal.digest or next(lines, None) is not None:
                raise RunTwiceError("damaged-export", "It was changed after it was exported.", name)
            return
        seal.add(line)
        if line.get("type") == "entry":
            yield str(line.get("body")).encode()
    raise RunTwiceError("damaged-export", "It is cut off: its last line is missing.", name)


def _refuse_without_chain(heading: Document, name: str) -> None:
    if heading.get("type") != FORMAT:
        raise _no_export(name)
    if isinstance(version := heading.get("version"), int) and version > VERSION:
        raise RunTwiceError("newer-export", "It was written by a newer RunTwice. Upgrade to read it.", name)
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


def _no_export(name: str) -> RunTwiceError:
    message = "This is not a JSON export of a ledger. For a hand file, use `record`; for a history, `audit`."
    return RunTwiceError("bad-file", message, name)
