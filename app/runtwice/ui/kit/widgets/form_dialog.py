"""A form in a dialog. If it is refused it stays open, with all that was typed."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ui.kit.form import Ask, Form, Remark, explained
from runtwice.ui.kit.widgets.basics import Banner, Scrolling, boxed, button, column, paragraph, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.number_pad import NumberPad
from runtwice.ui.kit.widgets.tasks import in_background

_WIDTHS = {1: 560, 2: 680, 3: 820}  # by the number of columns
_PAD = QSize(226, 200)
_TRIM = QSize(40, 136)  # the margins, the title and the buttons


class FormDialog(Dialog):
    def __init__(self, parent: QWidget, form: Form, done: Callable[[Any], object]) -> None:
        super().__init__(parent, form.title)
        self._form, self._done, self._busy = form, done, False
        self._view = FormView(form.fields, form.columns)
        self._view.changed.connect(self._show_remark)
        self._banner = Banner()
        self._cancel = button(_("Cancel"), self.reject)
        self._action = button(form.action, self._submit, "danger" if form.grave else "primary")
        self._action.setDefault(not form.grave)
        self._pins = [self._view.findChildren(QLineEdit, each.key)[0] for each in form.fields if each.ask is Ask.PIN]

        intro = [paragraph(form.intro, "muted")] if form.intro else []
        self._content = boxed(column(*intro, self._view, None, spacing=12))
        self._scrolling = Scrolling(self._content)
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.present(
            row(self._scrolling, *self._pad(), spacing=16), self._banner, row(None, self._cancel, self._action)
        )
        self._show_remark()
        self._view.focus()

    def reject(self) -> None:
        if not self._busy:  # a write that has started cannot be called back
            super().reject()

    def _pad(self) -> list[QWidget]:
        if not self._pins:
            return []
        self._number_pad = NumberPad(self._pins[0], point=False)
        self._number_pad.setFixedWidth(_PAD.width() - 16)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._follow_focus)
        return [boxed(column(self._number_pad, None))]

    def _follow_focus(self, _left: QWidget | None, entered: QWidget | None) -> None:
        if isinstance(entered, QLineEdit) and entered in self._pins:
            self._number_pad.field = entered

    def _say(self, remark: Remark) -> None:
        """Then grows to show the whole form, as far as the window behind it allows."""
        self._banner.say(remark)
        behind, pad = (self.parentWidget() or self).window(), _PAD if self._pins else QSize(0, 0)
        width = _WIDTHS[self._form.columns] + pad.width() // 2
        inside = width - _TRIM.width()
        form = self._content.heightForWidth(inside - pad.width())
        height = max(self._view.sizeHint().height(), form, pad.height()) + _TRIM.height()
        if remark.words:
            height += self._banner.heightForWidth(inside) + 12
        self.resize(width, min(height, behind.height() - 30))
        self.move(behind.geometry().center() - self.rect().center())

    def _show_remark(self) -> None:
        self._say(self._form.remark(self._view.answers))

    def _submit(self) -> None:
        submit, answers = self._form.submit, self._view.answers
        self._set_busy(True)
        in_background(self, lambda: submit(answers), self._submitted, self._refused).ended.connect(self._set_busy)

    def _set_busy(self, busy: bool = False) -> None:
        self._busy = busy
        self._action.setText(_("Waiting for the ledger…") if busy else self._form.action)
        for each in (self._view, self._cancel, self._action):
            each.setEnabled(not busy)

    def _submitted(self, outcome: object) -> None:
        self.accept()
        self._done(outcome)

    def _refused(self, error: RunTwiceError) -> None:
        if error.problems[0].where == "pin":
            for pin in self._pins:
                pin.clear()
        self._say(Remark(explained(error, self._form.fields), "bad"))
        self._view.focus()
        self._view.focus(error.problems[0].where)
        if focused := self.focusWidget():
            self._scrolling.ensureWidgetVisible(focused)
