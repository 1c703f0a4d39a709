"""The close of a shift, as it was signed. It is a stored form, and is never worked out again."""

from datetime import date
from enum import StrEnum
from typing import TypeAlias

from runtwice.formats.stored.values import Decimals, Moment, Printable, SignedDecimals, StoredForm

ByAccount: TypeAlias = dict[str, SignedDecimals]


class ExceptionKind(StrEnum):
    """Something that did not go plainly, and that an auditor would want to count."""

    OVERRIDE = "override"
    CHANGED_AGREEMENT = "changed-agreement"
    INCIDENT = "incident"
    DROP = "drop"  # it differs from the rule set's
    CORRECTION = "correction"
    VOID = "void"
    HOUSE_PAYMENT = "house-payment"
    WRITE_OFF = "write-off"
    ENTERED_TWICE = "entered-twice"


class Figures(StoredForm, frozen=True):
    """What moved in one currency. Each of the two columns sums to zero."""

    currency: Printable
    hands: int  # less those voided
    uncounted: int  # less those counted since
    played: ByAccount  # as hands were first paid or counted
    adjusted: ByAccount  # by all that came after
    held: SignedDecimals  # at the end
    owed: SignedDecimals


class CloseLine(StoredForm, frozen=True):
    """An entry that a close names: an adjustment, an exception, or one that came late."""

    hand_id: Printable
    number: Printable
    kind: Printable
    by: Printable
    time: Moment
    currency: Printable
    moved: ByAccount
    exceptions: dict[ExceptionKind, SignedDecimals]
    late: bool


class HandedOver(StoredForm, frozen=True):
    """A hand that the next shift takes on."""

    hand_id: Printable
    number: Printable
    currency: Printable
    held: Decimals
    owed: Decimals
    open_disputes: int


class Close(StoredForm, frozen=True):
    """All that was posted before `ends` and is in no earlier close, and what was open when this one was made."""

    day: date
    shift: Printable
    since: Moment  # the end of the shift that was last closed
    ends: Moment
    open_day: date  # the first gaming day that is not closed
    open_from: Moment  # and its start
    figures: tuple[Figures, ...]
    lines: tuple[CloseLine, ...]
    handed_over: tuple[HandedOver, ...]
    heads: dict[str, str]
