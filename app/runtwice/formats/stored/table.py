"""A table's set-up as it is saved. It holds the whole rule set, so it needs no other file."""

from msgspec import convert

from runtwice.formats.input.fields import Document
from runtwice.formats.input.table_file import TABLE_HAND_KEYS, TableSetup
from runtwice.formats.stored.hand import StoredHand, write_hand
from runtwice.formats.stored.rules import stored_rules, write_rules
from runtwice.formats.stored.values import Printable, SeatNumber, StoredForm


class _NamedSeat(StoredForm, frozen=True):
    seat: SeatNumber
    name: Printable


def stored_table(document: Document) -> TableSetup:
    rules, seats = stored_rules(document["rules"]), convert(document["seats"], list[_NamedSeat])
    hand = convert(document | {"rules": rules.name, "seats": ()}, StoredHand).read(rules)
    return TableSetup(hand, max(each.seat for each in seats), {each.seat: each.name for each in seats if each.name})


def write_table(setup: TableSetup) -> Document:
    written = {key: value for key, value in write_hand(setup.hand).items() if key in TABLE_HAND_KEYS}
    seats = [{"seat": seat, "name": setup.names.get(seat, "")} for seat in range(1, setup.seats + 1)]
    return written | {"rules": write_rules(setup.hand.rules), "seats": seats}
