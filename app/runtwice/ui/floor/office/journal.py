"""A day of the journal, and the exceptions, as rows."""

from runtwice.books.close import EntryLine
from runtwice.books.exception_report import Occurrence, PersonsExceptions
from runtwice.books.journal import Posted, line_of
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted, lately
from runtwice.output.text import Tone
from runtwice.services.journal import JournalDay
from runtwice.wording.exceptions import exception_headings, occurrence_in_words, person_name
from runtwice.wording.journal import marks, postings_in_words, what_happened


def day_in_words(day: JournalDay) -> str:
    state = _("This day is closed.") if day.closed else _("This day is not closed.")
    return f"{state} {_('It has what was entered on it, for hands of any day.')}"


def marked(day: JournalDay) -> list[Posted]:
    return [each for each in day.posted if each.late or each.entry.is_adjustment]


def posted_row(session: Session, posted: Posted) -> Row:
    return line_row(session, line_of(posted))


def line_row(session: Session, line: EntryLine) -> Row:
    return Row(
        line.hand_id,
        dotted(line.number, what_happened(line)),
        dotted(lately(session.settings, line.time), line.by, postings_in_words(line)),
        tags=tuple(Remark(words, Tone.WARN) for words in marks(line)),
    )


def exception_row(session: Session, found: Occurrence) -> Row:
    what, entry = found.what, found.posted.entry
    signed = what.signed_by if what.unsigned else what.supervisor and _("signed by {name}").format(name=what.supervisor)
    title = dotted(entry.number, occurrence_in_words(found))
    return Row(entry.hand_id, title, dotted(lately(session.settings, entry.time), entry.table, entry.dealer, signed))


def count_headings(role: str) -> list[str]:
    """On two lines where they have two words, so that they all fit."""
    return [role, *(words.replace(" ", "\n", 1) for words in exception_headings().values())]


def count_cells(person: PersonsExceptions) -> list[str]:
    counts = person.counts
    return [person_name(person), *(f"{counts[kind]:,}" if counts[kind] else "–" for kind in exception_headings())]
