import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_settings import Topic
from runtwice.formats.input.rule_file import built_in, built_in_names, find_rules
from runtwice.formats.stored.rules import stored_rules, write_rules


def test_the_five_built_in_sets():
    found = {name: built_in(name) for name in built_in_names()}
    assert {name: (r.max_runs, r.max_players, r.side_pots_alone, r.main_follows_side) for name, r in found.items()} == {
        "house": (3, None, "floor", False),
        "wsop-2026": (3, None, "floor", True),
        "pokerstars-live": (2, None, "allow", False),
        "pokerstars-online": (2, None, "refuse", False),
        "heads-up": (None, 2, "refuse", False),
    }
    for rules in found.values():
        assert rules.source and rules.version and all(rules.book[topic].text for topic in Topic)
        assert stored_rules(write_rules(rules)) == rules


def test_a_rooms_file_inherits_through_another(tmp_path):
    (tmp_path / "rooms").mkdir()
    (tmp_path / "rooms/chain.toml").write_text('extends = "wsop-2026"\nmin_pot = "1,000"')
    (tmp_path / "rooms/lakeside.toml").write_text('extends = "chain.toml"\nmax_runs = 2', encoding="utf-16")
    rules = find_rules("rooms\\lakeside.toml", tmp_path)
    assert (rules.name, rules.max_runs, rules.min_pot, rules.main_follows_side) == ("lakeside", 2, 1000_00, True)


def test_a_changed_setting_is_not_passed_off_under_the_old_rule():
    rules = find_rules({"extends": "wsop-2026", "title": "Lakeside", "max_runs": 2, "spare_chips": "spread"})
    assert (rules.cite(Topic.RUNS), rules.cite(Topic.BOARD_CHIP)) == ("Lakeside: runs", "WSOP 217")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": 'extends = "a.toml"'}, "a.toml extends itself"),
        ({"a": 'extends = "b.toml"', "b": 'extends = "./a.toml"'}, "a.toml extends itself"),
        ({name: f'extends = "{chr(ord(name) + 1)}.toml"' for name in "abcdefghijk"}, "8 deep"),
        ({"a": "max_run = 2"}, 'In a.toml: max_run: .* Did you mean "max_runs"'),
        ({"a": "max_runs = 0"}, "max_runs: A whole number from 1"),
        ({"a": 'extends = "wsop"'}, 'Did you mean "wsop-2026"'),
        ({"a": "rake = { percent = 101 }"}, "100 at most"),
        ({}, "neither a rule set nor a file"),
    ],
)
def test_a_bad_rule_file_is_refused_with_the_cause(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / f"{name}.toml").write_text(text)
    with pytest.raises(RunTwiceError, match=cause):
        find_rules("a.toml", tmp_path)
