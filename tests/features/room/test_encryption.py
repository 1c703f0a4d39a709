"""Off its own computer, a program uses TLS and has the server prove itself. Nowhere does it send a clear password."""

import os
import socket
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from select import select

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.features.room.joining import enrol_table, invite_table, join_room, set_up_room
from runtwice.features.room.server import MAKES_A_CERTIFICATE, ServerNeeds, configure_server
from runtwice.features.room.sync import _own_room, room_of, sync_table
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import postgres
from runtwice.ledger.store.address import is_this_computer, read_address
from runtwice.ledger.sync.invitations import read_code
from tests.support.commands import answer, run
from tests.support.postgres import PASSWORD, Server, need_postgres
from tests.support.room import ids_in, play, refused

METHODS = "password", "md5", "trust"  # each is asked for by the database of that name


def from_afar(url, **options):
    """The same server under another computer's name, which is never looked up."""
    return read_address(url).but(host="db.example", hostaddr="127.0.0.1", **options)


@pytest.fixture(scope="module")
def tls_server():
    """A server that had no TLS until `room setup` wrote its files."""
    need_postgres()
    with Server("fsync=off") as server:
        answer("room", "setup", "--room", server.url("cardroom"), "--server-folder", server.data)
        with server.admin() as admin:
            admin.execute("SET password_encryption = md5; CREATE ROLE of_old LOGIN PASSWORD 'of old'")
            for method in METHODS:
                admin.execute(f'CREATE DATABASE "{method}"')
        hba = server.data / "pg_hba.conf"
        hba.write_text("".join(f"host {each} all 127.0.0.1/32 {each}\n" for each in METHODS) + hba.read_text())
        server.stop()
        server.start()
        yield server


@pytest.fixture
def far_away(monkeypatch):
    monkeypatch.setattr(postgres, "is_this_computer", lambda _hosts: False)


def test_only_loopback_and_sockets_are_this_computer():
    assert all(map(is_this_computer, ["", "localhost", "127.0.1.1", "::1", "/run/postgresql", "localhost, ::1"]))
    assert not any(map(is_this_computer, ["db", "10.0.0.1", "127.0.0.1.example", "localhost.example", "::1,db", "*"]))


@pytest.mark.parametrize("options", [{}, {"sslmode": "disable"}, {"sslmode": "prefer", "channel_binding": "disable"}])
def test_a_server_with_no_tls_is_refused_whatever_the_address_says(room, room_url, options):
    with pytest.raises(RunTwiceError, match=r"has no TLS.*room setup"):
        postgres.connect(from_afar(room_url, **options))


def test_libpqs_variables_neither_hide_a_far_server_nor_weaken_the_connection(room, room_url, monkeypatch):
    address = read_address(room_url)
    del address.options["host"]
    for name, value in {"PGHOST": "db.example", "PGHOSTADDR": "127.0.0.1", "PGSSLMODE": "disable"}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(RunTwiceError, match="has no TLS"):
        postgres.connect(address)


@pytest.mark.parametrize("options", [{}, {"require_auth": "password"}, {"require_auth": "!md5"}])
def test_no_password_is_sent_in_clear_even_on_this_computer(tls_server, options):
    url = tls_server.url("password")
    for address in (from_afar(url, **options), read_address(url).but(**options)):
        with pytest.raises(RunTwiceError, match="asked for the password in clear"):
            postgres.connect(address)


@pytest.mark.parametrize(
    ("database", "options", "cause"),
    [
        ("trust", {}, "did not show that it knows the password"),
        ("md5", {"user": "of_old", "password": "of old"}, "asked for an MD5 password"),
        ("cardroom", {"password": "that of another server"}, "refused the name or the password"),
    ],
)
def test_a_server_that_does_not_prove_itself_is_refused(tls_server, database, options, cause):
    with pytest.raises(RunTwiceError, match=cause):
        postgres.connect(from_afar(tls_server.url(database), **options))


