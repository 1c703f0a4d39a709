"""What the controls go by: the amount that counts against the room's limit, and who has ruled on a hand."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from runtwice.books import payloads
from runtwice.books.debts import Debt, nets, paid_by_the_house, staked_as, written_off
from runtwice.books.disputes import Dispute
from runtwice.books.entry import Entry
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord, Statement, pushes
from runtwice.books.second_thoughts import chips_moved
from runtwice.core.hand import Hand
from runtwice.core.money import Cents

ANY_AMOUNT = 2**62  # what may move when an uncounted pot changes hands


def correction_size(record: HandRecord, hand: Hand, due: Mapping[int, Cents], pushed: Mapping[int, Cents]) -> Cents:
    """The size of a correction: the most that a payout, a debt or the drop moves by it.

    It is also measured from the last figures that needed no more signing, so that small steps add up.
    """
    if not record.rivals:
        return 0  # to finish a hand is no correction
    last_signed = [each for each in record.lineage(record.current) if not _by_one_person(each)][-1:]
    return max(moved for old in (*record.rivals, *last_signed) for moved in _moves(record, old, hand, due, pushed))


def _by_one_person(statement: Statement) -> bool:
    return isinstance(statement.payload, payloads.Correction) and not statement.payload.second


def _moves(
    record: HandRecord, old: Statement, hand: Hand, due: Mapping[int, Cents], pushed: Mapping[int, Cents]
) -> Iterator[Cents]:
    yield chips_moved(old.hand.dropped_by_kind, hand.dropped_by_kind)
    if old.result is None or (old.hand.currency and old.hand.currency != hand.currency):
        yield hand.total  # all of it comes into totals that it was not in
    elif old.hand.counted:
        was_due = pushes(old.result)
        was_pushed = record.pushed_by(old) if isinstance(old.payload, payloads.Correction) else was_due
        was_up, up = nets(staked_as(old.hand, hand), was_due), nets(hand, due)
        yield chips_moved(was_due, due)
        yield chips_moved(was_pushed, pushed)
        yield chips_moved(_short(was_up, was_pushed), _short(up, pushed))


def _short(up: Mapping[int, Cents], pushed: Mapping[int, Cents]) -> dict[int, Cents]:
    """How much each seat is short of what it should be up. The debts change by as much as this does."""
    return {seat: up.get(seat, 0) - pushed.get(seat, 0) for seat in {*up, *pushed}}


def given_up(record: HandRecord, before: Iterable[Debt], after: Iterable[Debt]) -> Cents:
    """All that the house has paid or written off on the hand once these debts are so marked, if that adds to it."""
    old, new = list(before), list(after)
    kinds = paid_by_the_house, written_off
    if all(kind(new) <= kind(old) for kind in kinds):
        return 0
    return sum(kind(record.custody.every_debt) + kind(new) - kind(old) for kind in kinds)


def under_review(record: HandRecord) -> set[str]:
    """The people who have ruled since the hand's last review, or if nobody has, all who ever ruled on it."""
    reviews = [place for place, entry in enumerate(record.entries) if isinstance(entry.payload, payloads.Review)]
    return _rulers(record.entries[max(reviews, default=0) :]) or _rulers(record.entries)


def disputed(record: HandRecord, dispute: Dispute) -> set[str]:
    """The people who ruled on the hand before the complaint, or once there is an appeal, before that."""
    last = max(place for place, entry in enumerate(record.entries) if _contests(entry, dispute))
    return _rulers(record.entries[:last])


def _contests(entry: Entry, dispute: Dispute) -> bool:
    if isinstance(step := entry.payload, payloads.DisputeAdvanced):
        return step.dispute == dispute.id and step.stage is DisputeStage.APPEALED
    return entry.id == dispute.id


def _rulers(entries: Sequence[Entry]) -> set[str]:
    return {name for entry in entries for name in _ruled_by(entry)}


def _ruled_by(entry: Entry) -> Iterable[str]:
    if entry.moves_house_money:
        return [entry.actor]
    match said := entry.payload:
        case payloads.Settled():
            rulings = said.hand.floor, *(incident.ruling for incident in said.hand.incidents)
            return [*([entry.actor] if said.reason else []), *(each.by for each in rulings if each)]
        case payloads.Approved() | payloads.Void() | payloads.Correction(by_dealer=False):
            return [entry.actor]
        case payloads.Agreed() if said.signed:
            return [entry.actor]
        case payloads.DisputeAdvanced() if said.stage is DisputeStage.RULED:
            return [entry.actor]
    return []
