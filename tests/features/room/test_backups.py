import sys
import threading
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.features.backups.actions import DAILY_KEPT, back_up, daily_backup_is_due, daily_backups, make_daily_backup
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.disputes.actions import open_dispute, patron_details
from runtwice.features.hands.lookup import find_hand
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import make_first_manager
from runtwice.features.staff.settings import room_settings, save_settings
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.connections import sqlite3
from tests.support.commands import run
from tests.support.people import FLOOR
from tests.support.room import agree, award, heads_of, ids_in, play, refused

DAY = date(2026, 3, 1)


def ids_at(path):
    with open_ledger(path) as ledger:
        assert heads_of(ledger)
        return ids_in(ledger)


def tamper_with(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DROP TRIGGER entries_no_update")
        connection.execute("UPDATE entries SET body = CAST(replace(body, '130', '930') AS BLOB)")


def scribble_on(path, start=4096):
    whole = path.read_bytes()
    path.write_bytes(whole[:start] + b"\xff" * (len(whole) - start))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:20_000])


def test_a_backup_made_while_hands_are_recorded_is_one_whole_file(ledger, tmp_path):
    play(ledger, "first")
    done = threading.Event()

    def keep_dealing():
        while not done.is_set():
            play(ledger, "")

    dealer = threading.Thread(target=keep_dealing)
    dealer.start()
    try:
        backups = [back_up(ledger, tmp_path / "out" / f"{number}.db") for number in range(3)]
    finally:
        done.set()
        dealer.join()
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["0.db", "1.db", "2.db"]
    assert [len(ids_at(each.path)) for each in backups] == [each.hands for each in backups]


def test_a_backup_never_goes_over_a_file(ledger):
    play(ledger, "hand")
    with refused("file-exists"):
        back_up(ledger, Path(ledger.location))
    with refused("cannot-write"):
        back_up(ledger, Path(ledger.location) / "under a file.db")
    assert ids_in(ledger) == ["hand"]


def test_daily_backups_are_rotated_in_the_order_that_they_were_made(ledger):
    assert not daily_backup_is_due(ledger, DAY)
    play(ledger, "hand")
    days = [DAY + timedelta(days=number) for number in range(DAILY_KEPT)] + [date(1999, 1, 1), DAY]
    for day in days:
        assert daily_backup_is_due(ledger, day)
        make_daily_backup(ledger, day)
        assert not daily_backup_is_due(ledger, day)
    make_daily_backup(ledger, DAY)
    assert [path.stem[-10:] for path in daily_backups(ledger.backups)] == list(map(str, days[-DAILY_KEPT:]))
    assert len(list(ledger.backups.iterdir())) == DAILY_KEPT


def test_a_ledger_with_faults_costs_no_older_backup(ledger):
    play(ledger, "hand")
    good = make_daily_backup(ledger, DAY)
    tamper_with(ledger.location)
    faulty = make_daily_backup(ledger, DAY)
    assert (faulty.faults[0].code, faulty.restores, faulty.path.name) == ("entry-changed", False, f"faulty-{DAY}.db")
    assert daily_backups(ledger.backups) == [good.path]
    assert ids_at(good.path) == ["hand"]


@pytest.fixture
def backed_up(tmp_path):
    """A closed ledger with two hands, and a backup of it with one."""
    with open_ledger(path := tmp_path / "table.db") as ledger:
        play(ledger, "early")
        backup = back_up(ledger, tmp_path / "backup.db").path
        play(ledger, "late")
    return path, backup


def test_a_restore_keeps_what_it_replaces_and_reuses_no_number(backed_up):
    path, backup = backed_up
    before = backup.read_bytes()
    restored = restore(backup, str(path))
    assert (ids_at(path), ids_at(restored.kept)) == (["early"], ["early", "late"])
    assert backup.read_bytes() == before
    with open_ledger(path) as ledger, open_ledger(restored.kept) as kept:
        assert play(ledger, "new").number != find_hand(kept, "late").number


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_ledger_is_reported_and_kept_byte_for_byte(backed_up, tmp_path, start):
    path, backup = backed_up
    scribble_on(path, start)
    damaged = path.read_bytes()
    assert run("backup", "--db", path, "--out", tmp_path / "never.db").exit_code == 2
    assert path.read_bytes() == damaged and not (tmp_path / "never.db").exists()
    assert restore(backup, str(path)).kept.read_bytes() == damaged
    assert ids_at(path) == ["early"]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (tamper_with, "backup-faulty"),
        (scribble_on, "ledger-damaged"),
        (cut_short, "ledger-damaged"),
        (lambda path: path.write_bytes(b""), "not-a-ledger"),
        (lambda path: path.write_text("a shopping list\n" * 400), "not-a-ledger"),
        (Path.unlink, "not-found"),
    ],
)
def test_a_bad_backup_replaces_nothing(backed_up, spoil, code):
    path, backup = backed_up
    spoil(backup)
    with refused(code) as refusal:
        restore(backup, str(path))
    assert refusal.value.problems[0].where == str(backup)
    assert {each.name for each in path.parent.iterdir()} <= {path.name, backup.name}
    assert ids_at(path) == ["early", "late"]


