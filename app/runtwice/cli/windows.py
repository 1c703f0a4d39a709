"""Opening a window from the command line. Where there can be none, it says why: Qt would just abort."""

import ctypes
import os
import re
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runtwice.core.problems import RunTwiceError
from runtwice.output.terminal import BAD_INPUT

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from runtwice.ledger.store.database import Ledger

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_OTHER_COMMANDS = "The other commands need no window: see runtwice --help."


def open_table(db: str, table: Path | None, fullscreen: bool, kiosk: bool) -> int:
    def make() -> "QWidget":
        from runtwice.ui.kit.widgets.kiosk import CloseGuard
        from runtwice.ui.table.start import table_window

        window = table_window(db, table, floor_at_table)
        if kiosk:
            CloseGuard(window, lambda: window.presenter.client.ledger)
        return window

    return run_window(make, fullscreen=fullscreen or kiosk)


def floor_window(ledger: "Ledger", open_things: ExitStack) -> "QWidget":
    """With its backups and its sync. All is closed with `open_things`."""
    from runtwice.features.room.maintenance import Maintenance
    from runtwice.ui.floor.window import FloorWindow

    maintenance = Maintenance(open_things.enter_context(ledger))
    maintenance.start()
    open_things.callback(maintenance.stop)
    return FloorWindow(ledger, maintenance=maintenance)


def floor_at_table(ledger: "Ledger") -> "QWidget":
    from runtwice.ui.floor.window import FloorWindow

    return FloorWindow(ledger, at_table=True)


def run_window(make: Callable[[], "QWidget"], *, fullscreen: bool = False) -> int:
    """Shows the window that `make` builds, until it is closed. Import Qt inside `make`, not before."""
    refuse_without_a_display()
    from PySide6.QtWidgets import QApplication

    from runtwice.ui.kit.widgets.app import watch_for_faults
    from runtwice.ui.kit.widgets.dialogs import tell

    _start_qt()
    watch_for_faults()
    try:
        window = make()
    except RunTwiceError as error:
        if sys.stderr is None:  # started from a desktop, with no console
            tell(None, "RunTwice could not start", str(error))
            QApplication.exec()
        raise
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C
    if fullscreen:
        window.showFullScreen()
    else:
        window.show()
    return QApplication.exec()


def refuse_without_a_display() -> None:
    if problem := why_no_window():
        raise RunTwiceError("no-display", f"{problem} {_OTHER_COMMANDS}")


def why_no_window() -> str | None:
    """What would keep a window from opening here, as far as can be told without trying."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = sys.platform == "linux" and platform in ("", "xcb") and not os.environ.get("WAYLAND_DISPLAY")
    if on_x11 and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on."
    try:
        from PySide6.QtWidgets import QApplication  # noqa: F401, I001
        from PySide6.QtCore import QLibraryInfo

        plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
        if on_x11 and plugin.exists():
            ctypes.CDLL(str(plugin))
    except (ImportError, OSError) as error:
        if missing := re.match(r"(lib\S+): cannot open", str(error)):
            return f"Qt needs {missing[1]}. On Debian or Ubuntu, run: sudo apt-get install {DEBIAN_PACKAGES}\n"
        return f"Qt could not be loaded: {error}."
    return None


def _start_qt() -> None:
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    from runtwice.ui.kit.widgets.app import make_app

    heard: list[str] = []

    def listen(kind: QtMsgType, _context: object, message: str) -> None:
        heard.append(message.strip().splitlines()[0] if message.strip() else "")
        if kind == QtMsgType.QtFatalMsg:
            click.echo(f"Error: No window could be opened ({heard[0]}). {_OTHER_COMMANDS} [no-display]", err=True)
            os._exit(BAD_INPUT)  # Qt aborts as soon as this returns

    qInstallMessageHandler(listen)
    make_app()
    qInstallMessageHandler(None)
