"""The tabs that show a hand, and the table of who gets what."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.result import Award, Result, Share
from runtwice.features.corrections.words import ComparisonRow
from runtwice.features.hands import page
from runtwice.features.hands.page import HandDetails
from runtwice.output.notes import Note, Section
from runtwice.ui.felt.drawing import TablePicture
from runtwice.ui.kit.widgets.basics import (
    LabelRole,
    Scrolling,
    button,
    column,
    figure_grid,
    fill,
    holding,
    panel,
    row,
    sharing,
    tab,
)
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.note_view import NotesView

_MANY_LINES = 7
_LONG_FIGURE = 7


class HandTabs(QTabWidget):
    """A hand's felt, rules, arithmetic, history and odds."""

    pressed = Signal(object)  # a NoteAction

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Hand, Result | None] | None = None
        self._counted: tuple[Hand, Result | None] | None = None  # whose odds are on their tab
        self._showdowns: dict[str, Award | Share] = {}
        self._picture, self._lit = TablePicture(), ChoiceBox(_("Winning hand to light up"))
        self._lit.currentIndexChanged.connect(self._draw_table)
        self._rules, self._divisions = NotesView(_("Consent and rules")), NotesView(_("Divisions"))
        self._history, self._odds = NotesView(_("History")), Scrolling()
        self._history.pressed.connect(self.pressed)
        self._read_history: Callable[..., list[Section]] | None = None
        self._digests = button(_("Show the digests"), self._draw_history)
        self._digests.setCheckable(True)
        self._history_tab = tab(self._history, row(None, self._digests))
        self._of_the_hand = {
            _("Table"): tab(self._picture, self._lit),
            _("Consent and rules"): tab(self._rules),
            _("Divisions"): tab(self._divisions),
            _("Odds"): tab(self._odds),
        }
        for title, each in self._of_the_hand.items():
            self.addTab(each, title)
        self.setTabVisible(self.insertTab(self.count() - 1, self._history_tab, _("History")), False)
        self.currentChanged.connect(self._count_odds)

    def show_hand(self, hand: Hand, result: Result | None) -> None:
        if self._shown == (hand, result):
            return
        self._shown = hand, result
        self._showdowns = page.showdowns(hand, result)
        self._lit.offer({"": _("Light up a winning hand…")} | {words: words for words in self._showdowns})
        self._lit.setVisible(bool(self._showdowns))
        self._draw_table()
        self._rules.show_sections(page.consent_and_rules(hand, result))
        self._divisions.show_sections(page.divisions(hand, result))
        self._count_odds()

    def show_no_hand(self) -> None:
        for each in self._of_the_hand.values():
            self.setTabVisible(self.indexOf(each), False)

    def show_history(self, details: HandDetails, *, versions: bool) -> None:
        self._read_history = partial(details.history, versions=versions)
        self.setTabVisible(self.indexOf(self._history_tab), True)
        self._draw_history()

    def _draw_history(self) -> None:
        if self._read_history:
            self._history.show_sections(self._read_history(digests=self._digests.isChecked()))

    def _draw_table(self) -> None:
        if self._shown:
            self._picture.show_hand(*self._shown, self._showdowns.get(self._lit.answer))

    def _count_odds(self) -> None:
        """Waits until their tab is in view, since most hands are opened for something else."""
        if self._shown and self._shown != self._counted and self.currentWidget() is self._odds.parentWidget():
            from runtwice.ui.floor.widgets.odds import odds_panel  # it loads numpy

            self._counted = self._shown
            self._odds.replace(odds_panel(*self._shown))


class PayoutsView(QWidget):
    """Who gets what, with notes under it. They scroll apart, so that no note can push the figures out of sight."""

    def __init__(self) -> None:
        super().__init__()
        self.notes, self._figures = NotesView(_("Payouts"), narrow=True), Scrolling()
        self._figures.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._said: object = None
        fill(self, sharing(column(self._figures, self.notes, spacing=6), 3, 1))

    def show_payouts(self, lines: Sequence[ComparisonRow], notes: Sequence[Note], *, afresh: bool = True) -> None:
        """Unless `afresh`, it is drawn again only if its words have changed, so that no tap on a button is lost."""
        said = lines, [replace(note, actions=()) for note in notes]
        if afresh or said != self._said:
            self._said = said
            self._figures.setVisible(bool(lines))
            if lines:
                self._figures.replace(figures := holding(panel(_grid_of(lines))))
                self._figures.setMaximumHeight(figures.sizeHint().height())
            self.notes.show_sections([Section("", notes)])


def _grid_of(lines: Sequence[ComparisonRow]) -> QGridLayout:
    """The columns that have a heading. Long figures and many seats are set smaller, so that they fit."""
    used = [place for place, name in enumerate(lines[0]) if name or not place]
    is_large = len(lines) < _MANY_LINES and all(len(line.after) < _LONG_FIGURE for line in lines[1:])
    roles: tuple[LabelRole, ...] = ("", "muted", "heading", "heading") if is_large else ("", "muted", "", "")
    grid = figure_grid(([line[place] for place in used] for line in lines), [roles[place] for place in used])
    grid.setColumnStretch(0, 2)
    grid.setVerticalSpacing(10 if is_large else 4)
    return grid
