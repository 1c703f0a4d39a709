"""The log of the room's own affairs, with what each change replaced."""

from collections.abc import Collection
from typing import NamedTuple, get_args

from runtwice.books.entry import Entry
from runtwice.books.payloads import (
    HandAlias,
    HouseRules,
    OfficePayload,
    Payload,
    SampleMark,
    SettingsChange,
    SignIn,
    WrongPin,
)
from runtwice.ledger.store import chain, stations, time_zone
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.wording.settings import changed_by

EVERYTHING = frozenset(get_args(OfficePayload)) - {SampleMark, HandAlias}
# There are so many sign-ins that they would bury the rest.
CHANGES, SIGN_INS = EVERYTHING - {SignIn}, frozenset({SignIn, WrongPin})


class Logged(NamedTuple):
    """A line of the log."""

    entry: Entry
    changes: list[str]  # old beside new, for the settings or a rule set


def read_log(ledger: Ledger, kinds: Collection[type[Payload]] = EVERYTHING, most: int | None = None) -> list[Logged]:
    """The newest first."""
    with ledger.reading() as tx:
        found, earlier, zone = chain.latest_room_entries(tx, kinds, most), _earlier(tx), time_zone.own_zone(tx)
    newest_first = sorted(found, key=lambda each: each.time, reverse=True)
    return [Logged(entry, changed_by(entry, earlier.get(entry.id, []), zone)) for entry in newest_first]


def _earlier(tx: Transaction) -> dict[str, list[Entry]]:
    """What a table saved before it joined the room never counted there, so it is kept apart."""
    counts, so_far, earlier = stations.speaks_for_the_room(tx), dict[tuple[str, ...], list[Entry]](), {}
    for entry in chain.room_entries(tx, SettingsChange, HouseRules):
        name = entry.payload.rule_set.name.casefold() if isinstance(entry.payload, HouseRules) else ""
        subject = entry.kind, name, "" if counts(entry.station) else stations.base_of(entry.station)
        earlier[entry.id] = so_far.get(subject, [])
        so_far[subject] = [*earlier[entry.id], entry]
    return earlier
