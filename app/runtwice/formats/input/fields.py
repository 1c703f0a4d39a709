"""Small readers that turn one value of a file into its type, and say where and why they could not."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, date, datetime, time
from decimal import Decimal
from difflib import get_close_matches
from enum import StrEnum
from typing import Any, TypeAlias, TypeVar

from runtwice.core.cards import DECK, Card, read_cards
from runtwice.core.games import Game, Kind, Limit, Street
from runtwice.core.money import Cents
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.formats.input.amounts import read_amount

LONGEST_TEXT = 2_000
LONGEST_LIST = 100
_T = TypeVar("_T")
_Choice = TypeVar("_Choice", bound=StrEnum)


Reader: TypeAlias = Callable[[object], _T]

Advice: TypeAlias = Callable[[str], str]  # what to write in place of an unknown key, if that can be told

Document: TypeAlias = dict[str, Any]

# Control codes would steer a terminal, and a database cannot store NUL or half a surrogate pair.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

_YES_OR_NO = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}


def bad(message: str, code: str = "bad-value") -> RunTwiceError:
    return RunTwiceError(code, message)


def quoted(value: object) -> str:
    """The user's own words, cut short and safe to print."""
    if isinstance(value, Mapping | list | tuple):
        return "a table" if isinstance(value, Mapping) else "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "such a large number"
    words = printable(str(value))
    return f'"{words[:40]}…"' if len(words) > 40 else f'"{words}"'


def printable(words: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", words)


def suggestion(word: str, known: Collection[str]) -> str:
    nearest = get_close_matches(word[:60], known, n=1)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"It can be: {', '.join(known)}."


def text(value: object) -> str:
    """A number is taken too: tables and dealers often go by one."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise bad(f"Text is needed here, not {quoted(value)}.")
    if (isinstance(value, int) and value.bit_length() > LONGEST_TEXT) or len(str(value)) > LONGEST_TEXT:
        raise bad(f"A text can have {LONGEST_TEXT:,} characters at most.")
    words = str(value).replace("\r\n", "\n").replace("\r", "\n")
    if found := _UNPRINTABLE.search(words):
        raise bad(f"The text holds a character that cannot be shown (U+{ord(found[0]):04X}).")
    return unicodedata.normalize("NFC", words).strip()


def flag(value: object) -> bool:
    if isinstance(value, str | int) and (answer := _YES_OR_NO.get(quoted(value).strip('" ').lower())) is not None:
        return answer
    raise bad(f"true or false is needed here, not {quoted(value)}.")


def whole(least: int, most: int) -> Reader[int]:
    def read(value: object) -> int:
        if (digits := re.fullmatch(r'"\s*(\d{1,9})(\.0{1,2})?\s*"', quoted(value))) and least <= int(digits[1]) <= most:
            return int(digits[1])
        raise bad(f"A whole number from {least} to {most} is needed here, not {quoted(value)}.")

    return read


def moment(value: object) -> datetime:
    """ISO 8601. With no offset, it is this computer's time."""
    try:
        if isinstance(value, str):
            value = datetime.fromisoformat(value.strip().upper())
        if isinstance(value, date):
            when = value if isinstance(value, datetime) else datetime.combine(value, time())
            if 1970 < when.year < 9000:
                return when if when.tzinfo else when.astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    example = datetime(2026, 6, 1, 21, 30, tzinfo=UTC).isoformat()
    raise bad(f"{quoted(value)} is not a date and time after 1970 in ISO 8601 form, such as {example}.")


def cards(value: object) -> tuple[Card, ...]:
    words = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(word, str) for word in words):
        raise bad('Cards are needed here, such as "As Kd".', "bad-card")
    found = read_cards(text(" ".join(map(str, words))))
    if len(found) > len(DECK):
        raise bad(f"{len(found)} cards are more than a deck.", "card-count")
    return found


