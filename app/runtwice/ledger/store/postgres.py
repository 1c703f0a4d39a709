"""Reaching PostgreSQL safely, and putting its failures into plain words."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from sqlalchemy import Engine, create_engine

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.address import Address, WrongPassword, is_this_computer
from runtwice.ledger.store.sqlite import LOCKED

try:
    import psycopg
    from psycopg import pq, sql
    from psycopg.abc import PQGen
except ImportError:
    raise RunTwiceError("no-driver", "A room needs PostgreSQL's driver: pip install 'psycopg[binary]'.") from None

# A Wi-Fi link that drops says nothing. These notice within about twenty seconds.
_DEFAULTS = {
    "application_name": "runtwice",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
_SETTINGS = {
    "search_path": "public",
    "synchronous_commit": "on",
    # A search should walk an index, and be planned for its own words: some are on every hand, and some on none.
    "random_page_cost": "1.1",
    "plan_cache_mode": "force_custom_plan",
    "jit": "off",
}
LONGEST_SILENCE = 35  # seconds, which is longer than anybody waits for a lock
_AT_WORK = (
    "SELECT FROM pg_stat_activity WHERE pid = %s AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Lock'"
)
_T = TypeVar("_T")

_UNREACHABLE = "room-unreachable", "The room's server cannot be reached ({reason})."
# By SQLSTATE, or by its first two characters. RT is ours: see the migration.
_TROUBLES = {
    "RT001": (
        "not-enrolled",
        "The room does not know this table, or has retired it. Ask a manager to invite it again.",
    ),
    "RT002": ("not-yours", "That chain is not this table's."),
    "RT003": ("bad-entry", "{reason}."),
    "RT004": ("invitation-withdrawn", "This invitation was withdrawn, or a newer one took its place."),
    "RT005": ("invitation-used", "This invitation has been used. Ask a manager for a new one."),
    "RT006": ("invitation-expired", "This invitation has expired. Ask a manager for a new one."),
    "42883": ("no-room", "That database is not a room's, or is from another version of RunTwice."),
    "42501": ("not-allowed", "This database role may not do that ({reason}). Use the role that owns the room."),
    "25006": ("ledger-read-only", "The room's server is read-only."),
    "55P03": LOCKED,
    "40P01": LOCKED,
    "53100": ("disk-full", "The server's disk is full. Free some space and try again."),
    "XX": ("ledger-damaged", "The ledger is damaged. It was left as it is: restore a backup."),
    "08": _UNREACHABLE,
    "57": _UNREACHABLE,
}
_WRONG_PASSWORD = "room-refused", "The room's server refused the name or the password ({reason})."
# By libpq's own words, which are never translated.
_UNSAFE = {
    "does not support SSL": "The server has no TLS, and nothing leaves this computer without it. "
    "On the server, run: runtwice room setup",
    "requested a cleartext password": "The server asked for the password in clear, and was not given it. "
    "In its pg_hba.conf, the method must be scram-sha-256.",
    "requested a hashed password": "The server asked for an MD5 password, which does not prove who it is. "
    "In its pg_hba.conf, the method must be scram-sha-256. Then set the password again.",
    "did not complete authentication|incorrect server signature": "The server did not show that it knows the "
    "password, so it may not be the room's. If it is, the method in its pg_hba.conf must be scram-sha-256.",
    "FATAL:  .*SCRAM|SCRAM-SHA-256-PLUS|authentication method that supports channel binding": "Something between "
    "this computer and the server opens the traffic, such as a proxy. Connect to the server itself.",
}
# libpq passes on what a server said as SEVERITY, a colon, two spaces and the message, in the server's language.
_SERVER_SAID = re.compile(r"(?<=failed: )[^\s:]+:  .*(?:\n(?!-|Multiple|connection)[^\s:]+:  .*)?")


def trouble(error: BaseException, location: str) -> RunTwiceError:
    if state := getattr(error, "sqlstate", None):
        known = _TROUBLES.get(state) or _TROUBLES.get(state[:2])
    else:
        known = None if isinstance(error, psycopg.DataError) else _UNREACHABLE
    return _told(known or ("ledger-error", "The ledger failed: {reason}."), _first_line(error), location)


def _first_line(error: BaseException | str) -> str:
    return str(error).partition("\n")[0].rpartition("failed: ")[2]


def _told(known: tuple[str, str], reason: str, location: str) -> RunTwiceError:
    kind = WrongPassword if known is _WRONG_PASSWORD else RunTwiceError
    return kind(known[0], known[1].format(reason=" ".join(reason.split()).rstrip(".")), location)


def _failure_to_connect(error: BaseException, address: Address) -> RunTwiceError:
    """Reads libpq's words, since there is no SQLSTATE. Of several attempts, one that a server answered tells most."""
    words, location = str(error), str(address)
    if unsafe := next((why for sign, why in _UNSAFE.items() if re.search(sign, words)), None):
        return RunTwiceError("room-refused", unsafe, location)
    if said := _SERVER_SAID.search(words):
        return _told(_refusal(said[0], address), said[0].partition(":  ")[2], location)
    if "no password supplied" in words:
        return WrongPassword("room-refused", "The room's server asks for a password. Give it in PGPASSWORD.", location)
    for line in words.replace("SSL SYSCALL", "").splitlines():
        if re.search("SSL|certificate|channel binding|authentication method", line) and "unexpectedly" not in line:
            return _told(("room-refused", "The secure connection failed ({reason})."), _first_line(line), location)
    wrong = "bad-address", "The room's address is wrong ({reason})."
    return _told(wrong if "invalid" in _first_line(error) else _UNREACHABLE, _first_line(error), location)


