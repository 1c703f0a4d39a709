"""What an entry says: one struct for each kind. These are released formats, so a field is never renamed or removed."""

from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, TypeAlias

import msgspec
from msgspec import Meta, Raw

from runtwice.books.close import Close, DroppedEntry
from runtwice.books.debts import DebtState, StoredDebt
from runtwice.books.staff import ApprovalProof, Person, Role
from runtwice.core.games import Game, Limit
from runtwice.core.rule_set import RuleSet
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.rules import stored_rules
from runtwice.formats.stored.values import (
    Decimals,
    Moment,
    Ordinal,
    Printable,
    SeatNumber,
    SignedDecimals,
    StoredForm,
    moment_of,
)

MOST_GAMES = 12  # in a rotation
BySeat: TypeAlias = dict[int, SignedDecimals]
TimeOfDay: TypeAlias = Annotated[str, Meta(pattern=r"\A([01][0-9]|2[0-3]):[0-5][0-9]\Z")]


class Payload(StoredForm, frozen=True):
    """The base of every kind."""

    kind: ClassVar[str]
    version: ClassVar[int] = 1  # that it is written as. Every lower one is read too
    is_podium_only: ClassVar[bool] = False  # no table needs it, and nothing turns on its revision


class CarriesRules(Payload, frozen=True, kw_only=True):
    """The base of the kinds that hold a whole rule set."""

    rules: Raw

    def __post_init__(self) -> None:
        _rules_from(bytes(self.rules))  # refuses a damaged one now, and not when it is first shown

    @property
    def rule_set(self) -> RuleSet:
        return _rules_from(bytes(self.rules))


@lru_cache(maxsize=256)
def _rules_from(written: bytes) -> RuleSet:
    """Every hand carries its rules, and nearly all carry the same few."""
    return stored_rules(msgspec.json.decode(written))


# The hand itself. The whole rule set goes with it, so that no later change can alter the hand.


class StatesHand(CarriesRules, frozen=True, kw_only=True):
    """The base of the kinds that state the whole hand."""

    version = 2  # which brought uncounted pots, incidents, run fees and double boards that are run again
    hand: StoredHand
    approval: ApprovalProof | None = None
    earlier_dealers: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()  # answers and cards that were entered at the table, and then changed

    def __post_init__(self) -> None:
        super().__post_init__()
        moment_of(self.hand.played_at)


class Unpaid(StatesHand, frozen=True, kw_only=True):
    """The base of the kinds that state a hand as it stood, with its verdict if it had got that far."""

    result: StoredResult | None = None
    note: str = ""


class AgreementChange(StrEnum):
    """How an agreement that was stored came to be opened again."""

    SLIP = "slip"  # undone within seconds
    STATED = "stated"  # the dealer stated that no card was out, and that everyone agreed
    SIGNED = "signed"  # a supervisor signed for it


class Agreed(Unpaid, frozen=True, kw_only=True):
    """The last answer is in. With `reopened`, the answers before it were taken back, and none binds for now."""

    kind = "agreed"
    reopened: AgreementChange | None = None
    signed: ApprovalProof | None = None


class FloorCall(Unpaid, frozen=True):
    """The dealer called the floor."""

    kind = "floor-call"


class Approved(Unpaid, frozen=True, kw_only=True):
    """A supervisor approved the hand, or overrode its verdict."""

    kind = "approval"
    at_podium: bool = False  # so the table has yet to take it up


class Parked(Unpaid, frozen=True):
    """The dealer left the hand for the floor to finish."""

    kind = "parked"


class Abandoned(Unpaid, frozen=True):
    """The dealer gave the hand up."""

    kind = "abandoned"


class Settled(StatesHand, frozen=True, kw_only=True):
    """The hand was first paid. It has a reason where the floor finished it."""

    kind = "settled"
    result: StoredResult
    reason: str = ""
    signed: ApprovalProof | None = None


