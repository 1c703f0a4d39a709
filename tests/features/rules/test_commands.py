"""Showing and saving rule sets, and the warnings for their faults."""

import json

from runtwice.books.settings import Settings
from runtwice.features.rules.actions import save_rules
from runtwice.features.staff.settings import save_settings
from runtwice.formats.input.rule_file import find_rules
from tests.support.commands import answer, run
from tests.support.hands import EXAMPLES
from tests.support.people import FLOOR
from tests.support.rooms import EVERY_SETTING


def test_show_has_the_drop_the_games_the_remedies_and_the_rooms_name(ledger):
    save_settings(ledger, FLOOR, Settings(room="Card room 1"))
    shown = run("rules", "show", EXAMPLES / "larkspur-rules.toml", "--db", ledger.location).stdout
    for words in ("Card room 1", "up to $6", "Jackpot: $1", "taken again", *(f"(Larkspur {n})" for n in (9, 14, 15))):
        assert words in shown


def test_a_waiting_version_is_named_and_can_be_shown(ledger):
    for settings in ({"name": "Riverside"}, EVERY_SETTING):
        save_rules(ledger, FLOOR, find_rules(settings))
    db = "--db", ledger.location
    assert answer("rules", "show", "riverside", *db)["version"] == "1"
    assert answer("rules", "show", "riverside", "--latest", *db)["version"] == "2"
    for command in (["list"], ["show", "riverside"]):
        assert "Waiting: Riverside. Version 2 applies from 2900-0" in run("rules", *command, *db).stdout


def test_rules_that_contradict_themselves_are_refused_by_every_command(tmp_path):
    (rules := tmp_path / "old.toml").write_text('streets = ["flop", "river"]')
    hand = {"street": "flop", "seats": [{"seat": 3, "all_in": True}, {"seat": 7}], "middle": [{"amount": 15}]}
    (hands := tmp_path / "hands.jsonl").write_text(json.dumps(hand | {"rules": "old.toml"}))
    for command in (["rules", "show", rules], ["placard", rules, "--out", tmp_path / "out.pdf"], ["check", hands]):
        done = run(*command)
        assert done.exit_code == 2 and "streets: A street is" in done.output


def test_a_built_in_set_is_shown_without_a_ledger_that_works(tmp_path):
    (broken := tmp_path / "broken.db").write_text("not a ledger " * 100)
    done = run("rules", "show", "house", "--db", broken)
    assert done.exit_code == 0 and "House 1" in done.stdout and "could not be read" in done.stderr