def test_a_ledger_that_is_open_is_not_replaced(backed_up):
    path, backup = backed_up
    with open_ledger(path), refused("ledger-in-use"):
        restore(backup, str(path))
    assert ids_at(path) == ["early", "late"]


def test_a_restored_table_gets_its_later_hands_back_with_no_fork(room, table, opened, tmp_path):
    play(table, "early")
    backup = back_up(table, tmp_path / "backup.db").path
    play(table, "late")
    sync_table(table)
    assert ids_in(room) == ["early", "late"]
    table.close()
    restore(backup, table.location)
    restored = opened("Table 1")
    play(restored, "new")
    assert sync_table(restored).in_step
    assert ids_in(restored) == ids_in(room) == ["early", "late", "new"]


def test_a_room_comes_back_on_a_new_server_and_its_tables_carry_on(room, table, own_server, tmp_path):
    play(table, "early")
    dispute = open_dispute(table, FLOOR, "early", Complaint("Short"), Patron("Player A")).disputes[0].id
    manager = make_first_manager(room, "Manager 1", "1117")
    sync_table(table)
    backup = back_up(room, tmp_path / "room.db")
    play(table, "late")
    sync_table(table)

    url = own_server.url()
    assert restore(backup.path, url).kept is None
    assert sync_table(table, url).sent == 1
    with open_ledger(url) as new_room:
        assert ids_in(new_room) == ["early", "late"]
        assert sign_in(new_room, "Manager 1", "1117") == manager
        assert patron_details(new_room, manager, dispute) == Patron("Player A")
        award(new_room, "late", seat=2, by=manager)
        assert sync_table(table, url).in_step and agree(table, new_room)
    assert find_hand(table, "late").status is Status.CORRECTED


def test_a_room_set_back_to_a_backup_gets_its_lost_rulings_from_the_table(room, room_url, table, tmp_path):
    play(table, "hand")
    sync_table(table)
    backup = back_up(room, tmp_path / "room.db")
    award(room, "hand", seat=2)
    save_settings(room, FLOOR, Settings(room="After the backup"))
    sync_table(table)

    restored = restore(backup.path, room_url)
    with open_ledger(restored.kept) as kept:
        assert find_hand(kept, "hand").status is Status.CORRECTED
    assert find_hand(room, "hand").status is Status.SETTLED
    assert sync_table(table).sent == 1
    assert room_settings(table) == room_settings(room) and not room_settings(room).room

    review_restore(room, FLOOR, restores_to_review(room)[0].entry.id)
    assert find_hand(room, "hand").status is Status.CORRECTED and sync_table(table).in_step
    assert find_hand(room, "hand").entries == find_hand(table, "hand").entries
    assert heads_of(room) and look(room).conflicts == []


def test_a_rooms_backup_and_a_tables_are_not_mixed_up(room, room_url, table, tmp_path):
    with refused("wrong-backup"):
        restore(back_up(room, tmp_path / "room.db").path, str(tmp_path / "new.db"))
    with refused("wrong-backup"):
        restore(back_up(table, tmp_path / "table.db").path, room_url)
    assert not (tmp_path / "new.db").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="No file there can have such a name.")
@pytest.mark.parametrize("name", [":memory:", "file:ledger?mode=memory"])
def test_a_name_that_is_special_to_sqlite_is_a_file_like_any_other(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with open_ledger(name) as ledger:
        play(ledger, "hand")
        backup = make_daily_backup(ledger)
    assert ids_at(tmp_path / name) == ids_at(backup.path) == ["hand"]
