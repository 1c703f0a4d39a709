"""Sections of notes, drawn as cards."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from runtwice.output.notes import Note, NoteAction, Section
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.basics import (
    LabelRole,
    OneLine,
    Part,
    Scrolling,
    breakable,
    button,
    column,
    holding,
    label,
    paragraph,
    row,
    sharing,
)
from runtwice.ui.kit.widgets.cards import CardRow
from runtwice.ui.kit.widgets.fitting import draw_box, smooth_painter

READS_ONLY = "reads_only"  # inside a widget with this property, notes lose the buttons that change things

_LONGEST_CAPTION, _WIDEST_CAPTION = 20, 200  # in letters, and in pixels
_LONGEST_LARGE_FIGURE = 10


class NoteCard(QWidget):
    def __init__(
        self, note: Note, pressed: Callable[[NoteAction], object] | None = None, actions_in_a_row: int = 2
    ) -> None:
        super().__init__()
        self._tone = note.tone
        said: list[tuple[str, LabelRole]] = [(note.heading, "heading"), (note.text, ""), (note.detail, "muted")]
        lines = column(*(paragraph(words, role) for words, role in said if words), spacing=2)
        top = sharing(row(lines, spacing=12), 1)
        if note.cards:
            top.addWidget(CardRow(note.cards, 48))
        if note.figure:
            top.addWidget(label(note.figure, "amount" if len(note.figure) <= _LONGEST_LARGE_FIGURE else "heading"))
        layout = column(top)
        if note.facts:
            layout.addLayout(facts_grid(note.facts))
        if note.actions and pressed:
            layout.addLayout(_buttons(note.actions, pressed, actions_in_a_row))
        layout.setContentsMargins(14, 10, 14, 10)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        foreground, fill = (None, theme.current().panel) if self._tone is Tone.PLAIN else tone_colours(self._tone)
        with smooth_painter(self) as painter:
            draw_box(painter, QRectF(self.rect()), 10, fill, foreground, 1.5)


def facts_grid(facts: Sequence[tuple[str, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(1, 1)
    for line, (name, words) in enumerate(facts):
        caption = label(breakable(name), "muted", wrap=len(name) > _LONGEST_CAPTION)
        if caption.wordWrap():
            caption.setMaximumWidth(_WIDEST_CAPTION)
        grid.addWidget(caption, line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(paragraph(words), line, 1)
    return grid


def _buttons(actions: Sequence[NoteAction], pressed: Callable[[NoteAction], object], in_a_row: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(8)
    for place, action in enumerate(actions):
        made = button(action.words, partial(pressed, action), "primary" if action.leading else "")
        grid.addWidget(made, *divmod(place, in_a_row))
    if in_a_row > 2:
        grid.setColumnStretch(in_a_row, 1)
    return grid


class NotesView(Scrolling):
    """A scrolling column of notes under their sections' titles."""

    pressed = Signal(object)  # a NoteAction

    def __init__(self, name: str, *, narrow: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._actions_in_a_row = 2 if narrow else 3

    def show_sections(self, sections: Iterable[Section]) -> None:
        parts: list[Part] = []
        for section in sections:
            if section.title and section.notes:
                title = row(OneLine(section.title.upper(), "caption"), None, label(section.figure, "caption"))
                title.setContentsMargins(4, 8, 4, 0)
                parts.append(title)
            parts += [
                NoteCard(self._offered(note), self.pressed.emit, self._actions_in_a_row) for note in section.notes
            ]
        self.replace(holding(*parts, None, spacing=6))

    def _offered(self, note: Note) -> Note:
        holder: QWidget | None = self
        while holder and not holder.property(READS_ONLY):
            holder = holder.parentWidget()
        return replace(note, actions=[each for each in note.actions if not each.changes_something]) if holder else note
