from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from runtwice.books.close import Figures
from runtwice.books.shift import ShiftLine, ShiftReport
from runtwice.core.money import decimal
from runtwice.features.close.commands import print_lines
from runtwice.features.hands.terminal import period_options, search_from
from runtwice.features.ledger_commands import ledger_to_read
from runtwice.features.options import db_option, json_option
from runtwice.formats.stored.values import plain
from runtwice.output.terminal import print_json, print_table, say, say_lines, warn_if_sample
from runtwice.output.terms import dotted
from runtwice.services.settings import room_settings
from runtwice.services.shift import shift_report
from runtwice.wording.shift import (
    adjustment_lines,
    exception_lines,
    exceptions,
    head_in_words,
    shift_cells,
    shift_headings,
    shift_period,
)


@click.command()
@period_options
@click.option("--pdf", type=click.Path(path_type=Path, readable=False), help="Also write it to this file, to sign.")
@db_option
@json_option
def shift_command(pdf: Path | None, db: str, as_json: bool, **period: Any) -> None:
    """Report on a gaming day, today's by default, by table and dealer."""
    with ledger_to_read(db, as_json) as ledger:
        wanted = search_from(room_settings(ledger), **period)
        report = shift_report(ledger, since=wanted.since, until=wanted.until)
        if pdf:
            from runtwice.services.printing import print_shift_report  # reportlab is slow to load

            print_shift_report(ledger, report, pdf)
    if as_json:
        print_json(
            {"since": report.since.isoformat(), "until": report.until.isoformat(), "sample": report.sample}
            | {"lines": list(map(_written, report.lines)), "totals": list(map(_written, report.totals))}
            | {"heads": report.heads, "rake_over_cap": [each.number for each in report.over_the_cap]}
            | {"adjusted": list(map(_adjusted, report.adjusted)), "adjustments": plain(report.adjustments)}
        )
    else:
        _print(report)


def _written(line: ShiftLine) -> dict[str, object]:
    return asdict(line) | {"money": decimal(line.money), "deducted": decimal(line.deducted)}


def _adjusted(figures: Figures) -> dict[str, object]:
    given_up = {"house_payments": figures.house_payments, "write_offs": figures.write_offs}
    return {"currency": figures.currency, **given_up, "accounts": figures.adjusted}


def _print(report: ShiftReport) -> None:
    def row(line: ShiftLine) -> list[str]:
        # In one column, so that the report fits a terminal of 80.
        counts = ", ".join(f"{name.lower()}: {count}" for name, count in exceptions(line).items() if count)
        return [*shift_cells(line)[:5], counts]

    say(dotted("Shift report", shift_period(report)), "bold")
    warn_if_sample(report.sample)
    table, dealer, *figures = shift_headings()[:5]
    lines = [*report.lines, *(replace(line, table="All") for line in report.totals)]
    print_table([table, dealer, *(f">{name}" for name in figures), "Of note"], map(row, lines))
    for words in exception_lines(report):
        say(words, "yellow")
    if report.adjustments:
        say_lines(["", *adjustment_lines(report)])
        print_lines(report.settings, report.adjustments)
    say_lines(["", *(head_in_words(*head) for head in report.heads.items())])
