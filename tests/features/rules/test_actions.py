"""A room's rules in the ledger, and the version that is in force."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import version_in_force, versions_waiting
from runtwice.features.exports.printing import print_placard
from runtwice.features.hands.recording import record_hand
from runtwice.features.rules.actions import rule_sets, save_rules, saved_rules, saved_versions, usual_currency
from runtwice.features.staff.settings import save_settings
from runtwice.formats.input.rule_file import find_rules
from runtwice.formats.stored.rules import write_rules
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.records import pages
from tests.support.rooms import EVERY_SETTING

NOW = datetime.now(UTC)


def starting(days):
    return find_rules({"name": "Riverside", "starts": None if days is None else NOW + timedelta(days)})


def test_a_rooms_settings_survive_the_file_and_the_ledger(ledger, tmp_path):
    (file := tmp_path / "room.json").write_text(json.dumps(EVERY_SETTING))
    rules = find_rules(file)
    save_rules(ledger, FLOOR, rules)
    assert saved_versions(ledger, "Riverside") == [rules]
    assert find_rules(write_rules(rules)) == rules


def test_the_placard_says_that_ties_take_turns(ledger, tmp_path):
    print_placard(ledger, find_rules({"name": "elm", "tie_chips": "take-turns"}), tmp_path / "placard.pdf")
    assert "odd chips go first to those who had the least" in " ".join(pages(tmp_path / "placard.pdf")[0].split())


def test_a_name_means_the_version_in_force(ledger):
    for days in (None, -1, 1):
        save_rules(ledger, FLOOR, starting(days))
    assert saved_rules(ledger, "riverside").version == rule_sets(ledger)[-1].version == "2"
    assert version_in_force(saved_versions(ledger, "Riverside"), NOW + timedelta(1)).version == "3"


def test_rules_whose_first_version_is_waiting_cannot_be_chosen(ledger):
    save_rules(ledger, FLOOR, starting(1))
    assert "Riverside" not in [rules.name for rules in rule_sets(ledger)]
    with pytest.raises(RunTwiceError, match="not in force yet"):
        saved_rules(ledger, "Riverside")


@pytest.mark.parametrize(("days", "waiting"), [((1, 2), (1, 2)), ((2, 1), (1,)), ((1, None), ()), ((-1, 3), (3,))])
def test_a_later_version_that_starts_sooner_calls_off_a_waiting_one(days, waiting):
    assert versions_waiting(list(map(starting, days)), NOW) == list(map(starting, waiting))


def test_a_start_is_not_inherited():
    assert find_rules({"extends": "Riverside"}, saved_rules=lambda _name: starting(-1)).starts is None


def placard_of(settings, out, ledger=None, currency=""):
    print_placard(ledger, find_rules(settings), out, currency)
    (page,) = pages(out)
    return " ".join(page.split())


def test_the_placard_has_everything(ledger, tmp_path):
    save_settings(ledger, FLOOR, Settings("Card room 1", "Europe/London"))
    page = placard_of(EVERY_SETTING, tmp_path / "out.pdf", ledger, "$")
    for words in (
        "Card room 1",
        "applies from 2900-03-01 05:00 GMT",
        "5% of the pot, to the nearest chip, at least £1, up to £8, up to £2 with 4 players or fewer.",
        "£1 from a pot of £20",
        "The rake is taken again",
        "£3 for each run after the first. The last card of the stub may be dealt: yes. R 2",
        "£4 from a pot of £9",
        "No <b>deals</b> & no insurance. R 4",
        "Burn <it>. R 3",
        "Deal on. The floor must be called. House 17",
    ):
        assert words in page


@pytest.mark.parametrize("max_runs", [1, 2])
def test_the_placard_keeps_the_rooms_texts_and_takes_the_ledgers_currency(ledger, tmp_path, max_runs):
    record_hand(ledger, two_pots(currency="€"))
    book = {topic: {"cite": "R 1", "text": f"Our word on {topic}."} for topic in ("runs", "deductions")}
    settings = {"max_runs": max_runs, "book": book, "rake": {"percent": 5, "cap": 4}}
    page = placard_of(settings, tmp_path / "out.pdf", ledger, usual_currency(ledger))
    assert "Our word on runs." in page and "Our word on deductions." in page and "up to €4" in page


@pytest.mark.parametrize(
    ("rules", "flagged"),
    [
        ({"extends": "heads-up", "name": "heads-up", "max_players": "any"}, True),
        ({"name": "Heads Up"}, True),
        ({"name": "annex", "max_runs": 5}, True),
        ({"name": "annex", "max_runs": 3}, False),  # as it was first saved
        ({"extends": "house", "name": "house"}, False),
        ({"extends": "heads-up", "name": "ours", "max_players": "any"}, False),
    ],
)
def test_a_hand_under_rules_that_borrow_a_name_is_flagged(ledger, rules, flagged):
    for most in (3, 4):
        save_rules(ledger, FLOOR, find_rules({"name": "annex", "max_runs": most}))
    assert bool(record_hand(ledger, two_pots(rules=rules)).concerns) is flagged
