"""The room's tables, as it last heard from each."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, func, insert, select, update

from runtwice import __version__
from runtwice.books.entry import Entry, code_of, extension_of, unseal
from runtwice.books.payloads import Settled, TableRules
from runtwice.books.staff import same_name
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.schema import StoredRow, claims, entries, room_tables
from runtwice.ledger.sync import roles


@dataclass(frozen=True, slots=True)
class RoomTable:
    """An enrolled table, as the room last heard from it."""

    role: str
    name: str
    codes: tuple[str, ...]  # that its hands' numbers start with
    retired: bool
    last_contact: datetime | None
    silent_for: timedelta | None  # both by the server's clock
    clock_ahead: timedelta
    version: str
    unsent: int  # entries that it had yet to send, as it last said
    trouble: str  # and why it is not in step, where only it can tell

    @property
    def runs_another_version(self) -> bool:
        """If so, it keeps its hands and gets nothing from the room."""
        return not self.retired and self.version not in ("", __version__)


def server_time(tx: Connection) -> datetime:
    on_the_server = tx.scalar(select(func.clock_timestamp())) if tx.dialect.name == "postgresql" else None
    return on_the_server or datetime.now(UTC)


def all_tables(tx: Connection) -> list[RoomTable]:
    now = server_time(tx)
    codes = defaultdict(list)
    for station, role in tx.execute(select(claims.c.station, claims.c.role).where(~claims.c.is_desk)):
        codes[role].append(code_of(station))
    found = []
    for row in tx.execute(select(room_tables)):
        seen = datetime.fromtimestamp(row.last_contact / 1e6, UTC) if row.last_contact else None
        silence = now - seen if seen else None
        # Past a century it makes no difference, and a table's word for the time could be anything.
        ahead = timedelta(seconds=max(-(2**32), min(row.clock_ahead or 0, 2**32)))
        its_codes = tuple(sorted(codes[row.role]))
        said = row.version or "", row.unsent, row.trouble
        found.append(RoomTable(row.role, row.name, its_codes, not row.verifier, seen, silence, ahead, *said))
    return sorted(found, key=lambda table: (len(table.name), table.name.casefold()))  # Table 9, then Table 10


def table_called(tx: Connection, name: str) -> RoomTable | None:
    return next((table for table in all_tables(tx) if same_name(table.name, name)), None)


def admit(tx: Connection, name: str) -> tuple[str, str]:
    """Returns the table's role and a new password. One that was enrolled before keeps its role, and so its hands."""
    known = table_called(tx, name)
    role, password = known.role if known else roles.new_role(), roles.new_password()
    verifier = roles.verifier_of(tx.connection.driver_connection, password)
    roles.hang_up_on(tx, role)
    if known:
        tx.execute(update(room_tables).where(room_tables.c.role == role), {"verifier": verifier})
    else:
        tx.execute(insert(room_tables), {"role": role, "name": name, "verifier": verifier})
    roles.set_password(tx, role, verifier)
    return role, password


def retire(tx: Connection, table: RoomTable) -> str:
    """The room's functions turn it away whatever its role can do. Returns why that role can still sign in, if so."""
    try:
        roles.hang_up_on(tx, table.role)
        roles.set_password(tx, table.role, None)
        left_open = ""
    except RunTwiceError as error:
        left_open = error.problems[0].message
    tx.execute(update(room_tables).where(room_tables.c.role == table.role), {"verifier": None})
    return left_open


def remake_roles(tx: Connection, *, only_missing: bool = False) -> None:
    """Roles belong to the server, so a room restored on a new one has none."""
    for role, verifier in tx.execute(select(room_tables.c.role, room_tables.c.verifier)).all():
        if role.startswith(roles.PREFIX) and not (only_missing and roles.exists(tx, role)):
            roles.set_password(tx, role, verifier)


def last_word_on_rules(tx: Connection, role: str) -> Entry | None:
    """Its latest hand, or its latest change of rule set."""
    own = tx.scalars(select(claims.c.station).where(claims.c.role == role, ~claims.c.is_desk)).all()
    found: list[StoredRow] = []
    telling = select(entries.c.position, entries.c.body).where(entries.c.kind.in_([Settled.kind, TableRules.kind]))
    for chain in [*own, *map(extension_of, own)]:
        found += tx.execute(
            telling.where(entries.c.station == chain).order_by(entries.c.sequence.desc()).limit(1)
        ).all()
    with suppress(RunTwiceError):
        return unseal(max(found, key=lambda row: row.position).body) if found else None
    return None
