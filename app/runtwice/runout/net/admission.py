"""Who gets into a room, and into which seat."""

import hashlib
import hmac
import re
import secrets
import time
import unicodedata
from collections import deque
from collections.abc import Callable

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game_room import GameRoom, GameSeat
from runtwice.runout.net.protocol import VERSION, Hello, Join, Welcome

CODE_LENGTH = 6
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # no 0, O, 1 or I


class Doorman:
    """The host's admission checks a guest's code or seat token, and seats them."""

    def __init__(self, room: GameRoom, clock: Callable[[], float] = time.monotonic) -> None:
        self.code = new_code()
        self._room = room
        self._salt = new_nonce()
        self._key = key_of(self.code, self._salt)
        self._wrong_codes = RateLimit(each=5, in_all=30, seconds=60, clock=clock)

    def hello(self) -> Hello:
        """A new one for every connection, so that an overheard `Join` is of no use on another."""
        return Hello(VERSION, self._salt, new_nonce())

    def admit(self, address: str, hello: Hello, join: Join) -> tuple[GameSeat, Welcome]:
        # The token is tried first: other people's wrong codes must not keep a player from their seat.
        seat = next((s for s in self._room.seats if proves(join.seat_proof, s.token, "seat", hello.nonce)), None)
        if seat:
            self._room.rejoin(seat)
        else:
            self._check_code(address, hello, join)
            seat = self._room.sit(join.name)
        return seat, Welcome(proof(self._key, "host", join.nonce), seat.token)

    def _check_code(self, address: str, hello: Hello, join: Join) -> None:
        if self._wrong_codes.reached(address):  # even for the right code, or guessing could go on
            raise RunTwiceError("too-many-tries", _("Too many wrong codes. Wait a minute, then try again."))
        if not proves(join.code_proof, self._key, "guest", hello.nonce):
            self._wrong_codes.count(address)
            raise RunTwiceError("wrong-code", _("No game has that code. Check it with the host."))


class JoinRequest:
    """A join request is the guest's answer to one `Hello`."""

    def __init__(self, hello: Hello, code: str, name: str, token: str = "") -> None:
        self._key = key_of(code, hello.salt)
        seat_proof = proof(token, "seat", hello.nonce) if token else ""
        self.join = Join(name, new_nonce(), proof(self._key, "guest", hello.nonce), seat_proof)

    def trusts(self, welcome: Welcome) -> bool:
        return proves(welcome.code_proof, self._key, "host", self.join.nonce)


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


class RateLimit:
    """A rate limit allows `each` for one address, and `in_all` for all of them, in any `seconds`."""

    def __init__(self, each: int, in_all: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._each, self._in_all, self._seconds, self._clock = each, in_all, seconds, clock
        self._recent: deque[tuple[float, str]] = deque(maxlen=in_all)

    def reached(self, address: str = "") -> bool:
        while self._recent and self._recent[0][0] <= self._clock() - self._seconds:
            self._recent.popleft()
        return len(self._recent) >= self._in_all or sum(who == address for _at, who in self._recent) >= self._each

    def count(self, address: str = "") -> None:
        self._recent.append((self._clock(), address))

    def allows(self, address: str = "") -> bool:
        """Counts it, if so."""
        if self.reached(address):
            return False
        self.count(address)
        return True
