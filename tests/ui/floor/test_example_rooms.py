"""A manager writes a room's rules in the real editor."""

from dataclasses import replace
from datetime import UTC, datetime

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from runtwice.books.settings import Settings
from runtwice.core.games import Street
from runtwice.features.rules.actions import save_rules, saved_rules, saved_versions
from runtwice.features.staff.settings import save_settings
from runtwice.formats.input.rule_file import find_rules
from tests.support.people import floor_of
from tests.support.rooms import example_room


def start(floor, name):
    floor.go("House rules")
    floor.press("Start from these…")
    floor.type("name", name)


def save(floor):
    floor.press("Save as a new version…")
    floor.submit("Save")
    floor.sees("Print the placard")


def toggle(floor, key):
    QTest.keyClick(floor.field(key), Qt.Key.Key_Space)


def type_steps(floor, key, *steps):
    floor.choose(key, str(len(steps)))
    for number, (pot, amount) in enumerate(steps, 1):
        floor.type(f"{key} {number}.from", str(pot))
        floor.type(f"{key} {number}.amount", str(amount))


def test_a_room_with_a_second_rake(ledger, floor):
    start(floor, "Larkspur")
    floor.choose("max_runs", "Twice")
    floor.type("min_pot_big_blinds", "40")
    toggle(floor, "deal_last_card")
    floor.tab("Drop")
    floor.type("currency", "$")
    floor.choose("Fee for each extra run", "The rake again")
    floor.sees("these rules take no rake")
    for key, answer in {"percent": 10, "cap": 6, "min": 1, "short_handed.players": 4, "short_handed.cap": 2}.items():
        floor.type(f"rake.{key}", str(answer))
    floor.choose("rake.round", "nearest")
    type_steps(floor, "jackpot.steps", (20, 1))
    floor.choose("jackpot.board", "first")
    toggle(floor, "jackpot.bomb_pots")
    floor.tab("By game")
    floor.choose("by_game", "1")
    floor.type("Big blind at least", "10")
    floor.type("Rule number", "Larkspur 9")
    floor.choose("by_game 1.settings 1", "Smallest chip")
    floor.type("Smallest chip", "5")
    floor.choose("by_game 1.settings 2", "Run it at most")
    floor.choose("by_game 1.settings.max_runs", "Three")
    floor.tab("Incidents")
    floor.choose("remedies", "1")
    floor.type("Rule number", "Larkspur 14")
    floor.type("remedies 1.text", "Show the card to the table. Shuffle it back into the stub. Cut, and deal on.")
    floor.choose("The floor", "Must be called")
    floor.tab("Rule book")
    floor.choose("own_rules", "1")
    floor.type("Rule number", "Larkspur 15")
    floor.type("own_rules 1.text", "Ask for a second board before the next card is burned.")
    floor.type("cite runs", "Larkspur 7")
    floor.type("text runs", "Any player in the pot may ask for a second board.")
    floor.type("cite pot_size", "Larkspur 8")
    save(floor)
    assert saved_rules(ledger, "Larkspur") == example_room("larkspur")
    floor.sees("up to $6", "Larkspur 9", "Larkspur 14", "Larkspur 15")


def test_a_room_with_steps(ledger, floor):
    start(floor, "Quillhaven")
    floor.choose("double_board_runs", "Twice")
    toggle(floor, "trips_beat_straight")
    floor.tab("Drop")
    floor.type("currency", "€")
    floor.type("run_fee", "2")
    type_steps(floor, "rake.steps", (30, 2), (90, 5), (250, 9))
    type_steps(floor, "jackpot.steps", (40, 1), (150, 3))
    floor.choose("jackpot.board", "Every")
    floor.tab("By game")
    floor.choose("by_game", "1")
    floor.choose("Game", "Omaha")
    floor.type("Blinds", "5/10")
    floor.type("Rule number", "Quillhaven 4.3")
    floor.choose("by_game 1.settings 1", "Rake")
    type_steps(floor, "by_game 1.settings.rake.steps", (100, 6), (400, 12))
    floor.choose("by_game 1.settings 2", "Fee for each extra run")
    floor.type("The amount", "0")
    floor.tab("Rule book")
    floor.choose("own_rules", "1")
    floor.type("Rule number", "Quillhaven 4.6")
    floor.type("own_rules 1.text", "The dealer takes no part in a deal between players.")
    floor.type("cite runs", "Quillhaven 4.1")
    floor.type("cite deductions", "Quillhaven 4.2")
    floor.type("text deductions", "The dealer announces the drop before the first board.")
    save(floor)
    assert saved_rules(ledger, "Quillhaven") == example_room("quillhaven")


def test_a_remedys_hint_is_the_houses_for_its_incident(floor):
    start(floor, "Riverside")
    floor.tab("Incidents")
    floor.choose("remedies", "1")
    floor.choose("Incident", "boxed")
    assert floor.field("Rule number").placeholderText() == "House 18"
    assert "set it aside" in floor.field("remedies 1.text").placeholderText()


def test_an_old_fault_is_shown_and_must_be_mended_before_saving(ledger, floor):
    save_rules(
        ledger, floor_of(ledger), replace(find_rules({"name": "Riverside"}), streets=(Street.FLOP, Street.RIVER))
    )
    floor.go("House rules")
    floor.sees("allow the turn")
    floor.press("Change…")
    floor.press("Save as a new version…")
    floor.sees("Streets: A street is the last one dealt")
    assert not floor.dialogs
    toggle(floor, "streets river")
    floor.tab("By game")
    floor.choose("by_game", "1")
    floor.choose("by_game 1.settings 1", "Smallest chip")
    floor.sees("Exception 1, Smallest chip: Give the amount")
    floor.choose("by_game", "None")
    save(floor)
    assert saved_rules(ledger, "Riverside").streets == ("flop",)


def test_a_version_waits_for_its_time_on_the_rooms_clock(ledger, open_floor):
    save_settings(ledger, floor_of(ledger), Settings(time_zone="America/Los_Angeles"))
    save_rules(ledger, floor_of(ledger), find_rules({"name": "Riverside", "starts": "2020-01-01T00:00Z"}))
    floor = open_floor().sign_in()
    floor.go("House rules")
    floor.press("Change…")
    assert floor.field("This version starts").currentText() == "As soon as it is saved"
    floor.choose("This version starts", "At a set time")
    floor.field("starts").show_moment("2021-01-01T06:00")
    floor.press("Save as a new version…")
    floor.sees("That time has passed.")
    floor.field("starts").show_moment("2900-01-01T06:00")
    save(floor)
    floor.sees("Waiting", "Version 2 applies from 2900-01-01 06:00 PST.")
    assert saved_rules(ledger, "Riverside").version == "1"
    floor.press("Change…")
    save(floor)
    assert saved_versions(ledger, "Riverside")[2].starts == datetime(2900, 1, 1, 14, tzinfo=UTC)
