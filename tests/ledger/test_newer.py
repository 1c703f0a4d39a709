"""A ledger that holds what only a later release understands."""

import json
from dataclasses import replace

import pytest
from msgspec.json import Decoder

from runtwice.books import entry as entry_module
from runtwice.books.listing import Search
from runtwice.books.payloads import Flag, Settled
from runtwice.books.record import Concern
from runtwice.books.statement import hand_fields
from runtwice.core.settlement import settle
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.opening import open_ledger
from runtwice.services.corrections import void_hand
from runtwice.services.hands import find_hand, list_hands
from runtwice.services.verification import verify_ledger
from tests.support.commands import answer, run
from tests.support.hands import example, two_pots
from tests.support.later import LATER_SETTING, LaterFlag, TipPool, later_rules, save_later_rules, write_later
from tests.support.people import FLOOR
from tests.support.room import award, heads_of, play, refused


@pytest.fixture
def db(ledger):
    play(ledger, "flagged")
    write_later(ledger, TipPool())
    write_later(ledger, TipPool(), "only-newer")
    write_later(ledger, LaterFlag(), "flagged")
    play(ledger, "plain")
    return ledger.location


@pytest.mark.parametrize("options", [(), ("--quick",)])
def test_verify_names_them_as_newer_and_not_as_tampering(db, options):
    found = answer("verify", *options, "--db", db)
    assert (found["ok"], found["faults"]) == (True, [])
    assert found["newer"] == [
        {"kind": "tip-pool", "version": 1, "entries": 2},
        {"kind": "flag", "version": 2, "entries": 1},
    ]
    assert "2 entries are from a newer RunTwice (tip-pool, version 1)" in run("verify", "--db", db).output


def test_their_hand_says_so_and_its_figures_wait_for_an_upgrade(ledger, db):
    shown = answer("show", "flagged", "--db", db)
    assert (shown["concerns"], "newer RunTwice" in shown["history"][-1]["text"]) == (["newer"], True)
    with refused("newer-ledger"):
        award(ledger, "flagged", 2)
    assert award(ledger, "plain", 2).corrections


@pytest.mark.parametrize("kind", ["json", "csv", "pdf", "phh", "ohh"])
@pytest.mark.parametrize("options", [(), ("--anonymise",)])
def test_they_hold_up_no_export(db, tmp_path, kind, options):
    assert answer("export", "--format", kind, "--out", tmp_path / "out", *options, "--db", db)["hands"] == 2


def test_they_travel_in_exports_and_backups(db, tmp_path):
    answer("export", "--format", "json", "--out", tmp_path / "export.jsonl", "--db", db)
    answer("import", tmp_path / "export.jsonl", "--db", tmp_path / "imported.db")
    answer("backup", "--out", tmp_path / "backup.db", "--db", db)
    answer("restore", tmp_path / "backup.db", "--db", tmp_path / "restored.db")
    for copy in ("imported.db", "restored.db"):
        found, original = answer("verify", "--db", tmp_path / copy), answer("verify", "--db", db)
        assert found.pop("heads").items() >= original.pop("heads").items()  # a restore adds its own entry
        assert found == original


def test_the_version_that_knows_them_takes_them_up_as_it_opens_the_ledger(ledger, monkeypatch):
    class KnownFlag(Flag, frozen=True):
        version = 2

    play(ledger, "hand")
    write_later(ledger, KnownFlag("Look."), "hand")
    assert list_hands(ledger, Search(statuses=(Concern.FLAGGED,))) == []

    monkeypatch.setitem(entry_module._VERSIONS, "flag", 2)
    monkeypatch.setitem(entry_module._PAYLOADS, "flag", [Decoder(KnownFlag)])
    with open_ledger(ledger.location) as upgraded:
        assert [each.concerns for each in list_hands(upgraded)] == [(Concern.FLAGGED,)]
        assert heads_of(upgraded) and not verify_ledger(upgraded).newer


def test_nothing_is_judged_by_a_rule_set_with_a_later_setting(ledger, tmp_path):
    save_later_rules(ledger, "insured")
    db, hand = ("--db", ledger.location), tmp_path / "hand.json"
    for rules in ("insured", {"extends": "insured"}):
        hand.write_text(json.dumps(example(rules=rules)))
        for command in ("check", "settle", "record", "odds"):
            assert answer(command, hand, *db, status=2)["errors"][0]["code"] == "newer-rules"
    assert "newer-rules" in run("placard", "insured", "--out", tmp_path / "placard.pdf", *db).output
    assert "insured (needs a newer RunTwice)" in run("rules", "list", *db).output
    assert answer("rules", "show", "insured", *db).items() >= LATER_SETTING.items()


def test_a_hand_that_was_settled_under_one_is_shown_and_keeps_the_setting(ledger):
    hand = two_pots(id="insured", played_at="2026-06-01T20:00Z")
    stated = hand_fields(replace(hand, rules=later_rules("insured")))
    write_later(ledger, Settled(**stated, result=StoredResult.of(settle(hand))), hand.id)
    assert find_hand(ledger, "insured").paid.won == {1: 60_00, 2: 70_00, 3: 130_00}
    with refused("newer-rules"):
        award(ledger, "insured", 2)
    void = void_hand(ledger, FLOOR, replace(FLOOR, name="Manager 1"), find_hand(ledger, "insured"), "Entered twice.")
    assert void.hand.rules.newer == LATER_SETTING
    assert all(entry.station.startswith("ext:") for entry in void.entries) and heads_of(ledger)
