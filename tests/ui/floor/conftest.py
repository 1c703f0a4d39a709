import threading
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from tests.support.floor import PATIENCE, Floor


@pytest.fixture
def open_floor(qtbot, ledger):
    """Opens floor windows on the test's ledger, at the smallest size that they are made for."""
    opened = []

    def open_one(**options):
        opened.append(Floor(ledger, **options))
        qtbot.addWidget(opened[-1].window)
        return opened[-1]

    yield open_one
    for floor in opened:
        floor.wait_for_workers()


@pytest.fixture
def floor(open_floor):
    """Supervisor 1, who is alone on the staff unless the test has taken on others."""
    return open_floor().sign_in("Supervisor 1")


@pytest.fixture
def slowed(ledger):
    """Inside `with slowed()`, whatever asks the ledger has to wait."""
    free = threading.Event()
    free.set()
    event.listen(ledger.engine, "engine_connect", lambda _connection: free.wait(PATIENCE))

    @contextmanager
    def holding_up():
        free.clear()
        try:
            yield
        finally:
            free.set()

    return holding_up
