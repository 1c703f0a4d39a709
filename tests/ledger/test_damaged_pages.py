"""Each page of a small ledger in turn is zeroed, or put back as it once was. `verify` tells, or nothing has changed."""

from collections import Counter

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.settings import Settings
from runtwice.books.staff import Role
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.staff.actions import add_person, change_pin, make_first_manager, remove_person
from runtwice.features.staff.settings import save_settings
from runtwice.ledger.opening import open_ledger
from tests.support.commands import answer, run
from tests.support.damage import PAGE, pages_of, put_page, run_sql
from tests.support.room import award, play

REPORTS = (
    "list",
    "list --player a",
    "list --like a",
    "list --status attention",
    "list --min-amount 200",
    "shift --since 2020-01-01",
    "journal",
    "room-report",
    "staff list",
    "settings",
)


def versions(path, hands):
    """The file's pages after each thing that is done to it."""
    with open_ledger(path) as ledger:
        yield pages_of(path)
        manager = make_first_manager(ledger, "Manager 1", "820461")
        add_person(ledger, manager, "Supervisor 1", Role.SUPERVISOR, "550392")
        for number in range(hands):
            play(ledger, f"hand {number}")
            yield pages_of(path)
        for hand in ("hand 0", "hand 1"):
            open_dispute(ledger, manager, hand, Complaint("Short"), Patron(f"Patron of {hand}"))
        yield pages_of(path)
        award(ledger, "hand 2", seat=2, by=manager)
        save_settings(ledger, manager, Settings(room="The Annex"))
        erase_patron(ledger, manager, "hand 0")
        remove_person(ledger, manager, "Supervisor 1")
        change_pin(ledger, manager, "Manager 1", "739105")
        yield pages_of(path)


def figures(path):
    said = [run(*report.split(), "--json", "--db", path) for report in REPORTS]
    said.append(run("export", "--format", "csv", "--out", csv := path.with_suffix(".csv"), "--db", path))
    assert [each.exit_code for each in said] == [0] * len(said)
    private = [run_sql(path, f"SELECT * FROM {table} ORDER BY 1") for table in ("pins", "patrons", "local")]
    return [each.stdout for each in said], csv.read_bytes(), private


def outcomes(folder, hands, *, rebuild=False):
    *older, last = versions(folder / "ledger.db", hands)
    (path := folder / "damaged.db").write_bytes(b"".join(last))
    right, seen = figures(path), Counter(pages=len(last))
    for number, page in enumerate(last):
        stale = {each[number] for each in older if number < len(each)} - {page, bytes(PAGE)}
        for harm, wrong in [("zeroed", bytes(PAGE)), *(("stale", each) for each in stale)]:
            path.write_bytes(b"".join(last))
            put_page(path, number, wrong)
            done = run("verify", "--db", path)
            assert done.exit_code == 1 or (done.exit_code == 0 and figures(path) == right), (number, harm, done.output)
            seen[harm, "reported" if done.exit_code else "unchanged"] += 1
            if rebuild and "runtwice rebuild" in done.output:
                seen[harm, "rebuilt"] += answer("rebuild", "--db", path)["ok"] and figures(path)[:2] == right[:2]
    return seen


def test_verify_reports_each_damaged_page_that_changes_a_figure(tmp_path):
    seen = outcomes(tmp_path, hands=3)
    assert seen["zeroed", "reported"] + seen["zeroed", "unchanged"] == seen["pages"] > 30
    assert seen["stale", "reported"] > 30
