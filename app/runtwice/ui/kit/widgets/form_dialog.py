"""A form in a dialog."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QWidget
from shiboken6 import isValid

from runtwice.background import ignore
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Ask, Form, Remark
from runtwice.ui.kit.widgets.basics import Banner, Scrolling, button, column, holding, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.keypads import letter_pad, number_pad
from runtwice.ui.kit.widgets.tasks import Task

_WIDTHS = {1: 560, 2: 680, 3: 820, 4: 940}  # by the number of columns
_PAD = QSize(226, 200)
_TRIM = QSize(40, 136)  # the margins, the title and the buttons
_LETTERS = QSize(820, 154)  # the least width with the letters, and the height that they add


class FormDialog(Dialog):
    """This dialog stays open, with all that was typed, until its form is accepted."""

    def __init__(
        self, parent: QWidget, form: Form, done: Callable[[Any], object] = ignore, *, shows_letters: bool = False
    ) -> None:
        super().__init__(parent, form.title)
        self._form, self._done, self.shows_letters = form, done, shows_letters and bool(form.fields)
        self._view, self.problem, intro = FormView(form.fields, form.columns), Banner(), Banner()
        self._view.changed.connect(self._show_remark)
        self.fields = {key: control.widget for key, control in self._view.controls.items()}
        self._pins = [self._view.findChildren(QLineEdit, each.key)[0] for each in form.fields if each.ask is Ask.PIN]
        self._cancel = button(form.dismiss or _("Cancel"), self.reject)
        self.go = button(form.action, self._submit, "danger" if form.grave else "primary")
        self.go.setDefault(not form.grave)
        self._content = holding(intro, self._view, None)
        intro.say(Remark(form.intro, form.intro_tone))
        self._scrolling = Scrolling(self._content)
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pad = _PAD if self._pins and not shows_letters else QSize(0, 0)
        self._lay_out()
        self._show_remark()
        self._view.focus()
        if len(form.fields) == 1 and isinstance(only := self.focusWidget(), QLineEdit):
            only.selectAll()

    def reject(self) -> None:
        if self._cancel.isEnabled():
            super().reject()

    def _lay_out(self) -> None:
        top = row(self._scrolling, spacing=16)
        if self._pad.width():
            (pad := number_pad(*self._pins, point=False)).setFixedWidth(_PAD.width() - 16)
            top.addLayout(column(pad, None))

            def follow_the_pins() -> None:
                """With no PIN in sight, the pad would seem to be for an amount."""
                pad.setVisible(any(pin.isVisibleTo(self._view) for pin in self._pins))

            self._view.changed.connect(follow_the_pins)
            pad.setParent(self)
            follow_the_pins()
        if self.shows_letters:
            (actions := column(None, self._cancel, self.go)).addStrut(round(120 * self.scale))
            (bottom := row(letter_pad(), actions, spacing=16)).setStretch(0, 1)
        else:
            bottom = row(None, self._cancel, self.go)
        self.present(top, self.problem, bottom)

    def _show_remark(self) -> None:
        self.problem.say(self._form.remark(self._view.answers))
        self._fit()

    def _fit(self) -> None:
        """Grows to show the whole form, as far as the window behind it allows."""
        behind, pad, trim = (self.parentWidget() or self).window(), self._pad, _TRIM * self.scale
        while isinstance(behind, Dialog) and (further := behind.parentWidget()):
            behind = further.window()
        letters = _LETTERS * self.scale * int(self.shows_letters)
        width = max(round(_WIDTHS[self._form.columns] * self.scale) + pad.width() // 2, letters.width())
        width = min(width, max(behind.width(), self.minimumSizeHint().width()))
        inside = width - trim.width()
        self._view.updateGeometry()  # a field may just have come or gone
        form = max(self._view.sizeHint().height(), self._content.heightForWidth(inside - pad.width()), pad.height())
        problem = self.problem.heightForWidth(inside) + round(12 * self.scale) if self.problem.text() else 0
        self.resize(width, min(form + problem + trim.height() + letters.height(), behind.height() - 30))
        self.move(behind.geometry().center() - self.rect().center())

    def _submit(self) -> None:
        form, answers = self._form, self._view.answers
        if form.send is None:
            self._set_busy(True)
            Task(self).start(lambda: form.submit(answers), self._submitted, self._reply)
            return
        self.go.setEnabled(False)  # but it can still be cancelled: a dealer never waits
        try:
            read = form.submit(answers)
            self._clear_pins()
            form.send(read, self._reply)
        except RunTwiceError as error:
            self._reply(error)

    def _set_busy(self, busy: bool) -> None:
        """A write that has started cannot be called back."""
        self.go.setText(_("Waiting for the ledger…") if busy else self._form.action)
        for each in (self._view, self._cancel, self.go):
            each.setEnabled(not busy)

    def _clear_pins(self) -> None:
        for pin in self._pins:
            pin.clear()

    def _submitted(self, outcome: object) -> None:
        self.accept()
        self._done(outcome)

    def _reply(self, error: RunTwiceError | None) -> None:
        if not isValid(self):
            return
        if error is None:
            self.accept()
            return
        self._set_busy(False)
        if (where := error.problems[0].where.partition("[")[0]).endswith("pin"):
            self._clear_pins()
        self.problem.say_error(error, self._form.fields)
        self._fit()
        self._view.focus()
        self._view.focus(where)
        if focused := self.focusWidget():
            self._scrolling.ensureWidgetVisible(focused)
