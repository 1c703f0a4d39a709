"""The questions that every entry is asked, whether it is recorded, synced, imported, restored or verified."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from runtwice.books import payloads
from runtwice.books.agreement import agreement_queries
from runtwice.books.bounds import out_of_bounds
from runtwice.books.debts import stored_amounts
from runtwice.books.entry import Entry, base_of
from runtwice.books.payloads import Approved, Counted, MoneyPayload, Reversal, Settled, StatementPayload
from runtwice.books.record import Statement, record_of
from runtwice.books.signatures import StaffHistory, signatures_on
from runtwice.books.staff import ApprovalProof
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.values import cents

AT_THE_END = 2**62  # the position of an entry that is not stored yet
NO_SUCH_HAND = "It is about a hand that the ledger does not have."
LONGEST_LEAP = 1_000  # in a hand's revisions. Its writer may have seen entries that were set aside here


class Ground(Enum):
    """Why an entry is objected to."""

    UNBALANCED = auto()  # which no version has accepted
    UNREADABLE = auto()
    UNSOUND = auto()
    INCOMPLETE = auto()  # it builds on an entry that may be on its way
    DOUBT = auto()  # it counts, and comes up for review


class Objection(NamedTuple):
    """What is wrong with an entry, in words that are stored with it."""

    ground: Ground
    words: str


class Admission:
    """Asks the questions. `staff` is called only for an entry that is signed, since few are."""

    def __init__(self, staff: Callable[[], StaffHistory], *, has_forks: bool) -> None:
        self._staff, self._has_forks = staff, has_forks

    def objection(
        self,
        entry: Entry,
        body: bytes,
        earlier: Sequence[Entry],
        later: Sequence[Entry] = (),
        position: int = AT_THE_END,
    ) -> Objection | None:
        """The gravest. `earlier` and `later` are the other entries of its hand, by their arrival."""
        known = {each.id: each for each in (*earlier, *later)}
        if isinstance(entry.payload, MoneyPayload):
            old = known[entry.supersedes].payload if entry.supersedes in known else None
            if words := imbalance(entry.payload, old if isinstance(old, StatementPayload) else None):
                return Objection(Ground.UNBALANCED, words)
        if words := next(chain(out_of_bounds(entry, body), out_of_turn(entry, known) if entry.hand_id else ()), ""):
            return Objection(Ground.UNSOUND, words)
        if objection := self._to_its_own_word(entry, earlier, later):
            return objection
        queries = list(self._staff().queries(entry, position)) if any(signatures_on(entry)) else []
        if words := next((each.words for each in queries if each.is_certain), ""):
            return Objection(Ground.UNSOUND, words)
        if entry.hand_id and (words := lacks_an_entry(entry, known)):
            return Objection(Ground.INCOMPLETE, words)
        return Objection(Ground.DOUBT, queries[0].words) if queries else None

    def _to_its_own_word(self, entry: Entry, earlier: Sequence[Entry], later: Sequence[Entry]) -> Objection | None:
        # The two sides of a fork bear one station's name, and neither knew of the other.
        if not earlier or self._has_forks or not isinstance(paid := entry.payload, Settled):
            return None
        own = [each for each in earlier if base_of(each.station) == base_of(entry.station)]
        if any(isinstance(each.payload, MoneyPayload) for each in own):
            return Objection(Ground.UNSOUND, "Its station had already paid this hand.")
        own += [each for each in (*earlier, *later) if isinstance(each.payload, Approved) and each not in own]
        words = breach_of_agreement(entry, paid, own)
        # The podium's approval may be on its way, on another chain.
        return Objection(Ground.INCOMPLETE if paid.hand.floor else Ground.UNSOUND, words) if words else None


def imbalance(payload: MoneyPayload, superseded: StatementPayload | None) -> str:
    """How an entry does not balance, if it does not. It reads the figures as stored, and settles nothing again."""
    if payload.result and not _adds_up(payload.hand, payload.result):
        return "Its payouts do not add up to the money on the table."
    if not isinstance(superseded, MoneyPayload):
        return ""
    if isinstance(payload, Counted) and not _keeps_the_winners(superseded.result, payload.result):
        return "It is not a count of the shares that it supersedes."
    paid = superseded.result.pushes if superseded.result else {}
    if isinstance(payload, Reversal) and stored_amounts(payload.reverses) != paid:
        return "It does not reverse the figures of the entry that it supersedes."
    return ""


def _keeps_the_winners(shared: StoredResult | None, counted: StoredResult) -> bool:
    """A count needs no signature, so it must not be a correction by another name."""
    winners = {(pot.pot, won.run, won.seat) for pot in (shared.shares if shared else ()) for won in pot.awards}
    paid = {(pot.pot, won.run, won.seat) for pot in counted.pots for won in pot.awards}
    return bool(winners) and counted.paid and paid <= winners


def _adds_up(hand: StoredHand, result: StoredResult) -> bool:
    if not hand.counted:
        whole = (sum(Fraction(each.share) for each in pot.awards) == 1 for pot in result.shares)
        return bool(result.shares) and all(whole) and not result.pots and not any(cents(s.won) for s in result.seats)
    won = Counter({each.seat: cents(each.won) for each in result.seats})
    for pot in result.pots:
        left = cents(pot.amount)
        for award in pot.awards:
            amount = cents(award.amount)
            left -= amount
            won[award.seat] -= amount
        if left:
            return False
    paid_out = sum(result.pushes.values()) + sum(cents(pot.deducted) for pot in result.pots)
    return paid_out == hand.total and not any(won.values())


def builds_on(entry: Entry) -> list[str]:
    """The ids of the entries that it names."""
    named = [entry.supersedes] if entry.supersedes else []
    match said := entry.payload:
        case payloads.Reversal():
            named += said.sets_aside
        case payloads.DisputeAdvanced() | payloads.DisputeFiled() | payloads.Released() | payloads.Erasure():
            named.append(said.dispute)
        case payloads.DebtMarked():
            named.append(said.correction)
    return named


def lacks_an_entry(entry: Entry, known: Mapping[str, Entry]) -> str:
    """What it needs that the hand does not have. That may yet come, on another chain."""
    if not all(each in known for each in builds_on(entry)):
        return "It builds on an entry that the hand does not have."
    if isinstance(said := entry.payload, payloads.DisputeAdvanced) and said.held:  # its count may be on its way
        totals = (each.payload.hand.total for each in known.values() if isinstance(each.payload, payloads.StatesHand))
        if cents(said.held) > max(totals, default=cents(said.held)):
            return "It holds more than was on the table."
    if not isinstance(said, payloads.StatesHand):
        is_stated = any(isinstance(each.payload, payloads.StatesHand) for each in known.values())
        return "" if is_stated else NO_SUCH_HAND
    if isinstance(said, payloads.Settled) and said.approval is ApprovalProof.PIN and not said.signed:
        approved = (each.payload for each in known.values() if isinstance(each.payload, payloads.Approved))
        if not any((each.approval, each.hand.floor) == (said.approval, said.hand.floor) for each in approved):
            return "It claims an approval by PIN that the hand does not have."
    return ""


def out_of_turn(entry: Entry, known: Mapping[str, Entry]) -> Iterator[str]:
    """As far as the entries that it names are `known`."""
    named = [known[each] for each in builds_on(entry) if each in known]
    if any(each.revision >= entry.revision for each in named):
        yield "It builds on an entry that comes after it."
    before = [each.revision for each in known.values() if each.revision < entry.revision]
    if entry.revision > max(before, default=0) + LONGEST_LEAP:
        yield "Its revision is far beyond its hand's."
    old = known.get(entry.supersedes or "")
    match said := entry.payload:
        case payloads.Settled() | payloads.Counted() | payloads.Correction() | payloads.Void():
            if (old or not entry.supersedes) and not _may_replace(said, old.payload if old else None):
                yield f"A {entry.kind} entry cannot take the place of {f'a {old.kind} entry' if old else 'nothing'}."
        case _ if entry.supersedes:
            yield f"A {entry.kind} entry takes the place of no other."
        case payloads.DebtMarked() if named:
            correction = named[0].payload
            if not isinstance(correction, payloads.Correction) or said.debt > len(correction.debts):
                yield "It marks a debt that its correction does not have."
        case _ if not all(isinstance(each.payload, payloads.DisputeOpened) for each in named):
            yield "What it names is no dispute."


def _may_replace(payload: payloads.MoneyPayload, old: object) -> bool:
    match payload:
        case payloads.Settled():
            return old is None or isinstance(old, payloads.Unpaid)
        case payloads.Counted():
            return isinstance(old, payloads.Settled | payloads.Correction) and _is_count_of(payload.hand, old.hand)
        case payloads.Correction() if payload.by_dealer:
            is_a_slip = not (payload.debts or payload.sets_aside or payload.held_for)
            return is_a_slip and isinstance(old, payloads.Settled) and not old.reason
        case payloads.Correction():
            return isinstance(old, payloads.Settled | payloads.Counted | payloads.Correction)
    return isinstance(old, payloads.StatesHand)


def _is_count_of(counted: StoredHand, old: StoredHand) -> bool:
    """It needs no signature, so it may give the missing amounts and the button, and nothing else."""
    if old.counted or not counted.counted or len(counted.middle) != len(old.middle):
        return False
    middle = tuple(
        replace(was, amount=was.amount or now.amount) for was, now in zip(old.middle, counted.middle, strict=True)
    )
    drop = tuple(replace(each, taken=True) for each in old.deductions)
    return counted == replace(old, middle=middle, deductions=drop, button=old.button or counted.button)


def breach_of_agreement(entry: Entry, said: payloads.Settled, own: Sequence[Entry]) -> str:
    """`own` are the entries on the hand that its station knew of."""
    record = record_of(own)
    if said.signed or not (record and record.agreement) or _keeps_to(said.hand, record.agreement.payload.hand):
        return ""
    paid = Statement(entry, said)
    try:
        list(agreement_queries(record, paid.hand, said.result.read()))
    except RunTwiceError as error:
        return f"It breaks the hand's agreement. {error.problems[0].message}"
    return ""


def _keeps_to(hand: StoredHand, agreed: StoredHand) -> bool:
    """The usual case, which needs neither hand to be built."""
    live, then = ([seat.seat for seat in each.seats if not seat.folded] for each in (hand, agreed))
    return not hand.floor and (live, hand.agreement, len(hand.runs)) == (then, agreed.agreement, len(agreed.runs))
