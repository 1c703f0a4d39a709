"""The questions that every entry is asked, whether it is recorded, synced, imported, restored or verified."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from runtwice.books import payloads
from runtwice.books.agreement import refuse_unsigned_change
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
from runtwice.formats.stored.values import cents, is_copy_of

AT_THE_END = 2**62  # the position of an entry that is not stored yet
NO_SUCH_HAND = "It is about a hand that the ledger does not have."
LONGEST_LEAP = 1_000  # in a hand's revisions. Its writer may have seen entries that were set aside here


class Ground(Enum):
    """Why an entry is objected to."""

    UNBALANCED = auto()  # its money does not add up, which no version has ever accepted
    UNREADABLE = auto()
    UNSOUND = auto()
    INCOMPLETE = auto()  # it builds on an entry that may be on its way
    DOUBT = auto()  # it counts, and comes up for review


class Objection(NamedTuple):
    """What is wrong with an entry, in words that are stored with it."""

    ground: Ground
    words: str


class Admission:
    """The gate that every entry passes. `staff` is called only for an entry that is signed, since few are."""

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
        """The gravest objection to the entry, if any. Its hand's other entries arrived `earlier` or `later`."""
        known = {each.id: each for each in (*earlier, *later)}
        if isinstance(entry.payload, MoneyPayload):
            old = known[entry.supersedes].payload if entry.supersedes in known else None
            if words := _imbalance(entry.payload, old if isinstance(old, StatementPayload) else None):
                return Objection(Ground.UNBALANCED, words)
        if words := next(chain(out_of_bounds(entry, body), _out_of_turn(entry, known) if entry.hand_id else ()), ""):
            return Objection(Ground.UNSOUND, words)
        if objection := self._against_its_own_entries(entry, earlier, later):
            return objection
        signing = entry.payload.signing
        is_signed = signing and signing.at_the_gate and signatures_on(entry)
        queries = list(self._staff().queries(entry, earlier, position)) if is_signed else []
        if words := next((each.words for each in queries if each.is_certain), ""):
            return Objection(Ground.UNSOUND, words)
        if entry.hand_id and (words := lacks_an_entry(entry, known)):
            return Objection(Ground.INCOMPLETE, words)
        return Objection(Ground.DOUBT, queries[0].words) if queries else None

    def _against_its_own_entries(
        self, entry: Entry, earlier: Sequence[Entry], later: Sequence[Entry]
    ) -> Objection | None:
        # The two sides of a fork bear one station's name, and neither knew of the other.
        if not earlier or self._has_forks or not isinstance(paid := entry.payload, Settled):
            return None
        own = [each for each in earlier if base_of(each.station) == base_of(entry.station)]
        if any(isinstance(each.payload, MoneyPayload) for each in own):
            return Objection(Ground.UNSOUND, "Its station had already paid this hand.")
        own += [each for each in (*earlier, *later) if isinstance(each.payload, Approved) and each not in own]
        words = _breach_of_agreement(entry, paid, own)
        # The podium's approval may be on its way, on another chain.
        return Objection(Ground.INCOMPLETE if paid.hand.floor else Ground.UNSOUND, words) if words else None


def _imbalance(payload: MoneyPayload, superseded: StatementPayload | None) -> str:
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
    """Whether a count pays only the seats that had won. It needs no signature, so it must correct nothing."""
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
    superseded = [entry.supersedes] if entry.supersedes else []
    return [*superseded, *(each.id for each in entry.payload.names), *(entry.follows or ())]


def lacks_an_entry(entry: Entry, known: Mapping[str, Entry]) -> str:
    """Says what the entry needs that its hand lacks, if anything. That may yet come, on another chain."""
    if not all(each in known for each in builds_on(entry)):
        return "It builds on an entry that the hand does not have."
    stated = [each.payload for each in known.values() if isinstance(each.payload, payloads.StatesHand)]
    if isinstance(said := entry.payload, payloads.DisputeAdvanced) and said.held:  # its count may be on its way
        is_limited = stated and not any(isinstance(each, payloads.NoHand) for each in stated)
        if is_limited and cents(said.held) > max(each.hand.total for each in stated):
            return "It holds more than was on the table."
    if not isinstance(said, payloads.StatesHand):
        return "" if stated else NO_SUCH_HAND
    if isinstance(said, payloads.Settled) and said.approval is ApprovalProof.PIN and not said.signed:
        by_pin = (each for each in stated if isinstance(each, Approved) and each.approval is ApprovalProof.PIN)
        if not any(is_copy_of(said.hand.floor, each.hand.floor) for each in by_pin):
            return "It claims an approval by PIN that the hand does not have."
    return ""


def _out_of_turn(entry: Entry, known: Mapping[str, Entry]) -> Iterator[str]:
    """Says how the entry does not follow from its hand's `known` entries. One that is missing is not judged."""
    named = [known[each] for each in builds_on(entry) if each in known]
    if any(each.revision >= entry.revision for each in named):
        yield "It builds on an entry that comes after it."
    before = [each.revision for each in known.values() if each.revision < entry.revision]
    if entry.revision > max(before, default=0) + LONGEST_LEAP:
        yield "Its revision is far beyond its hand's."
    old = known.get(entry.supersedes or "")
    if entry.supersedes and not isinstance(entry.payload, MoneyPayload):
        yield f"A {entry.kind} entry takes the place of no other."
    elif (old or not entry.supersedes) and not entry.payload.may_replace(old.payload if old else None):
        yield f"A {entry.kind} entry cannot take the place of {f'a {old.kind} entry' if old else 'nothing'}."
    for each in entry.payload.names:
        if each.id in known and not each.fits(known[each.id].payload):
            yield each.otherwise


def _breach_of_agreement(entry: Entry, said: payloads.Settled, own: Sequence[Entry]) -> str:
    """Says how a payment breaks the agreement among its station's `own` entries, if it does."""
    record = record_of(own)
    if said.signed or not (record and record.agreement) or _keeps_to(said.hand, record.agreement.payload.hand):
        return ""
    paid = Statement(entry, said)
    try:
        refuse_unsigned_change(record, paid.hand, said.result.read())
    except RunTwiceError as error:
        return f"It breaks the hand's agreement. {error.problems[0].message}"
    return ""


def _keeps_to(hand: StoredHand, agreed: StoredHand) -> bool:
    """A quick test that a hand was paid as agreed, which spares building both hands."""
    live, then = ([seat.seat for seat in each.seats if not seat.folded] for each in (hand, agreed))
    return not hand.floor and (live, hand.agreement, len(hand.runs)) == (then, agreed.agreement, len(agreed.runs))
