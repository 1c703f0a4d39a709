"""All that the ledger knows of one hand, read from its entries."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from functools import cached_property

from runtwice.books.debts import Debt, DebtState, stored_amounts, stored_debt
from runtwice.books.disputes import disputes_in
from runtwice.books.entry import Entry, EntryKind, in_order
from runtwice.books.statement import Statement, pushes
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.result import Result

MONEY_KINDS = (EntryKind.SETTLED, EntryKind.CORRECTION, EntryKind.VOID)


class Status(StrEnum):
    FLOOR_CALL = "floor-call"
    PARKED = "parked"
    ABANDONED = "abandoned"
    SETTLED = "settled"
    CORRECTED = "corrected"
    VOID = "void"


class Concern(StrEnum):
    """Why a hand needs a supervisor, the most pressing first."""

    FLOOR_CALL = "floor-call"
    PARKED = "parked"
    CONFLICT = "conflict"
    HELD = "held"
    OPEN_DISPUTE = "open-dispute"
    FLAGGED = "flagged"
    OVERRIDE = "override"
    DEBT = "debt"
    NEWER = "newer"  # it has an entry that only a later RunTwice can read


_STATUS_AFTER = {
    EntryKind.FLOOR_CALL: Status.FLOOR_CALL,
    EntryKind.APPROVAL: Status.FLOOR_CALL,
    EntryKind.PARKED: Status.PARKED,
    EntryKind.ABANDONED: Status.ABANDONED,
    EntryKind.SETTLED: Status.SETTLED,
    EntryKind.CORRECTION: Status.CORRECTED,
    EntryKind.VOID: Status.VOID,
}


class HandRecord:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = in_order(entries)
        self.id = self.entries[0].hand_id or ""
        self.number = self.entries[0].number or ""
        self.statements = [Statement(entry) for entry in self.entries if "hand" in entry.payload]
        self.disputes = disputes_in(self.entries)

        money = [each for each in self.statements if each.entry.kind in MONEY_KINDS]
        replaced = {old for each in money for old in (each.entry.supersedes, *each.entry.payload.get("sets_aside", ()))}
        # More than one is a conflict: stations that were apart each changed the hand. The first counts meanwhile.
        self.rivals = [each for each in money if each.entry.id not in replaced]
        self.current = self.rivals[0] if self.rivals else self.statements[-1]
        self.original = next((each for each in self.statements if each.entry.kind is EntryKind.SETTLED), None)
        self.status = _STATUS_AFTER[self.current.entry.kind]

    @property
    def hand(self) -> Hand:
        """As last corrected."""
        return self.current.hand

    @property
    def counts(self) -> bool:
        """Whether its money goes into totals."""
        return self.status in (Status.SETTLED, Status.CORRECTED)

    @property
    def paid(self) -> Result | None:
        """The figures that stand. None for a hand that is void, or was never paid."""
        return self.current.result if self.counts else None

    @property
    def overridden(self) -> bool:
        """Whether it was first paid on the floor's word, and not on the verdict alone."""
        if self.original is None:
            return False
        payload = self.original.entry.payload
        floor = payload["hand"].get("floor")
        return bool(floor and (floor.get("first_board") or payload["result"]["reasons"]))

    @property
    def held(self) -> Cents:
        return sum(dispute.held for dispute in self.disputes)

    @property
    def corrections(self) -> list[Statement]:
        return [each for each in self.statements if each.entry.kind is EntryKind.CORRECTION]

    @property
    def really_pushed(self) -> dict[int, Cents]:
        """What went to each seat at the table: as first settled, unless a correction says otherwise."""
        return self.pushed_by(self.current)

    def pushed_by(self, statement: Statement) -> dict[int, Cents]:
        if "pushed" in statement.entry.payload:
            return stored_amounts(statement.entry.payload["pushed"])
        return pushes(self.original.result) if self.original and self.original.result else {}

    @property
    def debts(self) -> tuple[Debt, ...]:
        """Those of the correction that stands. It takes in whatever earlier ones left outstanding."""
        return self.debts_by_entry.get(self.current.entry.id, ())

    @cached_property
    def debts_by_entry(self) -> dict[str, tuple[Debt, ...]]:
        debts = {each.entry.id: list(map(stored_debt, each.entry.payload["debts"])) for each in self.corrections}
        for entry in self.entries:
            if entry.kind is EntryKind.DEBT and (owed := debts.get(entry.payload["correction"])):
                place = entry.payload["debt"] - 1
                owed[place] = replace(owed[place], state=DebtState(entry.payload["state"]))
        return {entry_id: tuple(owed) for entry_id, owed in debts.items()}

    @property
    def concerns(self) -> tuple[Concern, ...]:
        unseen = self.entries
        for place, entry in enumerate(self.entries):
            # A review, a dispute and anything posted with a reason show that the floor has seen the hand.
            if entry.kind in (EntryKind.REVIEW, EntryKind.DISPUTE) or "reason" in entry.payload:
                unseen = self.entries[place + 1 :]
        applies = {
            Concern.FLOOR_CALL: self.status is Status.FLOOR_CALL,
            Concern.PARKED: self.status is Status.PARKED,
            Concern.CONFLICT: len(self.rivals) > 1,
            Concern.HELD: self.held > 0,
            Concern.OPEN_DISPUTE: any(dispute.is_open for dispute in self.disputes),
            Concern.FLAGGED: any(entry.kind is EntryKind.FLAG for entry in unseen),
            Concern.OVERRIDE: self.overridden and any(entry.kind is EntryKind.SETTLED for entry in unseen),
            Concern.DEBT: any(debt.state is DebtState.OUTSTANDING for debt in self.debts),
        }
        return tuple(concern for concern, holds in applies.items() if holds)


def record_of(entries: Iterable[Entry]) -> HandRecord | None:
    """None until an entry that states the hand has arrived: in a sync, a note on it may come first."""
    found = list(entries)
    return HandRecord(found) if any("hand" in entry.payload for entry in found) else None
