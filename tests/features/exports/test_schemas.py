import json
import tomllib
from typing import get_args

import pytest
from hypothesis import given, settings
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from runtwice.books.debts import DebtState
from runtwice.books.payloads import HandPayload
from runtwice.books.record import Concern
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.demo import make_demo
from runtwice.features.disputes.actions import hold_at_the_table, release_held
from runtwice.features.exports.actions import Format, export
from runtwice.features.hands.recording import record_hand
from runtwice.formats.input.hand_file import HAND_KEYS
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.rules import write_rules
from runtwice.paths import bundled
from tests.support.hands import EXAMPLES, awkward_hands, example, several_board_hands, troubled_hands, two_pots
from tests.support.people import FLOOR
from tests.support.records import award, first_board

SCHEMAS = {path.name: json.loads(path.read_bytes()) for path in (bundled("resources") / "schemas").glob("*.json")}
REGISTRY = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in SCHEMAS.items())
HAND = Draft202012Validator(SCHEMAS["hand.schema.json"])
EXPORT = Draft202012Validator(SCHEMAS["export.schema.json"], registry=REGISTRY)


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schemas_are_schemas(name):
    Draft202012Validator.check_schema(SCHEMAS[name])


def test_the_hand_schema_has_every_key():
    assert set(HAND.schema["properties"]) == {"rules", *HAND_KEYS}


@pytest.mark.parametrize("name", ["two-pots", "odd-chip", "heads-up", "heads-up-uncounted", "side-pot-alone"])
def test_the_examples_follow_it(name):
    HAND.validate(tomllib.loads((EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")))


@settings(max_examples=30)
@given(awkward_hands() | troubled_hands() | several_board_hands())
def test_hands_as_they_are_written_follow_it(hand):
    HAND.validate(write_hand(hand))


@pytest.mark.parametrize("name", built_in_names())
def test_a_rule_set_may_stand_in_the_hand(name):
    HAND.validate(example(rules=write_rules(built_in(name))))


@pytest.mark.parametrize("keys", [{"bord": ""}, {"unit": "-5"}, {"board": "1s"}, {"seats": [{"seat": 11}]}])
def test_it_catches_mistakes(keys):
    assert not HAND.is_valid(example(**keys))


@pytest.mark.parametrize("anonymise", [False, True])
def test_every_line_of_an_export_follows_its_schema(ledger, tmp_path, anonymise):
    make_demo(ledger, 12)
    award(ledger, record_hand(ledger, two_pots()))
    path = export(ledger, Format.JSON, tmp_path / "export.jsonl", anonymise=anonymise).path
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    for line in lines:
        EXPORT.validate(line)
    hand, defined = [line for line in lines if line["type"] == "hand"][-1], EXPORT.schema["$defs"]
    assert {*hand, "shares"} == {*defined["hand"]["properties"], *defined["result"]["properties"]}
    (uncounted,) = (line for line in lines if line.get("status") == "uncounted")
    assert not EXPORT.is_valid(uncounted | {"shares": [{"pot": 1, "seats": [], "awards": [{"run": 1, "seat": 1}]}]})
    assert not EXPORT.is_valid(hand | {"pots": [{"pot": 1, "amount": 260}]})


def test_the_export_schema_names_every_concern_kind_and_state():
    defined = EXPORT.schema["$defs"]
    hand = defined["hand"]["properties"]
    assert hand["concerns"]["items"]["examples"] == list(Concern)
    assert set(hand["history"]["items"]["properties"]["kind"]["examples"]) == {e.kind for e in get_args(HandPayload)}
    assert defined["debt_state"]["enum"] == list(DebtState)


def test_holds_releases_and_part_payments_follow_it(ledger, tmp_path):
    record = hold_at_the_table(ledger, FLOOR, record_hand(ledger, two_pots()).id, "An argument.", pot=2)
    settle_debt(ledger, FLOOR, first_board(ledger, record), 1, DebtState.WRITTEN_OFF, "Gone.", amount=5_00)
    release_held(ledger, FLOOR, record.id, {2: 40_00})
    name_player(ledger, FLOOR, record.id, 3, "Player Zed")
    path = export(ledger, Format.JSON, tmp_path / "export.jsonl", anonymise=True).path
    EXPORT.validate(hand := json.loads(path.read_bytes().splitlines()[1]))
    (dispute,), defined = hand["disputes"], EXPORT.schema["$defs"]
    assert (set(dispute), set(hand["debts"][0])) == tuple(
        set(defined[each]["properties"]) for each in ("dispute", "debt")
    )
    assert (dispute["held_for"][0]["amount"], hand["debts"][0]["outstanding"]) == ("100.00", "55.00")
    assert b"Zed" not in path.read_bytes()
