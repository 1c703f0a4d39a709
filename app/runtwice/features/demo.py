"""A plainly marked sample ledger, on which a newcomer can try the floor view."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from random import Random

import click

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.entry import GENESIS, Entry, code_of, digest_of, seal
from runtwice.books.listing import Search
from runtwice.books.payloads import AgreementChange, DisputeStage, KnownPayload, SampleMark, Settled
from runtwice.books.proposal import what_if, what_if_pushed
from runtwice.books.record import HandRecord, hand_fields
from runtwice.books.settings import Settings, Shift, write_settings
from runtwice.books.staff import Role, Signer
from runtwice.core.drop import suggested_rake
from runtwice.core.games import FULL_BOARD, Game, Limit, Street
from runtwice.core.hand import Agreement, Deduction, FloorRuling, Hand, MiddlePot, Run, Seat
from runtwice.core.incidents import Incident, IncidentKind
from runtwice.core.language import in_english
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check, settle
from runtwice.features.close.actions import close_shift, draw_up_close, shifts_to_close
from runtwice.features.corrections.actions import post_correction, void_hand
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.disputes.actions import advance_dispute, file_dispute, open_dispute, release_held
from runtwice.features.hands.lookup import find_hand, list_hands
from runtwice.features.hands.recording import (
    approve_hand,
    call_floor,
    flag_hand,
    new_hand_id,
    park_hand,
    record_hand,
    reopen_agreement,
    store_agreement,
)
from runtwice.features.ledger_commands import Output, command
from runtwice.features.options import Audience
from runtwice.features.staff.access import active_staff
from runtwice.formats.input.rule_file import built_in
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain, search, stations
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.receiving import receive

MOST_SAMPLE_HANDS = 1_000_000
_MARK = "sample-"
_SUPERVISOR = Signer("Sample supervisor", Role.SUPERVISOR, None)
_MANAGER = Signer("Sample manager", Role.MANAGER, None)
_INCOMING = Signer("Sample relief", Role.SUPERVISOR, None)
_APART = timedelta(minutes=4)
_DAY_SO_FAR = timedelta(minutes=90)  # at least, so that every trouble is today's
_SHIFTS = "First", "Second", "Third"
_ARGUED_OVER = 0.02  # of the other hands
_TABLES = [
    # game, limit, blinds, chip, time-raked
    (Game.HOLDEM, Limit.NO_LIMIT, (5_00, 10_00), 5_00, False),
    (Game.HOLDEM, Limit.NO_LIMIT, (2_00, 5_00), 1_00, True),
    (Game.OMAHA, Limit.POT_LIMIT, (5_00, 10_00), 5_00, True),
    (Game.HOLDEM, Limit.NO_LIMIT, (10_00, 25_00), 5_00, True),
    (Game.OMAHA_HILO, Limit.POT_LIMIT, (2_00, 5_00), 1_00, True),
    (Game.SHORT_DECK, Limit.NO_LIMIT, (5_00, 10_00), 5_00, True),
]
_SEATS = range(1, 10)


class SampleTable:
    """A made-up table, which writes a chain of its own for a ledger to receive."""

    def __init__(self) -> None:
        self._station, self._sequence, self._previous, self._hands = stations.new_station(), 0, GENESIS, 0

    def settled(self, hand: Hand) -> bytes:
        """The entry that records this hand, at the time when it was played."""
        assert hand.played_at
        with in_english():
            paid = Settled(**hand_fields(hand), result=StoredResult.of(settle(hand)))
        return self.entry(paid, hand.dealer, hand.played_at, hand.id)

    def entry(self, payload: KnownPayload, actor: str, time: datetime, hand_id: str | None = None) -> bytes:
        self._sequence += 1
        self._hands += bool(hand_id)
        entry = Entry(
            station=self._station,
            sequence=self._sequence,
            previous=self._previous,
            id=uuid.uuid4().hex,
            kind=payload.kind,
            version=payload.version,
            hand_id=hand_id,
            number=hand_id and f"{code_of(self._station)}-{self._hands}",
            revision=1,
            supersedes=None,
            actor=actor,
            time=time,
            payload=payload,
        )
        self._previous = digest_of(body := seal(entry))
        return body


def make_demo(ledger: Ledger, hands: int) -> None:
    """Made-up hands, a few minutes apart up to now. The latest have one of each kind of trouble."""
    is_new = not ledger.last_position()
    _mark_as_sample(ledger)
    chance, now = Random(1), datetime.now(UTC)
    dealt = (_dealt(chance, now, ago) for ago in reversed(range(hands)))
    todays = hands
    if is_new:
        hours, table = _hours_around(now), SampleTable()
        todays = min(hands, (now - hours.shift_at(now).starts) // _APART + 1)
        long_before = now - hands * _APART - timedelta(days=2)
        _receive(ledger, [table.entry(write_settings(hours), _MANAGER.name, long_before)])
        if hands > todays:
            _play_until_today(ledger, table, chance, dealt, hands - todays)
    for ago, hand in zip(reversed(range(todays)), dealt, strict=True):
        if ago < len(_TROUBLES):
            _TROUBLES[ago](ledger, hand)
        else:
            record_hand(ledger, hand)


def _hours_around(now: datetime) -> Settings:
    """Settings under which the gaming day has just begun, so that the day before can be closed."""
    hour = Settings().local(now - _DAY_SO_FAR).hour
    shifts = tuple(Shift(name, time((hour + 8 * place) % 24)) for place, name in enumerate(_SHIFTS))
    return Settings(day_starts=time(hour), shifts=shifts)


def _play_until_today(ledger: Ledger, table: SampleTable, chance: Random, dealt: Iterator[Hand], hands: int) -> None:
    """Plays the hands before today's. The last arrives after the close, and a few are argued over today."""
    argued = []

    def in_time() -> Iterator[bytes]:
        for hand in islice(dealt, hands - 1):
            if chance.random() < _ARGUED_OVER:
                argued.append(hand)
            yield table.settled(hand)

    _receive(ledger, in_time())
    _close_yesterday(ledger)
    _receive(ledger, [table.settled(next(dealt))])
    for hand in argued:
        chance.choice([_correction, _upheld])(ledger, hand)


