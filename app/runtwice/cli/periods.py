"""What the commands that report over a period all print."""

from typing import Any

from runtwice.cli.terminal import say, warn_if_sample
from runtwice.formats.input.fields import Document
from runtwice.services.reports import OverPeriod
from runtwice.wording.periods import period_in_words
from runtwice.wording.reports import uncounted_hands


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
