"""How far a game reaches: the local network, or only this machine. Every address that is used comes from here."""

import os
import re
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtNetwork import QAbstractSocket, QNetworkAddressEntry, QNetworkInterface

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError

DEFAULT_PORT = 47852
LOOPBACK = "127.0.0.1"
LOOPBACK_SETTING = "RUNTWICE_PLAY_LOOPBACK"
_ADDRESS = re.compile(r"([a-z0-9][a-z0-9.-]{0,252})(?::([0-9]{1,5}))?")


class HostAddress(NamedTuple):
    """An address says where a game is hosted."""

    host: str
    port: int

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class NetworkScope:
    """The scope is the local network or only this machine, with the port to use."""

    loopback: bool
    port: int

    @classmethod
    def chosen(cls, *, loopback: bool = False, port: int | None = None) -> "NetworkScope":
        return cls(loopback or os.environ.get(LOOPBACK_SETTING, "") not in ("", "0"), port or DEFAULT_PORT)

    @property
    def bind_to(self) -> str:
        return LOOPBACK if self.loopback else "0.0.0.0"

    def addresses_to_ask(self) -> list[str]:
        """Each network has its own broadcast address: 255.255.255.255 would leave by only one of them."""
        if self.loopback:
            return [LOOPBACK]
        broadcasts = (entry.broadcast().toString() for entry in _networks())
        return [*dict.fromkeys(filter(None, broadcasts)), LOOPBACK]

    def own_addresses(self) -> list[str]:
        return [LOOPBACK] if self.loopback else [entry.ip().toString() for entry in _networks()] or [LOOPBACK]

    def read_address(self, typed: str) -> HostAddress:
        found = _ADDRESS.fullmatch("".join(typed.split()).lower())
        if not found or not 0 < (port := int(found[2] or self.port)) < 2**16:
            raise RunTwiceError("bad-address", _("Write the address as 192.168.1.20, or as 192.168.1.20:47852."))
        host = LOOPBACK if found[1] == "localhost" else found[1]
        if self.loopback and host != LOOPBACK:
            raise RunTwiceError("bad-address", _("Games are kept on this machine, so the address must be 127.0.0.1."))
        return HostAddress(host, port)


def _networks() -> list[QNetworkAddressEntry]:
    flag = QNetworkInterface.InterfaceFlag
    return [
        entry
        for interface in QNetworkInterface.allInterfaces()
        if interface.flags() & flag.IsRunning and not interface.flags() & flag.IsLoopBack
        for entry in interface.addressEntries()
        if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
    ]