@contextmanager
def proxy_to(server, folder):
    """Passes one connection on to the server, and opens its TLS on the way, as some firewalls do."""
    subprocess.run(MAKES_A_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    serving, calling = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    serving.load_cert_chain(folder / "server.crt", folder / "server.key")
    calling.check_hostname, calling.verify_mode = False, ssl.CERT_NONE

    def relay():
        near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", server.port))
        far.sendall(near.recv(8))  # the request for TLS, and its answer
        near.sendall(far.recv(1))
        with serving.wrap_socket(near, server_side=True) as near, calling.wrap_socket(far) as far, suppress(OSError):
            while (ready := select([near, far], [], [], 20)[0]) and (said := ready[0].recv(65_536)):
                (far if ready[0] is near else near).sendall(said)

    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        (thread := threading.Thread(target=relay, daemon=True)).start()
        yield str(listener.getsockname()[1])
        thread.join(20)


def test_a_proxy_that_opens_the_traffic_is_noticed(tls_server, tmp_path):
    with proxy_to(tls_server, tmp_path) as port, pytest.raises(RunTwiceError, match="opens the traffic"):
        postgres.connect(from_afar(tls_server.url("cardroom"), port=port))


def test_a_table_joins_over_tls_with_no_certificate_handed_out(tls_server, opened, far_away):
    with open_ledger(tls_server.url("cardroom")) as room:
        join_room(table := opened("table"), invite_table(room, None, "Table 1").code)
        play(table, "hand")
        sync_table(table)
        assert "hand" in ids_in(room)
    with postgres.session(_own_room(table)) as connection:
        assert connection.pgconn.ssl_in_use and "sslrootcert" not in room_of(table).options


def test_a_table_of_a_room_with_no_tls_is_told_the_step_and_keeps_its_hands(room, table, request):
    play(table, "hand")
    request.getfixturevalue("far_away")
    with pytest.raises(RunTwiceError, match="On the server, run: runtwice room setup"):
        sync_table(table)
    assert ids_in(table) == ["hand"]


def test_a_table_checks_the_certificate_that_its_invitation_named(tls_server, opened, tmp_path, far_away):
    strict = f"{tls_server.url()}?sslmode=verify-ca&sslrootcert={tls_server.data / 'runtwice.crt'}"
    with set_up_room(strict) as room:
        join_room(table := opened("table"), invite_table(room, None, "Table 1").code)
        sync_table(table)
    subprocess.run(MAKES_A_CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "server.crt").replace(room_of(table).options["sslrootcert"])
    with pytest.raises(RunTwiceError, match="certificate verify failed"):
        sync_table(table)


def test_no_password_is_in_any_statement(server, room, opened):
    enrol_table(room, None, enrolled := opened("enrolled"), "Table 1")
    join_room(invited := opened("invited"), code := invite_table(room, None, "Table 2").code)
    passwords = [_own_room(table).options["password"] for table in (enrolled, invited)]
    said = server.log()
    assert "ALTER ROLE" in said and not any(each in said for each in (*passwords, read_code(code).password, PASSWORD))


def test_setup_prints_what_the_server_lacks(room_url, tls_server):
    printed = run("room", "setup", "--room", room_url).output
    access = f"hostssl {room_url.rpartition('/')[2]} all samenet scram-sha-256"
    assert all(each in printed for each in (MAKES_A_CERTIFICATE, "listen_addresses = '*'", "ssl = on", access))
    assert "ssl = on" not in run("room", "setup", "--room", tls_server.url("cardroom")).output


def test_setup_leaves_a_rooms_upgrade_to_the_podium_which_is_to_hold_its_key(server, room, room_url):
    with server.admin(room.address.options["dbname"]) as admin:
        admin.execute("UPDATE local SET value = '0.2.0' WHERE name = 'version'")
        answer("room", "setup", "--room", room_url)
        assert admin.execute("SELECT value FROM local WHERE name = 'version'").fetchone() == ("0.2.0",)


def test_an_earlier_rooms_line_keeps_its_network_and_a_second_run_changes_nothing(tmp_path):
    (conf := tmp_path / "postgresql.conf").write_bytes(b"# caf\xe9\r\nssl = off")
    (hba := tmp_path / "pg_hba.conf").write_text("host cardroom all 10.20.0.0/16 scram-sha-256\nhost other all all md5")
    conf.chmod(0o644)
    needs = ServerNeeds("cardroom", listens=True, has_tls=False)
    assert len(configure_server(needs, tmp_path)) == 4 and configure_server(needs, tmp_path) == []
    assert hba.read_text() == "hostssl cardroom all 10.20.0.0/16 scram-sha-256\nhost other all all md5"
    assert conf.read_bytes().startswith(b"# caf\xe9\r\nssl = off\nssl = on\nssl_key_file = '")
    if os.name == "posix":
        assert [each.stat().st_mode & 0o777 for each in (conf, tmp_path / "runtwice.key")] == [0o644, 0o600]


def test_a_folder_that_is_not_the_servers_is_left_alone(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    with refused("bad-file"):
        configure_server(ServerNeeds("cardroom", listens=False, has_tls=False), folder)
    assert not any(folder.iterdir())
