"""The room's side of an invitation: making one, withdrawing it, and entering the table that used it."""

import json
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, insert, select, true, update

from runtwice.books.payloads import Enrolment
from runtwice.books.staff import same_name
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.index import microseconds, moment_at
from runtwice.ledger.store.schema import invitations
from runtwice.ledger.sync import enrolment, roles, roster
from runtwice.ledger.sync.invitation_code import InvitationCode, new_code

_REMEMBERED = timedelta(days=30)  # for so long after it expires, a code is still told why it is refused
_Chains = dict[Annotated[str, msgspec.Meta(pattern=r"\A[\w:-]{1,60}\Z")], int]


class Waiting(NamedTuple):
    """An invitation that has not been used."""

    name: str
    expires: datetime


def invite(
    tx: Connection, name: str, by: str, lasts: timedelta, owner: Address, server: Address
) -> tuple[InvitationCode, datetime]:
    """It takes the place of any earlier one for that table. Returns its code, and when it expires."""
    now, known = roster.server_time(tx), roster.table_called(tx, name)
    withdraw(tx, name)
    _forget(tx, invitations.c.expires < microseconds(now - _REMEMBERED))
    options = enrolment.options_for_tables(tx, owner)
    while roles.exists(tx, (code := new_code(server, is_secure=enrolment.is_secure(tx))).role):
        pass
    table_role = known.role if known else roles.new_role()
    roles.prepare(tx, table_role)
    roles.set_password(tx, code.role, roles.verifier_of(tx.connection.driver_connection, code.password))
    row = {"role": code.role, "name": name, "table_role": table_role, "invited_by": by}
    row |= {"certificate": _certificate(options), "options": json.dumps(options)}
    tx.execute(insert(invitations), row | {"expires": microseconds(now + lasts)})
    return code, now + lasts


def _certificate(options: dict[str, str]) -> str:
    """A table has none of this computer's files. So it is given the certificate itself, and no list of revocations."""
    options.pop("sslcrl", None)
    verifies = options.get("sslmode", "").startswith("verify")
    named = options.pop("sslrootcert", "~/.postgresql/root.crt" if verifies else "")
    if named == "system":
        options["sslrootcert"] = named
    elif named:
        with suppress(OSError):
            return Path(named).expanduser().read_text(encoding="ascii", errors="ignore")
    return ""


def waiting(tx: Connection) -> list[Waiting]:
    rows = select(invitations.c.name, invitations.c.expires).where(invitations.c.verifier.is_(None))
    now = microseconds(roster.server_time(tx))
    return [Waiting(name, moment_at(expires)) for name, expires in tx.execute(rows.where(invitations.c.expires > now))]


def withdraw(tx: Connection, name: str) -> bool:
    """Whether that table had an invitation that was not used."""
    unused = tx.execute(select(invitations.c.role, invitations.c.name).where(invitations.c.verifier.is_(None)))
    its_own = [role for role, invited in unused if same_name(invited, name)]
    _forget(tx, invitations.c.role.in_(its_own))
    return bool(its_own)


def withdraw_all(tx: Connection) -> None:
    """An older copy of the room does not know which have been used since."""
    record_joins(tx)
    _forget(tx, true())


def _forget(tx: Connection, which: ColumnElement[bool]) -> None:
    for role in tx.scalars(delete(invitations).where(which).returning(invitations.c.role)).all():
        with suppress(RunTwiceError):  # without its row, the role can do nothing
            roles.drop(tx, role)


def record_joins(tx: Connection) -> None:
    """Before the entries of those tables are taken in, since their signatures are judged by it."""
    for row in tx.execute(select(invitations).where(invitations.c.brought.is_not(None))).all():
        brought = {}
        with suppress(msgspec.DecodeError):
            brought = msgspec.json.decode(row.brought, type=_Chains)
        chain.append(tx, Enrolment(row.name, "enrolled", brought), row.invited_by)
        tx.execute(update(invitations).where(invitations.c.role == row.role), {"brought": None})
