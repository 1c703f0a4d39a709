"""A form on the screen: its fields in a grid, and the dialog round them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget
from shiboken6 import isValid

from runtwice.background import ignore
from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Answers, Ask, Field, Form, Remark
from runtwice.ui.kit.widgets.basics import Banner, OneLine, Scrolling, button, column, fill, holding, retitle, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.inputs import CardBox, Control, control_for, letter_pad, number_pad
from runtwice.ui.kit.widgets.tasks import Task

_WIDTHS = {1: 560, 2: 680, 3: 820, 4: 940}  # by the number of columns
_PAD = QSize(226, 200)
_WITHOUT_LETTERS = (Ask.HEADING, Ask.AMOUNT, Ask.PIN, Ask.CHOICE, Ask.TICK)
_TRIM = QSize(40, 136)  # the margins, the title and the buttons
_LETTERS = QSize(820, 154)  # the least width with the letters, and the height that they add


class FormView(QWidget):
    """A grid of fields, which holds their answers."""

    changed = Signal()

    def __init__(self, fields: Sequence[Field] = (), columns: int = 1) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self._cells: dict[str, QWidget] = {}
        self._placed: list[str] = []
        self._columns = columns
        self._grid = QGridLayout()
        fill(self, self._grid)
        self._grid.setSpacing(8)
        for place in range(columns):
            self._grid.setColumnStretch(place, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.show_fields(fields)

    @property
    def answers(self) -> Answers:
        return Answers({key: control.get() for key, control in self.controls.items()})

    @property
    def touched(self) -> bool:
        answers = self.answers
        return any(answers[field.key] != field.value for field in self.fields)

    def show_fields(self, fields: Sequence[Field]) -> None:
        """Shows the fields whose conditions hold. One that was shown before keeps its answer and the focus."""
        self.fields = fields
        for field in fields:
            if field.key not in self._cells:
                self._cells[field.key] = self._cell(field)
        answers = self.answers
        shown = [each for each in fields if each.when is None or answers[each.when[0]] in each.when[1:]]
        if [each.key for each in shown] != self._placed:
            self._place(shown)

    def fill(self, answers: Mapping[str, str]) -> None:
        self.blockSignals(True)
        for key in answers.keys() & self.controls.keys():
            self.controls[key].set(answers[key])
        self.blockSignals(False)
        self.changed.emit()

    def start_again(self, fields: Sequence[Field]) -> None:
        """Forgets every answer, those of fields that are out of sight too."""
        self._place([])
        for cell in self._cells.values():
            cell.deleteLater()
        self._cells, self.controls = {}, {}
        self.show_fields(fields)
        self.changed.emit()

    def focus(self, key: str | None = None) -> None:
        """Puts the focus on the named field, or else on the first."""
        found = [each for each in self._placed if each in self.controls and key in (None, each)]
        if found:
            self.controls[found[0]].widget.setFocus()

    def _cell(self, field: Field) -> QWidget:
        if field.ask is Ask.HEADING:
            cell: QWidget = OneLine(field.caption, "heading")
            cell.setMinimumHeight(32)
        else:
            control = self.controls[field.key] = control_for(field, self._cards_used)
            control.changed.connect(self._answered)
            caption = [] if field.ask is Ask.TICK else [OneLine(field.caption, "caption")]
            cell = holding(*caption, control.widget, spacing=2)
        cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # so that columns are equal
        cell.setParent(self)
        cell.hide()
        return cell

    def _place(self, shown: Sequence[Field]) -> None:
        keys = [each.key for each in shown]
        for key in self._placed:
            self._grid.removeWidget(self._cells[key])
            self._cells[key].setVisible(key in keys)
        self._placed = keys
        line = place = 0
        for field in shown:
            span = self._columns if field.ask is Ask.HEADING else min(field.span, self._columns)
            if place + span > self._columns:
                line, place = line + 1, 0
            self._grid.addWidget(self._cells[field.key], line, place, 1, span, Qt.AlignmentFlag.AlignBottom)
            self._cells[field.key].show()
            place += span
        for one, next_one in pairwise(self.controls[key].widget for key in keys if key in self.controls):
            self.setTabOrder(one, next_one)

    def _answered(self) -> None:
        self.show_fields(self.fields)
        self.changed.emit()

    def _cards_used(self) -> list[Card]:
        return [card for box in self.findChildren(CardBox) if box.isVisible() for card in box.cards]


class FormDialog(Dialog):
    """A form in a dialog, which stays open with all that was typed until the form is accepted."""

    def __init__(
        self, parent: QWidget, form: Form, done: Callable[[Any], object] = ignore, *, shows_letters: bool = False
    ) -> None:
        super().__init__(parent, form.title)
        needs_letters = any(each.ask not in _WITHOUT_LETTERS for each in form.fields)
        self._form, self._done, self.shows_letters = form, done, shows_letters and needs_letters
        self._view, self.problem, intro = FormView(form.fields, form.columns), Banner(), Banner()
        self._view.changed.connect(self._show_remark)
        self.fields = {key: control.widget for key, control in self._view.controls.items()}
        self._pins = self._boxes_for(Ask.PIN)
        self._amounts = self._boxes_for(Ask.AMOUNT) if shows_letters else []  # the pad takes the letters' place
        self._cancel = button(form.dismiss or _("Cancel"), self.reject)
        self.go = button(form.action, self._submit, "danger" if form.grave else "primary")
        self.go.setDefault(not form.grave)
        self._content = holding(intro, self._view, None)
        intro.say(Remark(form.intro, form.intro_tone))
        self._scrolling = Scrolling(self._content)
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pad = _PAD if (self._pins or self._amounts) and not self.shows_letters else QSize(0, 0)
        self._is_placed = False
        self._lay_out()
        self._show_remark()
        self._view.focus()
        if len(form.fields) == 1 and isinstance(only := self.focusWidget(), QLineEdit):
            only.selectAll()

    def reject(self) -> None:
        if self._cancel.isEnabled():
            super().reject()

    def _boxes_for(self, ask: Ask) -> list[QLineEdit]:
        return [self._view.findChildren(QLineEdit, each.key)[0] for each in self._form.fields if each.ask is ask]

    def _lay_out(self) -> None:
        top = row(self._scrolling, spacing=16)
        if self._pad.width():
            (pad := number_pad(*self._pins, *self._amounts, point=bool(self._amounts))).setFixedWidth(_PAD.width() - 16)
            top.addLayout(column(pad, None))

            def follow_the_pins() -> None:
                """Hides the number pad while no PIN is asked for, or it would seem to be for an amount."""
                pad.setVisible(any(box.isVisibleTo(self._view) for box in (*self._pins, *self._amounts)))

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
        self.problem.say(self._form.remark_on(self._view.answers))
        self._make_room()

    def _make_room(self) -> None:
        """Grows to show the whole form, as far as the window behind it allows. Its keys stay under the finger."""
        behind, pad, trim = (self.parentWidget() or self).window(), self._pad, _TRIM * self.scale
        while isinstance(behind, Dialog) and (further := behind.parentWidget()):
            behind = further.window()
        letters = _LETTERS * self.scale if self.shows_letters else QSize(0, 0)
        width = max(round(_WIDTHS[self._form.columns] * self.scale) + pad.width() // 2, letters.width())
        width = min(width, max(behind.width(), self.minimumSizeHint().width()))
        inside = width - trim.width()
        self._view.updateGeometry()  # a field may just have come or gone
        # Room for a scroll bar too, or one that shows for a moment makes the words wrap, and then has to stay.
        beside = pad.width() + self._scrolling.verticalScrollBar().sizeHint().width()
        form = max(self._view.sizeHint().height(), self._content.heightForWidth(inside - beside), pad.height())
        problem = self.problem.heightForWidth(inside) + round(12 * self.scale) if self.problem.text() else 0
        height = min(form + problem + trim.height() + letters.height(), behind.height() - 30)
        box, room = QRect(0, 0, width, max(height, self.minimumSizeHint().height())), behind.geometry()
        box.moveCenter(room.center())
        if self._is_placed:
            top = self.geometry().top() + (self.height() - box.height() if self.shows_letters else 0)
            box.moveTo(self.geometry().left(), max(room.top(), min(top, room.bottom() - box.height())))
        self._is_placed = True
        self.setGeometry(box)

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
        """Disables the form and Cancel while it is submitted, since a write that has started cannot be called back."""
        retitle(self.go, _("Waiting for the ledger…") if busy else self._form.action)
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
        self._make_room()
        self._view.focus()
        self._view.focus(where)
        if focused := self.focusWidget():
            self._scrolling.ensureWidgetVisible(focused)
