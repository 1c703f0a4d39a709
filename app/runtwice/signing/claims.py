"""What a sheet's QR code states. It names no person, so any player may be shown it."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from runtwice.books.custody import Release
from runtwice.books.entry import digest_of
from runtwice.books.record import HandRecord
from runtwice.core.money import decimal
from runtwice.formats.stored.hand import StoredAgreement

_MOST_HEADS = 8  # more would make a code too fine to scan


class Claims(msgspec.Struct, frozen=True, omit_defaults=True):
    """The payload of a token. This is a released format."""

    sheet: Literal["hand", "receipt", "close", "shift"]
    number: str  # of the hand or the close, or the shift's day
    digest: str = ""  # of the entry that it was printed from. An anonymised sheet has none
    status: str = ""
    agreement: StoredAgreement | None = None
    currency: str = ""
    paid: dict[int, str] = {}  # by seat: all that is pushed to it, or its share of each pot
    released: dict[int, str] = {}  # by seat, with 0 for the house or the pot
    heads: dict[str, str] = {}
    heads_sha256: str = ""  # in their place, where there are many: of the digests in order, with nothing between
    iat: int = 0


def of_hand(record: HandRecord) -> Claims:
    hand, result = record.current.payload.hand, record.current.payload.result if record.counts else None
    paid = {seat: decimal(amount) for seat, amount in result.pushes.items() if amount} if result else {}
    if result and not hand.counted:
        shares = [(award.seat, f"{award.share} of pot {pot.pot}") for pot in result.shares for award in pot.awards]
        paid = {seat: " + ".join(share for each, share in shares if each == seat) for seat, _share in sorted(shares)}
    return Claims("hand", record.number, record.entries[-1].digest, record.status, hand.agreement, hand.currency, paid)


def of_receipt(record: HandRecord, release: Release) -> Claims:
    released = {seat or 0: decimal(amount) for seat, amount in release.to.items()}
    return msgspec.structs.replace(of_hand(record), sheet="receipt", released=released)


def of_heads(sheet: Literal["close", "shift"], number: str, heads: Mapping[str, str], digest: str = "") -> Claims:
    if len(heads) <= _MOST_HEADS:
        return Claims(sheet, number, digest, heads=dict(heads))
    return Claims(sheet, number, digest, heads_sha256=digest_of("".join(sorted(heads.values())).encode()))
