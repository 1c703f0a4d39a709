"""The hand to change at the left, and at the right the old and the new payouts, kept up with every key."""

from PySide6.QtWidgets import QTabWidget

from runtwice.books.record import HandRecord
from runtwice.core.language import _
from runtwice.features.corrections.hand_form import COLUMNS
from runtwice.features.corrections.what_if import WhatIf, WhatIfMode
from runtwice.features.session import Session
from runtwice.output.form import Answers
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.kit.widgets.basics import (
    OneLine,
    Scrolling,
    button,
    figure_grid,
    form_tab,
    holding,
    panel,
    side_by_side,
)
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.note_view import NoteCard


class WhatIfPage(Page):
    """This page tries a hand another way, and can post that as a correction."""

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
        top = self.back_bar(OneLine(self._what_if.title, "heading"), button(_("Start again"), self._start_again))
        self.lay_out(top, side_by_side(self.tabs, holding(self._result, self._post, spacing=8)))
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
        table = [panel(figure_grid(outcome.lines, ("", "muted", "heading", "heading")))] if outcome.lines else []
        self._result.replace(holding(NoteCard(outcome.note), *table, *map(NoteCard, outcome.notes), None, spacing=6))
        self._post.setEnabled(outcome.proposal is not None)

    def _ask_to_post(self) -> None:
        if self.outcome.proposal:
            self.ask(self._what_if.posting(self.outcome.proposal), lambda _record: self.left.emit())
