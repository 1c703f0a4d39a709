"""An on-screen number pad for forms: amounts and PINs on a screen with no keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from runtwice.core.language import _
from runtwice.ui.kit.widgets.basics import button

RUB_OUT = "⌫"


class NumberPad(QWidget):
    """Types into `field`, which can be changed at any time. It never takes the focus."""

    def __init__(self, field: QLineEdit, *, point: bool = True) -> None:
        super().__init__()
        self.field = field
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for place, key in enumerate(f"123456789.0{RUB_OUT}"):
            if key == "." and not point:
                continue
            each = button(key)
            each.setObjectName(f"pad-{key}")
            each.setAccessibleName({RUB_OUT: _("Rub out"), ".": _("Decimal point")}.get(key, key))
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setStyleSheet("font-size: 20px; min-width: 36px;")
            each.clicked.connect(lambda _checked=False, key=key: self._type(key))
            grid.addWidget(each, *divmod(place, 3))

    def _type(self, key: str) -> None:
        if key == RUB_OUT:
            self.field.backspace()
        else:
            self.field.insert(key)
