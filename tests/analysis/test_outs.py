import pytest

from runtwice.analysis.odds import count_odds
from runtwice.analysis.shares import Runouts
from runtwice.analysis.spot import spot_of
from runtwice.features.reports.odds import outs_in_words
from tests.support.all_ins import all_in


def outs(*holes, pot=1, **keys):
    odds = count_odds(Runouts(spot_of(all_in(*holes, **keys))))
    return [outs_in_words(each) for each in odds.pots[pot - 1].outs.values()]


def test_a_flush_draw_with_a_gutshot_has_twelve():
    assert outs("7s 8s", "Kc Ad", board="9s Js Kh") == ["12 to win: A♠ K♠ Q♠ 10♠ 10♥ 10♦ 10♣ 6♠ 5♠ 4♠ 3♠ 2♠", "Ahead"]


def test_the_room_says_whether_trips_or_a_straight_is_ahead():
    keys = {"game": "short-deck", "board": "9c Th Jd"}
    assert outs("9s 9h", "7d 8c", **keys)[1] == "Ahead"
    assert outs("9s 9h", "7d 8c", **keys, rules={"trips_beat_straight": True}) == ["Ahead", "No outs"]


def test_a_card_that_fills_the_other_hand_or_was_folded_is_no_out():
    assert outs("As 5s", "Kd Kc", board="Ks 9s 2h 7d", folded=["Qs Js"])[0] == "5 to win: 10♠ 8♠ 6♠ 4♠ 3♠"


def test_a_card_that_only_ties_is_an_out_to_share():
    assert outs("Ah 2c", "Ad 9c", board="As Kd Qc 5h")[0] == (
        "3 to win: 2♠ 2♥ 2♦; 18 to share: A♣ K♠ K♥ K♣ Q♠ Q♥ Q♦ J♠ J♥ J♦ J♣ 10♠ 10♥ 10♦ 10♣ 5♠ 5♦ 5♣"
    )


def test_a_low_draw_has_outs_to_share():
    drawing, _ = outs("Ah 2c Js 9d", "Kd Kc Qh Qd", board="Ks 8h 7c Qc", game="omaha-hilo")
    assert drawing == "4 to win: 10♠ 10♥ 10♦ 10♣; 16 to share: " + " ".join(r + s for r in "6543" for s in "♠♥♦♣")


def test_each_pot_has_its_own_outs():
    table = {"board": "Ks 9d 4h 2c", "stacks": [10, 50, 50]}
    assert outs("Kd Kc", "As Ah", "Qs Qh", **table)[2] == "No outs"
    assert outs("Kd Kc", "As Ah", "Qs Qh", pot=2, **table) == ["Ahead", "2 to win: Q♦ Q♣"]


@pytest.mark.parametrize("board", ["", "9s Js Kh 2d 3d"])
def test_there_are_none_to_count_before_the_flop_or_after_the_river(board):
    assert outs("7s 8s", "Kc Ad", board=board) == []
