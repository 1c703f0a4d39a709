"""Small readers that turn one value of a file into its type, and say where and why they could not."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias, TypeVar

from runtwice.core.cards import DECK, Card, read_cards
from runtwice.core.games import LAYOUTS, Game, Kind, Layout, Limit, Split, Street, game_name
from runtwice.core.language import in_english
from runtwice.core.money import Cents
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.formats.input.amounts import one_currency, read_amount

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
_GAME_KEYS = [str(each) for each in Game]


class Implied(NamedTuple):
    """What a reader returns for a value that answers other keys of its table too, as `PLO` gives the limit."""

    typed: str
    values: Document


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
    """Guesses only at a slip of the fingers or a word cut short. Any other word gets the whole list."""
    nearest = get_close_matches(word[:60], known, n=1, cutoff=0.8)
    nearest += [each for each in known if sorted(each) == sorted(word) or (len(word) > 2 and each.startswith(word))]
    return f'Did you mean "{nearest[0]}"?' if nearest else f"It can be: {', '.join(known)}."


def text(value: object) -> str:
    """Reads a text or a number, since tables and dealers often go by a number."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise bad(f"Text is needed here, not {quoted(value)}.")
    if (isinstance(value, int) and value.bit_length() > LONGEST_TEXT) or len(str(value)) > LONGEST_TEXT:
        raise bad(f"A text can have {LONGEST_TEXT:,} characters at most.")
    words = str(value).replace("\r\n", "\n").replace("\r", "\n")
    if found := _UNPRINTABLE.search(words):
        raise bad(f"The text holds a character that cannot be shown (U+{ord(found[0]):04X}).")
    return unicodedata.normalize("NFC", words).strip()


def currency(value: object) -> str:
    """Reads the sign that goes before amounts. It must not pass for a digit, a minus or a decimal point."""
    sign = text(value)
    ends_in_a_point = sign.endswith((".", ",")) and not any(map(str.isalpha, sign))  # `Rs.` is a word cut short
    if ends_in_a_point or any(map(str.isnumeric, sign)) or sign.startswith(tuple("-−–(")):
        raise bad(f"{quoted(sign)} would be read as part of an amount. Give a sign or a word, such as $ or CHF.")
    return sign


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


def cards(value: object) -> tuple[Card, ...]:
    words = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(word, str) for word in words):
        raise bad('Cards are needed here, such as "As Kd".', "bad-card")
    found = read_cards(text(" ".join(map(str, words))))
    if len(found) > len(DECK):
        raise bad(f"{len(found)} cards are more than a deck.", "card-count")
    return found


def squeezed(word: str) -> str:
    """Only the letters and digits, in small letters, so that `Hold'em` and `HOLD EM` compare as equal."""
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
    """A reader for a list. A lone item stands for a list of one."""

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
    """A reader for a table, which gives each key that is there to its own reader. A null counts as left out."""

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
        for key, implied in [(key, item) for key, item in found.items() if isinstance(item, Implied)]:
            del found[key]
            problems += _spread(implied, key, found, readers)
        problems += [Problem("bad-value", "This is needed.", key) for key in required if found.get(key, "") == ""]
        refuse(problems)
        return found

    return read


def _spread(implied: Implied, place: str, found: Document, known: Collection[str]) -> Iterator[Problem]:
    """Adds what one value implies to the keys that were `found`. It must contradict none of them."""
    for key, value in implied.values.items():
        if key not in known:
            yield Problem("bad-value", f'{quoted(implied.typed)} also gives "{key}", which has no place here.', place)
        elif found.setdefault(key, value) not in (value, None):
            message = f'{quoted(implied.typed)} contradicts "{key}". Leave that key out, or write the game as'
            yield Problem("bad-value", f'{message} "{implied.values[place]}".', place)


def in_one_currency(reader: Reader[_T]) -> Reader[_T]:
    """For the table that is a whole file: its amounts are in the `currency` that it names, or all in any one."""

    def read(value: object) -> _T:
        items = value.items() if isinstance(value, Mapping) else ()
        stated = (item for key, item in items if str(key).strip().lower() == "currency" and isinstance(item, str))
        with one_currency(next(stated, "")):
            return reader(value)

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
    """Reads one value, and adds any fault to `problems`, so that one pass can name them all."""
    try:
        return reader(value)
    except RunTwiceError as error:
        for problem in error.problems:
            joint = "." if problem.where and not problem.where.startswith("[") else ""
            problems.append(Problem(problem.code, problem.message, place + joint + problem.where))
        return None


limit = choice(Limit, {Limit.NO_LIMIT: "nl", Limit.POT_LIMIT: "pl", Limit.FIXED_LIMIT: "fl limit fixed"})
kind = choice(Kind, {Kind.CASH: "cashgame ring", Kind.TOURNAMENT: "tourney mtt"})
street = choice(Street)


