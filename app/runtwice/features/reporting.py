"""Declaring a report, and all that follows from that: its command, its JSON, its files and its page."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import click

from runtwice.background import Progress, unwatched
from runtwice.books.journal import Period
from runtwice.books.listing import Search
from runtwice.books.settings import LedgerInfo, Settings, WorkedShift
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features import offered
from runtwice.features.hands.terminal import period_options, read_time, search_from
from runtwice.features.ledger_commands import warn_if_empty
from runtwice.features.options import A_PATH, Audience, about, db_option, json_option
from runtwice.features.staff.settings import ledger_info
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.report import Column, Drawn, Found, Grid, Layout, Look, Marks, Shown, Table
from runtwice.output.spreadsheets import workbook_in, write_csv
from runtwice.output.terminal import print_json, print_table, report, say, say_lines, warn_if_sample
from runtwice.output.terms import dotted, sample_warning
from runtwice.output.text import Tone
from runtwice.saving import saving

_AT_ONCE = 2_500  # rows in one table at a terminal, so that a long report takes no more memory than a short one
also_pdf_option = click.option("--pdf", type=A_PATH, help="Also write it to this file, to sign.")


class Span(Enum):
    """How the page picks a report's period. Its command takes --day, --since and --until."""

    ONE_DAY = auto()
    DAY_OR_SHIFT = auto()  # the command also takes --shift
    DAYS = auto()


class Filter(NamedTuple):
    """A flag of a report's command, which its page offers as a choice."""

    flag: str
    help: str
    everything: str  # the page's words for the report without it
    only: str


@dataclass(frozen=True, slots=True)
class Asked:
    """What a reader asks a report for. The period is as it was typed."""

    ledger: Ledger
    settings: Settings
    day: str | None = None
    since: str | None = None
    until: str | None = None
    shift: str | None = None  # its name, or the time at which it starts
    filtered: bool = False
    progress: Progress = unwatched

    @property
    def played(self) -> Search:
        """The period, by when hands were played."""
        period = search_from(self.settings, day=self.day, since=self.since, until=self.until)
        if self.shift is None:
            return period
        if self.since or self.until:
            raise RunTwiceError("bad-value", "Give a shift with --day alone.", "shift")
        shifts = shifts_by_start(self.settings, self.settings.day_of(period.since or datetime.now(UTC)))
        found = [each for start, each in shifts.items() if self.shift.casefold() in (start, each.name.casefold())]
        if len(found) != 1:
            known = ", ".join(f"{each.name} {start}".strip() for start, each in shifts.items())
            raise RunTwiceError("bad-value", f"Name one of that day's shifts, or its start: {known}.", "shift")
        return Search(since=found[0].starts, until=found[0].ends)

    @property
    def posted(self) -> Period | None:
        """The period in the journal, if one was given. A date is a day of posting, whatever hours that day had."""

        def read(typed: str | None, where: str) -> tuple[date | None, datetime | None]:
            start, end = (None, None) if typed is None else read_time(self.settings, typed, where)
            return (self.settings.day_of(start), None) if start and start != end else (None, start)

        if self.played == Search():  # which also refuses what makes no period
            return None
        only, _start = read(self.day, "day")
        (first, start), (last, end) = read(self.since, "since"), read(self.until, "until")
        return Period(only or first, only or last, start, end)


