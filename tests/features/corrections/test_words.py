from dataclasses import fields, replace
from datetime import UTC, datetime

import pytest

from runtwice.core.cards import read_cards
from runtwice.core.games import LAYOUTS, Game, Kind, Limit, Street
from runtwice.core.hand import Agreement, Deduction, DeductionKind, FloorRuling, Hand, MiddlePot, Run, Seat
from runtwice.core.incidents import Decision, Incident, IncidentKind, IncidentRuling
from runtwice.features.corrections.words import hand_changes
from runtwice.formats.input.rule_file import find_rules
from tests.support.hands import two_pots

CARDS = read_cards("2c 3c")
RULING = IncidentRuling(Decision.STANDS, "Supervisor 1")
HAND = replace(
    two_pots(currency="$"),
    middle=(MiddlePot(30_00),),
    deductions=(Deduction(5_00),),
    floor=FloorRuling("Supervisor 1"),
    incidents=(Incident(IncidentKind.BOXED_CARD, ruling=RULING),),
)


def each_changed(part, **values):
    """Fails once the type has a field that is given no other value here."""
    assert set(values) == {field.name for field in fields(part)}
    return [replace(part, **{name: value}) for name, value in values.items()]


def first_changed(name, /, **values):
    first, *rest = getattr(HAND, name)
    return [(each, *rest) for each in each_changed(first, **values)]


INCIDENTS = first_changed(
    "incidents", kind=IncidentKind.EXTRA_CARD, run=2, street=Street.TURN, cards=CARDS, note="Bent.", ruling=None
) + [
    (replace(HAND.incidents[0], ruling=each),)
    for each in each_changed(RULING, decision=Decision.BOARD_AGAIN, by="Manager 1", reason="Seen.", replaced=CARDS)
]
OTHERWISE = {
    "seats": first_changed(
        "seats", seat=9, name="Z", put_in=1, dead=1, all_in=False, folded=True, mucked=True, cards=CARDS
    ),
    "runs": [*first_changed("runs", cards=CARDS, high=((1,),), low=()), (*HAND.runs, Run())],
    "middle": first_changed("middle", amount=None, seats=(1, 2)),
    "deductions": first_changed("deductions", amount=1, kind=DeductionKind.TIME, pot=1, taken=True),
    "agreement": each_changed(HAND.agreement, runs=3, yes=(1,), no=(4,), pots=(2,)),
    "floor": each_changed(HAND.floor, by="Manager 1", reason="Seen.", first_board=True),
    "incidents": INCIDENTS,
    "rules": [find_rules("heads-up")],
    "game": [Game.SHORT_DECK],
    "limit": [Limit.POT_LIMIT],
    "kind": [Kind.TOURNAMENT],
    "blinds": [(1_00, 2_00)],
    "board": [CARDS],
    "boards": [(CARDS, CARDS)],
    "street": [Street.TURN],
    "played_at": [datetime(2026, 6, 1, tzinfo=UTC)],
    **{name: [True] for name in ("time_raked", "action_pending", "check_down")},
    "layout": list(LAYOUTS)[1:],
    "lowest_river": [2],
    **{name: [7] for name in ("unit", "button", "dealt_in", "pot_at_least")},
    **{name: ["Other"] for name in ("currency", "id", "table", "dealer", "note")},
}


@pytest.mark.parametrize("name", [field.name for field in fields(Hand)])
def test_a_change_to_any_field_of_a_hand_is_told(name):
    for value in OTHERWISE[name]:
        other = replace(HAND, **{name: value})
        assert {each.field for each in hand_changes(HAND, other)} == {name}, value
        assert {each.field for each in hand_changes(other, HAND)} == {name}, value


def test_each_is_told_as_a_supervisor_would_say_it():
    other = replace(
        HAND,
        seats=(*HAND.seats, Seat(5, put_in=10_00, folded=True)),
        runs=(replace(HAND.runs[0], high=((1, 2), (3,))), HAND.runs[1]),
        agreement=Agreement(3, (1, 2)),
        deductions=(Deduction(6_00, taken=True),),
    )
    assert [f"{each.what}: {each.old_and_new}" for each in hand_changes(HAND, other)] == [
        "Seat 5: none → Folded",
        "Seat 5 put in: none → $10",
        "Board 1, won by: none → seats 1 and 2, then seat 3",
        "Agreed to run it: twice → three times",
        "Seat 3 said: Yes → none",
        "Rake: $5 → $6, already dropped",
    ]
