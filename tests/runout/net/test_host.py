"""A real host and real sockets, all on 127.0.0.1."""

import socket
from contextlib import suppress

import pytest

from runtwice.runout.game import Phase
from runtwice.runout.net import connection, tickets
from runtwice.runout.net import guest as guest_module
from runtwice.runout.net.connection import LOOPBACK, QUESTION, HostAddress, NetworkScope
from runtwice.runout.net.host import MOST_UNSEATED, Host
from runtwice.runout.net.protocol import Commit, Doorman, Hello, Join, Ping, RateLimit, Ready
from tests.runout.players import BareClient, cards_in, hidden_from


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """A bare client sends no pings, and must not be dropped because the machine is busy."""
    monkeypatch.setattr(connection, "BEAT_MS", 600_000)


@pytest.fixture
def bare(host, until):
    clients = []
    yield lambda: clients.append(BareClient(host, until)) or clients[-1]
    for client in clients:
        client.socket.close()


@pytest.fixture
def playing(host, join, bare, until):
    """A game of three under way: the host, a guest, and a bare client in the last seat."""
    guest, client = join("Guest"), bare()
    client.token = client.try_joining(host.code, "Bare")["token"]
    host.start()
    until(lambda: guest.view.choosing)
    return guest, client


@pytest.fixture
def goes_on(host, bare, playing, until):
    """After the test, the bare client takes its seat again and the runout is played out."""
    guest, client = playing
    yield client
    back = bare()
    assert back.try_joining(host.code, "Bare", client.token)["type"] == "welcome"
    back.send(Commit(host.view.step, tuple(host.room.game.hands[2][:2])))
    host.commit(host.view.hand[:2])
    guest.commit(guest.view.hand[:2])
    until(lambda: guest.view.winners)


def address_of(host):
    return f"{LOOPBACK}:{host.server.serverPort()}"


def another_code(host):
    return "AAAAAA" if host.code != "AAAAAA" else "BBBBBB"


def test_the_code_alone_finds_the_host_and_all_stays_on_loopback(host, join):
    guest = join("Guest", host.code.lower())
    assert [player.name for player in guest.view.players] == ["Host", "Guest"]
    addresses = (
        host.server.serverAddress(),
        host.responder.socket.localAddress(),
        guest.connection.socket.localAddress(),
    )
    assert {address.toString() for address in addresses} == {LOOPBACK}


def test_an_address_needs_no_discovery(host, join):
    host.responder.socket.close()
    assert join("Guest", address=address_of(host)).view.you == 1


def test_the_right_game_is_picked_from_two(host, join, scope, until):
    other = Host("Other", 5, NetworkScope.chosen(port=host.server.serverPort()))
    assert other.server.serverPort() != host.server.serverPort()  # the port was taken
    guest = guest_module.Guest("Guest", host.code, "", scope)
    guest.join()
    guest._finder.found.emit(HostAddress(LOOPBACK, other.server.serverPort()))  # as if it had answered first
    guest._finder.found.emit(HostAddress(LOOPBACK, host.server.serverPort()))
    until(lambda: guest.view)
    assert (guest.view.players[0].name, len(other.view.players)) == ("Host", 1)
    guest.leave(), other.leave()


def test_no_game_to_be_found(host, join, monkeypatch):
    monkeypatch.setattr(connection, "ASK_EVERY_MS", 10)
    host.responder.socket.close()
    assert "No game was found" in join("Guest").endings[0]


def test_discovery_tells_only_the_port_and_only_so_often(host, scope, until):
    host.responder._answers._clock = lambda: 0
    answers = []
    with socket.socket(type=socket.SOCK_DGRAM) as asker:
        asker.bind((LOOPBACK, 0))
        asker.setblocking(False)
        for datagram in [b"", b"x" * 2000, *[QUESTION] * 80]:
            asker.sendto(datagram, (LOOPBACK, scope.port))
        until(lambda: not host.responder.socket.hasPendingDatagrams())
        with suppress(BlockingIOError):
            while True:
                answers.append(asker.recv(100))
    assert answers == [b"RUNOUT! %d" % host.server.serverPort()] * 20
    assert len(answers[0]) < len(QUESTION)


