"""Fields in a grid, each under its caption."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from runtwice.core.cards import Card
from runtwice.output.form import Answers, Ask, Field
from runtwice.ui.kit.widgets.basics import OneLine, fill, holding
from runtwice.ui.kit.widgets.card_box import CardBox
from runtwice.ui.kit.widgets.inputs import Control, control_for


class FormView(QWidget):
    """This widget lays out fields, and holds their answers."""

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
        """A field that has been here before keeps its answer, and the focus."""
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
        """On the first field, unless one is named."""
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
