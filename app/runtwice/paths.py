"""Where the program's own data, and the user's, are kept."""

import os
import sys
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def bundled(folder: str) -> Path:
    """`resources`, `migrations` or `examples`: inside the package once installed, at the top level in a checkout."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parents[1] / folder


def expanded(path: str | Path) -> Path:
    """The path with `~` expanded. `Path.expanduser` raises on an unknown `~name`, which a shell leaves as typed."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def data_folder() -> Path:
    return platformdirs.user_data_path("RunTwice", appauthor=False)


def log_folder() -> Path:
    return platformdirs.user_log_path("RunTwice", appauthor=False)


def default_ledger() -> str:
    return os.environ.get("RUNTWICE_DB") or str(data_folder() / "ledger.db")


def own_command() -> list[str]:
    """The command line that starts another RunTwice."""
    return [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "runtwice"]


def is_ledger_in_use(path: Path) -> bool:
    """Whether the file has a write-ahead log. It is not opened, since closing it would drop SQLite's locks."""
    real = os.path.realpath(path)
    database = real.removesuffix("-wal").removesuffix("-shm")
    return os.path.exists(f"{database}-wal")  # noqa: PTH110 (too long a name raises)


def secrets_folder() -> Path:
    """Where keys and passwords go: beside the data folder, so that a copy of that folder holds no secret."""
    return platformdirs.user_data_path("RunTwice-secrets", appauthor=False)
