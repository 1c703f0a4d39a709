"""A dealer at a real table window, who has only keys and taps."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QScrollArea

from runtwice.cli.windows import floor_at_table
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.kit.widgets.tasks import AfterPaint
from runtwice.ui.table.ledger_client import LedgerClient
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.window import TableWindow
from tests.support.people import PINS
from tests.support.table_keys import table_setup

_X_NAMES = {"equal": "=", "BackSpace": "Backspace", "Prior": "PageUp", "Next": "PageDown"}


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        QApplication.processEvents()
        time.sleep(0.002)


class Dealer:
    def __init__(self, window):
        self.window, self.table = window, window.presenter
        self.inputs = 0
        window.show()

    @classmethod
    def at(cls, folder, size=(1280, 800), patience=30, **keys):
        make_app()
        window = TableWindow(
            table_setup(**keys),
            DraftStorage(folder / "table", AfterPaint()),
            LedgerClient(str(folder / "ledger.db"), patience),
            floor_at_table,
        )
        window.resize(*size)
        return cls(window)

    def type(self, keys, wait=True):
        for name in keys.split():
            name = _X_NAMES.get(name, name)
            QTest.keyClick(self.window, name if len(name) == 1 else getattr(Qt.Key, f"Key_{name}"))
            self._count(wait)
        return self

    @property
    def shown(self):
        """Each widget on the screen by its name, once the layouts have placed it."""
        for _depth in range(4):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return self.window.shown

    @property
    def targets(self):
        """The names of all that can be tapped."""
        return [name for name, each in self.shown.items() if isinstance(each, QAbstractButton) and each.isEnabled()]

    def target(self, name):
        """A line that is out of sight is scrolled to."""
        widget = self.shown[name]
        assert widget.isVisible() and widget.isEnabled(), f"{name} cannot be tapped."
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget, 0, 0)
        found = self.window.childAt(self.spot(widget))
        assert found is widget or widget.isAncestorOf(found), f"{name} is covered."
        return widget

    def spot(self, widget):
        return widget.mapTo(self.window, widget.rect().center())

    def tap(self, names, wait=True):
        """Each tap is a deliberate one: it goes straight to its button, so it is never taken for a bounce."""
        for name in names.split():
            QTest.mouseClick(self.target(name), Qt.MouseButton.LeftButton)
            self._count(wait)
        return self

    def fill(self, **fields):
        """Types into the form on top, and presses its button."""
        form = self.form
        if "pin" in form.fields and fields.get("name") in PINS:
            fields.setdefault("pin", PINS[fields["name"]])
        for key, words in fields.items():
            if hasattr(field := form.fields[key], "setCurrentText"):
                field.setCurrentText(words)
                assert field.currentText() == words
            else:
                field.clear()
                QTest.keyClicks(field, words)
        QTest.mouseClick(form.go, Qt.MouseButton.LeftButton)
        return self.wait()

    def wait(self):
        wait_until(lambda: self.window.jobs.idle)
        return self

    def reads(self, name):
        return self.shown[name].accessibleName()

    def can_tap(self, name):
        return name in self.targets

    @property
    def form(self):
        return next((box for box in reversed(self.window.findChildren(QDialog)) if box.isVisible()), None)

    @property
    def lines(self):
        return [each.accessibleName() for name, each in self.shown.items() if name.startswith("line-")]

    @property
    def push(self):
        """The words of the push that is in view, and each seat's pile."""
        return [
            each.accessibleName() for name, each in self.shown.items() if name.startswith(("lead", "order-", "pile-"))
        ]

    def leave(self):
        while self.form:
            self.form.reject()
        self.window.close()
        self.window.deleteLater()

    def _count(self, wait):
        self.inputs += 1
        if wait:
            self.wait()
