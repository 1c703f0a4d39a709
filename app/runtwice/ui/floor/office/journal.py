"""A day of the journal, and the exceptions, as rows."""

from datetime import date
from typing import NamedTuple

from runtwice.books.close import EntryLine, Figures
from runtwice.books.exception_report import Occurrence, PersonsExceptions
from runtwice.books.journal import line_of
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.services.journal import journal_day
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Remark
from runtwice.ui.kit.notes import Row
from runtwice.wording.exceptions import exception_headings, exception_in_words, person_name
from runtwice.wording.journal import marks, postings_in_words, what_happened
from runtwice.wording.periods import lately
from runtwice.wording.terms import dotted
from runtwice.wording.tone import Tone


class HandLink(NamedTuple):
    """The key of a row that leads to a hand, which may have other rows."""

    hand_id: str
    place: int


class DayInRows(NamedTuple):
    """What the journal's page shows."""

    summary: str
    figures: tuple[Figures, ...]
    every: list[Row]
    marked: list[Row]  # the adjustments and the late entries


def read_day(session: Session, day: date) -> DayInRows:
    found = journal_day(session.ledger, day)
    rows = [line_row(session.settings, line_of(each), each.position) for each in found.posted]
    state = _("This day is closed.") if found.closed else _("This day is not closed.")
    summary = _("By the day of entry, so a later correction is on a later day.")
    return DayInRows(f"{state} {summary}", found.figures, rows, [each for each in rows if each.tags])


def line_row(settings: Settings, line: EntryLine, place: int) -> Row:
    return Row(
        HandLink(line.hand_id, place),
        dotted(line.number, what_happened(line)),
        dotted(lately(settings, line.time), line.by, postings_in_words(line)),
        tags=tuple(Remark(words, Tone.WARN) for words in marks(line)),
    )


def exception_rows(settings: Settings, found: list[Occurrence]) -> list[Row]:
    rows = []
    for place, ((kind, supervisor, amount), posted) in enumerate(found):
        entry, signed = posted.entry, supervisor and _("signed by {name}").format(name=supervisor)
        title = dotted(entry.number, exception_in_words(kind, amount, entry.currency))
        detail = dotted(lately(settings, entry.time), entry.table, entry.dealer, signed)
        rows.append(Row(HandLink(entry.hand_id, place), title, detail))
    return rows


def count_headings(role: str) -> list[str]:
    """On two lines where they have two words, so that all nine fit."""
    return [role, *(words.replace(" ", "\n", 1) for words in exception_headings().values())]


def count_cells(person: PersonsExceptions) -> list[str]:
    counts = person.counts
    return [person_name(person), *(f"{counts[kind]:,}" if counts[kind] else "–" for kind in exception_headings())]
