"""Reads a file as text, and text as TOML, JSON or JSON Lines, within limits of size and depth."""

import io
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import Document, printable, quoted
from runtwice.paths import is_ledger_in_use

LARGEST_DOCUMENT = 1_000_000
DEEPEST_NESTING = 16
NOT_UNICODE = "A character in it is damaged, or in another encoding than UTF-8. Save the file as UTF-8."
_JSON_LINES = (".jsonl", ".ndjson")
_BLANK = "\ufeff\x1a \t\n"
# Every string may be left open, so that the scan never backtracks.
_STRINGS_AND_COMMENTS = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|\'\'\'.*?(?:\'{3,5}|\Z)|"(?:\\.|[^"\\\n])*+"?|\'[^\'\n]*+\'?|#[^\n]*+',
    re.DOTALL,
)
_LONGEST_LINE = 1_000
_PLACE = re.compile(r"at line (\d+), column (\d+)")
_COLON = re.compile(r"\s*(?P<key>[\w-]+)\s*:")
_STRING = re.compile(r"""\"[^"]*"|'[^']*'""")
_BEFORE_A_VALUE, _AFTER_A_VALUE = re.compile(r".*(?:=|\":|\[|(?<!\d),|,\s)"), re.compile(r"[]}#]|,(?!\d{3})|$")
_STRINGS_OR_NO_BREAK = re.compile(f"{_STRINGS_AND_COMMENTS.pattern}|\xa0", re.DOTALL)
_LONG_DOTTED_KEY = re.compile(rf"(?:\.[\w \t\xa0-]*+){{{DEEPEST_NESTING}}}")


@dataclass(frozen=True, slots=True)
class DocumentText:
    """The text of one document, not yet parsed, so that a bad one need not stop the next."""

    text: str
    parser: Callable[[str], Any]
    line: int | None = None  # in JSON Lines

    def parse(self) -> Any:
        if len(self.text) > LARGEST_DOCUMENT or len(self.text.encode()) > LARGEST_DOCUMENT:
            raise _bad_file("It is larger than 1 MB, which is the most for one hand or rule set.")
        text = self.text.lstrip("\ufeff").rstrip("\x1a")
        if not text.strip():
            raise _bad_file("The file is empty.")
        if "\x00" in text:
            raise _bad_file("This is not a text file.")
        if "\ufffd" in text:
            raise _bad_file(NOT_UNICODE)
        _refuse_deep_nesting(text)
        if "\xa0" in text:
            # Mail and web pages put no-break spaces between words. Inside a string they are the user's own.
            text = _STRINGS_OR_NO_BREAK.sub(lambda found: " " if found[0] == "\xa0" else found[0], text)
        try:
            return self.parser(text)
        except json.JSONDecodeError as error:
            place = f"column {error.colno}" if self.line else f"line {error.lineno}, column {error.colno}"
            advice = _advice_on_line(text.split("\n")[error.lineno - 1], error.colno)
            raise _bad_file(f"This is not valid JSON: {error.msg} ({place}). {advice}".strip()) from None
        except tomllib.TOMLDecodeError as error:
            advice = _advice_on_toml(text, str(error))
            raise _bad_file(f"This is not valid TOML: {printable(str(error))[:200]}. {advice}".strip()) from None
        except (ValueError, ArithmeticError):
            raise RunTwiceError("bad-value", "A number in it is far too large.") from None


def open_file(path: Path) -> io.BufferedReader:
    try:
        if not is_ledger_in_use(path):
            return path.open("rb")
        why = "This is a ledger that is in use. Choose another file."
    except FileNotFoundError:
        why = "There is no such file."
    except (OSError, ValueError) as error:
        why = f"It cannot be read: {error.strerror if isinstance(error, OSError) else error}."
    raise RunTwiceError("bad-file", why, printable(str(path)))


def as_text(stream: io.BufferedReader) -> TextIO:
    """Reads UTF-8, UTF-16 or UTF-32 as it arrives. A bad byte becomes U+FFFD, which the caller must refuse."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), errors="replace")


def read_document(path: Path) -> Any:
    """Parses a file that holds one document, such as a rule set or a table's set-up."""
    with open_file(path) as stream, as_text(stream) as source:
        text = source.read(LARGEST_DOCUMENT + 1)
    return DocumentText(text, _json if text.lstrip().startswith("{") else _toml).parse()


