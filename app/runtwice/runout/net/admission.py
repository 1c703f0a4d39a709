"""Who gets into a room, and into which seat."""

import time
from collections.abc import Callable

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.runout.game_room import GameRoom, GameSeat
from runtwice.runout.net.codes import key_of, new_code, new_nonce, proof, proves
from runtwice.runout.net.limits import RateLimit
from runtwice.runout.net.protocol import VERSION, Hello, Join, Welcome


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
