"""The search filters, and the pages of hands that they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from runtwice.books.listing import ATTENTION, DISPUTED, OVERRIDDEN, Listing, Search
from runtwice.books.record import Concern, Status
from runtwice.books.settings import Settings
from runtwice.core.language import _, listed, ngettext
from runtwice.core.problems import RunTwiceError
from runtwice.features.session import Session
from runtwice.formats.input.fields import text
from runtwice.output.form import Answers, Ask, Field, amount_field, moment_field
from runtwice.output.notes import Row
from runtwice.output.terms import concern_name, dotted, status_name
from runtwice.services.hands import count_hands, list_hands
from runtwice.services.house_rules import rule_sets
from runtwice.ui.floor.lists.hands import hand_row
from runtwice.ui.floor.lists.search_box import read_box, understood

COLUMNS = 6
PAGE = 60

_BETWEEN = ("when", "between")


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
    """The box and the filters together."""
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
    """It names the filters too, since they may be out of sight."""
    filtered = [each.caption for each in fields if each.when is None and answers[each.key].strip()]
    also = _("filtered by {filters}").format(filters=listed(filtered).lower()) if filtered else ""
    if words := dotted(understood(_typed(answers)), also):
        return _("Looking for: {words}").format(words=words)
    return _("Type several at once, such as: mar 1,200 Kd table 7. Quotes make any word a name.")


def _period(answers: Answers, settings: Settings, now: datetime) -> tuple[datetime | None, datetime | None]:
    """Days are gaming days."""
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
    """These results are one page of a search."""

    wanted: Search
    rows: Sequence[Row]
    last: Listing | None  # None if there are no more


def find(session: Session, wanted: Search, after: Listing | None = None, most: int = PAGE) -> SearchResults:
    hands = list_hands(session.ledger, wanted, most, after)
    return SearchResults(wanted, [hand_row(session, hand) for hand in hands], hands[-1] if len(hands) == most else None)


def count(session: Session, wanted: Search) -> tuple[str, list[str]]:
    """How many hands there are, in words, and the rule sets to offer as filters."""
    hands, names = count_hands(session.ledger, wanted), [rules.name for rules in rule_sets(session.ledger)]
    return ngettext("{hands} hand", "{hands:,} hands", hands).format(hands=hands), names
