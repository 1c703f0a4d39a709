"""A real PostgreSQL server on loopback, from Debian's or conda-forge's programs."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

OWNER = "room_owner"
PASSWORD = "hush-7f3a9c"


def find_programs():
    """The folder that has `initdb`, or None. Debian keeps it off the PATH."""
    if chosen := os.environ.get("RUNTWICE_TEST_POSTGRES"):
        return Path(chosen)
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    return next((path.parent for path in [*reversed(debian), *on_path]), None)


def _unprivileged():
    """PostgreSQL refuses to run as root."""
    if not hasattr(os, "geteuid") or os.geteuid():
        return {}
    import pwd

    user = next(each for name in ("postgres", "nobody") for each in pwd.getpwall() if each.pw_name == name)
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def free_port():
    with closing(socket.socket()) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """It asks for passwords, and rooms are owned by a role that is no superuser, as they should be in a casino."""

    def __init__(self, *settings):
        self.programs = find_programs()
        self.settings = [*settings]
        # Not under pytest's own folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="runtwice-postgres-"))
        self.data = self.folder / "data"
        self.process = None
        self.port = None

    def __enter__(self):
        try:
            self.put("password", PASSWORD)
            self._hand_over(self.folder)
            initdb = [self.programs / "initdb", "-D", self.data, "-U", "admin", "--pwfile", self.folder / "password"]
            initdb += ["-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
            subprocess.run(initdb, check=True, capture_output=True, cwd=self.folder, **_unprivileged())
            self.start()
            with self.admin() as connection:
                verifier = connection.pgconn.encrypt_password(PASSWORD.encode(), b"", b"scram-sha-256").decode()
                connection.execute(f"CREATE ROLE {OWNER} LOGIN CREATEDB CREATEROLE PASSWORD '{verifier}'")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_exception):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def put(self, name, text):
        """A file that only the server can read."""
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        path.chmod(0o600)
        self._hand_over(path)
        return path

    def url(self, database=None):
        """By default, of a database that is not there yet."""
        return f"postgresql://{OWNER}:{PASSWORD}@127.0.0.1:{self.port}/{database or 'room_' + secrets.token_hex(4)}"

    def admin(self, database="postgres"):
        import psycopg

        login = {"user": "admin", "password": PASSWORD, "dbname": database}
        return psycopg.connect(host="127.0.0.1", port=self.port, autocommit=True, connect_timeout=20, **login)

    def start(self):
        """On its old port, if it had one. It tries again while a killed server's processes are still leaving."""
        keeps_port, give_up = self.port is not None, time.monotonic() + 120
        while time.monotonic() < give_up:
            if self.process is None or self.process.poll() is not None:
                self.port = self.port if keeps_port else free_port()
                self._launch()
            if self._is_ready():
                return
            time.sleep(0.05)
        raise RuntimeError(f"PostgreSQL did not start:\n{self.log()}")

    def kill(self):
        """Every process at once, with no chance to write anything."""
        pid = self.process.pid
        os.kill(pid, signal.SIGSTOP)  # so that it starts no more
        os.waitid(os.P_PID, pid, os.WSTOPPED)  # a child forked meanwhile would be missed, and wait for ever on a lock
        for child in _children_of(pid):
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            stop = [self.programs / "pg_ctl", "stop", "-D", self.data, "-m", "immediate"]
            subprocess.run(stop, check=False, capture_output=True, cwd=self.folder, **_unprivileged())
            self.process.wait(60)

    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    def _launch(self):
        settings = ["listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories=", *self.settings]
        command = [self.programs / "postgres", "-D", self.data, *(word for each in settings for word in ("-c", each))]
        with (self.folder / "log").open("a", encoding="utf-8") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **_unprivileged())

    def _is_ready(self):
        """By its own lock file, so that whatever else may have taken the port is never spoken to."""
        with suppress(OSError, IndexError):
            lines = (self.data / "postmaster.pid").read_text(encoding="utf-8").splitlines()
            return lines[0] == str(self.process.pid) and lines[7].strip() == "ready"
        return False

    def _hand_over(self, path):
        if owner := _unprivileged():
            os.chown(path, owner["user"], owner["group"])


def _children_of(pid):
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                children.append(int(stat.parent.name))
    return children


def need_postgres():
    """In CI a missing server is a failure: these tests must never be skipped there unseen."""
    import importlib.util

    import pytest

    if not (find_programs() and importlib.util.find_spec("psycopg")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("PostgreSQL's server is not installed: apt install postgresql")


_SMALL_DISK = """
    CREATE SCHEMA disk;
    CREATE TABLE disk.full (name text);
    CREATE FUNCTION disk.has_space(wanted text) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER AS $$
    BEGIN
        IF EXISTS (SELECT FROM disk.full WHERE name = wanted) THEN
            RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device';
        END IF;
        RETURN true;
    END $$;
    ALTER TABLE entries ADD CHECK (disk.has_space('entries'));
    ALTER TABLE inbox ADD CHECK (disk.has_space('inbox'))"""


def give_a_small_disk(superuser):
    """Lets `fill_the_disk` work on the room that this connection is to."""
    superuser.execute(_SMALL_DISK)


def fill_the_disk(superuser, *tables):
    """New rows in these tables fail as on a full disk, where each table fills its last page at its own time."""
    superuser.execute("DELETE FROM disk.full")
    superuser.execute("INSERT INTO disk.full SELECT unnest(%s::text[])", [list(tables)])
