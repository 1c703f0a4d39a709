import pytest

from runtwice.cli.windows import floor_at_table
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.table.start import table_window
from tests.support.people import alone_on_the_staff
from tests.support.presenter import BareDealer
from tests.support.table import Dealer, wait_until


@pytest.fixture
def sit(qtbot, tmp_path):
    """Opens a table window on the test's ledger. Keywords change the set-up of examples/table.toml."""
    dealers = []

    def sit_down(window=None, **keys):
        dealers.append(Dealer(window) if window else Dealer.at(tmp_path, **keys))
        return dealers[-1]

    yield sit_down
    for dealer in dealers:
        dealer.leave()


@pytest.fixture
def deal(tmp_path):
    """The same table with no window: its presenter alone."""
    dealers = []

    def sit_down(folder=tmp_path, **keys):
        dealers.append(BareDealer(folder, **keys))
        return dealers[-1]

    yield sit_down
    for dealer in dealers:
        dealer.leave()


@pytest.fixture
def table(deal):
    return deal()


@pytest.fixture
def dealer(sit):
    return sit()


@pytest.fixture
def start(sit, tmp_path):
    """Opens a table window as the command does."""

    def started(table_file=None):
        make_app()
        dealer = sit(table_window(str(tmp_path / "ledger.db"), table_file, floor_at_table))
        wait_until(lambda: dealer.window.up)
        return dealer.wait()

    return started


@pytest.fixture
def supervisor(request, ledger):
    """Supervisor 1 can sign, whether or not the test takes on other staff."""
    if "staff" not in request.fixturenames:
        alone_on_the_staff(ledger)
