import pytest

from runtwice.core.games import Game
from tests.support.histories import NOW_TWICE, audited, pokernow

BOMB_POT = """\
-- starting hand #8 (id: abc8)  Pot Limit Omaha Hi (dead button) --
Player stacks: #1 <Ann> (500) | #4 <Bob> (800) | #10 <Cy> (200)
<Bob> posts a bet of 15 (bomb pot bet)
<Cy> calls 15 (bomb pot bet)
<Ann> calls 15 (bomb pot bet)
Flop:  [2♣, 7♦, 9♥]
Flop (second board):  [K♣, 8♦, 2♥]
<Bob> bets 10
<Cy> calls 10
<Ann> calls 10
Turn: 2♣, 7♦, 9♥ [3♠]
Turn (second board): K♣, 8♦, 2♥ [5♠]
River: 2♣, 7♦, 9♥, 3♠ [4♦]
River (second board): K♣, 8♦, 2♥, 5♠ [J♦]
<Bob> shows a K♠, K♥, Q♣, Q♦.
<Ann> shows a A♠, A♥, J♣, 10♦.
<Ann> collected 38 from pot with Pair, A's (combination: A♠, A♥, 9♥, 7♦, 4♦)
<Bob> collected 37 from pot with Three of a Kind, K's on the second board  (combination: K♠, K♥, K♣, J♦, 8♦)
-- ending hand #8 --
<Cy> shows a 9♠, 9♦, 6♣, 5♦.
Undealt cards: 2♣, 7♦, 9♥ [3♣, 4♣]
<Cy> paid 30 for the 7-2 bounty to <Ann>
"""


def test_a_hand_run_twice(tmp_path):
    (audit,) = audited(tmp_path, pokernow(NOW_TWICE))
    assert (audit.site, audit.id, audit.matches) == ("PokerNow", "abc7", True)
    assert audit.result.won == {1: 5026, 4: 5025}
    assert [seat.name for seat in audit.hand.seats] == ["Ann", "Bob", "Cy"]
    assert (audit.hand.button, audit.hand.unit) == (1, 1)


def test_a_wrong_amount_is_reported(tmp_path):
    (audit,) = audited(tmp_path, pokernow(NOW_TWICE.replace("collected 50.25", "collected 49.25")))
    assert [(each.name, each.over) for each in audit.differences] == [("Bob", -100)]


def test_a_double_board_in_whole_chips_where_a_hand_shown_afterwards_was_mucked(tmp_path):
    (audit,) = audited(tmp_path, pokernow(BOMB_POT))
    assert (audit.matches, audit.hand.game, audit.hand.double_board) == (True, Game.OMAHA, True)
    assert (audit.hand.unit, audit.hand.button, audit.hand.seat(10).mucked) == (100, 3, True)


def test_a_double_board_is_told_by_the_betting_too(tmp_path):
    (audit,) = audited(tmp_path, pokernow(BOMB_POT.replace("second board", "second run")))
    assert (audit.matches, audit.hand.double_board) == (True, True)


def test_a_double_board_that_is_also_run_twice_is_not_judged(tmp_path):
    (audit,) = audited(tmp_path, pokernow(BOMB_POT.replace("River (second board)", "River (second run)")))
    assert audit.skipped.code == "other-game"


def test_antes_straddles_and_missed_blinds(tmp_path):
    posts = (
        "<Ann> posts an ante of 1.00\n<Bob> posts an ante of 1.00\n<Cy> posts an ante of 1.00\n"
        "<Bob> posts a small blind of 0.25\n<Bob> posts a straddle of 1.00\n"
        "<Ann> posts a missing small blind of 0.50\n<Ann> posts a missed big blind of 0.51"
    )
    entries = NOW_TWICE.replace("<Bob> posts a small blind of 0.25", posts)
    (audit,) = audited(tmp_path, pokernow(entries.replace("50.26", "52.01").replace("50.25", "52.00")))
    assert audit.matches
    assert [(seat.put_in, seat.dead) for seat in audit.hand.seats] == [(5100, 50), (5100, 0), (151, 0)]


def test_cards_shown_one_at_a_time(tmp_path):
    entries = NOW_TWICE.replace("<Ann> shows a A♠, A♥.", "<Ann> shows a A♠.\n<Ann> shows a A♥.")
    assert audited(tmp_path, pokernow(entries))[0].matches


def test_a_player_who_signs_in_during_the_hand_keeps_the_seat(tmp_path):
    change = 'The player <Bob> changed the ID from id-bob to new because authenticated login.\n"Bob @ new" shows'
    entries = NOW_TWICE.replace("<Bob> shows", change).replace("<Bob> collected", '"Bob @ new" collected')
    assert audited(tmp_path, pokernow(entries))[0].matches


@pytest.mark.parametrize("name", ["all in", "500", "a @ b", 'say "hi"', "x | #3", "a, b", "Åsa", "小明"])
def test_any_name_will_do(tmp_path, name):
    (audit,) = audited(tmp_path, pokernow(NOW_TWICE.replace("<Ann>", f'"{name} @ q-1"')))
    assert (audit.matches, audit.hand.seat(1).name) == (True, name)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("newest_first", [True, False])
def test_a_log_that_a_spreadsheet_sorted_and_saved(tmp_path, newest_first, delimiter):
    log = pokernow(NOW_TWICE + BOMB_POT, newest_first=newest_first, delimiter=delimiter)
    assert sorted((audit.id, audit.matches) for audit in audited(tmp_path, log)) == [("abc7", True), ("abc8", True)]


def test_suits_that_a_spreadsheet_garbled(tmp_path):
    assert audited(tmp_path, pokernow(NOW_TWICE).encode().decode("cp1252"))[0].matches


def test_an_entry_of_several_lines(tmp_path):
    settings = '"Game Config Changes\n* Double Board: off » always",2026-03-08T21:15:00.000Z,99\n'
    assert audited(tmp_path, pokernow(NOW_TWICE).replace("order\n", f"order\n{settings}"))[0].matches


def test_a_log_cut_off_at_both_ends(tmp_path):
    entries = NOW_TWICE.splitlines(keepends=True)
    log = pokernow("".join(entries[5:]) + BOMB_POT + "".join(entries[:9]).replace("7", "9"))
    found = [(audit.id, audit.skipped and audit.skipped.code) for audit in audited(tmp_path, log)]
    assert found == [("abc9", "cut-off"), ("abc8", None), ("7", "cut-off")]


def test_money_that_is_not_understood_is_never_guessed_at(tmp_path):
    (audit,) = audited(tmp_path, pokernow(NOW_TWICE.replace("<Cy> folds", "<Cy> wagers 5.00\n<Cy> folds")))
    assert (audit.skipped.code, audit.skipped.message) == ("unreadable", '"wagers 5.00" is not understood.')
