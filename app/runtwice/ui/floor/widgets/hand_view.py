"""A hand on show: tabs at the left, and its payouts at the right. It can change nothing."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.result import Award, Result, Share
from runtwice.features.hands import page
from runtwice.output.notes import Note, Section
from runtwice.ui.felt.drawing import TablePicture
from runtwice.ui.kit.widgets.basics import Scrolling, side_by_side, tab
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.note_view import NotesView


class HandView(QWidget):
    """A hand's felt, rules, arithmetic, odds and payouts."""

    pressed = Signal(object)  # a NoteAction

    def __init__(self, more_tabs: Iterable[NotesView] = ()) -> None:
        super().__init__()
        self._shown: tuple[Hand, Result | None] | None = None
        self._showdowns: dict[str, Award | Share] = {}
        self._picture, self._lit = TablePicture(), ChoiceBox(_("Winning hand to light up"))
        self._lit.currentIndexChanged.connect(self._draw_table)
        self._rules, self._divisions = NotesView(_("Consent and rules")), NotesView(_("Divisions"))
        self._side = NotesView(_("Verdict and payouts"), narrow=True)
        self._side.pressed.connect(self.pressed)
        self._odds = Scrolling()

        self.tabs = QTabWidget()
        self.tabs.addTab(tab(self._picture, self._lit), _("Table"))
        for notes in (self._rules, self._divisions, *more_tabs):
            self.tabs.addTab(tab(notes), notes.accessibleName())
            notes.pressed.connect(self.pressed)
        self.tabs.addTab(tab(self._odds), _("Odds"))
        self.tabs.currentChanged.connect(self._turned)
        self.setLayout(side_by_side(self.tabs, self._side))

    def show_hand(self, hand: Hand, result: Result | None, notes: Sequence[Note]) -> None:
        """Shows a hand, with `notes` above its payouts."""
        payouts = page.payouts(hand, result)
        self._side.show_sections([Section("", notes), page.incidents(hand), *payouts, page.jackpot(hand)])
        if self._shown == (hand, result):
            return
        self._shown = hand, result
        self._showdowns = page.showdowns(hand, result)
        self._lit.offer({"": _("Light up a winning hand…")} | {words: words for words in self._showdowns})
        self._lit.setVisible(bool(self._showdowns))
        self._draw_table()
        self._rules.show_sections(page.consent_and_rules(hand, result))
        self._divisions.show_sections(page.divisions(hand, result))
        self._turned()

    def turn_to(self, notes: NotesView) -> None:
        self.tabs.setCurrentWidget(notes.parentWidget() or notes)

    def _draw_table(self) -> None:
        if self._shown:
            self._picture.show_hand(*self._shown, self._showdowns.get(self._lit.answer))

    def _turned(self) -> None:
        if self._shown and self.tabs.currentWidget() is self._odds.parentWidget():
            from runtwice.ui.floor.widgets.odds import OddsPanel  # it loads numpy

            hand, result = self._shown
            self._odds.replace(odds := OddsPanel())
            odds.show_hand(hand, result)
