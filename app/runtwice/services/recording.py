"""What the table stores: settled hands, floor calls, approvals, and hands parked, abandoned or flagged."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from runtwice.books.entry import EntryKind
from runtwice.books.proposal import without_half_dealt_cards
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.books.statement import ApprovalProof, Statement, state
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import check, settle
from runtwice.ledger.store import chain, search
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.services.access import approval_by, require
from runtwice.services.hands import hand_called
from runtwice.services.typed_input import storable, typed


class NotPayable(RunTwiceError):
    """The verdict stops the hand, so nothing was stored."""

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
        result = settle(hand)
        if not result.paid:
            raise NotPayable(result)
        payload = state(hand, result, _approval(hand, record), [typed(name, "dealer") for name in earlier_dealers])
        entry = chain.append(tx, EntryKind.SETTLED, hand.dealer, payload, hand.id)
        return HandRecord([*(record.entries if record else ()), entry])


def call_floor(ledger: Ledger, hand: Hand, note: str = "", earlier_dealers: Sequence[str] = ()) -> HandRecord:
    """Stores the hand as it stands, finished or not."""
    return _store_unpaid(ledger, EntryKind.FLOOR_CALL, hand, note, earlier_dealers)


def park_hand(ledger: Ledger, hand: Hand, note: str = "", earlier_dealers: Sequence[str] = ()) -> HandRecord:
    """Leaves the hand unpaid for the floor to finish, so that the next can start."""
    return _store_unpaid(ledger, EntryKind.PARKED, hand, note, earlier_dealers)


def abandon_hand(ledger: Ledger, hand: Hand, note: str = "", earlier_dealers: Sequence[str] = ()) -> HandRecord:
    return _store_unpaid(ledger, EntryKind.ABANDONED, hand, note, earlier_dealers)


def approve_hand(ledger: Ledger, hand: Hand, by: Signer, reason: str, *, first_board: bool = False) -> Hand:
    """A supervisor approves or overrides the verdict. Returns the hand with the floor's word on it."""
    ruling = FloorRuling(by.name, typed(reason, "reason", required=True), first_board)
    hand = _identified(replace(hand, floor=ruling))
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "approve a hand")
        record = chain.hand_record(tx, hand.id)
        _refuse_if_closed(record)
        payload = state(_timed(hand, record), _verdict(hand), approval_by(by))
        chain.append(tx, EntryKind.APPROVAL, by.name, payload, hand.id)
    return hand


def flag_hand(ledger: Ledger, name: str, dealer: str = "", note: str = "") -> HandRecord:
    """Asks the floor to look at a hand that is already stored. Anyone may."""
    with ledger.writing() as tx:
        record = hand_called(tx, name)
        if record.entries[-1].kind is EntryKind.FLAG and record.entries[-1].payload["note"] == note:
            return record
        return add_to(tx, record, EntryKind.FLAG, typed(dealer, "dealer"), {"note": typed(note, "note")})


def add_to(tx: Transaction, record: HandRecord, kind: EntryKind, actor: str, payload: dict[str, object]) -> HandRecord:
    return HandRecord([*record.entries, chain.append(tx, kind, actor, payload, record.id)])


def _store_unpaid(ledger: Ledger, kind: EntryKind, hand: Hand, note: str, earlier_dealers: Sequence[str]) -> HandRecord:
    hand = _identified(hand)
    with ledger.writing() as tx:
        record = chain.hand_record(tx, hand.id)
        _refuse_if_closed(record)
        hand = _timed(hand, record)
        payload = state(hand, _verdict(hand), _approval(hand, record), [typed(n, "dealer") for n in earlier_dealers])
        payload["note"] = typed(note, "note")
        if record and (record.current.entry.kind, record.current.entry.payload) == (kind, payload):
            return record
        entry = chain.append(tx, kind, hand.dealer, payload, hand.id)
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


def _verdict(hand: Hand) -> Result | None:
    try:
        return check(without_half_dealt_cards(hand))
    except RunTwiceError:
        return None


def _approval(hand: Hand, record: HandRecord | None) -> ApprovalProof | None:
    """By PIN only if the ledger holds that approval, for these very amounts and answers."""
    if hand.floor is None:
        return None
    given: list[Statement] = (
        [each for each in record.statements if each.entry.kind is EntryKind.APPROVAL] if record else []
    )
    by_pin = any(each.approval is ApprovalProof.PIN and _at_stake(each.hand) == _at_stake(hand) for each in given)
    return ApprovalProof.PIN if by_pin else ApprovalProof.STATED


def _at_stake(hand: Hand) -> object:
    seats = sorted((seat.seat, seat.put_in, seat.dead, seat.all_in, seat.folded) for seat in hand.seats)
    return seats, hand.middle, hand.agreement, hand.game, hand.rules, hand.floor
