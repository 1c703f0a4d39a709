"""One meaning of "whole" for verify, backup, restore and doctor, and the rebuild that mends what is derived."""

import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from runtwice.books.disputes import Complaint, Patron
from runtwice.features.backups.actions import daily_backups, make_daily_backup
from runtwice.features.backups.doctor import check_ledger
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.staff.actions import change_pin, make_first_manager
from runtwice.ledger.opening import open_ledger
from tests.support.commands import answer, answers, run
from tests.support.damage import first_page_of, pages_of, put_page, run_sql
from tests.support.people import FLOOR
from tests.support.room import play


@pytest.fixture
def path(tmp_path):
    """A closed ledger of three hands."""
    with open_ledger(path := tmp_path / "ledger.db") as ledger:
        play(ledger, "one", "two", "three")
    return path


def stale(name, change=lambda ledger: play(ledger, "four")):
    def harm(path):
        number = first_page_of(path, name)
        old = pages_of(path)[number]
        with open_ledger(path) as ledger:
            change(ledger)
        put_page(path, number, old)

    return harm


def zeroed(name):
    return lambda path: put_page(path, first_page_of(path, name))


def sql(*statements):
    return lambda path: run_sql(path, *statements)


def codes(path, *options):
    return [fault["code"] for fault in answer("verify", *options, "--db", path, status=1)["faults"]]


HARMLESS_TRIGGER = "CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries BEGIN SELECT 1; END"
MENDABLE = {
    "an older page of an index": (stale("hands_by_time"), "file-damaged"),
    "an older page of an index of the entries": (stale("entries_by_hand"), "file-damaged"),
    "an older count of hands": (stale("local"), "hand-numbers"),
    **{f"zeroed {name}": (zeroed(name), "file-damaged") for name in ("hands", "entries_by_hand", "known_names")},
    "a deleted search row": (sql("DELETE FROM tags WHERE key = 2"), "search-table"),
    "a changed posting": (sql("UPDATE journal SET day = day + 7"), "journal"),
    "a dropped table": (sql("DROP TABLE outcomes"), "schema"),
    "a dropped trigger": (sql("DROP TRIGGER entries_no_update"), "schema"),
    "a trigger that does nothing": (sql("DROP TRIGGER entries_no_delete", HARMLESS_TRIGGER), "schema"),
    "an added trigger": (sql("CREATE TRIGGER mine AFTER INSERT ON hands BEGIN DELETE FROM tags; END"), "schema"),
    "an index of some rows": (
        sql("DROP INDEX hands_by_number", "CREATE INDEX hands_by_number ON hands (number) WHERE total > 5"),
        "schema",
    ),
}


@pytest.mark.parametrize("name", MENDABLE)
def test_all_four_agree_on_what_a_rebuild_mends(path, tmp_path, name):
    harm, code = MENDABLE[name]
    harm(path)
    hands, damaged = len(run_sql(path, "SELECT body FROM entries")), path.read_bytes()
    assert code in codes(path)
    assert "run: runtwice rebuild" in run("verify", "--db", path).output
    assert "runtwice rebuild" in check_ledger(str(path))["ledger"].mend

    backup = answer("backup", "--db", path, "--out", tmp_path / "backup.db", status=1)
    assert (backup["ok"], backup["restores"], backup["hands"]) == (False, True, hands)
    assert not answer("restore", backup["path"], "--db", tmp_path / "restored.db")["rebuilt"]
    (by_hand := tmp_path / "by hand.db").write_bytes(damaged)
    assert answer("restore", by_hand, "--db", tmp_path / "restored.db")["rebuilt"]

    rebuilt = answer("rebuild", "--db", path)
    assert (tmp_path / rebuilt["kept"]).read_bytes() == damaged
    assert answer("verify", "--db", path)["hands"] == len(answers("list", "--db", path)) == hands
    with open_ledger(path) as ledger:
        play(ledger, "next")
    assert len({hand["number"] for hand in answers("list", "--db", path)}) == hands + 1


