from pathlib import Path

import click

from runtwice.books.close import ExceptionKind
from runtwice.books.exception_report import ExceptionReport, Occurrence, PersonsExceptions
from runtwice.core.money import decimal
from runtwice.features.hands.terminal import period_options
from runtwice.features.ledger_commands import ledger_to_read, out_option, posting_period, write_out
from runtwice.features.options import db_option, json_option
from runtwice.formats.input.fields import Document
from runtwice.output.terminal import print_json, print_table, say, warn_if_sample
from runtwice.output.terms import dotted
from runtwice.services import report_files
from runtwice.services.journal import exception_report
from runtwice.services.settings import room_settings
from runtwice.wording.exceptions import (
    counts_in_words,
    exceptions_meaning,
    occurrence_in_words,
    person_name,
)
from runtwice.wording.journal import posting_period_in_words


@click.command()
@period_options
@out_option
@db_option
@json_option
def exceptions_command(out: Path | None, db: str, as_json: bool, **typed: str | None) -> None:
    """Count the exceptions by dealer and by supervisor, for the last seven gaming days by default."""
    with ledger_to_read(db, as_json) as ledger:
        report = exception_report(ledger, posting_period(room_settings(ledger), **typed))
        if out:
            write_out(ledger, report_files.of_exceptions(report), out, as_json)
            return
    if as_json:
        bounds = zip(("first_day", "last_day", "since", "until"), report.period, strict=True)
        print_json(
            {name: bound and bound.isoformat() for name, bound in bounds}
            | {"sample": report.room.sample, "exceptions": list(map(_written, report.found))}
            | {"by_dealer": list(map(_counted, report.by_dealer))}
            | {"by_supervisor": list(map(_counted, report.by_supervisor))}
        )
    else:
        _print(report)


def _written(found: Occurrence) -> Document:
    what, entry = found.what, found.posted.entry
    return (
        {"kind": what.kind, "day": found.posted.day.isoformat(), "entry": entry.entry, "hand_id": entry.hand_id}
        | {"number": entry.number, "table": entry.table, "dealer": entry.dealer, "supervisor": what.supervisor}
        | {"amount": decimal(what.amount), "currency": entry.currency}
        | {"unsigned": what.unsigned, "dropped": found.posted.dropped, "text": occurrence_in_words(found)}
    )


def _counted(person: PersonsExceptions) -> Document:
    counts, numbers = person.counts, dict.fromkeys(filter(None, (each.posted.entry.number for each in person.found)))
    return {
        "name": person.name,
        "counts": {kind: counts[kind] for kind in ExceptionKind},
        "hands": list(numbers),
        "unsigned": person.unsigned,
    }


def _print(report: ExceptionReport) -> None:
    def row(found: Occurrence) -> list[object]:
        entry = found.posted.entry
        return [found.posted.day, entry.number, occurrence_in_words(found), entry.dealer, found.what.signed_by]

    say(dotted("Exceptions", posting_period_in_words(report.room.settings, report.period)), "bold")
    warn_if_sample(report.room.sample)
    if not report.found:
        say("There were none.")
        return
    say(exceptions_meaning())
    for role, people in (("Dealer", report.by_dealer), ("Supervisor", report.by_supervisor)):
        if people:
            print_table([role, "Exceptions"], ([person_name(each), counts_in_words(each)] for each in people))
    print_table(["Day", "Hand", "What", "Dealer", "Supervisor"], map(row, report.found))
