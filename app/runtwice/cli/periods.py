"""What the commands that report over a period all read and print."""

from datetime import date, datetime
from typing import Any

from runtwice.books.journal import Period
from runtwice.books.settings import Settings
from runtwice.cli.filters import read_time, search_from
from runtwice.formats.input.fields import Document
from runtwice.output.terminal import say, warn_if_sample
from runtwice.output.terms import period_in_words
from runtwice.services.reports import OverPeriod
from runtwice.wording.reports import uncounted_hands


def posting_period(settings: Settings, day: str | None, since: str | None, until: str | None) -> Period | None:
    """A date is a day of posting, whatever hours that day had. None if no bound is given."""

    def read(typed: str | None, where: str) -> tuple[date | None, datetime | None]:
        start, end = (None, None) if typed is None else read_time(settings, typed, where)
        return (settings.day_of(start), None) if start and start != end else (None, start)

    search_from(settings, day=day, since=since, until=until)  # refuses what makes no period
    (only, _), (first, start), (last, end) = read(day, "day"), read(since, "since"), read(until, "until")
    period = Period(only or first, only or last, start, end)
    return period if any(period) else None


def write_period(report: OverPeriod[Any]) -> Document:
    return {
        "since": report.since and report.since.isoformat(),
        "until": report.until and report.until.isoformat(),
        "sample": report.sample,
        "uncounted": report.uncounted,
    }


def print_heading(title: str, report: OverPeriod[Any]) -> None:
    say(f"{title} · {period_in_words(report.settings, report.since, report.until)}", "bold")
    warn_if_sample(report.sample)
    if report.uncounted:
        say(f"{uncounted_hands(report.uncounted)}.")
