import os
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path

import argon2
import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

os.environ["QT_QPA_PLATFORM"] = os.environ.get("RUNTWICE_TEST_QT_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# --quick reads only these files: the pure layers, each subject's actions and words, and a sample of the rest.
QUICK_FILES = (
    *("core/*", "books/*", "formats/*", "output/*", "analysis/test_outs.py", "ledger/test_database.py"),
    *("features/*/test_actions.py", "features/*/test_words.py", "features/hands/test_commands.py"),
    *("ui/kit/*", "ui/table/test_counting.py", "runout/test_game*", "cli/test_streams.py", "test_layout.py"),
)
# A test is slow if it uses a server, an earlier version, a window, a process or Hypothesis, as a fixture or by name.
SLOW_THINGS = {
    *("server", "own_server", "Server", "releases"),
    *("sit", "open_floor", "open_window", "FloorWindow"),
    *("subprocess", "run_apart", "Recorder", "given"),
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run a selection from every layer, in under a minute.")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path.match("test_*.py"):
        name = collection_path.relative_to(Path(__file__).parent).as_posix()
        if not any(fnmatch(name, pattern) for pattern in QUICK_FILES):
            return True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if is_hypothesis_test(item.obj) or SLOW_THINGS.intersection([*item.fixturenames, *item.obj.__code__.co_names]):
            item.add_marker("slow")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test sees the ledger, drafts or logs of the person who runs it."""
    home = tmp_path_factory.mktemp("home")
    for name in ("DATA_HOME", "STATE_HOME", "CONFIG_HOME", "CONFIG_DIRS"):
        monkeypatch.setenv(f"XDG_{name}", str(home / name.lower()))
    for name in ("APPDATA", "LOCAL_APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / name.lower()))
    for name in ("DB", "PIN", "NEW_PIN", "SECOND_PIN"):
        monkeypatch.delenv(f"RUNTWICE_{name}", raising=False)


@pytest.fixture(autouse=True, scope="session")
def quick_pins():
    """A PIN is hashed by the real argon2id, at its least cost. A command in a process of its own pays in full."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            argon2, "PasswordHasher", partial(argon2.PasswordHasher, time_cost=1, memory_cost=8, parallelism=1)
        )
        yield


@pytest.fixture
def ledger(tmp_path):
    from runtwice.ledger.opening import open_ledger

    with open_ledger(tmp_path / "ledger.db") as opened:
        yield opened


@pytest.fixture
def staff(ledger):
    """A ledger's manager, two supervisors and a dealer, each signed in. Their PINs are in `support.people`."""
    from tests.support.people import take_on_staff

    return take_on_staff(ledger)


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """Gives the release of a version, unpacked once."""
    from tests.support.release import Release

    return cache(lambda version: Release(tmp_path_factory.mktemp("release"), version))


@pytest.fixture(scope="session")
def release(releases):
    return releases("0.1.0")


@pytest.fixture
def clock():
    """It stands at 07:00 UTC on 1 June 2026 until it is moved."""
    import time_machine

    with time_machine.travel("2026-06-01T07:00Z", tick=False) as travelling:
        yield travelling
