"""Creating and upgrading the schema, and refusing what is not ours to change."""

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from runtwice import __version__
from runtwice.books.entry import is_later_version
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store import stations
from runtwice.ledger.store.schema import REVISION
from runtwice.paths import bundled


def not_a_ledger(location: str) -> RunTwiceError:
    return RunTwiceError("not-a-ledger", "This is not a RunTwice ledger. It was left as it is.", location)


def revision_of(connection: Connection, location: str) -> str | None:
    """The schema's revision, or None for an empty database. It refuses a foreign or a newer one."""
    found = set(inspect(connection).get_table_names())
    if not found:
        return None
    if not {"alembic_version", "entries"} <= found:
        raise not_a_ledger(location)
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is None:
        raise not_a_ledger(location)
    if not (revision.isdigit() and len(revision) == len(REVISION) and revision <= REVISION):
        raise _from_a_later_version("a newer RunTwice", location)
    return revision


def _from_a_later_version(which: str, location: str) -> RunTwiceError:
    message = f"This ledger is from {which}, and this is {__version__}. Upgrade to open it. It was left as it is."
    return RunTwiceError("newer-ledger", message, location)


def was_last_opened_by_this_version(connection: Connection, location: str) -> bool:
    """Raises for a ledger that a later version has opened, since that may have written what this one cannot read."""
    try:
        last = str(stations.local_value(connection, "version"))
    except DBAPIError as error:
        if error.connection_invalidated:
            raise
        return True  # the damage is for `verify` to report
    if is_later_version(last):
        raise _from_a_later_version(f"a newer RunTwice ({printable(last)[:20]})", location)
    return last == __version__


def upgrade(connection: Connection, to: str | None = None) -> None:
    """Runs the migrations inside the caller's transaction, so that a crash leaves the old schema whole."""
    # Alembic takes a tenth of a second to load, and is seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(config, to or REVISION)
