"""The search filters, for every command that picks hands out of the ledger."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any, TypeVar

import click

from runtwice.books.listing import DISPUTED, STATUS_FILTERS, Search
from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.formats.amounts import read_amount
from runtwice.formats.fields import cards, quoted, table, text

_Command = TypeVar("_Command", bound=Callable[..., Any])

_PERIOD = [
    click.option("--day", metavar="DATE", help="One gaming day, as 2026-06-01."),
    click.option(
        "--since", metavar="TIME", help="From this time, in ISO 8601. A date alone starts with its gaming day."
    ),
    click.option("--until", metavar="TIME", help="Up to this time. A date alone includes its gaming day."),
]
_FILTERS = [
    click.option("--table", help="Words of the table's name."),
    click.option("--dealer", help="Words of the dealer's name."),
    click.option("--player", help="Words of a player's name."),
    click.option("--number", help="The hand's number or id."),
    click.option("--amount", help="The total, a pot, or what a seat put in or won."),
    click.option("--min-amount", "least", help="The smallest total."),
    click.option("--max-amount", "most", help="The largest total."),
    click.option("--card", "cards", multiple=True, help="Cards that were seen."),
    click.option("--rules", help="The rule set's name."),
    click.option("--status", "statuses", multiple=True, type=click.Choice(STATUS_FILTERS, case_sensitive=False)),
    click.option("--disputed", is_flag=True, help="Only hands that have had a dispute."),
]
_read_filters = table(
    dict.fromkeys(("table", "dealer", "player", "number", "rules"), text)
    | dict.fromkeys(("amount", "least", "most"), read_amount)
    | {"cards": cards}
)


def period_options(command: _Command) -> _Command:
    for option in reversed(_PERIOD):
        command = option(command)
    return command


def search_options(command: _Command) -> _Command:
    """The command takes them as `**filters`, and hands those to `search_from`."""
    for option in reversed(_FILTERS):
        command = option(command)
    return period_options(command)


def search_from(settings: Settings, **filters: Any) -> Search:
    day, since, until = (filters.pop(name, None) for name in ("day", "since", "until"))
    statuses = (*filters.pop("statuses", ()), *([DISPUTED] if filters.pop("disputed", False) else []))
    return Search(
        since=_moment(settings, since or day, "since" if since else "day", 0),
        until=_moment(settings, until or day, "until" if until else "day", 1),
        statuses=statuses,
        **_read_filters(filters),
    )


def _moment(settings: Settings, typed: str | None, where: str, end_of_day: int) -> datetime | None:
    if typed is None:
        return None
    typed = typed.strip().upper()
    try:
        if len(typed) <= len("2026-06-01"):
            return settings.gaming_day(date.fromisoformat(typed))[end_of_day]
        return settings.on_the_clock(datetime.fromisoformat(typed))
    except (ValueError, OverflowError, OSError):
        message = f"{quoted(typed)} is not a date or a time. Write 2026-06-01, or 2026-06-01T21:30."
        raise RunTwiceError("bad-value", message, where) from None