def _receive(ledger: Ledger, bodies: Iterable[bytes]) -> None:
    with ledger.writing() as tx:
        receive(tx, bodies)


def _close_yesterday(ledger: Ledger) -> None:
    ended = min(shifts_to_close(ledger), key=lambda shift: shift.ends)
    close_shift(ledger, _SUPERVISOR, _INCOMING, draw_up_close(ledger, ended), "A quiet shift.")


def _dealt(chance: Random, now: datetime, ago: int) -> Hand:
    hand = sample_hand(chance)
    while ago < len(_TROUBLES) and not (_later_boards_matter(hand) and _pot_total(hand) > Settings().dispute_threshold):
        hand = sample_hand(chance)
    return replace(hand, id=_MARK + new_hand_id(), played_at=now - ago * _APART, note="Sample hand: not real play.")


def _pot_total(hand: Hand) -> Cents:
    return sum(pot.amount for pot in check(hand).pots)


def _later_boards_matter(hand: Hand) -> bool:
    """Whether the first board alone would pay differently, so that there is something to argue over."""
    return settle(hand).won != settle(_on_first_board(hand)).won


def _on_first_board(hand: Hand) -> Hand:
    return replace(hand, floor=FloorRuling(_SUPERVISOR.name, first_board=True))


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
    post_correction(ledger, _SUPERVISOR, what_if(record, _on_first_board(record.hand)), "The first board alone counts.")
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


def _released(ledger: Ledger, hand: Hand) -> None:
    record = _disputed(ledger, hand, "Says the main pot was miscounted.")
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.HELD, "Waiting for the camera.", pot=1)
    advance_dispute(ledger, _SUPERVISOR, record.id, DisputeStage.RULED, "The count was right.")
    release_held(ledger, _SUPERVISOR, record.id, note="Handed back at the table.")


def _owing(ledger: Ledger, hand: Hand) -> HandRecord:
    record = record_hand(ledger, hand)
    proposal = what_if(record, _on_first_board(record.hand))
    return post_correction(ledger, _SUPERVISOR, proposal, "The camera shows no yes to a second board.")


def _half_of_the_debt(record: HandRecord) -> Cents:
    """Half of the first debt, in whole dollars unless it is too small for that."""
    amount = record.debts[0].amount
    return amount // 200 * 100 or amount // 2


def _part_paid(ledger: Ledger, hand: Hand) -> None:
    record = _owing(ledger, hand)
    record = name_player(ledger, _SUPERVISOR, record.id, record.debts[0].debtor, "Sample debtor")
    note = "The rest on Friday."
    settle_debt(ledger, _SUPERVISOR, record, 1, DebtState.COLLECTED, note, amount=_half_of_the_debt(record))


