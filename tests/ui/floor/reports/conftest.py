import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from runtwice.ui.floor.widgets.figures import BarChart
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.kit.widgets.tasks import LoadingPanel


class Reader:
    """Someone looking at one widget."""

    def __init__(self, qtbot, widget):
        self.qtbot, self.widget = qtbot, widget

    def sees(self, kind):
        return [each for each in self.widget.findChildren(kind) if each.isVisibleTo(self.widget)]

    def waits(self):
        def idle():
            parts = [self.widget, *self.widget.findChildren(QWidget)]
            return not any(part.busy for part in parts if isinstance(part, LoadingPanel))

        self.qtbot.waitUntil(idle, timeout=60_000)
        self.qtbot.wait(1)  # for the new widgets to be shown
        return self

    def presses(self, words):
        (button,) = [each for each in self.sees(QPushButton) if each.text() == words]
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        return self

    @property
    def words(self):
        return "\n".join(each.text() for each in self.sees(QLabel))

    @property
    def charts(self):
        return [each.chart.in_words().splitlines() for each in self.sees(BarChart)]


@pytest.fixture
def opened(qtbot):
    make_app()

    def open_widget(widget):
        qtbot.addWidget(widget)
        widget.resize(1000, 700)
        widget.show()
        return Reader(qtbot, widget)

    return open_widget
