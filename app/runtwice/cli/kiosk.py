"""`--kiosk`: one process keeps the screen awake, and starts the window's process again whenever it dies."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from runtwice.autostart import start_at_login
from runtwice.cli.windows import refuse_without_a_display
from runtwice.output.terminal import BAD_INPUT, DONE, warn
from runtwice.paths import data_folder, own_command

_IS_THE_WINDOW = "RUNTWICE_KIOSK_WINDOW"
_LONGEST_PAUSE, _A_GOOD_RUN = 30, 60  # seconds


def is_the_window() -> bool:
    return _IS_THE_WINDOW in os.environ


def keep_running(arguments: Sequence[str], secrets: Mapping[str, str] | None = None) -> int:
    """Until a supervisor closes it, or it cannot start at all. `secrets` go in its environment."""
    refuse_without_a_display()
    from PySide6.QtCore import QLockFile
    from wakepy import keep

    data_folder().mkdir(parents=True, exist_ok=True)
    (lock := QLockFile(str(data_folder() / "kiosk.lock"))).setStaleLockTime(0)
    if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
        warn("RunTwice is running as a kiosk already.")  # as when both this user and the installer start it
        return DONE
    try:
        start_at_login(arguments)
    except OSError as error:
        warn(f"It cannot be made to start with the computer: {error.strerror}.")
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
