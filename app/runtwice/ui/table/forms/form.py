"""A dialog of fields over an on-screen keyboard. It stays open until what it asked for has worked."""

from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import LONGEST_TEXT, text
from runtwice.ui.kit.widgets.basics import Part, breakable, button, column, label, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.keypads import LetterPad
from runtwice.ui.table.paperwork import Outcome


class Form(Dialog):
    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent, title)
        self.fields: dict[str, QWidget] = {}
        self.problem = label(role="bad", wrap=True)
        self.problem.hide()
        self.go = button(action, self._try, "primary")
        self.go.setDefault(True)
        self._closed = False
        self.finished.connect(self._close)

    def captioned(self, key: str, caption: str, field: QWidget) -> QLayout:
        self.fields[key] = field
        field.setAccessibleName(caption)
        return column(label(caption, "caption"), field, spacing=2)

    def show_form(self, *parts: Part) -> None:
        actions = column(None, button(_("Cancel"), self.reject), self.go)
        actions.addStrut(round(130 * self.scale))
        keys = row(LetterPad(), actions, spacing=16)
        keys.setStretch(0, 1)
        self.present(*parts, self.problem, keys)
        next(iter(self.fields.values())).setFocus()

    def submit(self) -> None:
        """Raises, or calls `outcome` sooner or later."""
        raise NotImplementedError

    def outcome(self, error: RunTwiceError | None) -> None:
        if self._closed:
            return
        if error is None:
            self.accept()
            return
        self.go.setEnabled(True)
        first = error.problems[0]
        field = self.fields.get(first.where.partition("[")[0])
        self.problem.setText(breakable(f"{field.accessibleName()}: {first.message}" if field else first.message))
        self.problem.show()
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        if field:
            field.setFocus()

    def _try(self) -> None:
        self.go.setEnabled(False)
        try:
            self.submit()
        except RunTwiceError as error:
            self.outcome(error)

    def _close(self) -> None:
        self._closed = True


def line(words: str = "", example: str = "") -> QLineEdit:
    return QLineEdit(words, maxLength=LONGEST_TEXT, placeholderText=example)


class TextForm(Form):
    """One line: a name or a note."""

    def __init__(
        self, parent: QWidget, title: str, caption: str, words: str, action: str, send: Callable[[str, Outcome], object]
    ) -> None:
        super().__init__(parent, title, action)
        self._line, self._send = line(words), send
        self.show_form(self.captioned("text", caption, self._line))
        self._line.selectAll()

    def submit(self) -> None:
        self._send(text(self._line.text()), self.outcome)
