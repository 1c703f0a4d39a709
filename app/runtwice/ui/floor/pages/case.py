"""The pages on which a supervisor decides: a dispute's case, and a correction."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QPushButton, QTabWidget, QWidget

from runtwice.books.proposal import as_shown
from runtwice.books.record import HandRecord, Status
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.hand_form import COLUMNS
from runtwice.features.corrections.what_if import WhatIf, WhatIfMode, WhatIfResult
from runtwice.features.disputes.case import (
    Case,
    Chosen,
    Prompt,
    Remedy,
    Step,
    Submit,
    chips_to_move,
    hearing,
    payouts_of,
    read_case,
)
from runtwice.features.hands.page import HandDetails
from runtwice.features.session import Session
from runtwice.output.form import Answers, Form, Remark
from runtwice.output.notes import Note, NoteAction, Printout
from runtwice.output.terms import status_name
from runtwice.output.text import Tone
from runtwice.ui.felt.window import show_players
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.widgets.hand_view import HandTabs, PayoutsView
from runtwice.ui.kit.widgets.basics import (
    Banner,
    OneLine,
    Scrolling,
    button,
    column,
    empty,
    fill,
    form_tab,
    holding,
    label,
    retitle,
    row,
    sharing,
    side_by_side,
    tab,
)
from runtwice.ui.kit.widgets.forms import FormView
from runtwice.ui.kit.widgets.note_view import NoteCard
from runtwice.ui.kit.widgets.tasks import Task


class CasePage(Page):
    """One dispute, with one step in view beside the payouts. Without a `dispute`, it is the hand's most pressing."""

    live = True

    def __init__(self, session: Session, hand: str, dispute: str = "") -> None:
        super().__init__(session)
        self._hand, self._dispute = hand, dispute
        self.case: Case | None = None
        self._step: Step | None = None  # where the supervisor has turned to, away from the next step
        self._chosen: Chosen | None = None
        self._shown: HandRecord | None = None
        self._is_writing = False
        self._title, self._subtitle = OneLine("", "heading"), OneLine("", "muted")
        self._steps = {step: button(_(step.value), partial(self._turn_to, step), "page") for step in Step}
        self._asking, self._payouts, self.tabs = _StepView(), PayoutsView(), HandTabs()
        self._asking.pressed.connect(self.carry_out)
        self._payouts.notes.pressed.connect(self.carry_out)
        self.first_focus = self._asking
        self.tabs.insertTab(0, tab(row(*self._steps.values(), None, spacing=4), self._asking), _("The case"))
        self.tabs.setCurrentIndex(0)
        self._to_the_hand = button(_("Open the hand"), lambda: self.open_hand(self._hand))
        self._players = button(_("Show the player"), lambda: self._shown and show_players(self, self._shown))
        top = self.back_bar(column(self._title, self._subtitle, spacing=0), self._players, self._to_the_hand)
        self.lay_out(top, side_by_side(self.tabs, self._payouts))
        self._show_steps(Step.HEAR, set(), set())
        for each in (self._players, self._to_the_hand):
            each.hide()

    @classmethod
    def for_a_complaint(cls, session: Session, record: HandRecord | None = None) -> "CasePage":
        """A case that is not open yet, about this hand or about none."""
        page = cls(session, "")
        page._title.setText(_("A new case"))
        page._show_steps(Step.HEAR, set(), {Step.HEAR})
        page._asking.ask(hearing(session, record))
        if record:
            page._show_hand(record)
            page._payouts.show_payouts(*payouts_of(record))
        else:
            page.tabs.show_no_hand()
            advice = _("If a dealer entered the hand, go back and open the dispute on it, so that it can be corrected.")
            page._payouts.show_payouts([], [Note(status_name(Status.NO_HAND), advice)])
        return page

    def refresh(self) -> None:
        if self._hand and not self._is_writing:
            self.load(partial(read_case, self.session, self._hand, self._dispute), self._show)

    def has_unsaved_work(self) -> bool:
        return self._asking.has_typing

    def leave(self) -> None:
        if not self._is_writing:  # or nobody would see a refusal, or be told which chips to move
            super().leave()

    def carry_out(self, action: NoteAction) -> None:
        match target := action.target:
            case Step():
                self._turn_to(target)
            case Remedy.CORRECT if self.case:
                uses = self._choose_correction if self.case.dispute.is_open else None
                self._ask()  # the tap has checked its button, though nothing is chosen yet
                self.opened.emit(CorrectionPage(self.session, self.case.record, uses))
            case Remedy() if self.case:
                self._choose(self.case.choose(target))
            case Submit():
                self._submit(target)
            case _:
                super().carry_out(action)

    def _show(self, case: Case) -> None:
        old, self.case, self._dispute = self.case, case, case.dispute.id
        if old and (old.record.entries, old.patron, old.barred) == (case.record.entries, case.patron, case.barred):
            self._payouts.show_payouts(*case.beside(self._chosen), afresh=False)  # the countdowns run on
            return
        if old and (old.record.current.entry, old.record.held) != (case.record.current.entry, case.record.held):
            self._chosen = None  # it was chosen for other figures
        if old and old.dispute.is_open != case.dispute.is_open:
            self._step = self._chosen = None
            self._asking.announce("")
        self._title.setText(case.title)
        self._to_the_hand.setVisible(case.record.status is not Status.NO_HAND)
        self._show_hand(case.record)
        self._ask()

    def _show_hand(self, record: HandRecord) -> None:
        self._shown, details = record, HandDetails(self.session, record)
        self._players.setVisible(record.status is not Status.NO_HAND)
        self._subtitle.setText(details.subtitle)
        self.tabs.show_history(details, versions=False)
        if record.status is Status.NO_HAND:
            self.tabs.show_no_hand()
        else:
            self.tabs.show_hand(*as_shown(record, record.current))

    def _ask(self) -> None:
        if case := self.case:
            step = self._step if self._step in case.within_reach else case.next_step
            prompt = case.prompt(step, self._chosen)
            self._show_steps(step, case.done, case.within_reach)
            self._asking.ask(_only_to_read(prompt) if self.session.reads_only else prompt)
            self._payouts.show_payouts(*case.beside(self._chosen))

    def _show_steps(self, shown: Step, done: set[Step], within_reach: set[Step]) -> None:
        for number, (step, each) in enumerate(self._steps.items(), 1):
            retitle(each, f"{'✓' if step in done else number}  {_(step.value)}")
            each.setChecked(step is shown)
            each.setEnabled(step in within_reach)

    def _turn_to(self, step: Step) -> None:
        self._step = step
        if step is not Step.DECIDE:
            self._chosen = None
        self._steps[step].setChecked(True)  # a tap on the step in view has unchecked its button
        self._asking.announce("")
        self._ask()

    def _choose(self, chosen: Chosen) -> None:
        self._chosen = chosen
        self._ask()

    def _choose_correction(self, tried: WhatIfResult) -> None:
        self._choose(Chosen(Remedy.CORRECT, tried))

    def _submit(self, submit: Submit) -> None:
        self.stop_loading()
        self._is_writing = True
        self._asking.start_waiting()
        act = partial(submit.act, self._asking.answers)
        Task(self).start(act, partial(self._submitted, self._shown), self._refused)

    def _refused(self, error: RunTwiceError) -> None:
        self._is_writing = False
        self._asking.say_error(error)

    def _submitted(self, before: HandRecord | None, outcome: HandRecord | Form) -> None:
        self._is_writing = False
        if isinstance(outcome, Form):
            self._ask()
            self.ask(outcome, partial(self._submitted, before))
            return
        self._asking.finish(chips_to_move(before, outcome) if before else "")
        self._hand, self._dispute = outcome.id, self._dispute or outcome.disputes[-1].id
        self.case = self._step = self._chosen = None
        self.refresh()


