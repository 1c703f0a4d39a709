"""Pipes that close, disks that fill, Ctrl+C, and terminals that are narrow or old."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from runtwice.output.terminal import print_table
from tests.support.commands import RUNTWICE, answer, run_apart
from tests.support.hands import EXAMPLES, example

HAND = EXAMPLES / "two-pots.toml"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")


def settle_into(output, *flags):
    return subprocess.run([*RUNTWICE, "settle", HAND, *flags], stdout=output, stderr=PIPE, timeout=300, check=False)


@posix_only
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_is_quiet_and_is_no_verdict(flags):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = settle_into(pipe, *flags)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line_of_error():
    with Path("/dev/full").open("wb") as full:
        done = settle_into(full, "--json")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and b"No space left" in line


@posix_only
def test_ctrl_c_is_no_verdict():
    def heed_it():  # a test run in the background ignores it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*RUNTWICE, "settle", "-", "--json"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=heed_it) as process:
        print(json.dumps(example()), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["paid"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(300), process.stderr.read().strip()) == (130, "Interrupted.")


@posix_only
def test_a_closed_standard_input_is_an_empty_one():
    done = run_apart("settle", "-", preexec_fn=lambda: os.close(0))
    assert done.returncode == 2 and b"empty" in done.stderr


def test_a_correction_comes_from_standard_input(ledger):
    number = answer("record", HAND, "--db", ledger.location)["number"]
    hand = json.dumps(example(runs=["2s 4d", "3h 3c"])).encode()
    done = run_apart("correct", number, "-", "--what-if", "--json", "--db", ledger.location, input=hand)
    assert json.loads(done.stdout)["after"]["2"] == "200.00"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_cards_keep_their_suits_in_an_old_encoding(encoding):
    done = run_apart("settle", HAND, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert b"9s Js Kh 2s 4d" in done.stdout


def test_a_narrow_terminal_loses_no_digit_and_no_column(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "20")
    print_table(["Table", ">Money", ">Deducted"], [("Riverside", "CHF 1,234,567.89", "12,345.67")])
    assert capsys.readouterr().out.splitlines()[-1].split() == ["Riverside", "CHF", "1,234,567.89", "12,345.67"]
