"""Running the real `runtwice` command."""

import json
import subprocess
import sys

from click.testing import CliRunner

from runtwice.cli.main import runtwice

RUNTWICE = [sys.executable, "-m", "runtwice"]


def run(*arguments, **options):
    """In this process, which is quick. An exception that would be a traceback fails the test."""
    return CliRunner().invoke(runtwice, list(map(str, arguments)), catch_exceptions=False, **options)


def said(*arguments, status=0, **options):
    """All that it prints, on one line."""
    done = run(*arguments, **options)
    assert done.exit_code == status, done.output
    return " ".join(done.output.split())


def answers(*arguments, status=0, **options):
    """The lines that `--json` prints."""
    done = run(*arguments, "--json", **options)
    assert done.exit_code == status, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def answer(*arguments, **options):
    (only,) = answers(*arguments, **options)
    return only


def run_apart(*arguments, **options):
    """In a process of its own."""
    return subprocess.run([*RUNTWICE, *map(str, arguments)], capture_output=True, timeout=300, check=False, **options)
