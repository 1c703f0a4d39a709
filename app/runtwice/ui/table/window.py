"""The table window. It passes keys and taps to the presenter, and shows the screen that comes back."""

import platform
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from PySide6 import __version__ as qt_version
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QMouseEvent, QResizeEvent, QShowEvent, QTouchEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QWidget

from runtwice import __version__
from runtwice.background import Failed
from runtwice.core.language import _
from runtwice.features.hands.players import ENGLISH, HandShown
from runtwice.formats.input.table_file import TableSetup
from runtwice.output.form import Form
from runtwice.output.terms import dotted
from runtwice.ui.felt.window import PlayersView, SecondDisplay
from runtwice.ui.kit.widgets.app import log_file, switch_theme
from runtwice.ui.kit.widgets.basics import button, label, room_for, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.forms import FormDialog
from runtwice.ui.kit.widgets.note_view import facts_grid
from runtwice.ui.kit.widgets.tasks import TaskQueue
from runtwice.ui.table import forms
from runtwice.ui.table.ledger_client import PATIENCE, LedgerClient
from runtwice.ui.table.presenter import TablePresenter, Tap, Tick
from runtwice.ui.table.steps.prompt import Command, Request
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.screen import Screen
from runtwice.ui.table.widgets.buttons import SMALLEST, USUAL, shape_of
from runtwice.ui.table.widgets.input import TapFilter, key_press
from runtwice.ui.table.widgets.screen_view import ScreenView

if TYPE_CHECKING:
    from runtwice.ledger.store.database import Ledger

