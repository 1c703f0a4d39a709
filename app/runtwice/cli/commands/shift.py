from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from runtwice.books.shift import ShiftLine, ShiftReport
from runtwice.cli.filters import period_options, search_from
from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.reading import ledger_to_read
from runtwice.cli.records import CLOCK
from runtwice.cli.terminal import print_table, say
from runtwice.core.money import decimal, spoken
from runtwice.services.settings import room_settings
from runtwice.services.shift import shift_report

_COUNTS = ("overrides", "disputes", "corrections", "voids", "unpaid")


@click.command()
@period_options
@click.option("--pdf", type=click.Path(path_type=Path, readable=False), help="Also write it to this file, to sign.")
@db_option
@json_option
def command(pdf: Path | None, db: str, as_json: bool, **period: Any) -> None:
    """Report on a gaming day, today's by default, by table and dealer."""
    with ledger_to_read(db, as_json) as ledger:
        wanted = search_from(room_settings(ledger), **period)
        report = shift_report(ledger, since=wanted.since, until=wanted.until)
    if pdf:
        from runtwice.services.printing import print_shift_report  # reportlab is slow to load

        print_shift_report(report, pdf)
    if as_json:
        print_json(
            {"since": report.since.isoformat(), "until": report.until.isoformat(), "sample": report.sample}
            | {"lines": list(map(_written, report.lines)), "totals": list(map(_written, report.totals))}
            | {"heads": report.heads}
        )
    else:
        _print(report)


def _written(line: ShiftLine) -> dict[str, object]:
    return asdict(line) | {"money": decimal(line.money), "deducted": decimal(line.deducted)}


def _print(report: ShiftReport) -> None:
    def row(line: ShiftLine, table: str) -> tuple[object, ...]:
        money = spoken(line.money, line.currency), spoken(line.deducted, line.currency)
        # In one column, so that the report fits a terminal of 80.
        counts = ", ".join(f"{name}: {count}" for name in _COUNTS if (count := getattr(line, name)))
        return table, line.dealer, line.hands, *money, counts

    since, until = map(report.settings.local, (report.since, report.until))
    say(f"Shift report, {since:{CLOCK} %Z} to {until:{CLOCK} %Z}", "bold")
    if report.sample:
        say("Sample ledger: these are not real hands.", "yellow")
    headings = ["Table", "Dealer", ">Hands", ">Money", ">Deducted", "Of note"]
    print_table(
        headings, [row(line, line.table) for line in report.lines] + [row(line, "All") for line in report.totals]
    )
    say()
    for station, digest in report.heads.items():
        say(f"Head of {station}: {digest}")
