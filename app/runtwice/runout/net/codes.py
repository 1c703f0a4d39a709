"""A game's six-character code, and how to show that you know it without sending it."""

import hashlib
import hmac
import re
import secrets
import unicodedata

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError

CODE_LENGTH = 6
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # no 0, O, 1 or I


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _place in range(CODE_LENGTH))


def read_code(typed: str) -> str:
    """In any case, with or without spaces and dashes."""
    code = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()
    if len(code) != CODE_LENGTH or not set(code) <= set(_ALPHABET):
        raise RunTwiceError("bad-code", _("A code is six letters and digits, and never has 0, O, 1 or I."))
    return code


def new_nonce() -> str:
    return secrets.token_hex(16)


def key_of(code: str, salt: str) -> str:
    """Slow on purpose: there are only 2**30 codes, and whoever overhears a proof could try them all against it."""
    return hashlib.scrypt(code.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=32).hex()


def proof(secret: str, role: str, nonce: str) -> str:
    return hmac.new(secret.encode(), f"{role} {nonce}".encode(), "sha256").hexdigest()


def proves(offered: str, secret: str, role: str, nonce: str) -> bool:
    return hmac.compare_digest(offered.encode(), proof(secret, role, nonce).encode())
