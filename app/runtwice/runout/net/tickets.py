"""Seat tokens kept on disk, so that a player can rejoin after closing the program."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from runtwice.paths import data_folder
from runtwice.runout.game import name_key
from runtwice.saving import replacing

_KEPT_FOR = 12 * 60 * 60


class Ticket(msgspec.Struct, frozen=True):
    """What a player needs to get a seat back."""

    code: str
    name: str
    address: str  # as it was typed: empty if the code alone found the host
    token: str


def keep(ticket: Ticket) -> None:
    with suppress(OSError):  # the game can be played without it
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(_file(ticket.code, ticket.name)) as out:
            out.write(msgspec.json.encode(ticket))


def find(code: str, name: str) -> Ticket | None:
    return _read(_file(code, name))


def latest() -> Ticket | None:
    with suppress(OSError):
        files = sorted(_folder().glob("*.json"), key=lambda file: file.stat().st_mtime, reverse=True)
        kept = [ticket for file in files if (ticket := _read(file))]  # reading them all deletes the old ones
        return kept[0] if kept else None
    return None


def forget(code: str, name: str) -> None:
    with suppress(OSError):
        _file(code, name).unlink()


def _read(file: Path) -> Ticket | None:
    """Reads a ticket. A damaged one counts as none, and an old one is deleted."""
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        if time.time() - file.stat().st_mtime < _KEPT_FOR:
            return msgspec.json.decode(file.read_bytes(), type=Ticket)
        file.unlink()
    return None


def _folder() -> Path:
    return data_folder() / "run-out"


def _file(code: str, name: str) -> Path:
    """Gives each seat a file of its own, since two windows on one machine may be in the same game."""
    return _folder() / f"{hashlib.sha256(f'{code} {name_key(name)}'.encode()).hexdigest()[:24]}.json"
