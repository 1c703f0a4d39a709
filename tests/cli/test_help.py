import re
import shlex
import subprocess
import sys
import tomllib

import click
import pytest

from runtwice import features
from runtwice.cli.main import runtwice
from runtwice.features.options import about_of
from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES as FILES

NEW_MODULE = """
from runtwice.features.ledger_commands import Output, command
from runtwice.features.options import Audience

@command(Audience.NEWCOMERS, "Ana 3")
def say_hello_command(name: str, seat: int):
    "Greet a player."
    return Output({"name": name, "seat": seat}, f"Hello, {name}.")
"""
NAMES = runtwice.list_commands(None)


def examples(group, above=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield above + name, about_of(command).example
        if isinstance(command, click.Group):
            yield from examples(command, f"{above}{name} ")


EXAMPLES = dict(examples(runtwice))


def test_every_command_is_listed_once_with_its_whole_summary():
    listed = run("--help").output.partition("Windows:")[2].partition("Example:")[0]
    assert sorted(re.findall(r"^  (\S+)", listed, re.MULTILINE)) == NAMES
    for group in ([], ["dispute"], ["room"], ["staff"], ["close"], ["rules"]):
        assert "..." not in run(*group, "--help").output.partition("Options:")[2]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_shown_and_parses(name, monkeypatch):
    monkeypatch.setenv("RUNTWICE_ROOM", "postgresql:///runtwice")
    typed = f"{name} {EXAMPLES[name]}".strip()
    assert f"runtwice {typed}" in run(*name.split(), "--help").output
    command, words, context = runtwice, shlex.split(typed.partition(">")[0]), click.Context(runtwice)
    while isinstance(command, click.Group):
        command = command.get_command(context, words.pop(0))
    assert command.make_context(name, words, context).args == []


def test_a_command_in_a_new_module_is_found_and_listed(tmp_path, monkeypatch):
    (tmp_path / "greeting.py").write_text(NEW_MODULE)
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path)])
    assert answer("say-hello", "Ana", 3) == {"name": "Ana", "seat": 3}
    assert run("say-hello", "Ana", 3).output == "Hello, Ana.\n"
    assert re.search(r"To try it out:(\n  .*)*\n  say-hello +Greet a player.", run("--help").output)


@pytest.mark.parametrize("name", ["record", "list", "show", "void", "staff", "sync"])
def test_a_command_loads_no_other_subjects_commands_and_no_heavy_library(name):
    script = f"import sys; from runtwice.cli.main import runtwice; runtwice.get_command(None, {name!r})"
    loaded = set(subprocess.check_output([sys.executable, "-c", f"{script}; print(*sys.modules)"], text=True).split())
    assert len([each for each in loaded if re.fullmatch(r"runtwice\..*\.commands", each)]) == 1
    assert not loaded & {"reportlab", "pyhanko", "numpy", "PySide6"}


def test_the_examples_are_files_that_work(tmp_path):
    for name in ("hand", "rules", "table"):
        (tmp_path / f"{name}.toml").write_text(run("example", name).output)
    assert run("example").output == (FILES / "two-pots.toml").read_text()
    assert answer("settle", tmp_path / "hand.toml")["verdict"] == "allowed"
    assert "Riverside 12" in run("rules", "show", tmp_path / "rules.toml").output
    assert tomllib.loads(answer("example", "table")["text"])["seats"] == 9
    assert "odd-chip" in run("example", "--list").output and "odd-chip" in run("example", "oddchip").output


def test_several_files_are_answered_in_order_and_a_bad_one_stops_no_other():
    first, missing, last = answers("settle", FILES / "two-pots.toml", "no.toml", FILES / "odd-chip.toml", status=2)
    assert (first, last) == (answer("settle", FILES / "two-pots.toml"), answer("settle", FILES / "odd-chip.toml"))
    assert missing["file"] == "no.toml"


def test_the_odds_of_a_stored_hand(ledger):
    number = answer("record", FILES / "two-pots.toml", "--db", ledger.location)["number"]
    assert answer("odds", number, "--db", ledger.location) == answer("odds", FILES / "two-pots.toml")
    assert "no such hand" in run("odds", "ZZZZ-9", "--db", ledger.location).output


@pytest.mark.parametrize("flag", ["--room-name", "--room"])
def test_a_flag_with_two_meanings_keeps_both_names(flag):
    assert answer("settings", flag, "Card room 1", "--by", "Manager 1")["room"] == "Card room 1"
    assert "--room-name, --room" in run("settings", "--help").output
    assert "--table-file, --table" in run("--help").output
