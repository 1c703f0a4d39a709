"""The messages between a host and a guest, one JSON object to a line, and the proofs that get a guest a seat.

The host says `Hello`, the guest answers `Join`, and the host says `Welcome` or `Goodbye`. From then on the guest
sends moves, and the host sends the guest's own `Table` whenever it changes.
"""

import hashlib
import hmac
import re
import secrets
import time
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeAlias

import msgspec

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Cards, GameView, check_cards
from runtwice.runout.game_room import GameRoom, GameSeat

VERSION = 1
_Short: TypeAlias = Annotated[str, msgspec.Meta(max_length=200)]
CODE_LENGTH = 6
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # no 0, O, 1 or I


class WireMessage(msgspec.Struct, frozen=True, tag=str.lower):
    """A message is tagged on the wire with its class's name, so that name cannot change."""


class Ping(WireMessage, frozen=True):
    """Both ends send it, so that silence means a dead line."""


class Hello(WireMessage, frozen=True):
    """The host opens every connection with this."""

    version: int
    salt: _Short
    nonce: _Short


class Join(WireMessage, frozen=True):
    """The guest asks for a seat, with proof of the code or of a seat's token."""

    name: _Short
    nonce: _Short
    code_proof: _Short
    seat_proof: _Short = ""


class Welcome(WireMessage, frozen=True):
    """The host gives the guest a seat, and its token."""

    code_proof: _Short  # the host knows the code too
    token: _Short


class Commit(WireMessage, frozen=True):
    """The guest commits two cards."""

    step: int
    cards: Cards

    def __post_init__(self) -> None:
        check_cards(*self.cards)


class Ready(WireMessage, frozen=True):
    """The guest has seen the showdown."""

    step: int


class Table(WireMessage, frozen=True):
    """The host sends the guest's own view."""

    view: GameView


class Refused(WireMessage, frozen=True):
    """The last message was not accepted, and the line stays open."""

    code: _Short
    words: _Short


class Goodbye(WireMessage, frozen=True):
    """The host says why it is closing the connection."""

    code: _Short
    words: _Short


def encode(message: WireMessage) -> bytes:
    return msgspec.json.encode(message) + b"\n"


class MessageReader:
    """Cuts a stream into messages, and never holds more of one than its limit."""

    def __init__(self, kinds: Any, longest: int) -> None:
        self._decoder = msgspec.json.Decoder(kinds)
        self._longest = longest
        self._unfinished = b""

    @classmethod
    def of_guest(cls) -> "MessageReader":
        return cls(Ping | Join | Commit | Ready, 1024)

    @classmethod
    def of_host(cls) -> "MessageReader":
        return cls(Ping | Hello | Welcome | Table | Refused | Goodbye, 8192)

    def feed(self, received: bytes) -> Iterator[WireMessage | RunTwiceError]:
        """Gives the messages that these bytes complete. A bad line comes out as an error, in its place among them."""
        *lines, unfinished = (self._unfinished + received).split(b"\n")
        if len(unfinished) > self._longest:
            lines, unfinished = [*lines, unfinished], b""
        self._unfinished = unfinished
        return map(self._read, lines)

    def _read(self, line: bytes) -> WireMessage | RunTwiceError:
        if len(line) > self._longest:
            return RunTwiceError("too-long", _("A message was longer than {most} bytes.").format(most=self._longest))
        try:
            message: WireMessage = self._decoder.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return RunTwiceError("malformed", _("A message could not be understood."))
        return message


class Doorman:
    """Checks a guest's code or seat token for the host, and seats them."""

    def __init__(self, room: GameRoom, clock: Callable[[], float] = time.monotonic) -> None:
        self.code = new_code()
        self._room = room
        self._salt = new_nonce()
        self._key = key_of(self.code, self._salt)
        self._wrong_codes = RateLimit(each=5, in_all=30, seconds=60, clock=clock)

    def hello(self) -> Hello:
        """Makes a greeting with a new nonce, so that an overheard `Join` is of no use on another connection."""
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
    """The guest's answer to one `Hello`."""

    def __init__(self, hello: Hello, code: str, name: str, token: str = "") -> None:
        self._key = key_of(code, hello.salt)
        seat_proof = proof(token, "seat", hello.nonce) if token else ""
        self.join = Join(name, new_nonce(), proof(self._key, "guest", hello.nonce), seat_proof)

    def trusts(self, welcome: Welcome) -> bool:
        return proves(welcome.code_proof, self._key, "host", self.join.nonce)


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _place in range(CODE_LENGTH))


def read_code(typed: str) -> str:
    """Reads a game's code in any letter case, with or without spaces and dashes."""
    code = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()
    if len(code) != CODE_LENGTH or not set(code) <= set(_ALPHABET):
        raise RunTwiceError("bad-code", _("A code is six letters and digits, and never has 0, O, 1 or I."))
    return code


def new_nonce() -> str:
    return secrets.token_hex(16)


def key_of(code: str, salt: str) -> str:
    """Derives a key slowly, since there are only 2**30 codes and whoever overhears a proof could try them all."""
    return hashlib.scrypt(code.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=32).hex()


def proof(secret: str, role: str, nonce: str) -> str:
    return hmac.new(secret.encode(), f"{role} {nonce}".encode(), "sha256").hexdigest()


def proves(offered: str, secret: str, role: str, nonce: str) -> bool:
    return hmac.compare_digest(offered.encode(), proof(secret, role, nonce).encode())


class RateLimit:
    """Allows `each` events from one address, and `in_all` from all of them, in any `seconds`."""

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
        """Says whether one more event is within the limit, and counts it if it is."""
        if self.reached(address):
            return False
        self.count(address)
        return True