def _given_up(ledger: Ledger, hand: Hand) -> None:
    record = _owing(ledger, hand)
    note, half = "The player has left.", _half_of_the_debt(record)
    record = settle_debt(ledger, _SUPERVISOR, record, 1, DebtState.PAID_BY_HOUSE, note, amount=half, second=_MANAGER)
    settle_debt(ledger, _MANAGER, record, 1, DebtState.WRITTEN_OFF, "The winner waives the rest.")


def _drop_differs(ledger: Ledger, hand: Hand) -> None:
    record_hand(ledger, replace(hand, deductions=(Deduction(10_00),)))


def _incident(ledger: Ledger, hand: Hand) -> None:
    record_hand(ledger, replace(hand, incidents=(Incident(IncidentKind.MISSED_BURN, run=2),)))


def _changed_agreement(ledger: Ledger, hand: Hand) -> None:
    store_agreement(ledger, hand)
    reopen_agreement(ledger, hand, AgreementChange.SIGNED, _SUPERVISOR, "One player had not heard the question.")
    record_hand(ledger, hand)


def _reported(ledger: Ledger, hand: Hand) -> None:
    complaint = Complaint("Says a card was swapped.", _pot_total(hand), staff=hand.dealer)
    record = open_dispute(ledger, _SUPERVISOR, record_hand(ledger, hand).id, complaint)
    camera = f"{hand.table}, overhead"
    file_dispute(ledger, _SUPERVISOR, record.id, reported_at=datetime.now(UTC), case_number="SAMPLE-1", camera=camera)


def _entered_twice(ledger: Ledger, hand: Hand) -> None:
    before = list_hands(ledger, Search(until=hand.played_at), limit=1)
    same = find_hand(ledger, before[0].id).hand if before else hand
    record_hand(ledger, replace(same, id=hand.id, played_at=hand.played_at))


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
    _entered_twice,
    _released,
    _part_paid,
    _given_up,
    _drop_differs,
    _incident,
    _changed_agreement,
    _reported,
]


def sample_hand(chance: Random, tables: int = len(_TABLES)) -> Hand:
    """A payable all-in with all its cards, and with no id or time."""
    table = chance.randrange(tables)
    game, limit, blinds, chip, time_raked = _TABLES[table % len(_TABLES)]
    deck = chance.sample(game.deck, len(game.deck))
    street = chance.choice([Street.PREFLOP, Street.FLOP, Street.FLOP, Street.TURN, Street.TURN])
    *live, folded = chance.sample(_SEATS, chance.choice([3, 3, 3, 4, 4, 5]))

    seats = [
        Seat(
            seat,
            name=f"Player {chr(ord('A') + seat - 1)}{table + 1}",
            put_in=chance.randint(8, 160) * blinds[1] + chance.randint(0, 4) * chip,
            all_in=True,
            cards=tuple(deck.pop() for _ in range(game.hole_cards)),
        )
        for seat in live
    ]
    seats.append(Seat(folded, put_in=chance.randint(1, 6) * blinds[1], folded=True))
    runs = chance.choice([1, 2, 2, 2, 2, 2 if street is Street.PREFLOP else 3])
    hand = Hand(
        rules=built_in("wsop-2026"),
        game=game,
        limit=limit,
        blinds=blinds,
        time_raked=time_raked,
        unit=chip,
        currency="$",
        button=chance.choice(_SEATS),
        board=tuple(deck.pop() for _ in range(street.cards_out)),
        runs=tuple(Run(tuple(deck.pop() for _ in range(FULL_BOARD - street.cards_out))) for _ in range(runs)),
        seats=tuple(sorted(seats, key=lambda seat: seat.seat)),
        agreement=Agreement(runs, tuple(sorted(live)))
        if runs > 1
        else Agreement(2, tuple(sorted(live[1:])), (live[0],)),
        table=f"Table {table + 1}",
        dealer=f"Dealer {401 + table * 2 + chance.randrange(3):04}",
    )
    return hand if time_raked else replace(hand, deductions=suggested_rake(hand, check(hand).pots))


@command(Audience.NEWCOMERS, "--db sample.db")
@click.option(
    "--db", required=True, metavar="PATH", help="A new file. Never the default ledger, which is for real hands."
)
@click.option("--hands", type=click.IntRange(1, MOST_SAMPLE_HANDS), default=200, show_default=True)
def demo_command(db: str, hands: int) -> Output:
    """Make a sample ledger with disputes and corrections, to try the floor view on.

    With 40 hands or more it also has a past close and a late entry.
    """
    with open_ledger(db) as ledger:
        make_demo(ledger, hands)
    made = f'Made {hands:,} sample hands. Open them with: runtwice floor --db "{ledger.location}"'
    return Output({"db": ledger.location, "hands": hands}, made)
