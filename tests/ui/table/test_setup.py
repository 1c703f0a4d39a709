"""The table's set-up: asked once, remembered, and changed with one tap."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from runtwice.core.games import Game
from runtwice.features.backups.actions import second_place
from runtwice.features.rules.actions import save_rules
from runtwice.features.staff.actions import list_staff
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.rule_file import find_rules
from tests.support.people import PINS, floor_of, office_log
from tests.support.table import wait_until
from tests.support.table_keys import AMOUNTS, DECLARED, EXAMPLES, stored


def rule_changes(ledger):
    return [(entry.actor, entry.payload.new) for entry in office_log(ledger) if entry.kind == "table-rules"]


def with_no_room(dealer):
    assert dealer.form is None and {"practise", "set-up", "join"} <= set(dealer.targets)
    assert not dealer.can_tap("seat-1")
    return dealer.tap("set-up")


def test_it_is_asked_once_and_remembered(start):
    first = with_no_room(start()).fill(table="Table 3", blinds="2/5", unit="1", game="Omaha", rules="PokerStars Live")
    first.window.close()
    again = start()
    assert again.form is None and again.table.setup == first.table.setup
    assert "PokerStars Live" in again.reads("set-up-table") and "$2/$5 no-limit Omaha" in again.reads("game")


def test_a_file_asks_nothing(start):
    dealer = start(EXAMPLES / "table.toml")
    assert dealer.form is None and "Table 12" in dealer.window.windowTitle()


def test_two_windows_on_one_ledger_keep_their_own_drafts(start):
    first = start(EXAMPLES / "table.toml").type(AMOUNTS)
    first.table.storage.flush()
    assert not start(EXAMPLES / "table.toml").table.draft.begun


def test_the_defaults_make_a_table_that_deals(start):
    dealer = with_no_room(start()).fill()
    dealer.form.reject()  # the first manager
    assert dealer.type("3 7 f a 3 7").can_tap("record") and dealer.table.setup.hand.table == "Table 1"


def test_every_problem_of_a_set_up_is_told_at_once(start):
    problems = with_no_room(start()).fill(table="", blinds="", unit="lots").form.problem.text()
    assert all(each in problems for each in ("Table: Give the table a name", "Stakes: Give the", "Smallest chip:"))


def test_a_currency_that_is_now_refused_still_deals_where_it_was_saved(start, ledger):
    first = start(EXAMPLES / "table.toml")
    setup = first.table.setup
    first.table.settings.change(replace(setup, hand=replace(setup.hand, currency="5")))
    first.window.close()
    start().type(AMOUNTS).window.close()
    dealer = start().type(DECLARED.removeprefix(AMOUNTS) + "Return")
    assert stored(ledger)[0].status == "settled"
    assert "Currency: " in dealer.tap("set-up-table").fill().form.problem.text()


@pytest.mark.parametrize("first", ["", "dealer"])
def test_a_new_table_lists_only_the_game_that_was_set_up(start, first):
    dealer = start()
    if first:
        dealer.tap(first).type("0 5 2 2 Return")
    dealer.tap("set-up-table").fill(blinds="1/2").form.reject()  # the first manager
    (game,) = dealer.tap("game").lines
    assert game.startswith("$1/$2 no-limit hold'em")


def test_a_new_dealer_stays_through_a_restart_until_the_file_names_another(start, tmp_path):
    (file := tmp_path / "table.toml").write_text(
        'dealer = "Dealer 0417"\ngames = ["no-limit holdem", "pot-limit omaha"]'
    )
    start(file).tap("dealer").type("0 5 2 2 Return").tap("game line-1").window.close()
    again = start(file)
    assert (again.table.setup.hand.dealer, again.table.setup.hand.game) == ("0522", Game.OMAHA)
    again.window.close()
    file.write_text('dealer = "Dealer 0999"')
    assert start(file).table.setup.hand.dealer == "Dealer 0999"


def test_a_wrong_field_is_named_and_the_form_stays(dealer):
    dealer.tap("set-up-table").fill(blinds="10/5")
    assert dealer.form.problem.text().startswith("Stakes: Give the blinds from the smallest")


def test_a_form_can_be_filled_by_touch_alone(dealer, qtbot):
    dealer.tap("seat-1 seat-1 name")
    for key in "⇧al x⌫b":
        qtbot.mouseClick(dealer.form.findChild(QPushButton, f"letter-{key}"), Qt.MouseButton.LeftButton)
    assert dealer.fill().table.screen.hand.seat(1).name == "Al b"


def test_a_draft_keeps_its_set_up_and_both_dealers_are_recorded(dealer, ledger):
    dealer.type(DECLARED + "u").fill(dealer="Dealer 0522", game="Omaha", rules="Heads-up").type("n Return")
    (record,) = stored(ledger)
    assert (record.hand.game, record.hand.rules.name) == (Game.HOLDEM, "wsop-2026")
    assert (*record.current.earlier_dealers, record.hand.dealer) == ("Dealer 0417", "Dealer 0522")
    assert dealer.table.draft.setup.hand.game is Game.OMAHA


def test_the_new_set_up_starts_once_the_old_hand_is_abandoned(dealer):
    hand = dealer.type(AMOUNTS + "u").fill(dealer="Dealer 0522", game="Omaha").type("n o x 4").table.screen.hand
    assert (hand.game, hand.dealer, dealer.table.draft.earlier_dealers) == (Game.OMAHA, "Dealer 0522", ())


def test_missing_stakes_can_be_given_in_mid_hand(sit):
    dealer = sit(blinds=None, time_raked=False).type("3 7 f").tap("give-stakes").fill(blinds="5/10").type("a")
    assert dealer.reads("verdict").startswith("✓")


def test_with_staff_another_rule_set_needs_a_supervisor_and_is_logged(dealer, ledger, staff):
    assert dealer.type("u").fill(dealer="Dealer 0522").form is None
    dealer.type("u").fill(rules="Heads-up").fill(name="Supervisor 1", pin="0000")
    assert dealer.table.setup.hand.rules.name == "wsop-2026"
    assert dealer.fill(pin=PINS["Supervisor 1"]).form is None
    assert dealer.table.setup.hand.rules.name == "heads-up"
    assert rule_changes(ledger) == [("Supervisor 1", "heads-up")]


def test_a_file_is_no_way_round_the_supervisor(start, staff, tmp_path):
    start(EXAMPLES / "table.toml").window.close()
    (other := tmp_path / "other.toml").write_text('rules = "house"')
    dealer = start(other)
    assert dealer.table.setup.hand.rules.name == "wsop-2026"
    assert dealer.fill(name="Manager 1", pin=PINS["Manager 1"]).table.setup.hand.rules.name == "house"


def test_a_new_version_of_the_house_rules_starts_with_the_next_hand(start, ledger, tmp_path):
    rules = save_rules(ledger, floor_of(ledger), find_rules({"name": "riverside"}))
    (file := tmp_path / "table.toml").write_text('rules = "riverside"')
    dealer = start(file).type(DECLARED)
    save_rules(ledger, floor_of(ledger), replace(rules, max_runs=1))
    dealer.table.catch_up()
    dealer.wait().type("Return " + AMOUNTS)
    assert stored(ledger)[0].hand.rules.version == "1"
    assert "This room deals one board only" in dealer.reads("verdict")


def test_setting_up_a_table_that_stands_alone_makes_its_manager(start, ledger, tmp_path):
    dealer = with_no_room(start()).fill(table="Table 3", blinds="2/5")
    assert dealer.form.windowTitle() == "Make the first manager"
    dealer.fill(name="Manager 1", pin="1234", again="1234")
    wait_until(lambda: "easy to guess" in dealer.form.problem.text())
    dealer.fill(pin="8305", again="8305", second_place=str(tmp_path / "no"))
    wait_until(lambda: "not a folder" in dealer.form.problem.text())
    assert list_staff(ledger) == []
    (stick := tmp_path / "stick").mkdir()
    dealer.fill(pin="8305", again="8305", time_zone="Asia/Macau", second_place=str(stick))
    wait_until(lambda: dealer.form is None)
    assert [(each.name, each.role) for each in list_staff(ledger)] == [("Manager 1", "manager")]
    assert (room_settings(ledger).time_zone, second_place(ledger).parent) == ("Asia/Macau", stick)
    assert dealer.tap("set-up-table").fill(dealer="0522").form is None


def test_with_no_manager_a_hand_is_recorded_but_nobody_signs(table, ledger):
    table.type(DECLARED + "Return").type(AMOUNTS + "f n y y").tap("ask-floor approve")
    assert not table.form.fields and "until this table has a manager" in table.form.intro
    assert table.fill().hand.floor is None
    assert {record.status for record in stored(ledger)} == {"settled", "floor-call"}