def test_no_message_holds_a_hidden_card_in_a_whole_game(host, playing, until):
    guest, client = playing
    checked = 0

    def after(move):
        nonlocal checked
        before = host.room.view(host.room.seats[2])
        move()
        until(lambda: host.room.view(host.room.seats[2]) != before)
        assert cards_in(client.expect("table")) >= set(host.room.game.board)
        assert not cards_in(client.messages()[checked:]) & hidden_from(host.room.game, 2)
        checked = len(client.messages())
        until(lambda: guest.view == host.room.view(host.room.seats[1]))

    client.expect("table"), client.expect("table")  # on sitting down, and at the deal
    while host.view.phase is not Phase.OVER:
        if host.view.face_up:
            after(lambda: host.stop_waiting(host.view.step))
            continue
        after(lambda: host.commit(host.view.hand[:2]))
        after(lambda: guest.commit(guest.view.hand[:2]))
        after(lambda: client.send(Commit(host.view.step, tuple(host.room.game.hands[2][:2]))))
    assert checked > 20 and host.code.encode() not in client.received


def test_wrong_codes_are_refused_and_then_limited(host, join, goes_on):
    told = [join("Guesser", another_code(host), address_of(host)).endings[0] for _try in range(6)]
    assert ["No game has that code" in words for words in told] == [True] * 5 + [False]
    assert "Too many wrong codes" in told[5]


def test_a_full_room(host, join, until):
    guests = [join(f"Guest {number}") for number in range(6)]
    assert guests.pop().endings == ["The table is full: it seats six."]
    host.start()
    until(lambda: all(len(guest.view.hand) == 6 for guest in guests))


def test_a_card_not_held(host, goes_on):
    goes_on.send(Commit(host.view.step, host.view.hand[:2]))
    assert goes_on.expect("refused")["code"] == "card-not-held"


def test_malformed_messages(goes_on):
    commit = b'{"type":"commit","step":1,"cards":%s}'
    lines = [b"", b"hello", b"\xff\xfe", b"[]", b"[" * 1000, b'{"type":"start"}', b'{"type":"ready"}']
    for line in [*lines, b'{"type":"\xff"}', commit % b"7", commit % b'[[1,"s"],[2,"q"]]']:
        goes_on.send(line + b"\n")
        assert goes_on.expect("refused")["code"] == "malformed"
    goes_on.send(Join("Again", "", ""))
    assert goes_on.expect("refused")["code"] == "out-of-turn"


@pytest.mark.parametrize("ending", [b"", b"\n"])
def test_an_oversized_message(goes_on, ending):
    goes_on.send(b"x" * 40_000 + ending)
    assert goes_on.expect("goodbye")["code"] == "too-long"
    goes_on.wait_to_be_cut_off()


def test_a_flood(goes_on):
    goes_on.send(b'{"type":"ping"}\n' * 2000)
    assert goes_on.expect("goodbye")["code"] == "too-fast"


def test_a_client_that_does_not_read_is_dropped(host, goes_on):
    line = next(line for line, seat in host._guests.items() if seat.name == "Bare")
    line.socket.write(b" " * 20_000_000)  # more than the system will take on our behalf
    line._beat()
    assert not host.view.players[2].present


@pytest.mark.parametrize("first", [b"GET / HTTP/1.1\r\n", Ready(1)])
def test_a_stranger_must_join_first(bare, goes_on, first):
    (stranger := bare()).send(first)
    stranger.expect("goodbye")
    assert {each["type"] for each in stranger.messages()} <= {"hello", "ping", "goodbye"}


