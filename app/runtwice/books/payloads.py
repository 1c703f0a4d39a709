"""What an entry says: one struct for each kind. They are stored, so a field is never renamed or removed.

A kind declares here all that the services, the gate, erasure and anonymising need to know of it:

- `signing` says who must sign it, and `names` which entries of its hand it builds on. mypy demands both.
- Each text field is marked as a `PlayerName`, a `StaffName`, `Typed` or `Impersonal`. A test demands that.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Raw
from msgspec.structs import replace

from runtwice.books.close import Close, DroppedEntry
from runtwice.books.debts import DebtState, StoredDebt
from runtwice.books.staff import ApprovalProof, Person, Role, SignedName, Signing
from runtwice.core.games import Game, Layout, Limit, Split
from runtwice.core.result import Half
from runtwice.core.rule_set import RuleSet
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.rules import stored_rules
from runtwice.formats.stored.values import (
    Decimals,
    Impersonal,
    Moment,
    Ordinal,
    PlayerName,
    Printable,
    SeatNumber,
    SignedDecimals,
    StaffName,
    StoredForm,
    Typed,
    is_copy_of,
    moment_of,
)

MOST_GAMES = 12  # in a rotation
LONGEST_DEADLINE = 365 * 24 * 60  # minutes
BySeat: TypeAlias = dict[int, SignedDecimals]
Minutes: TypeAlias = Annotated[int, Meta(ge=1, le=LONGEST_DEADLINE)]
_Fraction: TypeAlias = Annotated[str, Meta(pattern=r"\A\d{1,6}(/[1-9]\d{0,5})?\Z")]
TimeOfDay: TypeAlias = Annotated[str, Meta(pattern=r"\A([01][0-9]|2[0-3]):[0-5][0-9]\Z")]


class Named(NamedTuple):
    """An entry that another builds on, and what it must be."""

    id: str
    fits: Callable[["Payload"], bool] = lambda _payload: True
    otherwise: str = ""  # the objection, if it does not fit


class Payload(StoredForm, frozen=True):
    """The base of every kind."""

    kind: ClassVar[str]
    version: ClassVar[int] = 1  # of new entries. Every lower one is read too
    is_podium_only: ClassVar[bool] = False  # no table needs it, and nothing turns on its revision

    @property
    @abstractmethod
    def signing(self) -> Signing | None:
        """Who must sign an entry of this kind, or None if anybody may write one."""

    @property
    @abstractmethod
    def names(self) -> Sequence[Named]:
        """The entries of its hand that it builds on, apart from one that it supersedes."""

    def signatures(self, actor: str, seen: Sequence["Payload"]) -> list[SignedName]:
        """The names that this entry rests on. `seen` has the earlier entries of its hand."""
        return [self.signing.by(actor)] if self.signing else []

    def may_replace(self, old: "Payload | None") -> bool:
        """Whether it may supersede `old`, which is None if it supersedes nothing."""
        return old is None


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


class Showing(StoredForm, frozen=True):
    """A result that the table showed, with what each seat was due by it."""

    at: Moment
    dealer: StaffName[Printable]
    # For each contested pot: its seats, and the run, the half and the seat of each award.
    winners: Impersonal[tuple[tuple[tuple[SeatNumber, ...], tuple[tuple[Ordinal, Half | None, SeatNumber], ...]], ...]]
    amounts: Impersonal[BySeat | None] = None  # all that is pushed to each seat, if the hand was counted
    shares: Impersonal[tuple[dict[int, _Fraction], ...]] = ()  # each seat's share of each pot, if it was not


class StatesHand(CarriesRules, frozen=True, kw_only=True):
    """The base of the kinds that state the whole hand."""

    # 2 brought uncounted pots, incidents, run fees and double boards run again; 3, more games, boards and splits.
    version = 3
    hand: StoredHand
    approval: ApprovalProof | None = None
    earlier_dealers: StaffName[tuple[str, ...]] = ()
    withdrawn: Impersonal[tuple[str, ...]] = ()  # answers and cards that were entered at the table, and then changed
    shown: tuple[Showing, ...] = ()  # each result that the table showed. A paid hand has none if they were all its own

    def __post_init__(self) -> None:
        super().__post_init__()
        moment_of(self.hand.played_at)

    @property
    def names(self) -> Sequence[Named]:
        return ()


class Unpaid(StatesHand, frozen=True, kw_only=True):
    """The base of the kinds that state a hand as it stood, with its verdict if it had got that far."""

    result: Impersonal[StoredResult | None] = None
    note: Typed[str] = ""


class AgreementChange(StrEnum):
    """How an agreement that was stored came to be opened again."""

    SLIP = "slip"  # undone within seconds
    STATED = "stated"  # the dealer stated that no card was out, and that everyone agreed
    SIGNED = "signed"  # a supervisor signed for it


class Agreed(Unpaid, frozen=True, kw_only=True):
    """The last answer is in. With `reopened`, the answers before it were taken back, and none binds for now."""

    kind = "agreed"
    signing = Signing(Role.SUPERVISOR, "change an agreement")  # the answers themselves need no signature
    reopened: AgreementChange | None = None
    signed: ApprovalProof | None = None

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        is_signed = self.signed or self.reopened is AgreementChange.SIGNED
        return [self.signing.by(actor, self.signed)] if is_signed else []


class FloorCall(Unpaid, frozen=True):
    """The dealer called the floor."""

    kind = "floor-call"
    signing = None


class Approved(Unpaid, frozen=True, kw_only=True):
    """A supervisor approved the hand, or overrode its verdict."""

    kind = "approval"
    signing = Signing(Role.SUPERVISOR, "approve a hand")
    at_podium: bool = False  # so the table has yet to take it up

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return [self.signing.by(actor, self.approval)]


class Parked(Unpaid, frozen=True):
    """The dealer left the hand for the floor to finish."""

    kind = "parked"
    signing = None


class Abandoned(Unpaid, frozen=True):
    """The dealer gave the hand up."""

    kind = "abandoned"
    signing = None


class NoHand(Unpaid, frozen=True):
    """Stands in for a hand, so that a complaint about one that nobody recorded has a number and a history."""

    kind = "no-hand"
    signing = Signing(Role.SUPERVISOR, "open a dispute")


class Settled(StatesHand, frozen=True, kw_only=True):
    """The hand was first paid. It has a reason where the floor finished it."""

    kind = "settled"
    signing = Signing(Role.SUPERVISOR, "finish a hand")  # a dealer's needs no signature
    result: Impersonal[StoredResult]
    reason: Typed[str] = ""
    signed: ApprovalProof | None = None

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return [self.signing.by(actor, self.signed)] if self.signed or self.reason else []

    def may_replace(self, old: Payload | None) -> bool:
        return old is None or (isinstance(old, Unpaid) and not isinstance(old, NoHand))


class Counted(StatesHand, frozen=True, kw_only=True):
    """An uncounted hand was given its amounts."""

    kind = "counted"
    signing = None
    result: Impersonal[StoredResult]

    def may_replace(self, old: Payload | None) -> bool:
        """A count needs no signature, so it may give the missing amounts and the button, and nothing else."""
        if not isinstance(old, Settled | Correction):
            return False
        was, now = old.hand, self.hand
        if was.counted or not now.counted or len(now.middle) != len(was.middle):
            return False
        pots = zip(was.middle, now.middle, strict=True)
        middle = tuple(replace(pot, amount=pot.amount or counted.amount) for pot, counted in pots)
        drop = tuple(replace(each, taken=True) for each in was.deductions)
        return is_copy_of(now, replace(was, middle=middle, deductions=drop, button=was.button or now.button))


class Reversal(StatesHand, frozen=True, kw_only=True):
    """The base of the kinds that take back the figures of the entry that they supersede."""

    reason: Typed[str]
    signed: ApprovalProof
    reverses: BySeat
    sets_aside: Impersonal[tuple[str, ...]] = ()  # the other entries of a conflict

    @property
    def names(self) -> Sequence[Named]:
        return [Named(each) for each in self.sets_aside]


class Correction(Reversal, frozen=True, kw_only=True):
    """The floor paid the hand another way, or the dealer put a slip right."""

    kind = "correction"
    signing = Signing(Role.SUPERVISOR, "correct a hand")
    result: Impersonal[StoredResult]
    pushed: BySeat  # what really went to each seat at the table, with the chips that are held for it
    debts: tuple[StoredDebt, ...]
    by_dealer: bool = False
    held_for: Impersonal[dict[str, dict[int, Decimals]] | None] = None  # whose the held chips are, by dispute
    second: StaffName[str] = ""

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        if self.by_dealer:
            return []
        return [self.signing.by(actor, self.signed), *_second(self.signing, self.second)]

    def may_replace(self, old: Payload | None) -> bool:
        if self.by_dealer:
            is_a_slip = not (self.debts or self.sets_aside or self.held_for)
            return is_a_slip and isinstance(old, Settled) and not old.reason
        return isinstance(old, Settled | Counted | Correction)


class Void(Reversal, frozen=True, kw_only=True):
    """The floor took the hand out of every total."""

    kind = "void"
    signing = Signing(Role.SUPERVISOR, "void a hand")
    result: ClassVar[None] = None
    second: StaffName[str]

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return [self.signing.by(actor, self.signed), self.signing.seconded_by(self.second)]

    def may_replace(self, old: Payload | None) -> bool:
        return isinstance(old, StatesHand)


def _second(signing: Signing, name: str) -> list[SignedName]:
    return [signing.seconded_by(name)] if name else []


# About a hand.


class Flag(Payload, frozen=True):
    """Somebody asked the floor to look at the hand."""

    kind = "flag"
    signing = None
    names = ()
    note: Typed[str]
    calls: bool = False  # the dealer wants a supervisor at the table now


class CallReply(StrEnum):
    """What a supervisor can say to a floor call, short of approving or ruling."""

    ON_MY_WAY = "on-my-way"
    NO = "no"


class CallAnswered(Payload, frozen=True):
    """A supervisor answered a floor call from the podium."""

    kind = "call-answer"
    signing = Signing(Role.SUPERVISOR, "answer a floor call")
    names = ()
    reply: CallReply
    note: Typed[Printable] = ""


class Review(Payload, frozen=True):
    """A supervisor looked at the hand."""

    kind = "review"
    signing = Signing(Role.SUPERVISOR, "review a hand")
    names = ()
    note: Typed[str]


class DisputeStage(StrEnum):
    """How far a dispute has come."""

    OPEN = "open"
    HELD = "held"
    RULED = "ruled"
    APPEALED = "appealed"
    FINAL = "final"


class DisputeOutcome(StrEnum):
    """What a decision made of the payout."""

    STANDS = "stands"
    CORRECTED = "corrected"  # or paid at last, if the hand was unpaid
    WITHDRAWN = "withdrawn"


class DisputeOpened(Payload, frozen=True):
    """A patron complained. The entry's id is the dispute's."""

    kind = "dispute"
    version = 2  # which brought the threshold, and a ruling's outcome
    signing = Signing(Role.SUPERVISOR, "open a dispute")
    names = ()
    stage: Literal["open"]
    summary: Typed[str]
    amount: Decimals
    occurred_at: Impersonal[str]
    seat: SeatNumber | None
    staff: Typed[str]
    witnesses: Typed[str]
    attempts: Typed[str]
    over_threshold: bool
    patron_digest: Impersonal[str]
    threshold: Decimals | None = None  # the room's, on the day

    def __post_init__(self) -> None:
        moment_of(self.occurred_at)


class OfDispute(Payload, frozen=True):
    """The base of the kinds that add to a dispute."""

    dispute: Impersonal[str]

    @property
    def names(self) -> Sequence[Named]:
        return [Named(self.dispute, lambda named: isinstance(named, DisputeOpened), "What it names is no dispute.")]


DECIDING_AN_APPEAL = Signing(Role.MANAGER, "decide an appeal")
_STEPS = {
    DisputeStage.OPEN: DisputeOpened.signing.action,
    DisputeStage.HELD: "hold a pot",
    DisputeStage.RULED: "rule on a dispute",
    DisputeStage.APPEALED: "enter an appeal",
    DisputeStage.FINAL: "make a ruling final",
}


class DisputeAdvanced(OfDispute, frozen=True):
    """A dispute went on to a later stage."""

    kind = "dispute"
    version = DisputeOpened.version
    stage: DisputeStage
    note: Typed[str]
    cite: Typed[str]  # the number of a rule, or whatever was typed in its place
    held: Decimals | None = None  # all that this dispute now holds
    pot: Ordinal | None = None  # the pot that a hold takes its chips from
    seat: SeatNumber | None = None  # or the seat
    keeps_held: bool = False  # otherwise a ruling releases the hold
    outcome: DisputeOutcome | None = None  # None: the ruling is in words alone
    rule: Impersonal[str] = ""  # the rule set's own words for what is cited
    threshold: Decimals | None = None  # the room's, where the dispute was opened without one

    def __post_init__(self) -> None:
        if self.stage is DisputeStage.OPEN:
            raise ValueError("A dispute is opened once")

    @staticmethod
    def signing_at(stage: DisputeStage) -> Signing:
        return Signing(Role.SUPERVISOR, _STEPS[stage])

    @property
    def signing(self) -> Signing:
        return self.signing_at(self.stage)

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        """Once the patron has appealed, the final word is a manager's."""
        steps = (each.stage for each in seen if isinstance(each, DisputeAdvanced) and each.dispute == self.dispute)
        decides_an_appeal = self.stage is DisputeStage.FINAL and DisputeStage.APPEALED in steps
        return [(DECIDING_AN_APPEAL if decides_an_appeal else self.signing).by(actor)]


