"""The messages between a host and a guest: one JSON object to a line.

The host says `Hello`, the guest answers `Join`, and the host says `Welcome` or `Goodbye`. From then on the guest
sends moves, and the host sends the guest's own `Table` whenever it changes.
"""

from collections.abc import Iterator
from typing import Annotated, Any, TypeAlias

import msgspec

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Cards, GameView, check_cards

VERSION = 1
_Short: TypeAlias = Annotated[str, msgspec.Meta(max_length=200)]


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
    """This reader cuts a stream into messages, and never holds more of one than its limit."""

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
        """A bad line comes out as an error, in its place among the good ones."""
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
