"""The odds of one hand, beside what it paid."""

from collections.abc import Mapping
from dataclasses import dataclass

from runtwice.analysis.deals import Runouts
from runtwice.analysis.odds import Odds, count_odds
from runtwice.analysis.spot import spot_of
from runtwice.analysis.swings import Swing, count_swings
from runtwice.core.hand import Hand
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import settle
from runtwice.progress import Progress, unwatched
from runtwice.wording.odds import caveats, how_counted


@dataclass(frozen=True, slots=True)
class HandOdds:
    """A hand's odds at the agreement, beside what it paid."""

    hand: Hand
    odds: Odds
    runs: int  # as agreed
    left_to_chance: bool
    paid: Result | None  # in amounts, or in shares
    notes: tuple[str, ...]


def hand_odds(hand: Hand, result: Result | None, progress: Progress = unwatched) -> HandOdds:
    """The verdict does not matter: a hand that may not be run twice has odds like any other."""
    spot = spot_of(hand)
    odds = count_odds(Runouts(spot), progress)
    notes = (how_counted(hand, spot, odds), *caveats(hand, spot))
    return HandOdds(hand, odds, spot.runs, spot.left_to_chance, result if result and result.decided else None, notes)


def compare_runs(hand: Hand, runs: int, progress: Progress = unwatched) -> tuple[Mapping[int, Swing], ...]:
    """Each seat's swings over one run, and then over so many. Empty where nothing was left to chance."""
    spot = spot_of(hand)
    if not spot.left_to_chance:
        return ()
    dealer = Runouts(spot)
    return count_swings(dealer, 1), count_swings(dealer, runs, progress)


def result_if_finished(hand: Hand) -> Result | None:
    """A hand file needs no runs to have odds."""
    try:
        return settle(hand)
    except RunTwiceError:
        return None
