"""Whatever an earlier release stored opens whole, and reads as that version itself reads it."""

import json
import re
import shutil
import sys
from functools import reduce
from pathlib import Path

import pytest

from runtwice.formats.input.rule_file import built_in_names
from tests.support.commands import answer, answers, run, run_apart
from tests.support.hands import EXAMPLES, example
from tests.support.release import COMMITS, holds_all_of
from tests.support.sheets import scanned, tool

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
    record = corrections.post_correction(ledger, by, what_if_awarded(record, {2: 26000}), "On camera.")
    corrections.settle_debt(ledger, by, record, 1, DebtState.PAID_BY_HOUSE)
    corrections.mark_reviewed(ledger, by, "argued", "Seen.")
"""
# 0.2.0 has some names elsewhere, and more kinds of entry, which it wrote on extension chains.
MOVED = {
    "formats.rule_file": "formats.input.rule_file",
    "ledger.database": "ledger.opening",
    "corrections.settle_debt": "debts.settle_debt",
    "import access, ": "import access, closing, dealer_changes, debts, ",
    "    demo.make_demo(ledger, 40)\n": "",
}
FILL_MORE = """
    from runtwice.books.payloads import DisputeStage
    from runtwice.services import hands
    unknown = replace(load_hand(sys.argv[2] + "/heads-up-uncounted.toml"), currency="$")
    for name in ("agreed", "uncounted", "counted"):
        recording.store_agreement(ledger, replace(unknown, id=name))
    for name in ("uncounted", "counted"):
        recording.record_hand(ledger, replace(unknown, id=name))
    dealer_changes.count_hand(ledger, "counted", [112500])
    disputes.hold_at_the_table(ledger, by, "counted", "The camera will tell.")
    disputes.release_held(ledger, by, "counted", {3: 2000})
    disputes.advance_dispute(ledger, by, "counted", DisputeStage.RULED, "It stands.")
    staff.add_person(ledger, by, "Supervisor 1", Role.SUPERVISOR, "2222")
    staff.change_role(ledger, by, "Dealer 0417", Role.AUDITOR)
    relief = access.sign_in(ledger, "Supervisor 1", "2222")
    corrections.void_hand(ledger, by, relief, hands.find_hand(ledger, "uncounted"), "Entered twice.")
    closing.close_shift(ledger, by, relief, closing.draw_up_close(ledger, closing.shifts_to_close(ledger)[0]))
"""
FILLS = {"0.1.0": FILL, "0.2.0": reduce(lambda text, move: text.replace(*move), MOVED.items(), FILL) + FILL_MORE}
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
    ("verify", "--resettle"),
]
MORE_READINGS = [("show", "counted"), ("journal",), ("debts",), ("dispute", "list"), ("close", "list")]


@pytest.fixture(scope="module", params=COMMITS)
def stored(request, releases, tmp_path_factory):
    """A folder with the release's ledger, backup and exports, and what the release itself read in that ledger."""
    folder, release = tmp_path_factory.mktemp("stored"), releases(request.param)
    db = ("--db", folder / "ledger.db")
    release.python("-c", FILLS[release.version], db[1], EXAMPLES)
    release.answer("backup", "--out", folder / "backup.db", *db)
    for name, *options in (("export.jsonl", "json"), ("nameless.jsonl", "json", "--anonymise"), ("export.csv", "csv")):
        release.answer("export", "--out", folder / name, "--format", *options, *db)
    return folder, {
        command: release.answers(*command, *db) for command in READINGS + MORE_READINGS * (release.version != "0.1.0")
    }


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
        now = answers(*command, "--db", db)
        if command == ("rules", "list"):  # a built-in rule set may have a new version
            now, then = ([each for each in rules if each["name"] not in built_in_names()] for rules in (now, then))
        if "attention" in command:  # which an unreported dispute now needs too
            now = [each for each in now if each["concerns"] != ["unreported"]]
        assert holds_all_of(now, then), command
    settings = answer("settings", "--db", db)
    assert (settings["room"], settings["time_zone"]) == ("The Annex", "America/Los_Angeles")
    assert (settings["second_over"], settings["independent_review"]) == ("500.00", True)


