"""An erased patron's name on a hand. No entry is ever edited, so the name is masked when the hand is printed."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import fields, replace

from runtwice.books.disputes import Dispute, Patron
from runtwice.books.outcome import as_one_name
from runtwice.books.payloads import PlayerNamed
from runtwice.books.record import HandRecord
from runtwice.core.language import _
from runtwice.formats.stored.values import Holds

_Form = TypeVar("_Form", bound=Struct)


def rewritten(form: _Form, rewrite: Callable[[Holds, str, Struct], str]) -> _Form:
    """A copy with each name and typed text rewritten, at any depth. `rewrite` is also given the form that holds it."""

    def new(value: Any, holds: Holds | None) -> Any:
        if isinstance(value, tuple):
            return tuple(new(each, holds) for each in value)
        if isinstance(value, Struct):
            return rewritten(value, rewrite)
        return rewrite(holds, value, form) if holds and value else value

    marks = marks_of(type(form)).items()
    personal = {name: new(getattr(form, name), holds) for name, holds in marks if holds is not Holds.NOTHING_PERSONAL}
    return replace(form, **personal)


@cache
def marks_of(form: type[Struct]) -> dict[str, Holds | None]:
    """What each field of a stored form is marked as holding."""
    return {
        field.name: next((each for each in get_args(field.type) if isinstance(each, Holds)), None)
        for field in fields(form)
    }


def seats_bearing(record: HandRecord, dispute: Dispute, patron: Patron | None) -> tuple[int, ...]:
    """The named seats to erase: the patron's own, and any whose name is within the patron's or contains it."""
    given = _name_words(patron.name) if patron else set()

    def is_theirs(seat: int, name: str) -> bool:
        words = _name_words(name)
        return seat == dispute.complaint.seat or bool(words and given and (words <= given or given <= words))

    return tuple(sorted({seat for seat, name in _every_name(record) if is_theirs(seat, name)}))


def _name_words(name: str) -> set[str]:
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
    """The record with each erased patron's name masked, on their seats and wherever it was typed."""
    seats = {seat for dispute in record.disputes for seat in dispute.erased_seats}
    if not (names := [name for seat, name in _every_name(record) if seat in seats]):
        return record
    return HandRecord(replace(entry, payload=_masked(entry.payload, seats, _any_of(names))) for entry in record.entries)


def _every_name(record: HandRecord) -> Iterator[tuple[int, str]]:
    """Each seat, with each name that it has ever had."""
    yield from ((seat.seat, seat.name) for each in record.statements for seat in each.payload.hand.seats if seat.name)
    named = (entry.payload for entry in record.entries)
    yield from ((each.seat, each.name) for each in named if isinstance(each, PlayerNamed) and each.name)


def _any_of(names: list[str]) -> re.Pattern[str]:
    """Matches any of the names: as whole words, in the scripts that put spaces between words."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![0-9A-Za-zÀ-ԯ])(?:{either})(?![0-9A-Za-zÀ-ԯ])", re.IGNORECASE)


def _masked(payload: _Form, seats: set[int], names: re.Pattern[str]) -> _Form:
    def mask(holds: Holds, text: str, form: Struct) -> str:
        if holds is Holds.TYPED_TEXT:
            return names.sub(_("(erased)"), text)
        is_theirs = holds is Holds.PLAYER_NAME and (getattr(form, "seat", None) in seats or names.fullmatch(text))
        return _("(erased)") if is_theirs else text

    return rewritten(payload, mask)
