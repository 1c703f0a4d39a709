"""PostgreSQL as rooms really run it."""

import os
import pty
import re
import signal
import subprocess
import sys

import pytest

from runtwice.books.staff import Role
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.restores import restores_to_review
from runtwice.features.room.joining import enrol_table, retire_table, set_up_room
from runtwice.features.room.sync import _own_room, room_of, sync_table
from runtwice.features.staff.actions import add_person, list_staff
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import postgres
from runtwice.ledger.store.address import Address, read_address
from tests.support.commands import RUNTWICE
from tests.support.people import take_on_staff
from tests.support.postgres import OWNER, PASSWORD, free_port
from tests.support.release import ROOT
from tests.support.room import heads_of, ids_in, play, refused


def test_a_room_that_is_loaded_from_an_older_dump_says_so_and_its_tables_follow(
    server, room, room_url, enrolled, tmp_path
):
    people = take_on_staff(room)
    table = enrolled("Table 1", people.manager)
    subprocess.run([server.programs / "pg_dump", "-Fc", "-f", tmp_path / "dump", room_url], check=True)
    add_person(room, people.manager, "Lost in the restore", Role.SUPERVISOR, "8305")
    play(table, "later")
    sync_table(table)

    subprocess.run([server.programs / "pg_restore", "--clean", "-1", "-d", room_url, tmp_path / "dump"], check=True)
    assert [each.code for each in sync_table(table).problems] == ["room-went-back"]
    add_person(room, people.manager, "Added since", Role.SUPERVISOR, "8305")

    assert sync_table(table).in_step and list_staff(table) == list_staff(room)
    assert ids_in(room) == ["later"] and heads_of(room) and heads_of(table)
    assert len(restores_to_review(room)) == 1


def test_the_manuals_lines_restore_a_dump_into_an_empty_database(server, room, room_url, tmp_path):
    play(room, "hand")
    empty = read_address(server.url())
    manual = (ROOT / "docs" / "operating.md").read_text(encoding="utf-8")
    own = {"PGHOST": "127.0.0.1", "PGPORT": str(server.port), "PGPASSWORD": PASSWORD}
    for program, address in (("pg_dump", room.address), ("createdb", empty), ("pg_restore", empty)):
        line = re.search(rf"^{program} (.*)", manual, re.MULTILINE)[1].replace("localhost", "127.0.0.1")
        arguments = re.sub(r"cardroom(?!\.)", address.options["dbname"], line).split()
        subprocess.run([server.programs / program, *arguments], cwd=tmp_path, env=os.environ | own, check=True)
    with open_ledger(empty.url) as restored:
        assert ids_in(restored) == ["hand"] and heads_of(restored)


def test_a_table_is_shut_out_though_it_has_left_a_transaction_open(room, table):
    with postgres.connect(_own_room(table)) as left_open:
        left_open.execute("SELECT table_hello('', 0)")
        assert retire_table(room, None, "Table 1").warning == ""
        left_open.pgconn.finish()
    with refused("room-refused"):
        sync_table(table)


def test_an_owner_that_may_not_change_roles_still_shuts_a_table_out_and_is_given_the_line_to_run(own_server, opened):
    with set_up_room(own_server.url()) as room, own_server.admin() as admin:
        enrol_table(room, None, table := opened("table"), "Table 1")
        as_after_an_upgrade = f"REVOKE {room_of(table).options['user']} FROM {OWNER}"
        admin.execute(
            as_after_an_upgrade if admin.info.server_version >= 160000 else f"ALTER ROLE {OWNER} NOCREATEROLE"
        )
        warning = retire_table(room, None, "Table 1").warning
        with refused("not-enrolled"):
            sync_table(table)

        admin.execute(warning.rpartition("run: ")[2])
        enrol_table(room, None, table, "Table 1")
        assert sync_table(table).in_step


@pytest.mark.parametrize(
    ("said", "code", "words"),
    [
        ("FATAL:  Passwort-Authentifizierung für Benutzer »owner« fehlgeschlagen", "room-refused", "or the password"),
        ("FATAL:  Datenbank »room« existiert nicht", "no-room", "no such database"),
        ("FATAL:  la base de données « room » n'existe pas", "no-room", "no such database"),
        (
            "FATAL:  keine Berechtigung für Datenbank »room«\nDETAIL:  Benutzer hat das CONNECT-Privileg nicht.",
            "room-refused",
            "Grant",
        ),
        (
            "FATAL:  kein pg_hba.conf-Eintrag für Host »::1«, Benutzer »owner«, Datenbank »room«",
            "room-refused",
            "let this",
        ),
        ("FATAL:  das Datenbanksystem startet", "room-unreachable", "Datenbanksystem startet"),
    ],
)
def test_a_refusal_is_understood_in_any_language(said, code, words):
    error = Exception(f'connection failed: connection to server at "::1", port 5432 failed: {said}')
    told = postgres._failure_to_connect(error, Address({"user": "owner", "dbname": "room"}))
    assert told.code == code and words in str(told)


def test_the_real_cause_is_given_though_a_second_address_refuses(server, room, room_url):
    both = read_address(room_url).but(host="127.0.0.1,127.0.0.1", port=f"{server.port},{free_port()}")
    with pytest.raises(RunTwiceError, match="refused the name or the password"):
        postgres.connect(both.but(password="wrong"))
    with set_up_room(both.but(dbname=f"{both.options['dbname']}_2").url) as made:
        assert heads_of(made) == {}


def test_a_revoked_connect_is_named(server, room, table):
    with server.admin() as admin:
        admin.execute(f"REVOKE CONNECT ON DATABASE {room.address.options['dbname']} FROM PUBLIC")
    with pytest.raises(RunTwiceError, match="Grant it CONNECT"):
        sync_table(table)


def test_a_table_keeps_the_options_that_it_was_enrolled_with(room, room_url, opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_ledger(f"{room_url}?require_auth=scram-sha-256&sslrootcert=ca.crt&sslcert=own.crt") as strict:
        enrol_table(strict, None, table := opened("table"), "Table 1")
    kept = room_of(table).options
    assert (kept["require_auth"], kept["sslrootcert"], "sslcert" in kept) == (
        "scram-sha-256",
        str(tmp_path / "ca.crt"),
        False,
    )


def test_a_silent_server_is_given_up_on_and_a_busy_one_is_not(room, monkeypatch):
    monkeypatch.setattr(postgres, "LONGEST_SILENCE", 0.2)
    with postgres.session(room.address) as connection:
        connection.execute("SELECT pg_sleep(0.8)")
        os.kill(backend := connection.info.backend_pid, signal.SIGSTOP)
        try:
            with pytest.raises(RunTwiceError, match="gave no answer"), postgres.plain_errors(""):
                connection.execute("SELECT 1")
        finally:
            os.kill(backend, signal.SIGCONT)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a terminal.")
def test_setup_asks_for_the_password(room_url):
    ours, theirs = pty.openpty()
    command = [*RUNTWICE, "room", "setup", "--room", room_url.replace(f":{PASSWORD}", "")]
    with subprocess.Popen(
        command, stdin=theirs, stdout=subprocess.PIPE, stderr=theirs, start_new_session=True
    ) as asking:
        heard = b""
        while b"Password of room_owner" not in heard:
            heard += os.read(ours, 1000)
        os.write(ours, f"{PASSWORD}\n".encode())
        assert b"The room is ready" in asking.communicate(timeout=120)[0]
    os.close(ours), os.close(theirs)
