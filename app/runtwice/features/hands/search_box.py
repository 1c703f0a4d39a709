"""Reading what people remember of a hand, such as `kings about 2500 an hour ago`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from string import punctuation

from runtwice.books.listing import Search, parts_of_names
from runtwice.books.recollection import (
    Recollection,
    RoughTime,
    Trait,
    game_trait,
    holding_trait,
    seat_trait,
    winning_trait,
)
from runtwice.books.settings import Settings
from runtwice.core.cards import RANKS, read_cards
from runtwice.core.games import MOST_SEATS, Game
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.core.ranking import Category
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import date_or_time, text, time_of_day

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)}
_ROUGH_COUNTS = {"": 1, "a": 1, "an": 1, "half a": 0.5, "half an": 0.5, "a couple of": 2, "a couple": 2, "a few": 4}
_UNITS = {"m": _MINUTE, "h": _HOUR, "d": _DAY, "w": 7 * _DAY}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_PARTS_OF_A_DAY = {"morning": (5, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 30)}  # in hours
_RANKS = dict(zip([*_NUMBERS[1:], "jack", "queen", "king", "ace"], RANKS, strict=True)) | {"deuce": "2"}
_WINNING = {
    "two pair": Category.TWO_PAIR,
    **dict.fromkeys(["set", "trips", "three of a kind"], Category.THREE_OF_A_KIND),
    "straight flush": Category.STRAIGHT_FLUSH,
    "straight": Category.STRAIGHT,
    "flush": Category.FLUSH,
    **dict.fromkeys(["full house", "boat"], Category.FULL_HOUSE),
    **dict.fromkeys(["quads", "four of a kind"], Category.FOUR_OF_A_KIND),
}
_GAMES = dict.fromkeys(["omaha", "plo"], Game.OMAHA) | dict.fromkeys(["holdem", "hold'em", "nlh"], Game.HOLDEM)
_SAID_IN_PASSING = re.compile(
    "an?|the|this|that|i|my|he|his|she|her|it|and|or|of|on|in|at|to|by|for|from|with|when|about|around|over|against"
    "|vs?|versus|had|has|was|were|won|lost|beat|all-in|hand|pair|pocket|pot|dollars"
)

_NUMBER, _RANK = "|".join(_COUNTS), "|".join(_RANKS)
_ROUGHLY = r"(?:(?:at|about|around|roughly)\s|~\s?)*"
_ROUGH_COUNT = "|".join(words.replace(" ", r"\s") for words in _ROUGH_COUNTS if words)
_COUNT = rf"\d{{1,3}}(?:\.\d+)?\s?|(?:{_NUMBER}|{_ROUGH_COUNT})\s"
_UNIT = r"m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|days?|weeks?"
_SPAN = re.compile(rf"(?P<count>{_COUNT})?(?P<unit>{_UNIT})(?P<half> and a half)?")
_WINNING_HAND = "|".join(words.replace(" ", r"\s") for words in _WINNING)
# The first that fits a word takes it. A hand's number has no vowels, so it is known even with no hyphen.
_WORDS = re.compile(
    rf"""
    ["“”](?P<quoted>[^"“”]*)["“”]?
    | {_ROUGHLY}(?P<ago>(?:{_COUNT})?(?:{_UNIT})(?:\sand\sa\shalf)?)\s(?:ago|back|earlier)\b
    | (?:last|past)\s(?P<within>(?:{_COUNT})?(?:{_UNIT}))\b
    | (?P<now>just\snow)\b
    | {_ROUGHLY}(?P<clock>\d\d?(?:[:.]?\d\d)?\s?[ap]\.?m\b | \d\d?:\d\d | (?<=at\s)\d\d?\.\d\d | noon | midnight
        | \d\d?(?=\s?o['’]?clock))(?:\s?o['’]?clock|-?ish)?\b
    | (?P<night>last\snight|tonight)\b
    | (?P<part>{"|".join(_PARTS_OF_A_DAY)})\b
    | (?:last\s)?(?P<day>today|yesterday|{"|".join(_WEEKDAYS)}|\d{{4}}-\d\d?-\d\d?)\b
    | seats\s(?P<seats>\d\d?(?:(?:,\s?|\sand\s|\s?&\s?)\d\d?(?![\d:]))+)
    | seats?\s?\#?(?P<seat>\d+|{_NUMBER})\b | the\s(?P<the_seat>\d\d?|{_NUMBER})\sseat\b
    | (?:table\s|t(?=\d+\b))(?P<table>[^\s,;]+)
    | dealer\s(?P<dealer>\d+)\b
    | (?P<winning>{_WINNING_HAND})(?![\w'’-])
    | (?P<card>(?:{_RANK})\sof\s(?:spade|heart|diamond|club))s?\b
    | (?P<pair>{_RANK})e?s(?![\w'’-]) | (?P<holding>aa|kk|qq|jj|tt|ak|aq|kq|ace[\s-](?:king|queen|jack))(?![\w'’-])
    | (?:hand\s|\#)?(?P<number>[a-z\d]{{4}}-\d+ | (?!\d{{4}}|(?:[2-9jqk][shdc]){{2}})[2-9b-df-hj-np-tv-xz]{{4}}\s\d+)\b
    | (?:hand\s(?=\S*[\d_-])|\#|(?=[a-f\d]{{32}}\b))(?P<id>[^\s,;]+)
    | (?:(?:about|around|roughly)\s(?=\W?\d)|~\s?)(?P<about>\S+)
    | (?:dealer|player)\s(?P<name>\S+)
    | (?P<word>\S+)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TURKISH_I = str.maketrans("İı", "Ii")  # a pattern takes these for an i, and casefold does not
_A_TABLE = re.compile(r"[1-9]\d?")  # few pots that are run again are under 100
_AN_AMOUNT = re.compile(r"(?!0\d)[^\w\s]?\d[\d.,'’]*(k|[^\w\s])?(-?ish)?", re.IGNORECASE)


def remembering(wanted: Search, typed: str, settings: Settings, now: datetime) -> Search:
    """Adds what is typed in the search box to the filters. A table, a dealer's number and a hand's are exact."""
    said = _by_kind(text(typed))
    table = _only(said["table"], _("Give one table. For an amount under 100, type “about 60”."))
    about = _only(said["about"], _("Give one amount. For a table, type “table 112”."))
    numbers = [*said["id"], *("-".join(each.upper().split()) for each in said["number"]), wanted.number]
    remembered = Recollection(
        names=parts_of_names(" ".join(said["name"])),
        about=_amount(about) if about else None,
        cards=tuple(card for each in said["cards"] for card in read_cards(each)),
        traits=tuple(dict.fromkeys(_traits(said))),
        when=_when(said, settings, now, min(now, wanted.until or now)),
    )
    return replace(
        wanted,
        table=f"{table} {wanted.table}".strip(),
        dealer=" ".join([*said["dealer"], wanted.dealer]).strip(),
        number=_only(numbers, _("Give one hand number.")),
        remembered=remembered,
    )


def _by_kind(typed: str) -> defaultdict[str, list[str]]:
    """Sorts the typed words by what they are: a group of `_WORDS`, or what `_kind_of` says."""
    said = defaultdict[str, list[str]](list)
    for found in _WORDS.finditer(" ".join(unicodedata.normalize("NFKC", typed).translate(_TURKISH_I).split())):
        kind = found.lastgroup or ""
        words = found[kind].strip(" ,;")
        if kind == "word":
            kind = _kind_of(words)
        elif kind == "card":
            rank, _of, suit = words.casefold().split()
            kind, words = "cards", _RANKS[rank] + suit[0]
        elif kind == "night":
            said["day"] += ["yesterday"] if words.casefold() == "last night" else []
            kind, words = "part", "night"
        kind = "name" if kind == "quoted" else kind
        said[kind].append(words if kind in ("name", "table", "id") else words.casefold())
    if {kind for kind, words in said.items() if words} <= {"passing", "punctuation"}:  # An and To are also names
        said["name"] = [*said["passing"], *said["punctuation"]]
    return said


def _kind_of(word: str) -> str:
    with suppress(RunTwiceError):
        if read_cards(word):
            return "cards"
    if _AN_AMOUNT.fullmatch(word):
        return "table" if _A_TABLE.fullmatch(word) else "about"
    if (plain := word.casefold().replace("’", "'")) in _GAMES:
        return "game"
    if _SAID_IN_PASSING.fullmatch(plain):
        return "passing"
    return "name" if word.strip(punctuation) else "punctuation"


def _only(given: Iterable[str], otherwise: str) -> str:
    """The one thing that was given, if any. Two that differ are refused with the message `otherwise`."""
    first, *others = list(dict.fromkeys(filter(None, given))) or [""]
    if others:
        raise RunTwiceError("bad-value", otherwise)
    return first


def _amount(word: str) -> Cents:
    word = word.removesuffix("ish").removesuffix("-")
    return read_amount(word[:-1]) * 1000 if word.endswith("k") else read_amount(word)


def _traits(said: Mapping[str, list[str]]) -> Iterator[Trait]:
    for seat in [*said["seat"], *said["the_seat"], *re.findall(r"\d+", " ".join(said["seats"]))]:
        if not 1 <= (number := _COUNTS.get(seat) or int(seat[:9])) <= MOST_SEATS:
            raise RunTwiceError("bad-value", _("A seat is from 1 to {most}.").format(most=MOST_SEATS))
        yield seat_trait(number)
    yield from (holding_trait(_RANKS[rank] * 2) for rank in said["pair"])
    for words in said["holding"]:
        yield holding_trait("".join(_RANKS.get(each, each.upper()) for each in re.split("[ -]", words)))
    yield from (winning_trait(_WINNING[words]) for words in said["winning"])
    yield from (game_trait(_GAMES[word.replace("’", "'")]) for word in said["game"])


def _when(said: Mapping[str, list[str]], settings: Settings, now: datetime, latest: datetime) -> RoughTime | None:
    """A time of day with no day is the last such time before `latest`."""
    one_time = _("Give one time.")
    ago, within, clock, part, day = (_only(said[kind], one_time) for kind in ("ago", "within", "clock", "part", "day"))
    ago = ago or ("5 minutes" if said["now"] else "")
    on = _date(day, settings.local(now).date()) if day else None
    if ago and _span(ago) >= _DAY and (clock or part or _span(ago) < 7 * _DAY) and not day:
        on, ago = settings.local(now - _span(ago)).date(), ""
    if sum(map(bool, [ago, within, clock or part or on])) > 1:
        raise RunTwiceError("bad-value", one_time)
    if within:
        return RoughTime(now - _span(within), now + _MINUTE, _span(within) / 2)
    if ago:
        then, leeway = now - _span(ago), max(10 * _MINUTE, _span(ago) / 2)
        return RoughTime(then - leeway, then + leeway, max(leeway, 20 * _MINUTE), is_a_moment=True)
    period = _whole_day(on, settings, now) if on else None
    if part:
        period = _part_of_a_day(part, on, settings, latest)
    if clock:
        return _on_the_clock(clock, settings, min(period.until, now) if period else latest)
    return period


def _span(words: str) -> timedelta:
    found = _SPAN.fullmatch(words)
    assert found
    said = (found["count"] or "").strip()
    count = (_COUNTS | _ROUGH_COUNTS).get(said) or float(said)
    return _UNITS[found["unit"][0]] * (count + 0.5 if found["half"] else count)


def _date(word: str, today: date) -> date:
    if word in _WEEKDAYS:
        return today - timedelta(days=(today.weekday() - _WEEKDAYS.index(word) - 1) % 7 + 1)
    if word in ("today", "yesterday"):
        return today - _DAY if word == "yesterday" else today
    if not 1970 < (day := date_or_time(word)).year < 9000:
        raise RunTwiceError("bad-value", _("Give a date from 1971 to 8999."))
    return day


def _whole_day(on: date, settings: Settings, now: datetime) -> RoughTime:
    """People mean the calendar's day or the gaming day, and after midnight may still count from the day before."""
    first = on - (settings.local(now).date() - settings.day_of(now))
    return RoughTime(settings.on_the_clock(datetime.combine(first, time())), settings.gaming_day(on)[1], _HOUR)


def _part_of_a_day(part: str, on: date | None, settings: Settings, latest: datetime) -> RoughTime:
    hours = _PARTS_OF_A_DAY[part]
    midnight = datetime.combine(on or (settings.local(latest) - hours[0] * _HOUR).date(), time())
    since, until = (settings.on_the_clock(midnight + each * _HOUR) for each in hours)
    return RoughTime(since, until, 2 * _HOUR)


def _on_the_clock(words: str, settings: Settings, latest: datetime) -> RoughTime:
    """`10:30` may be in the morning or at night, and `22:30`, `09:30` and `10:30pm` may not."""
    at, leeway = time_of_day({"noon": "12:00", "midnight": "00:00"}.get(words, words)), 20 * _MINUTE
    is_either = bool(re.fullmatch(r"[1-9][\d:.]*", words)) and at.hour <= 12
    repeats, last = _DAY / 2 if is_either else _DAY, settings.local(latest + leeway).replace(tzinfo=None)
    moment = settings.on_the_clock(last - (last - datetime.combine(last.date(), at)) % repeats)
    return RoughTime(moment - leeway, moment + leeway, _HOUR, is_a_moment=True, repeats=repeats)
