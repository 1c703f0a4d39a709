import socket

import pytest

from runtwice.runout.net import connection as reach_module
from runtwice.runout.net.connection import LOOPBACK, LOOPBACK_SETTING, NetworkScope
from runtwice.runout.net.guest import Guest
from runtwice.runout.net.host import Host
from runtwice.runout.screens import table
from runtwice.runout.screens.window import RunOutWindow
from runtwice.ui.kit.widgets.app import make_app
from tests.runout.players import PATIENCE


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No test, and no process that one starts, listens or asks beyond 127.0.0.1."""
    monkeypatch.setenv(LOOPBACK_SETTING, "1")
    monkeypatch.setattr(reach_module, "_networks", lambda: pytest.fail("looked for a real network"))


@pytest.fixture
def scope(loopback_only):
    """A port of this test's own."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind((LOOPBACK, 0))
        return NetworkScope.chosen(port=probe.getsockname()[1])


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE * 1000)


@pytest.fixture
def host(qapp, scope):
    opened = Host("Host", 5, scope)
    yield opened
    opened.leave()


@pytest.fixture
def join(host, scope, until):
    """Returns once the guest is seated or has been turned away. `endings` holds what they were told."""
    guests = []

    def join(name, code=None, address=""):
        guests.append(guest := Guest(name, code or host.code, address, scope))
        guest.endings = []
        guest.ended.connect(guest.endings.append)
        guest.join()
        until(lambda: guest.view or guest.endings)
        return guest

    yield join
    for guest in guests:
        guest.leave()


@pytest.fixture
def open_window(qtbot, scope, monkeypatch):
    monkeypatch.setattr(table, "REVEAL_MS", 5)
    make_app()

    def open_window():
        qtbot.addWidget(window := RunOutWindow(scope))
        window.resize(1280, 800)
        with qtbot.waitActive(window, timeout=PATIENCE * 1000):
            window.show()
            window.activateWindow()
        return window

    return open_window
