"""The room's own commands, and every other command with `--db postgresql://…`."""

from pathlib import Path

import pytest

from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import read_address, shown
from runtwice.paths import data_folder, log_folder
from tests.support.commands import answer, answers, run, run_apart
from tests.support.hands import EXAMPLES
from tests.support.postgres import OWNER, PASSWORD
from tests.support.room import copy_by_hand, refused

HAND = EXAMPLES / "two-pots.toml"
FLOOR = ("--by", "Supervisor 1")


def test_from_an_empty_server_to_a_resolved_fork(room_url, tmp_path, monkeypatch):
    table, clone = tmp_path / "table.db", tmp_path / "clone.db"
    monkeypatch.setenv("RUNTWICE_ROOM", room_url)
    monkeypatch.setenv("RUNTWICE_PIN", "1117")
    manager = ("--by", "Manager 1")
    assert answer("room", "setup")["room"] == answer("room", "setup")["room"] == shown(room_url)
    answer("staff", "first-manager", "Manager 1", "--db", room_url, input="1117\n")
    assert "not-allowed" in run("room", "enrol", "Table 1", "--db", table).output
    code = answer("room", "enrol", "Table 1", "--db", table, *manager)["code"]
    with open_ledger(table) as original:
        copy_by_hand(original, clone)

    for ledger, status in ((table, 0), (clone, 1)):
        assert answer("record", HAND, "--db", ledger)["number"] == f"{code}-1"
        synced = answer("sync", "--room", shown(room_url), "--db", ledger, status=status)
        assert (synced["sent"], synced["in_step"]) == (1, not status)
    assert f"not counted: {code}-1 settled" in run("room", "conflicts").output
    answer("room", "resolve", answer("room", "conflicts")["id"], "count", "--reason", "A copied file", *manager)
    assert run("room", "conflicts").output == "There are no conflicts.\n"
    assert answer("verify", "--db", room_url)["hands"] == 2

    assert "In touch" in run("room", "tables").output
    answer("room", "retire", "table 1", *manager)
    assert answer("room", "tables")["retired"]
    assert "room-refused" in run("sync", "--db", table).output


def test_every_command_reads_a_room_as_it_reads_a_file(room, room_url, tmp_path):
    file, export = tmp_path / "sample.db", tmp_path / "export.jsonl"
    answer("demo", "--db", file, "--hands", 30)
    answer("export", "--format", "json", "--out", export, "--db", file)
    answer("import", export, "--db", room_url)
    hands = answers("list", "--db", file)
    period = ("--since", "2000-01-01T00:00Z", "--until", "2100-01-01T00:00Z")  # the sample's hours are not the room's
    for command in [
        ("list",),
        ("list", "--table", "table 2", "--status", "settled", "--min-amount", "100"),
        ("list", "--card", "As", "--player", "player", *period),
        ("list", "--number", hands[3]["number"]),
        ("list", "--disputed"),
        ("show", hands[0]["id"]),
        ("verify", "--resettle"),
        ("room-report", *period),
        ("pairs", *period),
        ("rules", "list"),
    ]:
        assert answers(*command, "--db", room_url) == answers(*command, "--db", file) != [], command
    assert answer("shift", *period, "--db", room_url)["totals"] == answer("shift", *period, "--db", file)["totals"]
    for kind in ("json", "csv", "phh", "ohh", "pdf"):
        answer("export", "--format", kind, "--out", tmp_path / kind, "--db", room_url)
        assert PASSWORD.encode() not in (tmp_path / kind).read_bytes()