class Counted(StatesHand, frozen=True, kw_only=True):
    """An uncounted hand was given its amounts."""

    kind = "counted"
    result: StoredResult


class Reversal(StatesHand, frozen=True, kw_only=True):
    """The base of the kinds that take back the figures of the entry that they supersede."""

    reason: str
    signed: ApprovalProof
    reverses: BySeat
    sets_aside: tuple[str, ...] = ()  # the other entries of a conflict


class Correction(Reversal, frozen=True, kw_only=True):
    """The floor paid the hand another way, or the dealer put a slip right."""

    kind = "correction"
    result: StoredResult
    pushed: BySeat  # what really went to each seat at the table, with the chips that are held for it
    debts: tuple[StoredDebt, ...]
    by_dealer: bool = False
    held_for: dict[str, dict[int, Decimals]] | None = None  # whose the held chips now are, by dispute
    second: str = ""


class Void(Reversal, frozen=True, kw_only=True):
    """The floor took the hand out of every total."""

    kind = "void"
    result: ClassVar[None] = None
    second: str


# About a hand.


class Flag(Payload, frozen=True):
    """Somebody asked the floor to look at the hand."""

    kind = "flag"
    note: str
    calls: bool = False  # the dealer wants a supervisor at the table now


class CallReply(StrEnum):
    """What a supervisor can say to a floor call, short of approving or ruling."""

    ON_MY_WAY = "on-my-way"
    NO = "no"


class CallAnswered(Payload, frozen=True):
    """A supervisor answered a floor call from the podium."""

    kind = "call-answer"
    reply: CallReply
    note: Printable = ""


class Review(Payload, frozen=True):
    """A supervisor looked at the hand."""

    kind = "review"
    note: str


class DisputeStage(StrEnum):
    """How far a dispute has come."""

    OPEN = "open"
    HELD = "held"
    RULED = "ruled"
    APPEALED = "appealed"
    FINAL = "final"


class DisputeOpened(Payload, frozen=True):
    """A patron complained. The entry's id is the dispute's."""

    kind = "dispute"
    stage: Literal["open"]
    summary: str
    amount: Decimals
    occurred_at: str
    seat: SeatNumber | None
    staff: str
    witnesses: str
    attempts: str
    over_threshold: bool
    patron_digest: str

    def __post_init__(self) -> None:
        moment_of(self.occurred_at)


class DisputeAdvanced(Payload, frozen=True):
    """A dispute went on to a later stage."""

    kind = "dispute"
    dispute: str
    stage: DisputeStage
    note: str
    cite: str
    held: Decimals | None = None  # in all, for this dispute
    pot: Ordinal | None = None  # that a hold adds
    seat: SeatNumber | None = None  # that a hold takes its chips from
    keeps_held: bool = False  # otherwise a ruling releases the hold

    def __post_init__(self) -> None:
        if self.stage is DisputeStage.OPEN:
            raise ValueError("A dispute is opened once")


class Released(Payload, frozen=True):
    """Held chips were handed to these seats."""

    kind = "release"
    dispute: str
    to: dict[int, Decimals]  # empty: the chips that are nobody's yet went back to the pot
    note: str = ""


class DisputeFiled(Payload, frozen=True):
    """What the register keeps of a dispute, as it is after a change."""

    kind = "dispute-filing"
    dispute: str
    reported_at: Moment | None = None  # to the regulator
    case_number: Printable = ""
    camera: Printable = ""
    video_saved: bool = False
    no_video: bool = False  # it is gone, or is not needed


class Erasure(Payload, frozen=True):
    """A manager erased the details of a dispute's patron."""

    kind = "erasure"
    dispute: str
    seats: tuple[SeatNumber, ...] = ()  # that bore the patron's name


class DebtMarked(Payload, frozen=True):
    """One of a correction's debts was collected, paid by the house, written off, or opened again."""

    kind = "debt"
    version = 2  # which brought part payments and write-offs
    correction: str
    debt: Annotated[int, Meta(ge=1)]
    state: DebtState
    note: str
    amount: Decimals | None = None  # None: all the rest
    second: str = ""


