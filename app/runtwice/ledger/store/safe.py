"""What one computer keeps for one ledger, outside it: its signing keys and its password for the room."""

import hashlib
import os
from contextlib import suppress

from sqlalchemy import Connection

from runtwice.core.problems import RunTwiceError
from runtwice.paths import secrets_folder
from runtwice.saving import replacing


class Safe:
    """Private files that belong to a ledger's place on this computer, so that no copy of the ledger has them."""

    def __init__(self, place: str) -> None:
        self.folder = secrets_folder() / hashlib.sha256(os.fsencode(place)).hexdigest()[:24]

    def get(self, name: str) -> str:
        """Empty if there is no such secret here."""
        try:
            return (self.folder / name).read_text(encoding="utf-8")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except OSError as error:
            raise self._trouble(error) from None

    def put(self, name: str, secret: str) -> None:
        try:
            for folder in (self.folder.parent, self.folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(self.folder / name) as out:
                out.write(secret.encode())
        except OSError as error:
            raise self._trouble(error) from None

    def forget(self, name: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            (self.folder / name).unlink()

    def _trouble(self, error: OSError) -> RunTwiceError:
        message = f"This ledger's private files cannot be read or written: {error.strerror}."
        return RunTwiceError("cannot-write", message, str(self.folder))


def safe_at(path: str | os.PathLike[str]) -> Safe:
    """Of the ledger in that file, by whatever link or spelling it is reached."""
    return Safe(os.path.normcase(os.path.realpath(path)))


def safe_of(tx: Connection) -> Safe:
    safe: Safe = tx.get_execution_options()["safe"]
    return safe
