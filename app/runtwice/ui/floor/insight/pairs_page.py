"""Who runs it together: the pairs, and under them the chosen pair's hands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from runtwice.analysis.pairs import Pair
from runtwice.analysis.report_words import pair_headings, pair_named, pair_row, pairs_notes
from runtwice.core.language import _
from runtwice.ledger.database import Ledger
from runtwice.services.insight import OverPeriod, who_runs_together
from runtwice.ui.floor.insight.pairs_presenter import hand_headings, hand_row, matching
from runtwice.ui.floor.insight.period_page import PeriodPage
from runtwice.ui.floor.insight.rows import Rows
from runtwice.ui.floor.insight.slow_part import holding
from runtwice.ui.widgets.plain import button, column, label, row


class PairsPage(PeriodPage[list[Pair]]):
    hand_chosen = Signal(str)  # the hand's id

    def __init__(self, ledger: Ledger, parent: QWidget | None = None) -> None:
        super().__init__(_("Who runs it together"), ledger, who_runs_together, parent)
        self._away_at_a_hand = False

    def draw(self, report: OverPeriod[list[Pair]]) -> QWidget:
        notes = label(" ".join(pairs_notes()), "muted", wrap=True)
        if not report.found:
            return holding(label(_("Nobody ran it more than once in this period."), "heading"), notes, None)
        return holding(PairsAndHands(report, self._open), notes)

    def shown_again(self) -> None:
        """Coming back from one of a pair's hands, the reader finds the page as it was left."""
        if not self._away_at_a_hand:
            self.refresh()
        self._away_at_a_hand = False

    def _open(self, hand_id: str) -> None:
        self._away_at_a_hand = True
        self.hand_chosen.emit(hand_id)


class PairsAndHands(QWidget):
    def __init__(self, report: OverPeriod[list[Pair]], open_hand: Callable[[str], None]) -> None:
        super().__init__()
        self._all, self._open_hand = report.found, open_hand
        self.finder = QLineEdit(placeholderText=_("Find a name, a seat or a table"))
        self.finder.setAccessibleName(self.finder.placeholderText())
        self.pairs = Rows(_("Pairs"), pair_headings(), pair_row, figures_from=1)
        self.hands = Rows(_("Their hands"), hand_headings(), partial(hand_row, report.settings), figures_from=3)
        self._whose = label(role="heading", wrap=True)
        self.open = button(_("Open the hand"), self._open)

        layout = column(self.finder)
        layout.addWidget(self.pairs, 4)
        layout.addLayout(heading := row(self._whose, self.open))
        heading.setStretch(0, 1)
        layout.addWidget(self.hands, 3)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

        self.finder.textChanged.connect(self._find)
        self.pairs.selectionModel().currentRowChanged.connect(self._show_hands)
        self.hands.activated.connect(self._open)
        self._find("")

    def _find(self, typed: str) -> None:
        self.pairs.show_rows(matching(self._all, typed))
        self._show_hands()

    def _show_hands(self) -> None:
        pair = self.pairs.chosen
        self._whose.setText(pair_named(pair) if pair else _("No pair matches."))
        self.hands.show_rows(pair.hands if pair else ())
        self.open.setEnabled(pair is not None)

    def _open(self) -> None:
        if hand := self.hands.chosen:
            self._open_hand(hand.id)
