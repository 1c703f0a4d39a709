"""A hand's figures on either side of a correction."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from runtwice.books import payloads
from runtwice.books.custody import Custody, HeldChips, by_seat
from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord
from runtwice.books.statement import Statement
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.result import Result


class Version(NamedTuple):
    """A hand, what it pays, and where its chips are."""

    hand: Hand
    result: Result | None = None  # None: it is not paid
    pushed: Mapping[int, Cents] = {}  # with the chips that are held for each seat
    held: Iterable[HeldChips] = ()

    @property
    def held_for(self) -> dict[int, Cents]:
        return {seat: amount for seat, amount in by_seat(self.held).items() if seat is not None}

    @property
    def handed(self) -> dict[int, Cents]:
        """What really went to each seat, less what is held for it."""
        return {seat: amount - self.held_for.get(seat, 0) for seat, amount in self.pushed.items()}


def as_it_stands(record: HandRecord) -> Version:
    return Version(record.hand, record.decided, record.really_pushed, record.custody.held)


def either_side(record: HandRecord, entry: Entry) -> tuple[Version, Version] | None:
    """Before and after this entry, if it is a correction, or the floor's finish of a hand."""
    if not (isinstance(said := entry.payload, payloads.Settled | payloads.Correction) and said.reason):
        return None
    replaced = {entry.supersedes, *(said.sets_aside if isinstance(said, payloads.Correction) else ())}
    old = next((each for each in record.statements if each.entry.id in replaced), None)
    if old is None:
        return None  # it has not synced yet
    new = next(each for each in record.statements if each.entry is entry)
    place = record.entries.index(entry)

    def version(statement: Statement, entries: Iterable[Entry]) -> Version:
        if statement not in record.payments or statement.result is None:
            return Version(statement.hand)
        custody = Custody(entries, [each.entry.id for each in record.lineage(statement)])
        return Version(statement.hand, statement.result, record.pushed_by(statement), custody.held)

    return version(old, record.entries[:place]), version(new, record.entries[: place + 1])


def as_asked(record: HandRecord, result: Result) -> Result:
    """With the question that was put to the players. Other terms in a correction cannot change what they heard."""
    first = record.original
    at_the_table = first and isinstance(first.payload, payloads.Settled) and not first.payload.reason
    unpaid = [] if at_the_table else [each for each in record.statements if each not in record.payments]
    for each in filter(None, (record.agreement, *reversed(unpaid), first)):
        if (said := each.payload.result) and (said.question or each is first):
            return replace(result, question=said.question)
    return result


def as_shown(record: HandRecord, statement: Statement) -> tuple[Hand, Result | None]:
    """With the question that was asked, and for the version that stands, the names that were learnt since."""
    hand, result = statement.hand, statement.result
    if statement is record.current:
        names = record.names
        hand = replace(hand, seats=tuple(replace(seat, name=names.get(seat.seat, seat.name)) for seat in hand.seats))
    return hand, as_asked(record, result) if result and statement in record.payments else result
