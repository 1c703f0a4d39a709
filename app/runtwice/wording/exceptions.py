"""The exceptions in words."""

from runtwice.books.close import ExceptionKind
from runtwice.books.entry import name_as_signed
from runtwice.books.exception_report import Occurrence, PersonsExceptions
from runtwice.core.language import _
from runtwice.core.money import Cents, spoken
from runtwice.output.terms import dotted


def exception_headings() -> dict[ExceptionKind, str]:
    return {
        ExceptionKind.OVERRIDE: _("Overrides"),
        ExceptionKind.CHANGED_AGREEMENT: _("Changed agreements"),
        ExceptionKind.INCIDENT: _("Incidents"),
        ExceptionKind.DROP: _("Drop differs"),
        ExceptionKind.CORRECTION: _("Corrections"),
        ExceptionKind.VOID: _("Voids"),
        ExceptionKind.HOUSE_PAYMENT: _("House payments"),
        ExceptionKind.WRITE_OFF: _("Write-offs"),
        ExceptionKind.ENTERED_TWICE: _("Entered twice?"),
        ExceptionKind.RENAMED: _("Renamed seats"),
        ExceptionKind.RESTORE: _("Restores"),
        ExceptionKind.DROPPED: _("Dropped entries"),
    }


def exception_in_words(kind: ExceptionKind, amount: Cents, currency: str) -> str:
    """Each kind has words for no amount, for one, and for one that is negative."""
    plain, *with_amount = {
        ExceptionKind.OVERRIDE: [_("Override")],
        ExceptionKind.CHANGED_AGREEMENT: [_("Agreement changed")],
        ExceptionKind.INCIDENT: [_("Incident")],
        ExceptionKind.DROP: [
            _("Drop differs from the rule"),
            _("Drop {amount} over the rule"),
            _("Drop {amount} under the rule"),
        ],
        ExceptionKind.CORRECTION: [_("Correction"), _("Correction of {amount}")],
        ExceptionKind.VOID: [_("Void"), _("Void of {amount}")],
        ExceptionKind.HOUSE_PAYMENT: ["", _("House paid {amount}"), _("House payment of {amount} taken back")],
        ExceptionKind.WRITE_OFF: ["", _("{amount} written off"), _("Write-off of {amount} taken back")],
        ExceptionKind.ENTERED_TWICE: [_("Looks entered twice")],
        ExceptionKind.RENAMED: [_("Seat renamed")],
        ExceptionKind.RESTORE: [_("Restored from a backup")],
        ExceptionKind.DROPPED: [""],
    }[kind]
    if not (amount and with_amount):
        return plain
    return with_amount[0 if amount > 0 else -1].format(amount=spoken(abs(amount), currency))


def occurrence_in_words(found: Occurrence) -> str:
    what, posted = found
    words = exception_in_words(what.kind, what.amount, posted.entry.currency)
    return dotted(dropped_in_words(posted.entry.kind) if posted.dropped else "", words, posted.note)


def dropped_in_words(kind: str) -> str:
    return _("Dropped by a restore: {kind} entry").format(kind=kind)


def person_name(person: PersonsExceptions) -> str:
    return name_as_signed(person.name, person.unsigned) or _("No dealer named")


def counts_in_words(person: PersonsExceptions) -> str:
    counts = person.counts
    return ", ".join(f"{name.lower()}: {counts[kind]:,}" for kind, name in exception_headings().items() if counts[kind])


def exceptions_meaning() -> str:
    return _("These are counts, and no score. A dealer has those on their hands, and a supervisor those they signed.")
