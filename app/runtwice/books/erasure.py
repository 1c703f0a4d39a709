"""An erased patron's name on a hand. No entry is ever edited, so the name is masked when the hand is printed."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from runtwice.books.disputes import Dispute, Patron
from runtwice.books.outcome import as_one_name
from runtwice.books.payloads import PlayerNamed
from runtwice.books.record import HandRecord
from runtwice.core.language import _

# The fields in which staff type freely, at any depth of a payload.
_TYPED = ("note", "reason", "summary", "witnesses", "attempts")


def seats_bearing(record: HandRecord, dispute: Dispute, patron: Patron | None) -> tuple[int, ...]:
    """The patron's own seat if it has a name, and any whose name is the patron's or a part of it, or the reverse."""
    given = name_words(patron.name) if patron else set()

    def is_theirs(seat: int, name: str) -> bool:
        words = name_words(name)
        return seat == dispute.complaint.seat or bool(words and given and (words <= given or given <= words))

    return tuple(sorted({seat for seat, name in _every_name(record) if is_theirs(seat, name)}))


def name_words(name: str) -> set[str]:
    return set(re.findall(r"\w+", as_one_name(name)))


def is_also_typed(record: HandRecord, dispute: Dispute, patron: Patron | None) -> bool:
    """Whether the patron's name is in a note in a form that no seat bears, so that nothing could mask it."""
    seats = {*seats_bearing(record, dispute, patron)}
    if not (patron and patron.name) or any(
        seat in seats and as_one_name(name) == as_one_name(patron.name) for seat, name in _every_name(record)
    ):
        return False
    return any(_masked(entry.payload, set(), _any_of([patron.name])) != entry.payload for entry in record.entries)


def masked(record: HandRecord) -> HandRecord:
    """Without the names of its erased patrons' seats: on the seats, and wherever they were typed."""
    seats = {seat for dispute in record.disputes for seat in dispute.erased_seats}
    if not (names := [name for seat, name in _every_name(record) if seat in seats]):
        return record
    return HandRecord(replace(entry, payload=_masked(entry.payload, seats, _any_of(names))) for entry in record.entries)


def _every_name(record: HandRecord) -> Iterator[tuple[int, str]]:
    """That a seat has ever had."""
    yield from ((seat.seat, seat.name) for each in record.statements for seat in each.payload.hand.seats if seat.name)
    named = (entry.payload for entry in record.entries)
    yield from ((each.seat, each.name) for each in named if isinstance(each, PlayerNamed) and each.name)


def _any_of(names: list[str]) -> re.Pattern[str]:
    """As whole words, in the scripts that put spaces between words."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![0-9A-Za-zÀ-ԯ])(?:{either})(?![0-9A-Za-zÀ-ԯ])", re.IGNORECASE)


def _masked(form: Any, seats: set[int], names: re.Pattern[str]) -> Any:
    if isinstance(form, tuple):
        return tuple(_masked(each, seats, names) for each in form)
    if not isinstance(form, Struct):
        return form
    fields = {name: _masked(value, seats, names) for name, value in asdict(form).items()}
    fields |= {name: names.sub(_("(erased)"), fields[name]) for name in _TYPED if isinstance(fields.get(name), str)}
    if fields.get("name") and "seat" in fields and (fields["seat"] in seats or names.fullmatch(fields["name"])):
        fields["name"] = _("(erased)")
    return replace(form, **fields)
