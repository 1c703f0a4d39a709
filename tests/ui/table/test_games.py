"""Every game and every way of sharing boards, dealt at the table by cards and by winners."""

import json
from random import Random

import pytest

from runtwice.core.awards import Showdown
from runtwice.core.games import BOARD_GAMES, LAYOUTS, ONE_BOARD, Game
from runtwice.core.result import Half
from runtwice.ui.table.draft.evaluation import Need
from runtwice.ui.table.storage import stored_draft, write_draft
from tests.support.table_keys import stored

GAMES = [*((game, ONE_BOARD) for game in Game), *BOARD_GAMES, *((Game.SICK_O, each) for each in list(LAYOUTS)[1:])]


def table_keys(game, layout):
    boards = {"double_board": layout.boards == 2, "triple_board": layout.boards == 3, "split": str(layout.split)}
    return {"game": str(game), "rules": "house", "seats": 6, **boards}


def to_the_showdown(dealer):
    """Seat 1 is all-in for 45, and seats 2 and 3 play for 110, with the button on seat 3."""
    dealer.type("1 2 3 = m 4 5 Return 1 1 0 Return Return Return o b 3 p")
    if dealer.can_tap("dealt-3"):
        dealer.tap("dealt-3")
    return dealer.tap("all-agree") if dealer.can_tap("all-agree") else dealer


def by_cards(dealer, game):
    deck = Random(game.value).sample(game.deck, len(game.deck))
    if dealer.can_tap("cards"):
        dealer.tap("cards")
    while dealer.table.hands.play.now.need is Need.CARDS:
        dealer.type(" ".join(str(deck.pop()).lower()))
    return dealer


def by_winners(dealer, dealt):
    """Answers each question as the cards of the hand `dealt` would."""
    if dealer.can_tap("winners"):
        dealer.tap("winners")
    if dealt.dropped_board:
        dealer.tap(f"out-{dealt.dropped_board}")
    while wanted := dealer.table.hands.play.now.question:
        showdown, among = Showdown(dealt, wanted.call.run), wanted.call.among
        lows = ([seat for seat in tied if seat in among] for tied in showdown.tabled_lows)
        seats = next(filter(None, lows), []) if wanted.call.half is Half.LOW else showdown.winners(among)[0]
        taps = " ".join(f"winner-{seat}" for seat in seats)
        if seats[1:]:
            dealer.type("t").tap(f"{taps} tied")
        else:
            dealer.tap(taps or "no-low")
    return dealer


@pytest.mark.parametrize(("game", "layout"), GAMES)
def test_cards_and_winners_pay_the_same(deal, ledger, game, layout):
    table = deal(**table_keys(game, layout))
    by_cards(to_the_showdown(table), game).tap("record")
    by_winners(to_the_showdown(table), stored(ledger)[0].hand).tap("record")
    cards, winners = stored(ledger)
    assert [(each.hand.game, each.hand.layout) for each in (cards, winners)] == [(game, layout)] * 2
    assert all(len(board) == 5 for board in cards.hand.full_boards) and not any(s.cards for s in winners.hand.seats)
    assert cards.decided.won == winners.decided.won and sum(cards.decided.won.values()) == 265_00


def test_courchevels_first_card_is_entered_once_and_the_rest_of_the_flop_follows_a_burn(deal):
    table = to_the_showdown(deal(game="courchevel")).type("c")
    assert table.question.startswith("The board that is out: card 1 of 1")
    assert table.type("9 h").question.startswith("Board 1: burn one, deal the rest of the flop")


def test_where_every_hand_has_a_low_nobody_can_say_that_there_is_none(deal):
    table = to_the_showdown(deal(game="omaha-hilo-regular")).type("2")
    assert "low" in table.question and not table.can_tap("no-low")


def test_one_hand_may_be_a_derailment_and_its_cuts_name_the_boards_that_are_left(table):
    assert table.type("3 7 g 6").question.startswith("Which board has the lowest river?")
    assert table.kill().type("1").label("one-each-3") == "One each: seat 3 on board 2"
    lines = [*table.type("3 7").lines, *table.tap("steps").lines]
    assert {"Board 1 has the lowest river, so it is out.", "Halve it. An odd chip goes with board 2."} <= set(lines)
    assert table.type("Escape Return 3 7 f").hand.layout == ONE_BOARD


def test_at_a_table_with_its_own_boards_the_bomb_pot_key_deals_those(deal):
    table = deal(game="omaha-5-hilo", double_board=True, split="best-hand").type("3 7 b")
    assert table.hand.game_label.endswith("Ultimate Big O") and table.question.startswith("On any board")


def test_a_boards_winner_is_not_taken_for_the_best_hand_of_all(table):
    assert table.type("3 7 b 3 7").can_tap("record")
    assert table.tap("fact-street best-hand-2").question.startswith("On any board: who wins?")


def test_a_draft_of_an_earlier_version_keeps_its_double_board(table):
    saved = write_draft(table.type("3 7 b").table.draft)
    del saved["bomb_pot"]
    assert stored_draft(json.loads(json.dumps(saved | {"double_board": True}))) == table.table.draft


def test_a_table_lists_only_its_own_games_and_they_keep_their_places(table):
    def listed():
        return [line.partition(",")[0] for line in table.tap("game").lines]

    games = ["$5/$10 no-limit hold'em", "$5/$10 pot-limit Omaha", "$5/$10 pot-limit Big O"]
    assert listed() == games
    table.tap("line-2 game set-up").fill(game="Ultimate Big O")
    assert table.label("game") == "$5/$10 pot-limit Ultimate Big O"
    assert listed() == [*games, "$5/$10 pot-limit Ultimate Big O"]
