"""Entries of a later kind or version, and faults of our own, in a room."""

from dataclasses import replace

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import index
from runtwice.services.house_rules import rule_sets, saved_rules
from runtwice.services.podium import ConflictKind, look, resolve
from runtwice.services.recording import record_hand
from runtwice.services.staff import list_staff
from runtwice.services.sync import sync_table
from tests.support.hands import two_pots
from tests.support.later import LaterFlag, TipPool, save_later_rules, write_later
from tests.support.people import FLOOR, take_on_staff
from tests.support.room import agree, copy_by_hand, heads_of, ids_in, play, write_anything


@pytest.mark.parametrize("change", [{"version": 99}, {"kind": "tip-pool"}])
def test_a_newer_entry_is_kept_and_named_and_holds_up_nothing(room, table, enrolled, change):
    other = enrolled("Table 2")
    write_anything(table, play(table, "before").current.entry, **change)
    play(table, "after")
    play(other, "theirs")
    assert sync_table(table).in_step and sync_table(other).in_step
    assert ids_in(room) == ["after", "before", "theirs"]
    (shown,) = look(room).conflicts
    assert (shown.kind, shown.table) == (ConflictKind.UNREADABLE, "Table 1")
    assert shown.words.startswith("1 entry is from a newer RunTwice")
    assert heads_of(room)


def test_extension_chains_go_both_ways_and_to_a_tablet_that_takes_the_tables_place(room, table, enrolled):
    play(table, "hand")
    sent = write_later(table, TipPool())
    sync_table(table)
    written = [sent, write_later(room, TipPool()), write_later(room, LaterFlag(), "hand")]
    assert all(entry.station.startswith("ext:") for entry in written)
    assert sync_table(table).received == 2 and agree(table, room)
    assert {entry.digest for entry in written} <= set(heads_of(enrolled("Table 1", file="new")).values())
    assert sent.digest not in heads_of(enrolled("Table 2")).values()


def test_a_fork_of_an_extension_chain_is_found_and_resolved(room, table, opened, tmp_path):
    copy_by_hand(table, tmp_path / "clone.db")
    clone = opened("clone")
    for ledger in (table, clone):
        write_later(ledger, TipPool())
    assert [sync_table(ledger).in_step for ledger in (table, clone)] == [True, False]
    resolve(room, FLOOR, look(room).conflicts[0].id, "A copied tablet", count=True)
    assert sync_table(clone).in_step and agree(clone, room)


def test_only_the_rule_set_with_a_later_setting_waits(room, table):
    save_later_rules(room, "insured")
    take_on_staff(room)
    assert sync_table(table).in_step
    assert len(list_staff(table)) == 4
    assert [rules.name for rules in rule_sets(table) if rules.newer] == ["insured"]
    with pytest.raises(RunTwiceError, match=r"settings from a newer RunTwice \(insurance\)"):
        record_hand(table, replace(two_pots(), rules=saved_rules(table, "insured")))
    assert play(table, "hand").paid


def test_an_entry_that_meets_a_bug_of_ours_waits_and_the_bug_is_logged(room, room_url, table, monkeypatch, caplog):
    play(table, "one", "two")
    sync_table(table)
    with monkeypatch.context() as broken:
        broken.setattr(index, "tags_of", lambda _record: None)
        assert [(each.kind, each.words[:9]) for each in look(room).conflicts] == [
            (ConflictKind.UNREADABLE, "2 entries")
        ]
    assert ids_in(room) == []
    assert [record.exc_info[0] for record in caplog.records] == [TypeError]
    assert [problem.code for problem in sync_table(table).problems] == ["unreadable"]

    with open_ledger(room_url) as mended:
        assert (ids_in(mended), look(mended).conflicts) == (["one", "two"], [])
    assert sync_table(table).in_step
