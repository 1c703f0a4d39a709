"""What the commands on a ledger share: opening it to read, periods, amounts by seat, and signing."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from runtwice.books.journal import Period
from runtwice.books.settings import Settings
from runtwice.books.staff import Signer
from runtwice.core.money import Cents
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.features.hands.terminal import read_time, search_from
from runtwice.features.reports.files import save_report
from runtwice.features.reports.patterns import OverPeriod, uncounted_hands
from runtwice.features.staff.access import by_name_alone, has_staff, sign_in
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import Document, quoted
from runtwice.formats.input.hand_file import seat_number
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.report import Report
from runtwice.output.terminal import report, say, warn, warn_if_sample
from runtwice.output.terms import period_in_words

out_option = click.option(
    "--out", type=click.Path(path_type=Path, readable=False), help="Write it to a .pdf, .xlsx or .csv file instead."
)
_Command = TypeVar("_Command", bound=Callable[..., Any])
_METAVAR = "SEAT=AMOUNT..."
_PAIR = re.compile(r"\d+=")
by_option = click.option(
    "--by", required=True, metavar="NAME", help="Who signs. Their PIN is asked for, or read from $RUNTWICE_PIN."
)
second_option = click.option(
    "--second",
    default="",
    metavar="NAME",
    help="A second person, where the room's limit asks for one. PIN: asked for, or $RUNTWICE_SECOND_PIN.",
)
reason_option = click.option("--reason", required=True, help="Why, for the record.")
note_option = click.option("--note", default="", help="A note for the record.")


@contextmanager
def ledger_to_read(location: str, as_json: bool) -> Iterator[Ledger]:
    with open_to_read(location) as ledger:
        warn_if_empty(ledger, as_json)
        yield ledger


def warn_if_empty(ledger: Ledger, as_json: bool = False) -> None:
    """A mistyped path reads as an empty ledger, whose report would pass for a quiet day's."""
    if not ledger.last_position():
        words = f"The ledger {ledger.location} is empty. If it should not be, check the path."
        if as_json:
            warn(words)
        else:
            say(words, "bold yellow")


def say_faults(faults: Iterable[Problem]) -> None:
    for fault in faults:
        say(f"{fault} [{fault.code}]", "red")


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


def write_out(ledger: Ledger, found: Report, out: Path, as_json: bool) -> None:
    save_report(ledger, found, out)
    report(as_json, {"path": str(out)}, f"Wrote it to {out}.")


def seat_amounts_option(*names: str, help: str) -> Callable[[_Command], _Command]:
    """The command gets a dict of cents by seat. It must be a `SeatAmountsCommand`."""
    return click.option(*names, multiple=True, metavar=_METAVAR, callback=_by_seat, help=help)


class SeatAmountsCommand(click.Command):
    """Click gives an option a fixed number of values, so this command repeats the flag before each further pair."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = {flag for each in self.params if each.metavar == _METAVAR for flag in each.opts}
        spelt_out: list[str] = []
        flag = ""
        for word in args:
            if not (flag and _PAIR.match(word)):
                flag = name if (name := word.partition("=")[0]) in flags else ""
            elif spelt_out[-1] != flag:
                spelt_out.append(flag)
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


def _by_seat(_ctx: click.Context, _option: click.Parameter, pairs: Sequence[str]) -> dict[int, Cents]:
    amounts: dict[int, Cents] = {}
    for pair in pairs:
        seat, equals, amount = pair.partition("=")
        if not equals or seat_number(seat) in amounts:
            raise RunTwiceError("bad-value", f"Give each seat once, as 3=120, and not as {quoted(pair)}.")
        amounts[seat_number(seat)] = read_amount(amount)
    return amounts


def ask_pin(prompt: str, variable: str, *, confirm: bool = False) -> str:
    """Never a flag: every user of a computer can read another's command line."""
    if pin := os.environ.get(variable):
        return pin
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    return str(click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True))


def signed(ledger: Ledger, name: str, variable: str = "RUNTWICE_PIN", *, to_change_pin: bool = False) -> Signer:
    if not has_staff(ledger):
        return by_name_alone(name)
    return sign_in(ledger, name, ask_pin(f"{name}'s PIN", variable), to_change_pin=to_change_pin)


def signed_second(ledger: Ledger, name: str) -> Signer | None:
    return signed(ledger, name, "RUNTWICE_SECOND_PIN") if name else None
