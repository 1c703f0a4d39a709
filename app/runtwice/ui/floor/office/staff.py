"""The staff, the forms that change it, and the log of such changes."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from runtwice.books.entry import Entry
from runtwice.books.payloads import Payload, WrongPin
from runtwice.books.staff import Person, Role
from runtwice.core.language import _
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.session import Session
from runtwice.output.form import Ask, Field, Form, Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted, role_name
from runtwice.output.text import Tone
from runtwice.services import staff
from runtwice.services.office_log import read_log
from runtwice.ui.floor.office.pins import pin_tags
from runtwice.ui.kit.first_manager import new_pin, pin_fields

_LONGEST_LOG = 1_000


class LogLine(NamedTuple):
    """A line of the log in full, which its row may have no room for."""

    id: str
    signed: str
    words: str


def staff_rows(session: Session) -> list[Row]:
    powers = {
        Role.AUDITOR: _("Reads and exports, and changes nothing"),
        Role.DEALER: _("Can be the second person for a void or a correction"),
        Role.SUPERVISOR: _("Approves, rules, corrects and voids"),
        Role.MANAGER: _("Also decides appeals, and changes staff, rules and settings"),
    }
    return [
        Row(person, person.name, powers[person.role], tags=(*pin_tags(person), Remark(role_name(person.role))))
        for person in sorted(staff.list_staff(session.ledger), key=lambda person: -list(Role).index(person.role))
    ]


def log_rows(session: Session, kinds: Collection[type[Payload]]) -> list[Row]:
    return [_log_row(session, *each) for each in read_log(session.ledger, kinds, _LONGEST_LOG)]


def _log_row(session: Session, entry: Entry, changes: list[str]) -> Row:
    words = office_entry_in_words(entry)
    signed = dotted(session.when(entry.time), entry.by)
    return Row(
        LogLine(entry.id, signed, "\n".join([words, *changes])),
        words,
        dotted(signed, " ".join(changes)),
        tags=(Remark(_("Wrong PIN"), Tone.BAD),) if isinstance(entry.payload, WrongPin) else (),
    )


def add_form(session: Session) -> Form:
    return Form(
        _("Add a person"),
        [Field("name", _("Name")), _role_field(Role.DEALER), *pin_fields()],
        _("Add"),
        lambda said: staff.add_person(session.ledger, session.signer, said["name"], Role(said["role"]), new_pin(said)),
    )


def person_forms(session: Session, person: Person) -> dict[str, Form]:
    """What whoever is signed in may do to this person, by the words for its button."""
    ledger, by, name = session.ledger, session.signer, person.name
    pin = Form(
        _("A new PIN"), pin_fields(), _("Save"), lambda said: staff.change_pin(ledger, by, name, new_pin(said)), name
    )
    if not session.is_manager:
        return {_("New PIN…"): replace(pin, for_auditors=True)} if person.id == by.person else {}
    return {
        _("New PIN…"): pin,
        _("Change role…"): Form(
            _("Change a role"),
            [_role_field(person.role)],
            _("Save"),
            lambda said: staff.change_role(ledger, by, name, Role(said["role"])),
            name,
        ),
        _("Remove…"): Form(
            _("Remove from the staff"),
            [],
            _("Remove"),
            lambda _said: staff.remove_person(ledger, by, name),
            _("{name} will no longer be able to sign in. What they entered stays.").format(name=name),
            grave=True,
        ),
    }


def _role_field(role: Role) -> Field:
    return Field("role", _("Role"), Ask.CHOICE, role, {str(each): role_name(each) for each in Role})
