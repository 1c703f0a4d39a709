import time
from dataclasses import replace
from pathlib import Path

import pytest

from runtwice.books.staff import Role
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import mark_reviewed
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import NotPayable, record_hand
from runtwice.features.rules.actions import change_table_rules, save_rules, saved_rules
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import add_person, change_pin, change_role, make_first_manager, remove_person
from runtwice.formats.input.rule_file import built_in, find_rules
from tests.support.hands import two_pots
from tests.support.people import FLOOR, PINS, office_log


def code_of(action, *arguments):
    with pytest.raises(RunTwiceError) as raised:
        action(*arguments)
    return raised.value.code


def logged(ledger):
    return list(map(office_entry_in_words, office_log(ledger)))


def test_the_first_manager_is_an_entry_and_is_made_once(ledger):
    make_first_manager(ledger, "Manager 1", "908172635")
    assert logged(ledger) == ["Manager 1 (manager): first manager."]
    assert code_of(make_first_manager, ledger, "Manager 2", "8305") == "not-allowed"

    on_disk = b"".join(file.read_bytes() for file in Path(ledger.location).parent.glob("ledger.db*"))
    assert b"$argon2id$" in on_disk and b"908172635" not in on_disk
    assert "argon2" not in str(office_log(ledger))


def test_wrong_pins_are_logged_and_slowed(ledger, staff, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    tries = [code_of(sign_in, ledger, "Supervisor 1", pin) for pin in ("0000", "0001", "0002", PINS["Supervisor 1"])]
    assert tries == ["wrong-pin"] * 3 + ["too-many-tries"]
    assert logged(ledger).count("A wrong PIN was tried.") == 3
    now += 5
    assert code_of(sign_in, ledger, "Supervisor 1", "0003") == "wrong-pin"
    now += 9
    assert code_of(sign_in, ledger, "Supervisor 1", PINS["Supervisor 1"]) == "too-many-tries"
    now += 1
    assert sign_in(ledger, " supervisor 1", PINS["Supervisor 1"]) == staff.supervisor


def test_a_badge_does_not_outlive_its_role(ledger, staff):
    record_hand(ledger, two_pots(id="one"))
    change_role(ledger, staff.manager, "Supervisor 1", Role.DEALER)
    remove_person(ledger, staff.manager, "Supervisor 2")
    for badge in (staff.supervisor, staff.other_supervisor):
        assert code_of(mark_reviewed, ledger, badge, "one") == "not-allowed"


def test_only_a_manager_changes_the_staff_and_one_must_remain(ledger, staff):
    assert code_of(add_person, ledger, staff.supervisor, "Dealer 0500", Role.DEALER, "8305") == "not-allowed"
    assert code_of(add_person, ledger, staff.manager, "dealer 0417", Role.DEALER, "8305") == "bad-value"
    assert code_of(change_pin, ledger, staff.supervisor, "Manager 1", "8305") == "not-allowed"
    assert code_of(remove_person, ledger, staff.manager, "Manager 1") == "not-allowed"
    change_pin(ledger, staff.dealer, "Dealer 0417", "5557")
    assert sign_in(ledger, "Dealer 0417", "5557") == staff.dealer
    assert sign_in(ledger, "Manager 1", PINS["Manager 1"]) == staff.manager


def test_once_there_are_staff_a_tables_rule_set_takes_a_supervisor(ledger, staff):
    change = "Table 1", built_in(), built_in("heads-up")
    assert [code_of(change_table_rules, ledger, by, *change) for by in (None, staff.dealer)] == ["not-allowed"] * 2
    change_table_rules(ledger, staff.supervisor, *change)
    assert logged(ledger)[0] == "Changed the rule set of Table 1 from house to heads-up."


def test_a_house_rule_changed_today_leaves_yesterdays_hand_as_it_was(ledger):
    def hand(name):
        return replace(two_pots(id=name), rules=saved_rules(ledger, "Lakeside"))

    first = save_rules(ledger, FLOOR, find_rules({"name": "lakeside"}))
    record_hand(ledger, hand("yesterday"))
    assert save_rules(ledger, FLOOR, find_rules({"name": "lakeside", "max_runs": 1})).version == "2"
    with pytest.raises(NotPayable):
        record_hand(ledger, hand("today"))
    assert find_hand(ledger, "yesterday").hand.rules == first


def test_a_room_cannot_save_its_rules_under_a_built_in_name(ledger):
    assert code_of(save_rules, ledger, FLOOR, find_rules({"name": "WSOP 2026"})) == "bad-value"