def squeezed(word: str) -> str:
    """`Hold'em`, `hold em` and `HOLDEM` are one word."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", word).casefold())


def choice(kind: type[_Choice], nicknames: Mapping[_Choice, str] | None = None) -> Reader[_Choice]:
    known = {squeezed(member): member for member in kind}
    known |= {name: member for member, names in (nicknames or {}).items() for name in names.split()}

    def read(value: object) -> _Choice:
        word = text(value)
        if member := known.get(squeezed(word)):
            return member
        raise bad(f"{quoted(value)} is not known. {suggestion(word.lower(), list(map(str, kind)))}")

    return read


def list_of(reader: Reader[_T]) -> Reader[tuple[_T, ...]]:
    """A lone item stands for a list of one."""

    def read(value: object) -> tuple[_T, ...]:
        items = value if isinstance(value, list | tuple) else [value]
        if len(items) > LONGEST_LIST:
            raise bad(f"A list can have {LONGEST_LIST} items at most.")
        problems: list[Problem] = []
        found = [_attempt(reader, item, f"[{place}]", problems) for place, item in enumerate(items, 1)]
        refuse(problems)
        return tuple(found)

    return read


def table(
    readers: Mapping[str, Reader[Any]], required: Collection[str] = (), advice: Advice = lambda _key: ""
) -> Reader[Document]:
    """The keys that are there, each read by its own reader. A null counts as left out."""

    def read(value: object) -> Document:
        if not isinstance(value, Mapping):
            raise bad(f"A table of keys and values is needed here, not {quoted(value)}.")
        if len(value) > LONGEST_LIST:
            raise bad(f"A table can have {LONGEST_LIST} keys at most.")
        found: Document = {}
        problems: list[Problem] = []
        for typed, item in value.items():
            key = typed if typed in readers else re.sub(r"[\s-]+", "_", str(typed).strip().lower())
            if key not in readers:
                message = f"{quoted(typed)} is not a known key. {advice(key) or suggestion(key, readers)}"
                problems.append(Problem("bad-key", message, quoted(typed).strip('"')))
            elif key in found:
                problems.append(Problem("bad-key", f'"{key}" is given twice.', key))
            elif item is not None:
                found[key] = _attempt(readers[key], item, key, problems)
        problems += [Problem("bad-value", "This is needed.", key) for key in required if found.get(key, "") == ""]
        refuse(problems)
        return found

    return read


def record(
    kind: Callable[..., _T],
    readers: Mapping[str, Reader[Any]],
    required: Collection[str] = (),
    advice: Advice = lambda _key: "",
) -> Reader[_T]:
    read = table(readers, required, advice)
    return lambda value: kind(**read(value))


def _attempt(reader: Reader[Any], value: object, place: str, problems: list[Problem]) -> Any:
    """Goes on after a fault, so that one pass names them all."""
    try:
        return reader(value)
    except RunTwiceError as error:
        for problem in error.problems:
            joint = "." if problem.where and not problem.where.startswith("[") else ""
            problems.append(Problem(problem.code, problem.message, place + joint + problem.where))
        return None


def time_of_day(value: object) -> time:
    """`6`, `06:00`, `4.30`."""
    hour, _colon, minute = text(value).replace(".", ":").partition(":")
    try:
        return time(int(hour), int(minute or 0))
    except (ValueError, OverflowError):
        raise bad(f"{quoted(value)} is not a time of day on the 24-hour clock, such as 06:00.") from None


game = choice(Game, {game: " ".join(map(squeezed, (game.label, *game.other_names))) for game in Game})

limit = choice(Limit, {Limit.NO_LIMIT: "nl", Limit.POT_LIMIT: "pl", Limit.FIXED_LIMIT: "fl limit fixed"})

kind = choice(Kind, {Kind.CASH: "cashgame ring", Kind.TOURNAMENT: "tourney mtt"})

street = choice(Street)


def blinds(value: object) -> tuple[Cents, ...]:
    """`[5, 10]`, or `"$5/$10"`."""
    if isinstance(value, str) and "," in value and "/" not in value:
        raise bad("With a comma, this could be one blind or two. Put a slash between blinds, as in 5/10.")
    return list_of(read_amount)(value.split("/") if isinstance(value, str) else value)
