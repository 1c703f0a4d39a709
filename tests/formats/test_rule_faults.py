"""A setting that contradicts another, or can never apply."""

import json

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_faults import rule_faults
from runtwice.formats.input.rule_file import built_in_names, find_rules
from runtwice.formats.stored.rules import stored_rules, write_rules
from tests.support.rooms import EVERY_SETTING

STEP = {"from": 10, "amount": 4}


def omaha(**settings):
    return {"game": "omaha", "settings": settings}


@pytest.fixture
def as_file(tmp_path):
    def write(settings, name="room.json"):
        (tmp_path / name).write_text(json.dumps(settings))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("settings", "where", "why"),
    [
        ({"streets": ["river"], "run_fee": 1}, "streets", "allow the turn"),
        ({"streets": [], "run_fee": 1}, "streets", "no street"),
        ({"rake": {"percent": 5, "steps": [STEP]}}, "rake.steps", "only one of the two"),
        ({"rake": {"round": "nearest", "steps": [STEP]}}, "rake.round", "Only a percentage"),
        ({"rake": {"percent": 5, "min": 6, "cap": 5}}, "rake.min", "above the cap of 5"),
        ({"rake": {"percent": 5, "min": 3, "short_handed": {"players": 4, "cap": 2}}}, "rake.min", "cap of 2"),
        ({"rake": {"cap": 3, "steps": [STEP]}}, "rake.cap", "step of 4"),
        ({"rake": {"percent": 5, "short_handed": {"cap": 2}}}, "rake.short_handed.players", "number of players"),
        ({"jackpot": {"steps": [STEP, STEP]}}, "jackpot.steps", "Two steps"),
        ({"run_fee": 2, "max_runs": 1}, "run_fee", "only one run"),
        ({"run_fee": "rake"}, "run_fee", "no rake"),
        ({"unit": 0}, "unit", "worth something"),
        ({"by_game": [omaha(max_runs=3)]}, "by_game[1].settings", "changes nothing"),
        ({"by_game": ["omaha"]}, "by_game[1].settings", "changes nothing"),
        ({"by_game": [omaha(run_fee="rake")]}, "by_game[1].settings.run_fee", "no rake"),
        ({"by_game": [omaha(rake={"cap": 3})]}, "by_game[1].settings.rake", "whole rake"),
        ({"by_game": [omaha(unit=5) | {"blinds": [1, 2], "min_big_blind": 5}]}, "by_game[1].min_big_blind", "No game"),
        ({"by_game": [omaha(unit=5) | {"blinds": [1, 2, 4]}]}, "by_game[1].blinds", "straddle"),
        ({"remedies": [{"kind": "boxed-card", "floor": True}] * 2}, "remedies[2].kind", "already"),
        ({"remedies": ["boxed-card"]}, "remedies[1]", "changes nothing"),
        ({"own_rules": [{"cite": "R 1"}]}, "own_rules[1].text", "its words"),
    ],
)
def test_rules_are_refused_with_the_reason_in_a_file_or_inline(as_file, settings, where, why):
    with pytest.raises(RunTwiceError) as refused:
        find_rules(settings)
    [fault] = refused.value.problems
    assert fault.where == where and why in fault.message
    with pytest.raises(RunTwiceError) as refused:
        find_rules(as_file(settings))
    assert str(refused.value) == f"In room.json: {fault}"


@pytest.mark.parametrize(
    "settings",
    [
        EVERY_SETTING,
        *({"extends": name} for name in built_in_names()),
        {"max_runs": 1, "streets": []},
        {"max_runs": 1, "double_board_runs": 2, "run_fee": 2},
        {"max_runs": 1, "run_fee": 2, "by_game": [omaha(max_runs=2)]},
        {"run_fee": 2, "by_game": [omaha(max_runs=1)]},
        {"run_fee": "rake", "by_game": [omaha(rake={"percent": 5})]},
        {"by_game": [omaha(max_runs=2), omaha(max_runs=3) | {"min_big_blind": 10}]},
        {"rake": {"percent": 5, "short_handed": {"players": 3, "cap": 0}}},
    ],
)
def test_a_setting_with_a_use_is_no_fault(as_file, settings):
    assert rule_faults(find_rules(as_file(settings))) == []


def test_rules_that_a_ledger_holds_load_in_spite_of_a_fault():
    stored = stored_rules(write_rules(find_rules("house")) | {"streets": ["river"]})
    assert [fault.where for fault in rule_faults(stored)] == ["streets"]


@pytest.mark.parametrize("settings", [{"remedies": [{"text": "Deal on."}]}, {"rake": {"steps": [{"from": 5}]}}])
def test_an_incident_or_an_amount_is_never_guessed(settings):
    with pytest.raises(RunTwiceError, match="This is needed"):
        find_rules(settings)
