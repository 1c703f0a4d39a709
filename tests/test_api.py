import doctest
import subprocess
import sys
from pathlib import Path

import pytest

import runtwice

ROOT = Path(__file__).parents[1]


def test_the_examples_in_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8").replace("```", "\n")
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "reference", "", 0))
    assert (failed, attempted > 10) == (0, True)


def test_importing_the_package_loads_nothing_else():
    script = "import sys, runtwice; print([name for name in sys.modules if name.startswith('runtwice.')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_only_the_public_names_are_offered():
    assert all(getattr(runtwice, name) for name in runtwice.__all__)
    with pytest.raises(AttributeError):
        runtwice.read_hand  # noqa: B018


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ('{"seats": []}\n{"seats": []}\n', "more than one hand")])
def test_a_file_must_hold_one_hand(tmp_path, text, cause):
    (tmp_path / "hands.jsonl").write_text(text, encoding="utf-8")
    with pytest.raises(runtwice.RunTwiceError, match=cause):
        runtwice.load_hand(tmp_path / "hands.jsonl")
