"""An entry that states a hand: as it stood, as it was settled, or as it was corrected."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypedDict

import msgspec

from runtwice.books.entry import Entry
from runtwice.books.payloads import StatementPayload
from runtwice.books.staff import ApprovalProof
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.result import Result
from runtwice.core.rule_set import RuleSet
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.rules import write_rules


class Statement:
    """One version of a hand. Its `Hand` and `Result` are built only when asked for: lists and exports need neither."""

    def __init__(self, entry: Entry, payload: StatementPayload) -> None:
        self.entry, self.payload = entry, payload
        self.approval, self.earlier_dealers = payload.approval, payload.earlier_dealers

    @cached_property
    def hand(self) -> Hand:
        return self.payload.hand.read(self.payload.rule_set)

    @cached_property
    def result(self) -> Result | None:
        """What was paid; for an unpaid hand, the verdict if it had got that far."""
        return self.payload.result.read() if self.payload.result else None


class HandFields(TypedDict):
    """The fields that every payload which states a hand has."""

    hand: StoredHand
    rules: msgspec.Raw
    approval: ApprovalProof | None
    earlier_dealers: tuple[str, ...]


def hand_fields(hand: Hand, approval: ApprovalProof | None = None, earlier_dealers: Sequence[str] = ()) -> HandFields:
    stored, rules = StoredHand.of(hand), rules_field(hand.rules)
    return {"hand": stored, "rules": rules, "approval": approval, "earlier_dealers": tuple(earlier_dealers)}


def rules_field(rules: RuleSet) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(write_rules(rules)))


def pushes(result: Result) -> dict[int, Cents]:
    """All that goes to each seat: its return and its winnings."""
    return {payout.seat: payout.returned + payout.won for payout in result.seats}
