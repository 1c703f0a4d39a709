"""A Windows Python on Linux: PyInstaller freezes only for the system that it runs on."""

import re
import shutil
from collections.abc import Callable

from installer.environment import PINS
from installer.folder import BUILD, TO_FREEZE
from installer.shell import CHECKOUT, SetupError, Word, run, say

HOME = BUILD / "wine"
PYTHON = HOME / "python"
# Later versions need Windows's own icuuc.dll, which Debian's Wine lacks.
QT_VERSION = "6.9.3"

LINKER = "x86_64-w64-mingw32-ld"
PREFIX = HOME / "prefix"
_DLLS = "mscoree,mshtml=;ucrtbase=n,b"  # ask for no .NET or browser; prefer Microsoft's C library
_WINE = ("env", f"WINEPREFIX={PREFIX}", "WINEDEBUG=-all", f"WINEDLLOVERRIDES={_DLLS}")
# Wine 8 cannot run Qt's own Windows plugin. The prefix makes Wine pass a QT_ variable on.
COMMAND = (*_WINE, "WINEQT_QPA_PLATFORM=offscreen", "wine")


def prepare_python() -> Callable[..., None]:
    """Gives a way to run a Windows Python that has RunTwice and PyInstaller."""
    if not (PYTHON / "Scripts" / "pip3.exe").exists():
        _create()
    _add_random_library()
    pins = HOME / PINS.name
    pins.write_text(with_qt(PINS.read_text(), QT_VERSION))
    say("Installing RunTwice's libraries under Wine.")
    options = ("--quiet", "--no-warn-script-location", "--constraint", pins.relative_to(CHECKOUT))
    _python("-m", "pip", "--disable-pip-version-check", "install", *options, *TO_FREEZE)
    return _python


def with_qt(pins: str, version: str) -> str:
    return re.sub(r"(?m)^(pyside6-essentials|shiboken6)==\S+", rf"\1=={version}", pins)


def _create() -> None:
    for program in ("wine", "micromamba"):
        if not shutil.which(program):
            raise SetupError(f"Building for Windows on Linux needs {program} on the PATH.")
    say(f"Making a Windows Python in {PYTHON}")
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir(parents=True)
    source = ("--platform=win-64", "--override-channels", "--channel=conda-forge")
    run("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *source, "python=3.11")
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # a stray twin of Lib, which Wine could take for it
    run(*COMMAND, "winecfg", "-v", "win10", quiet=True)
    shutil.copy(PYTHON / "ucrtbase.dll", PREFIX / "drive_c/windows/system32")  # Wine's lacks functions that numpy calls
    _python("-m", "ensurepip")


def _add_random_library() -> None:
    """cryptography asks for a library that Windows 10 has and Wine 8 lacks. This one passes the call to Wine's own."""
    if not (library := PREFIX / "drive_c/windows/system32/bcryptprimitives.dll").exists():
        (exports := HOME / "bcryptprimitives.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        run(LINKER, "--shared", "--entry=0", exports, "-o", library)


def _python(*arguments: Word) -> None:
    python = ("env", f"WINEPATH={PYTHON / 'Library/bin'}", *COMMAND, PYTHON / "python.exe")
    run(*python, *arguments, cwd=CHECKOUT, quiet=True)  # under Wine, Python cannot start with its output sent to a file