class Released(OfDispute, frozen=True):
    """Held chips were handed to these seats."""

    kind = "release"
    signing = Signing(Role.SUPERVISOR, "release held chips")
    to: dict[int, Decimals]  # empty: the chips that are nobody's yet went back to the pot
    note: Typed[str] = ""


class DisputeFiled(OfDispute, frozen=True):
    """What the register keeps of a dispute, as it is after a change."""

    kind = "dispute-filing"
    version = 2  # which brought the acknowledgement and the seat
    signing = Signing(Role.SUPERVISOR, "file a dispute's details")
    reported_at: Moment | None = None  # to the regulator
    case_number: Typed[Printable] = ""
    camera: Typed[Printable] = ""
    video_saved: bool = False
    no_video: bool = False  # it is gone, or is not needed
    acknowledged: bool = False  # the patron was told that the room has the complaint
    seat: SeatNumber | None = None  # the patron's, where the complaint gave none


class Erasure(OfDispute, frozen=True):
    """A manager erased a dispute's patron. On another hand that named them, it has no `dispute`."""

    kind = "erasure"
    version = 2  # which brought other hands, and the fields after `seats`
    signing = Signing(Role.MANAGER, "erase a patron's details", also_automatic=True)
    seats: tuple[SeatNumber, ...] = ()  # the patron's seats, as far as anybody knew
    entries: Impersonal[tuple[str, ...] | None] = None  # ids of the entries whose typed text names the patron
    # The hand, dispute and seats of each erasure that has to wait, because money or a dispute there is still open.
    put_off: Impersonal[tuple[tuple[str, str, tuple[SeatNumber, ...]], ...]] = ()
    again: bool = False  # it repeats an erasure in a backup, which may be older than the dispute

    @property
    def names(self) -> Sequence[Named]:
        return super().names if self.dispute and not self.again else ()


