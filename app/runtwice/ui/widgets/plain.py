"""Labels and buttons that show text as it is. Left to itself, Qt reads HTML in a label and & in a button."""

import re
from collections.abc import Callable
from typing import Literal, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

LabelRole: TypeAlias = Literal["", "title", "heading", "amount", "caption", "muted", "good", "warn", "bad"]
ButtonRole: TypeAlias = Literal["", "primary", "alert", "danger"]
Part: TypeAlias = QWidget | QLayout | None  # None is a stretch


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def breakable(words: str) -> str:
    """A label wraps only between words, so a very long one, such as a path, is given places to break."""
    return re.sub(r"\S{40}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", words)


def button(text: str, pressed: Callable[[], object] | None = None, role: ButtonRole = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setAccessibleName(text)
    made.setAutoDefault(False)
    made.setProperty("role", role)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def set_role(widget: QWidget, role: LabelRole | ButtonRole) -> None:
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts, spacing)
    return layout


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, spacing)
    return layout


def panel(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", "panel")
    layout.setContentsMargins(16, 16, 16, 16)
    made.setLayout(layout)
    return made


def _fill(layout: QHBoxLayout | QVBoxLayout, parts: tuple[Part, ...], spacing: int) -> None:
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
