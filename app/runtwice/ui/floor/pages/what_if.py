"""The hand to change at the left, and at the right the old and the new payouts, kept up with every key."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from runtwice.books.record import HandRecord
from runtwice.core.language import _
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.what_if.hand_form import COLUMNS
from runtwice.ui.floor.what_if.presenter import ComparisonRow, WhatIf, WhatIfMode
from runtwice.ui.kit.form import Answers
from runtwice.ui.kit.notes import Note
from runtwice.ui.kit.widgets.basics import (
    LabelRole,
    OneLine,
    Scrolling,
    boxed,
    button,
    column,
    form_tab,
    label,
    panel,
    row,
    side_by_side,
)
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.note_view import NoteCard


class WhatIfPage(Page):
    def __init__(self, session: Session, record: HandRecord) -> None:
        super().__init__(session)
        self._what_if = WhatIf(session, record)
        self._forms: list[tuple[WhatIfMode, FormView]] = []
        self.tabs = QTabWidget()
        for mode, name, advice in self._what_if.modes():
            form = FormView(self._what_if.fields(mode, Answers()), COLUMNS if mode is WhatIfMode.CHANGE else 3)
            form.changed.connect(self._work_out)
            self._forms.append((mode, form))
            self.tabs.addTab(form_tab(advice, form), name)
        self.tabs.currentChanged.connect(self._work_out)
        self.first_focus = self.tabs

        self._result = Scrolling()
        self._post = button(f"{self._what_if.action}…", self._ask_to_post, "primary")
        top = row(self.back_button(), OneLine(self._what_if.title, "heading"), None, spacing=10)
        top.addWidget(button(_("Start again"), self._start_again))
        self.lay_out(top, side_by_side(self.tabs, boxed(column(self._result, self._post))))
        self._work_out()

    def has_unsaved_work(self) -> bool:
        """Trying a paid hand another way, and leaving, is what the page is for."""
        return not self._what_if.paid and any(form.touched for _mode, form in self._forms)

    def _start_again(self) -> None:
        mode, form = self._forms[self.tabs.currentIndex()]
        form.start_again(self._what_if.fields(mode, Answers()))

    def _work_out(self) -> None:
        mode, form = self._forms[self.tabs.currentIndex()]
        form.show_fields(self._what_if.fields(mode, form.answers))
        self.outcome = outcome = self._what_if.outcome(mode, form.answers)
        table = [_comparison(outcome.lines)] if outcome.lines else []
        debts = [NoteCard(Note(debt, tone="warn" if outcome.owing else "")) for debt in outcome.debts]
        self._result.replace(boxed(column(NoteCard(outcome.note), *table, *debts, None, spacing=6)))
        self._post.setEnabled(outcome.proposal is not None)

    def _ask_to_post(self) -> None:
        if self.outcome.proposal:
            self.ask(self._what_if.posting(self.outcome.proposal), lambda _record: self.left.emit())


def _comparison(lines: Sequence[ComparisonRow]) -> QWidget:
    grid = QGridLayout()
    grid.setVerticalSpacing(10)
    for place, line in enumerate(lines):
        roles: list[LabelRole] = ["", "muted", "heading", "heading"] if place else ["caption"] * len(line)
        for across, (words, role) in enumerate(zip(line, roles, strict=True)):
            side = Qt.AlignmentFlag.AlignRight if across else Qt.AlignmentFlag.AlignLeft
            if words:
                grid.addWidget(label(words, role), place, across, side | Qt.AlignmentFlag.AlignVCenter)
    return panel(grid)
