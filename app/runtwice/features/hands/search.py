"""The floor's search: its box, its filters, and the hands that it finds as rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from runtwice.books.listing import ATTENTION, DISPUTED, OVERRIDDEN, Listing, Search, within_a_tenth
from runtwice.books.record import Concern, Status
from runtwice.books.settings import Settings
from runtwice.core.cards import Card, pretty_cards, read_cards
from runtwice.core.language import _, listed, ngettext
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import count_hands, list_hands
from runtwice.features.hands.rows import rows_found
from runtwice.features.rules.actions import rule_sets
from runtwice.features.session import Session
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import text
from runtwice.output.form import Answers, Ask, Field, amount_field, moment_field
from runtwice.output.notes import Row
from runtwice.output.terms import concern_name, dotted, status_name

COLUMNS = 6
PAGE = 60
_BETWEEN = ("when", "between")
# The first that fits a word takes it. A hand's number has no vowels, so it is known even with no hyphen.
_WORDS = re.compile(
    r"""
    ["“”](?P<quoted>[^"“”]*)["“”]?
    | (?:at\s+)?(?:table\s+|t(?=\d+\b))(?P<table>[^\s,;]+)
    | dealer\s+(?P<dealer>\d+)\b
    | (?:hand\s+|\#)?(?P<number>[a-z\d]{4}-\d+ | (?!\d{4}|(?:[2-9jqk][shdc]){2})[2-9b-df-hj-np-tv-xz]{4}\s+\d+)\b
    | (?:hand\s+|\#|(?=[a-f\d]{32}\b))(?P<id>[^\s,;]+)
    | (?:(?:about|around)\s+(?=\W?\d)|~\s*)(?P<about>\S+)
    | (?:dealer\s+|player\s+)?(?P<word>\S+)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_A_TABLE = re.compile(r"[1-9]\d?")  # few pots that are run again are under 100
_AN_AMOUNT = re.compile(r"(?!0\d)[^\w\s]?\d[\d.,'’]*(k|[^\w\s])?", re.IGNORECASE)


def box() -> Field:
    return Field("words", _("Search for"), hint=_("Part of a name, about an amount, a card, a table or a hand number"))


def filters(settings: Settings, now: datetime) -> list[Field]:
    periods = {
        "": _("Any time"),
        "hour": _("Last hour"),
        "today": _("Today"),
        "yesterday": _("Yesterday"),
        "week": _("Last 7 days"),
        "between": _("Between…"),
    }
    return [
        Field("table", _("Table")),
        Field("player", _("Player")),
        Field("dealer", _("Dealer")),
        Field("number", _("Hand number")),
        amount_field("amount", _("Exact amount"), hint=_("Bet, pot, win")),
        Field("when", _("When"), Ask.CHOICE, choices=periods),
        Field("status", _("Status"), Ask.CHOICE, choices=_statuses(), span=2),
        Field("rules", _("Rule set"), Ask.SUGGESTED, hint=_("Any")),
        Field("cards", _("Cards seen"), Ask.CARDS, hint=_("Any")),
        amount_field("least", _("Total from")),
        amount_field("most", _("Total up to")),
        moment_field("since", _("From"), settings.local(now - timedelta(hours=1)), _BETWEEN, span=2),
        moment_field("until", _("To"), settings.local(now), _BETWEEN, span=2),
    ]


def _statuses() -> dict[str, str]:
    return (
        {"": _("Any"), ATTENTION: _("Needs attention"), DISPUTED: _("Disputed"), OVERRIDDEN: _("Overridden")}
        | {str(status): status_name(status) for status in Status}
        | {str(concern): concern_name(concern) for concern in Concern}
    )


def wanted_by(answers: Answers, settings: Settings, now: datetime) -> Search:
    """Combines what is typed in the box with the filters."""
    typed, (since, until) = _typed(answers), _period(answers, settings, now)
    return Search(
        like=typed.like,
        about=typed.about,
        since=since,
        until=until,
        table=f"{typed.table} {answers.read('table', text)}".strip(),
        dealer=f"{typed.dealer} {answers.read('dealer', text)}".strip(),
        player=answers.read("player", text),
        number=typed.number or answers.read("number", text),
        rules=answers.read("rules", text),
        amount=answers.amount("amount"),
        least=answers.amount("least"),
        most=answers.amount("most"),
        cards=(*typed.cards, *answers.cards("cards")),
        statuses=(answers["status"],) if answers["status"] else (),
    )


def _typed(answers: Answers) -> Search:
    return answers.read("words", lambda words: read_box(text(words)))


def looking_for(answers: Answers, fields: Sequence[Field]) -> str:
    """Says in words what is being searched for. It names the filters too, since they may be out of sight."""
    filtered = [each.caption for each in fields if each.when is None and answers[each.key].strip()]
    also = _("filtered by {filters}").format(filters=listed(filtered).lower()) if filtered else ""
    if words := dotted(understood(_typed(answers)), also):
        return _("Looking for: {words}").format(words=words)
    return _("Type several at once, such as: mar 1,200 Kd table 7. Quotes make any word a name.")


def _period(answers: Answers, settings: Settings, now: datetime) -> tuple[datetime | None, datetime | None]:
    """Gives the start and the end of the chosen period. A day is a gaming day."""
    today = settings.day_of(now)
    match answers["when"]:
        case "hour":
            return now - timedelta(hours=1), None
        case "today":
            return settings.gaming_day(today)
        case "yesterday":
            return settings.gaming_day(today - timedelta(days=1))
        case "week":
            return settings.gaming_day(today - timedelta(days=6))[0], None
        case "between":
            since, until = (settings.on_the_clock(answers.moment(key)) for key in ("since", "until"))
            if until < since:
                raise RunTwiceError("bad-value", _("This is before the start."), "until")
            return since, until + timedelta(minutes=1)  # a hand listed at 21:30 is within "to 21:30"
    return None, None


@dataclass(frozen=True, slots=True)
class SearchResults:
    """One page of a search."""

    wanted: Search
    rows: Sequence[Row]
    last: Listing | None  # None if there are no more


def find(session: Session, wanted: Search, after: Listing | None = None, most: int = PAGE) -> SearchResults:
    hands = list_hands(session.ledger, wanted, most, after)
    return SearchResults(wanted, rows_found(session, hands), hands[-1] if len(hands) == most else None)


def count(session: Session, wanted: Search) -> tuple[str, list[str]]:
    """Gives the number of hands found, in words, and the rule sets to offer as filters."""
    hands, names = count_hands(session.ledger, wanted), [rules.name for rules in rule_sets(session.ledger)]
    return ngettext("{hands} hand", "{hands:,} hands", hands).format(hands=hands), names


def read_box(typed: str) -> Search:
    """Reads the search box. `mar 1,200 Kd table 7` is part of a name, about an amount, a card and a table."""
    wanted = Search()
    for found in _WORDS.finditer(typed):
        kind = found.lastgroup or ""
        word = found[kind].strip(" ,;")
        if kind == "word" and (cards := _cards(word)):
            wanted = replace(wanted, cards=(*wanted.cards, *cards))
        elif kind == "table" or (kind == "word" and _A_TABLE.fullmatch(word)):
            _refuse_second(wanted.table, _("Give one table. For an amount under 100, type “about 60”."))
            wanted = replace(wanted, table=word)
        elif kind == "about" or (kind == "word" and _AN_AMOUNT.fullmatch(word)):
            _refuse_second(wanted.about, _("Give one amount. For a table, type “table 112”."))
            wanted = replace(wanted, about=_amount(word))
        elif kind in ("number", "id"):
            _refuse_second(wanted.number, _("Give one hand number."))
            wanted = replace(wanted, number=word if kind == "id" else "-".join(word.upper().split()))
        elif kind == "dealer":
            wanted = replace(wanted, dealer=word)
        else:
            wanted = replace(wanted, like=f"{wanted.like} {word}".strip())
    return wanted


def _cards(word: str) -> tuple[Card, ...]:
    with suppress(RunTwiceError):
        return read_cards(word)
    return ()


def _amount(word: str) -> Cents:
    return read_amount(word[:-1]) * 1000 if word[-1:] in ("k", "K") else read_amount(word)


def _refuse_second(first: object, message: str) -> None:
    if first:
        raise RunTwiceError("bad-value", message)


def understood(wanted: Search) -> str:
    """Says in words how `read_box` understood what was typed."""
    parts = [
        wanted.like and _("a name with {parts}").format(parts=listed(f"“{each}”" for each in wanted.like.split())),
        "" if wanted.about is None else _about(wanted.about),
        pretty_cards(wanted.cards),
        wanted.table and _("table {table}").format(table=wanted.table),
        wanted.dealer and _("dealer {dealer}").format(dealer=wanted.dealer),
        wanted.number and _("hand {number}").format(number=wanted.number),
    ]
    return dotted(*parts)


def _about(amount: Cents) -> str:
    least, most = map(spoken, within_a_tenth(amount))
    return _("a pot, bet or win of {least} to {most}").format(least=least, most=most)
