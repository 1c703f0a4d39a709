"""A sheet's QR code: what it states, and the JSON Web Token that holds it. It names no person.

A sheet draws no code itself. It gives `Sheet.claims`, from `code_for` if it is about a hand.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from fractions import Fraction
from typing import Literal, TypeAlias

import jwt
import msgspec
from cryptography import x509
from msgspec.structs import replace

from runtwice.books.custody import DebtPayment, Release, by_seat
from runtwice.books.debts import DebtState
from runtwice.books.disputes import Dispute
from runtwice.books.entry import digest_of
from runtwice.books.record import HandRecord
from runtwice.core.money import Cents, decimal
from runtwice.formats.stored.hand import StoredAgreement
from runtwice.output.report import Signing
from runtwice.output.signing.keys import SigningKey, key_id, public_key_of, token_algorithm

Totals: TypeAlias = dict[str, dict[str, str]]  # by currency, and then by name

_MOST_HEADS = 8  # more would make a code too fine to scan
_LONGEST_PAYLOAD = 1_200  # bytes. With the longest address and the longest signature, it still fits a QR code
# A scanner may put the kind of code first, and a mail program may fold the line.
_TOKEN = re.compile(r"(?:QR-Code:)?(?:https://[^#]*#)?(eyJ[\w-]*\.[\w-]*\.[\w-]*)", re.ASCII)


class Owed(msgspec.Struct, frozen=True):
    """An amount between two parties, each a seat or 0 for the house."""

    debtor: int
    creditor: int
    amount: str


class Payment(Owed, frozen=True):
    """An amount of a debt that was settled, and how."""

    state: DebtState


class Claims(msgspec.Struct, frozen=True, omit_defaults=True):
    """The payload of a token. Printed sheets hold it, so a field is never renamed or removed."""

    sheet: Literal["hand", "letter", "receipt", "payment", "close", "shift"]
    number: str  # of the hand or the close, or the shift's day
    digest: str = ""  # of the entry that it was printed from. An anonymised sheet has none
    status: str = ""
    agreement: StoredAgreement | None = None
    currency: str = ""
    paid: dict[int, str] = {}  # by seat: all that is due to it, or its share of each pot
    held: dict[int, str] = {}  # by seat, with 0 for the house or the pot
    owed: tuple[Owed, ...] = ()
    seat: int | None = None  # whose slip or letter it is
    dispute: int = 0  # a letter's, counted from 1 on its hand
    stage: str = ""
    released: dict[int, str] = {}  # as `held`
    payment: Payment | None = None
    totals: Totals = {}
    period: tuple[datetime, datetime] | None = None  # that a shift report covers
    heads: dict[str, str] = {}
    heads_sha256: str = ""  # in their place, where there are many: of the digests in order, with nothing between
    entries: int = 0  # how many the hand had, since one that came later may sort before the last
    abridged: bool = False  # figures were left out, so that the code can be scanned
    iat: int = 0


def code_for(record: HandRecord, about: int | Dispute | Release | DebtPayment | None = None) -> Claims:
    """What the code on any paper about a hand states: how the hand stands, and what the paper is `about`.

    That is the seat of a slip, the dispute of a letter, the release of a receipt for held chips, or the payment of a
    receipt for a debt. It is None for the hand's own sheet.
    """
    hand, debts = record.current.payload.hand, [each for each in record.debts if each.outstanding]
    claims = Claims(
        "hand",
        record.number,
        record.entries[-1].digest,
        record.status,
        hand.agreement,
        hand.currency,
        _paid(record),
        held=_by_party(by_seat(record.custody.held)),
        owed=tuple(Owed(each.debtor, each.creditor, decimal(each.outstanding)) for each in debts),
        entries=len(record.entries),
    )
    match about:
        case Dispute():
            place = [each.id for each in record.disputes].index(about.id) + 1
            return replace(claims, sheet="letter", seat=about.complaint.seat, dispute=place, stage=about.stage)
        case Release():
            return replace(claims, sheet="receipt", released=_by_party(about.to))
        case DebtPayment():
            payment = Payment(about.after.debtor, about.after.creditor, decimal(about.amount), about.state)
            return replace(claims, sheet="payment", payment=payment)
    return replace(claims, seat=about)


def is_code_for(claims: Claims, record: HandRecord) -> bool:
    """Whether some paper about the hand, as it stands in this record, would state just these facts."""
    paid = {seat: _each_pot_once(each) for seat, each in claims.paid.items()}
    stated = replace(claims, paid=paid, iat=0)
    for about in (claims.seat, *record.disputes, *record.custody.releases, *record.custody.payments):
        due = replace(code_for(record, about), number=claims.number, entries=claims.entries)
        if not claims.entries:  # the codes of version 0.2.0 have no count, and say nothing of what is held or owed
            due = replace(due, held={}, owed=())
        if stated in _ever_shorter(due):
            return True
    return False


def _paid(record: HandRecord) -> dict[int, str]:
    if not (record.counts and (result := record.current.payload.result)):
        return {}
    if record.current.payload.hand.counted:
        return {seat: decimal(amount) for seat, amount in result.pushes.items() if amount}
    shares = [(award.seat, f"{award.share} of pot {pot.pot}") for pot in result.shares for award in pot.awards]
    seats = sorted({seat for seat, _share in shares})
    return {seat: _each_pot_once(" + ".join(share for each, share in shares if each == seat)) for seat in seats}


def _each_pot_once(paid: str) -> str:
    """Adds up a seat's shares of each pot, as "1/4 of pot 1 + 1/4 of pot 1" to "1/2 of pot 1". An amount stays."""
    shares: dict[str, Fraction] = {}
    for share, pot in re.findall(r"(\d+(?:/[1-9]\d*)?) of pot (\d+)", paid):
        shares[pot] = shares.get(pot, 0) + Fraction(share)
    return " + ".join(f"{share} of pot {pot}" for pot, share in shares.items()) or paid


