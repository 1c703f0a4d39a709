"""The close of a shift, as it was signed. It is a stored form, and is never worked out again."""

from datetime import date
from enum import StrEnum
from typing import TypeAlias

from runtwice.books.accounts import Account
from runtwice.books.debts import StoredDebt
from runtwice.core.money import Cents
from runtwice.formats.stored.values import (
    Decimals,
    Impersonal,
    Moment,
    Printable,
    SignedDecimals,
    StaffName,
    StoredForm,
    Typed,
    cents,
)

ByAccount: TypeAlias = dict[Account, SignedDecimals]


class ExceptionKind(StrEnum):
    """Something that did not go plainly, and that an auditor would want to count."""

    OVERRIDE = "override"
    CHANGED_AGREEMENT = "changed-agreement"
    CHANGED_RESULT = "changed-result"  # after the table had shown it
    REGROUPED = "regrouped"  # the count put other seats in a pot than were in it at the agreement
    ABANDONED = "abandoned"
    INCIDENT = "incident"
    DROP = "drop"  # it differs from the rule set's
    CORRECTION = "correction"
    VOID = "void"
    HOUSE_PAYMENT = "house-payment"
    WRITE_OFF = "write-off"
    ENTERED_TWICE = "entered-twice"
    RENAMED = "renamed"  # a seat of a paid hand was given another name than the one it had
    ERASURE = "erasure"  # of a dispute's patron
    HELD_COUNT = "held-count"  # the held chips, as counted at a close, differ from the books
    RESTORE = "restore"
    DROPPED = "dropped"  # by a restore, and no other kind of exception


class Figures(StoredForm, frozen=True):
    """What some entries moved in one currency. Each of the two columns sums to zero."""

    currency: Impersonal[Printable]
    hands: int  # less those voided
    uncounted: int  # less those counted since
    played: ByAccount  # as hands were first paid or counted
    adjusted: ByAccount  # by all that came after
    house_payments: SignedDecimals  # these two are among what is `adjusted`
    write_offs: SignedDecimals

    def of(self, account: Account) -> Cents:
        return cents(self.played.get(account, "0")) + cents(self.adjusted.get(account, "0"))


class Balance(StoredForm, frozen=True):
    """What is held, or what is owed, from one close to the next."""

    currency: Impersonal[Printable]
    account: Account
    brought_forward: SignedDecimals  # as the last close carried it
    moved: SignedDecimals
    carried_forward: SignedDecimals
    moved_since: SignedDecimals  # between the shift's end and its close
    handed_over: Decimals
    counted: Decimals | None = None  # the held chips, as the two supervisors counted them

    @property
    def difference(self) -> Cents:
        """How much more was counted than the books hold."""
        return 0 if self.counted is None else cents(self.counted) - cents(self.handed_over)

    @property
    def unexplained(self) -> Cents:
        return cents(self.carried_forward) - cents(self.brought_forward) - cents(self.moved)


class StoredPosting(StoredForm, frozen=True):
    """A `Posting`, stored."""

    account: Account
    seat: int | None
    currency: Impersonal[Printable]
    amount: SignedDecimals


class EntryLine(StoredForm, frozen=True):
    """An entry of the journal as one line, for a close or a report."""

    hand_id: Impersonal[Printable]
    number: Impersonal[Printable]
    table: Impersonal[Printable]
    kind: Impersonal[Printable]
    by: StaffName[Printable]
    time: Moment  # when it was entered
    currency: Impersonal[Printable]
    postings: tuple[StoredPosting, ...]
    exceptions: dict[ExceptionKind, SignedDecimals]
    adjustment: bool
    late: bool
    unsigned: bool = False  # `by` is only a name
    dropped: bool = False  # a restore took it out of the ledger, so it is in no figure
    note: Typed[Printable] = ""
    second: StaffName[Printable] = ""

    def moved(self, account: Account) -> Cents:
        return sum(cents(each.amount) for each in self.postings if each.account is account)


class DroppedEntry(StoredForm, frozen=True):
    """An entry about a hand that a restore took out of the ledger."""

    id: Impersonal[Printable]
    line: EntryLine
    dealer: StaffName[Printable] = ""
    supervisor: StaffName[Printable] = ""


class HandedOver(StoredForm, frozen=True):
    """A hand that the next shift takes on."""

    hand_id: Impersonal[Printable]
    number: Impersonal[Printable]
    table: Impersonal[Printable]
    currency: Impersonal[Printable]
    held: Decimals
    owed: Decimals
    debts: tuple[StoredDebt, ...]  # what is outstanding of each
    open_disputes: int
    unreported: int = 0  # disputes that have reached the room's threshold


class Close(StoredForm, frozen=True):
    """All that was posted before `ends` and is in no earlier close, and what was open when this one was made."""

    number: int  # from 1, so that a missing sheet shows
    day: date
    shift: Impersonal[Printable]
    since: Moment  # the end of the shift that was last closed
    starts: Moment
    ends: Moment
    open_day: date  # the first gaming day that is not closed
    open_from: Moment  # and its start
    figures: tuple[Figures, ...]
    balances: tuple[Balance, ...]
    lines: tuple[EntryLine, ...]  # the adjustments, the exceptions and the late entries
    handed_over: tuple[HandedOver, ...]
    silent_tables: Impersonal[tuple[Printable, ...]]
    unfinished: Impersonal[tuple[Printable, ...]]  # the numbers of hands that wait for a result
    heads: Impersonal[dict[str, str]]

    @property
    def closes_the_day(self) -> bool:
        return self.open_day > self.day

    @property
    def held(self) -> list[Balance]:
        return [each for each in self.balances if each.account is Account.HELD]

    @property
    def figures_by_currency(self) -> list[Figures]:
        """The figures of each currency, with empty ones where nothing moved but something is held or owed."""
        moved = {each.currency: each for each in self.figures}
        currencies = dict.fromkeys(each.currency for each in self.balances)
        return [moved.get(each) or Figures(each, 0, 0, {}, {}, "0.00", "0.00") for each in currencies]
