"""What every page can do: read the ledger without freezing, ask with a form, and lead to another page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QPushButton, QWidget

from runtwice.background import Progress
from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.exports.actions import ExportOptions, export, export_form, outcome
from runtwice.features.session import Session
from runtwice.output.form import Form, Remark
from runtwice.output.notes import NoteAction, Printout
from runtwice.output.text import Tone
from runtwice.ui.floor.widgets.files import offer_to_print, save_file
from runtwice.ui.kit.widgets.basics import Banner, ButtonRole, button, column, fill, label, row
from runtwice.ui.kit.widgets.dialogs import confirm, tell
from runtwice.ui.kit.widgets.forms import FormDialog
from runtwice.ui.kit.widgets.note_view import READS_ONLY
from runtwice.ui.kit.widgets.tasks import Loader, tell_failure

_T = TypeVar("_T")
_PATIENCE = 700  # milliseconds before a page says that it is waiting


class Page(QWidget):
    """A page loads in the background, says when that fails, and tries again."""

    hand_chosen = Signal(str)  # its id
    opened = Signal(QWidget)  # a page that covers this one
    turned_to = Signal(str)  # the title of a page in the menu
    left = Signal()  # to go back to the page that this one covers

    live = False  # whether it refreshes by itself

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty(READS_ONLY, session.reads_only)
        self.trouble = Banner()
        self.first_focus: QWidget = self  # not a focus proxy, which would trap the Tab key
        self._loader, self._stale = Loader(self), False
        self._form_loader = Loader(self)  # so that a double tap opens one form
        self._slow = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._slow.timeout.connect(self._say_waiting)

    @property
    def loading(self) -> bool:
        return self._loader.busy

    def lay_out(self, top: QHBoxLayout, *parts: QWidget | QLayout) -> None:
        """The last part takes the spare height."""
        layout = column(top, self.trouble, *parts, spacing=10)
        layout.setStretch(layout.count() - 1, 1)
        fill(self, layout)

    def back_bar(self, title: QWidget | QLayout, *parts: QWidget) -> QHBoxLayout:
        """The top of a page that covers another."""
        (bar := row(button(_("← Back"), self.leave), title, *parts, spacing=10)).setStretch(1, 1)
        return bar

    def change_button(self, words: str, pressed: Callable[[], object], role: ButtonRole = "") -> QPushButton:
        """A button that leads to a change. It is hidden from an auditor."""
        made = button(words, pressed, role)
        if self.session.reads_only:
            made.hide()
        return made

    def open_hand(self, hand_id: str) -> None:
        if hand_id:  # a line about a restore has no hand
            self.hand_chosen.emit(hand_id)

    def has_unsaved_work(self) -> bool:
        return False

    def leave(self) -> None:
        if self.has_unsaved_work():
            warning = _("What you have entered here will be lost.")
            confirm(self, _("Not saved"), warning, _("Discard it"), self.left.emit)
        else:
            self.left.emit()

    def refresh(self) -> None:
        """Called whenever the page comes into view."""

    def keep_up(self) -> None:
        """Called every second while it is in view. A page that failed to load tries again."""
        if (self.live or self._stale) and not self.loading:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.refresh()

    def load(self, work: Callable[[], _T], done: Callable[[_T], object]) -> None:
        """Runs `work` in the background and passes its result to `done`, unless another load has begun since."""
        self._slow.start()
        self._loader.new_task().start(work, partial(self._loaded, done), self.load_failed)

    def stop_loading(self) -> None:
        self._loader.cancel()
        self._slow.stop()

    def ask(self, form: Form, done: Callable[[Any], object] | None = None) -> None:
        if self.session.reads_only and not form.for_auditors:
            tell(self, form.title, _("An auditor reads and exports, and changes nothing. Ask a supervisor."))
            return
        FormDialog(self, form, done or self._answered)

    def read_and_ask(self, make: Callable[[Session], Form]) -> None:
        """Asks with a form that has to read the ledger first."""
        self._form_loader.new_task().start(partial(make, self.session), self.ask, partial(tell_failure, self))

    def _answered(self, outcome: object) -> None:
        self.refresh()
        if isinstance(outcome, Printout):
            offer_to_print(self, outcome, just_done=True)

    def carry_out(self, action: NoteAction) -> None:
        if isinstance(action.target, Form):
            self.ask(action.target)
        elif isinstance(action.target, Printout):
            offer_to_print(self, action.target)
        elif isinstance(action.target, str):
            self.open_hand(action.target)

    def _say_waiting(self) -> None:
        self.trouble.say(Remark(_("Waiting for the ledger…"), Tone.WARN))

    def _loaded(self, done: Callable[[_T], object], found: _T) -> None:
        self._slow.stop()
        self._stale = False
        self.trouble.clear()
        done(found)

    def load_failed(self, error: RunTwiceError) -> None:
        self._slow.stop()
        self._stale = True
        self.trouble.say_error(error)


def title_bar(title: str, *parts: QWidget) -> QHBoxLayout:
    return row(label(title, "title"), None, *parts)


def ask_to_export(page: Page, wanted: Search, number: str = "") -> None:
    """`number` names the hand, where only one is wanted."""
    form, ledger = export_form(wanted, number), page.session.ledger

    def choose(order: ExportOptions) -> None:
        save_file(page, form.title, number or "hands", order.format.suffix, partial(write, order))

    def write(order: ExportOptions, path: Path, progress: Progress) -> str:
        exported = export(
            ledger, order.format, path, search=wanted, anonymise=order.anonymise, sign=order.sign, progress=progress
        )
        return outcome(exported)

    page.ask(form, choose)
