"""Choosing a PIN in a window."""

from runtwice.books.staff import Person
from runtwice.core.language import _
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Form, Remark
from runtwice.output.text import Tone
from runtwice.services.access import sign_in
from runtwice.services.staff import change_pin
from runtwice.ui.kit.first_manager import new_pin, pin_fields


def pin_tags(person: Person) -> list[Remark]:
    expired = [Remark(_("Needs a new PIN"), Tone.WARN)] if person.pin_expired else []
    return [*expired, *([Remark(_("Podium only"))] if person.podium_only else [])]


def expired_pin_form(ledger: Ledger, name: str, old: str) -> Form:
    """For somebody who has just given an expired PIN. It ends with the new one."""

    def choose(answers: Answers) -> str:
        pin = new_pin(answers)
        change_pin(ledger, sign_in(ledger, name, old, to_change_pin=True), name, pin)
        return pin

    intro = _("A table that held your PIN was lost. The old PIN no longer signs for anything.")
    return Form(_("Choose a new PIN"), pin_fields(), _("Save"), choose, intro)
