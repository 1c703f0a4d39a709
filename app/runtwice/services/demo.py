"""A plainly marked sample ledger, on which a newcomer can try the floor view."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.listing import Search
from runtwice.books.payloads import DisputeStage, SampleMark
from runtwice.books.proposal import what_if, what_if_pushed
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.core.hand import Agreement, FloorRuling, Hand, MiddlePot, Run
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check, settle
from runtwice.ledger.store import chain, search, stations
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import active_staff
from runtwice.services.corrections import post_correction, void_hand
from runtwice.services.disputes import advance_dispute, open_dispute
from runtwice.services.recording import (
    approve_hand,
    call_floor,
    flag_hand,
    new_hand_id,
    park_hand,
    record_hand,
    store_agreement,
)
from runtwice.services.sample_hands import sample_hand

MOST_SAMPLE_HANDS = 1_000_000

_MARK = "sample-"
_SUPERVISOR = Signer("Sample supervisor", Role.SUPERVISOR, None)
_MANAGER = Signer("Sample manager", Role.MANAGER, None)
_APART = timedelta(minutes=4)


def make_demo(ledger: Ledger, hands: int, seed: int = 1) -> None:
    """Made-up hands, a few minutes apart up to now. The latest have one of each kind of trouble."""
    _mark_as_sample(ledger)
    chance, now = Random(seed), datetime.now(UTC)
    for ago in reversed(range(hands)):
        hand = sample_hand(chance)
        while ago < len(_TROUBLES) and not _later_boards_matter(hand):
            hand = sample_hand(chance)
        hand = replace(hand, id=_MARK + new_hand_id(), played_at=now - ago * _APART, note="Sample hand: not real play.")
        if ago < len(_TROUBLES):
            _TROUBLES[ago](ledger, hand)
        elif chance.random() < 0.02:
            chance.choice([_correction, _upheld])(ledger, hand)
        else:
            record_hand(ledger, hand)


def _later_boards_matter(hand: Hand) -> bool:
    """Else there is nothing to override or argue over."""
    return settle(hand).won != settle(replace(hand, floor=FloorRuling(_SUPERVISOR.name, first_board=True))).won


def _mark_as_sample(ledger: Ledger) -> None:
    with ledger.writing() as tx:
        marked = chain.room_entries(tx, SampleMark)
        if any(not marked or not listing.id.startswith(_MARK) for listing in search.every(tx, Search())):
            raise RunTwiceError(
                "real-ledger", "This ledger holds real hands. Give the sample a new file.", ledger.location
            )
        if active_staff(tx) or stations.authority(tx):
            message = "This ledger has staff or belongs to a room. Give the sample a new file."
            raise RunTwiceError("real-ledger", message, ledger.location)
        if not marked:
            chain.append(tx, SampleMark(), "")


def _disputed(ledger: Ledger, hand: Hand, summary: str) -> HandRecord:
    record = record_hand(ledger, hand)
    seat = min(hand.live, key=lambda seat: record.really_pushed[seat.seat])
    complaint = Complaint(summary, seat.put_in, None, seat.seat, hand.dealer, attempts="The dealer counted it again.")
    return open_dispute(ledger, _SUPERVISOR, record.id, complaint, Patron("Sample patron", "patron@example.com"))


def _correction(ledger: Ledger, hand: Hand) -> None:
    record = _disputed(ledger, hand, "Says the chips went to the wrong seat.")
    pushed = record.really_pushed
    short = max(pushed, key=pushed.__getitem__)
    over = next(seat.seat for seat in hand.live if seat.seat != short)
    pushed[short] -= hand.blinds[1] * 2
    pushed[over] += hand.blinds[1] * 2
    advance_dispute(
        ledger, _SUPERVISOR, record.id, DisputeStage.RULED, "The camera shows a stack pushed to the wrong seat."
    )
    proposal = what_if_pushed(record, pushed)
    post_correction(ledger, _SUPERVISOR, proposal, "A stack was pushed to the wrong seat.", {1: DebtState.COLLECTED})


def _first_board(ledger: Ledger, hand: Hand) -> None:
    record = _disputed(ledger, hand, "Says he never agreed to a second board.")
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.RULED, "No clear yes was heard.", cite="WSOP 210")
    proposal = what_if(record, replace(record.hand, floor=FloorRuling(_SUPERVISOR.name, first_board=True)))
    post_correction(ledger, _SUPERVISOR, proposal, "The first board alone counts.")
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.APPEALED, "The other seat heard a yes.")


def _upheld(ledger: Ledger, hand: Hand) -> None:
    record = _disputed(ledger, hand, "Says the odd chip was his.")
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.RULED, "Paid as the rule says.", cite="WSOP 217")
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.FINAL)


def _held(ledger: Ledger, hand: Hand) -> None:
    record = _disputed(ledger, hand, "Says he was short-paid.")
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.HELD, "Waiting for the camera.")


def _override(ledger: Ledger, hand: Hand) -> None:
    record_hand(ledger, approve_hand(ledger, replace(hand, check_down=True), _SUPERVISOR, "It was only table talk."))


def _void(ledger: Ledger, hand: Hand) -> None:
    void_hand(ledger, _SUPERVISOR, _MANAGER, record_hand(ledger, hand), "Entered twice.")


def _flag(ledger: Ledger, hand: Hand) -> None:
    flag_hand(ledger, record_hand(ledger, hand).id, hand.dealer, "A player asks to see the count.")


def _floor_call(ledger: Ledger, hand: Hand) -> None:
    agreement = Agreement(2, tuple(seat.seat for seat in hand.live[1:]))
    call_floor(ledger, replace(hand, agreement=agreement, runs=(Run(), Run())), "One player will not answer.")


def _parked(ledger: Ledger, hand: Hand) -> None:
    park_hand(ledger, replace(hand, action_pending=True), "The boards were dealt too early.")


def _with_no_count(hand: Hand) -> Hand:
    seats = tuple(replace(seat, put_in=0, dead=0) for seat in hand.live)
    return replace(hand, seats=seats, middle=tuple(MiddlePot(None, pot.seats) for pot in check(hand).pots))


def _uncounted(ledger: Ledger, hand: Hand) -> None:
    record_hand(ledger, _with_no_count(hand))


def _left_agreed(ledger: Ledger, hand: Hand) -> None:
    store_agreement(ledger, replace(_with_no_count(hand), runs=(Run(),) * len(hand.runs)))


_TROUBLES: list[Callable[[Ledger, Hand], None]] = [
    _correction,
    _held,
    _floor_call,
    _override,
    _first_board,
    _void,
    _flag,
    _parked,
    _upheld,
    _uncounted,
    _left_agreed,
]
