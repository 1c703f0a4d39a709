"""What the table stores: settled hands, floor calls, approvals, and hands parked, abandoned or flagged."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from runtwice.books.payloads import Abandoned, Approved, Flag, FloorCall, HandPayload, Parked, Settled
from runtwice.books.proposal import without_half_dealt_cards
from runtwice.books.record import HandRecord
from runtwice.books.staff import ApprovalProof, Role, Signer
from runtwice.books.statement import hand_fields
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.language import in_english
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import check, settle
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store import chain, search
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.services.access import approval_by, require
from runtwice.services.hands import hand_called
from runtwice.services.typed_input import storable, typed


class NotPayable(RunTwiceError):
    """A hand that its verdict stops, so that nothing was stored."""

    def __init__(self, result: Result) -> None:
        super().__init__("not-payable", " ".join(f"{each.message} ({each.cite})" for each in result.reasons))
        self.result = result


def new_hand_id() -> str:
    """A draft has its id from the start, so that a double tap or a retry posts once."""
    return uuid.uuid4().hex


def record_hand(ledger: Ledger, hand: Hand, earlier_dealers: Sequence[str] = ()) -> HandRecord:
    """Settles and stores a hand, and returns once it is on disk. The same hand again changes nothing."""
    hand = _identified(hand)
    with ledger.writing() as tx:
        record = chain.hand_record(tx, hand.id)
        if record and record.original and _same_hand(hand, record.original.hand):
            return record
        _refuse_if_closed(record)
        if record is None and search.ids_called(tx, hand.id):
            # It would be stored a second time, and from then on answer to the first one's number.
            raise RunTwiceError("id-taken", "This is the number of a stored hand. To change it, correct it.", "id")
        hand = _timed(hand, record)
        with in_english():
            result = settle(hand)
        if not result.paid:
            raise NotPayable(settle(hand))
        stated = hand_fields(hand, _approval(hand, record), [typed(name, "dealer") for name in earlier_dealers])
        entry = chain.append(tx, Settled(**stated, result=StoredResult.of(result)), hand.dealer, hand.id)
        return HandRecord([*(record.entries if record else ()), entry])


def call_floor(ledger: Ledger, hand: Hand, note: str = "", earlier_dealers: Sequence[str] = ()) -> HandRecord:
    """Stores the hand as it stands, finished or not."""
    return _store_unpaid(ledger, FloorCall, hand, note, earlier_dealers)


def park_hand(ledger: Ledger, hand: Hand, note: str = "", earlier_dealers: Sequence[str] = ()) -> HandRecord:
    """Leaves the hand unpaid for the floor to finish, so that the next can start."""
    return _store_unpaid(ledger, Parked, hand, note, earlier_dealers)


def abandon_hand(ledger: Ledger, hand: Hand, note: str = "", earlier_dealers: Sequence[str] = ()) -> HandRecord:
    return _store_unpaid(ledger, Abandoned, hand, note, earlier_dealers)


def approve_hand(ledger: Ledger, hand: Hand, by: Signer, reason: str, *, first_board: bool = False) -> Hand:
    """A supervisor approves or overrides the verdict. Returns the hand with the approval on it."""
    ruling = FloorRuling(by.name, typed(reason, "reason", required=True), first_board)
    hand = _identified(replace(hand, floor=ruling))
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "approve a hand")
        record = chain.hand_record(tx, hand.id)
        _refuse_if_closed(record)
        approved = Approved(**hand_fields(_timed(hand, record), approval_by(by)), result=_verdict(hand))
        chain.append(tx, approved, by.name, hand.id)
    return hand


def flag_hand(ledger: Ledger, name: str, dealer: str = "", note: str = "") -> HandRecord:
    """Asks the floor to look at a hand that is already stored. Anyone may."""
    with ledger.writing() as tx:
        record = hand_called(tx, name)
        flag = Flag(typed(note, "note"))
        return record if record.entries[-1].payload == flag else add_to(tx, record, flag, typed(dealer, "dealer"))


def add_to(
    tx: Transaction, record: HandRecord, payload: HandPayload, actor: str, supersedes: str | None = None
) -> HandRecord:
    return HandRecord([*record.entries, chain.append(tx, payload, actor, record.id, supersedes)])


def _store_unpaid(
    ledger: Ledger, kind: type[FloorCall | Parked | Abandoned], hand: Hand, note: str, earlier_dealers: Sequence[str]
) -> HandRecord:
    hand = _identified(hand)
    with ledger.writing() as tx:
        record = chain.hand_record(tx, hand.id)
        _refuse_if_closed(record)
        hand = _timed(hand, record)
        stated = hand_fields(hand, _approval(hand, record), [typed(name, "dealer") for name in earlier_dealers])
        payload = kind(**stated, result=_verdict(hand), note=typed(note, "note"))
        if record and record.current.payload == payload:
            return record
        entry = chain.append(tx, payload, hand.dealer, hand.id)
        return HandRecord([*(record.entries if record else ()), entry])


def _identified(hand: Hand) -> Hand:
    hand = storable(hand)
    return hand if hand.id else replace(hand, id=new_hand_id())


def _timed(hand: Hand, record: HandRecord | None) -> Hand:
    return replace(hand, played_at=hand.played_at or (record and record.hand.played_at) or datetime.now(UTC))


def _refuse_if_closed(record: HandRecord | None) -> None:
    if record and record.rivals:
        raise RunTwiceError("id-taken", f"Hand {record.number} has this id, and is already {record.status}.", "id")


def _same_hand(given: Hand, stored: Hand) -> bool:
    """A retry may leave out the time, list the seats in another order, or come after its rule file changed."""
    if given.rules.name != stored.rules.name or sorted(given.seats, key=repr) != sorted(stored.seats, key=repr):
        return False
    return (
        replace(given, rules=stored.rules, seats=stored.seats, played_at=given.played_at or stored.played_at) == stored
    )


def _verdict(hand: Hand) -> StoredResult | None:
    try:
        with in_english():
            return StoredResult.of(check(without_half_dealt_cards(hand)))
    except RunTwiceError:
        return None


def _approval(hand: Hand, record: HandRecord | None) -> ApprovalProof | None:
    """By PIN only if the ledger holds that approval, for these very amounts and answers."""
    if hand.floor is None:
        return None
    given = [each for each in record.statements if isinstance(each.payload, Approved)] if record else []
    by_pin = any(each.approval is ApprovalProof.PIN and _at_stake(each.hand) == _at_stake(hand) for each in given)
    return ApprovalProof.PIN if by_pin else ApprovalProof.STATED


def _at_stake(hand: Hand) -> object:
    seats = sorted((seat.seat, seat.put_in, seat.dead, seat.all_in, seat.folded) for seat in hand.seats)
    return seats, hand.middle, hand.agreement, hand.game, hand.rules, hand.floor
