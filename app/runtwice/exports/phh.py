"""Poker Hand History (.phhs). It has no runouts, so each run is a hand of its own, played for its share."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import BinaryIO

import tomli_w

from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.awards import clockwise
from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD, MOST_SEATS, Game
from runtwice.core.hand import Hand
from runtwice.core.money import Cents, decimal, divide
from runtwice.core.problems import Problem
from runtwice.core.result import Result
from runtwice.core.terms import terms_of
from runtwice.exports.replayable import boards_paid, exportable, matched
from runtwice.features.hands.record_json import whole_record
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain

VARIANTS = {Game.HOLDEM: "NT", Game.OMAHA: "PO", Game.SHORT_DECK: "NS", Game.OMAHA_HILO: "FO/8"}

# Shares are kept to a hundredth of a cent. Rounding each seat's would add up to more than a pot's one odd chip.
_FINE = 100
_MOST_STAND_INS = 10


@dataclass(frozen=True, slots=True)
class _Player:
    seat: int
    name: str
    shared: Cents  # among the runs
    uncontested: Cents = 0  # paid on the first
    cards: tuple[Card, ...] = ()


def write_phh(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    left_out: list[Problem] = []
    numbers = count(1)
    for record, result in exportable(records, _why_not, left_out):
        for run in range(1, boards_paid(record.hand, result) + 1):
            tomli_w.dump({str(next(numbers)): _run(record, result, run, room)}, out)
            out.write(b"\n")
    return left_out


def _why_not(hand: Hand, result: Result) -> str | None:
    if hand.game not in VARIANTS:
        return f"PHH has no code for {hand.game.label}."
    if hand.game is Game.SHORT_DECK and hand.table_rules.trips_beat_straight:
        return "In PHH's short deck a straight beats three of a kind, and in this room it does not."
    boards = boards_paid(hand, result)
    if boards > 1 and terms_of(hand, result.pots).uncovered:
        return "A side pot was run by itself, which PHH cannot show."
    standing = {seat.seat: seat.cards for seat in hand.live if not seat.mucked}
    every_pot_shown = all(standing.keys() & set(pot.seats) for pot in result.pots if pot.contested)
    dealt = hand.full_boards[:boards]
    if not (all(standing.values()) and every_pot_shown and all(len(board) == FULL_BOARD for board in dealt)):
        return "Not all of its cards were entered."
    if not any(pot.contested for pot in result.pots):
        return "No pot was contested."
    if any(warning.code == "folded-above-live" for warning in result.warnings):
        return "Folded seats put in more than any live seat, which PHH cannot pay to anyone."
    if sum(seat.dead for seat in hand.seats) > _MOST_STAND_INS * _main_level(hand, result):
        return "It has more dead money than PHH can put in the main pot."
    return None


def _main_level(hand: Hand, result: Result) -> Cents:
    return min(matched(hand, result)[seat.seat] for seat in hand.live)


def _players(hand: Hand, result: Result) -> Iterator[_Player]:
    """Clockwise from the button. A PHH player must have chips, so a seat that put in nothing is left out."""
    totals = matched(hand, result)
    contested = sorted(totals[seat.seat] for seat in hand.live)[-2]
    for seat in map(hand.seat, clockwise(list(totals), hand.button or MOST_SEATS)):
        if total := totals[seat.seat]:
            cards = () if seat.folded or seat.mucked else seat.cards
            yield _Player(seat.seat, seat.name, min(total, contested), max(0, total - contested), cards)
    # Dead money belongs to the main pot, so its stand-ins have no more than the shortest live stack.
    dead, level = sum(seat.dead for seat in hand.seats), _main_level(hand, result)
    for seat_number, start in enumerate(range(0, dead, level or 1), MOST_SEATS + 1):
        yield _Player(seat_number, "Dead money", min(level, dead - start))


def _run(record: HandRecord, result: Result, run: int, room: LedgerInfo) -> Document:
    hand, runs = record.hand, boards_paid(record.hand, result)
    players = list(_players(hand, result))
    stacks = [_share(player, run, runs) for player in players]
    won = [award for pot in result.pots for award in pot.awards if award.run == run]
    bet = Decimal(decimal((hand.blinds[:2] or [0])[-1] or hand.chip))
    bets = {"small_bet": bet, "big_bet": 2 * bet} if hand.game is Game.OMAHA_HILO else {"min_bet": bet}
    played_at = room.settings.local(hand.played_at or record.entries[0].time)
    return {
        "variant": VARIANTS[hand.game],
        "ante_trimming_status": True,
        "antes": [max(stacks)] * len(players),
        "blinds_or_straddles": [0] * len(players),
        **bets,
        "starting_stacks": stacks,
        "actions": list(_actions(hand, players, run, runs)),
        "winnings": [Decimal(decimal(sum(a.amount for a in won if a.seat == player.seat))) for player in players],
        "players": [player.name or f"Seat {player.seat}" for player in players],
        "seats": [player.seat for player in players],
        "year": played_at.year,
        "month": played_at.month,
        "day": played_at.day,
        **_currency(hand.currency),
        "_id": record.id,
        "_run": run,
        "_runtwice": json.dumps(plain(whole_record(record))),
    }


def _currency(written: str) -> Document:
    """PHH takes a symbol of one character, or a code of ISO 4217."""
    if len(written) == 3 and written.isascii() and written.isalpha():
        return {"currency": written.upper()}
    return {"currency_symbol": written} if len(written) == 1 else {}


def _share(player: _Player, run: int, runs: int) -> Decimal:
    fine = divide(player.shared * _FINE, runs, 1)[run - 1] + (player.uncontested * _FINE if run == 1 else 0)
    cents, rest = divmod(fine, _FINE)
    return Decimal(decimal(cents) + (f"{rest:02}" if rest else ""))


def _actions(hand: Hand, players: Sequence[_Player], run: int, runs: int) -> Iterator[str]:
    yield f"# Run {run} of {runs}. Antes stand for this run's share of each total; the betting was not recorded"
    cards = {place: "".join(map(str, player.cards)) for place, player in enumerate(players, 1)}
    yield from (f"d dh p{place} {held or '??' * hand.game.hole_cards}" for place, held in cards.items())
    # A seat that is all-in for its ante cannot fold, so it mucks.
    yield from (f"p{place} sm" for place, held in cards.items() if not held)
    shown = [f"p{place} sm {held}" for place, held in cards.items() if held]
    yield from shown
    board = hand.full_boards[run - 1]
    # With one hand left, a replay pays it after the flop and would reject the turn.
    streets = (board[:3], board[3:4], board[4:]) if len(shown) > 1 else (board[:3],)
    yield from (f"d db {''.join(map(str, street))}" for street in streets)
