"""A file from a later release is refused whole, with the reason."""

import pytest

from runtwice.books.settings import LedgerInfo, Settings
from runtwice.features.exports.json_lines import Scope, write_json
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from tests.support.commands import answer, answers
from tests.support.damage import run_sql
from tests.support.room import play, write_anything


def test_a_ledger_that_a_later_release_has_opened_is_left_as_it_is(tmp_path):
    with open_ledger(path := tmp_path / "ledger.db") as ledger:
        play(ledger, "one")
    run_sql(path, "UPDATE local SET value = '0.10.0' WHERE name = 'version'")
    before = path.read_bytes()
    for command in (("list", "--db", path), ("verify", "--db", path), ("restore", path, "--db", tmp_path / "new.db")):
        [error] = answer(*command, status=2)["errors"]
        assert error["code"] == "newer-ledger" and "0.10.0" in error["message"]
    assert path.read_bytes() == before and not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    ("made_by", "change", "named"),
    [
        ("RunTwice 0.10.0", None, "0.10.0"),
        (None, {"kind": "tip-pool"}, "tip-pool"),
        (None, {"version": 9}, "version 9"),
    ],
)
def test_a_later_releases_export_adds_nothing(ledger, tmp_path, made_by, change, named):
    first = play(ledger, "one").entries[0]
    if change:
        write_anything(ledger, first, **change)
    with (
        ledger.reading() as tx,
        (path := tmp_path / "all.jsonl").open("wb") as out,
        pytest.MonkeyPatch.context() as patch,
    ):
        if made_by:
            patch.setattr("runtwice.features.exports.json_lines.__version__", made_by.split()[1])
        write_json(out, (), LedgerInfo(Settings()), Scope.LEDGER, chain.bodies(tx))
    [error] = answer("import", path, "--db", tmp_path / "new.db", status=2)["errors"]
    assert error["code"] == "newer-export" and named in error["message"]
    assert answers("list", "--db", tmp_path / "new.db") == []
