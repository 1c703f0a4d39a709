"""`close`, `journal` and `exceptions`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice, zip_longest
from pathlib import Path

import click

from runtwice.books.close import Close, EntryLine, ExceptionKind, Figures
from runtwice.books.journal import JournalEntry, Period, Posted, figures_of, line_of
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.money import decimal
from runtwice.core.problems import RunTwiceError
from runtwice.features.close import words
from runtwice.features.close.actions import close_shift, draw_up_close, find_close, past_closes, shifts_to_close
from runtwice.features.close.figures import ExceptionReport, Occurrence, PersonsExceptions, SignedClose, is_early
from runtwice.features.close.journal import each_posted, exception_report
from runtwice.features.close.words import (
    counts_in_words,
    exceptions_meaning,
    figure_facts,
    figure_rows,
    line_cells,
    line_headings,
    marks,
    nothing_posted,
    occurrence_in_words,
    person_name,
    posting_cells,
    posting_period_in_words,
    what_happened,
)
from runtwice.features.hands.terminal import period_options
from runtwice.features.ledger_commands import (
    by_option,
    ledger_to_read,
    note_option,
    out_option,
    posting_period,
    signed,
    write_out,
)
from runtwice.features.options import db_option, json_option, with_ledger
from runtwice.features.reports import files
from runtwice.features.reports.shift import head_in_words
from runtwice.features.staff.settings import ledger_info, room_settings
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table, say, say_lines, warn_if_sample
from runtwice.output.terms import dotted, on_the_clock

_which = click.option(
    "--shift",
    "which",
    type=click.Choice(["ended", "current"], case_sensitive=False),
    help="The shift that last ended, or the one under way. Default: the one whose end is nearer.",
)
_AT_ONCE = 500  # entries in one table, so that a long journal takes no more memory than a short one


def print_rows(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the headings, and every column but the first is of figures."""
    (name, *figures), *body = rows
    print_table([name, *(f">{each}" for each in figures)], body)


def print_figures(figures: Figures) -> None:
    print_rows(figure_rows(figures))
    say("\n" + dotted(*(f"{name}: {fact}" for name, fact in figure_facts(figures).items())))


def print_lines(settings: Settings, lines: Iterable[EntryLine]) -> None:
    print_table(line_headings(), (line_cells(settings, line) for line in lines))


@click.group()
def close_command() -> None:
    """Close a shift, hand over to the next, and read past closes."""


@close_command.command()
@_which
@db_option
@json_option
def preview(which: str | None, db: str, as_json: bool) -> None:
    """Show what would be signed, and store nothing."""
    with ledger_to_read(db, as_json) as ledger:
        _report(ledger_info(ledger), _drawn_up(ledger, which), None, as_json)


@close_command.command()
@_which
@by_option
@click.option(
    "--incoming", required=True, metavar="NAME", help="Who takes over. PIN: asked for, or $RUNTWICE_SECOND_PIN."
)
@click.option("--early", is_flag=True, help="Close it although it has more than half an hour to run.")
@note_option
@with_ledger
def shift(ledger: Ledger, which: str | None, by: str, incoming: str, early: bool, note: str, as_json: bool) -> None:
    """Close the shift. Both supervisors sign, and it cannot be undone."""
    room, seen = ledger_info(ledger), _drawn_up(ledger, which)
    if is_early(seen, datetime.now(UTC)) and not early:  # or running it twice would close the next shift too
        ends = on_the_clock(room.settings, seen.ends)
        raise RunTwiceError("too-early", f"{words.shift_name(seen)} runs until {ends}. To close it now, add --early.")
    done = close_shift(ledger, signed(ledger, by), signed(ledger, incoming, "RUNTWICE_SECOND_PIN"), seen, note)
    _report(room, done.close, done, as_json)


@close_command.command("list")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
@db_option
@json_option
def list_(limit: int, db: str, as_json: bool) -> None:
    """List past closes, the latest first."""
    with ledger_to_read(db, as_json) as ledger:
        room, closes = ledger_info(ledger), past_closes(ledger, limit)
    if as_json:
        for each in closes:
            print_json(_written(room, each.close, each))
    else:
        rows = ([c.close.number, words.shift_name(c.close), words.signed_in_words(room.settings, c)] for c in closes)
        print_table([">Close", "Shift", "Signed"], rows)


@close_command.command()
@click.argument("number", type=int, required=False)
@click.option("--pdf", type=click.Path(path_type=Path, readable=False), help="Also write it to this file, to sign.")
@db_option
@json_option
def show(number: int | None, pdf: Path | None, db: str, as_json: bool) -> None:
    """Show the close with this NUMBER, or the latest."""
    with ledger_to_read(db, as_json) as ledger:
        room, found = ledger_info(ledger), find_close(ledger, number)
        if pdf:
            from runtwice.features.exports.printing import print_close  # reportlab is slow to load

            print_close(ledger, found, pdf)
    _report(room, found.close, found, as_json)


