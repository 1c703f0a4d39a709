"""The room's ledger, on PostgreSQL."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Self

from sqlalchemy.exc import DBAPIError

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import postgres
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger, Transaction, passing_over, soon
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.store.private import Safe
from runtwice.ledger.store.sqlite import LOCKED
from runtwice.ledger.sync import calls, intake, invitations
from runtwice.paths import data_folder

_IN_LINE = 3  # of a program's threads may wait at the server, which serves them in order
_MIGRATION_LOCK = int.from_bytes(b"RunT")
_TO_TAKE_IN = f"""SELECT ({intake.TO_TAKE_IN}),
    EXISTS (SELECT FROM invitations WHERE brought IS NOT NULL), ({intake.IS_AS_WRITTEN})"""
# A reader that cannot take in the inbox still reads what the ledger has.
_STILL_READABLE = ("ledger-locked", "not-allowed", "ledger-read-only", "disk-full")
# While a transaction from before a deletion is open, the server keeps the row.
_OLDER_READERS = """
    SELECT FROM pg_stat_activity, CAST(mod(%s, 4294967296)::text AS xid) AS since WHERE pid <> pg_backend_pid()
    AND (age(backend_xid) > age(since) OR datname = current_database() AND age(backend_xmin) >= age(since))"""
# Giving a column its own type again is the one way in which its owner can drop what pg_stats holds of it.
_FORGET_SAMPLES = """
    ALTER TABLE public.patrons ALTER details TYPE text, ALTER details SET STATISTICS 0;
    ALTER TABLE public.inbox ALTER patron TYPE text, ALTER patron SET STATISTICS 0"""


class RoomLedger(Ledger):
    """A room's ledger. Each transaction first takes in what the tables have sent, so the room needs no service."""

    is_room = True
    address: Address
    _only: tuple[str, ...] | None = None  # the roles of the tables whose entries it takes in, if not all

    def __init__(self, address: Address, patience: float) -> None:
        # By the database's name alone, since one computer may reach the server by several addresses.
        safe = Safe(f"room {address.options.get('dbname', '')}")
        super().__init__(postgres.postgres_engine(address, patience), str(address), safe)
        self.address, self._patience = address, patience
        self._queue = threading.Semaphore(_IN_LINE)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        self._take_in()
        with self.connection() as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        self._take_in()
        with self._turn() as tx:
            yield tx

    def taking_in_only(self, *roles: str) -> Self:
        narrowed = copy(self)
        narrowed._only = roles
        return narrowed

    def scrub(self) -> bool:
        """Clears deleted rows from the tables' files and the planner's samples, but not the server's log or backups."""
        with postgres.session(self.address) as connection:
            connection.execute("SET lock_timeout = '100ms'")  # whoever comes next would queue behind it
            now = connection.execute("SELECT txid_current()").fetchone()

            def is_gone() -> bool:
                with passing_over(_STILL_READABLE), postgres.plain_errors(self.location):
                    still_seen = connection.execute(_OLDER_READERS, now).fetchone() is not None
                    connection.execute(_FORGET_SAMPLES)
                    if not still_seen:
                        connection.execute("VACUUM FULL public.patrons, public.inbox")
                    return not still_seen
                return False

            return soon(is_gone)

    @property
    def backups(self) -> Path:
        """The folder of its automatic backups, which is on this computer and not on the server."""
        parts = (self.address.options.get(key, "") for key in ("host", "port", "dbname"))
        return data_folder() / (re.sub(r"[^\w.]+", "-", " ".join(["room", *parts])) + ".backups")

    def retry_waiting(self) -> None:
        with passing_over(_STILL_READABLE):
            with self.connection() as connection:
                worth_trying = intake.has_unreadable(connection)
            if worth_trying:  # this may be the newer version that they wait for
                with self._turn(2) as tx:
                    intake.try_unreadable_again(tx)

    def _take_in(self) -> None:
        if self._only == ():
            return
        try:
            self._empty_the_inbox()
        except RunTwiceError as error:
            if error.code not in _STILL_READABLE:
                raise
            if error.code != "ledger-locked":
                self.cannot_take_in = error
        else:
            self.cannot_take_in = None

    def _empty_the_inbox(self) -> None:
        with self.connection() as connection:
            through, has_joins, is_as_written = connection.exec_driver_sql(_TO_TAKE_IN).one()
        if has_joins or not is_as_written:
            with self._turn(2) as tx:
                intake.notice_a_reload(tx)
                invitations.record_joins(tx)
        while through:
            with self._turn(2) as tx:
                if not intake.take_in(tx, through, self._only):
                    return

    @contextmanager
    def _turn(self, patience: int | None = None) -> Iterator[Transaction]:
        """Writers take turns, as in SQLite. So entries become visible in the order of their `position`."""
        with self._place_in_line(patience or self._patience), self.connection() as connection:
            wait = f"SET LOCAL lock_timeout = '{patience}s';" if patience else ""
            # A writer whose network drops must not keep its turn for ever.
            give_up = "SET LOCAL idle_in_transaction_session_timeout = '60s';"
            connection.exec_driver_sql(f"{wait} {give_up} LOCK TABLE local IN EXCLUSIVE MODE")
            start = last_position(connection)
            yield connection
            calls.tell_of_rulings(connection, start)
            connection.commit()

    @contextmanager
    def _place_in_line(self, patience: float) -> Iterator[None]:
        """Further writers wait here. At the server each would need a new connection, just when that is slowest."""
        if not self._queue.acquire(timeout=patience):
            raise RunTwiceError(*LOCKED, self.location)
        try:
            yield
        finally:
            self._queue.release()

    @contextmanager
    def migrating(self) -> Iterator[Transaction]:
        with self.connection() as connection:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            if connection.dialect.has_table(connection, "local"):
                connection.exec_driver_sql("LOCK TABLE local IN EXCLUSIVE MODE")
            yield connection
            connection.commit()

    def trouble(self, error: DBAPIError) -> Exception:
        return postgres.trouble(error.orig or error, self.location)
