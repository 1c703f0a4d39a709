"""Signing in. It is all that shows while the window is locked."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from runtwice.books.staff import Signer
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.session import RoomStatus, Session, open_session, read_room
from runtwice.features.staff.first_manager import first_manager_form
from runtwice.features.staff.forms import expired_pin_form
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Ask, Field, Remark, suggested
from runtwice.output.terms import no_manager_yet
from runtwice.output.text import Tone
from runtwice.ui.kit.widgets.basics import ENTER_KEYS, Banner, button, column, label, panel, paragraph, row, sharing
from runtwice.ui.kit.widgets.form_dialog import FormDialog
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.keypads import letter_pad, number_pad
from runtwice.ui.kit.widgets.tasks import Task


class SignInPanel(QWidget):
    """This panel takes a name and a PIN, and opens a session."""

    admitted = Signal(object)  # a Session

    def __init__(self, ledger: Ledger, *, at_table: bool) -> None:
        """A table may have no keyboard, so there the letters are on the screen."""
        super().__init__()
        self._ledger, self._at_table = ledger, at_table
        self._fields = [suggested("name", _("Name"), ()), Field("pin", _("PIN"), Ask.PIN)]
        self._form = FormView(self._fields, 2 if at_table else 1)
        self._names = self._form.findChildren(ChoiceBox)[0]
        pin = self._form.findChildren(QLineEdit, "pin")[0]
        self._pad = letter_pad() if at_table else number_pad(pin, point=False)
        self._title, self._advice, self._banner = label("", "title"), paragraph("", "muted"), Banner()
        self._enter = button(_("Sign in"), self._sign_in, "primary")
        self._first_manager = button(_("Make the first manager"), self._make_first_manager, "primary")
        self._first_manager.hide()
        self._room: RoomStatus | None = None

        entry: QLayout
        if at_table:
            entry = column(sharing(row(self._form, column(None, self._enter), spacing=12), 3, 1), self._pad, spacing=12)
        else:
            self._pad.setFixedWidth(220)
            entry = row(column(self._form, None, self._enter, spacing=12), self._pad, spacing=20)
        card = panel(column(self._title, self._advice, entry, self._banner, self._first_manager, spacing=12))
        card.setFixedWidth(740 if at_table else 580)
        self.setLayout(column(None, row(None, card, None), None))

    def wait_for(self, name: str, why: str = "") -> None:
        """`name` is whoever was here last, and can carry on."""
        self._title.setText(_("Locked") if name else _("Sign in to the floor view"))
        self._form.fill({"name": name, "pin": ""})
        self._banner.say(Remark(why, Tone.WARN))
        self._form.focus("pin" if name else "name")

    def show_room(self, room: RoomStatus) -> None:
        if self._room is None or self._room.staff != room.staff:
            self._names.offer({each.name: each.name for each in room.staff if each.role.reads_the_books})
        self._room = room
        for each in (self._form, self._pad, self._enter):
            each.setVisible(bool(room.staff))
        self._first_manager.setVisible(room.needs_manager and not self._at_table)
        if room.staff:
            self._advice.setText(_("For supervisors, managers and auditors. Wrong PINs are logged."))
        elif self._at_table or room.is_in_a_room:
            self._advice.setText(no_manager_yet(room.is_in_a_room))
        else:
            self._advice.setText(_("The floor view opens with a PIN, and this ledger has no manager yet."))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif self._first_manager.isVisible():
            self._first_manager.click()
        elif not self._form.answers["pin"]:
            self._form.focus("pin")
        else:
            self._enter.click()

    def _sign_in(self) -> None:
        self._try(self._form.answers["name"], self._form.answers["pin"])

    def _try(self, name: str, pin: str) -> None:
        self._form.fill({"pin": ""})
        self._enter.setEnabled(False)
        self._banner.say(Remark(_("Checking…")))
        Task(self).start(partial(open_session, self._ledger, name, pin), self._admit, partial(self._refuse, name, pin))

    def _admit(self, session: Session) -> None:
        self._enter.setEnabled(True)
        self._banner.clear()
        self.admitted.emit(session)

    def _refuse(self, name: str, pin: str, error: RunTwiceError) -> None:
        self._enter.setEnabled(True)
        self._banner.say_error(error, self._fields[:1])
        self._form.focus("pin" if error.problems[0].where == "pin" else "name")
        if error.code == "new-pin-needed":
            FormDialog(self, expired_pin_form(self._ledger, name, pin), partial(self._try, name))

    def _make_first_manager(self) -> None:
        if self._room:
            FormDialog(self, first_manager_form(self._ledger, self._room.settings.time_zone), self._let_in)

    def _let_in(self, manager: Signer) -> None:
        Task(self).start(
            lambda: Session(self._ledger, manager, read_room(self._ledger)), self._admit, self._banner.say_error
        )
