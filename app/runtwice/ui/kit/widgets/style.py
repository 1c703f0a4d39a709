"""The theme as Qt wants it, for ordinary forms, lists, tabs and dialogs."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette

from runtwice.output.text import Tone
from runtwice.paths import bundled
from runtwice.ui.kit.theme import TEXT, Theme, tone_colours

# A length is written $px12, so that it can be scaled.
_LONGEST = 48
_SHEET = Template("""
$font
QLabel[role="title"] { font-size: $px24; font-weight: 700; }
QLabel[role="heading"] { font-size: $px18; font-weight: 600; }
QLabel[role="amount"] { font-size: $px26; font-weight: 700; }
QLabel[role="caption"] { font-size: $px13; font-weight: 600; color: $muted; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="good"], QLabel[role="warn"], QLabel[role="bad"] { border-radius: $px8; padding: $px8 $px12; }
QLabel[role="good"] { color: $good; background: $good_fill; }
QLabel[role="warn"] { color: $warn; background: $warn_fill; }
QLabel[role="bad"] { color: $bad; background: $bad_fill; }
QDialog { border: $px1 solid $edge; }
QFrame[role="panel"] { background: $panel; border-radius: $px12; }

QPushButton, QToolButton {
    background: $raised; color: $text; border: $px2 solid $line; border-radius: $px8;
    min-height: $px40; min-width: $px16; padding: 0 $px12; font-weight: 600;
}
QPushButton[role="primary"] { background: $primary; color: $on_primary; border-color: $primary; }
QPushButton[role="alert"] { background: $alert; color: $on_alert; border-color: $alert; }
QPushButton[role="danger"] { background: $bad_fill; color: $bad; border-color: $bad_fill; }
QPushButton[role="letter"] { padding: 0; min-width: $px40; font-size: $px17; }
QPushButton[role="digit"] { min-width: $px36; font-size: $px20; }
QPushButton[role="page"] { background: transparent; color: $muted; border-color: transparent; border-radius: $px22; }
$tones
QPushButton:checked, QPushButton:pressed, QToolButton:checked, QToolButton:pressed {
    background: $focus_fill; color: $text; border-color: $focus;
}
QPushButton:focus, QToolButton:focus { border-color: $text; }
QPushButton:disabled, QToolButton:disabled { background: $panel; color: $edge; border-color: $panel; }
QPushButton[role="page"]:disabled { background: transparent; border-color: transparent; }
QFrame[look~="entry"] { background: $panel; border: $px2 solid $focus; border-radius: $px8; }
QFrame[look~="wrong"] { border-color: $bad; }
QFrame[look="verdict plain"] { background: $panel; border-color: $line; }
QFrame[role="panel"] > QScrollArea { background: transparent; }

QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit, QTextEdit {
    background: $panel; color: $text; border: $px1 solid $edge; border-radius: $px8; padding: $px1 $px10;
}
QLineEdit, QComboBox, QAbstractSpinBox { min-height: $px40; }
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus, QTextEdit:focus {
    border: $px2 solid $focus; padding: 0 $px9;
}
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled { color: $edge; border-color: $line; }
QComboBox { combobox-popup: 0; }
QComboBox::drop-down, QDateTimeEdit::drop-down { border: none; width: $px32; }
QComboBox::drop-down:editable { width: $px44; }
QComboBox QLineEdit, QComboBox QLineEdit:focus { border: none; padding: 0; min-height: 0; background: transparent; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: $px32; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url("$icons/down.svg"); width: $px14; height: $px14; }
QAbstractSpinBox::up-arrow { image: url("$icons/up.svg"); width: $px14; height: $px14; }

QCheckBox, QRadioButton { min-height: $px44; spacing: $px10; }
QCheckBox:focus, QRadioButton:focus { color: $focus; }
QCheckBox::indicator, QRadioButton::indicator {
    width: $px22; height: $px22; background: $panel; border: $px2 solid $edge; border-radius: $px6;
}
QRadioButton::indicator { border-radius: $px13; }
QCheckBox::indicator:focus, QRadioButton::indicator:focus { border-color: $focus; }
QCheckBox::indicator:checked, QRadioButton::indicator:checked { background: $alert; image: url("$icons/tick.svg"); }

QAbstractItemView {
    background: $panel; alternate-background-color: $raised; border: $px1 solid $line; border-radius: $px8;
    gridline-color: $line; selection-background-color: $focus_fill; selection-color: $text; outline: none;
}
QAbstractItemView:focus { border-color: $focus; }
QListView::item, QTreeView::item { min-height: $px44; padding: 0 $px8; }
QListView#places { font-size: $px17; font-weight: 600; }
QTableView::item { padding: 0 $px8; }
QAbstractItemView::item:selected { background: $focus_fill; color: $text; }
QHeaderView { border: none; background: transparent; }
QHeaderView::section {
    background: $panel; color: $muted; border: none; border-bottom: $px1 solid $line; padding: $px8; font-weight: 600;
}

QTabWidget::pane { border: none; border-top: $px1 solid $line; }
QTabBar::tab { color: $muted; min-height: $px41; padding: 0 $px16; border-bottom: $px3 solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $primary; }
QTabBar::tab:focus { color: $focus; }
QGroupBox { border: $px1 solid $line; border-radius: $px12; margin-top: $px12; padding-top: $px12; font-weight: 600; }
QGroupBox::title { subcontrol-origin: margin; left: $px12; padding: 0 $px4; color: $muted; }
QMenu { background: $panel; border: $px1 solid $edge; }
QMenu::item { padding: $px13 $px20; }
QMenu::item:selected { background: $focus_fill; color: $text; }
QProgressBar { background: $raised; border: none; border-radius: $px6; max-height: $px12; }
QProgressBar::chunk { background: $primary; border-radius: $px6; }

QScrollArea { border: none; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: $px14; }
QScrollBar:horizontal { height: $px14; }
QScrollBar::handle { background: $edge; border-radius: $px4; margin: $px3; }
QScrollBar::handle:vertical { min-height: $px44; }
QScrollBar::handle:horizontal { min-width: $px44; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""")


def style_sheet(theme: Theme, scale: float = 1) -> str:
    lengths = {f"px{length}": f"{round(length * scale)}px" for length in range(_LONGEST)}
    font = "" if scale == 1 else f"QWidget {{ font-size: {round(TEXT * scale)}px; }}"
    verdict = 'QFrame[look="verdict {}"] {{ border: 2px solid {}; background: {}; border-radius: 12px; }}'
    tones = "".join(verdict.format(tone, *tone_colours(tone, theme)) for tone in Tone)
    icons = (bundled("resources") / "icons").as_posix()
    return _SHEET.substitute(asdict(theme) | lengths, font=font, tones=tones, icons=icons)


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
