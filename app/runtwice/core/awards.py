"""Dividing one pot: boards first, then high and low, then ties. Each step rounds for itself."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import TypeAlias

from runtwice.core.cards import Card
from runtwice.core.eligibility import Terms
from runtwice.core.games import FULL_BOARD, MOST_SEATS
from runtwice.core.hand import Hand, Order, Run
from runtwice.core.language import _, seats_named, sentence
from runtwice.core.money import Cents, divide
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.ranking import Best, Category, best_high, best_low, high_name, low_name, shape
from runtwice.core.result import Award, Division, Half, Pot, Share, Step, UncountedPot
from runtwice.core.rule_set import SpareChips, TieChips
from runtwice.core.rule_settings import Topic

_Steps: TypeAlias = Iterator[Award | Division]
_RULE_FOR = {Step.BOARDS: Topic.BOARD_CHIP, Step.HALVES: Topic.HILO_CHIP, Step.TIE: Topic.TIE_CHIP}


class Showdown:
    """The hands on one board, ranked. Where the best hand wins, each seat has its best from any of the boards."""

    def __init__(self, hand: Hand, number: int) -> None:
        self.number = number
        self._game = game = hand.game
        self._run = hand.runs[number - 1] if hand.runs else Run()
        self._mucked = {seat.seat for seat in hand.seats if seat.mucked}
        self._highs: dict[int, Best] = {}
        self._lows: dict[int, Best] = {}
        self._named: dict[int, tuple[str, tuple[Card, ...], Category]] = {}
        self._made_on: dict[tuple[int, Half], int] = {}
        boards = {number: hand.shared_by(number) + self._run.cards}
        if hand.best_hand_wins:
            boards = dict(enumerate(hand.full_boards, 1))
        if any(len(board) != FULL_BOARD for board in boards.values()):
            return
        trips_first = game.play.short_deck and hand.table_rules.trips_beat_straight
        for seat in (each for each in hand.live if each.cards and not each.mucked):
            for run, board in boards.items():
                self._keep(self._highs, Half.HIGH, seat.seat, run, best_high(game, seat.cards, board, trips_first))
                if game.play.low:
                    self._keep(self._lows, Half.LOW, seat.seat, run, best_low(game, seat.cards, board))

    def _keep(self, hands: dict[int, Best], half: Half, seat: int, run: int, best: Best | None) -> None:
        if best and (seat not in hands or best.strength > hands[seat].strength):
            hands[seat], self._made_on[seat, half] = best, run

    @property
    def tabled_lows(self) -> list[list[int]]:
        """The seats that show a low, from the best, with ties together."""
        return _ranked(self._lows)

    def board_of(self, seat: int, half: Half | None) -> int:
        """The run on which a seat made its hand."""
        return self._made_on.get((seat, half or Half.HIGH), self.number)

    def winners(self, eligible: Sequence[int]) -> tuple[list[int], list[int]]:
        """The seats that win high, and those that win low, among those in a pot."""
        standing = [seat for seat in eligible if seat not in self._mucked]
        contenders = standing or list(eligible)
        if len(contenders) == 1:
            return contenders, []
        if all(seat in self._highs for seat in contenders):
            return _strongest(self._highs, contenders), _strongest(self._lows, contenders)

        high = _first_named(self._run.high, contenders)
        if not high:
            raise self._winner_needed(_("Board {run} needs the cards, or the winner, among {seats}."), contenders)
        if not self._game.is_hilo or not standing:
            return high, []
        if self._run.low is None:
            message = _("Board {run} needs the cards, or the lows, among {seats}. If nobody has a low, say so.")
            raise self._winner_needed(message, contenders)
        low = _first_named(self._run.low, contenders)
        if not low and self._game.always_has_low:
            message = _("Every hand has a low, so board {run} needs the best among {seats}.")
            raise self._winner_needed(message, contenders)
        return high, low

    def shown(self, seat: int, half: Half | None) -> tuple[str, tuple[Card, ...], Category | None]:
        """The name, five cards and category of a seat's hand, where they are known."""
        if half is Half.LOW:
            low = self._lows.get(seat)
            return (low_name(low.cards), low.cards, None) if low else ("", (), None)
        if seat not in self._highs:
            return "", (), None
        if seat not in self._named:  # a seat may win several pots
            category, cards = shape(self._game, self._highs[seat].cards)
            self._named[seat] = high_name(category, cards), cards, category
        return self._named[seat]

    def conflicts(self, pots: Sequence[Pot]) -> Iterator[Problem]:
        """Where a declared result contradicts the cards that were tabled."""
        if not self._high_agrees(pots):
            yield self._conflict(Half.HIGH, self._highs)
        if self._run.low is not None and self._tabled(self._run.low) != self.tabled_lows:
            yield self._conflict(Half.LOW, self._lows)

    def _high_agrees(self, pots: Sequence[Pot]) -> bool:
        strengths = [{self._highs[seat].strength for seat in tied} for tied in self._tabled(self._run.high)]
        if any(len(tied) > 1 for tied in strengths) or any(min(a) <= min(b) for a, b in pairwise(strengths)):
            return False
        # The order may leave seats out, but none that would win or share a pot.
        for pot in pots:
            named = _first_named(self._run.high, [seat for seat in pot.seats if seat not in self._mucked])
            tabled = [seat for seat in named if seat in self._highs]
            if tabled and tabled != _strongest(self._highs, pot.seats):
                return False
        return True

    def _tabled(self, order: Order) -> list[list[int]]:
        return [seats for tied in order if (seats := sorted(seat for seat in tied if seat in self._highs))]

    def _conflict(self, half: Half, hands: Mapping[int, Best]) -> Problem:
        order = "; ".join(f"{seats_named(tied)}, {self.shown(tied[0], half)[0]}" for tied in _ranked(hands))
        message = _("The cards contradict the result declared for board {run}. From the best, they show: {order}.")
        message = message.format(run=self.number, order=order or _("no low"))
        return Problem("ranking-conflict", message, f"runs[{self.number}].{half}")

    def _winner_needed(self, message: str, seats: Collection[int]) -> RunTwiceError:
        message = message.format(run=self.number, seats=seats_named(seats))
        return RunTwiceError("winner-needed", message, f"runs[{self.number}]")


