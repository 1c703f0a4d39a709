"""Finds the hands in a download, one at a time, so that a file of any length takes little memory."""

import csv
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO, cast

from runtwice.core.problems import RunTwiceError
from runtwice.formats.histories.pokernow import END, STACKS, START, LogRow, in_order, read_pokernow
from runtwice.formats.histories.stars import HEADING, HOLE_CARDS, SUMMARY, read_stars, site_of
from runtwice.formats.histories.transcript import MOST_LINES, Transcript, cut_off, unreadable
from runtwice.formats.input.documents import NOT_UNICODE, as_text, open_file
from runtwice.formats.input.fields import printable

HISTORY_SUFFIXES = (".txt", ".csv", ".zip")
LONGEST_LINE = 2_000
LONGEST_PREAMBLE = 1_000  # lines before the first hand
LONGEST_GAP = 1_000_000  # characters with no sign of a hand
MOST_PACKED = 100  # real histories pack to about a tenth
LARGEST_ANYWAY = 10_000_000

_LOG_COLUMNS = re.compile(r'(?:^|[,;\t])[ "]*entry[ "]*(?=[,;\t])|[,;\t][ "]*entry[ "]*$', re.IGNORECASE)
_LOG_AS_JSON = re.compile(r'"(?:gameId|handVersion|dealerSeat|hands)"')
_ENGLISH_MOVE = re.compile(r"\b(?:folds|calls|raises|checks|bets|posts|dealt to)\b", re.IGNORECASE)
_LOG_ROW = re.compile(r'"?(?:-- (?:start|end)ing hand #|""".{1,100} @ )')


@dataclass(frozen=True, slots=True)
class HandText:
    """One hand's lines, not yet read, so that a bad hand need not stop the next."""

    site: str
    id: str
    line: int
    read: Callable[[], Transcript]


