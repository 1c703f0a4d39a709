"""Hands for replay tools and trackers: Poker Hand History (.phhs) and Open Hand History 1.4.7 (.ohh)."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from decimal import Decimal
from itertools import count
from typing import BinaryIO

import msgspec
import tomli_w

from runtwice import __version__
from runtwice.books.bounds import is_sound
from runtwice.books.record import HandRecord, Status
from runtwice.books.settings import LedgerInfo
from runtwice.core.awards import clockwise
from runtwice.core.cards import Card
from runtwice.core.eligibility import terms_of
from runtwice.core.games import FULL_BOARD, MOST_SEATS, Game, Kind, Limit, Split, game_name
from runtwice.core.hand import DeductionKind, Hand, Seat
from runtwice.core.money import Cents, decimal, divide
from runtwice.core.problems import Problem
from runtwice.core.result import Result
from runtwice.features.hands.record_json import whole_record
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain

VARIANTS = {Game.HOLDEM: "NT", Game.OMAHA: "PO", Game.SHORT_DECK: "NS", Game.OMAHA_HILO: "FO/8"}
# Shares are kept to a hundredth of a cent. Rounding each seat's would add up to more than a pot's one odd chip.
_FINE = 100
_MOST_STAND_INS = 10
SPEC_VERSION = "1.4.7"
_BET_TYPES = {Limit.NO_LIMIT: "NL", Limit.POT_LIMIT: "PL", Limit.FIXED_LIMIT: "FL"}
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
_NO_CURRENCY = "XXX"  # in ISO 4217
_STREETS = {"Flop": slice(0, 3), "Turn": slice(3, 4), "River": slice(4, 5)}
_encoder = msgspec.json.Encoder(decimal_format="number")  # so that no amount passes through a float
_DROP_KEYS = {
    DeductionKind.RAKE: "rake",
    DeductionKind.JACKPOT: "jackpot",
    DeductionKind.TIME: "_time",
    DeductionKind.RUN_FEE: "_run_fee",
}


def exportable(
    records: Iterable[HandRecord], why_not: Callable[[Hand, Result], str | None], left_out: list[Problem]
) -> Iterator[tuple[HandRecord, Result]]:
    """The hands that the format can carry. The others go into `left_out`, each with the reason."""
    for record in records:
        paid = record.decided
        if paid is None:
            why: str | None = "It is void." if record.status is Status.VOID else "It was not paid."
        elif not paid.counted:
            why = "It was not counted, and this format needs every amount."
        elif record.hand.called_off:
            why = "The deck was fouled and every bet went back, so there is no pot to show."
        elif record.hand.layout.split is not Split.EACH_BOARD:
            game = game_name(record.hand.game, record.hand.layout)
            why = f"This format cannot show how the boards share a pot in {game}."
        elif paid.by_ruling:
            why = "The floor named the amounts, so the cards did not decide them."
        elif not is_sound(record.current.payload):
            why = "Its result does not fit its hand. Correct it first."
        elif record.hand.middle:
            why = "It has counted pots, so what each seat put in is not known."
        else:
            why = why_not(record.hand, paid)
        if why:
            left_out.append(Problem("left-out", why, record.number))
        elif paid:
            yield record, paid


def matched(hand: Hand, result: Result) -> dict[int, Cents]:
    """What each seat put in, less an uncalled bet: that never was in a pot."""
    return {seat.seat: seat.put_in - result.returned.get(seat.seat, 0) for seat in hand.seats}


def boards_paid(hand: Hand, result: Result) -> int:
    return 1 if hand.first_board_only else result.runs


@dataclass(frozen=True, slots=True)
class _Player:
    seat: int
    name: str
    shared: Cents  # the chips that are divided among the runs
    uncontested: Cents = 0  # those that nobody matched, which the first run pays
    cards: tuple[Card, ...] = ()


def write_phh(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    left_out: list[Problem] = []
    numbers = count(1)
    for record, result in exportable(records, _why_not_phh, left_out):
        for run in range(1, boards_paid(record.hand, result) + 1):
            tomli_w.dump({str(next(numbers)): _run(record, result, run, room)}, out)
            out.write(b"\n")
    return left_out


def _why_not_phh(hand: Hand, result: Result) -> str | None:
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
    """The seats, clockwise from the button. A PHH player must have chips, so one that put in nothing is left out."""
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
    bet = _money(hand.big_blind or hand.chip)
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
        "winnings": [_money(sum(each.amount for each in won if each.seat == player.seat)) for player in players],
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


def write_ohh(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    left_out: list[Problem] = []
    for record, result in exportable(records, _why_not_ohh, left_out):
        out.write(_encoder.encode({"ohh": _hand(record, result, room)}) + b"\n\n")
    return left_out


def _why_not_ohh(hand: Hand, _result: Result) -> str | None:
    play = hand.game.play
    if play.short_deck:
        return "Open Hand History has no short deck."
    if play.discards or play.early_cards or play.low not in (None, Game.OMAHA_HILO.play.low):
        return f"Open Hand History has no game type for {hand.game.label}."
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
        + _empty_button(hand),
        "rounds": [{"id": number} | each for number, each in enumerate(_rounds(hand, result))],
        "pots": list(_pots(hand, result)),
    }


def _empty_button(hand: Hand) -> list[Document]:
    """`dealer_seat` must be a player's, also where that seat put nothing in and so was not entered."""
    if any(each.seat == hand.button for each in hand.seats):
        return []
    seat = hand.button
    return [{"id": seat, "seat": seat, "name": f"Seat {seat}", "starting_stack": 0, "is_sitting_out": True}]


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
    """A pot's amount includes its drop. The format has no field for time or a run fee, so those are our own."""
    fees = [each for each in hand.deductions if not each.taken]
    unplaced = Counter[DeductionKind]()
    for each in fees:
        unplaced[each.kind] += each.amount if each.pot is None else 0
    for pot in result.pots:
        drop = {
            kind: sum(each.amount for each in fees if (each.kind, each.pot) == (kind, pot.number))
            for kind in _DROP_KEYS
        }
        for kind in drop:
            placed = min(unplaced[kind], pot.deducted - sum(drop.values()))
            drop[kind], unplaced[kind] = drop[kind] + placed, unplaced[kind] - placed
        yield {
            "number": pot.number - 1,
            "amount": _money(pot.amount + pot.deducted),
            **{key: _money(drop[kind]) for kind, key in _DROP_KEYS.items() if drop[kind] or not key.startswith("_")},
            "player_wins": [
                {"player_id": seat, "win_amount": _money(pot.won_by(seat))}
                for seat in dict.fromkeys(award.seat for award in pot.awards)
            ],
        }


def _money(amount: Cents) -> Decimal:
    return Decimal(decimal(amount))