class DebtMarked(Payload, frozen=True):
    """One of a correction's debts was collected, paid by the house, written off, or opened again."""

    kind = "debt"
    version = 2  # which brought part payments and write-offs
    signing = Signing(Role.SUPERVISOR, "settle a debt")
    correction: Impersonal[str]
    debt: Annotated[int, Meta(ge=1)]
    state: DebtState
    note: Typed[str]
    amount: Decimals | None = None  # None: all the rest
    second: StaffName[str] = ""

    @property
    def names(self) -> Sequence[Named]:
        def has_the_debt(named: Payload) -> bool:
            return isinstance(named, Correction) and self.debt <= len(named.debts)

        return [Named(self.correction, has_the_debt, "It marks a debt that its correction does not have.")]

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return [self.signing.by(actor), *_second(self.signing, self.second)]


class PlayerNamed(Payload, frozen=True):
    """A supervisor learnt who was in a seat."""

    kind = "player-name"
    signing = Signing(Role.SUPERVISOR, "name a player")
    names = ()
    seat: SeatNumber
    name: PlayerName[Printable]


# About the room.


class OfRoom(Payload, frozen=True):
    """The base of the kinds that are about no hand, and so build on no hand's entries."""

    names = ()


class StaffChange(OfRoom, frozen=True):
    """A person, as they are after a change."""

    kind = "staff"
    version = 2  # which brought auditors
    signing = Signing(Role.MANAGER, "change the staff", room_only=True)
    person: Impersonal[str]
    name: StaffName[str]
    role: Role
    active: bool
    change: Impersonal[str]
    podium_only: bool = False
    pin_expired: bool = False

    def as_person(self) -> Person:
        return Person(self.person, self.name, self.role, self.active, self.podium_only, self.pin_expired)

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return []  # the first manager signs for their own entry, and anybody for a change of their own PIN