@pytest.mark.parametrize(
    "harm",
    [
        sql("DROP TRIGGER entries_no_update", "UPDATE entries SET body = 'x' WHERE sequence = 2"),
        sql("DROP TRIGGER entries_no_delete", "DELETE FROM entries WHERE sequence = 3"),
        zeroed("patrons"),
    ],
)
def test_damage_to_the_record_itself_is_never_rebuilt_or_called_a_backup(path, tmp_path, harm):
    harm(path)
    damaged = path.read_bytes()
    assert not answer("verify", "--db", path, status=1)["rebuild_mends"]
    assert "Restore a backup" in run("rebuild", "--db", path).output and path.read_bytes() == damaged
    done = run("backup", "--db", path, "--out", tmp_path / "backup.db")
    assert done.exit_code == 1 and "No backup was made" in done.output and "Backed up" not in done.output
    (faulty,) = set(tmp_path.iterdir()) - {path}
    assert faulty.name.startswith("faulty-backup-")
    assert "[backup-faulty]" in run("restore", faulty, "--db", tmp_path / "new.db").output


def test_a_rebuilt_copy_costs_no_older_backup_and_is_checked_in_another_process(path):
    with open_ledger(path) as ledger:
        good = make_daily_backup(ledger)
        run_sql(path, "DELETE FROM hands WHERE id = 'two'")
        rebuilt = make_daily_backup(ledger, apart=True)
        assert (rebuilt.hands, rebuilt.faults[0].code) == (3, "search-table")
        assert daily_backups(ledger.backups) == [good.path, rebuilt.path]


def test_a_quick_check_says_what_it_left_out(path):
    stale("hands_by_time")(path)
    said = run("verify", "--quick", "--db", path).output
    assert "The chain is whole" in said and "Not checked: the database's own pages and indexes;" in said
    run_sql(path, "DROP TRIGGER entries_no_update")
    assert codes(path, "--quick") == ["schema"]


def test_a_file_that_cannot_be_opened_is_not_whole_unless_it_was_never_a_ledger(path):
    path.write_bytes(path.read_bytes()[:20_000])
    assert codes(path) == ["file-damaged"]
    path.write_text("a shopping list\n" * 400)
    assert "[not-a-ledger]" in run("verify", "--db", path).output


def test_an_old_pin_that_comes_back_is_a_fault_until_it_is_set_again(path):
    with open_ledger(path) as ledger:
        manager = make_first_manager(ledger, "Manager 1", "820461")
    stale("pins", lambda ledger: change_pin(ledger, manager, "Manager 1", "550392"))(path)
    with open_ledger(path) as ledger:
        assert [(each.code, each.where) for each in verify_ledger(ledger).faults] == [("pin-changed", "Manager 1")]
        change_pin(ledger, manager, "Manager 1", "550392")
        assert verify_ledger(ledger).ok


def test_an_erased_patron_who_comes_back_is_erased_again_by_a_rebuild(path):
    with open_ledger(path) as ledger:
        open_dispute(ledger, FLOOR, "one", Complaint("Short"), Patron("Zebedee Quill"))
    ((dispute, *rest),) = run_sql(path, "SELECT * FROM patrons")
    with open_ledger(path) as ledger:
        erase_patron(ledger, FLOOR, "one")
    run_sql(path, f"INSERT INTO patrons VALUES {(dispute, *rest)}")
    assert codes(path) == ["patron-kept"]
    assert answer("rebuild", "--db", path)["ok"] and b"Zebedee" not in path.read_bytes()


def test_a_ledger_whose_staff_would_stop_counting_is_not_whole(path):
    run_sql(path, "INSERT INTO local VALUES ('authority', 'ZZZZ-000000000000')")
    assert "enrolment-changed" in codes(path)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The computer's zone cannot be changed.")
def test_a_rebuild_in_another_time_zone_moves_no_day(tmp_path):
    path, days = tmp_path / "ledger.db", "SELECT day FROM journal"
    evening = datetime(2026, 6, 1, 20, tzinfo=UTC)
    with time_machine.travel(evening.astimezone(ZoneInfo("Pacific/Auckland"))), open_ledger(path) as ledger:
        play(ledger, "one")
    ((posted,),) = run_sql(path, days)
    with time_machine.travel(evening.astimezone(ZoneInfo("America/Los_Angeles"))):
        assert answer("rebuild", "--db", path)["days_by_this_computer"] == 0
        assert run_sql(path, days) == [(posted,)]
        zeroed("journal")(path)
        assert answer("rebuild", "--db", path)["days_by_this_computer"] == 0
        assert run_sql(path, days) == [(posted,)]


def test_a_ledger_that_is_open_is_not_rebuilt(path):
    with open_ledger(path):
        assert "[ledger-in-use]" in run("rebuild", "--db", path).output
