"""All-in hands for the odds tests, and the slow, sure way to their odds: settle every deal."""

import random
from dataclasses import replace
from itertools import combinations

from runtwice.core.cards import write_cards
from runtwice.core.games import Game
from runtwice.core.hand import Agreement, FloorRuling, Run
from runtwice.core.settlement import settle
from runtwice.formats.input.hand_file import read_hand

# In cents, it divides among three runs, two halves and any tie, so there is never an odd chip.
STACK = 7560
WITH_ODDS = [game for game in Game if game is not Game.SICK_O]


def all_in(*holes, stacks=None, folded=(), **keys):
    stacks = stacks or [100] * len(holes)
    seats = [{"put_in": stack, "all_in": True, "cards": cards} for cards, stack in zip(holes, stacks, strict=True)]
    seats += [{"folded": True, "cards": cards} for cards in folded]
    return read_hand({"seats": [{"seat": number} | seat for number, seat in enumerate(seats, 1)], **keys})


def random_all_in(game, seed, players, board, folded=0, **keys):
    """Each seat covers the one before, so there are side pots."""
    deck = random.Random(f"{game} {seed}").sample(game.deck, len(game.deck))
    holes = [write_cards(deck.pop() for _ in range(game.hole_cards)) for _ in range(players + folded)]
    stacks = [STACK * seat for seat in range(1, players + 1)]
    keys |= {"game": str(game), "board": write_cards(deck[: board or game.play.early_cards]), "unit": "0.01"}
    return all_in(*holes[:players], stacks=stacks, folded=holes[players:], **keys)


def every_deal(unseen, size, runs):
    if not runs:
        yield ()
        return
    for first in combinations(unseen, size):
        for later in every_deal([card for card in unseen if card not in first], size, runs - 1):
            yield (first, *later)


def settled_every_way(hand, unseen, runs=1):
    """The result of each deal that can come from those cards."""
    if not hand.double_board:
        everyone = tuple(seat.seat for seat in hand.seats)
        agreement = replace(hand.agreement or Agreement(), runs=runs, yes=everyone)
        hand = replace(hand, agreement=agreement, time_raked=True, floor=FloorRuling("Supervisor 1"))
    deals = every_deal(unseen, 5 - len(hand.board), runs)
    return [settle(replace(hand, runs=tuple(map(Run, deal)))) for deal in deals]
