import pytest

from runtwice.core.cards import read_cards
from runtwice.core.ranking import best_high, call_high
from runtwice.runout.game import RANKED_AS, GameView, Phase, PlayerView
from runtwice.runout.screens import words


def showdown(winner, *losers, **view):
    def player(five):
        called, cards = call_high(RANKED_AS, read_cards(five))
        return PlayerView("A", five=cards, called=called, won=five is winner)

    return GameView(1, Phase.SHOWDOWN, 5, tuple(map(player, (winner, *losers))), 0, **view)


@pytest.mark.parametrize(
    ("hands", "said"),
    [
        (("Qs Jd 8c 5h 3s", "Qs Td 8c 5h 3s"), "Queen high, jack kicker"),
        (("Qs Jd 9c 5h 3s", "Qs Td 8c 5h 3s", "Qs Jc 8c 5h 3s"), "Queen high, nine kicker"),
        (("9s 9d 4c 4h As", "9s 9c 4c 4h Ks"), "Two pair, nines and fours, ace kicker"),
        (("As Js 8s 5s 3s", "As Ts 8s 5s 3s"), "Ace-high flush, and the jack decides"),
        (("Ks Kd 8c 5h 3s", "Qs Qd 8c 5h 3s"), "Pair of kings"),
    ],
)
def test_the_kicker_is_named_where_it_decided(hands, said):
    assert words.news(showdown(*hands)).words == said


def test_the_rankings_are_in_order():
    examples = [read_cards(cards) for _name, cards in words.rankings()]
    strengths = [best_high(RANKED_AS, five[:2], five[2:]).strength for five in examples]
    assert strengths == sorted(strengths, reverse=True)


def test_runouts_are_counted_within_the_deal():
    view = showdown("Ks Kd 8c 5h 3s", "Qs Qd 8c 5h 3s", deal=2, runout=7)
    assert "Deal 2 · Runout 2 of 5" in words.progress(view, "")
