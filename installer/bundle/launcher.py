"""The first code that a bundled RunTwice runs."""

import os
import sys
from pathlib import Path

from runtwice.__main__ import main


def spare_other_programs() -> None:
    """A program that we start, such as a PDF viewer, must load the system's libraries and not ours."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # and a second RunTwice must find ours again by itself
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    spare_other_programs()
    if Path(sys.argv[0]).stem == "runtwice-window":  # from a menu: with no console, an error is shown in a dialog
        sys.stderr = None
    main()
