import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from installer import linux
from runtwice import autostart
from runtwice.autostart import chosen_kiosk, start_at_login
from runtwice.ui.kit.widgets.kiosk import CloseGuard
from tests.support.commands import RUNTWICE
from tests.support.hands import EXAMPLES
from tests.support.people import PINS
from tests.support.room import until
from tests.support.table import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads desktop entries and /proc.")


TABLE, PODIUM = ["--kiosk", "--db", "/own.db"], ["podium", "--kiosk"]


def entry():
    return Path(os.environ["XDG_CONFIG_HOME"]) / "autostart" / "runtwice-kiosk.desktop"


def run_at_login():
    line = next(each for each in entry().read_text().splitlines() if each.startswith("Exec="))
    return shlex.split(line.removeprefix("Exec=").replace("\\\\", "\\").replace("%%", "%"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "etc" / "xdg"))

    def with_kiosk(kind):
        environment = os.environ | {"DPKG_ROOT": str(tmp_path), "RUNTWICE_KIOSK": kind}
        subprocess.run(["sh", linux.HERE / "postinst", "configure"], env=environment, check=True)

    return with_kiosk


def test_the_window_closes_only_for_a_supervisor(staff, dealer):
    start_at_login(TABLE)
    CloseGuard(dealer.window, lambda: dealer.table.client.ledger)
    dealer.tap("keys quit")
    wait_until(lambda: dealer.form)
    dealer.window.close()
    for name, pin, refusal in (
        ("Dealer 0417", PINS["Dealer 0417"], "takes a supervisor"),
        ("Supervisor 1", "9999", "wrong"),
    ):
        dealer.fill(name=name, pin=pin)
        wait_until(lambda refusal=refusal: refusal in dealer.form.problem.text())
        assert dealer.window.isVisible()

    dealer.form.fields["for_good"].click()
    dealer.fill(pin=PINS["Supervisor 1"])
    wait_until(lambda: not dealer.window.isVisible())
    assert chosen_kiosk() is None


def test_it_comes_back_after_a_crash_starts_at_login_and_ends_at_log_out(tmp_path):
    def window():
        return Path(f"/proc/{keeper.pid}/task/{keeper.pid}/children").read_text().strip()

    command = [*RUNTWICE, "--kiosk", "--db", "ledger.db", "--table", EXAMPLES / "table.toml"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as keeper:
        try:
            until((tmp_path / "ledger.db").exists)
            os.kill(int(first := window()), signal.SIGKILL)
            second = until(lambda: window() != first and window())
            again = subprocess.run(run_at_login(), cwd=tmp_path, capture_output=True, text=True, timeout=120)
        finally:
            keeper.terminate()
    assert "as a kiosk already" in again.stderr and chosen_kiosk()[:3] == [
        "--kiosk",
        "--db",
        str(tmp_path / "ledger.db"),
    ]
    assert keeper.returncode == 0 and not Path(f"/proc/{second}").exists()


def test_any_path_survives_in_the_desktop_entry(monkeypatch):
    monkeypatch.setattr(autostart, "own_command", lambda: ['/home/a b/"100%" \\x'])
    start_at_login(TABLE)
    assert run_at_login() == ['/home/a b/"100%" \\x', "--at-login"]


@pytest.mark.parametrize(("kind", "starts"), [("off", None), ("podium", PODIUM), ("table", TABLE), ("", TABLE)])
def test_the_later_choice_holds_whether_it_is_the_installers_or_the_users(install, kind, starts):
    start_at_login(TABLE)
    install(kind)
    assert chosen_kiosk() == starts
    for again in (TABLE, PODIUM, None):
        start_at_login(again)
        assert chosen_kiosk() == again


def test_the_installer_switches_on_a_kiosk_that_a_user_had_switched_off(install):
    start_at_login(None)
    install("table")
    assert chosen_kiosk() == ["--kiosk"] and run_at_login()[-1] == "--at-login"


def test_an_earlier_versions_entry_gives_way_to_the_installer(install, tmp_path):
    entry().parent.mkdir(parents=True)
    entry().write_text(f"[Desktop Entry]\nExec={shlex.join(map(str, RUNTWICE))} --kiosk --db {tmp_path}/ledger.db\n")
    install("off")
    for _login in range(2):
        started = subprocess.run(run_at_login(), capture_output=True, text=True, timeout=60, check=True)
        assert "switched off" in started.stderr
    assert not (tmp_path / "ledger.db").exists()