def _only_to_read(prompt: Prompt) -> Prompt:
    buttons = [each for each in prompt.buttons if isinstance(each.target, Printout)]
    return Prompt(prompt.notes, buttons=buttons)


class _StepView(QWidget):
    """What one step says and asks, with its buttons in sight below. What is typed outlasts a turn to another step."""

    pressed = Signal(object)  # a NoteAction

    def __init__(self) -> None:
        super().__init__()
        self._prompt = Prompt()
        self._typed: dict[tuple[str, str], str] = {}  # by each field's key and caption
        self._news, self._above, self._buttons = column(), column(), column()
        self._form, self._remark, bottom = FormView(columns=2), Banner(), holding(self._buttons)
        self._form.changed.connect(self._answered)
        self._scrolling = Scrolling(holding(self._above, self._form, None, spacing=8))
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        fill(self, sharing(column(self._news, self._scrolling, self._remark, bottom), 0, 1))
        # The next step's button comes where the last one was, and must not take the second half of a double tap.
        self._bottom, self._pause = bottom, QTimer(self, singleShot=True)
        self._pause.timeout.connect(partial(bottom.setEnabled, True))

    @property
    def answers(self) -> Answers:
        return self._form.answers

    @property
    def has_typing(self) -> bool:
        return self.isEnabled() and self._form.touched

    def ask(self, prompt: Prompt) -> None:
        self._prompt = prompt
        asked = [(each.key, each.caption) for each in prompt.fields]
        typed = {key: self._typed[key, caption] for key, caption in asked if (key, caption) in self._typed}
        empty(self._above)
        for note in prompt.notes:
            self._above.addWidget(NoteCard(note, self.pressed.emit, 3))
        if prompt.remedies:
            remedies, across = QGridLayout(), 3 if len(prompt.remedies) > 4 else 4
            remedies.setSpacing(8)
            for place, remedy in enumerate(prompt.remedies):
                remedies.addWidget(self._remedy_button(remedy), *divmod(place, across))
            self._above.addWidget(holding(label(_("Your decision"), "caption"), remedies, spacing=2))
        empty(self._buttons)
        self._buttons.addWidget(holding(row(None, *map(self._button, prompt.buttons))))
        self._form.start_again(prompt.fields)
        self._form.fill(typed)
        self._form.show_fields(prompt.fields)
        self.setEnabled(True)
        if self.isVisible():
            self.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._form.focus()

    def start_waiting(self) -> None:
        for each in (self, self._bottom):
            each.setEnabled(False)
        self._remark.say(Remark(_("Waiting for the ledger…")))
        self._pause.start(QApplication.doubleClickInterval())

    def say_error(self, error: RunTwiceError) -> None:
        self.setEnabled(True)
        self._remark.say_error(error, self._prompt.fields)
        self._form.focus(error.problems[0].where)
        if focused := self.focusWidget():
            self._scrolling.ensureWidgetVisible(focused)

    def finish(self, news: str) -> None:
        """Forgets the answers of the step that was taken, and takes no more until the next is asked."""
        self.setEnabled(False)
        for field in self._prompt.fields:
            self._typed.pop((field.key, field.caption), None)
        self.announce(news)

    def announce(self, news: str) -> None:
        empty(self._news)
        if news:
            self._news.addWidget(NoteCard(Note(news, tone=Tone.GOOD)))

    def _answered(self) -> None:
        answers = self.answers
        for field in self._prompt.fields:
            self._typed.pop((field.key, field.caption), None)
            if answers[field.key] != field.value:
                self._typed[field.key, field.caption] = answers[field.key]
        self._remark.say(self._prompt.remark(answers))

    def _button(self, action: NoteAction) -> QPushButton:
        made = button(action.words, partial(self.pressed.emit, action), "primary" if action.leading else "")
        made.setEnabled(action.target is not None)
        return made

    def _remedy_button(self, remedy: Remedy) -> QPushButton:
        made = self._button(NoteAction(self._prompt.remedies[remedy], remedy))
        made.setCheckable(True)
        made.setChecked(remedy is self._prompt.chosen)
        return made


