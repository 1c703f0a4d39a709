"""The floor's forms for the staff, their PINs and the room's settings."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from runtwice.books.entry import Entry
from runtwice.books.payloads import Payload, WrongPin
from runtwice.books.settings import DEADLINES, Shift
from runtwice.books.staff import Person, Role
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import second_place
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.rules.actions import rules_are_chosen
from runtwice.features.session import Session
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import add_person, change_pin, change_role, list_staff, remove_person
from runtwice.features.staff.commands import SETTING_READERS
from runtwice.features.staff.first_manager import new_pin, pin_fields, zone_names
from runtwice.features.staff.log import read_log, setting_names, settings_changed
from runtwice.features.staff.settings import MOST_SHIFTS, deadline_in_words, room_settings, save_settings
from runtwice.formats.input.fields import bad, time_of_day
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Ask, Field, Form, Remark, amount_field, choice, heading, suggested, tick
from runtwice.output.notes import Row
from runtwice.output.terms import dotted, role_name
from runtwice.output.text import Tone

_LONGEST_LOG = 1_000
_READ_AS_TYPED = *DEADLINES, "appeal_to", "day_starts", "dispute_threshold", "video_days", "lock_after"
_HOURS = [f"{hour:02}:00" for hour in range(24)]


class LogLine(NamedTuple):
    """The whole text of an entry in the log, shown when its row is tapped."""

    id: str
    signed: str
    words: str


class SetUpStep(Enum):
    """The key of a row that says what a new manager has left to do."""

    NAME = auto()
    RULES = auto()
    STAFF = auto()
    BACKUPS = auto()


def set_up_rows(session: Session) -> list[Row]:
    """What is left to set up. There is nothing in a sample, nor at a table whose room does it."""
    ledger = session.ledger
    if not session.is_manager or session.room.sample or session.room.is_in_a_room:
        return []
    left = []
    if not room_settings(ledger).room:
        left.append((SetUpStep.NAME, _("Name the room"), _("The name heads every slip, letter and report.")))
    if not rules_are_chosen(ledger):
        why = _("Write the room's own, or keep to the built-in ones. Every verdict at a table comes from them.")
        left.append((SetUpStep.RULES, _("Choose the house rules"), why))
    if len(list_staff(ledger)) == 1:
        why = _("Until then, only you can answer a dealer, and no second person checks a correction.")
        left.append((SetUpStep.STAFF, _("Add the staff"), why))
    if not _has_second_place(ledger):
        why = _("Until then, one failed disk can take the ledger and all its backups.")
        left.append((SetUpStep.BACKUPS, _("Choose a second place for backups"), why))
    return [Row(*each, tags=(Remark(_("To set up"), Tone.ASKING),)) for each in left]


def _has_second_place(ledger: Ledger) -> bool:
    try:
        return bool(second_place(ledger))
    except RunTwiceError:  # which must not hide the hands that wait. The row's form gives the reason
        return False


def staff_rows(session: Session) -> list[Row]:
    powers = {
        Role.AUDITOR: _("Reads and exports, and changes nothing"),
        Role.DEALER: _("Can be the second person for a void or a correction"),
        Role.SUPERVISOR: _("Approves, rules, corrects and voids"),
        Role.MANAGER: _("Also decides appeals, and changes staff, rules and settings"),
    }
    return [
        Row(person, person.name, powers[person.role], tags=(*_pin_tags(person), Remark(role_name(person.role))))
        for person in sorted(list_staff(session.ledger), key=lambda person: -list(Role).index(person.role))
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
        lambda said: add_person(session.ledger, session.signer, said["name"], Role(said["role"]), new_pin(said)),
    )


def person_forms(session: Session, person: Person) -> dict[str, Form]:
    """The forms with which whoever is signed in may change this person, by the words on their buttons."""
    ledger, by, name = session.ledger, session.signer, person.name
    pin = Form(_("A new PIN"), pin_fields(), _("Save"), lambda said: change_pin(ledger, by, name, new_pin(said)), name)
    if not session.is_manager:
        return {_("New PIN…"): replace(pin, for_auditors=True)} if person.id == by.person else {}
    return {
        _("New PIN…"): pin,
        _("Change role…"): Form(
            _("Change a role"),
            [_role_field(person.role)],
            _("Save"),
            lambda said: change_role(ledger, by, name, Role(said["role"])),
            name,
        ),
        _("Remove…"): Form(
            _("Remove from the staff"),
            [],
            _("Remove"),
            lambda _said: remove_person(ledger, by, name),
            _("{name} will no longer be able to sign in. What they entered stays.").format(name=name),
            grave=True,
        ),
    }


def _role_field(role: Role) -> Field:
    return choice("role", _("Role"), {each: role_name(each) for each in Role}, role)


def _pin_tags(person: Person) -> list[Remark]:
    expired = [Remark(_("Needs a new PIN"), Tone.WARN)] if person.pin_expired else []
    return [*expired, *([Remark(_("Podium only"))] if person.podium_only else [])]


def expired_pin_form(ledger: Ledger, name: str, old: str) -> Form:
    """Asks somebody who has just given an expired PIN to choose another. The form returns the new PIN."""

    def choose(answers: Answers) -> str:
        pin = new_pin(answers)
        change_pin(ledger, sign_in(ledger, name, old, to_change_pin=True), name, pin)
        return pin

    intro = _("A table that held your PIN was lost. The old PIN no longer signs for anything.")
    return Form(_("Choose a new PIN"), pin_fields(), _("Save"), choose, intro)


def settings_fields(session: Session) -> list[Field]:
    settings, names = room_settings(session.ledger), setting_names()
    waits, days = ["30", "60", "120", "300", "600", "1800"], ["7", "14", "30", "60", "90"]
    no_deadline = _("No deadline. Give hours, days or weeks")
    for_letters = _("Who hears a complaint after the room, how to reach them and by when. Each letter prints it.")
    second = _("A second person signs a correction or house payment over")
    return [
        Field("room", names["room"], value=settings.room, hint=_("Shown on reports")),
        suggested("time_zone", names["time_zone"], zone_names(), settings.time_zone),
        suggested("day_starts", names["day_starts"], _HOURS, f"{settings.day_starts:%H:%M}"),
        *_shift_fields(settings.shifts),
        heading(_("Disputes")),
        amount_field("dispute_threshold", names["dispute_threshold"], settings.dispute_threshold),
        *(
            Field(key, names[key], value=deadline_in_words(getattr(settings, key)), hint=no_deadline)
            for key in DEADLINES
        ),
        Field("appeal_to", names["appeal_to"], Ask.PARAGRAPH, settings.appeal_to, hint=for_letters, span=2),
        heading(_("Controls")),
        amount_field("second_over", second, settings.second_over, _("Off")),
        tick("independent_review", names["independent_review"], settings.independent_review),
        suggested("video_days", _("Video is kept for this many days"), days, str(settings.video_days)),
        suggested("lock_after", _("Lock after this many idle seconds"), waits, str(settings.lock_after)),
        Field("check_page", names["check_page"], value=settings.check_page, hint=_("Save it under Signed records")),
    ]


def _shift_fields(shifts: tuple[Shift, ...]) -> Iterator[Field]:
    counts = {0: _("None: the whole day is one")} | {count: str(count) for count in range(1, MOST_SHIFTS + 1)}
    yield choice("shifts", setting_names()["shifts"], counts, len(shifts))
    for number in range(1, MOST_SHIFTS + 1):
        name, starts = "", ""
        if number <= len(shifts):
            name, starts = shifts[number - 1].name, f"{shifts[number - 1].starts:%H:%M}"
        usual, shown = [_("Day"), _("Swing"), _("Grave")], ("shifts", *map(str, range(number, MOST_SHIFTS + 1)))
        yield suggested(f"shift {number}", _("Name of shift {number}").format(number=number), usual, name, when=shown)
        caption = _("Shift {number} starts at").format(number=number)
        yield suggested(f"start {number}", caption, _HOURS, starts, when=shown)


def save(session: Session, answers: Answers) -> list[str]:
    """Saves the answers to `settings_fields`, and returns a line for each change."""
    old = room_settings(session.ledger)
    new = replace(
        old,
        room=answers["room"],
        time_zone=answers["time_zone"],
        check_page=answers["check_page"],
        shifts=tuple(_shift(answers, number) for number in range(1, int(answers["shifts"]) + 1)),
        second_over=answers.amount("second_over"),
        independent_review=bool(answers["independent_review"]),
        **{key: answers.read(key, SETTING_READERS[key]) for key in _READ_AS_TYPED},
    )
    return settings_changed(old, save_settings(session.ledger, session.signer, new))


def _shift(answers: Answers, number: int) -> Shift:
    return Shift(answers.read(f"shift {number}", _given), answers.read(f"start {number}", time_of_day))


def _given(name: str) -> str:
    if not name.strip():
        raise bad(_("Give the shift a name."))
    return name
