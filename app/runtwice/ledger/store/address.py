"""Where a room's ledger is: a `postgresql://` URL, read so that its password never reaches a message."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode

from sqlalchemy import make_url

from runtwice.core.problems import RunTwiceError

_SCHEMES = [name + driver for name in ("postgres", "postgresql") for driver in ("", "+psycopg", "+psycopg2")]
_PORTS = range(65_536)


@dataclass(frozen=True, slots=True)
class Address:
    """A room's server, its database and the account to sign in with."""

    options: dict[str, str] = field(repr=False)  # libpq's

    def __str__(self) -> str:
        user, host, port, name = (self.options.get(key, "") for key in ("user", "host", "port", "dbname"))
        host = f"[{host}]" if ":" in host else host
        return f"postgresql://{user and user + '@'}{host}{port and ':' + port}/{name}"

    def but(self, **options: str) -> "Address":
        return Address(self.options | options)

    @property
    def url(self) -> str:
        """The whole address, with its password and every option. It must never be shown."""
        return f"postgresql:///?{urlencode(self.options, quote_via=quote)}"


class WrongPassword(RunTwiceError):
    """The server refused the role's name or its password, or asked for a password and got none."""


def is_this_computer(hosts: str) -> bool:
    """Whether each of a list of libpq's hosts is a loopback address or a socket's folder. No name is looked up."""

    def is_here(host: str) -> bool:
        with suppress(ValueError):
            return ip_address(host).is_loopback
        return host.lower() in ("", "localhost") or host.startswith(("/", "@"))

    return all(is_here(host.strip()) for host in hosts.split(","))


def is_url(location: str | Path) -> bool:
    """Whether it names a room and not a file. That includes a URL that has lost a slash by going through `Path`."""
    return bool(re.match(r"\s*(?:[\w+]{2,}://|postgres(?:ql)?:)", str(location), re.IGNORECASE))


def read_address(url: str) -> Address:
    scheme, _slashes, rest = url.strip().partition("://")
    # People paste passwords as they are, so one may hold any character: it runs to the last @.
    sign_in, _at, place = rest.rpartition("@")
    user, _colon, password = sign_in.partition(":")
    with suppress(ValueError):  # its message may quote a password that was taken for the port
        found = make_url(f"postgresql://{place}")
        # `make_url` would drop a mistyped option, such as the one that asks for TLS, and read + as a space.
        query = parse_qsl(place.partition("?")[2].replace("+", "%2B"), keep_blank_values=True, strict_parsing=True)
        misplaced = re.search(r"[/?]", user) or re.search(r"\?\w+=", password) or (found.port or 0) not in _PORTS
        if scheme.lower() in _SCHEMES and not misplaced:
            options = {"user": unquote(user), "password": unquote(password), "host": unquote(found.host or "")}
            others = {"port": found.port, "dbname": found.database, **dict(query)}
            return Address({key: str(value) for key, value in (options | others).items() if value not in (None, "")})
    message = "A room's address looks like postgresql://user@host:5432/database. After a ?, write @ as %40."
    raise RunTwiceError("bad-address", message)


def shown(location: str | Path) -> str:
    """A ledger's location, fit for a screen or a log."""
    try:
        return str(read_address(str(location)) if is_url(location) else location)
    except RunTwiceError:
        return "the room's address"
