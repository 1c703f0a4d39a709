"""The close of a shift: what is to be signed, the form that signs it, and the closes before it."""

from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from runtwice.books.close import Close, EntryLine, HandedOver
from runtwice.books.journal import Posted, line_of
from runtwice.books.settings import Settings, WorkedShift
from runtwice.books.staff import Role, Signer
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.close import words
from runtwice.features.close.actions import close_shift, draw_up_close, past_closes, shifts_to_close
from runtwice.features.close.figures import Occurrence, PersonsExceptions, SignedClose
from runtwice.features.close.journal import JournalDay
from runtwice.features.close.words import (
    exception_headings,
    marks,
    occurrence_in_words,
    person_name,
    postings_in_words,
    what_happened,
)
from runtwice.features.exports.printing import print_close
from runtwice.features.session import Session, second_person, second_person_fields
from runtwice.features.staff.access import sign_in
from runtwice.formats.stored.values import cents
from runtwice.output.form import Answers, Ask, Field, Form, Remark
from runtwice.output.notes import Printout, Row
from runtwice.output.terms import dotted, lately
from runtwice.output.text import Tone

MOST_PAST = 100


class ToClose(NamedTuple):
    """The shifts that can be closed now, by their ends, and the close of the chosen one."""

    shifts: dict[str, str]
    close: Close | None


def read_to_close(session: Session, chosen: str) -> ToClose:
    shifts = {each.ends.isoformat(): each for each in shifts_to_close(session.ledger)}
    shift = shifts.get(chosen) or next(iter(shifts.values()), None)
    return ToClose(
        {key: _offered(each) for key, each in shifts.items()}, shift and draw_up_close(session.ledger, shift)
    )


def _offered(shift: WorkedShift) -> str:
    return dotted(words.shift_name(shift), _("ended") if shift.ends <= datetime.now(UTC) else _("under way"))


def past_rows(session: Session) -> list[Row]:
    return [
        Row(each, words.close_title(each.close), words.signed_in_words(session.settings, each))
        for each in past_closes(session.ledger, MOST_PAST)
    ]


def handed_over_row(hand: HandedOver) -> Row:
    amounts = {_("{amount} held"): cents(hand.held), _("{amount} owed"): cents(hand.owed)}
    tags = (Remark(tag.format(amount=spoken(a, hand.currency)), Tone.WARN) for tag, a in amounts.items() if a)
    return Row(hand.hand_id, dotted(hand.number, hand.table), words.left_open(hand), tags=tuple(tags))


def warning(settings: Settings, close: Close, signed_at: datetime | None = None) -> Remark:
    said = " ".join(words.close_warnings(settings, close, signed_at or datetime.now(UTC)))
    return Remark(said, Tone.BAD if any(each.unexplained for each in close.balances) else Tone.WARN)


def close_form(session: Session, close: Close) -> Form:
    def sign(answers: Answers) -> SignedClose:
        outgoing = _signed_in_again(session, answers["own_pin"])
        return close_shift(session.ledger, outgoing, second_person(session, answers), close, answers["note"])

    own_pin = Field("own_pin", _("{name}'s PIN").format(name=session.signer.name), Ask.PIN, span=2)
    warned = warning(session.settings, close)
    return Form(
        _("Close {shift}").format(shift=words.shift_name(close)),
        [
            own_pin,
            *second_person_fields(session, _("Incoming supervisor"), Role.SUPERVISOR),
            Field("note", _("Note"), hint=_("Optional"), span=2),
        ],
        _("Close the shift"),
        sign,
        " ".join(filter(None, [words.to_hand_over(close), warned.words, _("A close cannot be undone.")])),
        columns=2,
        grave=True,
        intro_tone=warned.tone if warned.words else Tone.PLAIN,
    )


def _signed_in_again(session: Session, pin: str) -> Signer:
    """The view may have been left open, so being signed in is not a signature."""
    try:
        return sign_in(session.ledger, session.signer.name, pin)
    except RunTwiceError as error:
        raise RunTwiceError(error.code, error.problems[0].message, "own_pin") from None


def printout(session: Session, signed: SignedClose) -> Printout:
    name = f"close-{signed.close.number}-{signed.close.day}"
    return Printout(_("Print the close"), name, partial(print_close, session.ledger, signed))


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
