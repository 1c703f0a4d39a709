"""The odds panel. It is imported when first opened, since it loads numpy."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QLayout, QWidget

from runtwice.analysis.odds import Swing
from runtwice.core.cards import Card
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence, times
from runtwice.core.result import Result
from runtwice.features.reports.odds import (
    HandOdds,
    PotLines,
    compare_runs,
    comparison,
    hand_odds,
    payout_table,
    pot_lines,
    runs_to_offer,
)
from runtwice.ui.floor.widgets.figures import BarChart
from runtwice.ui.kit.widgets.basics import (
    OneLine,
    button,
    column,
    figure,
    figure_grid,
    fill,
    holding,
    label,
    panel,
    row,
)
from runtwice.ui.kit.widgets.cards import CardRow
from runtwice.ui.kit.widgets.tasks import LoadingPanel

OUTS_IN_A_ROW = 14
EQUITY_WIDTH, CAPTION_WIDTH = 88, 128


def odds_panel(hand: Hand, result: Result | None) -> QWidget:
    made = LoadingPanel(_("Counting the boards…"), _odds_view)
    made.start(partial(hand_odds, hand, result))
    return made


def _odds_view(found: HandOdds) -> QWidget:
    chances = column(
        row(label(_("Odds at the agreement"), "heading"), CardRow(found.hand.board, 40), None, spacing=24),
        label(" ".join(found.notes), "muted", wrap=True),
        *map(_chances, pot_lines(found)),
        spacing=14,
    )
    basis = (
        _("From all the pots, after deductions. An uncalled bet is left out.")
        if found.hand.counted
        else _("The hand was not counted, so these are shares of each pot.")
    )
    payouts = column(
        label(_("Expected payout"), "heading"),
        label(basis, "muted", wrap=True),
        figure_grid(payout_table(found.hand, found.odds, found.paid)),
    )
    return holding(panel(chances), panel(payouts), *([RunsCompared(found)] if found.left_to_chance else []), None)


def _chances(pot: PotLines) -> QLayout:
    lines = column(row(label(pot.title, "caption"), None, label(_("Equity"), "caption")), spacing=4)
    for line in pot.lines:
        equity = figure(line.equity, "heading")
        equity.setMinimumWidth(EQUITY_WIDTH)
        seat = row(OneLine(line.who), label(line.standing, "muted"), CardRow(line.cards, 40), equity, spacing=12)
        seat.setStretch(0, 1)
        lines.addLayout(seat)
        for caption, cards in line.outs:
            lines.addLayout(_outs(caption, cards))
    return lines


def _outs(caption: str, cards: Sequence[Card]) -> QLayout:
    words = figure(caption, "muted")
    words.setMinimumWidth(CAPTION_WIDTH)
    rows = (CardRow(cards[start : start + OUTS_IN_A_ROW], 32) for start in range(0, len(cards), OUTS_IN_A_ROW))
    return row(words, column(*rows, spacing=0), None)


class RunsCompared(QWidget):
    """Compares one run with as many as were agreed, or with two."""

    def __init__(self, found: HandOdds) -> None:
        super().__init__()
        self._hand = found.hand
        self.charts = LoadingPanel(_("Counting the deals…"), self._charts)
        choices = QButtonGroup(self)
        for runs in runs_to_offer(found.runs):
            choice = button(sentence(times(runs)), partial(self._compare, runs))
            choice.setCheckable(True)
            choices.addButton(choice, runs)
        heading = row(label(_("Run once, against"), "heading"), *choices.buttons(), None)
        fill(self, column(panel(column(heading, self.charts, spacing=12))))
        choices.button(max(2, found.runs)).click()

    def _compare(self, runs: int) -> None:
        self.charts.start(partial(compare_runs, self._hand, runs))

    def _charts(self, compared: Sequence[Mapping[int, Swing]]) -> QWidget:
        shown = comparison(self._hand, compared)
        charts = (BarChart(chart) for chart in (shown.taken, shown.spread) if chart)
        return holding(*charts, label("\n".join(shown.notes), "muted", wrap=True))
