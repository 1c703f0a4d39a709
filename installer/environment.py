"""A virtual environment with the pinned libraries, made once and again whenever the pins change."""

import hashlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from installer.shell import CHECKOUT, SetupError, Word, run, say, succeeds

PINS = CHECKOUT / "constraints.txt"


@dataclass(frozen=True)
class Environment:
    folder: Path

    @property
    def programs(self) -> Path:
        return self.folder / ("Scripts" if os.name == "nt" else "bin")

    @property
    def python(self) -> Path:
        return self.programs / ("python.exe" if os.name == "nt" else "python")

    def provide(self, extra: str) -> None:
        """Installs this checkout, editable, with one of its extras. Does nothing if that is done already."""
        stamp = self.folder / f"installed-{extra}"
        if self.python.exists() and stamp.exists() and stamp.read_text() == _fingerprint():
            return
        self.create()
        say("Installing RunTwice's libraries. This takes a minute or two, once.")
        self.install("--editable", f".[{extra}]")
        stamp.write_text(_fingerprint())

    def create(self) -> None:
        if succeeds(self.python, "-c", "import pip, tomllib"):  # whole, and of Python 3.11 or newer
            return
        if not succeeds(sys.executable, "-c", "import venv, ensurepip"):
            raise SetupError("This Python cannot make a virtual environment until its venv package is installed.")
        say(f"Making a Python environment in {self.folder}")
        run(sys.executable, "-m", "venv", "--clear", self.folder)

    def install(self, *arguments: Word) -> None:
        pip = (self.python, "-m", "pip", "--disable-pip-version-check", "--no-input", "--quiet")
        try:
            run(*pip, "install", "--constraint", PINS.name, *arguments, cwd=CHECKOUT)
        except SetupError as error:
            raise SetupError(f"{error}\npip gives its reason above. Check the network, then try again.") from None

    def call(self, module: str, *arguments: Word, cwd: Path | None = None) -> int:
        """Runs a module as if the environment were activated, and gives its exit status."""
        path = os.pathsep.join([str(self.programs), os.environ.get("PATH", os.defpath)])
        return subprocess.call([self.python, "-m", module, *arguments], env=os.environ | {"PATH": path}, cwd=cwd)


def _fingerprint() -> str:
    # The path counts too: an editable install points at the folder that it was made from.
    parts = os.fsencode(CHECKOUT), PINS.read_bytes(), (CHECKOUT / "pyproject.toml").read_bytes()
    return hashlib.sha256(b"\0".join(parts)).hexdigest()