def _by_party(amounts: Mapping[int | None, Cents]) -> dict[int, str]:
    summed: Counter[int] = Counter()
    for seat, amount in amounts.items():
        summed[seat or 0] += amount
    return {seat: decimal(amount) for seat, amount in sorted(summed.items())}


def code_for_report(signing: Signing) -> Claims:
    kind, number, heads, digest, _roles, totals, period = signing
    claims = Claims(kind, number, digest, totals=totals, period=period, heads=dict(heads))
    return claims if len(heads) <= _MOST_HEADS else _with_heads_hashed(claims)


def _with_heads_hashed(claims: Claims) -> Claims:
    joined = "".join(sorted(claims.heads.values())).encode()
    return replace(claims, heads={}, heads_sha256=digest_of(joined)) if joined else claims


def _ever_shorter(claims: Claims) -> Iterator[Claims]:
    """The claims whole, and then with less and less, down to what finds the record in the ledger."""
    yield claims
    yield (claims := _with_heads_hashed(claims))
    paid, held = ({seat: each[seat] for seat in each if seat == claims.seat} for each in (claims.paid, claims.held))
    owed = tuple(each for each in claims.owed if claims.seat in (each.debtor, each.creditor))
    yield replace(claims, paid=paid, held=held, owed=owed, totals={}, abridged=True)
    least = Claims(claims.sheet, claims.number[:100], claims.digest, claims.status, entries=claims.entries)
    yield replace(least, abridged=True, iat=claims.iat)


def token_for(claims: Claims, key: SigningKey) -> str:
    payloads = map(msgspec.json.encode, _ever_shorter(replace(claims, iat=int(datetime.now(UTC).timestamp()))))
    payload, public = next(each for each in payloads if len(each) <= _LONGEST_PAYLOAD), key.private.public_key()
    return jwt.PyJWS().encode(payload, key.private, token_algorithm(public), {"kid": key_id(public)})


def token_in(text: str) -> str | None:
    """Gives the token, if the text holds one and nothing else but the address of a room's page."""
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
