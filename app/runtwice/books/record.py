"""All that the ledger knows of one hand, read from its entries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import combinations, dropwhile
from typing import NamedTuple, TypedDict, assert_never

import msgspec

from runtwice.books import payloads
from runtwice.books.custody import Custody, is_move, missed
from runtwice.books.debts import HOUSE, stored_amounts
from runtwice.books.disputes import Dispute, disputes_in
from runtwice.books.entry import Entry, in_order
from runtwice.books.erasure import erased_seats, withheld
from runtwice.books.payloads import HandPayload, MoneyPayload, StatementPayload
from runtwice.books.staff import ApprovalProof
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.result import Result
from runtwice.core.rule_set import RuleSet
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.rules import write_rules


class Statement:
    """One version of a hand. Its `Hand` and `Result` are built only when asked for: lists and exports need neither."""

    def __init__(self, entry: Entry, payload: StatementPayload) -> None:
        self.entry, self.payload = entry, payload
        self.approval, self.earlier_dealers = payload.approval, payload.earlier_dealers

    @cached_property
    def hand(self) -> Hand:
        return self.payload.hand.read(self.payload.rule_set)

    @cached_property
    def result(self) -> Result | None:
        """What was paid; for an unpaid hand, the verdict if it had got that far."""
        return self.payload.result.read() if self.payload.result else None


class HandFields(TypedDict):
    """The fields that every payload which states a hand has."""

    hand: StoredHand
    rules: msgspec.Raw
    approval: ApprovalProof | None
    earlier_dealers: tuple[str, ...]


def hand_fields(hand: Hand, approval: ApprovalProof | None = None, earlier_dealers: Sequence[str] = ()) -> HandFields:
    stored, rules = StoredHand.of(hand), rules_field(hand.rules)
    return {"hand": stored, "rules": rules, "approval": approval, "earlier_dealers": tuple(earlier_dealers)}


def rules_field(rules: RuleSet) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(write_rules(rules)))


def pushes(result: Result) -> dict[int, Cents]:
    """All that goes to each seat: its return and its winnings."""
    return {payout.seat: payout.returned + payout.won for payout in result.seats}


class CallState(NamedTuple):
    """The last time that the floor was called to a hand."""

    entry: Entry
    note: str
    is_about_play: bool  # false for a call between hands, which only asks that somebody comes
    answer: Entry | None = None  # the floor's last word

    @property
    def is_open(self) -> bool:
        """Whether the table still waits for the floor."""
        said = self.answer and self.answer.payload
        is_coming = isinstance(said, payloads.CallAnswered) and said.reply is payloads.CallReply.ON_MY_WAY
        return self.answer is None or (is_coming and self.is_about_play)


def _call_among(entries: Iterable[Entry]) -> CallState | None:
    """The last floor call. None if there was none, or the hand has been closed since."""
    call: CallState | None = None
    for entry in entries:
        match said := entry.payload:
            case payloads.FloorCall() | payloads.Flag(calls=True):
                about_play = isinstance(said, payloads.FloorCall) and bool(said.hand.seats)
                if call and call.is_open:  # the table only brings it up to date
                    call = call._replace(note=said.note or call.note, is_about_play=about_play)
                else:
                    call = CallState(entry, said.note, about_play)
            case payloads.Settled() | payloads.Parked() | payloads.Abandoned() | payloads.Void():
                call = None
            case _ if call and _is_from_the_floor(said):
                call = call._replace(answer=entry)
    return call


def _is_from_the_floor(said: object) -> bool:
    if isinstance(said, payloads.Agreed):
        return bool(said.signed)
    if isinstance(said, payloads.Correction):
        return not said.by_dealer
    return isinstance(said, payloads.CallAnswered | payloads.Approved | payloads.Review | payloads.DisputePayload)


class Status(StrEnum):
    """Where a hand stands."""

    AGREED = "agreed"
    FLOOR_CALL = "floor-call"
    PARKED = "parked"
    ABANDONED = "abandoned"
    NO_HAND = "no-hand"  # a dispute about something that was not recorded
    UNCOUNTED = "uncounted"
    SETTLED = "settled"
    CORRECTED = "corrected"
    VOID = "void"


PAID = (Status.UNCOUNTED, Status.SETTLED, Status.CORRECTED)  # the chips were pushed


class Concern(StrEnum):
    """Why a hand needs a supervisor, the most pressing first."""

    FLOOR_CALL = "floor-call"
    PARKED = "parked"
    CONFLICT = "conflict"
    TWO_PLACES = "two-places"  # each moved chips before it had heard from the other
    HELD = "held"
    OPEN_DISPUTE = "open-dispute"
    UNREPORTED = "unreported"  # a dispute has reached the room's threshold
    FLAGGED = "flagged"
    OVERRIDE = "override"
    HOUSE_MONEY = "house-money"
    OVERLAP = "overlap"  # a debt may be for chips that were held
    DEBT = "debt"
    UNFINISHED = "unfinished"  # agreed, with no result yet


class HandRecord:
    """One hand's entries, in an order that needs no clock, and what follows from them.

    What an erasure withholds is in no record, so nothing that reads one can show it.
    """

    def __init__(self, entries: Iterable[Entry], known_views: dict[str, Custody] | None = None) -> None:
        sealed = in_order(entries)
        self.entries = withheld(sealed)
        # Nearly every hand has no erasure, and `withheld` then gives back the same list.
        self.erased_seats = set[int]() if self.entries is sealed else erased_seats(sealed)
        self.id = self.entries[0].hand_id or ""
        self.number = self.entries[0].number or ""
        self.statements = [Statement(e, e.payload) for e in self.entries if isinstance(e.payload, StatementPayload)]
        self.payments = [each for each in self.statements if isinstance(each.payload, MoneyPayload)]
        replaced = {each.entry.supersedes for each in self.payments}
        for each in self.payments:
            if isinstance(each.payload, payloads.Reversal):
                replaced.update(each.payload.sets_aside)
        # More than one is a conflict: stations that were apart each changed the hand. The first counts meanwhile.
        self.rivals = [each for each in self.payments if each.entry.id not in replaced]
        self.current = self.rivals[0] if self.rivals else self.statements[-1]
        self.original = next((each for each in self.payments if isinstance(each.payload, payloads.Settled)), None)
        self.corrections = [each for each in self.payments if isinstance(each.payload, payloads.Correction)]
        self.status = _status_after(self.current.payload)
        if self.status is Status.AGREED and any(isinstance(e.payload, payloads.FloorCall) for e in self.statements):
            self.status = Status.FLOOR_CALL  # the players may answer while the floor is on its way
        self.views = _writers_views(self.entries, {} if known_views is None else known_views)
        self.custody = self.custody_under(self.current)
        self.debts, self.debts_by_entry = self.custody.debts, self.custody.debts_by_entry
        self.disputes = disputes_in(self.entries, self.custody.held)

    @property
    def is_in_conflict(self) -> bool:
        """Whether the hand was changed in two places, and nobody has yet chosen which change stands."""
        return len(self.rivals) > 1

    @cached_property
    def moved_in_two_places(self) -> list[Entry]:
        """The entries that moved chips unaware of one another, until the floor has dealt with them together."""

        def is_dealt_with(one: Entry, other: Entry) -> bool:
            reversals = sum(isinstance(each.payload, payloads.Reversal) for each in (one, other))
            later = [each.payload for each in self.entries if {one.id, other.id} <= {*(each.follows or ())}]
            if reversals == 2:
                return True  # they are rivals, which is a conflict
            if reversals and any(isinstance(each, payloads.Reversal) for each in later):
                return True  # the debts were worked out again from both
            debts_miss_one = reversals and isinstance(self.current.payload, payloads.Correction)
            return not debts_miss_one and any(isinstance(each, payloads.Review) for each in later)

        moves = list(filter(is_move, self.entries))
        apart = [(one, other) for one, other in combinations(moves, 2) if missed(other, one)]
        ids = {each.id for pair in apart if not is_dealt_with(*pair) for each in pair}
        return [each for each in moves if each.id in ids]

    @property
    def has_doubtful_debts(self) -> bool:
        """Whether its correction may have been worked out without a hold or a payment."""
        return self.custody.overlap or self.correction_missed_a_move

    @property
    def correction_missed_a_move(self) -> bool:
        return isinstance(self.current.payload, payloads.Correction) and self.current.entry in self.moved_in_two_places

    def lineage(self, last: Statement) -> list[Statement]:
        """The payments from the first to this one. The losing side of a conflict is not among them."""
        unseen = {each.entry.id: each for each in self.payments}
        lineage, wanted = [], last.entry.id
        while statement := unseen.pop(wanted, None):
            lineage.append(statement)
            wanted = statement.entry.supersedes or ""
        return lineage[::-1]

    def custody_under(self, standing: Statement, *later: Entry) -> Custody:
        """The holds and debts if this version of the hand stands, and these `later` entries are added."""
        return Custody([*self.entries, *later], [each.entry.id for each in self.lineage(standing)], self.views)

    def custody_after(self, step: payloads.DisputeAdvanced) -> Custody:
        """The holds and debts as they would be after this step in a dispute."""
        new = msgspec.structs.replace(self.entries[-1], id="", payload=step)
        return self.custody_under(self.current, new)

    def payout_before(self, dispute: Dispute) -> Result | None:
        """The payout that was corrected over this dispute, if there was one and it differs from today's."""
        since = dropwhile(lambda entry: entry.id != dispute.id, self.entries)
        first = next((each for each in since if isinstance(each.payload, payloads.Correction)), None)
        was = next((each.result for each in self.payments if first and each.entry.id == first.supersedes), None)
        if not (dispute.corrected and was and self.decided) or was.counted != self.decided.counted:
            return None
        return None if (pushes(was), was.shares) == (pushes(self.decided), self.decided.shares) else was

    @property
    def hand(self) -> Hand:
        """The hand as last corrected."""
        return self.current.hand

    @property
    def counts(self) -> bool:
        """Whether it goes into totals."""
        return self.status in PAID

    @property
    def has_no_pot(self) -> bool:
        """Whether nothing can be paid on it any more, so that the floor says whose any held chips are."""
        return self.status in (Status.VOID, Status.NO_HAND)

    @property
    def paid(self) -> Result | None:
        """The amounts that stand. None for a hand that is void, uncounted, or was never paid."""
        return self.decided if self.status is not Status.UNCOUNTED else None

    @property
    def decided(self) -> Result | None:
        """As `paid`, but for an uncounted hand it is the shares."""
        return self.current.result if self.counts else None

    @property
    def agreement(self) -> Statement | None:
        """The entry that binds the players, if one does."""
        agreed = [(each, each.payload) for each in self.statements if isinstance(each.payload, payloads.Agreed)]
        return agreed[-1][0] if agreed and not agreed[-1][1].reopened else None

    @property
    def at_the_table(self) -> Statement | None:
        """The hand as the chips moved: as first paid, or as it was then counted or put right by the dealer."""
        standing = self.lineage(self.current)  # of two counts made apart, only the one that was kept
        later = [each for each in self.payments if _tells_what_moved(each.payload) and each in standing]
        return later[-1] if later else self.original

    @property
    def overridden(self) -> bool:
        """Whether it was first paid because the floor said so, and not on the verdict alone."""
        if self.original is None:
            return False
        floor, result = self.original.payload.hand.floor, self.original.payload.result
        return bool(floor and (floor.first_board or (result and result.reasons)))

    @property
    def held(self) -> Cents:
        return sum(each.amount for each in self.custody.held)

    @property
    def owed(self) -> Cents:
        return sum(debt.outstanding for debt in self.debts)

    @property
    def names(self) -> dict[int, str]:
        """The seats' names, as entered or as a supervisor has learnt since."""
        names = {seat.seat: seat.name for seat in self.current.payload.hand.seats}
        entered: dict[int, str] = {}
        learnt: dict[int, tuple[str, str]] = {}  # the name that the seat had then, and the one that it was given
        for entry in self.entries:
            if isinstance(said := entry.payload, payloads.StatesHand):
                entered = {seat.seat: seat.name for seat in said.hand.seats}
            elif isinstance(said, payloads.PlayerNamed):
                learnt[said.seat] = entered.get(said.seat, ""), said.name
        # Whichever came later stands: the name that was learnt, or a correction of the seat's name.
        names |= {seat: name for seat, (then, name) in learnt.items() if names.get(seat, "") in ("", then)}
        return {seat: name for seat, name in names.items() if name}

    @property
    def really_pushed(self) -> dict[int, Cents]:
        """What went to each seat, or is held for it: as first settled, unless a correction says otherwise."""
        return self.pushed_by(self.current)

    def pushed_by(self, statement: Statement) -> dict[int, Cents]:
        if isinstance(statement.payload, payloads.Correction):
            pushed = Counter(stored_amounts(statement.payload.pushed))
            if statement in self.rivals:
                custody = self.custody if statement is self.current else self.custody_under(statement)
                pushed.update({seat: more for seat, more in custody.unforeseen.items() if more and seat != HOUSE})
            return dict(pushed)
        moved = statement if isinstance(statement.payload, payloads.Counted) else self.at_the_table
        return moved.payload.result.pushes if moved and moved.payload.result else {}

    @property
    def unseen(self) -> list[Entry]:
        """The entries since the floor last looked at the hand."""
        unseen: list[Entry] = []
        for entry in self.entries:
            if isinstance(entry.payload, HandPayload):
                unseen = [] if _floor_has_looked(entry.payload) else [*unseen, entry]
        return unseen

    @property
    def house_money_to_review(self) -> list[Entry]:
        """The entries that have moved the house's money, and that no review has seen."""
        waiting: list[Entry] = []
        for entry in self.entries:
            if isinstance(entry.payload, payloads.Review):
                waiting = [each for each in waiting if missed(entry, each)]
            elif entry.moves_house_money:
                waiting.append(entry)
        return waiting

    @cached_property
    def call(self) -> CallState | None:
        return _call_among(self.entries)

    @property
    def call_unanswered(self) -> bool:
        """Whether the floor was called, and has decided nothing on the hand since."""
        return self.call is not None and self.call.is_open

    @cached_property
    def concerns(self) -> tuple[Concern, ...]:
        unseen = [entry.payload for entry in self.unseen]
        applies = {
            Concern.FLOOR_CALL: self.status is Status.FLOOR_CALL or self.call_unanswered,
            Concern.PARKED: self.status is Status.PARKED,
            Concern.CONFLICT: self.is_in_conflict,
            Concern.TWO_PLACES: bool(self.moved_in_two_places),
            Concern.HELD: self.held > 0,
            Concern.OPEN_DISPUTE: any(dispute.is_open for dispute in self.disputes),
            Concern.UNREPORTED: any(dispute.unreported for dispute in self.disputes),
            # A correction that is unseen is a dealer's, and needs no flag from the table to come up.
            Concern.FLAGGED: any(isinstance(each, payloads.Flag | payloads.Correction) for each in unseen),
            Concern.OVERRIDE: self.overridden and any(isinstance(each, payloads.Settled) for each in unseen),
            Concern.HOUSE_MONEY: bool(self.house_money_to_review),
            Concern.OVERLAP: self.custody.overlap,
            Concern.DEBT: self.owed > 0,
            Concern.UNFINISHED: self.status is Status.AGREED,
        }
        return tuple(concern for concern, holds in applies.items() if holds)