def _drawn_up(ledger: Ledger, which: str | None) -> Close:
    now = datetime.now(UTC)
    for each in shifts_to_close(ledger):
        if which in (None, "ended" if each.ends <= now else "current"):
            return draw_up_close(ledger, each)
    raise RunTwiceError("already-closed", "That shift is already closed. To see it, run: runtwice close show")


def _written(room: LedgerInfo, close: Close, done: SignedClose | None) -> Document:
    signing = done and {
        "outgoing": done.entry.actor,
        "incoming": done.signed.incoming,
        "time": done.entry.time.isoformat(),
        "approval": done.signed.signed,
        "note": done.signed.note,
        "digest": done.entry.digest,
    }
    written: Document = plain(close)
    return written | {"signed": signing, "warnings": _warnings(room, close, done), "sample": room.sample}


def _warnings(room: LedgerInfo, close: Close, done: SignedClose | None) -> list[str]:
    return list(words.close_warnings(room.settings, close, done.entry.time if done else datetime.now(UTC)))


def _report(room: LedgerInfo, close: Close, done: SignedClose | None, as_json: bool) -> None:
    if as_json:
        print_json(_written(room, close, done))
        return
    say(words.close_title(close), "bold")
    say(words.close_period(room.settings, close))
    warn_if_sample(room.sample)
    say(f"{words.signed_in_words(room.settings, done)} {done.signed.note}".strip() if done else "Not signed yet.")
    for each in _warnings(room, close, done):
        say(each, "yellow")
    for figures in close.figures_by_currency:
        print_figures(figures)
        print_rows(words.balance_rows(close, figures.currency))
    for title, lines in words.line_groups(close).items():
        if lines:
            say(f"\n{title}", "bold")
            print_lines(room.settings, lines)
    say(f"\n{words.to_hand_over(close)}", "bold")
    if close.handed_over:
        hand, still_open, held, owed = words.handed_over_headings()
        print_table([hand, still_open, f">{held}", f">{owed}"], map(words.handed_over_cells, close.handed_over))
    say_lines(["", *(head_in_words(*head) for head in (done.heads if done else close.heads).items())])


@click.command()
@period_options
@out_option
@db_option
@json_option
def journal_command(out: Path | None, db: str, as_json: bool, **typed: str | None) -> None:
    """List every posting, in the order written. A date selects by the day of posting, and a time by the time."""
    with ledger_to_read(db, as_json) as ledger:
        room = ledger_info(ledger)
        period = posting_period(room.settings, **typed) or Period()
        if out:
            write_out(ledger, files.of_the_journal(ledger, period), out, as_json)
            return
        with each_posted(ledger, period) as posted:
            if as_json:
                _write(posted)
            else:
                _print(room, period, posted)


def _write(posted: Iterator[Posted]) -> None:
    for _position, day, at, late, entry, *_rest in posted:
        which = {"day": day.isoformat(), "entry": entry.entry, "number": entry.number}
        more = {"kind": entry.kind, "adjustment": entry.is_adjustment, "late": late, "posted_at": at.isoformat()}
        for account, seat, currency, amount in entry.postings:
            moved = {"account": account, "seat": seat, "amount": decimal(amount), "currency": currency}
            print_json(which | moved | more | {"hand_id": entry.hand_id, "unsigned": entry.unsigned})


def _print(room: LedgerInfo, period: Period, posted: Iterator[Posted]) -> None:
    def as_printed() -> Iterator[JournalEntry]:
        while some := list(islice(posted, _AT_ONCE)):
            rows = (row for each in some for row in _rows(room.settings, each))
            print_table(["Day", "Time", "Hand", "What", "Account", ">Amount"], rows)
            yield from (each.entry for each in some)

    say(dotted("Journal", posting_period_in_words(room.settings, period)), "bold")
    warn_if_sample(room.sample)
    totals = figures_of(as_printed())
    for figures in totals:
        print_figures(figures)
    if not totals:
        say(nothing_posted())


def _rows(settings: Settings, posted: Posted) -> Iterator[list[str]]:
    line = line_of(posted)
    which = [str(posted.day), f"{settings.local(posted.at):%H:%M}", line.number]
    what = [*what_happened(line).split(" · "), *marks(line)]
    for said, posting in zip_longest(what, line.postings):
        yield [*which, said or "", *(posting_cells(posting) if posting else ("", ""))]
        which = [""] * len(which)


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
            write_out(ledger, files.of_exceptions(report), out, as_json)
            return
    if as_json:
        bounds = zip(("first_day", "last_day", "since", "until"), report.period, strict=True)
        print_json(
            {name: bound and bound.isoformat() for name, bound in bounds}
            | {"sample": report.room.sample, "exceptions": list(map(_occurrence_json, report.found))}
            | {"by_dealer": list(map(_counted, report.by_dealer))}
            | {"by_supervisor": list(map(_counted, report.by_supervisor))}
        )
    else:
        _print_exceptions(report)


def _occurrence_json(found: Occurrence) -> Document:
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


def _print_exceptions(report: ExceptionReport) -> None:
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
