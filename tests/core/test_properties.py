from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import convert

from runtwice.core.games import Game
from runtwice.core.incidents import Decision, IncidentKind
from runtwice.core.settlement import settle
from runtwice.features.hands.explanation import arithmetic, grounds, headline
from runtwice.formats.stored.hand import StoredHand, write_hand
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.rules import stored_rules, write_rules
from runtwice.formats.stored.values import plain
from tests.support.hands import awkward_hands, several_board_hands, troubled_hands

many = settings(max_examples=250)


@pytest.mark.parametrize("game", Game)
@settings(max_examples=40)
@given(st.data())
def test_money_is_conserved_to_the_cent(game, data):
    hand = data.draw(awkward_hands([game]) | several_board_hands([game]))
    result = settle(hand)
    put_up = sum(seat.put_in + seat.dead for seat in hand.seats) + sum(pot.amount for pot in hand.middle)
    awarded = sum(award.amount for pot in result.pots for award in pot.awards)
    assert sum(result.returned.values()) + awarded + sum(each.amount for each in hand.deductions) == put_up
    assert sum(result.won.values()) == awarded


@pytest.mark.parametrize("kind", IncidentKind)
@pytest.mark.parametrize("decision", [None, *Decision])
@settings(max_examples=8)
@given(st.data())
def test_money_is_conserved_whatever_went_wrong_and_was_ruled(kind, decision, data):
    hand = data.draw(troubled_hands([kind], [decision]))
    result = settle(hand)
    staked = {seat.seat: seat.put_in + seat.dead for seat in hand.seats}
    if hand.fouled:
        assert (result.returned, result.won, result.pots) == (staked, {}, ())
    else:
        out = sum(result.returned.values()) + sum(result.won.values()) + sum(each.amount for each in hand.deductions)
        assert out == sum(staked.values()) + sum(pot.amount for pot in hand.middle)
        assert result == settle(replace(hand, incidents=()))


@many
@given(troubled_hands([IncidentKind.EXPOSED_CARD], [None]).filter(lambda hand: hand.double_board))
def test_each_board_of_a_double_board_gets_half_however_often_it_is_run(hand):
    for pot in (pot for pot in settle(hand).pots if pot.contested):
        first = sum(award.amount for award in pot.awards if award.run <= len(hand.runs) // 2)
        assert 0 <= first - (pot.amount - first) < 2 * hand.chip  # an odd chip, and loose change


@many
@given(awkward_hands() | several_board_hands())
def test_nobody_wins_from_a_pot_that_they_are_not_in(hand):
    result = settle(hand)
    assert all(award.seat in pot.seats and award.amount > 0 for pot in result.pots for award in pot.awards)
    common = sum(seat.dead for seat in hand.seats) + sum(pot.amount for pot in hand.middle)
    deepest = max(seat.put_in for seat in hand.live)
    for seat in hand.seats:
        # Worked out apart from the pots: a short stack wins no more from a rival than he put in himself.
        most = 0 if seat.folded else common + sum(min(seat.put_in, rival.put_in) for rival in hand.seats)
        if seat.folded or seat.put_in < deepest:
            assert result.won.get(seat.seat, 0) <= most


@many
@given(awkward_hands(), st.randoms())
def test_the_order_in_which_seats_are_listed_changes_nothing(hand, chance):
    shuffled = replace(hand, seats=tuple(chance.sample(hand.seats, len(hand.seats))))
    assert settle(shuffled) == settle(hand)


@given(awkward_hands() | troubled_hands() | several_board_hands())
def test_a_hand_its_rules_and_its_result_read_back_as_written(hand):
    result = settle(hand)
    assert convert(write_hand(hand), StoredHand).read(stored_rules(write_rules(hand.rules))) == hand
    assert repr(convert(plain(StoredResult.of(result)), StoredResult).read()) == repr(result)  # with the hands' names


@given(awkward_hands() | troubled_hands() | several_board_hands())
def test_the_arithmetic_names_every_award(hand):
    result = settle(hand)
    words = " ".join([headline(hand, result), *grounds(hand, result), *arithmetic(hand, result)]).lower()
    for pot in result.pots:
        for award in pot.awards:
            assert f"seat {award.seat} {'wins' if pot.contested else 'takes'} {hand.money(award.amount)}" in words
