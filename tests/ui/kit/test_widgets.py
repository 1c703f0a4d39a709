import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QScrollArea, QWidget

from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Ask, Field, Form, Remark
from runtwice.output.text import Tone
from runtwice.paths import data_folder
from runtwice.ui.kit.widgets.app import catalogue, make_app
from runtwice.ui.kit.widgets.basics import Banner, button, label
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.forms import FormDialog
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


def opened(qtbot, fields, why, **how):
    def refuse(_answers):
        raise RunTwiceError("bad-value", why)

    make_app()
    qtbot.addWidget(window := QWidget())
    window.resize(1024, 600)
    window.show()
    intro = "This computer remembers both, in a file that only this account can read."
    form = FormDialog(window, Form("Open", fields, "Open it", refuse, intro, send=print), **how)
    qtbot.wait(20)
    return window, form


@pytest.mark.parametrize("shows_letters", [True, False])
def test_the_keys_stay_under_the_finger_as_an_error_comes_and_goes(qtbot, shows_letters):
    fields = [Field("name", "Name"), Field("pin", "PIN", Ask.PIN)]
    _window, form = opened(qtbot, fields, "Not the same.", shows_letters=shows_letters)
    key, places = form.findChild(QPushButton, "letter-1" if shows_letters else "digit-1"), set()
    for press in (form.go, key, key):
        places.add(key.mapToGlobal(key.rect().center()).toTuple())
        press.click()
        qtbot.wait(20)
    assert len(places) == 1 and not form.problem.text()


def test_a_form_grows_by_all_of_a_long_error(qtbot):
    fields = [Field("room", "Address"), Field("password", "Password", Ask.PASSWORD)]
    _window, form = opened(qtbot, fields, "The server refused the name or the password. " * 3)
    form.go.click()
    qtbot.wait(20)
    assert form.findChild(QScrollArea).verticalScrollBar().maximum() == 0


def test_a_dialog_grows_with_a_banner_that_speaks_after_it_opened(qtbot):
    make_app()
    qtbot.addWidget(box := Dialog(None, "The code"))
    box.present(banner := Banner())
    banner.say(Remark("This code works only on the server itself. " * 5, Tone.WARN))
    qtbot.wait(20)
    assert banner.height() >= banner.heightForWidth(banner.width())
