"""Agreements, uncounted hands and their counts, between a table and its room."""

from dataclasses import replace

import pytest

from runtwice.books.accounts import Account
from runtwice.books.listing import ATTENTION, Search
from runtwice.books.postings import balances
from runtwice.books.proposal import what_if, what_if_kept
from runtwice.books.record import Concern
from runtwice.core.validation import with_count
from runtwice.features.corrections.actions import count_hand, post_correction, put_right
from runtwice.features.hands.lookup import count_hands, find_hand, list_hands
from runtwice.features.hands.recording import record_hand, store_agreement
from runtwice.features.reports.report import room_report
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.formats.stored.values import plain
from tests.support.hands import uncounted
from tests.support.people import FLOOR
from tests.support.records import settled
from tests.support.room import agree, refused, write_anything

HAND = uncounted(id="hand")
SCOOP = uncounted(id="hand", runs=[{"high": [[7]]}] * 2)


def synced(table, room):
    """The hand, once both ledgers verify and hold the same of it."""
    for _each_way in range(2):
        assert sync_table(table).in_step
        record = find_hand(room, "hand")
    assert find_hand(table, "hand").entries == record.entries and agree(table, room)
    return record


def test_each_step_reaches_the_room_and_none_alarms_the_podium(table, room):
    steps = {
        "agreed": lambda: store_agreement(table, HAND),
        "uncounted": lambda: record_hand(table, HAND),
        "settled": lambda: count_hand(table, "hand", [200_00]),
    }
    for status, step in steps.items():
        step()
        assert synced(table, room).status == status
        podium = look(room)
        assert (podium.calls, podium.conflicts, count_hands(room, Search(statuses=(ATTENTION,)))) == ([], [], 0)
        assert list_hands(room)[0].total == (200_00 if status == "settled" else None)
        assert room_report(room, Search()).uncounted == (status == "uncounted")


def test_a_hand_on_both_of_a_tables_chains_arrives_whole_in_one_sync(table, room):
    store_agreement(table, HAND)
    record_hand(table, with_count(HAND, [200_00]))
    put_right(table, SCOOP, "Dealer 0417")
    count_hand(table, "hand", [300_00])
    record = synced(table, room)
    assert (record.paid.won, record.concerns, look(room).conflicts) == ({7: 300_00}, (Concern.FLAGGED,), [])


def test_the_floors_count_comes_down_and_the_table_cannot_count_again(table, room):
    record_hand(table, HAND)
    synced(table, room)
    count_hand(room, "hand", [200_00])
    assert synced(table, room).status == "settled"
    with refused("not-uncounted"):
        count_hand(table, "hand", [300_00])


def test_the_floor_finishes_a_hand_that_was_left_agreed(table, room):
    store_agreement(table, HAND)
    post_correction(room, FLOOR, what_if(synced(table, room), HAND), "On camera.")
    assert synced(table, room).status == "uncounted"


@pytest.mark.parametrize("kept", [0, 1])
def test_two_counts_made_apart_are_a_conflict_that_leaves_no_debt(table, room, kept):
    record_hand(table, HAND)
    synced(table, room)
    count_hand(table, "hand", [200_00])
    count_hand(room, "hand", [300_00])
    record = synced(table, room)
    assert record.concerns == (Concern.CONFLICT,)
    post_correction(room, FLOOR, what_if_kept(record, record.rivals[kept].entry.id), "The camera shows it.")
    record = synced(table, room)
    assert (record.hand.total, record.debts, record.concerns) == ([200_00, 300_00][kept], (), ())
    assert balances(record)[Account.POT, None] == -record.hand.total


@pytest.mark.parametrize("first", [HAND, with_count(SCOOP, [100_00])])
def test_a_count_that_changes_a_winner_or_counts_again_has_no_effect(table, room, first):
    entry = record_hand(table, first).entries[0]
    before = synced(table, room)
    payload = plain(settled(replace(with_count(SCOOP, [200_00]), played_at=before.hand.played_at)).current.payload)
    write_anything(table, entry, kind="counted", version=1, revision=2, supersedes=entry.id, payload=payload)
    sync_table(table)
    assert [conflict.kind for conflict in look(room).conflicts] == ["no-effect"]
    *kept, flag = find_hand(room, "hand").entries
    assert kept == before.entries and "A counted entry was set aside" in flag.payload.note
