"""The fields in which a second person signs beside whoever is signed in."""

from dataclasses import replace

from runtwice.books.staff import Role, Signer, same_name
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.services.access import sign_in
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Answers, Ask, Field, suggested


def second_person_fields(
    session: Session, caption: str = "", role: Role = Role.DEALER, when: tuple[str, ...] | None = None
) -> list[Field]:
    """Their name, from the others who hold at least that `role`, and their PIN once the room has staff."""
    others = [name for name in session.room.names(role) if not same_name(name, session.signer.name)]
    name = replace(suggested("second", caption or _("Second person"), others), when=when)
    return [name, Field("pin", _("Their PIN"), Ask.PIN, when=when)] if session.room.staff else [name]


def second_person(session: Session, answers: Answers) -> Signer:
    """Signs them in, so keep it off the window's thread."""
    try:
        return sign_in(session.ledger, answers["second"], answers["pin"])
    except RunTwiceError as error:
        if error.problems[0].where != "name":
            raise
        raise RunTwiceError(error.code, error.problems[0].message, "second") from None
