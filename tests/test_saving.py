import stat
import sys

import pytest

from runtwice.saving import replacing


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "draft.json").write_bytes(b"old")
    with pytest.raises(OSError, match="full"), replacing(path) as out:
        out.write(b"new")
        raise OSError("full")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="has no modes")
def test_a_private_file_is_its_owners_alone(tmp_path):
    (path := tmp_path / "ticket.json").write_bytes(b"old")
    with replacing(path) as out:
        out.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)
