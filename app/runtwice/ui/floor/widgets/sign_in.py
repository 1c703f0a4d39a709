"""Signing in. It is all that shows while the window is locked."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from runtwice.books.staff import Role
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.database import Ledger
from runtwice.ui.floor.office.staff import first_manager_form
from runtwice.ui.floor.session import RoomStatus, Session, open_session
from runtwice.ui.kit.form import Ask, Field, Remark, suggested
from runtwice.ui.kit.widgets.basics import ENTER_KEYS, Banner, button, column, label, panel, paragraph, row
from runtwice.ui.kit.widgets.form_dialog import FormDialog
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.keypads import number_pad
from runtwice.ui.kit.widgets.tasks import Task
from runtwice.wording.tone import Tone


class SignInPanel(QWidget):
    """This panel takes a name and a PIN, and opens a session."""

    admitted = Signal(object)  # a Session

    def __init__(self, ledger: Ledger, *, offers_first_manager: bool) -> None:
        super().__init__()
        self._ledger, self._offers_first_manager = ledger, offers_first_manager
        self._fields = [suggested("name", _("Name"), ()), Field("pin", _("PIN"), Ask.PIN)]
        self._form = FormView(self._fields)
        self._names = self._form.findChildren(ChoiceBox)[0]
        self._pad = number_pad(self._form.findChildren(QLineEdit, "pin")[0], point=False)
        self._pad.setFixedWidth(220)
        self._title, self._advice, self._banner = label("", "title"), paragraph("", "muted"), Banner()
        self._enter = button(_("Sign in"), self._sign_in, "primary")
        self._first_manager = button(_("Make the first manager"), self._make_first_manager)
        self._first_manager.hide()
        self._room: RoomStatus | None = None

        entry = row(column(self._form, None, self._enter, spacing=12), self._pad, spacing=20)
        card = panel(column(self._title, self._advice, entry, self._banner, self._first_manager, spacing=12))
        card.setFixedWidth(580)
        self.setLayout(column(None, row(None, card, None), None))

    def wait_for(self, name: str, why: str = "") -> None:
        """`name` is whoever was here last, and can carry on."""
        self._title.setText(_("Locked") if name else _("Sign in to the floor view"))
        self._form.fill({"name": name, "pin": ""})
        self._banner.say(Remark(why, Tone.WARN))
        self._form.focus("pin" if name and self._pad.isVisibleTo(self) else "name")

    def show_room(self, room: RoomStatus) -> None:
        if self._room is None or self._room.staff != room.staff:
            self._names.offer({name: name for name in room.names(Role.SUPERVISOR)})
        self._room = room
        self._form.show_fields(self._fields if room.staff else self._fields[:1])
        self._pad.setVisible(bool(room.staff))
        self._first_manager.setVisible(room.needs_manager and self._offers_first_manager)
        self._advice.setText(
            _("For supervisors and managers. Wrong PINs are logged.")
            if room.staff
            else _("This ledger has no staff yet, so anyone can come in with a name. It goes on all that you enter.")
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif self._pad.isVisible() and not self._form.answers["pin"]:
            self._form.focus("pin")
        else:
            self._enter.click()

    def _sign_in(self) -> None:
        ledger, answers = self._ledger, self._form.answers
        self._form.fill({"pin": ""})
        self._enter.setEnabled(False)
        self._banner.say(Remark(_("Checking…")))
        Task(self).start(partial(open_session, ledger, answers["name"], answers["pin"]), self._admit, self._refuse)

    def _admit(self, session: Session) -> None:
        self._enter.setEnabled(True)
        self._banner.clear()
        self.admitted.emit(session)

    def _refuse(self, error: RunTwiceError) -> None:
        self._enter.setEnabled(True)
        self._banner.say_error(error, self._fields[:1])
        self._form.focus("pin" if error.problems[0].where == "pin" else "name")

    def _make_first_manager(self) -> None:
        FormDialog(self, first_manager_form(self._ledger), self._admit)
