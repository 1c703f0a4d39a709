"""The table window. It passes keys and taps to the presenter, and draws the screen that comes back."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QWidget

from runtwice.background import Failed
from runtwice.core.cards import DECK, Card
from runtwice.core.language import _
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.kit.form import Form
from runtwice.ui.kit.widgets.app import switch_theme
from runtwice.ui.kit.widgets.canvas import Canvas, scaled
from runtwice.ui.kit.widgets.card_picker import CardPicker
from runtwice.ui.kit.widgets.form_dialog import FormDialog
from runtwice.ui.kit.widgets.tasks import TaskQueue
from runtwice.ui.table import forms
from runtwice.ui.table.drawing.layout import SMALLEST, USUAL, TableLayout
from runtwice.ui.table.drawing.lists import PAGE_BACK, PAGE_ON
from runtwice.ui.table.ledger_client import PATIENCE, LedgerClient
from runtwice.ui.table.presenter import TablePresenter
from runtwice.ui.table.steps.prompt import Command, Request
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.screen import Screen
from runtwice.ui.table.widgets.about import show_about
from runtwice.ui.table.widgets.keys import key_name
from runtwice.wording.terms import dotted

if TYPE_CHECKING:
    from runtwice.ledger.store.database import Ledger

_T = TypeVar("_T")
MakeFloor: TypeAlias = Callable[["Ledger"], QWidget]  # whoever starts the table says what the floor view is

_PAGE_TURNS = {PAGE_BACK: -1, "Prior": -1, PAGE_ON: 1, "Next": 1}
_MAY_REPEAT = ("BackSpace", "Left", "Right", "Up", "Down")  # a held key must not say yes for a whole table


class TableWindow(Canvas):
    """The table window is the presenter's view, and runs its ledger work."""

    closed = Signal()

    def __init__(self, setup: TableSetup, storage: DraftStorage, client: LedgerClient, make_floor: MakeFloor) -> None:
        super().__init__()
        self.jobs = TaskQueue(self, "ledger")
        self._make_floor = make_floor
        self.scale = 1.0  # its dialogs follow it
        self.presenter = TablePresenter(setup, storage, client, self)
        self.floor_view: QWidget | None = None
        self.room_status = self.room_detail = ""
        self.up = False  # what waits for the first paint has been started
        self._page = 0
        self._listed: object = None

        self.picker = CardPicker()
        self.picker.setParent(self)
        self.picker.hide()
        for each in self.picker.buttons.values():
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.picker.picked.connect(self._pick)
        self.tapped.connect(self._tap_named)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(SMALLEST)
        self.resize(USUAL.boundedTo(self.screen().availableSize()))

    def show_screen(self, screen: Screen) -> None:
        sample = _("Sample ledger") if self.presenter.room.sample else ""
        layout = TableLayout(screen, self.size(), dotted(sample, self.room_status))
        listed = layout.listed
        if listed.lines != self._listed:
            self._listed, self._page = listed.lines, listed.page_of_chosen or 0
        self._page = max(0, min(self._page, listed.pages - 1))
        self.show_elements(layout.elements(self._page), layout.scale)
        self.scale = layout.scale
        if picking := screen.prompt.picker and not screen.overlay:
            offered = {choice.name for choice in screen.spots if choice.action}
            self.picker.offer({card for card in DECK if f"card-{card}" in offered})
            self.picker.setGeometry(scaled(layout.keys, layout.scale))
        self.picker.setVisible(picking)
        self.setWindowTitle(dotted("RunTwice", self.presenter.setup.hand.table))

    def redraw(self) -> None:
        self.show_screen(self.presenter.screen)

    def run(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        self.jobs.run(work, done, failed)

    def open_form(self, request: Request) -> None:
        table = self.presenter

        def open_it() -> None:
            if form := forms.form_for(table, request, self.ask):
                self.ask(form)

        match request.command:
            case Command.APPROVE | Command.SIGN_CHANGE | Command.SET_UP:
                self.once_caught_up(open_it)
            case Command.FLOOR_VIEW:
                self.once_caught_up(self._open_floor_view)
            case Command.ABOUT:
                show_about(self, table.client.shown_location, table.storage.folder, self.room_detail)
            case Command.THEME:
                switch_theme()
            case _:
                open_it()

    def ask(self, form: Form) -> FormDialog:
        """Over the form that is open, if there is one."""
        return FormDialog(self._top_dialog() or self, form, shows_letters=True)

    def once_caught_up(self, open_it: Callable[[], object]) -> None:
        """The staff and the rule sets may have changed since they were last read. A double tap opens one form."""

        def then() -> None:
            if not self._top_dialog():
                open_it()

        self.presenter.catch_up(then)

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
        if event.type() == QEvent.Type.Close and self.isVisible():  # the floor may have finished this very hand
            self.presenter.catch_up()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = key_name(event)
        if key in _PAGE_TURNS:
            self._tap_named(key)
        elif key and (key in _MAY_REPEAT or not event.isAutoRepeat()):
            self.presenter.key(key)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        if self.floor_view:
            self.floor_view.close()
        self.jobs.finish(PATIENCE + 1)
        self.presenter.storage.flush()
        self.closed.emit()
        self.presenter.client.close()

    def _tap_named(self, name: str) -> None:
        if name in _PAGE_TURNS:
            self._page += _PAGE_TURNS[name]
            self.redraw()
        else:
            self.presenter.tap(name)

    def _pick(self, card: Card) -> None:
        self.presenter.tap(f"card-{card}")
