"""The close of a shift: what is to be signed, the form that signs it, and the closes before it."""

from datetime import UTC, datetime
from typing import NamedTuple

from runtwice.books.close import Close
from runtwice.books.settings import WorkedShift
from runtwice.books.staff import Role, Signer
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.close import words
from runtwice.features.close.actions import close_shift, draw_up_close, past_closes, shifts_to_close
from runtwice.features.close.figures import SignedClose
from runtwice.features.session import Session, second_person, second_person_fields
from runtwice.features.staff.access import sign_in
from runtwice.output.form import Answers, Ask, Field, Form
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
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


def close_form(session: Session, close: Close) -> Form:
    def sign(answers: Answers) -> SignedClose:
        outgoing = _signed_in_again(session, answers["own_pin"])
        return close_shift(session.ledger, outgoing, second_person(session, answers), close, answers["note"])

    own_pin = Field("own_pin", _("{name}'s PIN").format(name=session.signer.name), Ask.PIN, span=2)
    warnings = list(words.close_warnings(session.settings, close, datetime.now(UTC)))
    return Form(
        _("Close {shift}").format(shift=words.shift_name(close)),
        [
            own_pin,
            *second_person_fields(session, _("Incoming supervisor"), Role.SUPERVISOR),
            Field("note", _("Note"), hint=_("Optional"), span=2),
        ],
        _("Close the shift"),
        sign,
        " ".join([words.to_hand_over(close), *warnings, _("A close cannot be undone.")]),
        columns=2,
        grave=True,
        intro_tone=Tone.WARN if warnings else Tone.PLAIN,
    )


def _signed_in_again(session: Session, pin: str) -> Signer:
    """The view may have been left open, so being signed in is not a signature."""
    try:
        return sign_in(session.ledger, session.signer.name, pin)
    except RunTwiceError as error:
        raise RunTwiceError(error.code, error.problems[0].message, "own_pin") from None
