"""An on-screen keyboard, for names and reasons on a screen that has no other."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from runtwice.core.language import _
from runtwice.ui.kit.widgets.basics import button
from runtwice.ui.kit.widgets.number_pad import RUB_OUT

_SHIFT, _SPACE = "⇧", " "
_ROWS = (f"1234567890/:{RUB_OUT}", "qwertyuiop-@?", "asdfghjkl'$£€", f"{_SHIFT}zxcvbnm,.{_SPACE}")


class LetterPad(QWidget):
    """Types into the field of its window that last had the focus."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: dict[str, QPushButton] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for place in range(len(_ROWS[0])):
            grid.setColumnStretch(place, 1)
        self.setStyleSheet("QPushButton { padding: 0; min-width: 40px; font-size: 17px; }")
        for line, keys in enumerate(_ROWS):
            for place, key in enumerate(keys):
                each = self._keys[key] = button(_("Space") if key == _SPACE else key)
                each.setObjectName(f"letter-{key}")
                each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                each.clicked.connect(self._type)
                grid.addWidget(each, line, place, 1, 3 if key == _SPACE else 1)
        self._keys[RUB_OUT].setAccessibleName(_("Rub out"))
        self._keys[_SHIFT].setAccessibleName(_("Capital letter"))
        self._keys[_SHIFT].setCheckable(True)

    def _type(self) -> None:
        key, field = self.sender().objectName().removeprefix("letter-"), self.window().focusWidget()
        if key == _SHIFT or not isinstance(field, QLineEdit):
            return
        if key == RUB_OUT:
            field.backspace()
        else:
            field.insert(key.upper() if self._keys[_SHIFT].isChecked() else key)
            self._keys[_SHIFT].setChecked(False)
