"""Whatever RunTwice 0.1.0 stored opens whole, and reads as that version itself reads it."""

import json
import shutil

import pytest

from runtwice.services import demo
from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES
from tests.support.release import holds_all_of

# Every kind of entry that a ledger which stands alone can hold, beyond those of the sample.
FILL = """
import sys
from dataclasses import replace
from runtwice import load_hand
from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.proposal import what_if_awarded
from runtwice.books.settings import Settings
from runtwice.books.staff import Role
from runtwice.core.hand import Deduction, MiddlePot
from runtwice.core.problems import RunTwiceError
from runtwice.formats.rule_file import find_rules
from runtwice.ledger.database import open_ledger
from runtwice.services import access, corrections, demo, disputes, house_rules, recording, settings, staff

with open_ledger(sys.argv[1]) as ledger:
    demo.make_demo(ledger, 40)
    by = staff.make_first_manager(ledger, "Manager 1", "1111")
    staff.add_person(ledger, by, "Dealer 0417", Role.DEALER, "4444")
    try:
        access.sign_in(ledger, "Dealer 0417", "0000")
    except RunTwiceError:
        pass
    settings.save_settings(ledger, by, Settings(room="The Annex", time_zone="America/Los_Angeles"))
    rules = house_rules.save_rules(ledger, by, find_rules(sys.argv[2] + "/riverside-rules.toml"))
    house_rules.change_table_rules(ledger, by, "Table 1", None, rules)
    hand = replace(load_hand(sys.argv[2] + "/two-pots.toml"), dealer="Åsa 李", note="=1+1")
    recording.abandon_hand(ledger, replace(hand, runs=(), seats=hand.seats[:1]), "", ["Dealer 0417"])
    recording.record_hand(ledger, replace(hand, middle=(MiddlePot(2050),), deductions=(Deduction(300, taken=True),)))
    recording.record_hand(ledger, replace(load_hand(sys.argv[2] + "/heads-up.toml"), rules=rules, id="own-rules"))
    record = recording.record_hand(ledger, replace(hand, id="argued"))
    disputes.open_dispute(ledger, by, "argued", Complaint("Misread.", 6000), Patron("Patron Q"))
    disputes.erase_patron(ledger, by, "argued")
    record = corrections.post_correction(ledger, by, what_if_awarded(record, {2: 26000}), "On camera.")
    corrections.settle_debt(ledger, by, record, 1, DebtState.PAID_BY_HOUSE)
    corrections.mark_reviewed(ledger, by, "argued", "Seen.")
"""
EVER = ("--since", "2000-01-01", "--until", "2100-01-01")
READINGS = [
    ("list",),
    ("list", "--status", "attention"),
    ("show", "argued"),
    ("show", "own-rules"),
    ("room-report",),
    ("pairs",),
    ("shift", *EVER),
    ("staff", "list"),
    ("rules", "list"),
    ("rules", "show", "riverside"),
    ("settings",),
    ("verify", "--resettle"),
]


@pytest.fixture(scope="module")
def stored(release, tmp_path_factory):
    """A folder with the release's ledger, backup and exports, and what the release itself read in that ledger."""
    folder = tmp_path_factory.mktemp("stored")
    db = ("--db", folder / "ledger.db")
    release.python("-c", FILL, db[1], EXAMPLES)
    release.answer("backup", "--out", folder / "backup.db", *db)
    for name, *options in (("export.jsonl", "json"), ("nameless.jsonl", "json", "--anonymise"), ("export.csv", "csv")):
        release.answer("export", "--out", folder / name, "--format", *options, *db)
    return folder, {command: release.answers(*command, *db) for command in READINGS}


@pytest.mark.parametrize("way_in", ["ledger", "backup", "export"])
def test_it_opens_whole_and_every_command_reads_it_as_before(stored, tmp_path, way_in):
    (folder, readings), db = stored, tmp_path / "ledger.db"
    if way_in == "ledger":
        shutil.copy(folder / "ledger.db", db)
    else:
        answer(
            *(("restore", folder / "backup.db") if way_in == "backup" else ("import", folder / "export.jsonl")),
            "--db",
            db,
        )
    for command, then in readings.items():
        assert holds_all_of(answers(*command, "--db", db), then), command


def test_its_hands_are_exported_as_they_were(stored, tmp_path):
    folder, db = stored[0], shutil.copy(stored[0] / "ledger.db", tmp_path)
    run("export", "--format", "csv", "--out", tmp_path / "export.csv", "--db", db)
    assert (tmp_path / "export.csv").read_bytes() == (folder / "export.csv").read_bytes()
    for name, *options in (("export.jsonl",), ("nameless.jsonl", "--anonymise")):
        run("export", "--format", "json", "--out", tmp_path / name, *options, "--db", db)
        now, then = (
            list(map(json.loads, (each / name).read_bytes().splitlines()))[1:-1] for each in (tmp_path, folder)
        )
        assert holds_all_of(now, then)


def test_the_release_imports_what_is_written_today(release, tmp_path, monkeypatch):
    """So every form that it could express is still written as it reads it."""
    monkeypatch.setattr(demo, "_TROUBLES", demo._TROUBLES[: demo._TROUBLES.index(demo._uncounted)])
    monkeypatch.setattr(demo, "_close_yesterday", lambda _ledger: None)
    today, old = tmp_path / "today.db", tmp_path / "old.db"
    answer("demo", "--hands", 40, "--db", today)
    answer("export", "--format", "json", "--out", tmp_path / "export.jsonl", "--db", today)
    release.answer("import", tmp_path / "export.jsonl", "--db", old)
    assert release.answer("verify", "--db", old)["ok"]
    assert holds_all_of(answers("list", "--db", today), release.answers("list", "--db", old))
