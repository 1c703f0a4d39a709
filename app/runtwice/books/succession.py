"""Whether an entry may follow the history of its hand."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from runtwice.books import payloads
from runtwice.books.agreement import agreement_queries
from runtwice.books.entry import Entry
from runtwice.books.record import record_of
from runtwice.books.staff import ApprovalProof
from runtwice.books.statement import Statement
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.values import cents

NO_SUCH_HAND = "It is about a hand that the ledger does not have."
LONGEST_LEAP = 1_000  # in a hand's revisions. Its writer may have seen entries that were set aside here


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
