"""Stored hands at a terminal: printing one, and the options that search for them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

import click

from runtwice.books.listing import DISPUTED, STATUS_FILTERS, Search
from runtwice.books.proposal import as_shown
from runtwice.books.record import Concern, HandRecord
from runtwice.books.settings import Settings
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.features.corrections.words import told
from runtwice.features.debts.words import (
    debt_headline,
    overlap_in_words,
    paid_and_left,
    two_places_in_words,
    what_is_held,
    who_they_are,
)
from runtwice.features.hands.history import in_words
from runtwice.features.hands.settling import print_incidents, print_result
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import cards, date_or_time, quoted, table, text
from runtwice.output.terminal import print_table, say
from runtwice.output.terms import dotted, on_the_clock, status_name

_Command = TypeVar("_Command", bound=Callable[..., Any])
_PERIOD = [
    click.option("--day", metavar="DATE", help="One gaming day, as 2026-06-01."),
    click.option(
        "--since", metavar="TIME", help="From this time, in ISO 8601. A date alone starts with its gaming day."
    ),
    click.option("--until", metavar="TIME", help="Up to this time. A date alone includes its gaming day."),
]
_FILTERS = [
    click.option("--like", metavar="TEXT", help="Part of the name of a player, the dealer or the table."),
    click.option("--about", metavar="AMOUNT", help="As --amount, but within a tenth."),
    click.option("--table", help="Words of the table's name."),
    click.option("--dealer", help="Words of the dealer's name."),
    click.option("--player", help="Words of a player's name."),
    click.option("--number", help="The hand's number or id."),
    click.option("--amount", help="The total, a pot, or what a seat put in or won, even before a correction."),
    click.option("--min-amount", help="The smallest total."),
    click.option("--max-amount", help="The largest total."),
    click.option("--card", multiple=True, help="Cards that were seen."),
    click.option("--rules", help="The rule set's name."),
    click.option(
        "--status",
        "statuses",
        multiple=True,
        type=click.Choice(STATUS_FILTERS, case_sensitive=False),
        help="`attention` is any hand that needs a supervisor, `override` one that is overridden and not yet reviewed, "
        "`unfinished` one agreed over five minutes ago, and `overlap` one with a debt on held chips.",
    ),
    click.option("--disputed", is_flag=True, help="Only hands that have had a dispute."),
]
_read_filters = table(
    dict.fromkeys(("like", "table", "dealer", "player", "number", "rules"), text)
    | dict.fromkeys(("about", "amount", "min_amount", "max_amount"), read_amount)
    | {"card": cards}
)
_SEARCHED_AS = {"min_amount": "least", "max_amount": "most", "card": "cards"}


def print_record(record: HandRecord, settings: Settings) -> None:
    hand, result = as_shown(record, record.current)
    played_at = on_the_clock(settings, hand.played_at) if hand.played_at else ""
    say(dotted(f"Hand {record.number}", status_name(record.status), played_at, hand.table, hand.dealer), "bold")
    say(f"id {record.id}", "dim")
    if hand.note:
        say(hand.note)
    if result:
        print_result(hand, result, record.current.approval)
    else:
        print_incidents(hand)
    rows = ((on_the_clock(settings, entry.time), entry.by, told(record, entry, settings)) for entry in record.entries)
    print_table(["When", "Who", "What"], rows)
    for words, style in _loose_ends(record):
        say(words, style)


def last_change(record: HandRecord) -> Iterator[tuple[str, str]]:
    """The hand's last entry and what is left to do, as lines with their styles."""
    yield f"Hand {record.number}: {in_words(record, record.entries[-1])}", ""
    if record.entries[-1].unsigned:
        yield "This is marked as unsigned, because the ledger has no staff.", "yellow"
    yield from _loose_ends(record)


def _loose_ends(record: HandRecord) -> Iterator[tuple[str, str]]:
    if record.held:
        yield what_is_held(record), "yellow"
    for number, debt in enumerate(record.debts, 1):
        owed = f"{debt_headline(record.hand, debt)} ({paid_and_left(debt, record.hand.currency)})"
        yield f"Debt {number}: {owed}. {who_they_are(record, debt)}".strip(), ""
    if record.house_money_to_review:
        yield "The house's money has moved, and that waits for a review.", "yellow"
    if record.moved_in_two_places:
        command = "correct --debts-again" if record.correction_missed_a_move else "review"
        yield f"{two_places_in_words()} Find out what was handed over, and then run `{command}`.", "yellow"
    if Concern.OVERLAP in record.concerns:
        yield f"{overlap_in_words()} If it is right, run `review`. If not, run `correct --debts-again`.", "yellow"
    for number, dispute in enumerate(record.disputes, 1):
        over = " It has reached the room's threshold for reporting." if dispute.over_threshold else ""
        yield f"Dispute {number} is {dispute.stage}.{over}", ""
    if record.is_in_conflict:
        yield f"In conflict: entries {', '.join(each.entry.id for each in record.rivals)}.", "yellow"


def period_options(command: _Command) -> _Command:
    for option in reversed(_PERIOD):
        command = option(command)
    return command


def search_options(command: _Command) -> _Command:
    """Adds the options that pick hands. The command takes them as `**filters`, for `search_from`."""
    for option in reversed(_FILTERS):
        command = option(command)
    return period_options(command)


def search_from(settings: Settings, **filters: Any) -> Search:
    since, until = _period(settings, *(filters.pop(name, None) for name in ("day", "since", "until")))
    statuses = (*filters.pop("statuses", ()), *([DISPUTED] if filters.pop("disputed", False) else []))
    given = _read_filters({name: typed for name, typed in filters.items() if typed != ()})
    # A script's unset variable must not turn one player's hands into the whole ledger.
    refuse(Problem("bad-value", "This filter is empty.", name) for name, value in given.items() if value in ("", ()))
    wanted = {_SEARCHED_AS.get(name, name): value for name, value in given.items()}
    return Search(since=since, until=until, statuses=statuses, **wanted)


def _period(
    settings: Settings, day: str | None, since: str | None, until: str | None
) -> tuple[datetime | None, datetime | None]:
    """The start and end of the time that lies within every bound that was given."""
    starts = [] if since is None else [read_time(settings, since, "since")[0]]
    ends = [] if until is None else [read_time(settings, until, "until")[1]]
    if day is not None:
        start, end = read_time(settings, day, "day")
        if start == end:
            raise RunTwiceError("bad-value", "Give a date alone. For a time of day, use --since or --until.", "day")
        starts.append(start)
        ends.append(end)
    if starts and ends and max(starts) >= min(ends):
        raise RunTwiceError("bad-value", "The period must end after it starts.", "until" if until else "since")
    return max(starts, default=None), min(ends, default=None)


def read_time(settings: Settings, typed: str, where: str) -> tuple[datetime, datetime]:
    """Reads a date or a time by the room's clocks, as its start and its end. A date is a whole gaming day."""
    with suppress(RunTwiceError, ValueError, OverflowError, OSError):
        when = date_or_time(typed)
        if 1969 <= when.year < 9000:
            if not isinstance(when, datetime):
                return settings.gaming_day(when)
            return (moment := settings.on_the_clock(when)), moment
    message = f"{quoted(typed)} is not a date or a time from 1969 to 8999. Write 2026-06-01, or 2026-06-01T21:30."
    raise RunTwiceError("bad-value", message, where)
