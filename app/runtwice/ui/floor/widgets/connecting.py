"""What the podium shows until its room is open: a form for its address, or that it waits for the server."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.joining import open_and_remember, remembered_room
from runtwice.ledger.store.address import WrongPassword, shown
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Ask, Field, Form, Remark
from runtwice.output.text import Tone
from runtwice.ui.kit.widgets.basics import Banner, button, column, label, panel, paragraph, row
from runtwice.ui.kit.widgets.form_dialog import FormDialog
from runtwice.ui.kit.widgets.screen_room import room_for
from runtwice.ui.kit.widgets.tasks import Loader

_TRY_EVERY = 3_000  # milliseconds


class ConnectingWindow(QWidget):
    """This window gives way to the floor view as soon as the room can be opened."""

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
        """No PIN can be checked without the room, and a kiosk closes for nothing else."""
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
        self.floor.showFullScreen() if self.isFullScreen() else self.floor.show()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.close()
