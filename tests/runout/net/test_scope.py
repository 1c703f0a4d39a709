"""The local-network default is only inspected here. Nothing in this file opens a socket."""

from types import SimpleNamespace

import pytest
from PySide6.QtNetwork import QHostAddress, QNetworkAddressEntry, QNetworkInterface

from runtwice.core.problems import RunTwiceError
from runtwice.runout.net import connection as reach_module
from runtwice.runout.net.connection import DEFAULT_PORT, LOOPBACK_SETTING, HostAddress, NetworkScope, _networks


def network(ip, broadcast):
    entry = QNetworkAddressEntry()
    entry.setIp(QHostAddress(ip))
    entry.setBroadcast(QHostAddress(broadcast))
    return entry


def test_the_default_would_ask_on_every_network(monkeypatch):
    monkeypatch.delenv(LOOPBACK_SETTING)
    networks = [network("192.168.1.20", "192.168.1.255"), network("10.8.0.2", ""), network("10.1.0.5", "10.1.255.255")]
    monkeypatch.setattr(reach_module, "_networks", lambda: networks)
    default = NetworkScope.chosen()
    assert (default.bind_to, default.port) == ("0.0.0.0", DEFAULT_PORT)
    assert default.addresses_to_ask() == ["192.168.1.255", "10.1.255.255", "127.0.0.1"]
    assert default.own_addresses() == ["192.168.1.20", "10.8.0.2", "10.1.0.5"]
    assert NetworkScope.chosen(loopback=True).bind_to == "127.0.0.1"


def test_the_setting_keeps_everything_on_loopback():
    kept = NetworkScope.chosen()
    assert {kept.bind_to, *kept.addresses_to_ask(), *kept.own_addresses()} == {"127.0.0.1"}
    assert kept.read_address("localhost") == HostAddress("127.0.0.1", DEFAULT_PORT)
    with pytest.raises(RunTwiceError, match="on this machine"):
        kept.read_address("192.0.2.1")


@pytest.mark.parametrize(
    ("typed", "place"), [(" 192.0.2.1 ", ("192.0.2.1", 4000)), ("Host.Example : 5000", ("host.example", 5000))]
)
def test_addresses(typed, place):
    assert NetworkScope(loopback=False, port=4000).read_address(typed) == place


@pytest.mark.parametrize("typed", ["a:b", "a:0", "a:65536", "http://a", ":80", "::1"])
def test_not_an_address(typed):
    with pytest.raises(RunTwiceError, match="Write the address"):
        NetworkScope(loopback=False, port=4000).read_address(typed)


def test_only_running_ipv4_networks_count(monkeypatch):
    def interface(flags, *ips):
        return SimpleNamespace(flags=lambda: flags, addressEntries=lambda: [network(ip, "") for ip in ips])

    flag = QNetworkInterface.InterfaceFlag
    interfaces = [
        interface(flag.IsRunning | flag.IsLoopBack, "127.0.0.1"),
        interface(flag.IsUp, "10.0.0.9"),
        interface(flag.IsUp | flag.IsRunning, "fe80::1", "192.168.1.20"),
    ]
    made_up = SimpleNamespace(InterfaceFlag=flag, allInterfaces=lambda: interfaces)
    monkeypatch.setattr(reach_module, "QNetworkInterface", made_up)
    assert [entry.ip().toString() for entry in _networks()] == ["192.168.1.20"]
