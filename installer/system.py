"""What pip cannot install on Linux: Qt's system libraries, and the programs that the tests and builds use."""

import contextlib
import ctypes
import importlib.util
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from installer.shell import SetupError, run, say, succeeds

# Each Debian package, and a library by which we know that it is there.
QT_LIBRARIES = {
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libgssapi-krb5-2": "libgssapi_krb5.so.2",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libcups2": "libcups.so.2",
}
VIRTUAL_SCREEN = {"xvfb": "xvfb-run", "xauth": "xauth", "xdotool": "xdotool"}


def missing_for_app() -> list[str]:
    missing = [package for package, library in QT_LIBRARIES.items() if not _loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.?tf")):
        missing.append("fonts-dejavu-core")
    if importlib.util.find_spec("ensurepip") is None:  # Debian ships it apart from Python
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def missing_for_tests() -> list[str]:
    missing = missing_for_app() + missing_programs(
        VIRTUAL_SCREEN
        | {"x11-xserver-utils": "xrandr"}
        | {"openssl": "openssl", "libnss3-tools": "certutil", "poppler-utils": "pdftotext", "zbar-tools": "zbarimg"}
        | {"chromium": "chromium"}
    )
    if not (shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))):
        missing.append("postgresql")
    return missing


def missing_for_builds() -> list[str]:
    missing = missing_for_app() + missing_programs(VIRTUAL_SCREEN | {"binutils": "objdump"})
    library = f"libpython3.{sys.version_info.minor}"
    if sys.base_prefix == "/usr" and not _loads(f"{library}.so.1.0"):
        missing.append(library)
    return missing


def missing_programs(programs: dict[str, str]) -> list[str]:
    return [package for package, program in programs.items() if not shutil.which(program)]


def install(packages: Iterable[str]) -> None:
    """Installs Debian packages if we may. If not, says how, and lets the caller see how far it gets without."""
    packages = sorted(set(packages))
    if sys.platform != "linux" or not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        say(f"Install your system's equivalents of these Debian packages: {names}")
    elif not _install_with_apt(packages):
        say("Some system packages are missing, and could not be installed from here. Run this, then try again:")
        say(f"\n    sudo apt-get update && sudo apt-get install {names}\n")


def _install_with_apt(packages: list[str]) -> bool:
    as_root = [] if succeeds("test", "-w", "/var/lib/dpkg") else ["sudo", "-n"]
    if as_root and not succeeds(*as_root, "true"):
        return False
    say(f"Installing system packages: {' '.join(packages)}")
    patience = ["-o", "DPkg::Lock::Timeout=300", "-o", "Acquire::Retries=3"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", *patience]
    with contextlib.suppress(SetupError):  # one dead source in the list is no reason to stop
        run(*apt, "update")
    try:
        run(*apt, "install", "--yes", "--no-install-recommends", *packages)
    except SetupError:
        return False
    return True


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
