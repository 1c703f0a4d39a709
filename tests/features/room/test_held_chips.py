"""A hold, between a table and its room."""

from runtwice.features.corrections.actions import count_hand
from runtwice.features.disputes.actions import file_dispute, hold_at_the_table, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor, record_hand
from runtwice.features.room.sync import sync_table
from tests.support.hands import two_pots, uncounted
from tests.support.people import FLOOR
from tests.support.room import agree


def test_chips_that_are_held_at_a_table_are_released_at_the_podium(table, room):
    call_floor(table, two_pots(id="hand"))
    hold_at_the_table(table, FLOOR, "hand", "The wrong pot.", pot=1)
    release_held(table, FLOOR, "hand")
    hold_at_the_table(table, FLOOR, "hand", "The winner is disputed.", pot=2)
    record_hand(table, two_pots(id="hand"))
    assert sync_table(table).in_step and find_hand(room, "hand").held == 140_00

    release_held(room, FLOOR, "hand", {2: 70_00})
    file_dispute(room, FLOOR, "hand", camera="Cam 14")
    assert sync_table(table).in_step and agree(table, room)
    record = find_hand(table, "hand")
    assert [each.to for each in record.custody.releases] == [{None: 120_00}, {2: 70_00}]
    assert (record.held, record.disputes[0].filing.camera) == (70_00, "Cam 14")


def test_a_hold_comes_down_ahead_of_the_count_that_it_rests_on(room, table):
    record_hand(table, uncounted(id="hand"))
    sync_table(table)
    count_hand(room, "hand", [200_00])
    hold_at_the_table(room, FLOOR, "hand", "Waiting for the camera.")
    assert sync_table(table).in_step and find_hand(table, "hand").held == 200_00
