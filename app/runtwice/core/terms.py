"""What the players were asked to agree to: how many runs, for which pots, and whose answer is needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from runtwice.core.drop import fee_in_words
from runtwice.core.hand import Agreement, Hand
from runtwice.core.language import _, listed, seats_named, times
from runtwice.core.pots import no_such_pot, pot_name
from runtwice.core.result import AnyPot, Pot


@dataclass(frozen=True, slots=True)
class Terms:
    """The runs and pots that were put to the players, and who has not said yes."""

    runs: int  # the boards to be dealt
    repeats: int  # how often it is run: a double board has two boards each time
    covered: tuple[AnyPot, ...]  # contested pots only, like `uncovered`: the others need no consent
    uncovered: tuple[AnyPot, ...]
    refusing: tuple[int, ...]
    silent: tuple[int, ...]

    def covers(self, pot: AnyPot) -> bool:
        return any(each.number == pot.number for each in self.covered)

    @property
    def runners(self) -> tuple[int, ...]:
        """The seats in a covered pot. Pots nest, so the first holds them all."""
        return self.covered[0].seats if self.covered else ()


def terms_of(hand: Hand, pots: Sequence[AnyPot]) -> Terms:
    agreement = hand.agreement or Agreement()
    for number in agreement.pots or ():
        if number > len(pots):
            raise no_such_pot(number, len(pots), "agreement.pots")

    contested = [pot for pot in pots if pot.contested]
    every_pot = agreement.pots is None or hand.double_board
    covered = tuple(pot for pot in contested if every_pot or pot.number in (agreement.pots or ()))
    uncovered = tuple(pot for pot in contested if pot not in covered)
    runners = covered[0].seats if covered else ()
    refusing = tuple(seat for seat in runners if seat in agreement.no)
    silent = tuple(seat for seat in runners if seat not in agreement.yes + agreement.no)

    each_time = hand.boards_at_once
    dealt = len(hand.runs) // each_time
    if hand.double_board and dealt < 2 and (not hand.agreement or hand.table_rules.double_board_runs == 1):
        repeats = 1
    else:
        repeats = 1 if refusing and dealt == 1 else agreement.runs or dealt or 1
    return Terms(repeats * each_time, repeats, covered, uncovered, refusing, silent)


def question(hand: Hand, terms: Terms, pots: Sequence[Pot]) -> str:
    """The words put to the players, with any fee. The record keeps them, also after a no."""
    runs = (hand.agreement and hand.agreement.runs) or terms.repeats
    never_offered = hand.double_board and terms.repeats == 1 and hand.table_rules.double_board_runs == 1
    if runs == 1 or never_offered or not terms.covered:
        return ""
    return f"{_offer(hand, terms, runs, len(pots))} {fee_in_words(hand, pots)}".strip()


def _offer(hand: Hand, terms: Terms, runs: int, pots: int) -> str:
    if hand.double_board:
        return _("Run both boards {times}?").format(times=times(runs))
    if not terms.uncovered:
        return (_("Run all the pots {times}?") if pots > 1 else _("Run it {times}?")).format(times=times(runs))

    def named(some: Sequence[AnyPot]) -> str:
        return listed(pot_name(pot.number, pots) for pot in some)

    words = _("Run the {covered} {times}, with the {others} decided on the first board?")
    short = sorted(set(terms.uncovered[0].seats) - set(terms.runners))
    if hand.table_rules.main_follows_side and short:
        words += " " + _("If the short stack ({short}) loses, the {others} is run {times} too.")
    return words.format(
        covered=named(terms.covered), others=named(terms.uncovered), times=times(runs), short=seats_named(short)
    )