class CorrectionPage(Page):
    """Tries a hand another way. It posts that as a correction, or gives it to the case that `uses` it."""

    def __init__(
        self, session: Session, record: HandRecord, uses: Callable[[WhatIfResult], object] | None = None
    ) -> None:
        super().__init__(session)
        self._what_if, self._uses = WhatIf(session, record), uses
        self._forms: list[tuple[WhatIfMode, FormView]] = []
        self.tabs = QTabWidget()
        for mode, name, advice in self._what_if.modes():
            form = FormView(self._what_if.fields(mode, Answers()), COLUMNS if mode is WhatIfMode.CHANGE else 3)
            form.changed.connect(self._work_out)
            self._forms.append((mode, form))
            self.tabs.addTab(form_tab(advice, form), name)
        self.tabs.currentChanged.connect(self._work_out)
        self.first_focus = self.tabs
        self._payouts = PayoutsView()
        self._go_on = button(_("Use this payout") if uses else f"{self._what_if.action}…", self._accept, "primary")
        top = self.back_bar(OneLine(self._what_if.title, "heading"), button(_("Start again"), self._start_again))
        self.lay_out(top, side_by_side(self.tabs, holding(self._payouts, self._go_on, spacing=8)))
        self._work_out()

    def has_unsaved_work(self) -> bool:
        """Only finishing an unpaid hand counts. People try a paid hand another way just to look, and then leave."""
        return not self._what_if.paid and any(form.touched for _mode, form in self._forms)

    def _start_again(self) -> None:
        mode, form = self._forms[self.tabs.currentIndex()]
        form.start_again(self._what_if.fields(mode, Answers()))

    def _work_out(self) -> None:
        mode, form = self._forms[self.tabs.currentIndex()]
        form.show_fields(self._what_if.fields(mode, form.answers))
        self.outcome = outcome = self._what_if.outcome(mode, form.answers)
        self._payouts.show_payouts(outcome.lines, [outcome.note, *outcome.notes])
        self._go_on.setEnabled(outcome.proposal is not None)

    def _accept(self) -> None:
        if self._uses:
            self.left.emit()
            self._uses(self.outcome)
        elif self.outcome.proposal:
            self.ask(self._what_if.posting(self.outcome.proposal), lambda _record: self.left.emit())
