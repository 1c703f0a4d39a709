"""Who is signed in to the floor view, and how a second person signs a form.

The functions that read the ledger may be slow, so a window calls them off its own thread.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from runtwice.books.listing import ATTENTION, Search
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.books.staff import Person, Role, Signer, same_name
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.restores import restores_to_review
from runtwice.features.debts.words import over_the_limit
from runtwice.features.hands.lookup import count_hands
from runtwice.features.room.calls import WaitingCall, open_calls
from runtwice.features.room.podium import Podium, entries_to_sign_for
from runtwice.features.room.sync import room_of
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import list_staff, needs_first_manager
from runtwice.features.staff.settings import is_sample, room_settings
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Ask, Field, Remark, When, suggested
from runtwice.output.terms import on_the_clock, role_name
from runtwice.output.text import Tone


@dataclass(frozen=True, slots=True)
class RoomStatus:
    """What every screen needs to know of the ledger. It is read again every second."""

    settings: Settings
    sample: bool
    staff: tuple[Person, ...]
    needs_manager: bool  # there is none, and this computer may make one
    is_in_a_room: bool  # this is a table's ledger, so its staff are the room's
    waiting: int  # hands, restores and entries that need attention
    calls: list[WaitingCall] | None  # the open ones, the longest unanswered first. None if they were not read
    now: datetime

    def names(self, role: Role) -> list[str]:
        return [person.name for person in self.staff if person.role.covers(role)]


def read_room(ledger: Ledger, *, with_calls: bool = True) -> RoomStatus:
    is_in_a_room = room_of(ledger) is not None
    ledger = ledger.taking_in_only()  # that first read has taken in a room's inbox
    return RoomStatus(
        room_settings(ledger),
        is_sample(ledger),
        tuple(list_staff(ledger)),
        needs_first_manager(ledger) and not is_in_a_room,
        is_in_a_room,
        count_hands(ledger, Search(statuses=(ATTENTION,)))
        + len(restores_to_review(ledger))
        + len(entries_to_sign_for(ledger)),
        *(open_calls(ledger) if with_calls else (None, datetime.now(UTC))),
    )


@dataclass(slots=True)
class Session:
    """A signed-in person, and the ledger that they are using."""

    ledger: Ledger
    signer: Signer
    room: RoomStatus
    podium: Podium | RunTwiceError | None = None  # the latest look at a room, or why that failed

    @property
    def settings(self) -> Settings:
        return self.room.settings

    @property
    def info(self) -> LedgerInfo:
        return LedgerInfo(self.settings, self.room.sample)

    @property
    def controls(self) -> Settings:
        """The room's settings, with the two-person controls as they apply to whoever is signed in."""
        return self.settings.as_they_bind(self.signer.name, self.room.staff)

    @property
    def is_manager(self) -> bool:
        """Decides only which buttons to show. Each action checks the role again."""
        return self.signer.role is Role.MANAGER

    @property
    def reads_only(self) -> bool:
        return self.signer.role is Role.AUDITOR

    @property
    def who(self) -> str:
        return f"{self.signer.name} · {role_name(self.signer.role)}"

    def keep_up(self, room: RoomStatus) -> None:
        """Takes in the latest status. Raises if a change to the staff means that this person must sign in again."""
        self.room = room
        person = next((each for each in room.staff if each.id == self.signer.person), None)
        if person is None or person.pin_expired or not _same_pages(person.role, self.signer.role):
            raise RunTwiceError("not-allowed", _("The staff has changed. Sign in again, with a PIN."))
        self.signer = replace(self.signer, role=person.role)

    def when(self, moment: datetime) -> str:
        return on_the_clock(self.settings, moment)


def _same_pages(role: Role, before: Role) -> bool:
    """Whether the open pages suit the new role. An auditor's pages are built without the buttons that change things."""
    return role.reads_the_books and (role is Role.AUDITOR) == (before is Role.AUDITOR)


def open_session(ledger: Ledger, name: str, pin: str) -> Session:
    signer = sign_in(ledger, name, pin)
    if not signer.role.reads_the_books:
        message = _("{name} is a dealer. It takes a supervisor to open the floor view.")
        raise RunTwiceError("not-allowed", message.format(name=signer.name))
    return Session(ledger, signer, read_room(ledger))


def second_person_fields(
    session: Session, caption: str = "", role: Role = Role.DEALER, when: When = None
) -> list[Field]:
    """Fields for a second person's name and PIN. The names offered are the others who hold at least `role`."""
    others = [name for name in session.room.names(role) if not same_name(name, session.signer.name)]
    name = suggested("second", caption or _("Second person"), others, when=when)
    return [name, Field("pin", _("Their PIN"), Ask.PIN, when=when)]


def second_person(session: Session, answers: Answers) -> Signer:
    """Signs in the second person that a form names. Checking a PIN is slow, so keep it off the window's thread."""
    try:
        return sign_in(session.ledger, answers["second"], answers["pin"])
    except RunTwiceError as error:
        if error.problems[0].where != "name":
            raise
        raise RunTwiceError(error.code, error.problems[0].message, "second") from None


def second_over_the_limit(session: Session, answers: Answers, amount: Cents) -> Signer | None:
    """Signs in the second person if the amount needs one and one is named. Else None, which the action may refuse."""
    asked = session.controls.needs_second(amount) and answers["second"].strip()
    return second_person(session, answers) if asked else None


def limit_remark(session: Session, amount: Cents, currency: str) -> Remark:
    words = over_the_limit(session.controls, amount, currency)
    return Remark(words, Tone.WARN) if words else Remark()