def _refusal(said: str, address: Address) -> tuple[str, str]:
    """Tells why a server refused, by what no translation changes: a file's name, a keyword, a role or a database."""
    role, database = (
        bool(name and re.search(rf"[^\w\s]\s?{re.escape(name)}\s?[^\w\s]", said))
        for name in map(address.options.get, ("user", "dbname"))
    )
    if "pg_hba.conf" in said:
        return "room-refused", "The room's server does not let this computer in ({reason})."
    if "CONNECT" in said:
        return "room-refused", "This role may not connect to the room's database. Grant it CONNECT ({reason})."
    if "too many" in said or not (role or database or "FATAL:  password" in said or "FATAL:  role" in said):
        return "room-unreachable", "The room's server takes no connection just now ({reason})."
    if database and (not role or "FATAL:  database" in said):
        return "no-room", "The server has no such database. Make it with: runtwice room setup"
    return _WRONG_PASSWORD


class Session(psycopg.Connection[Any]):
    """A connection that gives up on a silent server. One that is stuck still answers keep-alives."""

    address: Address | None = None

    def wait(self, gen: PQGen[_T], *arguments: Any, **keywords: Any) -> _T:
        return super().wait(self._watched(gen), *arguments, **keywords)

    def _watched(self, steps: PQGen[_T]) -> PQGen[_T]:
        heard = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                ready = yield wanted
                if ready or (time.monotonic() - heard > LONGEST_SILENCE and self._is_at_work()):
                    heard = time.monotonic()
                elif time.monotonic() - heard > LONGEST_SILENCE:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(f"it gave no answer in {LONGEST_SILENCE} seconds")
                wanted = steps.send(ready)
        except StopIteration as done:
            answer: _T = done.value
            return answer

    def listen(self, channel: str) -> None:
        """Say it at least twice a minute. The server drops a silent listener, whose link may have died unnoticed."""
        self.execute(sql.SQL("SET idle_session_timeout = '1min'; LISTEN {}").format(sql.Identifier(channel)))

    def notices(self, seconds: float) -> list[str]:
        """The words of the notifications that have come, waiting that long for the first."""
        first = list(self.notifies(timeout=seconds, stop_after=1))
        return [each.payload for each in (*first, *(self.notifies(timeout=0) if first else ()))]

    def _is_at_work(self) -> bool:
        """Asks on a second connection whether the statement still runs. On a large ledger it may take minutes."""
        if self.address is None:
            return False
        with suppress(RunTwiceError), session(self.address) as other:
            other.address = None
            return other.execute(_AT_WORK, [self.info.backend_pid]).fetchone() is not None
        return False


