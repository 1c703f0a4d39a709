"""What the floor view shows until somebody is in: the room's address, the wait for its server, and the sign-in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QWidget

from runtwice.books.staff import Signer
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.joining import open_and_remember, remembered_room
from runtwice.features.session import RoomStatus, Session, open_session, read_room
from runtwice.features.staff.first_manager import first_manager_form
from runtwice.features.staff.forms import expired_pin_form
from runtwice.ledger.store.address import WrongPassword, shown
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Ask, Field, Form, Remark, suggested
from runtwice.output.terms import no_manager_yet
from runtwice.output.text import Tone
from runtwice.ui.kit.widgets.basics import (
    ENTER_KEYS,
    Banner,
    button,
    column,
    label,
    panel,
    paragraph,
    room_for,
    row,
    sharing,
)
from runtwice.ui.kit.widgets.forms import FormDialog, FormView
from runtwice.ui.kit.widgets.inputs import ChoiceBox, letter_pad, number_pad
from runtwice.ui.kit.widgets.tasks import Loader, Task

_TRY_EVERY = 3_000  # milliseconds


class SignInPanel(QWidget):
    """Takes a name and a PIN, and opens a session."""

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
        """Clears the PIN and waits for a sign-in. `name` is whoever was here last, and can carry on."""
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


class ConnectingWindow(QWidget):
    """Waits for the room's server, and gives way to the floor view as soon as the room can be opened."""

    def __init__(self, url: str, make_floor: Callable[[Ledger], QWidget], *, stays_open: bool = False) -> None:
        super().__init__()
        self.setWindowTitle(_("RunTwice: podium"))
        self._url, self._make_floor, self._stays_open = url or remembered_room(), make_floor, stays_open
        self.floor: QWidget | None = None
        self._loader, self._banner, self._advice = Loader(self), Banner(), paragraph("", "muted")
        change = button(_("Enter the room's address…"), self._ask)
        card = panel(column(label(_("Podium"), "title"), self._advice, self._banner, change, spacing=12))
        card.setFixedWidth(580)
        self.setLayout(column(None, row(None, card, None), None))
        self.resize(room_for(self).boundedTo(QSize(1024, 600)))
        self._again = QTimer(self, singleShot=True, interval=_TRY_EVERY)
        self._again.timeout.connect(self._try)
        QTimer.singleShot(0, self, self._try if self._url else self._ask)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Keeps a kiosk open while the room is away, since no supervisor's PIN can be checked without it."""
        event.setAccepted(not (self._stays_open and remembered_room()) or self.floor is not None)

    def _try(self) -> None:
        self._advice.setText(_("Opening {room}").format(room=shown(self._url)))
        self._loader.new_task().start(partial(open_and_remember, self._url), self._opened, self._failed)

    def _failed(self, error: RunTwiceError) -> None:
        why = error.problems[0].message
        if isinstance(error, WrongPassword) or error.code in ("bad-address", "not-a-room"):
            self._banner.say(
                Remark(why if error.code != "room-refused" else _("It needs the owner's password."), Tone.WARN)
            )
            self._ask()
        else:
            words = _("Waiting for the room's server. Floor calls cannot be seen until it answers. {why}")
            self._banner.say(Remark(words.format(why=why), Tone.WARN))
            self._again.start()

    def _ask(self) -> None:
        def open_it(answers: Answers) -> Ledger:
            return open_and_remember(answers["room"], answers["password"])

        if any(each.isVisible() for each in self.findChildren(QDialog)):
            return
        fields = [
            Field(
                "room",
                _("The room's address"),
                value=self._url and shown(self._url),
                hint="postgresql://owner@server/room",
            ),
            Field("password", _("The owner's password"), Ask.PASSWORD),
        ]
        intro = _("This computer remembers both, in a file that only this account can read.")
        FormDialog(self, Form(_("Open the room"), fields, _("Open it"), open_it, intro), self._opened)

    def _opened(self, room: Ledger) -> None:
        if self.floor:  # the server came up while the form was open
            room.close()
            return
        self._again.stop()
        self.floor = self._make_floor(room)
        if self.isFullScreen():
            self.floor.showFullScreen()
        else:
            self.floor.show()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.close()
