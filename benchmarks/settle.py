"""`check` and `settle` of the three-way hand, beside pokerkit playing it out."""

import sys
import timeit
from pathlib import Path

from pokerkit import Automation, Mode, NoLimitTexasHoldem

from runtwice import check, load_hand, settle

TARGET = 20
ROUNDS = 75

HAND = load_hand(Path(__file__).parents[1] / "examples/two-pots.toml")
BY_HAND = {
    Automation.HOLE_DEALING,
    Automation.BOARD_DEALING,
    Automation.CARD_BURNING,
    Automation.RUNOUT_COUNT_SELECTION,
}
GAME = NoLimitTexasHoldem(tuple(set(Automation) - BY_HAND), True, 0, (5, 10), 10, mode=Mode.CASH_GAME)


def ours():
    check(HAND)
    return [amount // 100 for amount in settle(HAND).won.values()]


def pokerkit():
    state = GAME((40, 110, 110), 3)
    for cards in ("7s8s", "KcAd", "QdJh"):
        state.deal_hole(cards)
    for _seat in range(3):
        state.check_or_call()
    state.burn_card("??")
    state.deal_board("9sJsKh")
    state.complete_bet_or_raise_to(30)
    state.complete_bet_or_raise_to(100)
    state.check_or_call()
    for _seat in range(3):
        state.select_runout_count(2)
    for card in ("2s", "4d", "Qh", "Qc"):
        state.burn_card("??")
        state.deal_board(card)
    return state.stacks


def main():
    assert ours() == pokerkit() == [60, 70, 130]
    # In turns, and the best round of each, so that a busy machine slows neither more than the other.
    rounds = [(timeit.timeit(ours, number=20) / 20, timeit.timeit(pokerkit, number=1)) for _ in range(ROUNDS)]
    mine, theirs = map(min, zip(*rounds, strict=True))
    print(f"check and settle  {mine * 1000:7.3f} ms")
    print(f"pokerkit          {theirs * 1000:7.3f} ms")
    print(f"ratio             {theirs / mine:7.1f}  (target: {TARGET})")
    return theirs / mine < TARGET


if __name__ == "__main__":
    sys.exit(main())