def test_idle_connections_cannot_keep_a_guest_out(bare, goes_on):
    idle = [bare() for _each in range(MOST_UNSEATED)]
    bare().expect("hello")
    assert len(goes_on.messages()) > 1 and not goes_on.closed
    idle[0].wait_to_be_cut_off()


def test_connections_are_limited(host, bare):
    host._connections = RateLimit(each=1, in_all=1, seconds=600)
    bare().expect("hello")
    (second := bare()).wait_to_be_cut_off()
    assert second.received == b""


def test_pings_do_not_keep_a_stranger_connected(bare, monkeypatch, until):
    monkeypatch.setattr(connection, "BEAT_MS", 50)
    stranger = bare()

    def cut_off():
        with suppress(ConnectionError):
            stranger.send(Ping())
        return stranger.messages() and stranger.closed

    until(cut_off)
    assert "goodbye" not in [each["type"] for each in stranger.messages()]


def test_a_silent_drop_is_noticed(host, goes_on, until):
    next(line for line, seat in host._guests.items() if seat.name == "Bare")._ping_timer.setInterval(10)
    until(lambda: not host.view.players[2].present)
    assert host.view.players[1].present


def test_a_guest_whose_host_falls_silent_gets_back_in_unaided(host, playing, until):
    guest, _client = playing
    hand, old = guest.view.hand, guest.connection
    old._ping_timer.setInterval(10)
    until(lambda: "connection was lost" in guest.trouble)
    until(lambda: guest.connected)
    assert (guest.view.hand, guest.trouble, host.view.players[1].present) == (hand, "", True)


def test_a_rejoin_takes_over_from_a_line_that_still_looks_alive(host, join, playing, until):
    old, _client = playing
    assert join("Guest").view.hand == old.view.hand
    until(lambda: old.endings)
    assert "another window" in old.endings[0] and host.view.players[1].present


def test_the_code_and_the_name_do_not_open_a_dropped_seat(host, join, playing, until):
    playing[0].leave()
    until(lambda: not host.view.players[1].present)
    tickets.forget(host.code, "Guest")
    assert join("Guest").endings == ["That game has already started."]


def test_leaving_before_the_deal_frees_the_seat(host, join, until):
    first, second = join("First"), join("Second")
    first.leave()
    until(lambda: second.view.you == 1)
    assert [player.name for player in host.view.players] == ["Host", "Second"]
    assert tickets.find(host.code, "First") is None


def test_everyone_is_told_when_the_host_leaves(host, playing, until):
    guest, client = playing
    host.leave()
    assert client.expect("goodbye")["code"] == "host-left"
    until(lambda: guest.endings)
    assert (guest.endings, tickets.latest()) == (["The host has left, so the game is over."], None)


def test_everyone_is_told_when_the_host_dies(host, playing, until):
    guest, _client = playing
    host.server.close()
    for line in list(host._guests):
        line.close()
    until(lambda: guest.endings)
    assert (guest.endings, tickets.latest()) == (["The host has gone, so the game is over."], None)


def test_a_guest_gives_up_on_a_silent_host_but_keeps_the_ticket(host, playing, until, monkeypatch):
    guest, _client = playing
    monkeypatch.setattr(guest_module, "GIVE_UP_SECONDS", -1)
    guest.connection._ping_timer.setInterval(10)
    until(lambda: guest.endings)
    assert "cannot be reached" in guest.endings[0] and tickets.find(host.code, "Guest")


def test_another_version_is_named(host, join, monkeypatch):
    monkeypatch.setattr(Doorman, "hello", lambda _doorman: Hello(2, "salt", "nonce"))
    assert "different version" in join("Guest", address=address_of(host)).endings[0]


def test_a_host_that_cannot_be_discovered_is_told(qapp, scope):
    with socket.socket(type=socket.SOCK_DGRAM) as squatter:
        squatter.bind((LOOPBACK, scope.port))
        (host := Host("Host", 5, scope)).leave()
    assert "address as well" in host.trouble
