"""Works the floor window as a person would: by the words on it, with clicks and keys."""

import threading
from functools import cache

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QWidget,
)

from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.forms import SetUpStep
from runtwice.ui.floor.window import FloorWindow
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.kit.widgets.lists import ItemTable, RowList, TileGrid
from runtwice.ui.kit.widgets.tasks import Task
from tests.support.hands import dollars, two_pots
from tests.support.people import PINS, alone_on_the_staff

PATIENCE = 20  # seconds
LEFT = Qt.MouseButton.LeftButton

touch_screen = cache(QTest.createTouchDevice)


def until(condition, what=""):
    """What the condition gave, once that is something."""
    for _ in range(PATIENCE * 100):
        if found := condition():
            return found
        QTest.qWait(0)
        threading.Event().wait(0.01)  # unlike qWait, this lets the worker threads run
    raise AssertionError(f"Waited in vain for {what() if callable(what) else what}")


class Floor:
    def __init__(self, ledger, size=(1024, 600), **options):
        make_app()
        self.ledger = ledger
        self.window = FloorWindow(ledger, **options)
        self.window.poll_timer.setInterval(150)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        until(lambda: self.has("manager"), "the sign-in")

    @property
    def dialogs(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

    @property
    def front(self):
        return (self.dialogs or [self.window])[-1]

    @property
    def page(self):
        return self.window.workspace.page

    @property
    def words(self):
        """All that can be read, or scrolled to."""
        said = [each.text() for kind in (QLabel, QAbstractButton) for each in self.visible(kind)]
        return "\n".join([*said, *self.rows]).replace("\u200b", "")

    @property
    def rows(self):
        models = [each.model() for each in self._row_lists()]
        return [model.index(place, 0).data() for model in models for place in range(model.rowCount())]

    @property
    def hands(self):
        """The rows of the page's list, without what a manager has yet to set up."""
        return [row for row in self.page.list.rows if not isinstance(row.key, SetUpStep)]

    def visible(self, kind):
        return [each for each in self.front.findChildren(kind) if each.isVisible()]

    def has(self, words):
        return words in self.words

    def sees(self, *all_of):
        until(lambda: all(map(self.has, all_of)), lambda: f"{all_of} in:\n{self.words}")

    def stops_seeing(self, words):
        until(lambda: not self.has(words), f"{words} to go")

    def sign_in(self, name="Supervisor 1", pin=None):
        alone_on_the_staff(self.ledger, name)
        self.try_sign_in(name, pin)
        until(lambda: not self.window.locked, lambda: self.words)
        return self

    def try_sign_in(self, name, pin=None):
        self.sees("PINs are logged")
        self.type("Name", name)
        for digit in pin or PINS[name]:
            self.press(digit)
        self.press("Sign in")

    def go(self, title):
        """Opens a page by its title, or a place on the page that it was last on."""
        menu, places = self.window.workspace.menu, self.window.workspace.places
        place = next(each for each in places if title in (each.title, *each.pages, *each.seldom_used))
        QTest.mouseClick(menu.viewport(), LEFT, pos=menu.visualItemRect(menu.item(places.index(place))).center())
        if title in place.seldom_used:
            self.press("Other reports…")
            self.pick_from_menu(title)
        elif title in place.pages and len(place.pages) > 1:
            QTest.mouseClick(next(each for each in self.page_buttons if each.accessibleName() == title), LEFT)

    @property
    def page_buttons(self):
        return [each for each in self.visible(QAbstractButton) if each.property("role") == "page"]

    def open_row(self, words):
        until(lambda: any(words in row for row in self.rows), lambda: f"a row with {words} in {self.rows}")
        [view] = self._row_lists()
        index = view.model().index(next(place for place, row in enumerate(self.rows) if words in row), 0)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())

    def open_hand(self, record):
        self.window.open_hand(record.id)
        self.sees(f"Hand {record.number}")

    def open_case(self, record):
        self.open_hand(record)
        self.press("Open the case")
        self.sees(f"Case {record.number}")

    def button(self, words, which=0):
        found = [each for each in self.visible(QAbstractButton) if words in (each.text(), each.objectName())]
        return found[which] if found else None

    def press(self, words, which=0):
        found = until(
            lambda: (it := self.button(words, which)) and it.isEnabled() and it, lambda: f"{words}:\n{self.words}"
        )
        self._reach(found)
        QTest.mouseClick(found, LEFT, pos=found.rect().center() * 0.3)

    def submit(self, words):
        """Presses a dialog's button, and waits for the dialog to accept."""
        dialog = self.front
        self.press(words)
        until(lambda: dialog not in self.dialogs, lambda: f"the dialog to close:\n{self.words}")

    def pick_from_menu(self, words):
        menu = until(QApplication.activePopupWidget, "a menu")
        action = next(each for each in menu.actions() if each.text() == words)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def tab(self, words):
        [bar] = self.visible(QTabBar)
        place = next(place for place in range(bar.count()) if bar.tabText(place) == words)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())

    def field(self, name):
        """By its caption or its key."""

        def find():
            fields = [each for each in self.visible(QWidget) if not isinstance(each, QLabel)]
            return next((each for each in fields if name in (each.accessibleName(), each.objectName())), None)

        return self._reach(until(find, lambda: f"the field {name}:\n{self.words}"))

    def type(self, name, text):
        field = self.field(name)
        line = field.lineEdit() if isinstance(field, QComboBox) else field
        line.setFocus()
        line.selectAll()
        QTest.keyClick(line, Qt.Key.Key_Backspace)
        QTest.keyClicks(line, text) if text.isascii() else line.insert(text)
        if suggestions := QApplication.activePopupWidget():
            suggestions.close()
            self.front.activateWindow()  # offscreen, nothing else would

    def choose(self, name, words):
        box = self.field(name)
        place = box.findText(words, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchCaseSensitive)
        assert place >= 0, [box.itemText(each) for each in range(box.count())]
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(place, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def set_cards(self, name, cards):
        QTest.mouseClick(self.field(name), LEFT)
        self.press("Clear")
        for card in cards.split():
            self.press(f"card-{card}")
        self.submit("Done")

    def name_file(self, path):
        dialog = until(lambda: isinstance(self.front, QFileDialog) and self.front, "a file dialog")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def save_pdf(self, path):
        self.press("Save as PDF…")
        self.name_file(path)

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        """Through the window, as a real key comes."""
        self.front.activateWindow()
        until(self.front.isActiveWindow, "the focus")
        QTest.keyClick(self.front.windowHandle(), key, modifier)

    def touch(self, widget, drag=0):
        """A finger on its middle, which then moves up by `drag` pixels."""
        window, finger = widget.window().windowHandle(), touch_screen()
        start = widget.mapTo(widget.window(), widget.rect().center())
        QTest.touchEvent(window, finger).press(0, start, window).commit()
        for moved in range(10, drag + 1, 10):
            QTest.qWait(15)
            QTest.touchEvent(window, finger).move(0, start - QPoint(0, moved), window).commit()
        QTest.touchEvent(window, finger).release(0, start - QPoint(0, drag), window).commit()
        QTest.qWait(0)

    def wait_for_workers(self):
        for task in QApplication.instance().findChildren(Task):
            task.worker.wait(PATIENCE)
        QTest.qWait(0)

    def _row_lists(self):
        return [each for each in self.visible(RowList) if not isinstance(each, TileGrid)]

    def _reach(self, widget):
        for area in self.visible(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        return widget


def played(ledger, hand=None, **keys):
    """Recorded. Unless another hand is given, it pays $60, $70 and $130 to seats 1, 2 and 3."""
    return record_hand(
        ledger, hand or two_pots(**{"table": "Table 12", "dealer": "Dealer 0417", "currency": "$"} | keys)
    )


def dollars_won(ledger, record):
    return dollars(find_hand(ledger, record.id).paid.won)


def grid_in(widget):
    """The table with columns that is in view."""
    return next((each for each in widget.findChildren(ItemTable) if each.isVisibleTo(widget)), None)
