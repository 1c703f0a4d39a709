"""Made-up hands that look like a card room's, for the sample ledger, tests and benchmarks."""

from dataclasses import replace
from random import Random

from runtwice.core.drop import suggested_rake
from runtwice.core.games import FULL_BOARD, Game, Limit, Street
from runtwice.core.hand import Agreement, Hand, Run, Seat
from runtwice.core.settlement import check
from runtwice.formats.input.rule_file import built_in

_TABLES = [
    # game, limit, blinds, chip, time-raked
    (Game.HOLDEM, Limit.NO_LIMIT, (5_00, 10_00), 5_00, False),
    (Game.HOLDEM, Limit.NO_LIMIT, (2_00, 5_00), 1_00, True),
    (Game.OMAHA, Limit.POT_LIMIT, (5_00, 10_00), 5_00, True),
    (Game.HOLDEM, Limit.NO_LIMIT, (10_00, 25_00), 5_00, True),
    (Game.OMAHA_HILO, Limit.POT_LIMIT, (2_00, 5_00), 1_00, True),
    (Game.SHORT_DECK, Limit.NO_LIMIT, (5_00, 10_00), 5_00, True),
]
_SEATS = range(1, 10)


def sample_hand(chance: Random, tables: int = len(_TABLES)) -> Hand:
    """A payable all-in with all its cards, and with no id or time."""
    table = chance.randrange(tables)
    game, limit, blinds, chip, time_raked = _TABLES[table % len(_TABLES)]
    deck = chance.sample(game.deck, len(game.deck))
    street = chance.choice([Street.PREFLOP, Street.FLOP, Street.FLOP, Street.TURN, Street.TURN])
    *live, folded = chance.sample(_SEATS, chance.choice([3, 3, 3, 4, 4, 5]))

    seats = [
        Seat(
            seat,
            name=f"Player {chr(ord('A') + seat - 1)}{table + 1}",
            put_in=chance.randint(8, 160) * blinds[1] + chance.randint(0, 4) * chip,
            all_in=True,
            cards=tuple(deck.pop() for _ in range(game.hole_cards)),
        )
        for seat in live
    ]
    seats.append(Seat(folded, put_in=chance.randint(1, 6) * blinds[1], folded=True))
    runs = chance.choice([1, 2, 2, 2, 2, 2 if street is Street.PREFLOP else 3])
    hand = Hand(
        rules=built_in("wsop-2026"),
        game=game,
        limit=limit,
        blinds=blinds,
        time_raked=time_raked,
        unit=chip,
        currency="$",
        button=chance.choice(_SEATS),
        board=tuple(deck.pop() for _ in range(street.cards_out)),
        runs=tuple(Run(tuple(deck.pop() for _ in range(FULL_BOARD - street.cards_out))) for _ in range(runs)),
        seats=tuple(sorted(seats, key=lambda seat: seat.seat)),
        agreement=Agreement(runs, tuple(sorted(live)))
        if runs > 1
        else Agreement(2, tuple(sorted(live[1:])), (live[0],)),
        table=f"Table {table + 1}",
        dealer=f"Dealer {401 + table * 2 + chance.randrange(3):04}",
    )
    return hand if time_raked else replace(hand, deductions=suggested_rake(hand, check(hand).pots))
