"""What the lobby and the table both have."""

from PySide6.QtWidgets import QPushButton, QVBoxLayout

from runtwice.core.language import _
from runtwice.runout.screens import words
from runtwice.ui.kit.widgets.app import switch_theme
from runtwice.ui.kit.widgets.basics import button, column, label


def rules_column() -> QVBoxLayout:
    rules = [
        column(label(title, "heading"), label(rule, "muted", wrap=True), spacing=2) for title, rule in words.rules()
    ]
    return column(*rules, spacing=16)


def theme_button() -> QPushButton:
    """The choice is not remembered: the dealer's screen may be on the same machine."""
    return button(_("Light or dark"), lambda: switch_theme(remember=False))


def big_button(text: str) -> QPushButton:
    made = button(text, role="primary")
    made.setStyleSheet("min-height: 54px; font-size: 19px; border-radius: 12px;")
    return made