def test_every_command_writes_to_a_room(room, room_url, monkeypatch):
    monkeypatch.setenv("RUNTWICE_DB", room_url)
    number = answer("record", HAND)["number"]
    answer("dispute", "open", number, "--summary", "Short paid", "--patron", "Player A", *FLOOR)
    answer("dispute", "rule", number, "--note", "Upheld", *FLOOR)
    answer("dispute", "erase", number, *FLOOR)
    answer("correct", number, "--award", "2=260", "--reason", "Seen on camera", *FLOOR)
    answer("debt", number, 1, "collected", *FLOOR)
    answer("review", number, *FLOOR)
    assert answer("void", number, "--reason", "A test", "--second", "Supervisor 2", *FLOOR)["status"] == "void"
    answer("settings", "--room", "100% Ännex; --", *FLOOR)
    assert answer("settings")["room"] == "100% Ännex; --"

    backup = answer("backup")
    assert (backup["hands"], Path(backup["path"]).name[:11]) == (1, "daily-00001")
    assert answer("restore", backup["path"])["hands"] == 1
    assert answer("verify")["ok"]


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("postgresql://{owner}:{secret}-wrong@127.0.0.1:{port}/postgres", "room-refused"),
        ("postgresql://{owner}:p@ss/{secret}#@127.0.0.1:{port}/postgres", "room-refused"),
        ("postgresql://{owner}@127.0.0.1:{port}/missing?password={secret}", "no-room"),
        ("postgresql://{owner}:{secret}@127.0.0.1:{port}/postgres?sslmode=perhaps", "bad-address"),
        ("postgresql://{owner}:{secret}@127.0.0.1:{port}/postgres?colour=red", "bad-address"),
        ("postgresql://127.0.0.1:{port}/postgres?password=a@{secret}", "bad-address"),
        ("postgresql://{owner}:{secret}", "bad-address"),
        ("postgresql:/{owner}:{secret}@127.0.0.1", "bad-address"),
        ("mysql://{owner}:{secret}@127.0.0.1:{port}/postgres", "bad-address"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(server, url, code):
    url = url.format(owner=OWNER, secret=PASSWORD, port=server.port)
    for command in (["list"], ["backup"], ["doctor"]):
        done = run(*command, "--db", url)
        assert PASSWORD not in done.output
        assert command == ["doctor"] or (done.exit_code, f"[{code}]" in done.output) == (2, True), done.output


def test_a_server_that_is_down_is_explained(own_server):
    own_server.stop()
    done = run_apart("list", "--db", own_server.url(), text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "[room-unreachable]" in done.stderr and PASSWORD not in done.stderr


def test_another_programs_database_is_left_alone(server):
    import psycopg

    with server.admin() as connection:
        connection.execute(f"CREATE DATABASE payroll OWNER {OWNER}")
    with psycopg.connect(url := server.url("payroll"), autocommit=True) as connection:
        connection.execute("CREATE TABLE wages ()")
        assert "[not-a-ledger]" in run("room", "setup", "--room", url).output
        assert connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall() == [
            ("wages",)
        ]


def test_an_address_is_read_as_libpq_reads_it():
    address = read_address(" postgres://a%20b:p%40ss@[::1]:5433/the%20room?sslmode=require\n")
    expected = {"user": "a b", "password": "p@ss", "host": "::1", "port": "5433", "dbname": "the room"}
    assert address.options == expected | {"sslmode": "require"}
    assert "p@ss" not in f"{address} {address!r}"
    with refused("bad-address"):
        read_address("postgresql://host:port/room")


def test_a_password_may_be_pasted_as_it_is_and_no_option_is_dropped():
    options = read_address("postgresql://me@server:p@s/s#?+@%2Frun/room?application_name=a+b").options
    assert list(options.values()) == ["me@server", "p@s/s#?+", "/run", "room", "a+b"]
    for mistyped in ("postgresql://host/room?sslmode", "postgresql://me:123456"):
        with refused("bad-address"):
            read_address(mistyped)


def test_a_ledger_that_stands_alone_has_nothing_to_sync_and_a_missing_one_nothing_to_back_up(tmp_path):
    assert "[not-found]" in run("backup", "--db", tmp_path / "ledger.db").output
    assert "[not-enrolled]" in run("sync", "--db", tmp_path / "ledger.db").output
    assert "[not-a-room]" in run("room", "setup", "--room", tmp_path / "ledger.db").output


def test_a_tables_password_is_in_no_ledger_backup_export_or_log(table, tmp_path):
    [password] = (each.read_text() for each in table.safe.folder.glob("password-*"))
    db = "--db", table.location
    answer("record", HAND, *db)
    for command in (["export", "--out", tmp_path / "out.jsonl"], ["backup", "--out", tmp_path / "out.db"], ["sync"]):
        answer(*command, *db)
    files = [each for folder in (tmp_path, data_folder(), log_folder()) for each in folder.rglob("*") if each.is_file()]
    holders = {each.parent for each in files if password.encode() in each.read_bytes()}
    assert holders <= {table.safe.folder} and password not in run("doctor", *db).output