def blinds(value: object) -> tuple[Cents, ...]:
    """Reads `[5, 10]`, `"$5/$10"`, `"$1-$2"` or `"25c/50c"`."""
    parts = re.split(r"/|(?<=[^\s/,.]) ?[-–—]", text(value)) if isinstance(value, str) else []
    if len(parts) == 1 and re.search(r"\d[, ]+\d", parts[0]):
        raise bad("This could be one blind or two. Put a slash between blinds, as in 5/10.")
    found = list_of(read_amount)(parts or value)
    in_order = sorted(found) == list(found)
    if parts and not in_order:
        raise bad('Give the blinds from the smallest, and each in full, as in "5/10" or "25c/50c".')
    bare_numbers = isinstance(value, list | tuple) and all(isinstance(each, int) for each in value)
    if bare_numbers and len(found) > 1 and not (in_order and found[0]):
        raise bad(
            "Give the small blind first, and none of 0. A comma inside a number splits it in two, "
            'so quote such blinds, as in ["0,25", "0,50"].'
        )
    return found


# Each word of a game's name, with the other ways to write it. The names in core/games.py bring their own words.
_GAME_WORDS = {
    "no-limit": "nolimit nl",
    "pot-limit": "potlimit pl",
    "fixed-limit": "fixedlimit fixed limit fl",
    "fixed-limit holdem": "lhe",
    "fixed-limit omaha hilo": "lo8",
    "holdem": "holdem texas he h",
    "omaha": "omaha o",
    "short deck": "6plus sixplus",
    "hi": "hi high",
    "hilo": "hilo hilow highlow hl 8 8b 8orbetter eightorbetter",
    "double board": "doubleboardbombpot",
    "4": "4 four",
    "5": "5 five",
    "6": "6 six",
    "": "card cards the poker",
}
_LONGEST_GAME = 100  # characters. A longer text is no game, and would be slow to search for stakes
_OUT_OF_SCOPE = re.compile(r"draw|dramaha|sviten|badugi|bad(eu|a)ce?y|lowball|stud|razz|horse")
_BLIND = r"(?:[A-Z]{0,2}[^\w\s/().,-])?[.,]?\d[\d.,]*(?:[^\w\s/()-]|[cp])?"
_STAKES = re.compile(
    rf"(?<![\w/-]){_BLIND}(?:(?:\s*/\s*|[-–]){_BLIND})+(?![\w/])|^{_BLIND}(?= (?i:no|pot|fixed|limit|[npf]l)\b)"
)


def game(value: object) -> Game | Implied:
    """A game by any usual name. One such as `$2/$5 PLO` or `Ultimate Big O` also gives stakes, a limit or boards."""
    typed = unicodedata.normalize("NFKC", text(value))
    if typed in _GAME_KEYS:
        return Game(typed)
    if _OUT_OF_SCOPE.search(squeezed(typed)):
        raise bad(f"{quoted(value)} is out of scope. RunTwice is for flop games, and not for draw or stud games.")
    stakes = _STAKES.search(typed) if len(typed) < _LONGEST_GAME else None
    words = _game_words(typed.replace(stakes[0], " ", 1) if stakes else typed)
    limits = words & set(Limit)
    named = {each for needed, allowed, each in _game_names() if needed <= words - limits <= allowed}
    if len(named) != 1 or len(limits) > 1:
        raise bad(f"{quoted(value)} is not a game that RunTwice knows. {suggestion(typed.lower(), _GAME_KEYS)}")
    ((found, layout),) = named
    more = {
        "limit": next(map(Limit, limits), None),
        "blinds": stakes and blinds(stakes[0].rstrip(".,")),
        "double_board": layout.boards == 2,
        "triple_board": layout.boards == 3,
        "split": layout.split is not Split.EACH_BOARD and layout.split,
    }
    more = {key: each for key, each in more.items() if each}
    return Implied(typed, {"game": found, **more}) if more else found


def _game_words(name: str) -> frozenset[str]:
    """The words of a name, each in its one spelling. Empty if any part of the name is not understood."""
    meanings, pattern = _game_vocabulary()
    letters = re.sub(r"[\s_/'’`.,()–-]", "", name.casefold().replace("+", "plus"))
    written = pattern.findall(letters)
    digits = re.findall(r"[0-79]", letters)
    if "".join(written) != letters or len(digits) > len(set(digits)):
        return frozenset()
    return frozenset(word for each in written for word in meanings[each].split())


@cache
def _game_vocabulary() -> tuple[dict[str, str], re.Pattern[str]]:
    names = " ".join(name for each in Game for layout in LAYOUTS for name in _names_of(each, layout))
    meanings = {word: word for word in map(squeezed, re.split(r"[ -]", names)) if len(word) > 2}
    meanings |= {written: word for word, ways in _GAME_WORDS.items() for written in ways.split()}
    return meanings, re.compile("|".join(sorted(meanings, key=len, reverse=True)))


