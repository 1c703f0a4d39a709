"""Kills and dropped links, put into the middle of the product's own code."""

from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

from sqlalchemy.engine.default import DefaultDialect

from runtwice.ledger.sync.client import RoomClient


class Killed(BaseException):
    """No handler of the product's takes it for an error."""


@contextmanager
def killing(computer, chance):
    """Abandons the block before some SQL statement, or just before or after some commit. Then it starts again.

    No process dies: an exception unwinds the block. But a table's database and its log are then put back as they were
    at that moment, so no rollback or checkpoint helps it. At the podium, the server rolls back what was open.
    """
    moment = chance.choice(["statement", "statement", "before commit", "after commit"])
    fatal = chance.randrange(chance.choice([15, 40, 150]) if moment == "statement" else chance.choice([1, 1, 3]))
    files = [Path(computer.location + suffix) for suffix in ("", "-wal", "-shm")] if computer.table else []
    passed, left = count(), {}
    execute, commit = DefaultDialect.do_execute, DefaultDialect.do_commit

    def reach(this_moment):
        if this_moment == moment and next(passed) == fatal:
            left.update({file: file.read_bytes() for file in files[:2] if file.exists()})
            raise Killed

    def do_execute(*arguments):
        reach("statement")
        execute(*arguments)

    def do_commit(*arguments):
        reach("before commit")
        commit(*arguments)
        reach("after commit")

    try:
        with patch.multiple(DefaultDialect, do_execute=do_execute, do_commit=do_commit):
            yield
    except Killed:
        computer.ledger.close()
        for file in files:
            file.unlink(missing_ok=True)
        for file, content in left.items():
            file.write_bytes(content)
        computer.start_again()
        raise


@contextmanager
def at_some_call(chance, happen):
    """`happen` is given the table's connection: before some call of a sync, or after the server has acted on it."""
    chosen, too_late, calls, call = (
        chance.randrange(chance.choice([4, 12, 24])),
        chance.random() < 0.5,
        count(),
        RoomClient._call,
    )

    def interrupted(client, *arguments):
        if next(calls) != chosen:
            return call(client, *arguments)
        if not too_late:
            happen(client._connection)
        answer = call(client, *arguments)
        if too_late:
            happen(client._connection)
        return call(client, *arguments) if client._connection.closed else answer  # which fails, as the answer is lost

    with patch.object(RoomClient, "_call", interrupted):
        yield


def would_write(ledger, action):
    """The first entry about a hand that `action` writes, or None. Its transaction is never committed."""
    found, since, commit = [], ledger.last_position(), DefaultDialect.do_commit

    def do_commit(dialect, connection):
        found.extend(connection.execute("SELECT body FROM entries WHERE position > ? AND hand_id > ''", [since]))
        if found:
            raise Killed
        commit(dialect, connection)

    with suppress(Killed), patch.object(DefaultDialect, "do_commit", do_commit):
        action()
    return found[0][0] if found else None
