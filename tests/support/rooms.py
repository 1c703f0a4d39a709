"""Rooms' own rules, for the tests of files, the editor and the placard."""

from runtwice.formats.input.rule_file import find_rules
from tests.support.release import ROOT

EVERY_SETTING = {
    "name": "Riverside",
    "currency": "£",
    "starts": "2900-03-01T06:00:00+01:00",
    "count": "required",
    "rake": {"percent": 5, "cap": 8, "round": "nearest", "min": 1, "short_handed": {"players": 4, "cap": 2}},
    "jackpot": {"steps": [{"from": 0, "amount": 0}, {"from": 20, "amount": 1}], "board": "none", "bomb_pots": False},
    "run_fee": "rake",
    "min_pot_big_blinds": 30,
    "double_board_runs": "any",
    "deal_last_card": False,
    "trips_beat_straight": True,
    "tie_chips": "take-turns",
    "one_burn": [{"hole_cards": 6, "street": "preflop"}],
    "unit": "0.50",
    "by_game": [
        {"game": "omaha", "cite": "R 2", "settings": {"max_runs": "any", "run_fee": 3, "deal_last_card": True}},
        {
            "blinds": [5, 10],
            "settings": {"unit": 5, "streets": ["turn"], "rake": {"steps": [{"from": 9, "amount": 4}]}},
        },
    ],
    "remedies": [{"kind": "exposed-card", "floor": True}, {"kind": "boxed-card", "cite": "R 3", "text": "Burn <it>."}],
    "own_rules": [{"cite": "R 4", "text": "No <b>deals</b> & no insurance."}],
}


def example_room(name):
    return find_rules(ROOT / "examples" / f"{name}-rules.toml")
