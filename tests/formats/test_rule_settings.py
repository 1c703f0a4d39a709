"""A setting is declared once, and everything else follows it."""

import json
from dataclasses import replace

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_settings import Topic, settings_of
from runtwice.formats.input.rule_file import built_in
from runtwice.formats.stored.rules import stored_rules, write_rules
from runtwice.paths import bundled
from tests.support.release import ROOT
from tests.support.rule_schema import rule_schema

WSOP = built_in("wsop-2026")


def test_the_published_schema_is_up_to_date():
    """To make it again: python -m tests.support.rule_schema"""
    published = json.loads((bundled("resources") / "schemas" / "hand.schema.json").read_bytes())
    assert published["$defs"]["rules"] == rule_schema()


@pytest.mark.parametrize("declared", list(settings_of(RuleSet)), ids=lambda each: each.key)
def test_each_setting_is_in_the_manual_and_takes_its_default_where_a_stored_set_lacks_it(declared):
    assert f"| `{declared.key}` |" in (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    written = {key: value for key, value in write_rules(WSOP).items() if key != declared.key}
    assert stored_rules(written) == replace(WSOP, **{declared.key: declared.default})
    assert getattr(built_in(), declared.key) == declared.default


def test_a_topic_that_a_stored_set_lacks_is_cited_by_its_title():
    written = write_rules(WSOP)
    del written["book"]["stub"]
    assert stored_rules(written).cite(Topic.STUB) == "WSOP 2026: stub"


@pytest.mark.parametrize(
    "later",
    [
        {"insurance": True},
        {"spare_chips": "last"},
        {"rake": {"percent": "10", "per_orbit": "1.00"}},
        {"games": [{"game": "stud"}]},
        {"streets": ["flop", "fifth-street"]},
        {"book": write_rules(WSOP)["book"] | {"insurance": {"cite": "WSOP 300", "text": ""}}},
    ],
)
def test_a_key_or_a_word_that_is_not_known_is_refused(later):
    with pytest.raises(RunTwiceError, match="stored rule set"):
        stored_rules(write_rules(WSOP) | later)


@pytest.mark.parametrize("damage", [{"max_runs": "3"}, {"min_pot": "$5"}, {"name": None}, {"book": []}, {"rake": 5}])
def test_the_stored_form_takes_no_loose_spelling(damage):
    with pytest.raises(RunTwiceError, match="damaged"):
        stored_rules(write_rules(WSOP) | damage)
