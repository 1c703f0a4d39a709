"""The staff, the forms that change it, and the log of such changes."""

from runtwice.books.payloads import WrongPin
from runtwice.books.staff import Person, Role
from runtwice.core.language import _
from runtwice.ledger.store.database import Ledger
from runtwice.services import staff
from runtwice.ui.floor.office.pins import new_pin, pin_fields, pin_tags
from runtwice.ui.floor.session import Session, read_room
from runtwice.ui.kit.form import Answers, Ask, Field, Form, Remark
from runtwice.ui.kit.notes import Row
from runtwice.wording.history import office_entry_in_words
from runtwice.wording.terms import dotted, role_name
from runtwice.wording.tone import Tone

_LONGEST_LOG = 1_000


def staff_and_log(session: Session) -> tuple[list[Row], list[Row]]:
    powers = {
        Role.AUDITOR: _("Reads and exports, and changes nothing"),
        Role.DEALER: _("Can be the second person for a void"),
        Role.SUPERVISOR: _("Approves, rules, corrects and voids"),
        Role.MANAGER: _("Also decides appeals, and changes staff, rules and settings"),
    }
    people = [
        Row(person, person.name, powers[person.role], tags=(*pin_tags(person), Remark(role_name(person.role))))
        for person in sorted(staff.list_staff(session.ledger), key=lambda person: -list(Role).index(person.role))
    ]
    log = [
        Row(
            entry.id,
            office_entry_in_words(entry),
            dotted(session.when(entry.time), entry.actor),
            tags=(Remark(_("Wrong PIN"), Tone.BAD),) if isinstance(entry.payload, WrongPin) else (),
        )
        for entry in staff.office_log(session.ledger, _LONGEST_LOG)
    ]
    return people, log


def first_manager_form(ledger: Ledger) -> Form:
    """It ends with that manager signed in."""

    def make(answers: Answers) -> Session:
        return Session(ledger, staff.make_first_manager(ledger, answers["name"], new_pin(answers)), read_room(ledger))

    intro = _("From then on, everyone signs in with a PIN. Only a manager can set a forgotten one.")
    return Form(_("Make the first manager"), [Field("name", _("Name")), *pin_fields()], _("Save"), make, intro)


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
        return {_("New PIN…"): pin} if person.id == by.person else {}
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
