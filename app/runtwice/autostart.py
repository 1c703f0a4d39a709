"""Whether the desktop starts a kiosk when this user logs in.

Both the user and the installer can choose, and the later choice holds. An installer may not touch a user's folders, so
every entry at log-in runs `runtwice --at-login`, which compares the two.
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from runtwice.paths import data_folder, own_command
from runtwice.saving import replacing

# The .deb gives its entry for all users the same name, so this one stands in for it.
_ENTRY = "runtwice-kiosk.desktop"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_KIOSKS = {"table": ["--kiosk"], "podium": ["podium", "--kiosk"]}


def start_at_login(arguments: Sequence[str] | None) -> None:
    """Has the desktop start RunTwice with these arguments at log-in. None turns that off."""
    # An earlier version's entry gives its arguments itself. That is an old choice, and not one made now.
    is_old = arguments is not None and _has_entry() and not _own_choice().exists()
    data_folder().mkdir(parents=True, exist_ok=True)
    with replacing(_own_choice()) as out:
        out.write(json.dumps({"arguments": arguments, "after": 0 if is_old else _installers_choice()[1]}).encode())
    _write_entry()


def chosen_kiosk() -> list[str] | None:
    """The arguments to start with at log-in, or None if no kiosk is wanted."""
    kind, when = _installers_choice()
    with suppress(OSError, ValueError, LookupError, TypeError):
        own = json.loads(_own_choice().read_bytes())
        arguments: list[str] | None = own["arguments"]
        # If both chose the same kind, the user's arguments stay, since they name the ledger.
        if not kind or own["after"] == when or (arguments and arguments[0] in _KIOSKS.get(kind, ())[:1]):
            return arguments
    return _KIOSKS.get(kind)


def _own_choice() -> Path:
    return data_folder() / "kiosk.json"


def _installers_choice() -> tuple[str, int]:
    """`table`, `podium` or `off`, and the time of its file. The time only tells one choice from the next."""
    with suppress(OSError, UnicodeError):
        path = platformdirs.site_config_path() / "runtwice-kiosk.txt"
        return path.read_text(encoding="ascii").strip(), path.stat().st_mtime_ns
    return "", 0


def _has_entry() -> bool:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key, suppress(FileNotFoundError):
            return bool(winreg.QueryValueEx(key, "RunTwice"))
        return False
    return _desktop_entry().exists() and b"Exec=" in _desktop_entry().read_bytes()


def _write_entry() -> None:
    program, *first = own_command()
    if sys.platform == "win32":
        import winreg

        windowed = Path(program).with_name("pythonw.exe" if first else "runtwice-window.exe")
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
            line = subprocess.list2cmdline([windowed, *first, "--at-login"])
            winreg.SetValueEx(key, "RunTwice", 0, winreg.REG_SZ, line)
    else:
        line = " ".join(map(_quoted, [program, *first, "--at-login"]))
        lines = "[Desktop Entry]", "Type=Application", "Name=RunTwice", f"Exec={line}", f"TryExec={program}", ""
        _desktop_entry().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_desktop_entry()) as out:
            out.write("\n".join(lines).encode())


def _desktop_entry() -> Path:
    return platformdirs.user_config_path() / "autostart" / _ENTRY


def _quoted(argument: str) -> str:
    """A desktop entry is unescaped twice: once as a value, and once as a command line."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%").replace("\n", r"\n")
    return f'"{escaped}"'
