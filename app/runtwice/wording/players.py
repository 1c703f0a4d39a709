"""Who was in a hand, and who won, for one line of a list."""

from collections.abc import Iterable, Sequence

from runtwice.books.listing import Player
from runtwice.core.language import _, listed, sentence


def who_won(players: Sequence[Player]) -> str:
    """`Ana won against Bo and seat 7`. A hand that is not paid has its players alone."""
    winners, others = _named(each for each in players if each.won), _named(each for each in players if not each.won)
    if winners and others:
        words = _("{winners} won against {others}").format(winners=winners, others=others)
    else:
        words = _("{winners} won").format(winners=winners) if winners else others
    first = next((each for each in players if each.won or not winners), None)
    return words if first is None or first.name else sentence(words)


def _named(players: Iterable[Player]) -> str:
    return listed(each.name or _("seat {seat}").format(seat=each.seat) for each in players)
