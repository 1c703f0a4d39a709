"""A sheet's QR code: what it states, and the JSON Web Token that holds it. It names no person."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Literal

import jwt
import msgspec
from cryptography import x509

from runtwice.books.custody import Release
from runtwice.books.entry import digest_of
from runtwice.books.record import HandRecord
from runtwice.core.money import decimal
from runtwice.formats.stored.hand import StoredAgreement
from runtwice.output.signing.keys import SigningKey, key_id, public_key_of, token_algorithm

_MOST_HEADS = 8  # more would make a code too fine to scan
# A scanner may put the kind of code first, and a mail program may fold the line.
_TOKEN = re.compile(r"(?:QR-Code:)?(eyJ[\w-]*\.[\w-]*\.[\w-]*)", re.ASCII)


class Claims(msgspec.Struct, frozen=True, omit_defaults=True):
    """The payload of a token. Printed sheets hold it, so its fields cannot change."""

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


def token_for(claims: Claims, key: SigningKey) -> str:
    payload = msgspec.json.encode(msgspec.structs.replace(claims, iat=int(datetime.now(UTC).timestamp())))
    public = key.private.public_key()
    return jwt.PyJWS().encode(payload, key.private, token_algorithm(public), {"kid": key_id(public)})


def token_in(text: str) -> str | None:
    """Gives the token, if the text holds one and nothing else."""
    found = _TOKEN.fullmatch("".join(text.split()))
    return found[1] if found else None


def read_token(token: str, certificates: Iterable[x509.Certificate]) -> tuple[Claims, x509.Certificate] | None:
    """Gives a token's claims, and the certificate that signed it. The key decides the algorithm, never the token."""
    signature = token.rpartition(".")[2]
    for certificate in certificates:
        key = public_key_of(certificate)
        try:
            # Base 64 has spare bits, so a changed last letter may stand for the same signature.
            if jwt.utils.base64url_encode(jwt.utils.base64url_decode(signature)).decode() == signature:
                payload = jwt.PyJWS().decode(token, key, [token_algorithm(key)])
                return msgspec.json.decode(payload, type=Claims), certificate
        except (jwt.PyJWTError, msgspec.DecodeError, ValueError):
            continue
    return None
