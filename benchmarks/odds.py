"""Exact odds, beside phevaluator's C evaluator dealing out every board. Run: python benchmarks/odds.py"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from functools import partial
from itertools import combinations, starmap
from math import comb
from operator import sub

from phevaluator import _pheval
from phevaluator.card import Card as PeerCard

from runtwice.analysis.spot import spot_of
from runtwice.core.cards import write_cards
from runtwice.core.games import Game
from runtwice.features.reports.odds import compare_runs, hand_odds
from runtwice.formats.input.hand_file import read_hand

BATCH = 200

# Flushes make the most work, so the second hand of each game has all the suits that it can.
HEADS_UP = [
    ("holdem", "As Kd", "Qh Qc"),
    ("holdem", "As Ks", "8h 7h"),
    ("omaha", "As Ks Qd Jc", "9h 9d 8h 7c"),
    ("omaha", "As Ks Qd Jd", "9h 9c 8h 7c"),
]


def all_in(game, holes):
    """Every stack is different, so there are as many side pots as there can be."""
    seats = [{"seat": n, "put_in": 100 * n, "all_in": True, "cards": cards} for n, cards in enumerate(holes, 1)]
    return {"game": game, "seats": seats}


def best_of(repeats, work):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), answer


def peer_plain_loop(evaluate, first, second, unseen):
    """The C function called directly, on card numbers, with no wrapper and no argument unpacking."""
    halves = 0
    if len(first) == 2:
        (p, q), (r, s) = first, second
        for a, b, c, d, e in combinations(unseen, 5):
            lead = evaluate(a, b, c, d, e, r, s) - evaluate(a, b, c, d, e, p, q)
            if lead >= 0:
                halves += 2 if lead else 1
    else:
        (p, q, r, s), (t, u, v, w) = first, second
        for a, b, c, d, e in combinations(unseen, 5):
            lead = evaluate(a, b, c, d, e, t, u, v, w) - evaluate(a, b, c, d, e, p, q, r, s)
            if lead >= 0:
                halves += 2 if lead else 1
    return halves


def peer_no_loop(evaluate, first, second, unseen):
    """The same with no Python code run for a board: iterators drive the C function, and numpy compares."""
    import numpy as np  # after RunTwice has loaded it in its own way

    boards = comb(len(unseen), 5)

    def ranks(hole):
        if len(hole) == 2:  # any order will do, so the hole cards can be bound in front
            return starmap(partial(evaluate, *hole), combinations(unseen, 5))
        return starmap(evaluate, map(tuple.__add__, combinations(unseen, 5), [tuple(hole)] * boards))

    lead = np.fromiter(map(sub, ranks(second), ranks(first)), dtype=np.int16, count=boards)
    return int((lead > 0).sum() + (lead >= 0).sum())


def side_by_side(game, *holes):
    hand = read_hand(all_in(game, holes))
    spot = spot_of(hand)
    cards = [[PeerCard.to_id(str(card)) for card in some] for some in (*spot.holes.values(), spot.unseen)]
    evaluate = _pheval.evaluate_7cards if game == "holdem" else _pheval.evaluate_omaha_cards
    peer, halves = min(best_of(3, partial(way, evaluate, *cards)) for way in (peer_plain_loop, peer_no_loop))
    # In a batch about as long as the peer's one hand, so that a busy machine slows both alike.
    batch, (found, *_same) = best_of(3, lambda: [hand_odds(hand, None) for _ in range(BATCH)])
    ours = batch / BATCH
    if found.odds.equity(1) != Fraction(halves, 2 * found.odds.boards):
        sys.exit(f"The two disagree on {holes}.")
    print(f"{game:7} {' v '.join(holes):26} {peer * 1e3:9.0f} ms {ours * 1e3:7.2f} ms {peer / ours:6.0f}x")


def slowest_table(game, env):
    """Of two to six seats before the flop: the odds, two runs, and the whole command in a new process."""
    deck = random.Random(1).sample(game.deck, len(game.deck))
    holes = [write_cards(deck[seat::6][: game.hole_cards]) for seat in range(6)]
    command = [sys.executable, "-m", "runtwice", "odds", "-", "--json"]
    times = []
    for seats in range(2, 7):
        document = all_in(str(game), holes[:seats])
        hand = read_hand(document)
        run = partial(subprocess.run, input=json.dumps(document), env=env, text=True, check=True, capture_output=True)
        works = [partial(hand_odds, hand, None), partial(compare_runs, hand, 2)]
        works += [partial(run, command), partial(run, [*command, "--runs", "2"])]
        times.append([best_of(2, work)[0] for work in works])
    print(f"{game:19}" + "".join(f"{max(column) * 1e3:13.0f} ms" for column in zip(*times, strict=True)))


def main():
    first, _ = best_of(1, lambda: hand_odds(read_hand(all_in(HEADS_UP[0][0], HEADS_UP[0][1:])), None))
    print(f"The first hand of a process also builds the tables: {first * 1e3:.0f} ms\n")
    print(f"{'Heads-up before the flop':34} {'phevaluator':>12} {'RunTwice':>10} {'ratio':>7}")
    for match in HEADS_UP:
        side_by_side(*match)
    print(f"\n{'Up to 6 seats':19}" + "".join(f"{h:>16}" for h in ("odds", "two runs", "command", "with --runs 2")))
    with tempfile.TemporaryDirectory() as bytecode:  # an installed copy has its bytecode, so let this one keep it too
        # Sick-O has no odds, and Courchevel has no all-in before its first card.
        for game in (game for game in Game if game is not Game.SICK_O and not game.play.early_cards):
            slowest_table(game, os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode})


if __name__ == "__main__":
    main()