class SignIn(OfRoom, frozen=True):
    """A person gave the right PIN."""

    kind = "sign-in"
    is_podium_only = True
    signing = None
    person: Impersonal[str]


class StaffSeen(OfRoom, frozen=True):
    """A table heard that somebody lost a role, so the room can tell that it knew."""

    kind = "staff-seen"
    signing = None
    through: int  # the revision of the last change of staff that it has


class WrongPin(OfRoom, frozen=True):
    """A wrong PIN was tried."""

    kind = "wrong-pin"
    signing = None
    person: Impersonal[str]


class HouseRules(CarriesRules, OfRoom, frozen=True):
    """A manager saved a version of one of the room's rule sets."""

    kind = "house-rules"
    signing = Signing(Role.MANAGER, "change the house rules", room_only=True)


class TableRules(OfRoom, frozen=True, rename={"old": "from", "new": "to", "edition": "version"}):
    """A table took up another rule set."""

    kind = "table-rules"
    signing = Signing(Role.SUPERVISOR, "change a table's rule set", also_automatic=True)
    table: Impersonal[str]
    old: Impersonal[str | None]
    new: Impersonal[str]
    edition: Impersonal[str]


class StoredVariant(StoredForm, frozen=True):
    """A game and its stakes."""

    game: Game
    limit: Limit
    blinds: Annotated[tuple[Decimals, ...], Meta(max_length=10)]
    double_board: bool = False
    triple_board: bool = False
    split: Split = Split.EACH_BOARD

    @property
    def layout(self) -> Layout:
        return Layout.of(self.double_board, self.triple_board, self.split)


