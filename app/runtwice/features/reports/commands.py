"""`shift`, `room-report` and `pairs`."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

import click

from runtwice.analysis.patterns import Pair, Regular, RunCounts
from runtwice.books.close import Figures
from runtwice.core.money import decimal
from runtwice.features.close.commands import print_lines
from runtwice.features.hands.terminal import period_options, search_from
from runtwice.features.ledger_commands import ledger_to_read, out_option, print_heading, write_out, write_period
from runtwice.features.options import db_option, json_option
from runtwice.features.reports import files
from runtwice.features.reports.patterns import (
    out_of,
    pair_headings,
    pair_row,
    pairs_notes,
    room_notes,
    room_report,
    who_runs_together,
)
from runtwice.features.reports.shift import (
    ShiftLine,
    ShiftReport,
    adjustment_lines,
    exception_lines,
    exceptions,
    head_in_words,
    shift_cells,
    shift_headings,
    shift_period,
    shift_report,
)
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain
from runtwice.output.terminal import print_json, print_table, say, say_lines, warn_if_sample
from runtwice.output.terms import dotted

_HANDS_NAMED = 3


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
            from runtwice.features.exports.printing import print_shift_report  # reportlab is slow to load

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
            write_out(ledger, files.of_the_room(over_period), out, as_json)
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


@click.command()
@period_options
@out_option
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the N most frequent pairs.")
@db_option
@json_option
def pairs_command(out: Path | None, limit: int | None, db: str, as_json: bool, **period: Any) -> None:
    """List the pairs of players who run it together, the most frequent first."""
    with ledger_to_read(db, as_json) as ledger:
        over_period = who_runs_together(ledger, search_from(room_settings(ledger), **period))
        if out:
            write_out(ledger, files.of_pairs(replace(over_period, found=over_period.found[:limit])), out, as_json)
            return
    pairs = over_period.found[:limit]
    if as_json:
        # Pair by pair, since together they hold every hand of the period.
        click.echo(json.dumps(write_period(over_period) | {"pairs": []}).removesuffix("]}"), nl=False)
        for place, pair in enumerate(pairs):
            click.echo((", " if place else "") + json.dumps(_write_pair(pair)), nl=False)
        click.echo("]}")
        return
    print_heading("Who runs it together", over_period)
    if pairs:
        who, *figures = pair_headings()
        print_table([who, *(f">{heading}" for heading in figures), "Latest hands"], map(_row, pairs))
    else:
        say("Nobody ran it more than once.")
    say_lines(["", *pairs_notes()])


def _row(pair: Pair) -> list[str]:
    return [*pair_row(pair), ", ".join(hand.number for hand in islice(pair.each_hand(), _HANDS_NAMED))]


def _write_pair(pair: Pair) -> Document:
    hands = [
        {
            "id": hand.id,
            "number": hand.number,
            "both_paid": hand.both_paid,
            "currency": hand.currency,
            "folded": decimal(hand.folded),
            "shared": decimal(hand.shared),
            "counted_middle": hand.counted_middle,
            "uncounted": hand.uncounted,
        }
        for hand in pair.hands
    ]
    return {
        "players": list(map(_write_player, pair.players)),
        "ran": pair.ran,
        "met": pair.met,
        "both_paid": pair.both_paid,
        "folded": {currency: decimal(cents) for currency, cents in pair.folded.items()},
        "shared": {currency: decimal(cents) for currency, cents in pair.shared.items()},
        "counted_middles": pair.counted_middles,
        "uncounted": pair.uncounted,
        "hands": hands,
    }


def _write_player(player: Regular) -> Document:
    if player.shift:
        return {"seat": player.seat, "table": player.shift.table, "day": player.shift.day.isoformat()}
    return {"name": player.name}