def shifts_by_start(settings: Settings, day: date) -> dict[str, WorkedShift]:
    return {f"{settings.local(each.starts):%H:%M}": each for each in settings.shifts_on(day)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Report(Layout[Found]):
    """A report, declared once. The floor finds it by a name that ends in `_REPORT`, in any subject's module."""

    read: Callable[[Asked], Found]
    help: str
    example: str  # what follows the command's name
    audience: Audience | None = Audience.READERS
    span: Span | None = None
    filter: Filter | None = None
    narrow: Callable[[Found, str], Found] | None = None  # keeps only what matches a name that the reader types
    screenful: int | None = None  # rows that a person is shown at first. With this, the command takes --limit
    is_slow: bool = False  # so its page shows progress, and can be cancelled

    def draw(self, found: Found, room: LedgerInfo, name: str = "", limit: int | None = None) -> Drawn:
        return Drawn(self, self.narrow(found, name) if self.narrow and name else found, room, limit)

    def command(self, name: str | None = None) -> click.Command:
        def run(db: str, as_json: bool, out: Path | None, **given: Any) -> None:
            name, limit, pdf = given.pop("name", ""), given.pop("limit", None), given.pop("pdf", None)
            if limit is None and not (as_json or out):
                limit = self.screenful
            with open_to_read(db) as ledger:
                warn_if_empty(ledger, as_json)
                room = ledger_info(ledger)
                drawn = self.draw(self.read(Asked(ledger, room.settings, **given)), room, name, limit)
                show_report(ledger, drawn, as_json, out=out, pdf=pdf)

        at_most = f"At most this many. Default: {self.screenful}, or all with --json or --out."
        options: list[Any] = []
        if self.narrow:
            options.append(click.argument("name", default=""))
        if self.span:
            options.append(period_options)
        if self.span is Span.DAY_OR_SHIFT:
            options.append(click.option("--shift", metavar="NAME", help="Only this shift of the day."))
        if self.filter:
            options.append(click.option(self.filter.flag, "filtered", is_flag=True, help=self.filter.help))
        if self.screenful:
            options.append(click.option("--limit", type=click.IntRange(0, 10**9), help=at_most))
        options.append(click.option("--out", type=A_PATH, help="Write it to a .pdf, .xlsx or .csv file instead."))
        if self.signing:
            options.append(also_pdf_option)
        command: Any = run
        for option in reversed([*options, db_option, json_option]):
            command = option(command)
        return about(self.audience, self.example)(click.command(name, help=self.help)(command))


def every_report() -> list[Report[Any]]:
    return list(dict.fromkeys(report for _name, report in offered(lambda name: name.endswith("_REPORT"))))


def show_report(ledger: Ledger, drawn: Drawn, as_json: bool, out: Path | None = None, pdf: Path | None = None) -> None:
    """A command's answer. It goes to `out` in place of the terminal, and to `pdf` as well."""
    if pdf:
        _save_pdf(ledger, drawn, pdf)
    if out:
        beside = list(map(str, save_report(ledger, drawn, out)))
        also = f"Its other tables are in {', '.join(beside)}." if beside else ""
        report(as_json, {"path": str(out)} | ({"also": beside} if beside else {}), f"Wrote it to {out}.", also)
    elif as_json:
        _print_json(drawn)
    else:
        _print(drawn)


def save_report(ledger: Ledger, drawn: Drawn, out: Path) -> list[Path]:
    """Writes the kind of file that the name ends in. A CSV file holds one table, so this returns those of the rest."""
    match out.suffix.lower():
        case ".pdf":
            _save_pdf(ledger, drawn, out)
        case ".xlsx":
            with saving(out) as file, workbook_in(file) as book:
                for grid in drawn.grids():
                    book.add(grid)
                book.add(Grid(_("Notes"), [drawn.title], ([each] for each in _sentences(drawn) if each)))
        case ".csv":
            main, *others = drawn.grids()
            beside = {out.with_stem(f"{out.stem}-{'-'.join(each.name.lower().split())}"): each for each in others}
            for path, grid in ({out: main} | beside).items():
                with saving(path) as file:
                    write_csv(file, grid)
            return list(beside)
        case _:
            raise RunTwiceError("bad-value", "End the file's name in .pdf, .xlsx or .csv.", "out")
    return []


def _save_pdf(ledger: Ledger, drawn: Drawn, out: Path) -> None:
    from runtwice.features.exports.printing import stationery  # reportlab is slow to load
    from runtwice.output.pdf.report_sheet import report_sheet

    paper = stationery(ledger)
    paper.save(out, report_sheet(replace(drawn, room=paper.room)))


def _sentences(drawn: Drawn) -> Iterator[str]:
    yield from (sample_warning() if drawn.room.sample else "", drawn.period, *(each.words for each in drawn.summary))
    for table in drawn.layout.tables:
        yield from table.under(drawn.found)
    yield from drawn.layout.notes(drawn.found)


def _print_json(drawn: Drawn) -> None:
    """Row by row, since together they may hold every hand of the period."""
    if drawn.layout.document is None:
        for row in drawn.rows(drawn.main):
            print_json(drawn.main.json(row))
        return
    click.echo(json.dumps(drawn.layout.document(drawn.found) | {"sample": drawn.room.sample})[:-1], nl=False)
    for table in (each for each in drawn.layout.tables if each.key):
        click.echo(f', "{table.key}": [', nl=False)
        for place, some in enumerate(_in_batches(drawn.rows(table))):
            click.echo((", " if place else "") + json.dumps(list(map(table.json, some)))[1:-1], nl=False)
        click.echo("]", nl=False)
    click.echo("}")


def _in_batches(rows: Iterator[Any]) -> Iterator[list[Any]]:
    return iter(lambda: list(islice(rows, _AT_ONCE)), [])


def _print(drawn: Drawn) -> None:
    settings, tables = drawn.room.settings, drawn.tables(Shown.PRINT)
    say(dotted(drawn.title, drawn.period), "bold")
    warn_if_sample(drawn.room.sample)
    for words, tone in drawn.summary:
        say(words, "" if tone is Tone.PLAIN else "yellow")
    for table in tables:
        batches = _in_batches(drawn.rows(table))
        if not (some := next(batches, [])) and not table.if_empty:
            continue
        if len(tables) > 1:
            say(f"\n{_(table.title)}", "bold")
        if not some:
            say(_(table.if_empty))
        while some:
            following = next(batches, [])
            _print_rows(table, some, () if following else table.totals(drawn.found), settings)
            some = following
        say_lines(table.under(drawn.found))
    if drawn.is_cut_short:
        say("There are more: raise --limit.")
    say_lines(f"\n{note}" if not place else note for place, note in enumerate(drawn.layout.notes(drawn.found)))


def _print_rows(table: Table[Any], rows: Sequence[Any], totals: Iterable[Any], settings: Settings) -> None:
    if table.look is Look.FIGURES:
        for (name, *figures), *body in table.by_currency(rows, settings):
            print_table([name, *(f">{each}" for each in figures)], body)
        return
    columns = [_shouted(each) if isinstance(each, Marks) else each for each in table.for_a_screen]
    cells = [[each.words(row, settings) for each in columns] for row in rows]
    cells += [["All", *(each.words(row, settings) for each in columns[1:])] for row in totals]
    print_table([(">" if each.is_figure else "") + _(each.heading) for each in columns], cells)


def _shouted(marks: Marks) -> Column:
    """A terminal may have no colour, so what is pressing is in capitals."""

    def words(row: Any) -> str:
        return dotted(*(said.upper() if tone is Tone.BAD else said for said, tone in marks.value(row)))

    return Column("", marks.heading, words)
