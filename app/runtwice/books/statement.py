"""An entry that states a hand: as it stood, as it was settled, or as it was corrected."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property, lru_cache

import msgspec

from runtwice.books.entry import Entry
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.core.result import Result
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.hand import stored_hand, write_hand
from runtwice.formats.stored.result import stored_result, write_result
from runtwice.formats.stored.rules import stored_rules, write_rules


class ApprovalProof(StrEnum):
    """How we know that the floor gave its word."""

    PIN = "pin"
    STATED = "stated"  # a name in a file, or typed where the ledger has no staff


class Statement:
    """The hand and the result are parsed only when asked for: lists and totals need neither."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    @cached_property
    def hand(self) -> Hand:
        return stored_hand(self.entry.payload["hand"], _rules_from(msgspec.json.encode(self.entry.payload["rules"])))

    @cached_property
    def result(self) -> Result | None:
        """What was paid; for an unpaid hand, the verdict if it had got that far."""
        written = self.entry.payload.get("result")
        return stored_result(written) if written else None

    @property
    def approval(self) -> ApprovalProof | None:
        written = self.entry.payload.get("approval")
        return ApprovalProof(written) if written else None

    @property
    def earlier_dealers(self) -> tuple[str, ...]:
        return tuple(self.entry.payload.get("earlier_dealers", ()))


@lru_cache(maxsize=64)
def _rules_from(written: bytes) -> RuleSet:
    """Every hand carries its rules, and nearly all carry the same few."""
    return stored_rules(msgspec.json.decode(written))


def state(
    hand: Hand, result: Result | None, approval: ApprovalProof | None = None, earlier_dealers: Sequence[str] = ()
) -> Document:
    """The payload of a statement. The whole rule set goes in, so that no later change can alter the hand."""
    payload: Document = {"hand": write_hand(hand), "rules": write_rules(hand.rules)}
    if result:
        payload["result"] = write_result(result)
    if approval:
        payload["approval"] = str(approval)
    if earlier_dealers:
        payload["earlier_dealers"] = list(earlier_dealers)
    return payload


def pushes(result: Result) -> dict[int, Cents]:
    """All that goes to each seat: its return and its winnings."""
    return {payout.seat: payout.returned + payout.won for payout in result.seats}
