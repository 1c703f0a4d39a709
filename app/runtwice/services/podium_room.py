"""The room that this computer's podium opens. Its address holds the owner's password, so only this user may read it."""

from contextlib import suppress
from pathlib import Path

from runtwice.ledger.store.address import shown
from runtwice.ledger.store.database import Ledger
from runtwice.paths import data_folder
from runtwice.saving import replacing
from runtwice.services.room_setup import address_of_room, open_room


def _file() -> Path:
    return data_folder() / "podium-room.txt"


def remembered_room() -> str:
    try:
        return _file().read_text(encoding="utf-8").strip()
    except (OSError, UnicodeError):
        return ""


def open_and_remember(url: str, password: str = "") -> Ledger:
    """The remembered password and options go with an address that is given again as it was shown."""
    address = address_of_room(url)
    if (before := remembered_room()) and shown(before) == str(address):
        address = address_of_room(before).but(**address.options)
    address = address.but(password=password) if password else address
    room = open_room(address.url)
    with suppress(OSError):  # it asks again next time
        data_folder().mkdir(parents=True, exist_ok=True)
        with replacing(_file()) as out:
            out.write(address.url.encode())
    return room