class PlayerNamed(Payload, frozen=True):
    """A supervisor learnt who was in a seat."""

    kind = "player-name"
    seat: SeatNumber
    name: Printable


# About the room.


class StaffChange(Payload, frozen=True):
    """A person, as they are after a change."""

    kind = "staff"
    version = 2  # which brought auditors
    person: str
    name: str
    role: Role
    active: bool
    change: str
    podium_only: bool = False
    pin_expired: bool = False

    def as_person(self) -> Person:
        return Person(self.person, self.name, self.role, self.active, self.podium_only, self.pin_expired)


class SignIn(Payload, frozen=True):
    """A person gave the right PIN."""

    kind = "sign-in"
    is_podium_only = True
    person: str


class StaffSeen(Payload, frozen=True):
    """A table heard that somebody lost a role, so the room can tell that it knew."""

    kind = "staff-seen"
    through: int  # the revision of the last change of staff that it has


class WrongPin(Payload, frozen=True):
    """A wrong PIN was tried."""

    kind = "wrong-pin"
    person: str


class HouseRules(CarriesRules, frozen=True):
    """A manager saved a version of one of the room's rule sets."""

    kind = "house-rules"


class TableRules(Payload, frozen=True, rename={"old": "from", "new": "to", "edition": "version"}):
    """A table took up another rule set."""

    kind = "table-rules"
    table: str
    old: str | None
    new: str
    edition: str


class StoredVariant(StoredForm, frozen=True):
    """A game and its stakes."""

    game: Game
    limit: Limit
    blinds: Annotated[tuple[Decimals, ...], Meta(max_length=10)]


class TablePlanned(Payload, frozen=True):
    """The podium set a table up."""

    kind = "table-setup"
    table: Printable  # as it was enrolled
    name: Printable  # on its screen and its hands
    games: Annotated[tuple[StoredVariant, ...], Meta(min_length=1, max_length=MOST_GAMES)]
    rules: Printable
    seats: SeatNumber
    currency: Printable = ""
    unit: Decimals | None = None
    tournament: bool = False
    time_raked: bool = False


class StoredShift(StoredForm, frozen=True):
    """One of the room's shifts."""

    name: Printable
    starts: TimeOfDay


class SettingsChange(Payload, frozen=True):
    """The room's settings, as they are after a change."""

    kind = "settings"
    room: str
    time_zone: str
    day_starts: TimeOfDay
    dispute_threshold: Decimals
    lock_after: int
    shifts: tuple[StoredShift, ...] = ()
    second_over: Decimals | None = None
    independent_review: bool = False
    video_days: Annotated[int, Meta(ge=1, le=3650)] = 7
    turned_off: tuple[Printable, ...] = ()  # of those two controls. One that was never set is on


class ShiftClosed(Payload, frozen=True):
    """One supervisor closed a shift, and another took over."""

    kind = "close"
    is_podium_only = True
    close: Close
    incoming: Printable
    signed: ApprovalProof
    note: Printable = ""


class Arrival(Payload, frozen=True):
    """These entries came after their day was closed, so they are posted on this one."""

    kind = "arrival"
    is_podium_only = True
    entries: tuple[str, ...]
    day: date


class KeyCertified(Payload, frozen=True):
    """This ledger took a new signing key, or with `table`, the room vouched for one of that table's."""

    kind = "signing-key"
    certificate: Printable  # as PEM. The private key is in no entry
    table: Printable = ""
    earlier_lost: Moment | None = None  # from then on, the keys that it replaces may be in other hands
    replaces: tuple[Printable, ...] | None = None  # their ids. None, as version 0.2.0 wrote it, is the one before


class LogoSet(Payload, frozen=True):
    """A manager gave the room's sheets a logo, or took it off."""

    kind = "logo"
    png: tuple[str, ...]  # in base 64, in pieces, since a text has a limit


