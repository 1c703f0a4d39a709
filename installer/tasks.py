"""What `start.py` can be asked to do."""

from subprocess import SubprocessError

from installer import folder, linux, system, windows
from installer.environment import Environment
from installer.shell import CHECKOUT, SetupError, say, succeeds

EXAMPLE = CHECKOUT / "examples" / "two-pots.toml"
ENVIRONMENT = Environment(CHECKOUT / ".venv")
BUILDS = {"folder": folder.build, "deb": linux.build, "windows": windows.build, "sources": folder.build_sources}
INTERRUPTED = 130

# Qt aborts the process when it finds no screen, so it is asked in a process of its own, which leaves before that.
_FIND_SCREEN = """
import os
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication
qInstallMessageHandler(lambda kind, *_: kind == QtMsgType.QtFatalMsg and os._exit(1))
os._exit(QApplication([]).platformName() in ("offscreen", "minimal"))
"""


def perform(arguments: list[str]) -> int:
    try:
        match arguments:
            case ["test", *for_pytest]:
                return run_tests(for_pytest)
            case ["build", *what]:
                return build(what)
            case _:
                return run_app(arguments)
    except (SetupError, OSError, SubprocessError) as error:
        say(f"Error: {error}")
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def run_app(arguments: list[str]) -> int:
    system.install(system.missing_for_app())
    ENVIRONMENT.provide("postgres")
    if not arguments and not succeeds(ENVIRONMENT.python, "-c", _FIND_SCREEN):
        say("There is no display that the window can open on, so here is an example hand, settled in the terminal.")
        say("To find out why, run: python3 installer/start.py doctor\n")
        arguments = ["settle", str(EXAMPLE)]
    return ENVIRONMENT.call("runtwice", *arguments)


def run_tests(arguments: list[str]) -> int:
    system.install(system.missing_for_tests())
    ENVIRONMENT.provide("dev")
    return ENVIRONMENT.call("pytest", "--numprocesses=auto", *arguments, cwd=CHECKOUT)


def build(what: list[str]) -> int:
    if len(what) != 1 or what[0] not in BUILDS:
        raise SetupError(f"Say what to build, one of: {', '.join(BUILDS)}.")
    built = BUILDS[what[0]]()
    print(f"Built {built} ({built.stat().st_size / 1e6:.0f} MB)")
    if what != ["sources"]:
        say("Hand it on only with the source of its copyleft parts: python3 installer/start.py build sources")
    return 0
