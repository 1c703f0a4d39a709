"""The self-contained folder, from which every installer is made."""

import platform
import runpy
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from installer import smoke, system
from installer.bundle import manual, sources
from installer.environment import Environment
from installer.shell import CHECKOUT, SetupError, run, say

BUILD = CHECKOUT / "build"
DIST = CHECKOUT / "dist"
VERSION: str = runpy.run_path(str(CHECKOUT / "app/runtwice/__init__.py"))["__version__"]
ICONS = CHECKOUT / "resources" / "icons"
# Not editable: what is frozen is the wheel, as a user would get it.
TO_FREEZE = (".[postgres]", "pyinstaller")


def build() -> Path:
    """Builds the folder for this system, and packs it as an archive."""
    folder = freeze_here()
    name = f"runtwice-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(DIST / name), kind, folder.parent, folder.name))


def build_sources() -> Path:
    """Packs the source of the copyleft parts of every folder that has been frozen in this checkout."""
    if not (lists := list(BUILD.glob(f"*/runtwice/licences/{sources.LIST_NAME}"))):
        raise SetupError("Build a bundle first: its sources are those of the parts that went into it.")
    DIST.mkdir(exist_ok=True)
    sources.pack(lists, BUILD / "sources", archive := DIST / f"runtwice-{VERSION}-sources.tar")
    return archive


def freeze_here(*also_needed: str) -> Path:
    system.install([*system.missing_for_builds(), *also_needed])
    environment = Environment(BUILD / "venv")
    environment.create()
    environment.install(*TO_FREEZE)
    folder = freeze(lambda *arguments: run(environment.python, *arguments, cwd=CHECKOUT), sys.platform)
    smoke.try_out(folder)
    return folder


def freeze(python: Callable[..., None], system_name: str) -> Path:
    """Freezes RunTwice. `python` must run, in the checkout, a Python that has `TO_FREEZE` installed."""
    say("Freezing RunTwice into a folder. This takes a few minutes.")
    out = (BUILD / system_name).relative_to(CHECKOUT)
    places = ("--distpath", out, "--workpath", out / "work")
    python("-m", "PyInstaller", "--clean", "--noconfirm", "--log-level=WARN", *places, "installer/bundle/runtwice.spec")
    folder = CHECKOUT / out / "runtwice"
    manual.copy(CHECKOUT, folder)
    DIST.mkdir(exist_ok=True)
    return folder
