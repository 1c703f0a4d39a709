import os
import sys

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.paths import data_folder
from runtwice.runout.net import tickets
from runtwice.runout.net.protocol import (
    Doorman,
    Join,
    JoinRequest,
    MessageReader,
    Ready,
    Welcome,
    encode,
    new_code,
    read_code,
)
from tests.runout.players import seated_room

WRONG = Join("Guesser", "", "not the proof")


class JoiningGuests:
    def __init__(self):
        self.now, self.room = 0, seated_room(2)
        self.admission = Doorman(self.room, clock=lambda: self.now)

    def try_joining(self, name="Player Z", token="", address="a", join=None):
        """The seat, or the code of the refusal."""
        hello = self.admission.hello()
        try:
            return self.admission.admit(
                address, hello, join or JoinRequest(hello, self.admission.code, name, token).join
            )[0]
        except RunTwiceError as error:
            return error.code


@pytest.fixture
def step():
    return JoiningGuests()


def test_five_wrong_codes_shut_an_address_out_for_a_minute(step):
    assert [step.try_joining(join=WRONG) for _try in range(6)] == ["wrong-code"] * 5 + ["too-many-tries"]
    step.now = 59
    assert step.try_joining() == "too-many-tries"
    assert step.try_joining("Player Y", address="b").name == "Player Y"
    step.now = 60
    assert step.try_joining().name == "Player Z"


def test_many_addresses_share_one_limit_that_never_stops_a_rejoin(step):
    assert [step.try_joining(join=WRONG, address=str(n)) for n in range(31)] == ["wrong-code"] * 30 + ["too-many-tries"]
    assert step.try_joining(token=step.room.seats[1].token) is step.room.seats[1]


def test_only_the_token_opens_a_seat(step):
    a, b = step.room.seats
    step.room.start()
    step.room.drop(b)
    assert step.try_joining(b.name) == step.try_joining(b.name, token="0" * 32) == "game-started"
    assert (step.try_joining(b.name, token=a.token), b.present) == (a, False)
    assert (step.try_joining(b.name, token=b.token), b.present) == (b, True)


def test_a_join_shows_no_secret_and_works_only_once(step):
    token = step.room.seats[1].token
    join = JoinRequest(step.admission.hello(), step.admission.code, "Player B", token).join
    assert step.admission.code.encode() not in encode(join) and token.encode() not in encode(join)
    assert step.try_joining(join=join) == "wrong-code"


def test_a_guest_trusts_only_a_host_that_knows_the_code(step):
    request = JoinRequest(hello := step.admission.hello(), step.admission.code, "Player Z")
    assert request.trusts(step.admission.admit("a", hello, request.join)[1])
    assert not request.trusts(Welcome(request.join.code_proof, "token"))


@pytest.mark.parametrize("typed", ["ABC234", " abc 234\n", "abc-234", "ＡＢＣ２３４", "abc–234"])
def test_a_code_as_people_type_it(typed):
    assert read_code(typed) == "ABC234"


@pytest.mark.parametrize("typed", ["", "ABC23", "ABC2345", "ABC230"])
def test_not_a_code(typed):
    with pytest.raises(RunTwiceError, match="six letters"):
        read_code(typed)


def test_new_codes_differ_and_can_be_read():
    assert len({read_code(new_code()) for _each in range(20)}) > 18


def test_messages_may_arrive_in_any_pieces():
    reader, stream = MessageReader.of_guest(), encode(Ready(1)) + encode(Ready(2))
    assert [each for byte in stream for each in reader.feed(bytes([byte]))] == [Ready(1), Ready(2)]


@pytest.mark.parametrize(
    "view", [b'"you":3', b'"you":0,"board":[[99,"s"]]', b'"you":0,"hand":[[2,"x"]]', b'"x":' + b"[" * 5000]
)
def test_a_view_that_could_not_be_drawn_is_malformed(view):
    line = b'{"type":"table","view":{"step":1,"phase":"choosing","target":5,"players":[{"name":"A"}],%s}}\n'
    assert next(MessageReader.of_host().feed(line % b'"you":0')).view.me.name == "A"
    assert next(MessageReader.of_host().feed(line % view)).code == "malformed"


def test_a_ticket_is_private_and_expires():
    tickets.keep(ticket := tickets.Ticket("ABC234", "../Player B", "", "token"))
    assert tickets.find("ABC234", "../PLAYER B") == tickets.latest() == ticket
    assert tickets.find("ABC234", "Player C") is None
    (file,) = (data_folder() / "run-out").iterdir()
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0
    os.utime(file, (0, 0))
    assert (tickets.latest(), file.exists()) == (None, False)


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b'{"code":"\xff"}'])
def test_a_damaged_ticket_is_no_ticket(damage):
    tickets.keep(tickets.Ticket("ABC234", "Player B", "", "token"))
    next((data_folder() / "run-out").iterdir()).write_bytes(damage)
    assert tickets.latest() is None
