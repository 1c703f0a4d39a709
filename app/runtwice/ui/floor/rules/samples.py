"""Sample hands on which a rule set can be tried before it is saved. Each turns on a different setting."""

from dataclasses import replace

from runtwice.core.games import Game, Limit, Street
from runtwice.core.hand import Agreement, Hand, Run, Seat
from runtwice.core.language import _
from runtwice.core.rule_set import RuleSet
from runtwice.core.settlement import check, settle
from runtwice.features.hands.page import payouts, verdict
from runtwice.output.notes import Note, Section
from runtwice.output.terms import dotted


def sample_hands(rules: RuleSet) -> dict[str, Hand]:
    def all_in(stakes: tuple[int, ...], winners: tuple[int, ...], street: Street = Street.FLOP) -> Hand:
        seats = tuple(Seat(number, put_in=stake * 100, all_in=True) for number, stake in enumerate(stakes, 1))
        numbers = tuple(seat.seat for seat in seats)
        runs = tuple(Run(high=((best,), *((seat,) for seat in numbers if seat != best))) for best in winners)
        agreement = Agreement(len(runs), numbers)
        return Hand(
            rules=rules, blinds=(5_00, 10_00), unit=5_00, street=street, seats=seats, runs=runs, agreement=agreement
        )

    three = all_in((40, 110, 110), (2, 3))
    omaha = replace(all_in((300, 300), (1, 2)), game=Game.OMAHA, limit=Limit.POT_LIMIT, blinds=(2_00, 5_00), unit=1_00)
    return {
        _("Two players, twice"): all_in((250, 250), (1, 2)),
        _("Three times, with odd chips"): all_in((250, 250), (1, 2, 2), Street.TURN),
        _("Three players, two pots"): three,
        _("A side pot by itself"): replace(three, agreement=Agreement(2, (2, 3), (1,), (2,))),
        _("A small pot, before the flop"): all_in((30, 30), (1, 2), Street.PREFLOP),
        _("Omaha, raked from the pot"): omaha,
        _("Omaha, raked by time"): replace(omaha, time_raked=True),
    }


def tried(rules: RuleSet, sample: str) -> list[Section]:
    """With the drop that the rules suggest."""
    hand = sample_hands(rules)[sample]
    hand = replace(hand, deductions=check(hand).suggested)
    result = settle(hand)
    stakes = _("all-in for {amounts} {when}").format(
        amounts=", ".join(hand.money(seat.put_in) for seat in hand.seats), when=hand.closed_on.when
    )
    return [Section("", [verdict(hand, result), Note(detail=dotted(hand.game_label, stakes))]), *payouts(hand, result)]
