import threading

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from runtwice.core.problems import RunTwiceError
from runtwice.paths import data_folder
from runtwice.ui.kit.widgets.app import catalogue, make_app
from runtwice.ui.kit.widgets.basics import button, label
from runtwice.ui.kit.widgets.inputs import number_pad
from runtwice.ui.kit.widgets.tasks import Task, with_progress

WAIT = 30_000


def test_the_bundled_font_is_used(qtbot):
    assert QFontInfo(make_app().font()).family() == "Inter"


def test_a_broken_translation_leaves_the_words_in_english(monkeypatch, caplog):
    (folder := data_folder() / "locale" / "de" / "LC_MESSAGES").mkdir(parents=True)
    (folder / "runtwice.mo").write_bytes(b"no")
    monkeypatch.setenv("LANGUAGE", "de")
    assert catalogue().gettext("Undo") == "Undo" and "cannot be read" in caplog.text


def test_markup_stays_text(qtbot):
    assert label("<b>A</b>").sizeHint().width() > 3 * label("A").sizeHint().width()
    assert button("A&B").shortcut().isEmpty()


def test_the_number_pad_types_into_its_field(qtbot):
    pad = number_pad(field := QLineEdit())
    for key in "129⌫.5":
        qtbot.mouseClick(pad.findChild(QPushButton, f"digit-{key}"), Qt.MouseButton.LeftButton)
    assert field.text() == "12.5"


def test_work_is_done_off_the_windows_thread_and_answered_on_it(qtbot):
    owner, heard = QWidget(), []
    Task(owner).start(
        threading.current_thread, lambda worker: heard.extend([worker, threading.current_thread()]), print
    )
    qtbot.waitUntil(lambda: bool(heard), timeout=WAIT)
    assert [each is threading.main_thread() for each in heard] == [False, True]


def test_a_failure_goes_to_its_own_callback(qtbot):
    def work():
        raise RunTwiceError("locked", "Try later.")

    owner, heard = QWidget(), []
    Task(owner).start(work, heard.append, lambda error: heard.append(error.code))
    qtbot.waitUntil(lambda: heard == ["locked"], timeout=WAIT)


def test_cancel_stops_the_work_and_nothing_is_called_back(qtbot):
    def endless(progress):
        while not threading.Event().wait(0.001):
            progress(1, 2)

    qtbot.addWidget(owner := QWidget())
    heard = []
    task = with_progress(owner, "Counting", endless, heard.append, heard.append)
    with qtbot.waitSignal(task.ended, timeout=WAIT):
        owner.findChild(QDialog).reject()
    assert heard == []
