"""Hands for tests, written with the hand file's own keys."""

import tomllib
from dataclasses import replace
from pathlib import Path

from hypothesis import strategies as st

from runtwice.core.games import DOUBLE_BOARD, FULL_BOARD, LAYOUTS, Game, Street
from runtwice.core.hand import Agreement, Deduction, DeductionKind, FloorRuling, Hand, MiddlePot, Run, Seat
from runtwice.core.incidents import Decision, Incident, IncidentKind, IncidentRuling
from runtwice.core.settlement import check
from runtwice.formats.input.hand_file import read_hand
from runtwice.formats.input.rule_file import find_rules

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name="two-pots", **changes):
    """An example's keys, with some changed. None takes a key out."""
    return tomllib.loads((EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")) | changes


def two_pots(**changes):
    """Pays 60, 70 and 130."""
    return read_hand(example(**changes))


def uncounted(**changes):
    """Seats 3 and 7 win a board each, of a pot that nobody counted."""
    return read_hand(example("heads-up-uncounted", **changes))


def uncounted_side_pot(**changes):
    """Seats 1 and 3 halve the main pot, and seats 2 and 3 the side pot."""
    keys = {
        "seats": [{"seat": 1, "all_in": True}, {"seat": 2, "all_in": True}, {"seat": 3}],
        "middle": [{}, {"seats": [2, 3]}],
        "runs": [{"high": [[1], [2]]}, {"high": [[3]]}],
        "agreement": {"runs": 2, "yes": [1, 2, 3]},
    }
    return uncounted(**keys | changes)


FOULED = {"incidents": [{"kind": "fouled-deck", "cards": "7s", "note": "Two of them."}]}
SIGNED = {"floor": {"by": "Supervisor 1", "reason": "Counted the deck."}}
EARLY_TURN = {
    "kind": "premature-card",
    "run": 2,
    "street": "turn",
    "cards": "6c",
    "note": "Ann saw it.",
    "ruling": {"decision": "street-again", "by": "Bea Floor", "reason": "Ann asked.", "replaced": "5d"},
}


def bomb_pot(**changes):
    """A double board run twice, for $203 after the drop. Seat 1 wins all but board 1's second run."""
    keys = {
        "rules": {"double_board_runs": 2, "run_fee": 2, "jackpot": {"board": "first"}},
        "currency": "$",
        "button": 1,
        "double_board": True,
        "boards": ["2c 7d 9h", "3c 8d Jh"],
        "runs": ["4s Td", "Kd 4h", "2d 5s", "6h 2s"],
        "seats": [
            {"seat": 1, "put_in": 105, "all_in": True, "cards": "As Ah"},
            {"seat": 2, "put_in": 105, "cards": "Ks Kh"},
        ],
        "deductions": [{"amount": 5}, {"kind": "run-fee", "amount": 2}],
        "agreement": {"runs": 2, "yes": [1, 2]},
    }
    return read_hand(keys | changes)


def all_in(*amounts):
    return [{"seat": seat, "put_in": amount, "all_in": True} for seat, amount in enumerate(amounts, 1)]


def declared(*amounts, winners=(), **keys):
    """An all-in on the flop that everybody agreed to run once for each of `winners`, or else twice."""
    seats = keys.pop("seats", None) or all_in(*amounts)
    agreement = {"runs": len(winners) or 2, "yes": [seat["seat"] for seat in seats]}
    runs = [order if isinstance(order, dict) else {"high": order} for order in winners]
    return read_hand({"street": "flop", "seats": seats, "agreement": agreement, "runs": runs} | keys)


def dollars(amounts):
    return {seat: amount / 100 for seat, amount in amounts.items() if amount}


@st.composite
def awkward_hands(draw, games=tuple(Game)):
    """Payable hands with all their cards, and every awkward thing that money can do."""
    game = draw(st.sampled_from(games))
    chance = draw(st.randoms(use_true_random=True))
    deck = chance.sample(game.deck, len(game.deck))

    def deal(count):
        return tuple(deck.pop() for _ in range(count))

    def amount():
        return chance.choice([chance.randint(1, 8) * 25_00, chance.randint(1, 300) * 100, chance.randint(1, 30_000)])

    numbers = chance.sample(range(1, 11), chance.randint(2, 8))
    live = numbers[: chance.randint(2, 5)]
    seats = [
        Seat(n, put_in=amount(), dead=chance.choice([0, 0, 2_00]), all_in=True, cards=deal(game.hole_cards))
        for n in live
    ]
    seats += [Seat(n, put_in=amount(), folded=True) for n in numbers[len(live) :]]
    street, runs = chance.choice([Street.PREFLOP, Street.FLOP, Street.TURN]), chance.randint(1, 3)
    settings = {
        "spare_chips": chance.choice(["spread", "first"]),
        "deduct_from": chance.choice(["main-first", "proportional"]),
        "main_follows_side": chance.choice([True, False]),
        "tie_chips": "take-turns" if runs == 3 else "each-board",
    }
    out = street.cards_out or game.play.early_cards
    runs = min(runs, (len(deck) - out) // (FULL_BOARD - out))
    keys = {
        "rules": find_rules(settings),
        "game": game,
        "unit": chance.choice([None, 1, 25, 1_00, 5_00, 25_00]),
        "button": chance.randint(1, 10),
        "board": deal(out),
        "runs": tuple(Run(deal(FULL_BOARD - out)) for _ in range(runs)),
        "seats": tuple(seats),
        "middle": (MiddlePot(amount()),) if chance.random() < 0.3 else (),
        "floor": FloorRuling("Supervisor 1", "Short stub, or a side pot alone"),
    }
    pots = check(Hand(**keys)).pots
    covered = tuple(range(chance.choice([1, 1, chance.randint(1, len(pots))]), len(pots) + 1))
    rake = Deduction(chance.randint(0, min(60_00, sum(pot.amount for pot in pots))))
    return Hand(**keys, agreement=Agreement(runs, tuple(sorted(live)), (), covered), deductions=(rake,))


@st.composite
def several_board_hands(draw, games=tuple(Game)):
    """Awkward hands whose game deals two or three boards, shared in any of the ways."""
    hand = draw(awkward_hands(games))
    chance = draw(st.randoms(use_true_random=True))
    unseen = sorted(set(hand.game.deck).difference(*(seat.cards for seat in hand.seats)))
    chance.shuffle(unseen)
    layout, out = chance.choice(list(LAYOUTS)[1:]), chance.choice([hand.game.play.early_cards, 3, 4, 5])
    boards = [tuple(unseen.pop() for _ in range(FULL_BOARD)) for _ in range(layout.boards)]
    runs, shared = tuple(Run(board[out:]) for board in boards), tuple(board[:out] for board in boards if out)
    return replace(hand, layout=layout, board=(), boards=shared, runs=runs, agreement=None, floor=None)


@st.composite
def troubled_hands(draw, kinds=tuple(IncidentKind), decisions=(None, *Decision)):
    """Awkward hands with an incident and a run fee. Half are double boards, run up to three times."""
    hand = draw(awkward_hands(games=(Game.HOLDEM, Game.OMAHA_HILO)))
    chance = draw(st.randoms(use_true_random=True))
    if chance.random() < 0.5:
        unseen = sorted(set(hand.game.deck).difference(*(seat.cards for seat in hand.seats)))
        chance.shuffle(unseen)
        out, repeats = chance.choice([0, 3, 4]), hand.agreement.runs
        boards = tuple(tuple(unseen.pop() for _ in range(out)) for _ in range(2))
        runs = tuple(Run(tuple(unseen.pop() for _ in range(FULL_BOARD - out))) for _ in range(2 * repeats))
        rules, agreement = replace(hand.rules, double_board_runs=3), replace(hand.agreement, pots=None)
        hand = replace(hand, rules=rules, layout=DOUBLE_BOARD, board=(), boards=boards, runs=runs, agreement=agreement)
    kind, decision = chance.choice(kinds), chance.choice(decisions)
    ruling = decision and IncidentRuling(decision, "Supervisor 1", "Seen.", hand.runs[0].cards[:1])
    incidents = [Incident(kind, len(hand.runs), Street.RIVER, hand.runs[-1].cards[-1:], "A note.", ruling)]
    fee = Deduction(chance.randint(0, min(5_00, sum(pot.amount for pot in check(hand).pots))), DeductionKind.RUN_FEE)
    floor = replace(hand.floor, first_board=decision is Decision.FIRST_BOARD)
    hand = replace(hand, incidents=tuple(incidents), deductions=(*hand.deductions, fee), floor=floor)
    # With a middle, the floor would have to name the amounts.
    return replace(hand, middle=()) if hand.fouled else hand
