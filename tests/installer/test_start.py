import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installer import environment, start, system, tasks
from installer.environment import Environment
from installer.shell import CHECKOUT, SetupError

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Debian's packages")


@pytest.fixture
def ready(monkeypatch):
    """The environment that runs these tests stands in for the one that would be made."""
    monkeypatch.setattr(system, "install", lambda _packages: None)
    monkeypatch.setattr(Environment, "provide", lambda _self, _extra: None)
    monkeypatch.setattr(Environment, "python", sys.executable)


def programs(monkeypatch, folder, **scripts):
    """Makes these the only programs on the PATH."""
    for name, script in scripts.items():
        (program := folder / name).write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.mark.parametrize("platform", ["offscreen", "nonsense"])
def test_with_no_screen_the_example_is_settled_in_the_terminal(ready, monkeypatch, capfd, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    assert tasks.perform([]) == 0
    printed = capfd.readouterr()
    assert "There is no display" in printed.err
    assert "queens full of jacks" in printed.out


def test_a_command_is_passed_on_with_its_exit_status(ready, capfd):
    assert tasks.perform(["settle", "no-such-hand.toml"]) == 2
    assert "no-such-hand.toml" in capfd.readouterr().err


def test_further_arguments_go_to_pytest(ready, capfd):
    assert tasks.perform(["test", "--collect-only", "-q", __file__, "-k", "further_arguments"]) == 0
    assert "1/" in capfd.readouterr().out


def test_an_unknown_build_is_refused_with_the_choices():
    done = subprocess.run([sys.executable, start.__file__, "build", "rpm"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: Say what to build, one of: folder, deb, windows, sources.\n")


@on_linux
def test_an_old_python_hands_over_to_a_newer_one_that_runs(monkeypatch, tmp_path):
    programs(monkeypatch, tmp_path, **{"python3.11": "exit 127", "python3.12": '[ "$1" = -V ] || exit 42'})
    monkeypatch.setattr(sys, "version_info", (3, 9, 2))
    assert start.main() == 42


def test_an_old_python_alone_says_what_is_needed(monkeypatch, tmp_path, capsys):
    programs(monkeypatch, tmp_path)
    monkeypatch.setattr(sys, "version_info", (3, 9, 2))
    assert start.main() == 1
    assert "needs Python 3.11 or newer" in capsys.readouterr().err


@on_linux
def test_without_the_rights_it_prints_one_line_to_run(monkeypatch, tmp_path, capsys):
    programs(monkeypatch, tmp_path, **{"apt-get": "exit 100", "sudo": "exit 1", "test": "exit 1"})
    system.install(["xvfb", "libegl1", "xvfb"])
    assert "    sudo apt-get update && sudo apt-get install libegl1 xvfb\n" in capsys.readouterr().err


@on_linux
def test_a_failed_update_does_not_stop_the_install(monkeypatch, tmp_path):
    apt = f'case "$*" in *update) exit 100;; *) echo "$*" > "{tmp_path}/asked";; esac'
    programs(monkeypatch, tmp_path, **{"apt-get": apt, "env": 'shift; exec "$@"', "test": "exit 0"})
    system.install(["libegl1"])
    assert (tmp_path / "asked").read_text().endswith("install --yes --no-install-recommends libegl1\n")


def test_libraries_are_installed_again_only_when_the_pins_change_or_it_failed(monkeypatch, tmp_path):
    (pins := tmp_path / "constraints.txt").write_text("click==8.2")
    monkeypatch.setattr(environment, "PINS", pins)
    monkeypatch.setattr(Environment, "python", pins)
    monkeypatch.setattr(Environment, "create", lambda _self: None)
    tries = []

    def install(_self, *_arguments):
        tries.append(pins.read_text())
        if len(tries) == 1:
            raise SetupError("No network.")

    monkeypatch.setattr(Environment, "install", install)
    with pytest.raises(SetupError):
        Environment(tmp_path).provide("dev")
    for pin in ("click==8.2", "click==8.2", "click==8.3"):
        pins.write_text(pin)
        Environment(tmp_path).provide("dev")
    assert tries == ["click==8.2", "click==8.2", "click==8.3"]


def test_every_library_is_pinned_within_its_range_and_by_no_url():
    lines = [line for line in environment.PINS.read_text().splitlines() if not line.startswith("#")]
    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines) if not pin.url}
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for wanted in (project["dependencies"], *project["optional-dependencies"].values()):
        for each in map(Requirement, wanted):
            assert each.name == "runtwice" or pins[canonicalize_name(each.name)] in each.specifier
    assert "://" not in "".join(lines)
