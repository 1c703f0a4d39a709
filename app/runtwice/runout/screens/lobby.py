"""The first page: how to play, with whom, to what target, and the rules."""

from enum import IntEnum

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from runtwice.core.cards import read_cards
from runtwice.core.language import _
from runtwice.output.form import Remark
from runtwice.output.text import Tone
from runtwice.runout.game import DEFAULT_TARGET, FEWEST_PLAYERS, HIGHEST_TARGET, LONGEST_NAME, MOST_PLAYERS
from runtwice.runout.net import tickets
from runtwice.runout.screens import words
from runtwice.ui.kit.widgets.app import switch_theme
from runtwice.ui.kit.widgets.basics import (
    ENTER_KEYS,
    Banner,
    Part,
    button,
    column,
    holding,
    label,
    panel,
    retitle,
    row,
    sharing,
)
from runtwice.ui.kit.widgets.cards import CardRow
from runtwice.ui.kit.widgets.inputs import letter_pad


class LobbyMode(IntEnum):
    HOT_SEAT = 0
    HOST = 1
    JOIN = 2


class Lobby(QWidget):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.modes = QButtonGroup(self)
        self.players = [_field(_("Player {number}").format(number=n + 1), LONGEST_NAME) for n in range(MOST_PLAYERS)]
        for field, letter in zip(self.players, "AB", strict=False):
            field.setText(_("Player {letter}").format(letter=letter))
        for field in self.players[FEWEST_PLAYERS:]:
            field.setPlaceholderText(_("Empty seat"))
        self.name = _field(_("Your name"), LONGEST_NAME)
        self.code = _field(_("Six characters"), 20)
        self.address = _field(_("Only if the code alone does not find the host"), 260)
        self.target = QSpinBox(minimum=1, maximum=HIGHEST_TARGET, value=DEFAULT_TARGET)
        self.notice = Banner()
        self.go = big_button("")
        self.rejoin = button("", self._rejoin, "alert")
        self.pad = letter_pad()
        self._ticket: tickets.Ticket | None = None
        self._lay_out()
        self.go.clicked.connect(self.submitted)
        self.modes.idToggled.connect(self._show_mode)
        self.modes.idClicked.connect(self.start_typing)
        self.modes.button(LobbyMode.HOT_SEAT).setChecked(True)
        self.reopen()

    @property
    def mode(self) -> LobbyMode:
        return LobbyMode(self.modes.checkedId())

    @property
    def names(self) -> list[str]:
        return [field.text() for field in self.players if field.text().strip()]

    def reopen(self, why: str = "") -> None:
        """Readies the form for another try, with everything that was typed still there."""
        self._say(why, Tone.BAD)
        self._set_searching(False)
        self._ticket = ticket = tickets.latest()
        self.rejoin.setVisible(ticket is not None)
        if ticket:
            retitle(self.rejoin, _("Rejoin {code} as {name}").format(code=ticket.code, name=ticket.name))

    def start_typing(self) -> None:
        field = self.players[0] if self.mode is LobbyMode.HOT_SEAT else self.name
        field.setFocus()
        field.selectAll()

    def show_search(self) -> None:
        self._say(_("Looking for the game…"), Tone.WARN)
        self._set_searching(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and not event.isAutoRepeat():
            (self.rejoin if self.rejoin.hasFocus() else self.go).click()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        for mode, title in zip(LobbyMode, (_("One device"), _("Host"), _("Join")), strict=True):
            self.modes.addButton(choice := button(title), mode)
            choice.setCheckable(True)
        seats = QGridLayout()
        for place, field in enumerate(self.players):
            seats.addWidget(field, *divmod(place, 2))
        self._about = label(role="muted", wrap=True)
        self._sections = {
            _section(_("PLAYERS"), seats): {LobbyMode.HOT_SEAT},
            _section(_("YOUR NAME"), self.name): {LobbyMode.HOST, LobbyMode.JOIN},
            _section(_("CODE"), self.code): {LobbyMode.JOIN},
            _section(_("HOST'S ADDRESS"), self.address): {LobbyMode.JOIN},
            _section(_("POINTS TO WIN"), self._stepper()): {LobbyMode.HOT_SEAT, LobbyMode.HOST},
        }
        parts = (row(*self.modes.buttons()), self._about, *self._sections, None, self.notice, self.rejoin, self.go)
        form = panel(column(*parts, spacing=10))
        keyboard = button(_("Keyboard"), lambda: self.pad.setVisible(self.pad.isHidden()))
        keyboard.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the field keeps it
        self.pad.hide()
        tagline = label(_("Hold'em, two cards at a time. For points, never for money."), "muted")
        header = row(label(_("Run Out"), "title"), tagline, None, row(keyboard, theme_button()), spacing=18)
        body = sharing(row(form, column(_rules_page(), self.pad), spacing=16), 4, 5)
        self.setLayout(whole := column(header, body, spacing=12))
        whole.setContentsMargins(18, 8, 16, 12)

    def _stepper(self) -> QLayout:
        self.target.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.target.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.target.setAccessibleName(_("Points to win"))
        return row(button(_("Fewer"), self.target.stepDown), self.target, button(_("More"), self.target.stepUp))

    def _show_mode(self) -> None:
        about = {
            LobbyMode.HOT_SEAT: _("Pass this device round. Each hand is hidden before the next player looks."),
            LobbyMode.HOST: _("You get a code for the others to join with. The game is not encrypted."),
            LobbyMode.JOIN: _("Ask the host for the code. The game is not encrypted."),
        }
        go = {LobbyMode.HOT_SEAT: _("Deal"), LobbyMode.HOST: _("Open a table"), LobbyMode.JOIN: _("Join the table")}
        self._about.setText(about[self.mode])
        retitle(self.go, go[self.mode], " ⏎")
        self._say("")
        for section, modes in self._sections.items():
            section.setVisible(self.mode in modes)

    def _say(self, words: str, tone: Tone = Tone.PLAIN) -> None:
        self.notice.say(Remark(words, tone))
        self._about.setVisible(not words)  # a small screen has no room for both

    def _set_searching(self, searching: bool) -> None:
        for control in (self.go, self.rejoin):
            control.setEnabled(not searching)

    def _rejoin(self) -> None:
        if ticket := self._ticket:
            self.modes.button(LobbyMode.JOIN).setChecked(True)
            self.name.setText(ticket.name)
            self.code.setText(ticket.code)
            self.address.setText(ticket.address)
            self.submitted.emit()


def _field(hint: str, longest: int) -> QLineEdit:
    field = QLineEdit(placeholderText=hint, maxLength=longest)
    field.setAccessibleName(hint)
    return field


def _section(caption: str, content: Part) -> QWidget:
    section = holding(label(caption, "caption"), content, spacing=4)
    section.setContentsMargins(0, 4, 0, 0)
    return section


def _rules_page() -> QScrollArea:
    two, board = read_cards("Ah Kh"), read_cards("Qh 7h 2c 9s 4h")
    five = [card for card in (*two, *board) if card.suit == "h"]
    example = row(
        column(label(_("YOUR TWO"), "caption"), CardRow(two, 72, five)),
        column(label(_("THE BOARD"), "caption"), CardRow(board, 72, five)),
        None,
        spacing=24,
    )
    keys = _("Tap two cards or press their numbers, then Enter. Tab and Space reach the rest.")
    parts = label(_("How to play"), "title"), example, rules_column(), _topic(_("Touch or keyboard"), keys)
    page = QScrollArea(widgetResizable=True)
    page.setWidget(panel(column(*parts, rankings_column(), None, spacing=18)))
    return page


def rules_column() -> QVBoxLayout:
    return column(*(_topic(title, rule) for title, rule in words.rules()), spacing=16)


def _topic(title: str, text: str) -> QVBoxLayout:
    return column(label(title, "heading"), label(text, "muted", wrap=True), spacing=2)


def rankings_column() -> QVBoxLayout:
    lines = [row(label(name), None, CardRow(read_cards(example), 33)) for name, example in words.rankings()]
    ties = label(_("Between hands of one kind, the higher cards win, and then the kicker."), "muted", wrap=True)
    return column(label(_("Hands, best first"), "heading"), *lines, ties, spacing=4)


def theme_button() -> QPushButton:
    """Makes a button that switches the theme without saving it, since the dealer's screen may be on this machine."""
    return button(_("Light or dark"), lambda: switch_theme(remember=False))


def big_button(text: str) -> QPushButton:
    made = button(text, role="primary")
    made.setStyleSheet("min-height: 54px; font-size: 19px; border-radius: 12px;")
    return made
