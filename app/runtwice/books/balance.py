"""Whether a hand's entries add up."""

from collections.abc import Iterator

from runtwice.books.debts import stored_amounts
from runtwice.books.entry import EntryKind
from runtwice.books.record import MONEY_KINDS, HandRecord
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.result import cents


def imbalances(record: HandRecord) -> Iterator[tuple[str, str]]:
    """Each entry that does not balance, and how. It reads the payloads as stored, and settles nothing again."""
    by_id = {each.entry.id: each.entry for each in record.statements}
    for entry in by_id.values():
        if entry.kind not in MONEY_KINDS:
            continue
        if entry.kind is not EntryKind.VOID and not _adds_up(entry.payload["hand"], entry.payload["result"]):
            yield entry.place, "Its payouts do not add up to the money on the table."
        old = by_id.get(entry.supersedes or "")
        if old and old.kind in MONEY_KINDS and stored_amounts(entry.payload["reverses"]) != _pushes(old.payload):
            yield entry.place, "It does not reverse the figures of the entry that it supersedes."


def _pushes(payload: Document) -> dict[int, int]:
    seats = payload.get("result", {}).get("seats", ())
    return {seat["seat"]: cents(seat["returned"]) + cents(seat["won"]) for seat in seats}


def _adds_up(hand: Document, result: Document) -> bool:
    on_the_table = sum(cents(seat["put_in"]) + cents(seat.get("dead", "0")) for seat in hand["seats"])
    on_the_table += sum(cents(pot["amount"]) for pot in hand.get("middle", ()))
    won = {seat["seat"]: cents(seat["won"]) for seat in result["seats"]}
    paid_out = sum(won.values()) + sum(cents(seat["returned"]) for seat in result["seats"])
    for pot in result["pots"]:
        paid_out += cents(pot["deducted"])
        left = cents(pot["amount"])
        for award in pot["awards"]:
            amount = cents(award["amount"])
            left -= amount
            won[award["seat"]] -= amount
        if left:
            return False
    return paid_out == on_the_table and not any(won.values())