class TablePlanned(OfRoom, frozen=True):
    """The podium set a table up."""

    kind = "table-setup"
    version = 2  # which brought more games, and games with several boards
    signing = Signing(Role.SUPERVISOR, "set up a table", also_automatic=True)
    table: Impersonal[Printable]  # as it was enrolled
    name: Impersonal[Printable]  # on its screen and its hands
    games: Annotated[tuple[StoredVariant, ...], Meta(min_length=1, max_length=MOST_GAMES)]
    rules: Impersonal[Printable]
    seats: SeatNumber
    currency: Impersonal[Printable] = ""
    unit: Decimals | None = None
    tournament: bool = False
    time_raked: bool = False


class StoredShift(StoredForm, frozen=True):
    """One of the room's shifts."""

    name: Impersonal[Printable]
    starts: TimeOfDay


class SettingsChange(OfRoom, frozen=True):
    """The room's settings, as they are after a change."""

    kind = "settings"
    signing = Signing(Role.MANAGER, "change the settings", room_only=True, also_automatic=True)
    room: Impersonal[str]
    time_zone: Impersonal[str]
    day_starts: TimeOfDay
    dispute_threshold: Decimals
    lock_after: int
    shifts: tuple[StoredShift, ...] = ()
    second_over: Decimals | None = None
    independent_review: bool = False
    video_days: Annotated[int, Meta(ge=1, le=3650)] = 7
    turned_off: Impersonal[tuple[Printable, ...]] = ()  # of `settings.CONTROLS`. One that was never set is on
    check_page: Impersonal[Annotated[str, Meta(pattern=r"\A(https://[!-\"$-~]{1,192})?\Z")]] = ""
    appeal_to: Impersonal[str] = ""
    acknowledge_within: Minutes | None = None
    report_within: Minutes | None = None
    decide_within: Minutes | None = None


class ShiftClosed(OfRoom, frozen=True):
    """One supervisor closed a shift, and another took over."""

    kind = "close"
    version = 2  # which brought the count of the held chips, and each line's reason and second signer
    is_podium_only = True
    signing = Signing(Role.SUPERVISOR, "close a shift", second=Role.SUPERVISOR, room_only=True)
    close: Close
    incoming: StaffName[Printable]
    signed: ApprovalProof
    note: Typed[Printable] = ""

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return [self.signing.by(actor, self.signed), self.signing.seconded_by(self.incoming, self.signed)]


class Arrival(OfRoom, frozen=True):
    """These entries came after their day was closed, so they are posted on this one."""

    kind = "arrival"
    is_podium_only = True
    signing = None
    entries: Impersonal[tuple[str, ...]]
    day: date


class KeyCertified(OfRoom, frozen=True):
    """This ledger took a new signing key, or with `table`, the room vouched for one of that table's."""

    kind = "signing-key"
    signing = Signing(Role.MANAGER, "replace the signing key", also_automatic=True)
    certificate: Impersonal[Printable]  # as PEM. The private key is in no entry
    table: Impersonal[Printable] = ""
    earlier_lost: Moment | None = None  # from then on, the keys that it replaces may be in other hands
    replaces: Impersonal[tuple[Printable, ...] | None] = None  # their ids. None means the one before


