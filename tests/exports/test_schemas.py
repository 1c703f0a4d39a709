import json
import tomllib

import pytest
from hypothesis import given, settings
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from runtwice.formats.input.hand_file import HAND_KEYS
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.rules import write_rules
from runtwice.paths import bundled
from runtwice.services.demo import make_demo
from runtwice.services.exporting import Format, export
from runtwice.services.recording import record_hand
from tests.support.hands import EXAMPLES, awkward_hands, example, troubled_hands, two_pots
from tests.support.records import award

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
@given(awkward_hands() | troubled_hands())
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
