import pytest

from tests.support.table import Dealer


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
def dealer(sit):
    return sit()
