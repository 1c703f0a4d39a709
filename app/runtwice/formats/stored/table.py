"""A table's set-up as it is stored."""

from collections.abc import Mapping

from runtwice.formats.input.fields import Document, bad, table
from runtwice.formats.input.table_file import _SHARED_KEYS, _TABLE_KEYS, TableSetup, _setup
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.rules import stored_rules, write_rules


def stored_table(document: object) -> TableSetup:
    """A set-up as `write_table` gave it."""
    return _setup(table({"rules": lambda value: stored_rules(dict(_keys(value))), **_TABLE_KEYS})(document))


def write_table(setup: TableSetup) -> Document:
    """It holds the whole rule set, so it needs no other file."""
    written = {key: value for key, value in write_hand(setup.hand).items() if key in _SHARED_KEYS}
    seats = [{"seat": seat, "name": setup.names.get(seat, "")} for seat in range(1, setup.seats + 1)]
    return written | {"rules": write_rules(setup.hand.rules), "seats": seats}


def _keys(value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise bad("A whole rule set is needed here.")
    return value