@contextmanager
def plain_errors(location: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise trouble(error, location) from None


def _safeguards(given: dict[str, str]) -> dict[str, str]:
    """The options that keep a connection safe. An address, or libpq's variables, can only ask for more."""
    asked = {each.keyword.decode(): os.fsdecode(each.val) for each in pq.Conninfo.get_defaults() if each.val} | given
    methods = [each for each in asked.get("require_auth", "").split(",") if each.lstrip("!") not in ("", "password")]
    if all(each.startswith("!") for each in methods):
        methods.append("!password")
    never_in_clear = {"require_auth": ",".join(methods)}
    if "service" not in given and all(is_this_computer(asked.get(key, "")) for key in ("host", "hostaddr")):
        return never_in_clear
    mode = "verify-full" if asked.get("sslrootcert") == "system" else asked["sslmode"]
    tls = {"sslmode": "require" if mode in ("disable", "allow", "prefer") else mode, "gssencmode": "disable"}
    if mode == "verify-full":
        return never_in_clear | tls  # the certificate proves the server
    # Only a server that knows the password can finish SCRAM, and the binding ties that proof to this very TLS session.
    return tls | {"require_auth": "scram-sha-256", "channel_binding": "require"}


def connect(address: Address, *, autocommit: bool = False) -> Session:
    try:
        options = _DEFAULTS | address.options | _safeguards(address.options) | {"client_encoding": "UTF8"}
        connection = Session.connect(psycopg.conninfo.make_conninfo("", **options), autocommit=autocommit)
    except (psycopg.Error, UnicodeError) as error:
        raise _failure_to_connect(error, address) from None
    connection.address = address
    return connection


@contextmanager
def session(address: Address) -> Iterator[Session]:
    """A connection on which each statement commits by itself."""
    with plain_errors(str(address)), connect(address, autocommit=True) as connection:
        yield connection


def postgres_engine(address: Address, patience: float) -> Engine:
    def connect_patiently() -> psycopg.Connection[Any]:
        connection = connect(address)
        if connection.info.parameter_status("server_encoding") != "UTF8":
            connection.close()
            raise RunTwiceError("ledger-unavailable", "A room's database must be encoded in UTF8.", str(address))
        settings = _SETTINGS | {"lock_timeout": str(max(1, round(patience * 1000)))}
        connection.execute("; ".join(f"SET {name} = {value}" for name, value in settings.items()))
        connection.commit()
        return connection

    return create_engine(
        "postgresql+psycopg://",
        creator=connect_patiently,
        pool_pre_ping=True,
        pool_use_lifo=True,
        max_overflow=-1,
        hide_parameters=True,
    )


def create_database(address: Address) -> None:
    """Makes the room's database, unless it is there."""
    if not (name := address.options.get("dbname")):
        raise RunTwiceError("bad-address", "End the address with a name for the room's database.", str(address))
    try:
        connect(address).close()
    except RunTwiceError as error:
        # In another language, a database that has its owner's name cannot be told from a wrong password.
        if error.code != "no-room" and (error.code != "room-refused" or name != address.options.get("user")):
            raise
        with session(address.but(dbname="postgres")) as connection:
            if connection.execute("SELECT FROM pg_database WHERE datname = %s", [name]).fetchone() is not None:
                raise
            create = sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
            connection.execute(create.format(sql.Identifier(name)))


def holds_a_room(address: Address) -> bool:
    with session(address) as connection:
        return connection.execute("SELECT FROM pg_proc WHERE proname = 'table_hello'").fetchone() is not None


def access_settings(address: Address) -> tuple[str, bool]:
    """The addresses that the server listens on, and whether it offers TLS."""
    with session(address) as connection:
        ((listens_on, tls),) = connection.execute("SELECT current_setting('listen_addresses'), current_setting('ssl')")
    return listens_on, tls == "on"
