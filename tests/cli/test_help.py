import re
import shlex
import tomllib

import click
import pytest

from runtwice.cli.help import about_of
from runtwice.cli.main import runtwice
from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES as FILES

NAMES = runtwice.list_commands(None)


def examples(group, above=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield above + name, about_of(command, above + name).example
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
