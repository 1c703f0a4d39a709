"""Opening a window from the command line. Where there can be none, it says why: Qt would just abort."""

import ctypes
import gc
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runtwice.autostart import chosen_kiosk, start_at_login
from runtwice.core.problems import RunTwiceError
from runtwice.features.options import Audience, about, db_option, json_option, kiosk_option
from runtwice.output.terminal import BAD_INPUT, DONE, warn
from runtwice.paths import data_folder, own_command

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from runtwice.ledger.store.database import Ledger

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_OTHER_COMMANDS = "The other commands need no window: see runtwice --help."
_IS_THE_WINDOW = "RUNTWICE_KIOSK_WINDOW"
_LONGEST_PAUSE, _A_GOOD_RUN = 30, 60  # seconds


def open_table(db: str, table: Path | None, fullscreen: bool, kiosk: bool) -> int:
    def make() -> "QWidget":
        from runtwice.ui.kit.widgets.kiosk import CloseGuard
        from runtwice.ui.table.start import table_window

        window = table_window(db, table, floor_at_table)
        if kiosk:
            CloseGuard(window, lambda: window.presenter.client.ledger)
        return window

    return run_window(make, fullscreen=fullscreen or kiosk)


def _floor_window(ledger: "Ledger", open_things: ExitStack) -> "QWidget":
    """Makes the floor's window and starts its backups and sync. `open_things` stops those, and closes the ledger."""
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
    _refuse_without_a_display()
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
    gc.freeze()  # or each full collection would go through all the loaded code, and stop every thread meanwhile
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C
    if fullscreen:
        window.showFullScreen()
    else:
        window.show()
    return QApplication.exec()


def _refuse_without_a_display() -> None:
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


def is_the_window() -> bool:
    """Whether this process is a kiosk's window, and not the process that keeps that running."""
    return _IS_THE_WINDOW in os.environ


def become_a_kiosk(arguments: Sequence[str], secrets: Mapping[str, str] | None = None) -> int:
    """Runs RunTwice with these arguments as a kiosk, now and at each log-in."""
    _refuse_without_a_display()
    try:
        start_at_login(arguments)
    except OSError as error:
        warn(f"It cannot be made to start with the computer: {error.strerror}.")
        return keep_running(arguments, secrets)
    return keep_running(chosen_kiosk(), secrets)


def keep_running(arguments: Sequence[str] | None, secrets: Mapping[str, str] | None = None) -> int:
    """Runs the kiosk that has these arguments, if any, and starts it again after any crash.

    It returns once a supervisor closes the window, or it cannot start at all. `secrets` go in its environment.
    """
    if arguments is None:
        warn("The kiosk has been switched off. To switch it on, run RunTwice with --kiosk.")
        return DONE
    _refuse_without_a_display()
    from PySide6.QtCore import QLockFile
    from wakepy import keep

    data_folder().mkdir(parents=True, exist_ok=True)
    (lock := QLockFile(str(data_folder() / "kiosk.lock"))).setStaleLockTime(0)
    if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
        warn("RunTwice is running as a kiosk already.")  # as when both this user and the installer start it
        return DONE
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit(DONE))  # as at log-out
    with ExitStack() as stack:
        if not stack.enter_context(keep.presenting(on_fail="pass")).active:
            warn("This desktop cannot be asked to keep the screen awake. Turn its screen saver off.")
        return _restarting([*own_command(), *arguments], {**os.environ, **(secrets or {}), _IS_THE_WINDOW: "1"})


def _restarting(command: Sequence[str], environment: Mapping[str, str]) -> int:
    pause = 1
    while True:
        began = time.monotonic()
        with subprocess.Popen(command, env=environment) as window:
            try:
                if (status := window.wait()) in (DONE, BAD_INPUT):
                    return status
            finally:
                window.terminate()
        pause = 1 if time.monotonic() - began > _A_GOOD_RUN else pause
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


@about(Audience.WINDOWS, "--db sample.db")
@click.command()
@click.option("--fullscreen", is_flag=True, help="Fill the screen, as on a mounted tablet.")
@db_option
@json_option
@click.pass_context
def floor_command(ctx: click.Context, db: str, fullscreen: bool, as_json: bool) -> None:
    """Open the floor supervisor's window: review, disputes, corrections and house rules."""
    with ExitStack() as open_things:

        def make() -> "QWidget":
            from runtwice.ledger.opening import open_ledger

            return _floor_window(open_ledger(db), open_things)

        status = run_window(make, fullscreen=fullscreen)
    ctx.exit(status)


@about(Audience.WINDOWS, "--room postgresql://room_owner@server/runtwice")
@click.command()
@click.option("--room", envvar="RUNTWICE_ROOM", default="", metavar="URL", help="Default: the one that it last opened.")
@click.option("--fullscreen", is_flag=True, help="Fill the screen.")
@kiosk_option
@click.pass_context
def podium_command(ctx: click.Context, room: str, fullscreen: bool, kiosk: bool) -> None:
    """Open the floor view on a room. It remembers the room, and waits for its server."""
    if kiosk and not is_the_window():
        ctx.exit(become_a_kiosk(["podium", "--kiosk"], {"RUNTWICE_ROOM": room}))
    with ExitStack() as open_things:

        def on_the_floor(ledger: "Ledger") -> "QWidget":
            from runtwice.ui.kit.widgets.kiosk import CloseGuard

            window = _floor_window(ledger, open_things)
            if kiosk:
                CloseGuard(window, lambda: ledger)
            return window

        def make() -> "QWidget":
            from runtwice.ui.floor.widgets.sign_in import ConnectingWindow

            return ConnectingWindow(room, on_the_floor, stays_open=kiosk)

        status = run_window(make, fullscreen=fullscreen or kiosk)
    ctx.exit(status)


@about(Audience.WINDOWS)
@click.command()
@click.option(
    "--loopback", is_flag=True, help="Host and join on this machine only. Also set by RUNTWICE_PLAY_LOOPBACK=1."
)
@click.option("--port", type=click.IntRange(1024, 65535), help="Where games are hosted and sought. Default: 47852.")
@click.pass_context
def play_command(ctx: click.Context, loopback: bool, port: int | None) -> None:
    """Play Run Out, a card game for the break room. It has no money, and never opens the ledger."""

    def make() -> "QWidget":
        from runtwice.runout.net.connection import NetworkScope
        from runtwice.runout.screens.window import RunOutWindow

        return RunOutWindow(NetworkScope.chosen(loopback=loopback, port=port))

    ctx.exit(run_window(make))