def test_its_hands_are_exported_as_they_were(stored, tmp_path):
    folder, db = stored[0], shutil.copy(stored[0] / "ledger.db", tmp_path)
    run("export", "--format", "csv", "--out", tmp_path / "export.csv", "--db", db)
    with_the_drop = re.sub(rb",0\.00,(-?[\d.]+)\r", rb",\1,\1\r", (folder / "export.csv").read_bytes())
    assert (tmp_path / "export.csv").read_bytes() == with_the_drop
    for name, *options in (("export.jsonl",), ("nameless.jsonl", "--anonymise")):
        run("export", "--format", "json", "--out", tmp_path / name, *options, "--db", db)
        now, then = (
            list(map(json.loads, (each / name).read_bytes().splitlines()))[1:-1] for each in (tmp_path, folder)
        )
        assert holds_all_of(now, then)


@pytest.mark.parametrize("version", COMMITS)
def test_its_erasure_holds_as_one_of_today_does(releases, tmp_path, monkeypatch, version):
    old, by = releases(version), ("--by", "Manager 1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", "ledger.db")
    seats = [seat | {"name": name} for seat, name in zip(example()["seats"], ("Al", "Pat Ozyq", "Cy"), strict=True)]
    Path("hand.json").write_text(json.dumps(example(id="one", seats=seats, note="Ozyq again.")))
    old.answer("record", "hand.json")
    old.answer(
        "dispute", "open", "one", "--summary", "Ozyq was short.", "--patron", "Pat Ozyq", "--contact", "555 0100", *by
    )
    daily = Path(old.answer("backup")["path"])
    old.answer("dispute", "erase", "one", *by)
    old.answer("export", "--out", "export.jsonl", "--format", "json")

    answer("import", "export.jsonl", "--db", "imported.db")
    for db in (("--db", "ledger.db"), ("--db", "imported.db")):
        said = [run(*each, "--json", *db).output for each in (("show", "one"), ("list",), ("dispute", "list"))]
        assert all('"one"' in each and "Ozyq" not in each for each in said)
        assert answers("list", "--player", "Ozyq", *db) == [] and answer("verify", *db)["ok"]
        assert "erasure" in [each["kind"] for each in answer("exceptions", *db)["exceptions"]]
    assert b"555 0100" in daily.read_bytes()
    answer("backup", "--out", "another.db")
    assert b"555 0100" not in daily.read_bytes() and old.answer("verify", "--db", daily)["hands"] == 1


def test_what_0_2_0_signed_still_checks_and_its_key_leaves_the_ledger_and_its_backups(releases, tmp_path, monkeypatch):
    old = releases("0.2.0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", "books/ledger.db")
    old.answer("record", EXAMPLES / "two-pots.toml", umask=0o022)
    old.answer("export", "--out", "old.pdf")
    old.answer("export", "--out", "old.csv", "--sign")
    old.answer("certificate", "--out", "old.pem")
    daily = Path(old.answer("backup")["path"])
    assert b"PRIVATE KEY" in daily.read_bytes()
    shutil.copy(daily, "carried-off.db")

    answer("export", "--out", "new.pdf")
    answer("certificate", "--out", "new.pem")
    for file in ("old.pdf", "old.csv", scanned(tmp_path / "old.pdf"), "new.pdf"):
        for certificate in ("old.pem", "new.pem"):  # it is the same key
            assert answer("verify-file", file, "--certificate", certificate, "--db", "books/ledger.db")["ok"]
    assert "SSL server : No" in tool("openssl", "x509", "-purpose", "-noout", "-in", "new.pem")
    kept = [each for each in Path("books").rglob("*") if each.is_file()]
    assert len(kept) == 3 and not any(b"PRIVATE KEY" in each.read_bytes() for each in kept)
    assert not any(each.stat().st_mode & 0o077 for each in kept)
    # The backup from before the upgrade still opens in the release, and one that has the key gives none by a restore.
    assert old.answer("verify", "--db", next(each for each in kept if "before-upgrade" in each.name))["hands"] == 1
    answer("restore", "carried-off.db", "--db", "elsewhere.db")
    answer("export", "--out", "elsewhere.pdf", "--db", "elsewhere.db")
    assert not answer("verify-file", "elsewhere.pdf", "--certificate", "new.pem", status=1)["genuine"]