class LogoSet(OfRoom, frozen=True):
    """A manager gave the room's sheets a logo, or took it off."""

    kind = "logo"
    signing = Signing(Role.MANAGER, "change the logo", room_only=True)
    png: Impersonal[tuple[str, ...]]  # in base 64, in pieces, since a text has a limit


class SampleMark(OfRoom, frozen=True):
    """The ledger holds made-up hands."""

    kind = "sample"
    signing = None


class Enrolment(OfRoom, frozen=True):
    """The room enrolled or retired a table."""

    kind = "enrolment"
    signing = Signing(Role.MANAGER, "enrol a table", also_automatic=True, at_the_gate=False)  # an invitation waits
    table: Impersonal[str]
    change: Literal["enrolled", "retired"]
    brought: Impersonal[dict[str, int] | None] = None  # how far each of its chains had come before it joined
    lost: Moment | None = None  # from then on, its signing keys may be in other hands


class SetAside(OfRoom, frozen=True):
    """The room keeps an entry that a table sent, and gives it no effect."""

    kind = "set-aside"
    signing = None
    digest: Impersonal[str]
    station: Impersonal[str]
    sequence: int
    why: Typed[str]


class Excused(OfRoom, frozen=True):
    """An earlier version accepted an entry that would now be set aside. It keeps its effect."""

    kind = "excused"
    signing = None
    digest: Impersonal[str]
    station: Impersonal[str]
    sequence: int
    why: Typed[str]


class HandAlias(OfRoom, frozen=True):
    """A hand came with another hand's id, so the room files it under this one."""

    kind = "namesake"
    signing = None
    alias: Impersonal[str]


class Resolution(OfRoom, frozen=True):
    """A supervisor decided on a fork, or signed for an entry that was set aside."""

    kind = "resolution"
    signing = Signing(Role.SUPERVISOR, "resolve a conflict", room_only=True)
    about: Impersonal[str]  # a digest
    reason: Typed[str]
    counted: bool
    station: Impersonal[str] = ""
    branches: Impersonal[tuple[str, ...]] = ()  # the digests at which the sides of a fork that count begin


class ReplacedLedger(StrEnum):
    """How much a restore could read of the ledger that it replaced."""

    READ = "read"
    PARTLY_READ = "partly-read"
    UNREADABLE = "unreadable"
    NONE = "none"


class Restored(OfRoom, frozen=True):
    """The ledger was put back from a backup."""

    kind = "restore"
    is_podium_only = True
    signing = Signing(Role.MANAGER, "restore over this ledger")
    backup: Typed[Printable]
    kept: Typed[Printable] = ""  # where the replaced ledger now is
    replaced: ReplacedLedger = ReplacedLedger.NONE
    # What the replaced ledger had, and the backup lacks.
    hands_left: Annotated[int, Meta(ge=0)] = 0
    entries_left: Annotated[int, Meta(ge=0)] = 0
    closes_left: Annotated[int, Meta(ge=0)] = 0
    dropped: tuple[DroppedEntry, ...] = ()  # those about hands, or of very many, those that matter most
    # Its later changes that were kept.
    staff_kept: Typed[tuple[Printable, ...]] = ()
    retirements_kept: Impersonal[tuple[Printable, ...]] = ()
    tables_kept: Impersonal[tuple[Printable, ...]] = ()  # that joined after the backup
    erasures_kept: Annotated[int, Meta(ge=0)] = 0
    controls_kept: bool = False

    def signatures(self, actor: str, seen: Sequence[Payload]) -> list[SignedName]:
        return []  # its manager signed in to the ledger that it replaced


class RestoreReviewed(OfRoom, frozen=True):
    """A supervisor signed for a restore."""

    kind = "restore-review"
    signing = Signing(Role.SUPERVISOR, "review a restore")
    restore: Impersonal[Printable]  # its entry's id
    note: Typed[Printable] = ""


# A new kind joins one of these. mypy then names each `match` that must deal with it.
MoneyPayload: TypeAlias = Settled | Counted | Correction | Void
StatementPayload: TypeAlias = Agreed | FloorCall | Approved | Parked | Abandoned | NoHand | MoneyPayload
DisputePayload: TypeAlias = DisputeOpened | DisputeAdvanced | DisputeFiled | Released | Erasure
DebtPayload: TypeAlias = DebtMarked | PlayerNamed
HandPayload: TypeAlias = StatementPayload | Flag | CallAnswered | Review | DisputePayload | DebtPayload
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
