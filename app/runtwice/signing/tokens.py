"""The text of a QR code: a JSON Web Token."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

import jwt
import msgspec
from cryptography import x509

from runtwice.signing.claims import Claims
from runtwice.signing.keys import SigningKey, key_id, public_key_of, token_algorithm

# A scanner may put the kind of code first, and a mail program may fold the line.
_TOKEN = re.compile(r"(?:QR-Code:)?(eyJ[\w-]*\.[\w-]*\.[\w-]*)", re.ASCII)


def token_for(claims: Claims, key: SigningKey) -> str:
    payload = msgspec.json.encode(msgspec.structs.replace(claims, iat=int(datetime.now(UTC).timestamp())))
    public = key.private.public_key()
    return jwt.PyJWS().encode(payload, key.private, token_algorithm(public), {"kid": key_id(public)})


def token_in(text: str) -> str | None:
    """Only if it is all that the text holds."""
    found = _TOKEN.fullmatch("".join(text.split()))
    return found[1] if found else None


def read_token(token: str, certificates: Iterable[x509.Certificate]) -> tuple[Claims, x509.Certificate] | None:
    """With the certificate whose key signed it. The algorithm goes by that key, and never by the token."""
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
