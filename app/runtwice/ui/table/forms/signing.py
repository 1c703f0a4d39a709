"""A supervisor signs at the table: by PIN once the ledger has staff, and by name before that."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ui.kit.widgets.basics import Part, breakable, label, row
from runtwice.ui.table.forms.form import Form, line
from runtwice.ui.table.ledger_client import Signature
from runtwice.ui.table.paperwork import Outcome

_MOST_SHOWN = 300  # characters of what is being signed


class SigningForm(Form):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        about: str,
        supervisors: Sequence[str] | None,
        send: Callable[[Signature, Outcome], object],
        *,
        with_reason: bool = True,
    ) -> None:
        super().__init__(parent, title, _("Sign"))
        self._send, self._with_reason = send, with_reason
        self._name: QLineEdit | QComboBox = line()
        self._pin, self._reason = line(), line()
        self._pin.setEchoMode(QLineEdit.EchoMode.Password)
        if supervisors is not None:
            self._name = QComboBox()
            self._name.addItems(list(supervisors))
            self._name.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self._name.setMinimumContentsLength(24)
        who = [self.captioned("name", _("Supervisor"), self._name)]
        if supervisors is not None:
            who.append(self.captioned("pin", _("PIN"), self._pin))
        about = about if len(about) <= _MOST_SHOWN else about[:_MOST_SHOWN] + "…"
        parts: list[Part] = [label(breakable(about), "warn", wrap=True), row(*who)]
        if with_reason:
            parts.append(self.captioned("reason", _("Reason"), self._reason))
        self.show_form(*parts)

    def submit(self) -> None:
        name = self._name.text() if isinstance(self._name, QLineEdit) else self._name.currentText()
        if self._with_reason and name.strip() and not self._reason.text().strip():
            raise RunTwiceError("bad-value", _("The record needs one."), "reason")
        signature = Signature(name, self._pin.text(), self._reason.text())
        self._pin.clear()
        self._send(signature, self.outcome)
