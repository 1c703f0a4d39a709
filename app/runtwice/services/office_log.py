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
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.database import Ledger, Transaction

EVERYTHING = frozenset(get_args(OfficePayload)) - {SampleMark, HandAlias}
# There are so many sign-ins that they would bury the rest.
CHANGES, SIGN_INS = EVERYTHING - {SignIn}, frozenset({SignIn, WrongPin})


class Logged(NamedTuple):
    """A line of the log."""

    entry: Entry
    replaced: Entry | None  # the settings, or the version of the rule set, before it


def read_log(ledger: Ledger, kinds: Collection[type[Payload]] = EVERYTHING, most: int | None = None) -> list[Logged]:
    """The newest first."""
    with ledger.reading() as tx:
        found, replaced = chain.latest_room_entries(tx, kinds, most), _replaced(tx)
    return [Logged(entry, replaced.get(entry.id)) for entry in sorted(found, key=lambda each: each.time, reverse=True)]


def _replaced(tx: Transaction) -> dict[str, Entry | None]:
    """What a table saved before it joined the room never counted there, so it is kept apart."""
    counts, last, replaced = stations.speaks_for_the_room(tx), dict[tuple[str, ...], Entry](), {}
    for entry in chain.room_entries(tx, SettingsChange, HouseRules):
        name = entry.payload.rule_set.name.casefold() if isinstance(entry.payload, HouseRules) else ""
        subject = entry.kind, name, "" if counts(entry.station) else stations.base_of(entry.station)
        replaced[entry.id], last[subject] = last.get(subject), entry
    return replaced
