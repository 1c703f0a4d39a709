"""Who runs it together: the pairs, each of which leads to its hands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from runtwice.analysis.pairs import Pair
from runtwice.core.language import _
from runtwice.services.reports import OverPeriod, who_runs_together
from runtwice.ui.floor.pages.period import PeriodPage
from runtwice.ui.floor.reports.pairs import hand_headings, hand_row, matching
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.widgets.basics import OneLine, button, holding, label, row
from runtwice.ui.kit.widgets.lists import ItemTable
from runtwice.wording.reports import pair_headings, pair_named, pair_row, pairs_notes


class PairsPage(PeriodPage[list[Pair]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Who runs it together"), who_runs_together)
        self._away_at_a_hand = False

    def draw(self, report: OverPeriod[list[Pair]]) -> QWidget:
        notes = label(" ".join(pairs_notes()), "muted", wrap=True)
        if not report.found:
            return holding(label(_("Nobody ran it more than once in this period."), "heading"), notes, None)
        return holding(PairsAndHands(report, self._open), notes)

    def refresh(self) -> None:
        """Coming back from one of a pair's hands, the reader finds the page as it was left."""
        if not self._away_at_a_hand:
            super().refresh()
        self._away_at_a_hand = False

    def _open(self, hand_id: str) -> None:
        self._away_at_a_hand = True
        self.hand_chosen.emit(hand_id)


class PairsAndHands(QStackedWidget):
    def __init__(self, report: OverPeriod[list[Pair]], open_hand: Callable[[str], None]) -> None:
        super().__init__()
        self.finder = QLineEdit(placeholderText=_("Find a name, a seat or a table"))
        self.finder.setAccessibleName(self.finder.placeholderText())
        self.pairs = ItemTable(_("Pairs"), pair_headings(), pair_row, figures_from=1)
        self.hands = ItemTable(_("Their hands"), hand_headings(), partial(hand_row, report.settings), figures_from=3)
        self._whose = OneLine(role="heading")
        self.addWidget(holding(self.finder, self.pairs))
        self.addWidget(holding(row(button(_("← All pairs"), self._back), self._whose, None, spacing=12), self.hands))

        self.finder.textChanged.connect(lambda typed: self.pairs.show_rows(matching(report.found, typed)))
        self.pairs.chosen.connect(self._show_hands)
        self.hands.chosen.connect(lambda hand: open_hand(hand.id))
        self.pairs.show_rows(report.found)

    def _show_hands(self, pair: Pair) -> None:
        self._whose.setText(pair_named(pair))
        self.hands.show_rows(pair.hands)
        self.setCurrentIndex(1)
        self.hands.setFocus()

    def _back(self) -> None:
        self.setCurrentIndex(0)
        self.pairs.setFocus()
