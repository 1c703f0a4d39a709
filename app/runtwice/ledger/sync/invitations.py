"""Invitations: their codes, and the room's side, which makes and withdraws them."""

import hashlib
import json
import re
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple
from urllib.parse import quote

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, insert, select, true, update

from runtwice.books.payloads import Enrolment
from runtwice.books.staff import same_name
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain
from runtwice.ledger.store.address import Address, read_address
from runtwice.ledger.store.index import microseconds, moment_at
from runtwice.ledger.store.schema import invitations
from runtwice.ledger.store.stations import CODE_LETTERS
from runtwice.ledger.sync import calls, enrolment, roster
from runtwice.paths import expanded

_INVITED = f"{roster.ROLE_PREFIX}invited_"
_USUAL_PORT = "5432"
_NAME, _SECRET, _CHECK = 3, 13, 3  # letters: the first of the secret name the role, and the rest are its password
_WRITTEN = re.compile(r"((?:[^\W_][-‐-― ]*){16})@ ?(\S+)")
_ANY = re.compile(r"[\w‐-―-]{8,}\s*@")
_REMEMBERED = timedelta(days=30)  # for so long after it expires, a code is still told why it is refused
_Chains = dict[Annotated[str, msgspec.Meta(pattern=r"\A[\w:-]{1,60}\Z")], int]


class InvitationCode(NamedTuple):
    """Where a room's server is, and a secret that signs in to it once."""

    secret: str
    host: str
    port: str
    database: str

    def __str__(self) -> str:
        letters = self.secret + self._checks[0]
        return f"{'-'.join(re.findall('....', letters))}@{self.server}/{quote(self.database, safe='')}"

    @property
    def server(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _USUAL_PORT else f"{host}:{self.port}"

    @property
    def role(self) -> str:
        return _INVITED + self.secret[:_NAME].lower()

    @property
    def password(self) -> str:
        return self.secret[_NAME:]

    @property
    def address(self) -> Address:
        place = {"host": self.host, "port": self.port, "dbname": self.database}
        return Address(place | {"user": self.role, "password": self.password})

    @property
    def _checks(self) -> list[str]:
        """Its check letters, and then those that an earlier version gave out for a server with no TLS."""
        parts = self._replace(host=self.host.lower())
        digests = (hashlib.sha256(repr((*parts, has_tls)).encode()).digest() for has_tls in (True, False))
        return ["".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:_CHECK]) for digest in digests]


def new_code(server: Address) -> InvitationCode:
    return _code("".join(secrets.choice(CODE_LETTERS) for _ in range(_SECRET)), server)


def _code(secret: str, server: Address) -> InvitationCode:
    host, port, database = (server.options.get(key, "") for key in ("host", "port", "dbname"))
    return InvitationCode(secret, host, port or _USUAL_PORT, database)


def read_code(words: str) -> InvitationCode:
    """Finds a code anywhere in a text. Its check letters cover the server, so no secret goes to a mistyped one."""
    for found in _WRITTEN.finditer(words):
        letters, (server, _slash, database) = re.sub(r"\W", "", found[1]).upper(), found[2].rstrip(".,;").partition("/")
        for name in (database, database.lower()):  # with Caps Lock on
            try:
                address = read_address(f"postgresql://{server}/{name}")
            except RunTwiceError:
                break
            if letters[_SECRET:] in (code := _code(letters[:_SECRET], address))._checks:
                return code
    if _ANY.search(words):
        message = "This code is mistyped. Check each character, and the address after the @. "
        message += "It has no vowel, 0 or 1 before it."
    else:
        message = "This is no invitation. A code looks like K7FQ-2MXB-9TRD-W4HC@server/room."
    raise RunTwiceError("invitation-mistyped", message, "code")


class Waiting(NamedTuple):
    """An invitation that has not been used."""

    name: str
    expires: datetime


def invite(
    tx: Connection, name: str, by: str, lasts: timedelta, owner: Address, server: Address
) -> tuple[InvitationCode, datetime]:
    """Makes an invitation in place of any earlier one for that table. Returns its code, and when it expires."""
    now, known = roster.server_time(tx), roster.table_called(tx, name)
    withdraw(tx, name)
    _forget(tx, invitations.c.expires < microseconds(now - _REMEMBERED))
    options = enrolment.options_for_tables(tx, owner)
    while roster.role_exists(tx, (code := new_code(server)).role):
        pass
    table_role = known.role if known else roster.new_role()
    roster.prepare_role(tx, table_role)
    roster.set_password(tx, code.role, roster.verifier_of(tx.connection.driver_connection, code.password))
    row = {"role": code.role, "name": name, "table_role": table_role, "invited_by": by}
    row |= {"certificate": _certificate(options), "options": json.dumps(options)}
    tx.execute(insert(invitations), row | {"expires": microseconds(now + lasts)})
    return code, now + lasts


def _certificate(options: dict[str, str]) -> str:
    """Takes the names of this computer's files out of `options`, and returns the root certificate's text instead."""
    options.pop("sslcrl", None)
    verifies = options.get("sslmode", "").startswith("verify")
    named = options.pop("sslrootcert", "~/.postgresql/root.crt" if verifies else "")
    if named == "system":
        options["sslrootcert"] = named
    elif named:
        with suppress(OSError):
            return expanded(named).read_text(encoding="ascii", errors="ignore")
    return ""


def waiting(tx: Connection) -> list[Waiting]:
    rows = select(invitations.c.name, invitations.c.expires).where(invitations.c.verifier.is_(None))
    now = microseconds(roster.server_time(tx))
    return [Waiting(name, moment_at(expires)) for name, expires in tx.execute(rows.where(invitations.c.expires > now))]


def withdraw(tx: Connection, name: str) -> None:
    """Withdraws a table's unused invitation."""
    unused = tx.execute(select(invitations.c.role, invitations.c.name).where(invitations.c.verifier.is_(None)))
    its_own = [role for role, invited in unused if same_name(invited, name)]
    _forget(tx, invitations.c.role.in_(its_own))


def withdraw_all(tx: Connection) -> None:
    """Withdraws every invitation, since an older copy of the room does not know which have been used."""
    record_joins(tx)
    _forget(tx, true())


def _forget(tx: Connection, which: ColumnElement[bool]) -> None:
    for role in tx.scalars(delete(invitations).where(which).returning(invitations.c.role)).all():
        with suppress(RunTwiceError):  # without its row, the role can do nothing
            roster.drop_role(tx, role)


def record_joins(tx: Connection) -> None:
    """Enters the tables that have joined. Do so before taking in their entries, whose signatures are judged by it."""
    for row in tx.execute(select(invitations).where(invitations.c.brought.is_not(None))).all():
        brought = {}
        with suppress(msgspec.DecodeError):
            brought = msgspec.json.decode(row.brought, type=_Chains)
        chain.append(tx, Enrolment(row.name, "enrolled", brought), row.invited_by)
        calls.tell_to_sign_in_again(tx, row.table_role)
        tx.execute(update(invitations).where(invitations.c.role == row.role), {"brought": None})
