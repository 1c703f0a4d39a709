import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from runtwice.features.backups import doctor
from runtwice.features.hands.recording import record_hand
from runtwice.features.room.joining import enrol_table, set_up_room
from runtwice.formats.input import rule_file
from runtwice.ledger.store.connections import sqlite3
from runtwice.paths import bundled
from tests.support.commands import RUNTWICE, answer, run
from tests.support.hands import two_pots
from tests.support.postgres import PASSWORD, Server, need_postgres

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="X11")


@pytest.fixture
def recorded(ledger):
    record_hand(ledger, two_pots())
    return ledger.location


def tamper(location, *statements):
    with closing(sqlite3.connect(location, isolation_level=None)) as database:
        for (trigger,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            database.execute(f"DROP TRIGGER {trigger}")
        for statement in statements:
            database.execute(statement)


@on_linux
@pytest.mark.skipif(not shutil.which("xvfb-run") and not os.environ.get("CI"), reason="needs Xvfb")
def test_a_sound_terminal_passes_every_check(recorded, staff, tmp_path):
    (tmp_path / "stick").mkdir()
    answer("backup", "--second-place", tmp_path / "stick", "--db", recorded)
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", "env", "QT_QPA_PLATFORM=xcb"]
    done = subprocess.run([*screen, *RUNTWICE, "doctor", "--db", recorded, "--json"], capture_output=True, timeout=300)
    checks = json.loads(done.stdout)["checks"]
    assert {name: check["ok"] for name, check in checks.items()} == dict.fromkeys(
        ["display", "data_folder", "log_folder", "ledger", "rule_sets", "room", "backups", "clock", "signing"], True
    )
    assert done.returncode == 0
    assert checks["display"]["message"] == "1280 x 800 (xcb)"
    assert checks["ledger"]["message"] == f"{recorded} holds 1 hand, and is whole."


@on_linux
def test_with_no_display_it_says_so_and_checks_the_rest(monkeypatch, recorded):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = run("doctor", "--db", recorded)
    assert done.exit_code == 1
    assert "FAULT  Display      There is no display to open a window on.\n       To mend it   Start" in done.stdout
    assert "ok     Ledger" in done.stdout


@pytest.mark.parametrize(("platform", "words"), [("offscreen", "nobody sees it"), ("nonsense", "No window could be")])
def test_a_wrong_qt_setting_is_named(monkeypatch, platform, words):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    display = answer("doctor", status=1)["checks"]["display"]
    assert words in display["message"]
    assert "QT_QPA_PLATFORM" in display["mend"]


def test_it_creates_no_ledger(tmp_path):
    found = doctor.check_ledger(str(tmp_path / "new" / "ledger.db"))
    assert all(each.ok for each in found.values())
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_a_fault(tmp_path):
    (in_the_way := tmp_path / "data").write_text("a file")
    assert str(in_the_way) in doctor.check_folder(in_the_way / "RunTwice").mend
    assert not doctor.check_ledger(str(in_the_way / "ledger.db"))["ledger"].ok


def test_a_nearly_full_disk_is_a_fault_of_the_ledger_on_it(monkeypatch, recorded):
    monkeypatch.setattr(shutil, "disk_usage", lambda _folder: SimpleNamespace(free=12_000_000))
    assert "only 12 MB free" in doctor.check_ledger(recorded)["ledger"].message


def test_another_file_is_named_and_left_alone(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Table 4 needs chips.")
    assert "RUNTWICE_DB" in doctor.check_ledger(str(notes))["ledger"].mend
    assert notes.read_text() == "Table 4 needs chips."


@pytest.mark.parametrize(
    ("statement", "mend"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "Install the latest"),
        ("UPDATE entries SET digest = 'f' || digest", "restore the latest backup"),
    ],
)
def test_each_fault_of_a_ledger_has_its_own_mend(recorded, statement, mend):
    tamper(recorded, statement)
    assert mend in doctor.check_ledger(recorded)["ledger"].mend


def test_a_ledger_that_another_program_holds_is_a_fault(monkeypatch, recorded):
    monkeypatch.setattr(doctor, "PATIENCE", 0.1)
    with closing(sqlite3.connect(recorded, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Close any program" in doctor.check_ledger(recorded)["ledger"].mend


def test_a_large_ledger_is_not_called_whole_unchecked(monkeypatch, recorded):
    monkeypatch.setattr(doctor, "MOST_HANDS_TO_VERIFY", 0)
    assert doctor.check_ledger(recorded)["ledger"].message.endswith("To check every one, run: runtwice verify")


def test_a_damaged_rule_set_asks_for_a_new_install(monkeypatch, tmp_path):
    shutil.copytree(bundled("resources") / "rule_sets", tmp_path / "rule_sets")
    (tmp_path / "rule_sets" / "wsop-2026.toml").write_text("max_runs = ")
    monkeypatch.setattr(rule_file, "bundled", lambda _folder: tmp_path)
    rule_file.built_in.cache_clear()
    assert doctor.check_ledger(str(tmp_path / "ledger.db"))["rule_sets"].mend == doctor.REINSTALL


def test_the_room_is_checked_from_a_table_and_from_the_desk_and_no_password_is_shown(ledger):
    need_postgres()
    with Server("fsync=off") as server:
        url = server.url()
        with set_up_room(url) as room:
            enrol_table(room, None, ledger, "Table 1")
        up = [doctor.check_ledger(location) for location in (ledger.location, url)]
        server.stop()
        table, desk = down = [doctor.check_ledger(location) for location in (ledger.location, url)]
    assert all(found.ok for findings in up for found in findings.values())
    assert up[0]["room"].message.endswith("answers. There is more to sync.")
    assert table["ledger"].ok
    assert "cannot be reached" in table["room"].message
    assert "hands are kept here" in table["room"].mend
    assert "server is running" in desk["ledger"].mend
    assert PASSWORD not in repr([up, down])
