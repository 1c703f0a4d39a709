"""An invitation's code, such as K7FQ-2MXB-9TRD-W4HC@db.example/cardroom. A slip anywhere in it is noticed."""

import hashlib
import re
import secrets
from typing import NamedTuple
from urllib.parse import quote

from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.address import Address, read_address
from runtwice.ledger.store.stations import CODE_LETTERS
from runtwice.ledger.sync.roles import PREFIX

INVITED = f"{PREFIX}invited_"
_USUAL_PORT = "5432"
_NAME, _SECRET, _CHECK = 3, 13, 3  # letters: the first of the secret name the role, and the rest are its password
_WRITTEN = re.compile(r"((?:[^\W_][-‐-― ]*){16})@ ?(\S+)")
_ANY = re.compile(r"[\w‐-―-]{8,}\s*@")


class InvitationCode(NamedTuple):
    """Where a room's server is, and a secret that signs in to it once."""

    secret: str
    host: str
    port: str
    database: str
    is_secure: bool  # the table must insist on TLS

    def __str__(self) -> str:
        letters = self.secret + self._check
        return f"{'-'.join(re.findall('....', letters))}@{self.server}/{quote(self.database, safe='')}"

    @property
    def server(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _USUAL_PORT else f"{host}:{self.port}"

    @property
    def role(self) -> str:
        return INVITED + self.secret[:_NAME].lower()

    @property
    def password(self) -> str:
        return self.secret[_NAME:]

    @property
    def address(self) -> Address:
        """The table has no certificate yet. Channel binding shows that the server knows the secret too."""
        secure = {"sslmode": "require", "channel_binding": "require"} if self.is_secure else {}
        place = {"host": self.host, "port": self.port, "dbname": self.database}
        return Address(place | secure | {"user": self.role, "password": self.password})

    @property
    def _check(self) -> str:
        digest = hashlib.sha256(repr(tuple(self._replace(host=self.host.lower()))).encode()).digest()
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:_CHECK])


def new_code(server: Address, *, is_secure: bool) -> InvitationCode:
    return _code("".join(secrets.choice(CODE_LETTERS) for _ in range(_SECRET)), server, is_secure)


def _code(secret: str, server: Address, is_secure: bool) -> InvitationCode:
    host, port, database = (server.options.get(key, "") for key in ("host", "port", "dbname"))
    return InvitationCode(secret, host, port or _USUAL_PORT, database, is_secure)


def has_a_code(words: str) -> bool:
    return bool(_ANY.search(words))


def read_code(words: str) -> InvitationCode:
    """From anywhere in a text. Nothing is sent to a server unless its name is typed rightly too."""
    for found in _WRITTEN.finditer(words):
        letters, (server, _slash, database) = re.sub(r"\W", "", found[1]).upper(), found[2].rstrip(".,;").partition("/")
        for name in (database, database.lower()):  # with Caps Lock on
            try:
                address = read_address(f"postgresql://{server}/{name}")
            except RunTwiceError:
                break
            for is_secure in (True, False):
                if (code := _code(letters[:_SECRET], address, is_secure))._check == letters[_SECRET:]:
                    return code
    message = (
        "This code is mistyped. Check each character, and the address after the @. It has no vowel, 0 or 1 before it."
    )
    if not has_a_code(words):
        message = "This is no invitation. A code looks like K7FQ-2MXB-9TRD-W4HC@server/room."
    raise RunTwiceError("invitation-mistyped", message, "code")
