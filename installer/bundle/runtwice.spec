"""PyInstaller's recipe for the self-contained folder. `installer/folder.py` runs it."""

import sys
from pathlib import Path

from PIL import Image
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF

HERE = Path(CONF["specpath"])
sys.path.append(str(HERE.parents[1]))

import runtwice
from installer.bundle import contents, licences

PACKAGE = Path(runtwice.__file__).parent

found = Analysis(
    [str(HERE / "launcher.py")],
    # Alembic reads the migrations as files, so what they import has to be named.
    hiddenimports=[
        *(name for name in contents.own_modules(PACKAGE) if not name.startswith("runtwice.migrations")),
        *contents.imports_in(PACKAGE / "migrations"),
        *contents.LOADED_BY_NAME,
    ],
    datas=[(str(PACKAGE / folder), f"runtwice/{folder}") for folder in ("resources", "migrations", "examples")],
    excludes=contents.NEVER_USED,
    module_collection_mode={"psycopg": "pyc", "bidi": "pyc"},  # the LGPL: as files, which a user can replace
)
qt = contents.qt_modules(PACKAGE)
files = contents.trimmed(found.binaries + found.datas, qt)
modules = PYZ(found.pure)


def program(name, console, icon=None):
    options = [("X utf8", None, "OPTION")]  # so that suits survive when Windows sends output to a file
    return EXE(modules, found.scripts, options, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


if sys.platform == "win32":  # there a program either always has a console, or never
    icon = str(Path(CONF["distpath"], "runtwice.ico").resolve())
    Image.open(PACKAGE / "resources/icons/runtwice.png").save(icon)
    programs = [program("runtwice", console=True, icon=icon), program("runtwice-window", console=False, icon=icon)]
else:
    programs = [program("runtwice", console=True)]

bundle = COLLECT(*programs, files, name="runtwice", upx=False)
launcher = ("PyInstaller", "", "EXECUTABLE")  # each program starts in its code
licences.gather([launcher, *found.pure, *files], PACKAGE / "resources/fonts", Path(bundle.name, "licences"))
