from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from runtwice.analysis.room_report import RunCounts
from runtwice.features.hands.terminal import period_options, search_from
from runtwice.features.ledger_commands import ledger_to_read, out_option, print_heading, write_out, write_period
from runtwice.features.options import db_option, json_option
from runtwice.output.terminal import print_json, print_table, say_lines
from runtwice.services import report_files
from runtwice.services.reports import room_report
from runtwice.services.settings import room_settings
from runtwice.wording.reports import out_of, room_notes


@click.command()
@period_options
@out_option
@db_option
@json_option
def room_report_command(out: Path | None, db: str, as_json: bool, **period: Any) -> None:
    """Report how often hands are run more than once, and what comes of it."""
    with ledger_to_read(db, as_json) as ledger:
        over_period = room_report(ledger, search_from(room_settings(ledger), **period))
        if out:
            write_out(ledger, report_files.of_the_room(over_period), out, as_json)
            return
    report = over_period.found
    if as_json:
        print_json(write_period(over_period) | asdict(report))
        return
    print_heading("Room report", over_period)
    _print_counts("Table", [*report.tables, report.room])
    if report.stakes:
        _print_counts("Stakes", report.stakes)
    say_lines(["", *room_notes(report)])


def _print_counts(heading: str, lines: Iterable[RunCounts]) -> None:
    rows = (
        (
            line.name or "All",
            out_of(line.run_again, line.hands),
            out_of(line.split, line.run_again),
            out_of(line.kept_chips, line.all_in_seats),
        )
        for line in lines
    )
    print_table([heading, ">Run more than once", ">Split the pot", ">All-ins that kept chips"], rows)
