"""The floor's search: its box, its filters, and the hands that it finds as rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from runtwice.books.listing import ATTENTION, DISPUTED, OVERRIDDEN, Search
from runtwice.books.recollection import RoughTime, within_a_tenth
from runtwice.books.record import Concern, Status
from runtwice.books.settings import Settings
from runtwice.core.cards import pretty_cards
from runtwice.core.language import _, listed, ngettext
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import count_hands
from runtwice.features.hands.rows import rows_found
from runtwice.features.hands.search_box import remembering
from runtwice.features.rules.actions import rule_sets
from runtwice.features.session import Session
from runtwice.formats.input.fields import text
from runtwice.ledger.store import search
from runtwice.output.form import Answers, Ask, Field, amount_field, moment_field
from runtwice.output.notes import Row
from runtwice.output.terms import concern_name, dotted, lately, status_name

COLUMNS = 6
PAGE = 60
_BETWEEN = ("when", "between")


def box() -> Field:
    return Field(
        "words", _("Search for"), hint=_("What they remember: a name, an amount, the cards, a time, a seat or a table")
    )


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
    since, until = _period(answers, settings, now)
    filtered = Search(
        since=since,
        until=until,
        table=answers.read("table", text),
        dealer=answers.read("dealer", text),
        player=answers.read("player", text),
        number=answers.read("number", text),
        rules=answers.read("rules", text),
        amount=answers.amount("amount"),
        least=answers.amount("least"),
        most=answers.amount("most"),
        cards=answers.cards("cards"),
        statuses=(answers["status"],) if answers["status"] else (),
    )
    return answers.read("words", lambda words: remembering(filtered, words, settings, now))


def looking_for(wanted: Search, settings: Settings, answers: Answers, fields: Sequence[Field]) -> str:
    """Says in words what is being searched for. It names the filters too, since they may be out of sight."""
    filtered = [each.caption for each in fields if each.when is None and answers[each.key].strip()]
    also = _("filtered by {filters}").format(filters=listed(filtered).lower()) if filtered else ""
    if words := dotted(understood(wanted, settings), also):
        return _("Looking for: {words}").format(words=words)
    return _("Type several at once, such as: maria kings about 2500 an hour ago. Quotes make any word a name.")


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
    """The best hands that a search finds."""

    wanted: Search
    rows: Sequence[Row]
    near: int  # how many of the rows are only near matches
    is_all: bool
    is_final: bool  # else earlier hands, which may match better, are still to be searched

    @property
    def to_export(self) -> Search:
        """No filter describes near matches, so with any, an export has just the hands that are listed."""
        return Search(ids=tuple(row.key for row in self.rows)) if self.near else self.wanted


def find(session: Session, wanted: Search, most: int = PAGE, *, quickly: bool = False) -> SearchResults:
    """With `quickly` it looks only among the latest hands. They are often enough to fill the page."""
    with session.ledger.reading() as tx:
        part = search.latest_part(tx, wanted) if quickly else None
        found = list(search.ranked(tx, part or wanted, most))
    near = sum(bool(each.doubts) for each in found)
    is_final = part is None or len(found) - near >= most
    return SearchResults(wanted, rows_found(session, found), near, is_final and len(found) < most, is_final)


def count(session: Session, found: SearchResults) -> tuple[str, list[str]]:
    """Gives the number of hands found, in words, and the rule sets to offer as filters."""
    full = len(found.rows) - found.near if found.near else count_hands(session.ledger, found.wanted)
    hands = ngettext("{hands} hand", "{hands:,} hands", full).format(hands=full)
    if found.near:
        near = ngettext("{near} near match", "{near:,} near matches", found.near).format(near=found.near)
        hands = listed([hands, near]) if full else near
    return hands, [rules.name for rules in rule_sets(session.ledger)]


def understood(wanted: Search, settings: Settings) -> str:
    """Says in words how the box was understood."""
    remembered = wanted.remembered
    names = listed(f"“{each}”" for each in remembered.names)
    return dotted(
        names and _("a name like {parts}").format(parts=names),
        *(each.name for each in remembered.traits),
        pretty_cards(remembered.cards),
        "" if remembered.about is None else _about(remembered.about),
        _when(remembered.when, settings) if remembered.when else "",
        wanted.table and _("table {table}").format(table=wanted.table),
        wanted.dealer and _("dealer {dealer}").format(dealer=wanted.dealer),
        wanted.number and _("hand {number}").format(number=wanted.number),
    )


def _when(when: RoughTime, settings: Settings) -> str:
    if when.is_a_moment:
        return _("played around {time}").format(time=lately(settings, when.middle))
    since, until = lately(settings, when.since), lately(settings, when.until)
    return _("played from {since} to {until}").format(since=since, until=until)


def _about(amount: Cents) -> str:
    least, most = map(spoken, within_a_tenth(amount))
    return _("a pot, bet or win of {least} to {most}").format(least=least, most=most)
