import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from runtwice.autostart import start_at_login
from runtwice.ui.kit.widgets.kiosk import CloseGuard
from tests.support.commands import RUNTWICE
from tests.support.hands import EXAMPLES
from tests.support.people import PINS
from tests.support.room import until
from tests.support.table import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads desktop entries and /proc.")


def entry():
    return (Path(os.environ["XDG_CONFIG_HOME"]) / "autostart" / "runtwice-kiosk.desktop").read_text()


def test_the_window_closes_only_for_a_supervisor(staff, dealer):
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
    assert "Hidden=true" in entry()


def test_it_comes_back_after_a_crash_starts_at_login_and_ends_at_log_out(tmp_path):
    def window():
        return Path(f"/proc/{keeper.pid}/task/{keeper.pid}/children").read_text().strip()

    command = [*RUNTWICE, "--kiosk", "--db", "ledger.db", "--table", EXAMPLES / "table.toml"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as keeper:
        try:
            until((tmp_path / "ledger.db").exists)
            os.kill(int(first := window()), signal.SIGKILL)
            second = until(lambda: window() != first and window())
            again = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        finally:
            keeper.terminate()
    assert "as a kiosk already" in again.stderr and f'"--kiosk" "--db" "{tmp_path / "ledger.db"}"' in entry()
    assert keeper.returncode == 0 and not Path(f"/proc/{second}").exists()


def test_any_path_survives_in_the_desktop_entry():
    start_at_login([path := '/home/a b/"100%" \\x.db'])
    line = next(each for each in entry().splitlines() if each.startswith("Exec="))
    assert shlex.split(line.replace("\\\\", "\\").replace("%%", "%"))[-1] == path