def _names_of(game: Game, layout: Layout) -> set[str]:
    with in_english():
        return {game_name(game, layout), *(LAYOUTS[layout][1].format(game=name) for name in (game, game.label))}


@cache
def _game_names() -> list[tuple[frozenset[str], frozenset[str], tuple[Game, Layout]]]:
    """For each name of each game: the words that it needs, and those with the others that are true of the game."""
    found = []
    for each, layout in product(Game, LAYOUTS):
        family = {"omaha", str(each.hole_cards)} if each.is_omaha else {"holdem"}
        true_of_it = family | {"hilo" if each.is_hilo else "hi"}
        for words in map(_game_words, _names_of(each, layout)):
            found.append((words, words | true_of_it, (each, layout)))
    return found


# Not `calendar.month_name`, which follows the computer's language.
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = _MONTH_NAMES.split()
_MONTH = rf"(?P<name>(?:{'|'.join(month[:3] for month in _MONTHS)})[a-z]*)\.?"
_DATES = (
    r"(?P<year>\d{4})(?P<mark>[-/.]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)",
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<day>\d\d?)(?P<either>[-/.])(?P<month>\d\d?)(?P=either)(?P<year>\d{4})",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]{_MONTH},?[ -](?P<year>\d{{4}})",
    rf"{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
)
_THEN_THE_CLOCK = r"(?:(?:t|,? (?:at |- )?)(?P<clock>\d.*))?"
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.h]?)(?P<minute>\d\d)(?:(?P=mark)(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?)?"
    r"(?: ?h| ?(?P<half>[ap])\.? ?m\.?)?"
    r"(?P<zone> ?(?:z|utc|gmt)| ?(?:utc|gmt)?(?P<sign>[+-])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>[0-5]\d))?)?",
    re.ASCII,
)


def moment(value: object) -> datetime:
    """A date, with or without a time. With no offset, it is this computer's time."""
    when = value if isinstance(value, date) else date_or_time(value)
    when = when if isinstance(when, datetime) else datetime.combine(when, time())
    if not 1970 < when.year < 9000:
        raise _no_moment(value)
    if when.tzinfo:
        return when
    if when.astimezone() != when.replace(fold=1).astimezone():
        raise bad(f"The clocks changed at {quoted(value)}. Add its offset, as in {when.astimezone().isoformat()}.")
    return when.astimezone()


def date_or_time(value: object) -> date | datetime:
    """Reads `2026-11-14`, `2026-11-14 21.45`, `14/11/2026 9:15 PM` or `Nov 14, 2026 21:45 UTC`."""
    typed = _clock_text(value) if isinstance(value, str) else ""
    if not (found := next(filter(None, (re.fullmatch(each + _THEN_THE_CLOCK, typed) for each in _DATES)), None)):
        raise _no_moment(value)
    parts = found.groupdict()
    day, month = int(parts["day"]), int(parts.get("month") or 0)
    if "name" in parts:
        month = next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(parts["name"])), 0)
    if "either" in parts and day != month and max(day, month) <= len(_MONTHS):
        raise bad(f"{quoted(value)} could have the day or the month first. Write it in ISO 8601 form, as 2026-06-01.")
    if "either" in parts and month > len(_MONTHS):
        day, month = month, day
    try:
        on = date(int(parts["year"]), month, day)
        return datetime.combine(on, _clock(parts["clock"])) if parts["clock"] else on
    except ValueError:
        raise _no_moment(value) from None


def time_of_day(value: object) -> time:
    """Reads `6`, `06:00`, `4.30` or `6 pm`."""
    with suppress(ValueError):
        if not ((at := _clock(_clock_text(value))).tzinfo or at.second or at.microsecond):
            return at
    raise bad(f"{quoted(value)} is not a time of day in hours and minutes, such as 06:00 or 9:15 PM.")


def _clock_text(value: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", text(value)).lower().replace("−", "-").split())


def _clock(typed: str) -> time:
    """Raises ValueError unless all of it is read. An offset needs the minutes, or 21-05 would pass for one."""
    if not (found := _CLOCK.fullmatch(typed)) or (found["sign"] and not found["minute"]):
        raise ValueError(typed)
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        if (hour > 12 and found["half"] == "a") or (hour == 0 and found["half"] == "p"):
            raise ValueError(typed)
        hour = hour if hour > 12 else hour % 12 + (12 if found["half"] == "p" else 0)
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    zone = timezone(-offset if found["sign"] == "-" else offset) if found["zone"] else None
    return time(hour, minute, second, int((found["part"] or "").ljust(6, "0")[:6]), zone)


def _no_moment(value: object) -> RunTwiceError:
    return bad(
        f"{quoted(value)} is not a date and time after 1970 that RunTwice can read. Write it in ISO 8601 form, "
        "such as 2026-06-01 21:30, with any time zone as an offset, such as -07:00."
    )
