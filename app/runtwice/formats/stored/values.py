"""The values that stored forms are made of. Each has one spelling, which msgspec checks as it reads."""

from collections.abc import Callable
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar, get_args

import msgspec
from msgspec import Meta

from runtwice.core.cards import DECK, Card
from runtwice.core.games import MOST_SEATS
from runtwice.core.money import Cents, decimal

Decimals: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9]{1,15}\.[0-9]{2}\Z")]
SignedDecimals: TypeAlias = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,15}\.[0-9]{2}\Z")]
CardCodes: TypeAlias = Annotated[str, Meta(pattern=r"\A(?:[2-9TJQKA][shdc](?: |\Z)){0,52}\Z")]
# Control codes would steer a terminal, and PostgreSQL cannot store a NUL.
Printable: TypeAlias = Annotated[str, Meta(pattern=r"\A[^\x00-\x08\x0b-\x1f\x7f-\x9f]*\Z")]
Moment: TypeAlias = Annotated[datetime, Meta(tz=True)]
SeatNumber: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_SEATS)]
Ordinal: TypeAlias = Annotated[int, Meta(ge=1, le=100)]

# Any time zone can show a moment between these.
EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(9000, 1, 2, tzinfo=UTC)

_CARDS = {str(card): card for card in DECK}


class Holds(Enum):
    """What a text field holds. Erasing a patron and anonymising an export go by this mark."""

    PLAYER_NAME = auto()
    STAFF_NAME = auto()
    TYPED_TEXT = auto()  # which may name anybody
    NOTHING_PERSONAL = auto()


IN_PLACE_OF = {Holds.PLAYER_NAME: "", Holds.TYPED_TEXT: "(erased)"}  # what an erasure withholds

_Form = TypeVar("_Form", bound=msgspec.Struct)
_Field = TypeVar("_Field")
PlayerName: TypeAlias = Annotated[_Field, Holds.PLAYER_NAME]
StaffName: TypeAlias = Annotated[_Field, Holds.STAFF_NAME]
Typed: TypeAlias = Annotated[_Field, Holds.TYPED_TEXT]
Impersonal: TypeAlias = Annotated[_Field, Holds.NOTHING_PERSONAL]


class StoredForm(msgspec.Struct, frozen=True, omit_defaults=True):
    """A form that every later release reads. A field with a default is written only when it is set."""


def rewritten(form: _Form, rewrite: Callable[[Holds, str, msgspec.Struct], str]) -> _Form:
    """A copy with each name and typed text rewritten, at any depth. `rewrite` is also given the form that holds it."""

    def new(value: Any, holds: Holds | None) -> Any:
        if isinstance(value, tuple):
            return tuple(new(each, holds) for each in value)
        if isinstance(value, msgspec.Struct):
            return rewritten(value, rewrite)
        return rewrite(holds, value, form) if holds and value else value

    marks = marks_of(type(form)).items()
    personal = {name: new(getattr(form, name), holds) for name, holds in marks if holds is not Holds.NOTHING_PERSONAL}
    return msgspec.structs.replace(form, **personal)


@cache
def marks_of(form: type[msgspec.Struct]) -> dict[str, Holds | None]:
    """What each field of a stored form is marked as holding."""
    return {
        field.name: next((each for each in get_args(field.type) if isinstance(each, Holds)), None)
        for field in msgspec.structs.fields(form)
    }


def is_copy_of(new: object, old: object, holds: Holds | None = None) -> bool:
    """Whether `new` is the same as `old`, but for names and typed texts that an erasure withheld in between."""
    if isinstance(old, msgspec.Struct) and type(new) is type(old):
        marks = marks_of(type(old)).items()
        return all(is_copy_of(getattr(new, name), getattr(old, name), mark) for name, mark in marks)
    if isinstance(old, tuple) and isinstance(new, tuple) and len(new) == len(old):
        return all(is_copy_of(*pair, holds) for pair in zip(new, old, strict=True))
    return new == old or (holds in IN_PLACE_OF and new == IN_PLACE_OF[holds])


def cents(written: str) -> Cents:
    """The reverse of `money.decimal`."""
    return int(written.replace(".", ""))


def optional_cents(written: str | None) -> Cents | None:
    return None if written is None else cents(written)


def optional_decimal(amount: Cents | None) -> str | None:
    return None if amount is None else decimal(amount)


def cards_of(written: str) -> tuple[Card, ...]:
    return tuple(map(_CARDS.__getitem__, written.split()))


def moment_of(written: str) -> datetime:
    """Reads a stored time. A bad one raises ValueError, which msgspec reports as a damaged form."""
    moment = datetime.fromisoformat(written)
    if moment.tzinfo is None:
        raise ValueError("A time needs its offset")
    return showable(moment)


def showable(moment: datetime) -> datetime:
    """The nearest moment that every time zone can show. An earlier version accepted any year."""
    return moment if EARLIEST.year < moment.year < LATEST.year - 1 else min(max(moment, EARLIEST), LATEST)


def plain(stored: object) -> Any:
    """A stored form as the lists, dictionaries, strings and numbers of its JSON."""
    return msgspec.json.decode(msgspec.json.encode(stored))
