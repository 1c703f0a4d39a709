"""What the commands that report over a period all print."""

from typing import Any

from runtwice.analysis.report_words import period_in_words
from runtwice.cli.tables import say
from runtwice.formats.fields import Document
from runtwice.services.insight import OverPeriod


def write_period(report: OverPeriod[Any]) -> Document:
    return {
        "since": report.since and report.since.isoformat(),
        "until": report.until and report.until.isoformat(),
        "sample": report.sample,
    }


def print_heading(title: str, report: OverPeriod[Any]) -> None:
    say(f"{title} · {period_in_words(report.settings, report.since, report.until)}", "bold")
    if report.sample:
        say("Sample ledger: these are not real hands.", "yellow")
