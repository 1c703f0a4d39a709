"""What the lobby and the table both have."""

from PySide6.QtWidgets import QPushButton, QVBoxLayout

from runtwice.core.language import _
from runtwice.runout.screens import words
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.app import apply_theme
from runtwice.ui.kit.widgets.basics import button, column, label


def rules_column() -> QVBoxLayout:
    rules = [
        column(label(title, "heading"), label(rule, "muted", wrap=True), spacing=2) for title, rule in words.rules()
    ]
    return column(*rules, spacing=16)


def theme_button() -> QPushButton:
    """The choice is not remembered: the dealer's screen may be on the same machine."""
    return button(_("Light or dark"), lambda: apply_theme(theme.LIGHT if theme.current() is theme.DARK else theme.DARK))


def big_button(text: str) -> QPushButton:
    made = button(text, role="primary")
    made.setStyleSheet("min-height: 54px; font-size: 19px; border-radius: 12px;")
    return made


def retitle(target: QPushButton, text: str, key: str = "") -> None:
    """`text` may hold a player's name, in which & is only &."""
    target.setText(text.replace("&", "&&") + key)
    target.setAccessibleName(text)
