"""Noticing that a room was loaded from a dump, as by pg_restore, and so may lack what its tables were given."""

from contextlib import suppress

from sqlalchemy import Connection

from runtwice.books.entry import RUNTWICE
from runtwice.books.payloads import Restored
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.sync import invitations, roles, roster

# The row holds the id of the transaction that wrote it. Loading a dump writes it anew, and pg_upgrade does not.
IS_AS_WRITTEN = "SELECT value = xmin::text FROM local WHERE name = 'written by'"


def mark(tx: Connection) -> None:
    stations.set_local_value(tx, "written by", "")
    tx.exec_driver_sql("UPDATE local SET value = xmin::text WHERE name = 'written by'")


def take_up(tx: Connection) -> None:
    """The room goes on as a new station, as after any restore. To write on as the old one would fork its chain."""
    if as_written := tx.exec_driver_sql(IS_AS_WRITTEN).scalar():
        return
    if as_written is not None:
        invitations.withdraw_all(tx)
        stations.start_station(tx)
        chain.append(tx, Restored("a dump, with PostgreSQL's own tools"), RUNTWICE)
        with suppress(RunTwiceError):  # its tables then say that they are refused
            roster.remake_roles(tx, only_missing=True)
        roles.close_to_strangers(tx)
    mark(tx)
