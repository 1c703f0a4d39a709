"""Ledgers and backups on disks that are read-only, full, shared or suddenly gone."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.features.backups.doctor import check_ledger
from runtwice.features.disputes.actions import open_dispute
from runtwice.ledger.backup.copies import draft_beside
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import database
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.sqlite import file_uri
from tests.support.commands import RUNTWICE, answer, run
from tests.support.people import FLOOR
from tests.support.room import play, refused

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux's permissions and limits.")


@pytest.fixture
def path(tmp_path):
    with open_ledger(path := tmp_path / "ledger.db") as ledger:
        play(ledger, "one", "two")
    return path


@pytest.mark.parametrize(
    "command",
    [
        *("list", "shift", "journal", "exceptions", "room-report", "pairs", "verify", "review-restore", "settings"),
        *("staff list", "staff log", "rules list", "show K7FQ-1", "dispute list", "export --format csv --out out.csv"),
    ],
)
def test_a_reading_command_answers_as_for_an_empty_ledger_and_makes_no_file(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    missing = run(*command.split(), "--db", "folder/typo.db")
    assert not Path("folder").exists()
    open_ledger("folder/typo.db").close()
    empty = run(*command.split(), "--db", "folder/typo.db")
    assert (missing.exit_code, missing.output) == (empty.exit_code, empty.output) and "Usage" not in empty.output


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_ledger_with_backups_is_not_begun_again(path, lose):
    backup = answer("backup", "--db", path)["path"]
    lose(path)
    with refused("ledger-missing"):
        open_ledger(path)
    for command, status in (("list", 2), ("backup", 2), ("rebuild", 2), ("verify", 1)):
        done = run(command, "--db", path)
        assert done.exit_code == status and backup in done.output
    assert backup in check_ledger(str(path))["ledger"].message
    assert not path.exists() or path.read_bytes() == b""
    assert answer("restore", backup, "--db", path)["hands"] == 2


def without_privilege(*arguments):
    """Root may write anywhere, unless it gives that up."""
    if not os.geteuid() and not shutil.which("setpriv"):
        pytest.skip("needs setpriv")
    drop = [] if os.geteuid() else ["setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-dac_override"]
    return subprocess.run([*drop, *RUNTWICE, *map(str, arguments)], capture_output=True, text=True, timeout=300)


@on_linux
@pytest.mark.parametrize("kind", ["a backup", "a ledger with its log", "a backup by the release"])
def test_read_only_media_are_read_and_left_as_they_are(path, tmp_path, request, kind):
    (disc := tmp_path / "disc").mkdir()
    if kind == "a backup":
        answer("backup", "--db", path, "--out", disc / "copy.db")
    elif kind == "a ledger with its log":
        with open_ledger(live := tmp_path / "live.db") as ledger:
            play(ledger, "one", "two")
            for suffix in ("", "-wal"):
                shutil.copy(f"{live}{suffix}", disc / f"copy.db{suffix}")
    else:
        request.getfixturevalue("release").answer("demo", "--hands", 2, "--db", disc / "copy.db")
    before = {file: file.read_bytes() for file in disc.iterdir()}
    for each in (*before, disc):
        each.chmod(0o555)
    done = without_privilege("verify", "--db", disc / "copy.db")
    assert "The ledger is whole. Hands: 2." in done.stdout, done.stderr
    assert {file: file.read_bytes() for file in disc.iterdir()} == before


def test_a_restore_that_runs_out_of_space_cuts_nothing(path, tmp_path, monkeypatch):
    backup, before = answer("backup", "--db", path, "--out", tmp_path / "backup.db")["path"], path.read_bytes()

    def fill_the_disk(_source, copy):
        copy.write_bytes(before[:5000])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(shutil, "copy2", fill_the_disk)
    assert "[cannot-write]" in run("restore", backup, "--db", path).output
    assert path.read_bytes() == before
    assert {each.name for each in tmp_path.rglob("*") if each.is_file()} == {"ledger.db", "backup.db"}


KILLED = """
import os, pathlib, sys
from runtwice.ledger.backup.copies import draft_beside
with draft_beside(pathlib.Path(sys.argv[1])) as draft:
    pathlib.Path(f"{draft}-wal").write_text("half")
    os._exit(9)
"""


def test_what_a_killed_copy_left_is_swept_and_a_copy_under_way_is_not(path, tmp_path):
    out = tmp_path / "out"
    with draft_beside(out / "under way.db"):
        under_way = set(out.iterdir())
        subprocess.run([sys.executable, "-c", KILLED, out / "killed.db"], timeout=300)
        assert len(set(out.iterdir()) - under_way) == 3
        answer("backup", "--db", path, "--out", out / "backup.db")
        assert set(out.iterdir()) == {*under_way, out / "backup.db"}


def test_the_server_of_a_windows_share_goes_in_the_path_of_a_uri(path):
    assert file_uri(PureWindowsPath(r"\\nas\card room\a#1.db")) == "file:////nas/card%20room/a%231.db"
    assert file_uri(PureWindowsPath(r"C:\RunTwice\a.db")) == "file:///C:/RunTwice/a.db"
    if sys.platform != "win32":  # where a path may start with two slashes as well
        share = PureWindowsPath(f"/{path}")
        with closing(sqlite3.connect(f"{file_uri(share)}?mode=ro", uri=True)) as connection:
            assert connection.execute("SELECT count(*) FROM hands").fetchone() == (2,)


def test_a_backup_says_that_a_local_ledger_is_not_the_room(path, monkeypatch):
    monkeypatch.setenv("RUNTWICE_ROOM", "postgresql://owner@db.example/cardroom")
    said = run("backup", "--db", path).output
    assert f"Ledger: {path}." in said and "not the room" in said


def test_an_erasure_with_a_reader_open_holds_up_no_dealer_and_says_that_a_copy_stays(path, monkeypatch):
    erase = ("dispute", "erase", "one", "--by", "Manager 1", "--db", path)

    def has_the_name():
        return any(b"Zebedee" in file.read_bytes() for file in (path, Path(f"{path}-wal")))

    with open_ledger(path, patience=0) as dealer:  # who would fail, and not wait
        open_dispute(dealer, FLOOR, "one", Complaint("Short"), Patron("Zebedee Quill"))
        monkeypatch.setattr(database, "time", SimpleNamespace(sleep=lambda _pause: play(dealer, "")))
        with dealer.reading() as reader:
            reader.exec_driver_sql("SELECT count(*) FROM patrons")
            done = run(*erase)
            assert done.exit_code == 0 and "a copy is still in the database's files" in done.output
            assert not answer(*erase)["gone"]
        assert answer(*erase)["gone"] and not has_the_name()
