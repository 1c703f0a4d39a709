import json
from random import Random, SystemRandom

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtwice.core.problems import RunTwiceError
from runtwice.runout.game import Phase, clean_name
from runtwice.runout.game_room import GameRoom
from runtwice.runout.net.protocol import MessageReader, Table, encode
from tests.runout.players import cards_in, commit_best, hidden_from, seated_room


def started(players, target=5):
    (room := seated_room(players, target)).start()
    return room, *room.seats


def check_views(room):
    for number, seat in [*enumerate(room.seats), (None, None)]:
        sent = encode(message := Table(room.view(seat)))
        cards = cards_in(json.loads(sent))
        assert not cards & hidden_from(room.game, number)
        assert cards >= {*room.game.board, *(room.game.hands[number] if seat else ())}
        assert not any(other.token.encode() in sent for other in room.seats)
        assert list(MessageReader.of_host().feed(sent)) == [message]


@pytest.mark.parametrize("players", range(2, 7))
@settings(max_examples=6)
@given(seed=st.integers(0, 2**32))
def test_no_view_holds_a_hidden_card_whoever_comes_and_goes(players, seed):
    room, luck = seated_room(players, 4, seed), Random(seed)
    room.start()
    for _move in range(2000):
        check_views(room)
        if room.phase is Phase.OVER:
            return
        guest, seat = luck.choice(room.seats[1:]), luck.choice(room.awaited)
        if luck.random() < 0.15:
            (room.drop if guest.present else room.rejoin)(guest)
        elif not seat.present:
            if room.seats[0] not in room.awaited:
                room.stop_waiting(room.step)
        elif room.phase is Phase.CHOOSING:
            room.commit(seat, room.step, luck.sample(room.view(seat).hand, 2))
        else:
            room.ready(seat, room.step)
    pytest.fail("the game did not end")


def test_cards_come_from_the_systems_random_source(monkeypatch):
    shuffled = []
    monkeypatch.setattr(SystemRandom, "shuffle", lambda _self, deck: shuffled.append(len(deck)))
    room = GameRoom(5)
    room.sit("A"), room.sit("B"), room.start()
    assert shuffled == [52]


def test_a_player_who_never_returns_holds_up_one_runout_only():
    room, a, b, c = started(3)
    room.drop(c)
    commit_best(room, a, b)
    assert room.awaited == [c]
    room.stop_waiting(room.step)
    while room.phase is not Phase.OVER:
        room.ready(a, room.step), room.ready(b, room.step)
        if room.phase is Phase.CHOOSING:
            commit_best(room, a, b)
    assert room.game.scores[2] == 0
    room.ready(a, room.step), room.ready(b, room.step)
    assert (room.phase, room.seats) == (Phase.GATHERING, [a, b])


def test_a_player_left_behind_plays_again_on_rejoining():
    room, a, b = started(2)
    room.drop(b)
    commit_best(room, a)
    room.stop_waiting(room.step)
    room.ready(a, room.step)
    room.rejoin(b)
    commit_best(room, a)
    assert (room.awaited, len(room.view(b).hand)) == ([b], 8)


@pytest.mark.parametrize("players", range(2, 7))
def test_the_last_two_cards_play_themselves_even_for_a_player_who_has_just_dropped(players):
    room, *seats = started(players, target=30)
    for _runout in range(room.view(None).runouts_left):
        if room.phase is Phase.SHOWDOWN:
            room.stop_waiting(room.step)
        commit_best(room, *seats)
    last = [room.view(seat).hand for seat in seats]
    room.drop(seats[-1])
    for seat in seats[:-1]:
        room.ready(seat, room.step)
    assert (room.phase, [player.cards for player in room.view(None).players]) == (Phase.SHOWDOWN, last)
    room.stop_waiting(room.step)
    assert (room.phase, room.game.deal_number) == (Phase.CHOOSING, 2)


def test_a_slow_player_misses_only_one_runout():
    room, a, b = started(2)
    commit_best(room, a)
    room.stop_waiting(room.step)
    assert room.view(a).players[1].sitting_out
    room.stop_waiting(room.step)
    assert room.awaited == [a, b]


def test_a_late_move_is_not_taken_for_the_next_one():
    room, a, b = started(2)
    first = room.step
    commit_best(room, a, b)
    room.stop_waiting(first)
    room.ready(a, first)
    assert (room.phase, room.awaited) == (Phase.SHOWDOWN, [a, b])
    room.stop_waiting(room.step)
    with pytest.raises(RunTwiceError, match="not the time"):
        room.commit(a, first, room.view(a).hand[:2])


def test_a_rematch_waits_for_everyone_and_starts_from_nothing():
    room, a, b = started(2, target=1)
    commit_best(room, a, b)
    room.ready(a, room.step)
    assert room.phase is Phase.OVER
    room.ready(b, room.step)
    assert (room.phase, room.game.scores) == (Phase.CHOOSING, [0, 0])


def test_the_reveal_gives_nothing_away_early():
    room, a, b = started(2, target=1)
    commit_best(room, a, b)
    early = room.view(a).before_the_river(4)
    assert (len(early.board), early.winners, early.champions, early.phase) == (4, [], [], Phase.SHOWDOWN)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("  Player\tA\n", "Player A"), ("\u202eA\u200b\x00", "A"), ("Zoe\u0308", "Zoë"), ("<b>A&B</b>", "<b>A&B</b>")],
)
def test_names_are_one_visible_line(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize(
    ("typed", "code"), [("", "bad-name"), ("\u200b ", "bad-name"), ("x" * 21, "bad-name"), ("PLAYER  a", "name-taken")]
)
def test_names_that_are_refused(typed, code):
    with pytest.raises(RunTwiceError) as refused:
        seated_room(2).sit(typed)
    assert refused.value.code == code
