"""A window that closes only for a supervisor."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from runtwice.autostart import start_at_login
from runtwice.books.staff import Role
from runtwice.core.language import _
from runtwice.output.form import Answers, Ask, Field, Form, tick
from runtwice.ui.kit.widgets.forms import FormDialog

if TYPE_CHECKING:
    from runtwice.ledger.store.database import Ledger


class CloseGuard(QObject):
    """Asks for a supervisor's PIN before its window closes, unless the computer is shutting down."""

    def __init__(self, window: QWidget, ledger: Callable[[], "Ledger"]) -> None:
        super().__init__(window)
        self._window, self._ledger = window, ledger
        self._asking: FormDialog | None = None
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        app = QGuiApplication.instance()
        if event.type() != QEvent.Type.Close or (isinstance(app, QGuiApplication) and app.isSavingSession()):
            return False
        event.ignore()
        if not (self._asking and isValid(self._asking) and self._asking.isVisible()):
            self._asking = FormDialog(self._window, self._form(), self._close, shows_letters=True)
        return True

    def _form(self) -> Form:
        def sign(answers: Answers) -> None:
            # Imported late, since a table starts without the ledger's code.
            from runtwice.features.staff.access import allow, has_staff, sign_in

            if has_staff(ledger := self._ledger()):  # until then nobody could sign, and it could never be closed
                allow(ledger, sign_in(ledger, answers["name"], answers["pin"]), Role.SUPERVISOR, "close this")
            if answers["for_good"]:
                start_at_login(None)

        fields = [
            Field("name", _("Supervisor")),
            Field("pin", _("PIN"), Ask.PIN),
            tick("for_good", _("Also stop it from starting with the computer"), span=2),
        ]
        intro = _("Once there is a manager, it closes only for a supervisor.")
        return Form(_("Close RunTwice"), fields, _("Close it"), sign, intro, columns=2)

    def _close(self, _none: None) -> None:
        self._window.removeEventFilter(self)
        self._window.close()
