"""The Windows installer, built on Windows, or on Linux under Wine."""

import os
import shutil
import sys
from pathlib import Path, PureWindowsPath

from installer import smoke, system
from installer.folder import DIST, VERSION, freeze, freeze_here
from installer.shell import SetupError, run, say
from installer.windows import wine

HERE = Path(__file__).parent


def build() -> Path:
    if sys.platform == "win32":
        makensis, folder = _find_makensis(), freeze_here()
    else:
        system.install(
            system.missing_programs({"nsis": "makensis", "wine": "wine", "binutils-mingw-w64-x86-64": wine.LINKER})
        )
        makensis, folder = _find_makensis(), freeze(wine.prepare_python(), "win32")
        smoke.try_out(folder, wine.COMMAND)
    say("Packing the installer.")
    setup = DIST / f"runtwice-{VERSION}-setup.exe"
    removals = folder.parent / "removals.nsh"
    removals.write_text(removal_script(folder), encoding="utf-8-sig")
    values = {
        "VERSION": VERSION,
        "FOLDER": folder,
        "REMOVALS": removals,
        "SETUP": setup,
        "ICON": folder.parent / "runtwice.ico",
    }
    if sys.platform != "win32":
        values["TARGET"] = "amd64-unicode"  # runs under a 64-bit Wine, but NSIS for Windows lacks it
    run(makensis, "-V2", "-WX", *(f"-D{name}={value}" for name, value in values.items()), HERE / "runtwice.nsi")
    return setup


def removal_script(folder: Path) -> str:
    """Names every file that we install, so that the uninstaller cannot take a ledger that someone kept among them."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):  # a folder comes after what it holds
        place = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{place}"\n')
    return "".join(lines)


def _find_makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if makensis := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return makensis
    raise SetupError("The Windows installer is packed by NSIS 3. Install it, and put makensis on the PATH.")
