"""Sets up whatever is missing, then runs RunTwice from this checkout.

python3 installer/start.py                  open the table window
python3 installer/start.py COMMAND ...      run a runtwice command, such as: settle examples/two-pots.toml
python3 installer/start.py test ...         run the tests; further arguments go to pytest
python3 installer/start.py test --quick     run a selection of them from every layer
python3 installer/start.py build WHAT       build a bundle in dist/: folder, deb or windows
python3 installer/start.py build sources    pack the source that must be handed on with the bundles
"""

# This file keeps to old syntax, so that an old Python gets as far as saying that it is too old.

import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)


def newer_python() -> "str | None":
    for minor in range(OLDEST_PYTHON[1], 20):
        python = shutil.which("python3." + str(minor))
        # A version manager leaves names on the PATH that do not run.
        if python and subprocess.call([python, "-V"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0:
            return python
    return None


def hand_over_to_newer_python() -> int:
    python = newer_python()
    if python:
        return subprocess.call([python, *sys.argv])
    print("RunTwice needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".", file=sys.stderr)
    print("Install one (https://www.python.org/downloads/), then run this command again.", file=sys.stderr)
    return 1


def main() -> int:
    if sys.version_info[:2] < OLDEST_PYTHON:
        return hand_over_to_newer_python()
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from installer import tasks

    return tasks.perform(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
