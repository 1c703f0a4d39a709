"""The theme as Qt wants it, for ordinary forms, lists, tabs and dialogs."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette

from runtwice.paths import bundled
from runtwice.ui.kit.theme import Theme

_SHEET = Template("""
QLabel[role="title"] { font-size: 24px; font-weight: 700; }
QLabel[role="heading"] { font-size: 18px; font-weight: 600; }
QLabel[role="amount"] { font-size: 26px; font-weight: 700; }
QLabel[role="caption"] { font-size: 13px; font-weight: 600; color: $muted; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="good"], QLabel[role="warn"], QLabel[role="bad"] { border-radius: 8px; padding: 8px 12px; }
QLabel[role="good"] { color: $good; background: $good_fill; }
QLabel[role="warn"] { color: $warn; background: $warn_fill; }
QLabel[role="bad"] { color: $bad; background: $bad_fill; }
QDialog { border: 1px solid $edge; }
QFrame[role="panel"] { background: $panel; border-radius: 12px; }

QPushButton, QToolButton {
    background: $raised; color: $text; border: 2px solid $line; border-radius: 8px;
    min-height: 40px; min-width: 16px; padding: 0 12px; font-weight: 600;
}
QPushButton[role="primary"] { background: $primary; color: $on_primary; border-color: $primary; }
QPushButton[role="alert"] { background: $alert; color: $on_alert; border-color: $alert; }
QPushButton[role="danger"] { background: $bad_fill; color: $bad; border-color: $bad_fill; }
QPushButton:checked, QPushButton:pressed, QToolButton:checked, QToolButton:pressed {
    background: $focus_fill; color: $text; border-color: $focus;
}
QPushButton:focus, QToolButton:focus { border-color: $text; }
QPushButton:disabled, QToolButton:disabled { background: $panel; color: $edge; border-color: $panel; }

QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit, QTextEdit {
    background: $panel; color: $text; border: 1px solid $edge; border-radius: 8px; padding: 1px 10px;
}
QLineEdit, QComboBox, QAbstractSpinBox { min-height: 40px; }
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus, QTextEdit:focus {
    border: 2px solid $focus; padding: 0 9px;
}
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled { color: $edge; border-color: $line; }
QComboBox { combobox-popup: 0; }
QComboBox::drop-down, QDateTimeEdit::drop-down { border: none; width: 32px; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 32px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url("$icons/down.svg"); width: 14px; height: 14px; }
QAbstractSpinBox::up-arrow { image: url("$icons/up.svg"); width: 14px; height: 14px; }

QCheckBox, QRadioButton { min-height: 44px; spacing: 10px; }
QCheckBox:focus, QRadioButton:focus { color: $focus; }
QCheckBox::indicator, QRadioButton::indicator {
    width: 22px; height: 22px; background: $panel; border: 2px solid $edge; border-radius: 6px;
}
QRadioButton::indicator { border-radius: 13px; }
QCheckBox::indicator:focus, QRadioButton::indicator:focus { border-color: $focus; }
QCheckBox::indicator:checked, QRadioButton::indicator:checked { background: $alert; image: url("$icons/tick.svg"); }

QAbstractItemView {
    background: $panel; alternate-background-color: $raised; border: 1px solid $line; border-radius: 8px;
    gridline-color: $line; selection-background-color: $focus_fill; selection-color: $text; outline: none;
}
QAbstractItemView:focus { border-color: $focus; }
QListView::item, QTreeView::item { min-height: 44px; padding: 0 8px; }
QTableView::item { padding: 0 8px; }
QAbstractItemView::item:selected { background: $focus_fill; color: $text; }
QHeaderView { border: none; background: transparent; }
QHeaderView::section {
    background: $panel; color: $muted; border: none; border-bottom: 1px solid $line; padding: 8px; font-weight: 600;
}

QTabWidget::pane { border: none; border-top: 1px solid $line; }
QTabBar::tab { color: $muted; min-height: 41px; padding: 0 16px; border-bottom: 3px solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $primary; }
QTabBar::tab:focus { color: $focus; }
QGroupBox { border: 1px solid $line; border-radius: 12px; margin-top: 12px; padding-top: 12px; font-weight: 600; }
QGroupBox::title { subcontrol-origin: margin; left: 12px; padding: 0 4px; color: $muted; }
QMenu { background: $panel; border: 1px solid $edge; }
QMenu::item { padding: 13px 20px; }
QMenu::item:selected { background: $focus_fill; color: $text; }
QProgressBar { background: $raised; border: none; border-radius: 6px; max-height: 12px; }
QProgressBar::chunk { background: $primary; border-radius: 6px; }

QScrollArea { border: none; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 14px; }
QScrollBar:horizontal { height: 14px; }
QScrollBar::handle { background: $edge; border-radius: 4px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 44px; }
QScrollBar::handle:horizontal { min-width: 44px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""")


def style_sheet(theme: Theme) -> str:
    return _SHEET.substitute(asdict(theme), icons=(bundled("resources") / "icons").as_posix())


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    colours = QPalette(QColor(theme.raised), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (theme.panel, (role.Base, role.ToolTipBase)),
        (theme.raised, (role.AlternateBase,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.focus_fill, (role.Highlight,)),
        (theme.focus, (role.Link, role.Accent)),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.edge))
    return colours
