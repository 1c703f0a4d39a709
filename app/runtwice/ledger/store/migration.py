"""Creating and upgrading the schema, and refusing what is not ours to change."""

from sqlalchemy import Connection, inspect, text

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.schema import REVISION
from runtwice.paths import bundled


def not_a_ledger(location: str) -> RunTwiceError:
    return RunTwiceError("not-a-ledger", "This is not a RunTwice ledger. It was left as it is.", location)


def revision_of(connection: Connection, location: str) -> str | None:
    """None for an empty database."""
    found = set(inspect(connection).get_table_names())
    if not found:
        return None
    if not {"alembic_version", "entries"} <= found:
        raise not_a_ledger(location)
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is None:
        raise not_a_ledger(location)
    if not (revision.isdigit() and len(revision) == len(REVISION) and revision <= REVISION):
        message = "This ledger is from a newer RunTwice. Upgrade to open it. It was left as it is."
        raise RunTwiceError("newer-ledger", message, location)
    return revision


def is_current(revision: str | None) -> bool:
    return revision == REVISION


def upgrade(connection: Connection, to: str | None = None) -> None:
    """Inside the caller's transaction, so that a crash leaves the old schema whole."""
    # Alembic takes a tenth of a second to load, and is seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(config, to or REVISION)
