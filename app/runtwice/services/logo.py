"""The logo on the room's sheets."""

import base64
import io
import warnings
from contextlib import suppress
from pathlib import Path

from runtwice.books.payloads import LogoSet
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.documents import open_file
from runtwice.ledger.store import chain
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import require, require_authority

_LARGEST = 720, 180  # pixels, which is over 300 to the inch as it is printed
_MOST_PIXELS = 25_000_000  # a small file can unpack to gigabytes
_PIECE = 8_000


def logo_of(ledger: Ledger) -> bytes:
    """One that cannot be drawn must not stop a sheet."""
    with ledger.reading() as tx, suppress(IndexError, ValueError):
        return _as_png(io.BytesIO(base64.b64decode("".join(chain.in_force(tx, LogoSet)[-1].png))))
    return b""


def set_logo(ledger: Ledger, by: Signer, picture: Path | None) -> None:
    """None takes it off."""
    written = ""
    if picture:
        try:
            with open_file(picture) as file:
                written = base64.b64encode(_as_png(file)).decode()
        except ValueError:
            raise RunTwiceError(
                "bad-file",
                f"A logo is a PNG, JPEG, GIF or BMP picture of at most {_MOST_PIXELS:,} pixels.",
                str(picture),
            ) from None
    with ledger.writing() as tx:
        require_authority(tx, "change the logo")
        require(tx, by, Role.MANAGER, "change the logo")
        chain.append(tx, LogoSet(tuple(written[at : at + _PIECE] for at in range(0, len(written), _PIECE))), by.name)


def _as_png(file: io.BufferedIOBase) -> bytes:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            unread = Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP"])  # type: ignore[arg-type]
        if unread.width * unread.height > _MOST_PIXELS:
            raise ValueError
        picture = ImageOps.exif_transpose(unread).convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError from error
    picture.thumbnail(_LARGEST)
    Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB").save(
        out := io.BytesIO(), "PNG"
    )
    return out.getvalue()
