"""The values that stored forms are made of. Each has one spelling, which msgspec checks as it reads."""

from datetime import UTC, datetime
from enum import Enum, auto
from typing import Annotated, Any, TypeAlias, TypeVar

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


_Field = TypeVar("_Field")
PlayerName: TypeAlias = Annotated[_Field, Holds.PLAYER_NAME]
StaffName: TypeAlias = Annotated[_Field, Holds.STAFF_NAME]
Typed: TypeAlias = Annotated[_Field, Holds.TYPED_TEXT]
Impersonal: TypeAlias = Annotated[_Field, Holds.NOTHING_PERSONAL]


class StoredForm(msgspec.Struct, frozen=True, omit_defaults=True):
    """A form that every later release reads. A field with a default is written only when it is set."""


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
