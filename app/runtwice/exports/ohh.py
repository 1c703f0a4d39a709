"""Open Hand History 1.4.7 (.ohh), for trackers."""

from collections.abc import Iterable, Iterator
from datetime import UTC
from decimal import Decimal
from itertools import count
from typing import BinaryIO

import msgspec

from runtwice import __version__
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.games import MOST_SEATS, Game, Kind, Limit
from runtwice.core.hand import DeductionKind, Hand, Seat
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import Problem
from runtwice.core.result import Result
from runtwice.exports.replayable import boards_paid, exportable, matched
from runtwice.formats.input.fields import Document

SPEC_VERSION = "1.4.7"

_BET_TYPES = {Limit.NO_LIMIT: "NL", Limit.POT_LIMIT: "PL", Limit.FIXED_LIMIT: "FL"}
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
_NO_CURRENCY = "XXX"  # in ISO 4217
_STREETS = {"Flop": slice(0, 3), "Turn": slice(3, 4), "River": slice(4, 5)}
_encoder = msgspec.json.Encoder(decimal_format="number")  # so that no amount passes through a float


def write_ohh(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    left_out: list[Problem] = []
    for record, result in exportable(records, _why_not, left_out):
        out.write(_encoder.encode({"ohh": _hand(record, result, room)}) + b"\n\n")
    return left_out


def _why_not(hand: Hand, _result: Result) -> str | None:
    if hand.game is Game.SHORT_DECK:
        return "Open Hand History has no short deck."
    if hand.kind is Kind.TOURNAMENT:
        return "Open Hand History needs a tournament's buy-in and structure, which are not recorded."
    return None if hand.button else "Open Hand History needs the button, which was not entered."


def _hand(record: HandRecord, result: Result, room: LedgerInfo) -> Document:
    hand = record.hand
    small_blind, big_blind = (0, 0, *hand.blinds[:2])[-2:]
    code = hand.currency.upper()
    return {
        "spec_version": SPEC_VERSION,
        "site_name": room.settings.room or "RunTwice",
        "network_name": "RunTwice",
        "internal_version": __version__,
        "tournament": False,
        "game_number": record.number,
        "start_date_utc": f"{(hand.played_at or record.entries[0].time).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "table_name": hand.table,
        "game_type": "OmahaHiLo" if hand.game.is_hilo else "Omaha" if hand.game.is_omaha else "Holdem",
        "bet_limit": {"bet_type": _BET_TYPES[hand.limit], "bet_cap": 0},
        "table_size": MOST_SEATS,
        "currency": code if len(code) == 3 and code.isalpha() else _CURRENCIES.get(code, _NO_CURRENCY),
        "dealer_seat": hand.button,
        "small_blind_amount": _money(small_blind),
        "big_blind_amount": _money(big_blind),
        "ante_amount": 0,
        "flags": ["Run_It_Twice", "Observed"] if boards_paid(hand, result) > 1 else ["Observed"],
        "players": [
            {"id": each.seat, "seat": each.seat, "name": each.name or f"Seat {each.seat}"}
            | {"starting_stack": _money(each.put_in + each.dead)}
            for each in hand.seats
        ]
        + _the_button_alone(hand),
        "rounds": [{"id": number} | each for number, each in enumerate(_rounds(hand, result))],
        "pots": list(_pots(hand, result)),
    }


def _the_button_alone(hand: Hand) -> list[Document]:
    """`dealer_seat` must be a player's, also where that seat put nothing in and so was not entered."""
    if any(each.seat == hand.button for each in hand.seats):
        return []
    return [
        {
            "id": hand.button,
            "seat": hand.button,
            "name": f"Seat {hand.button}",
            "starting_stack": 0,
            "is_sitting_out": True,
        }
    ]


def _rounds(hand: Hand, result: Result) -> Iterator[Document]:
    numbers = count(1)

    def act(seat: Seat, action: str, amount: Cents = 0, **more: object) -> Document:
        keys = {"action_number": next(numbers), "player_id": seat.seat, "action": action}
        return keys | {"amount": _money(amount), "is_allin": False} | more

    totals = matched(hand, result)
    actions = [act(seat, "Post Dead", seat.dead) for seat in hand.seats if seat.dead]
    actions += [
        act(seat, "Post Ante", total, is_allin=seat.all_in and total == seat.put_in)
        for seat in hand.seats
        if (total := totals[seat.seat])
    ]
    yield {"street": "Preflop", "actions": actions + [act(seat, "Fold") for seat in hand.seats if seat.folded]}

    for run, board in enumerate(hand.full_boards[: boards_paid(hand, result)], 1):
        shared = hand.shared_by(run)
        first_with_them = run == 1 or shared != hand.shared_by(run - 1)
        for street, cards in _STREETS.items():
            if board[cards] and (first_with_them or not shared[cards]):
                yield {"street": street, "cards": list(map(str, board[cards])), "actions": []}

    shown = [
        act(seat, "Mucks Cards") if seat.mucked else act(seat, "Shows Cards", cards=list(map(str, seat.cards)))
        for seat in hand.live
        if seat.mucked or seat.cards
    ]
    yield {"street": "Showdown", "actions": shown}


def _pots(hand: Hand, result: Result) -> Iterator[Document]:
    """A pot's amount includes what was deducted, and its winners are not told apart by run."""
    fees = [each for each in hand.deductions if not each.taken]
    unplaced = sum(each.amount for each in fees if each.kind is DeductionKind.JACKPOT and each.pot is None)
    for pot in result.pots:
        named = [each for each in fees if each.pot == pot.number]
        placed = min(unplaced, pot.deducted - sum(each.amount for each in named))
        unplaced -= placed
        jackpot = placed + sum(each.amount for each in named if each.kind is DeductionKind.JACKPOT)
        yield {
            "number": pot.number - 1,
            "amount": _money(pot.amount + pot.deducted),
            "rake": _money(pot.deducted - jackpot),
            "jackpot": _money(jackpot),
            "player_wins": [
                {"player_id": seat, "win_amount": _money(sum(each.amount for each in pot.awards if each.seat == seat))}
                for seat in dict.fromkeys(award.seat for award in pot.awards)
            ],
        }


def _money(amount: Cents) -> Decimal:
    return Decimal(decimal(amount))
