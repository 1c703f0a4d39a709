"""Having the desktop start RunTwice when this user logs in."""

import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from runtwice.paths import own_command
from runtwice.saving import replacing

# The .deb gives its entry for all users the same name, so this one stands in for it.
_ENTRY = "runtwice-kiosk.desktop"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"


def start_at_login(arguments: Sequence[str] | None) -> None:
    """Has the desktop start RunTwice with these arguments at log-in. None turns that off."""
    program, *first = own_command()
    if sys.platform == "win32":
        import winreg

        windowed = Path(program).with_name("pythonw.exe" if first else "runtwice-window.exe")
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key, suppress(FileNotFoundError):
            if arguments is None:
                winreg.DeleteValue(key, "RunTwice")
            else:
                line = subprocess.list2cmdline([windowed, *first, *arguments])
                winreg.SetValueEx(key, "RunTwice", 0, winreg.REG_SZ, line)
    else:
        line = " ".join(map(_quoted, [program, *first, *(arguments or ())]))
        how = ["Hidden=true"] if arguments is None else [f"Exec={line}", f"TryExec={program}"]
        (folder := platformdirs.user_config_path() / "autostart").mkdir(parents=True, exist_ok=True)
        with replacing(folder / _ENTRY) as out:
            out.write("\n".join(["[Desktop Entry]", "Type=Application", "Name=RunTwice", *how, ""]).encode())


def _quoted(argument: str) -> str:
    """A desktop entry is unescaped twice: once as a value, and once as a command line."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%").replace("\n", r"\n")
    return f'"{escaped}"'