@pytest.mark.parametrize(
    ("changes", "now"),
    [
        ([("--room-name", "The Annex")], ("500.00", True)),
        ([("--second-over", 200)], ("200.00", True)),
        ([("--second-over", 200), ("--second-over", "off"), ("--video-days", 9)], (None, True)),
        ([("--independent-review",), ("--no-independent-review",)], ("500.00", False)),
    ],
)
def test_the_controls_come_on_unless_a_manager_turned_them_off(releases, tmp_path, changes, now):
    db = "--db", tmp_path / "ledger.db"
    for change in changes:
        releases("0.2.0").answer("settings", *change, "--by", "Manager 1", *db)
    settings = answer("settings", *db)
    assert (settings["second_over"], settings["independent_review"]) == now


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no TZ.")
def test_an_older_ledger_takes_the_computers_zone_once_and_no_past_day_moves(releases, tmp_path, monkeypatch):
    old, db, zones = releases("0.2.0"), ("--db", tmp_path / "ledger.db"), ("Pacific/Kiritimati", "Etc/GMT+12")
    for zone in zones:  # 26 hours apart, so never on the same day
        monkeypatch.setenv("TZ", zone)
        old.answer("record", EXAMPLES / "two-pots.toml", *db)
    days = [each["day"] for each in old.answers("journal", *db)]
    assert len(set(days)) == 2
    assert run_apart("verify", *db).returncode == 0
    monkeypatch.setenv("TZ", zones[0])
    assert run_apart("rebuild", *db).returncode == 0
    monkeypatch.delenv("TZ")
    assert answer("settings", *db)["time_zone"] == zones[1]
    assert [each["day"] for each in answers("journal", *db)] == days


KEEP_UNREAD = """
import sys
from runtwice.books.payloads import Payload
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain

class TipPool(Payload, frozen=True):
    kind = "tip-pool"

with open_ledger(sys.argv[1]) as ledger, ledger.writing() as tx:
    for hand in (None, sys.argv[2]):
        chain.append(tx, TipPool(), "Manager 1", hand)
"""


def test_an_entry_that_0_2_0_kept_unread_stays_so_and_comes_up_for_review(releases, tmp_path):
    old, db = releases("0.2.0"), ("--db", tmp_path / "ledger.db")
    hand = old.answer("record", EXAMPLES / "two-pots.toml", *db)["id"]
    old.python("-c", KEEP_UNREAD, db[1], hand)
    found = answer("verify", *db)
    assert (found["ok"], found["entries_to_review"], answer("show", hand, *db)["status"]) == (True, 2, "settled")
    answer("export", "--out", tmp_path / "all.jsonl", *db)
    run("import", tmp_path / "all.jsonl", "--db", tmp_path / "copy.db")
    assert answer("verify", "--db", tmp_path / "copy.db")["hands"] == 1


DECIDE_AS_A_SUPERVISOR = """
import sys
from runtwice.books.disputes import Complaint
from runtwice.books.payloads import DisputeAdvanced, DisputeStage
from runtwice.books.staff import Role
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.services import disputes, staff

with open_ledger(sys.argv[1]) as ledger:
    manager = staff.make_first_manager(ledger, "Manager 1", "8051")
    staff.add_person(ledger, manager, "Supervisor 1", Role.SUPERVISOR, "8052")
    (dispute,) = disputes.open_dispute(ledger, manager, sys.argv[2], Complaint("Short-paid.")).disputes
    with ledger.writing() as tx:
        for stage in (DisputeStage.RULED, DisputeStage.APPEALED, DisputeStage.FINAL):
            chain.append(tx, DisputeAdvanced(dispute.id, stage, "So.", ""), "Supervisor 1", sys.argv[2])
"""


def test_an_appeal_that_0_2_0_let_a_supervisor_decide_stays_decided_and_comes_up_for_review(releases, tmp_path):
    old, db, copy = releases("0.2.0"), ("--db", tmp_path / "ledger.db"), ("--db", tmp_path / "copy.db")
    hand = old.answer("record", EXAMPLES / "two-pots.toml", *db)["id"]
    old.python("-c", DECIDE_AS_A_SUPERVISOR, db[1], hand)
    old.answer("export", "--out", tmp_path / "all.jsonl", *db)
    run("import", tmp_path / "all.jsonl", *copy)
    for ledger in (db, copy):
        found, (dispute,) = answer("verify", *ledger), answer("show", hand, *ledger)["disputes"]
        assert (found["ok"], found["entries_to_review"], dispute["stage"]) == (True, 1, "final")
