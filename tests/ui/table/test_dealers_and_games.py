"""Dealers change every half hour, and a mixed game every orbit."""

import pytest

from runtwice.core.games import Game
from tests.support.table_keys import stored

RECORDED = "3 7 f a 3 7 Return "


def test_a_recent_dealer_is_two_taps_away_and_shows_at_once(table):
    table.type(RECORDED).tap("dealer new-dealer").fill(text="Dealer 0522")
    assert table.label("dealer") == "Dealer 0522"
    assert table.kill().tap("dealer line-0").label("dealer") == "Dealer 0417"


@pytest.mark.parametrize(
    ("swipe", "name"), [("0 4 1 7", "Dealer 0417"), ("; 0 4 1 7 ?", "Dealer 0417"), ("z 9 !", "z9")]
)
def test_a_badge_names_the_dealer(table, staff, swipe, name):
    table.tap("dealer new-dealer").fill(text="Dealer 0522").tap("dealer").type(swipe + " Return")
    assert (table.label("dealer"), table.screen.overlay) == (name, None)


def test_a_supervisors_badge_signs_nothing(table, staff):
    table.kill().tap("dealer").type("1 Return")  # two members of staff end in 1
    assert table.label("dealer") == "1"
    table.tap("dealer").type("2 Return 3 7 f a 3 x 1").tap("sign-change")
    assert table.hand.dealer == "Supervisor 2" and "pin" in [field.key for field in table.form.fields]


def test_both_dealers_of_one_hand_are_recorded_whatever_is_undone(table, ledger):
    table.type("3 7 f a 3").tap("dealer").type("0 5 2 2 Return z 3 7 Return")
    (record,) = stored(ledger)
    assert (*record.current.earlier_dealers, record.hand.dealer) == ("Dealer 0417", "0522")


def test_a_game_is_two_taps_away_and_the_last_one_comes_first(table):
    assert table.tap("game line-1").label("game") == "$5/$10 pot-limit Omaha"
    assert table.tap("game line-0").hand.game is Game.HOLDEM


@pytest.mark.parametrize(("answer", "game"), [("this-hand", Game.OMAHA), ("next-hand", Game.HOLDEM)])
def test_in_mid_hand_the_dealer_says_which_hand_the_new_game_begins_with(table, ledger, answer, game):
    assert table.type("3 7 f a").tap("game line-1").question == "Is this hand $5/$10 pot-limit Omaha?"
    table.tap(answer).type("3 7 Return")
    assert (stored(ledger)[0].hand.game, table.table.draft.setup.hand.game) == (game, Game.OMAHA)