class SampleMark(Payload, frozen=True):
    """The ledger holds made-up hands."""

    kind = "sample"


class Enrolment(Payload, frozen=True):
    """The room enrolled or retired a table."""

    kind = "enrolment"
    table: str
    change: Literal["enrolled", "retired"]
    brought: dict[str, int] | None = None  # how far each of its chains had come before it joined
    lost: Moment | None = None  # from then on, its signing keys may be in other hands


class SetAside(Payload, frozen=True):
    """The room keeps an entry that a table sent, and gives it no effect."""

    kind = "set-aside"
    digest: str
    station: str
    sequence: int
    why: str


class Excused(Payload, frozen=True):
    """An earlier version accepted an entry that would now be set aside. It keeps its effect."""

    kind = "excused"
    digest: str
    station: str
    sequence: int
    why: str


class HandAlias(Payload, frozen=True):
    """A hand came with another hand's id, so the room files it under this one."""

    kind = "namesake"
    alias: str


class Resolution(Payload, frozen=True):
    """A supervisor decided on a fork, or signed for an entry that was set aside."""

    kind = "resolution"
    about: str  # a digest
    reason: str
    counted: bool
    station: str = ""
    branches: tuple[str, ...] = ()  # the digests at which both sides of a counted fork begin


class ReplacedLedger(StrEnum):
    """How much a restore could read of the ledger that it replaced."""

    READ = "read"
    PARTLY_READ = "partly-read"
    UNREADABLE = "unreadable"
    NONE = "none"


class Restored(Payload, frozen=True):
    """The ledger was put back from a backup."""

    kind = "restore"
    is_podium_only = True
    backup: Printable
    kept: Printable = ""  # where the replaced ledger now is
    replaced: ReplacedLedger = ReplacedLedger.NONE
    # What it had, and the backup lacks.
    hands_left: Annotated[int, Meta(ge=0)] = 0
    entries_left: Annotated[int, Meta(ge=0)] = 0
    closes_left: Annotated[int, Meta(ge=0)] = 0
    dropped: tuple[DroppedEntry, ...] = ()  # those about hands, or of very many, those that matter most
    # Its later changes that were kept.
    staff_kept: tuple[Printable, ...] = ()
    retirements_kept: tuple[Printable, ...] = ()
    erasures_kept: Annotated[int, Meta(ge=0)] = 0
    controls_kept: bool = False


class RestoreReviewed(Payload, frozen=True):
    """A supervisor signed for a restore."""

    kind = "restore-review"
    restore: Printable  # its entry's id
    note: Printable = ""


# A new kind joins one of these. mypy then names each `match` that must deal with it.
MoneyPayload: TypeAlias = Settled | Counted | Correction | Void
StatementPayload: TypeAlias = Agreed | FloorCall | Approved | Parked | Abandoned | MoneyPayload
DisputePayload: TypeAlias = DisputeOpened | DisputeAdvanced | DisputeFiled | Released | Erasure
HandPayload: TypeAlias = StatementPayload | Flag | CallAnswered | Review | DisputePayload | DebtMarked | PlayerNamed
CalendarPayload: TypeAlias = SettingsChange | ShiftClosed | Arrival
FilingPayload: TypeAlias = SetAside | Excused | HandAlias | Resolution
OfficePayload: TypeAlias = (
    StaffChange
    | StaffSeen
    | SignIn
    | WrongPin
    | HouseRules
    | TableRules
    | TablePlanned
    | CalendarPayload
    | KeyCertified
    | LogoSet
    | SampleMark
    | Enrolment
    | Restored
    | RestoreReviewed
    | FilingPayload
)
KnownPayload: TypeAlias = HandPayload | OfficePayload

ROOM_ONLY_KINDS = {each.kind for each in (SampleMark, Enrolment, TablePlanned, SetAside, HandAlias, Resolution)}