def documents_in(source: TextIO, suffix: str = "") -> Iterator[DocumentText]:
    """Splits a text into its documents. A line of JSON Lines is given as soon as it has arrived."""
    lines = _lines(source)
    held: list[str] = []
    size = 0
    first = ""
    for line in lines:
        held.append(line)
        size += len(line)
        if not first and (first := line.strip(_BLANK)) and _object_on(first) is not None:
            break
        if size > LARGEST_DOCUMENT:
            break

    is_json = first.startswith("{") or suffix in (".json", *_JSON_LINES)
    whole = DocumentText("".join(held), _json if is_json else _toml)
    if is_json and first and (_object_on(first) is not None or _has_bad_first_line(whole, held, suffix)):
        numbered = enumerate(chain(held, lines), 1)
        yield from (DocumentText(line, _json, number) for number, line in numbered if line.strip(_BLANK))
    else:
        yield whole


def _has_bad_first_line(whole: DocumentText, lines: list[str], suffix: str) -> bool:
    """Tells JSON Lines that start badly from one document that is spread over lines."""
    if _parsed(whole) is not None:
        return False
    return suffix in _JSON_LINES or any("seats" in (_object_on(line) or ()) for line in lines)


def _object_on(line: str) -> Document | None:
    found = _parsed(DocumentText(line, _json)) if line.startswith("{") and line.rstrip().endswith("}") else None
    return found if isinstance(found, dict) else None


def _parsed(piece: DocumentText) -> Any:
    try:
        return piece.parse()
    except RunTwiceError:
        return None


def _lines(source: TextIO) -> Iterator[str]:
    """Yields the lines. An overlong one is cut just past the limit, so that it is refused without being held."""
    while line := source.readline(LARGEST_DOCUMENT + 1):
        yield line
        while line and not line.endswith("\n"):
            line = source.readline(LARGEST_DOCUMENT)


def _refuse_deep_nesting(text: str) -> None:
    bare = _STRINGS_AND_COMMENTS.sub("x", text)
    depth = deepest = 0
    for bracket in re.findall(r"[][{}]", bare):
        depth = depth + 1 if bracket in "[{" else max(0, depth - 1)
        deepest = max(deepest, depth)
    if deepest > DEEPEST_NESTING or _LONG_DOTTED_KEY.search(bare):
        raise _bad_file(f"It is nested more than {DEEPEST_NESTING} deep.")


def _json(text: str) -> Any:
    return json.loads(text, parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=_without_repeats)


def _toml(text: str) -> Any:
    return tomllib.loads(text, parse_float=Decimal)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    found: Document = {}
    for key, value in pairs:
        if key in found:
            raise RunTwiceError("bad-key", f"{quoted(key)} is given twice.")
        found[key] = value
    return found


def _bad_file(message: str) -> RunTwiceError:
    return RunTwiceError("bad-file", message)


def _advice_on_toml(text: str, error: str) -> str:
    lines, place = text.rstrip().split("\n"), _PLACE.search(error)
    line = lines[min(int(place[1]), len(lines)) - 1] if place else lines[-1]
    if error.startswith("Cannot overwrite"):
        return "A key is given twice. One that follows a heading such as [agreement] belongs to it, so move it above."
    if colon := _COLON.match(line):
        return f'Write "{printable(colon["key"][:40])} =" with an equals sign, and not a colon.'
    return _advice_on_line(line, int(place[2]) if place else len(line) + 1)


def _advice_on_line(line: str, column: int) -> str:
    if re.search("[“”]", line):
        return "It has curly quotes, which must be straight ones."
    if line.startswith("```"):
        return "Take out the lines of backticks."
    if len(line) > _LONGEST_LINE:
        return ""
    masked = _STRING.sub(lambda found: '"' * len(found[0]), line)
    before, after = _BEFORE_A_VALUE.match(masked, 0, column - 1), _AFTER_A_VALUE.search(masked, column - 1)
    value = printable(line[before.end() : after.start()].strip()) if before and after else ""
    if not value or len(value) > 60 or re.search("[\"'={]", value):
        return ""
    if (word := {"yes": "true", "no": "false"}.get(value.lower(), value.lower())) in ("true", "false"):
        return f"Write {word}, in small letters."
    return f'Put quotes around cards, words and amounts with signs, as in "{value}".'