def hand_texts(path: Path) -> Iterator[tuple[str, HandText]]:
    """Each hand, with the name of the file that it is in."""
    name = printable(str(path))
    found, opening = False, list[tuple[int, str]]()
    with open_file(path) as stream:
        try:
            for member, source in _members(name, stream):
                opening.clear()
                for hand_text in _hand_texts(_lines(source), opening):
                    found = True
                    yield member, hand_text
        except (OSError, EOFError, csv.Error, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise RunTwiceError("bad-file", f"It is damaged: {printable(str(error))[:200]}.", name) from None
        except RunTwiceError as error:  # an audit may be given many files, so it must say which
            raise RunTwiceError(error.code, error.problems[0].message, name) from None
    if not found:
        raise RunTwiceError("bad-file", _why_no_hands(" ".join(line for _number, line in opening)), name)


def _why_no_hands(opening: str) -> str:
    download = "On PokerNow, open the game's log and download the full log, which is a CSV file."
    if opening.lstrip().startswith(("{", "[")) and _LOG_AS_JSON.search(opening):
        return f"This is PokerNow's JSON file of hands, which RunTwice does not read. {download}"
    if "player_nickname" in opening:
        return f"This is PokerNow's ledger of buy-ins, which has no hands. {download}"
    none = "It holds no PokerStars, GGPoker or PokerNow hand."
    if _ENGLISH_MOVE.search(opening):
        return f"{none} It looks like a history in another site's layout, which RunTwice does not read."
    if "poker" in opening.lower() and " *** " in opening:
        return f"{none} A history must be in English."
    return none


def _members(name: str, stream: io.BufferedReader) -> Iterator[tuple[str, TextIO]]:
    """The file as text, or each text in it if it is a ZIP archive, as GGPoker's download is."""
    if not stream.peek(4).startswith(b"PK\x03\x04"):
        yield name, as_text(stream)
        return
    try:
        with zipfile.ZipFile(stream) as archive:
            members = [each for each in archive.infolist() if each.filename.lower().endswith((".txt", ".csv"))]
            if sum(each.file_size for each in members) > max(LARGEST_ANYWAY, MOST_PACKED * stream.seek(0, io.SEEK_END)):
                raise RunTwiceError("bad-file", f"It unpacks to over {MOST_PACKED} times its size.", name)
            for member in members:
                with archive.open(member) as packed:
                    yield f"{name}/{printable(member.filename)}", as_text(cast(io.BufferedReader, packed))
    except (RuntimeError, ValueError) as error:  # it has a password, or an unknown compression
        raise zipfile.BadZipFile(error) from None


def _lines(source: TextIO) -> Iterator[tuple[int, str]]:
    """The lines, numbered and trimmed. No move is as long as `LONGEST_LINE`, so a longer line is cut there."""
    number, gap, starts_a_line = 0, 0, True
    for piece in iter(partial(source.readline, LONGEST_LINE), ""):
        if (gap := gap + len(piece)) > LONGEST_GAP:
            raise RunTwiceError("bad-file", f"It has over 1 MB with no hand in it, up to line {number + 1:,}.")
        number += starts_a_line
        if "\ufffd" in piece:
            raise RunTwiceError("bad-file", f"Line {number:,} cannot be read. {NOT_UNICODE}")
        if starts_a_line and (line := piece.replace("\xa0", " ").strip(" \n\ufeff\x1a\x00")):
            if " @ " in line or ("#" in line and HEADING.match(line.lstrip())):  # a log's move, or a hand's first line
                gap = 0
            yield number, line
        starts_a_line = piece.endswith("\n")


def _hand_texts(lines: Iterator[tuple[int, str]], preamble: list[tuple[int, str]]) -> Iterator[HandText]:
    """The hands, in the layout that the first one shows. `preamble` is filled with the lines before it."""
    for number, line in lines:
        if HEADING.match(line.lstrip()):
            yield from _stars_hands(chain(preamble, [(number, line)], lines))
            return
        if _LOG_COLUMNS.search(line) or _LOG_ROW.match(line):
            yield from _log_hands(in_order(_rows(chain([(number, line)], lines))))
            return
        preamble.append((number, line))
        if len(preamble) > LONGEST_PREAMBLE:
            return


def _stars_hands(lines: Iterable[tuple[int, str]]) -> Iterator[HandText]:
    """A hand runs from its heading to the next. The streets of a hand that has lost its heading stand alone."""
    heading, first, held, summed_up, site = None, 1, list[str](), False, ""
    for number, line in lines:
        line = line.strip()
        found = HEADING.match(line)
        if found or (line.startswith("*** ") and summed_up) or (line == HOLE_CARDS and line in held):
            yield from _stars_hand(site, heading, first, held)
            heading, first, held, summed_up = found, number, [], False
            site = site_of(found) if found else site
        if not found and len(held) <= MOST_LINES:
            held.append(line)
            summed_up |= bool(SUMMARY.match(line))
    yield from _stars_hand(site, heading, first, held)


def _stars_hand(site: str, heading: re.Match[str] | None, first: int, lines: list[str]) -> Iterator[HandText]:
    if heading:
        read = _too_long if len(lines) > MOST_LINES else partial(read_stars, heading["title"], lines)
        yield HandText(site, heading["id"], first, read)
    elif any(line.startswith("*** ") for line in lines):
        yield HandText(site, "", first, _without_heading)


def _rows(lines: Iterator[tuple[int, str]]) -> Iterator[LogRow]:
    """The rows of a PokerNow log, which a spreadsheet may have saved with other separators or columns."""
    number, first = next(lines)
    delimiter = max(",;\t", key=first.rpartition('"')[2].count if _LOG_ROW.match(first) else first.count)
    names = [name.strip().lower() for name in next(csv.reader([first], delimiter=delimiter))]
    if "entry" not in names:
        names, lines = ["entry", "at", "order"], chain([(number, first)], lines)
    for number, line in lines:
        # No move takes two lines. Reading each by itself keeps a stray quote from swallowing the hands after it.
        cells = dict(zip(names, next(csv.reader([line], delimiter=delimiter)), strict=False))
        if entry := cells.get("entry", "").strip():
            yield LogRow(number, entry, cells.get("at", ""), cells.get("order", "").strip())


def _log_hands(rows: Iterator[LogRow]) -> Iterator[HandText]:
    """A log is newest first, unless someone has sorted it: then a hand starts before its stacks are listed."""
    held: list[LogRow] = []
    newest_first = None
    for row in rows:
        starts = bool(START.match(row.entry))
        if newest_first is None and (starts or row.entry.startswith(STACKS)):
            newest_first = not starts
        if starts and not newest_first:
            yield from _log_hand(held)
            held = []
        if starts or len(held) <= MOST_LINES:
            held.append(row)
        if starts and newest_first:
            yield from _log_hand(held[::-1])
            held = []
    yield from _log_hand(held[::-1] if newest_first else held)


def _log_hand(rows: list[LogRow]) -> Iterator[HandText]:
    ends = [(row, end) for row in rows if (end := END.match(row.entry))]
    if rows and (start := START.match(rows[0].entry)):
        read = _too_long if len(rows) > MOST_LINES else partial(read_pokernow, rows)
        yield HandText("PokerNow", start["id"] or start["number"], rows[0].line, read)
        ends = [(row, end) for row, end in ends if end["number"] != start["number"]]
    for row, end in ends:
        yield HandText("PokerNow", end["number"], row.line, _without_heading)


def _without_heading() -> Transcript:
    raise cut_off()


def _too_long() -> Transcript:
    raise unreadable(f"It runs to more than {MOST_LINES:,} lines.")
