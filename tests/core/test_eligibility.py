import pytest

from runtwice.core.settlement import check
from tests.support.hands import all_in, declared

WSOP = {"rules": "wsop-2026", "blinds": [5, 10]}
SIDE_POT = {"agreement": {"runs": 2, "yes": [2, 3], "no": [1], "pots": [2]}}
WITH_CHIPS = [{"seat": 2, "put_in": 110}, {"seat": 3, "put_in": 110}]


def agreed(runs, **answers):
    return {"agreement": {"runs": runs, "yes": [1, 2, 3]} | answers}


def three_way(**keys):
    return check(declared(40, 110, 110, **keys))


@pytest.mark.parametrize(
    ("keys", "verdict", "codes"),
    [
        (WSOP, "allowed", ""),
        (WSOP | {"blinds": [5, 10, 20]}, "allowed", ""),
        (WSOP | {"game": "omaha", "time_raked": True, "blinds": None}, "allowed", ""),
        (WSOP | {"blinds": [2, 5]}, "refused", "game-not-covered"),
        (WSOP | {"game": "omaha", "blinds": None}, "refused", "game-not-covered"),
        (WSOP | {"blinds": None}, "needs-information", "stakes-unknown"),
        ({"rules": {"games": [{"min_big_blind": 10}]}, "blinds": [2, 5, 10]}, "refused", "game-not-covered"),
        ({"kind": "tournament"}, "refused", "tournament"),
        (agreed(4), "refused", "too-many-runs"),
        ({"rules": {"max_runs": 1}}, "refused", "too-many-runs"),
        ({"rules": "heads-up"}, "refused", "too-many-players"),
        ({"rules": {"min_pot": 260}, "deductions": [{"amount": 5}]}, "allowed", ""),
        ({"rules": {"min_pot": 261}}, "refused", "pot-too-small"),
        ({"rules": {"streets": ["turn"]}}, "refused", "street-not-covered"),
        ({"rules": {"streets": ["turn"]}, "street": "river"}, "refused", "river-dealt"),
        ({"seats": WITH_CHIPS}, "refused", "no-all-in betting-open"),
        ({"seats": all_in(40) + WITH_CHIPS}, "refused", "betting-open"),
        ({"seats": [*all_in(40, 110), {"seat": 3, "put_in": 60}]}, "refused", "betting-open"),
        ({"seats": [*all_in(40, 110), {"seat": 3, "put_in": 500}]}, "allowed", ""),
        ({"action_pending": True}, "refused", "betting-open"),
        ({"check_down": True}, "refused", "check-down"),
        (agreed(2, yes=[1, 2]), "needs-information", "consent-missing"),
        (agreed(2, yes=[2, 3], no=[1]), "refused", "consent-refused"),
        (agreed(2, yes=[2, 3], no=[1]) | {"winners": [[[2]]], "kind": "tournament"}, "allowed", ""),
        (SIDE_POT | {"rules": "pokerstars-live"}, "allowed", ""),
        (SIDE_POT | WSOP, "needs-floor", "partial-agreement"),
        (SIDE_POT | {"rules": "pokerstars-online"}, "refused", "partial-agreement"),
        (agreed(2, pots=[1]) | {"rules": "pokerstars-live"}, "refused", "partial-agreement"),
        ({"game": "omaha", "dealt_in": 9, "street": "preflop"}, "allowed", ""),
        ({"game": "omaha-5", "dealt_in": 8, "street": "preflop"}, "needs-floor", "short-stub"),
        (agreed(10) | {"rules": {"max_runs": "any"}, "street": "preflop"}, "refused", "deck-exhausted short-stub"),
        ({"double_board": True, "street": None}, "refused", "game-not-covered"),
        (agreed(2, yes=[1]) | {"check_down": True}, "refused", "check-down consent-missing"),
    ],
)
def test_the_verdict_lists_every_reason_with_the_worst_first(keys, verdict, codes):
    result = three_way(**keys)
    assert (result.verdict, [reason.code for reason in result.reasons]) == (verdict, codes.split())
    for reason in result.reasons:
        assert reason.message[0].isupper() and reason.message.endswith(".") and reason.cite


def test_a_reason_is_a_sentence_to_say_with_its_rule():
    (reason,) = three_way(**WSOP, **agreed(2, yes=[2], no=[1, 3])).reasons
    assert (reason.message, reason.cite) == ("Everyone in the pot has to agree, and seats 1 and 3 said no.", "WSOP 210")


def test_a_side_pot_alone_at_the_wsop_cites_both_rules():
    assert three_way(**WSOP, **SIDE_POT).reasons[0].cite == "WSOP 210, 214"


def test_an_uncontested_pot_needs_no_consent():
    seats = [*all_in(40, 110), {"seat": 3, "put_in": 65, "folded": True}]
    hand = declared(seats=seats, rules="pokerstars-online", agreement={"runs": 2, "yes": [1, 2], "pots": [1]})
    assert check(hand).verdict == "allowed"
