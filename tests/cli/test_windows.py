"""Where no window can open, the command says why, and never ends in Qt's abort."""

import ctypes
import os
import subprocess
import sys

import pytest

from runtwice.cli.windows import why_no_window

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def open_table(*arguments, **environment):
    kept = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    command = [sys.executable, "-m", "runtwice", *arguments]
    done = subprocess.run(command, env=kept | environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    return done.stderr


@linux_only
def test_with_no_display():
    assert "There is no display" in open_table(QT_QPA_PLATFORM="")


def test_when_qt_itself_gives_up():
    assert "No window could be opened" in open_table(QT_QPA_PLATFORM="no-such-platform")


def test_with_a_bad_set_up_file(tmp_path):
    (file := tmp_path / "table.toml").write_text("seats = 14")
    assert "seats: A whole number from 2 to 10" in open_table("--table", str(file))


@linux_only
def test_a_missing_library_is_named_with_the_line_that_installs_it(monkeypatch):
    def missing(_path):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file: No such file or directory")

    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(ctypes, "CDLL", missing)
    assert "needs libxcb-cursor.so.0" in why_no_window() and "apt-get install" in why_no_window()