def _writers_views(entries: Sequence[Entry], known: dict[str, Custody]) -> dict[str, Custody]:
    """By the id of each move that missed another, the custody that its writer had. `known` saves making one twice."""
    views = {}
    for place, entry in enumerate(entries):
        if is_move(entry) and any(missed(entry, each) for each in entries[:place]):
            seen = [*(each for each in entries[:place] if not missed(entry, each)), entry]
            if any(isinstance(each.payload, StatementPayload) for each in seen):
                views[entry.id] = known[entry.id] = known.get(entry.id) or HandRecord(seen, known).custody
    return views


def _status_after(payload: StatementPayload) -> Status:
    match payload:
        case payloads.Settled() | payloads.Correction() if not payload.hand.counted:
            return Status.UNCOUNTED
        case payloads.Settled() | payloads.Counted():
            return Status.SETTLED
        case payloads.Correction():
            return Status.CORRECTED
        case payloads.Void():
            return Status.VOID
        case payloads.Agreed():
            return Status.AGREED
        case payloads.FloorCall() | payloads.Approved():
            return Status.FLOOR_CALL
        case payloads.Parked():
            return Status.PARKED
        case payloads.Abandoned():
            return Status.ABANDONED
        case payloads.NoHand():
            return Status.NO_HAND
    assert_never(payload)


def _tells_what_moved(payload: StatementPayload) -> bool:
    return isinstance(payload, payloads.Counted) or (isinstance(payload, payloads.Correction) and payload.by_dealer)


def _floor_has_looked(payload: HandPayload) -> bool:
    """Whether this entry answers the flags and the override before it."""
    match payload:
        case payloads.Settled():
            return bool(payload.reason)
        case payloads.Correction():
            return not payload.by_dealer
        case payloads.Void() | payloads.Review() | payloads.DisputeOpened() | payloads.DisputeAdvanced():
            return True
        case payloads.Unpaid() | payloads.Counted() | payloads.Flag() | payloads.Erasure() | payloads.DebtMarked():
            return False
        case payloads.Released() | payloads.DisputeFiled() | payloads.PlayerNamed() | payloads.CallAnswered():
            return False
    assert_never(payload)


def record_of(entries: Iterable[Entry]) -> HandRecord | None:
    """The hand that these entries make. None until one of them states it: in a sync, a note may come first."""
    found = list(entries)
    return HandRecord(found) if any(isinstance(entry.payload, StatementPayload) for entry in found) else None
