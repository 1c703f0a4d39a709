"""The earlier releases themselves, in processes of their own.

Each archive is `git archive COMMIT app migrations resources/rule_sets | xz`. They share today's libraries and fonts.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMITS = {"0.1.0": "d08ad94", "0.2.0": "a1a5806"}


class Release:
    def __init__(self, folder, version):
        self.version = version
        with tarfile.open(ROOT / "tests" / "released" / f"runtwice-{version}.tar.xz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian 12's Python has none
            archive.extractall(folder)
        for shared in ("fonts", "icons"):
            shutil.copytree(ROOT / "resources" / shared, folder / "resources" / shared)
        self.app = folder / "app"
        assert self.python("-c", "import runtwice; print(runtwice.__version__)").stdout == f"{version}\n"

    def python(self, *arguments, status=0, **options):
        environment = os.environ | {"PYTHONPATH": str(self.app), "PYTHONUTF8": "1"}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, env=environment, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def answers(self, *arguments, **options):
        """The lines that a command prints with `--json`."""
        printed = self.python("-m", "runtwice", *arguments, "--json", **options).stdout
        return list(map(json.loads, printed.splitlines()))

    def answer(self, *arguments, **options):
        (only,) = self.answers(*arguments, **options)
        return only


def holds_all_of(now, then):
    """JSON may gain keys."""
    if isinstance(then, dict):
        if "total" in then and then["status"] not in ("settled", "corrected"):
            # The release's figures for these were wrong: it added an uncalled bet, and took two runs for one.
            then = {key: value for key, value in then.items() if key not in ("total", "runs")}
        if "deducted" in then and ("overrides" in then or "total" in then):
            # Lists and the shift report left out a rake that was taken before the count. The journal had it.
            then = {
                key: value for key, value in then.items() if key != "deducted" or Decimal(now[key]) < Decimal(value)
            }
        if "unreported" in now.get("concerns", ()):  # a dispute that is to be reported now stays in view until it is
            now = now | {"concerns": [each for each in now["concerns"] if each != "unreported"]}
        return all(key in now and holds_all_of(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds_all_of, now, then))
    # A history now says in words that an approval with no PIN is unsigned.
    return (now.replace("(unsigned: stated,", "(stated,") if isinstance(now, str) else now) == then
