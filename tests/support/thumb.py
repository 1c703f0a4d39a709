"""Works the floor window with nothing but clicks and typing, and counts the clicks as Qt delivers them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialogButtonBox, QLineEdit

from tests.support.floor import LEFT, Floor, until


class Thumb(Floor):
    """A field that lacks the focus takes a tap, and a drop-down takes two."""

    def count_taps(self):
        self.taps = _Taps(self.window)

    def type(self, name, text):
        field = self.field(name)
        if field.window().focusWidget() is not field:
            QTest.mouseClick(field.lineEdit() if isinstance(field, QComboBox) else field, LEFT)
        super().type(name, text)

    def choose(self, name, words):
        self.wait_for_workers()
        box = self.field(name)
        place = box.findText(words, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchCaseSensitive)
        assert place >= 0, [box.itemText(each) for each in range(box.count())]
        _tap(box, box.rect().center() * 0.3)
        view, index = box.view(), box.model().index(place, 0)
        until(view.isVisible, "the list")
        view.scrollTo(index)
        QTest.qWait(QApplication.doubleClickInterval() + 20)  # Qt ignores a release that comes sooner
        _tap(view.viewport(), view.visualRect(index).center())
        until(lambda: words in box.currentText(), f"{words} to be chosen")

    def print_to(self, path):
        """Presses Print in the print dialog, whose only printer here is a file."""
        dialog = until(lambda: isinstance(self.front, QPrintDialog) and self.front, "the print dialog")
        dialog.findChild(QLineEdit, "filename").setText(str(path))
        QTest.mouseClick(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok), LEFT)
        until(lambda: path.exists() and path.stat().st_size and not self.dialogs, "the paper")
        self.wait_for_workers()


def _tap(widget, point):
    """Clicks through the window, so that the click reaches only what is really in sight there."""
    window, point = widget.window().windowHandle(), widget.mapTo(widget.window(), point)
    QTest.mouseMove(window, point)
    QTest.mouseClick(window, LEFT, pos=point)


class _Taps(QObject):
    def __init__(self, parent):
        super().__init__(parent)
        self._times = set()  # a press that a widget passes on to its parent is still one tap
        QApplication.instance().installEventFilter(self)

    def __len__(self):
        return len(self._times)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.MouseButtonPress:
            self._times.add(event.timestamp())
        return False