def _strongest(hands: Mapping[int, Best], seats: Collection[int]) -> list[int]:
    if not (strengths := {seat: hands[seat].strength for seat in seats if seat in hands}):
        return []
    top = max(strengths.values())
    return sorted([seat for seat, strength in strengths.items() if strength == top])


def _ranked(hands: Mapping[int, Best]) -> list[list[int]]:
    strengths = sorted({best.strength for best in hands.values()}, reverse=True)
    return [sorted(seat for seat, best in hands.items() if best.strength == strength) for strength in strengths]


def _first_named(order: Order, seats: Collection[int]) -> list[int]:
    return next((named for tied in order if (named := sorted(seat for seat in tied if seat in seats))), [])


def award_pot(hand: Hand, pot: Pot, terms: Terms, showdowns: Sequence[Showdown]) -> Pot:
    """The pot, with its awards and the divisions that led to them."""
    if not pot.amount:
        return pot
    followed = len(showdowns) > 1 and _follows_side_pot(hand, pot, terms, showdowns[0])
    boards = showdowns if followed or terms.covers(pot) else showdowns[:1]
    if not pot.contested and boards[0].number > 1:  # it is awarded on run 1, also when that board is out
        boards = [Showdown(hand, 1)]
    award = _award_boards_run_again if 1 < hand.boards_at_once < len(boards) else _award_boards
    steps = list(award(hand, pot.amount, terms.runners if followed else pot.seats, boards, Counter()))
    awards = tuple(step for step in steps if isinstance(step, Award))
    divisions = tuple(step for step in steps if isinstance(step, Division))
    return Pot(pot.number, pot.amount, pot.seats, pot.deducted, awards, divisions, followed)


def share_pot(hand: Hand, pot: UncountedPot, terms: Terms, showdowns: Sequence[Showdown]) -> UncountedPot:
    """The exact shares of an uncounted pot. It is awarded as so many parts that no step leaves an odd one."""
    parts = len(showdowns) * len(Half) * lcm(*range(1, MOST_SEATS + 1))
    paid = award_pot(replace(hand, unit=1), Pot(pot.number, parts, pot.seats), terms, showdowns)
    shares = tuple(
        Share(won.run, won.seat, Fraction(won.amount, parts), won.half, won.hand, won.cards, won.category)
        for won in paid.awards
    )
    return UncountedPot(pot.number, pot.seats, shares, paid.followed_side_pot)


