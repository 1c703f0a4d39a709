"""What the lobby and the table both have."""

from PySide6.QtWidgets import QPushButton, QVBoxLayout

from runtwice.core.cards import read_cards
from runtwice.core.language import _
from runtwice.runout.screens import words
from runtwice.ui.kit.widgets.app import switch_theme
from runtwice.ui.kit.widgets.basics import button, column, label, row
from runtwice.ui.kit.widgets.cards import CardRow


def rules_column() -> QVBoxLayout:
    rules = [
        column(label(title, "heading"), label(rule, "muted", wrap=True), spacing=2) for title, rule in words.rules()
    ]
    return column(*rules, spacing=16)


def rankings_column() -> QVBoxLayout:
    lines = []
    for name, example in words.rankings():
        (cards := CardRow(height=33)).set_cards(read_cards(example))
        lines.append(row(label(name), None, cards))
    ties = label(_("Between hands of one kind, the higher cards win, and then the kicker."), "muted", wrap=True)
    return column(label(_("Hands, best first"), "heading"), *lines, ties, spacing=4)


def theme_button() -> QPushButton:
    """The choice is not remembered: the dealer's screen may be on the same machine."""
    return button(_("Light or dark"), lambda: switch_theme(remember=False))


def big_button(text: str) -> QPushButton:
    made = button(text, role="primary")
    made.setStyleSheet("min-height: 54px; font-size: 19px; border-radius: 12px;")
    return made
