from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import convert

from runtwice.core.settlement import settle
from runtwice.formats.stored.hand import StoredHand, write_hand
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.rules import stored_rules, write_rules
from runtwice.formats.stored.values import plain
from runtwice.wording.explanation import arithmetic, grounds, headline
from tests.support.hands import awkward_hands

many = settings(max_examples=250)


@many
@given(awkward_hands())
def test_money_is_conserved_to_the_cent(hand):
    result = settle(hand)
    put_up = sum(seat.put_in + seat.dead for seat in hand.seats) + sum(pot.amount for pot in hand.middle)
    awarded = sum(award.amount for pot in result.pots for award in pot.awards)
    assert sum(result.returned.values()) + awarded + sum(each.amount for each in hand.deductions) == put_up
    assert sum(result.won.values()) == awarded


@many
@given(awkward_hands())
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


@given(awkward_hands())
def test_a_hand_its_rules_and_its_result_read_back_as_written(hand):
    result = settle(hand)
    assert convert(write_hand(hand), StoredHand).read(stored_rules(write_rules(hand.rules))) == hand
    assert repr(convert(plain(StoredResult.of(result)), StoredResult).read()) == repr(result)  # with the hands' names


@given(awkward_hands())
def test_the_arithmetic_names_every_award(hand):
    result = settle(hand)
    words = " ".join([headline(hand, result), *grounds(hand, result), *arithmetic(hand, result)]).lower()
    for pot in result.pots:
        for award in pot.awards:
            assert f"seat {award.seat} {'wins' if pot.contested else 'takes'} {hand.money(award.amount)}" in words