def _follows_side_pot(hand: Hand, pot: Pot, terms: Terms, first: Showdown) -> bool:
    """If the short stack wins none of an earlier pot on the first board, the runners run that pot too."""
    if not (hand.table_rules.main_follows_side and terms.covered and pot.number < terms.covered[0].number):
        return False
    high, low = first.winners(pot.seats)
    return set(high + low) <= set(terms.runners)


def _award_boards_run_again(
    hand: Hand, amount: Cents, seats: Sequence[int], showdowns: Sequence[Showdown], had: Counter[int]
) -> _Steps:
    """Divides a pot among the game's own boards, and then each board's share among its runs."""
    yield (boards := _division(hand, Step.BOARDS, amount, hand.boards_at_once))
    each = hand.runs_of_each_board(len(showdowns))
    for place, share in enumerate(boards.shares):
        runs = showdowns[place * each : (place + 1) * each]
        yield from _award_boards(hand, share, seats, runs, had, runs[0].number)


def _award_boards(
    hand: Hand,
    amount: Cents,
    seats: Sequence[int],
    showdowns: Sequence[Showdown],
    had: Counter[int],
    first: int | None = None,
) -> _Steps:
    """Where ties take turns, `had` adds up each seat's odd chips from the ties on this pot's earlier boards."""
    boards = _division(hand, Step.BOARDS, amount, len(showdowns), first)
    if len(showdowns) > 1:
        yield boards
    for showdown, share in zip(showdowns, boards.shares, strict=True):
        yield from (steps := list(_award_board(hand, share, seats, showdown, had)))
        if hand.table_rules.tie_chips is TieChips.TAKE_TURNS:
            for tie in (step for step in steps if isinstance(step, Division) and step.step is Step.TIE):
                had.update(dict(zip(tie.seats, tie.odd, strict=True)))


def _award_board(hand: Hand, amount: Cents, seats: Sequence[int], showdown: Showdown, had: Counter[int]) -> _Steps:
    high, low = showdown.winners(seats)
    if not low or low == high:
        yield from _award_winners(hand, amount, high, showdown, None, had)
        return
    halves = _division(hand, Step.HALVES, amount, 2, showdown.number)
    yield halves
    for half, winners, share in zip(Half, (high, low), halves.shares, strict=True):
        yield from _award_winners(hand, share, winners, showdown, half, had)


def _award_winners(
    hand: Hand, amount: Cents, winners: Sequence[int], showdown: Showdown, half: Half | None, had: Counter[int]
) -> _Steps:
    shares: Sequence[Cents] = [amount]
    if len(winners) > 1:
        winners = tuple(sorted(clockwise(winners, hand.button or MOST_SEATS), key=lambda seat: had[seat]))
        tie = _division(hand, Step.TIE, amount, len(winners), showdown.number, half, winners)
        if hand.button is None and any(tie.odd):
            message = _("{seats} tie on board {run} with an odd chip, so the button is needed.")
            message = sentence(message.format(seats=seats_named(winners), run=showdown.number))
            raise RunTwiceError("button-needed", message, "button")
        yield tie
        shares = tie.shares
    for seat, share in zip(winners, shares, strict=True):
        if share:
            yield Award(showdown.board_of(seat, half), seat, share, half, *showdown.shown(seat, half))


def clockwise(seats: Sequence[int], button: int) -> tuple[int, ...]:
    """The seats in order, from the first after the button round to the button itself."""
    return tuple(sorted(seats, key=lambda seat: (seat - button - 1) % MOST_SEATS))


def _division(
    hand: Hand,
    step: Step,
    amount: Cents,
    ways: int,
    run: int | None = None,
    half: Half | None = None,
    seats: tuple[int, ...] = (),
) -> Division:
    chip = hand.chip
    to_first = step is Step.BOARDS and hand.table_rules.spare_chips is SpareChips.FIRST
    shares = divide(amount, ways, chip, all_spare_to_first=to_first)
    even = shares[-1] // chip * chip  # the last in line never gets a spare chip
    odd = tuple(share - even for share in shares)
    return Division(step, shares, odd, hand.table_rules.cite(_RULE_FOR[step]), run, half, seats)
