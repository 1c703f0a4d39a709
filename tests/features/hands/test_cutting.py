"""A dealer who knows nothing but the words builds and cuts seeded pots, and must end with what `settle` gives."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from runtwice.core.hand import MiddlePot
from runtwice.core.result import shares_by_seat
from runtwice.core.settlement import check, settle
from runtwice.features.hands.cutting import building_steps, odd_chips, shortest_cut
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.hand_file import read_hand

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SHARES = {"all": Fraction(1), "half": Fraction(1, 2), "a third": Fraction(1, 3), "a quarter": Fraction(1, 4)}


def number(word):
    return NUMBERS.index(word) + 1 if word in NUMBERS else int(word)


def seats_in(words):
    return [int(seat) for seat in re.findall(r"\d+", words)]


def some_hand(random):
    seats = sorted(random.sample(range(1, 10), random.randint(2, 4)))
    game, runs = random.choice(["holdem", "omaha-hilo"]), random.choice([1, 2, 2, 2, 3])

    def best():
        return [random.sample(seats, random.choice([1, 1, 1, 2, 2, len(seats)]))]

    def run():
        return {"high": best()} | ({"low": best() if random.random() < 0.7 else []} if game != "holdem" else {})

    rules = {
        "spare_chips": random.choice(["spread", "first"]),
        "tie_chips": random.choice(["each-board", "take-turns"]),
    }
    return read_hand(
        {
            "game": game,
            "rules": rules,
            "street": "turn",
            "unit": 1,
            "middle": [{}],
            "runs": [run() for _ in range(runs)],
        }
        | {"seats": [{"seat": seat, "all_in": True} for seat in seats], "agreement": {"runs": runs, "yes": seats}}
    )


def shares_by_the_words(cut):
    cut = cut.lower()
    stacks = re.match(r"cut it in (\w+):", cut)
    shares = {}
    for share, seats in re.findall(
        r"(all|half|a third|a quarter|\w+ stacks?|the rest)(?: each)? to (seats? [\d, and]+)", cut
    ):
        if share == "the rest":
            part = 1 - sum(shares.values())
        else:
            part = SHARES.get(share) or Fraction(number(share.split()[0]), number(stacks[1]))
        shares |= dict.fromkeys(seats_in(seats), part)
    return shares


def takers_by_the_words(odd, cut_in, button):
    """The seat for each chip that is left over, as far as the words go."""
    seats = seats_in(odd.rpartition(" to ")[2])
    if "after the button" in odd:
        return [min(seats, key=lambda seat: (seat - button - 1) % 10)]
    if "in turn" in odd or " goes " in odd:
        return seats
    return seats * (number(most[1]) if (most := re.match(r"Up to (\w+)", odd)) else cut_in - 1)


@pytest.mark.parametrize("seed", range(4))
def test_following_the_words_gives_each_seat_its_share_to_the_chip(seed):
    random, followed = Random(seed), Counter()
    for _hand in range(150):
        button, hand = random.randint(1, 9), some_hand(random)
        hand = replace(hand, button=random.choice([None, button]))
        (pot,) = settle(hand).shares
        cut, odd = shortest_cut(pot), odd_chips(hand, pot)
        shares = shares_by_the_words(cut)
        assert shares == shares_by_seat(pot), cut

        told = re.search(r"ut (?:it )?in (\w+)", f"{odd.words} {cut}")
        cut_in = number(told[1]) if told else max(share.denominator for share in shares.values())
        takers = takers_by_the_words(odd.words, cut_in, button) if odd.words else []
        assert odd.are_all_told is (len(takers) == cut_in - 1), odd
        for over in range(len(takers) + 1):
            even = cut_in * random.randint(1, 50)
            chips = Counter({seat: share * even for seat, share in shares.items()}) + Counter(takers[:over])
            counted = replace(hand, button=button, middle=(MiddlePot((even + over) * 100),))
            assert {seat: 100 * count for seat, count in chips.items()} == settle(counted).won, (cut, odd, over)
            followed[bool(over)] += 1
    assert followed[True] > followed[False]


def test_following_the_words_builds_each_pot_and_leaves_nothing_in_front():
    random, built = Random(1), 0
    for _hand in range(300):
        seats = [
            {"seat": seat, "put_in": random.choice([0, 5, 20, 20, 45, 90, 200]), "dead": random.choice([0, 0, 0, 5])}
            | ({"folded": True} if seat > 2 and random.random() < 0.3 else {"all_in": True})
            for seat in range(1, random.randint(4, 7))
        ]
        hand = read_hand({"street": "turn", "seats": seats, "middle": [{"amount": random.randint(1, 60)}]})
        result, in_front = check(hand), Counter({seat.seat: seat.put_in for seat in hand.seats})
        steps = list(building_steps(hand, result))
        for step, pot in zip(steps, result.pots, strict=False):
            total = sum(read_amount(amount) for amount in re.findall(r"the (\d+) (?:of dead|in the middle)", step))
            for amount, seats_named in re.findall(r"(\d+) (?:each )?from (seat \d|seats (?:\d, )*\d and \d)", step):
                in_front.subtract(dict.fromkeys(seats_in(seats_named), read_amount(amount)))
                total += read_amount(amount) * len(seats_in(seats_named))
            assert total == pot.amount == read_amount(re.search(r", ([\d,]+):", step)[1]), step
        if steps:
            built += 1
            assert {seat: left for seat, left in in_front.items() if left} == result.returned
    assert built > 150
