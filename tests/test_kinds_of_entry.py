"""mypy refuses a kind of entry that does not say who signs it, or which entries it names."""

import subprocess
import sys
from pathlib import Path

KINDS = """
from runtwice.books.payloads import Payload

class Whole(Payload, frozen=True):
    signing = None
    names = ()

class NoSigner(Payload, frozen=True):
    names = ()

class NoNames(Payload, frozen=True):
    signing = None

Whole(), NoSigner(), NoNames()
"""


def test_a_kind_that_leaves_out_its_signer_or_its_names_fails_mypy(tmp_path):
    (tmp_path / "kinds.py").write_text(KINDS)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "kinds.py"]
    printed = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True).stdout
    assert '"NoSigner" with abstract attribute "signing"' in printed
    assert '"NoNames" with abstract attribute "names"' in printed
    assert "Found 2 errors" in printed