_T = TypeVar("_T")
MakeFloor: TypeAlias = Callable[["Ledger"], QWidget]  # whoever starts the table says what the floor view is
_PAGE_TURNS = {"Prior": -1, "Next": 1}
# A button or a list that has the focus would keep these to itself.
_STEERING = (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_MAY_REPEAT = ("BackSpace", "Left", "Right", "Up", "Down")  # a held key must not say yes for a whole table


class TableWindow(QWidget):
    """The presenter's view, which also runs its ledger work in the background."""

    closed = Signal()

    def __init__(self, setup: TableSetup, storage: DraftStorage, client: LedgerClient, make_floor: MakeFloor) -> None:
        super().__init__()
        self.jobs = TaskQueue(self, "ledger")
        self._make_floor = make_floor
        self.scale = 1.0  # its dialogs follow it
        self.presenter = TablePresenter(setup, storage, client, self)
        self.floor_view: QWidget | None = None
        self.players_view: PlayersView | None = None
        self.second_display: SecondDisplay | None = None
        self._language = ENGLISH  # beside the English, on both displays
        self.room_status = self.room_detail = ""
        self.up = False  # what waits for the first paint has been started
        self._view: ScreenView | None = None
        self._taps = TapFilter(self)
        self._alarm = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._alarm.timeout.connect(self._wake)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(SMALLEST)
        room = room_for(self)
        self.resize((USUAL.transposed() if room.height() > room.width() else USUAL).boundedTo(room))

    @property
    def shown(self) -> dict[str, QWidget]:
        """Gives each widget on the screen, by the name of its choice or its part."""
        return self._view.named() if self._view else {}

    def show_screen(self, screen: Screen) -> None:
        focused = self._focused_name()
        if self.underMouse():  # else Qt asks the display where the pointer is, for each widget shown
            QApplication.sendEvent(self.windowHandle(), QEvent(QEvent.Type.Leave))
        view = self._fitting_view()
        status = dotted(_("Sample ledger") if self.presenter.room.sample else "", self.room_status)
        view.show_screen(screen, "" if self.presenter.practice else status)
        view.show()
        if focused:  # it stays with its choice, and never passes to the one that takes its place
            same = self.shown.get(focused)
            (same if same and same.isEnabled() else self).setFocus()
        self.setWindowTitle(dotted("RunTwice", self.presenter.setup.hand.table))
        self._tell_players(screen.for_players)

    def wake_in(self, seconds: float) -> None:
        self._alarm.start(max(0, ceil(seconds * 1000)))

    def redraw(self) -> None:
        self.show_screen(self.presenter.screen)

    def run(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        self.jobs.run(work, done, failed)

    def open_form(self, request: Request) -> None:
        table = self.presenter

        def open_it() -> None:
            if form := forms.form_for(table, request, self.ask):
                dialog = self.ask(form)
                if request.command is Command.JOIN:  # the room may have a set-up for this table
                    dialog.accepted.connect(table.catch_up)

        match request.command:
            case Command.APPROVE | Command.SIGN_CHANGE | Command.RULE | Command.SET_UP:
                self.once_caught_up(open_it)
            case Command.HOLD | Command.HOLD_AMOUNT | Command.PUT_BACK:
                self.once_caught_up(open_it)
            case Command.FLOOR_VIEW:
                self.once_caught_up(self._open_floor_view)
            case Command.EXPLAIN:
                self._open_players_view()
            case Command.ABOUT:
                show_about(self, table.client.shown_location, table.storage.folder, self.room_detail)
            case Command.QUIT:
                QTimer.singleShot(0, self, self.close)
            case Command.THEME:
                switch_theme()
            case _:
                open_it()

    def ask(self, form: Form) -> FormDialog:
        """Opens a form, on top of any that is already open."""
        return FormDialog(self._top_dialog() or self, form, shows_letters=True)

    def once_caught_up(self, open_it: Callable[[], object]) -> None:
        """Reads the staff and the rule sets again, and then calls `open_it`. A double tap opens only one form."""

        def then() -> None:
            if not self._top_dialog():
                open_it()

        self.presenter.catch_up(then)

    def _tell_players(self, shown: HandShown | None) -> None:
        if self.second_display:
            self.second_display.follow(shown, self._language)
        if self.players_view and shown:
            self.players_view.follow(shown)
            self.players_view.raise_()  # over a view that was made for a new size
        elif self.players_view:
            self.players_view.close()

    def _open_players_view(self) -> None:
        if self.players_view or not (shown := self.presenter.screen.for_players):
            return
        self.players_view = view = PlayersView(self, shown, self._language)
        view.language_chosen.connect(self._choose_language)
        view.closed.connect(self._players_view_closed)
        if self.second_display and self.second_display.spare_screen():
            switch = button(_("Second display"), lambda: self._use_second_display(switch.isChecked()))
            switch.setCheckable(True)
            switch.setChecked(self.second_display.wanted)
            view.bar.insertWidget(1, switch)

    def _players_view_closed(self) -> None:
        self.players_view = None
        self.setFocus()

    def _choose_language(self, language: str) -> None:
        self._language = language
        self._tell_players(self.presenter.screen.for_players)

    def _use_second_display(self, wanted: bool) -> None:
        self.presenter.settings.remember(second_display=wanted)
        if self.second_display:
            self.second_display.use(wanted=wanted)

    def _top_dialog(self) -> QDialog | None:
        return next((dialog for dialog in reversed(self.findChildren(QDialog)) if dialog.isVisible()), None)

    def _open_floor_view(self) -> None:
        if not (ledger := self.presenter.client.opened):
            self.presenter.close_overlay()  # to show why
            return
        if self.floor_view is None:
            self.floor_view = self._make_floor(ledger)
            self.floor_view.installEventFilter(self)
        if self.isFullScreen():
            self.floor_view.showFullScreen()
        else:
            self.floor_view.show()
        self.floor_view.activateWindow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Sees the window's input before any button does."""
        if watched is self.floor_view:
            if event.type() == QEvent.Type.Close and self.isVisible():  # the floor may have finished this very hand
                self.presenter.catch_up()
        elif isinstance(event, QMouseEvent):
            return self._taps.takes_mouse(event)
        elif isinstance(event, QTouchEvent):
            return self._taps.takes_touch(event)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEERING:
            self.keyPressEvent(event)
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = key_press(event)
        if self.players_view and not event.isAutoRepeat() and key.name in ("e", "!"):
            self.players_view.close()
            if key.name == "!":  # the floor can be called at any time
                self.presenter.handle(key)
        elif self.players_view:  # no key may change a hand that the dealer cannot see
            self.players_view.keyPressEvent(event)
        elif key.name in _PAGE_TURNS and self._view:
            self._view.listed.turn(_PAGE_TURNS[key.name])
        elif any(key) and (key.name in _MAY_REPEAT or not event.isAutoRepeat()):
            if key.text:
                self.setFocus()  # a space in a name that is being typed must not press a button
            self.presenter.handle(key)

    def focusNextPrevChild(self, onward: bool) -> bool:
        """Moves the focus in the screen's own order, which starts at the answers, and not in Qt's order of creation."""
        stops = [each for each in self.shown.values() if isinstance(each, QAbstractButton) and each.isEnabled()]
        stops = stops if onward else stops[::-1]
        if stops and self._view:
            here = next((place for place, each in enumerate(stops) if each is self.focusWidget()), -1)
            (stop := stops[(here + 1) % len(stops)]).setFocus(Qt.FocusReason.TabFocusReason)
            self._view.listed.bring_into_sight(stop)
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)
        self.setFocus()
        if self.second_display is None:
            self.second_display = SecondDisplay(self, wanted=self.presenter.settings.habits.second_display)
            self._tell_players(self.presenter.screen.for_players)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._view:  # another theme, which resets every font
            self._drop_view()
            QTimer.singleShot(0, self, self.redraw)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self._alarm.stop()
        if self.second_display:
            self.second_display.use(wanted=False)
        if self.floor_view:
            self.floor_view.close()
        self.jobs.finish(PATIENCE + 1)
        self.presenter.storage.flush()
        self.closed.emit()
        self.presenter.client.close()

    def _fitting_view(self) -> ScreenView:
        shape = shape_of(self.size())
        if self._view is None or self._view.shape != shape:
            self._drop_view()
            self._view = ScreenView(self, self._tap, shape)
            self._taps.scale, self.scale = shape.scale, max(1, shape.scale)
        self._view.resize(self.size())
        return self._view

    def _drop_view(self) -> None:
        """Hides the view and deletes it later, since this may be called from one of its own buttons."""
        if self._view:
            self._view.hide()
            self._view.deleteLater()
        self._view = None

    def _focused_name(self) -> str:
        focused = self.focusWidget()
        return focused.objectName() if isinstance(focused, QAbstractButton) else ""

    def _tap(self, name: str) -> None:
        self.presenter.handle(Tap(name))

    def _wake(self) -> None:
        self.presenter.handle(Tick())


def show_about(parent: QWidget, ledger: str, drafts: Path, room: str) -> None:
    facts = {
        _("Ledger"): ledger,
        _("Set-up and draft"): str(drafts),
        _("Room"): room or _("This table keeps its ledger by itself."),
        _("Log"): str(log_file()),
        _("Built on"): _("Python {python}, Qt {qt} (LGPL), and the Inter and Noto fonts (SIL OFL)").format(
            python=platform.python_version(), qt=qt_version
        ),
    }
    box = Dialog(parent, f"RunTwice {__version__}")
    motto = label(_("It assists the dealer. The floor has the last word."), "muted")
    box.present(motto, facts_grid(list(facts.items())), row(None, box.ok_button(_("Close"))), width=680)
    for each in box.findChildren(QLabel):
        each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
