"""Where a room's ledger is: a `postgresql://` URL, read so that its password never reaches a message."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from runtwice.core.problems import RunTwiceError

# People paste passwords as they are, so one may hold any character: it runs to the last @.
_URL = re.compile(
    r"postgres(?:ql)?(?:\+psycopg2?)?://"
    r"(?:(?P<user>[^:/?]*)(?::(?P<password>.*))?@)?"
    r"(?:\[(?P<ipv6>[^\]@]*)\]|(?P<host>[^:/?@]*))(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<dbname>[^?@]*))?(?:\?(?P<query>\w+=[^&@]*(?:&\w+=[^&@]*)*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Address:
    options: dict[str, str] = field(repr=False)  # libpq's

    def __str__(self) -> str:
        user, host, port, name = (self.options.get(key, "") for key in ("user", "host", "port", "dbname"))
        host = f"[{host}]" if ":" in host else host
        return f"postgresql://{user and user + '@'}{host}{port and ':' + port}/{name}"

    def but(self, **options: str) -> "Address":
        return Address(self.options | options)


def is_url(location: str | Path) -> bool:
    """A URL that has been through `Path` has lost a slash, and must still not be taken for a file's name."""
    return bool(re.match(r"\s*(?:[\w+]{2,}://|postgres(?:ql)?:)", str(location), re.IGNORECASE))


def read_address(url: str) -> Address:
    found = _URL.fullmatch(url.strip())
    if not found or re.search(r"\?\w+=", found["password"] or ""):
        message = "A room's address looks like postgresql://user@host:5432/database. After a ?, write @ as %40."
        raise RunTwiceError("bad-address", message)
    parts = found.groupdict("")
    query, ipv6 = parts.pop("query"), parts.pop("ipv6")
    parts["host"] = parts["host"] or ipv6
    parts.update(re.findall(r"(\w+)=([^&]*)", query))
    return Address({key: unquote(value) for key, value in parts.items() if value})


def shown(location: str | Path) -> str:
    """A ledger's location, fit for a screen or a log."""
    try:
        return str(read_address(str(location)) if is_url(location) else location)
    except RunTwiceError:
        return "the room's address"
