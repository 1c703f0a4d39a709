"""The fields in which a second person signs beside whoever is signed in."""

from dataclasses import replace

from runtwice.books.staff import Role, Signer, same_name
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Answers, Ask, Field, Remark, suggested
from runtwice.output.text import Tone
from runtwice.services.access import sign_in
from runtwice.ui.floor.session import Session
from runtwice.wording.debts import over_the_limit


def second_person_fields(
    session: Session, caption: str = "", role: Role = Role.DEALER, when: tuple[str, ...] | None = None
) -> list[Field]:
    """Their name, from the others who hold at least that `role`, and their PIN."""
    others = [name for name in session.room.names(role) if not same_name(name, session.signer.name)]
    name = replace(suggested("second", caption or _("Second person"), others), when=when)
    return [name, Field("pin", _("Their PIN"), Ask.PIN, when=when)]


def second_person(session: Session, answers: Answers) -> Signer:
    """Signs them in, so keep it off the window's thread."""
    try:
        return sign_in(session.ledger, answers["second"], answers["pin"])
    except RunTwiceError as error:
        if error.problems[0].where != "name":
            raise
        raise RunTwiceError(error.code, error.problems[0].message, "second") from None


def second_over_the_limit(session: Session, answers: Answers, amount: Cents) -> Signer | None:
    """Nobody if the room's limit does not ask for them, or no name was given. The service then decides."""
    asked = session.controls.needs_second(amount) and answers["second"].strip()
    return second_person(session, answers) if asked else None


def limit_remark(session: Session, amount: Cents, currency: str) -> Remark:
    words = over_the_limit(session.controls, amount, currency)
    return Remark(words, Tone.WARN) if words else Remark()
