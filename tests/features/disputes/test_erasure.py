"""After an erasure, nothing that can be read has the patron's names, or what was typed about their case."""

import json
from datetime import date
from inspect import signature
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage, PlayerNamed
from runtwice.books.proposal import what_if_awarded
from runtwice.core.problems import RunTwiceError
from runtwice.features import offered
from runtwice.features.backups.actions import make_daily_backup
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import count_hand, post_correction
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.debts.book import debts_of
from runtwice.features.disputes.actions import advance_dispute, open_dispute, patron_details
from runtwice.features.disputes.erasing import erase_in_backups, erase_patron
from runtwice.features.exports.actions import Format
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import add_to, flag_hand, record_hand
from runtwice.features.reporting import every_report
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.schema import metadata
from tests.support import markers
from tests.support.commands import answer, answers, run
from tests.support.hands import example, two_pots, uncounted
from tests.support.people import FLOOR
from tests.support.records import pages

PATRON = Patron("Zq Ortega", "555 0100")
BY = "--by", "Manager 1"


def words_in(path):
    if path.suffix == ".pdf":
        return " ".join(pages(path))
    if path.suffix == ".xlsx":
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    return "".join(line for line in path.read_text("utf-8").splitlines() if not line.startswith('{"type":"entry"'))


def every_sheet(ledger, folder):
    """Calls each function that prints for a hand, with what its parameters' names ask for."""
    record = find_hand(ledger, "case")
    given = {"ledger": ledger, "hand": record.id, "seat": 2, "dispute_id": record.disputes[0].id, "by": FLOOR}
    for name, write in offered(lambda each: each.startswith("print_") and each != "print_placard", ()):
        wanted = [each.name for each in signature(write).parameters.values() if each.default is each.empty]
        if {"ledger", "out"} <= set(wanted):
            write(*((given | {"out": folder / f"{name}.pdf"}).get(each) for each in wanted))


def every_output(ledger, folder):
    """The text of each command that reads, each report in each form, each sheet, each export and the search tables."""
    folder.mkdir()
    readings = [("list",), ("list", "--status", "attention"), *(("show", hand) for hand in markers.HANDS)]
    readings += [("staff", "log"), ("close", "list"), ("close", "show")]
    readings += [("review-restore",), ("review-entries",), ("verify",), ("odds", "case")]
    for command in [*readings, *(("export", "--out", folder / f"export{each.suffix}") for each in Format)]:
        for form in ((), ("--json",)):
            done = run(*command, *form, "--db", ledger.location)
            assert done.exit_code < 2, done.output
            yield " ".join(map(str, command + form)), done.output
    run("close", "show", "--pdf", folder / "close.pdf", "--db", ledger.location)
    for report in every_report():
        command = report.command("report")
        for form in (
            (),
            ("--json",),
            *(("--out", folder / f"{report.title}.{each}") for each in ("pdf", "xlsx", "csv")),
        ):
            done = CliRunner().invoke(command, [*map(str, form), "--db", ledger.location], catch_exceptions=False)
            assert done.exit_code == 0, done.output
            yield f"{report.title} {form}", done.output
    every_sheet(ledger, folder)
    yield from ((path.name, words_in(path)) for path in folder.iterdir())
    with ledger.reading() as tx:
        yield from (
            (table.name, str(tx.execute(table.select()).all()))
            for table in metadata.sorted_tables
            if table.name != "entries"
        )


def leaks(ledger, folder):
    return {name: found for name, text in every_output(ledger, folder) if (found := markers.MARKER.findall(text))}


def test_no_output_has_a_marker_from_any_field_of_any_kind(ledger, tmp_path):
    markers.plant_markers(ledger)
    before = leaks(ledger, tmp_path / "before")
    assert {"show case", "export.jsonl", "export.xlsx", "close.pdf", "hands"} <= before.keys()
    assert {
        f"print_{each}.pdf" for each in ("hand", "slip", "dispute", "letter", "receipt", "payment")
    } <= before.keys()
    assert answers("list", "--find", markers.TYPED, "--db", ledger.location)

    for hand in markers.HANDS:
        assert erase_patron(ledger, FLOOR, hand).is_gone
    assert leaks(ledger, tmp_path / "after") == {}
    assert answers("list", "--find", markers.TYPED, "--db", ledger.location) == []
    assert verify_ledger(ledger).ok


def play(ledger, *names, hand="one", **keys):
    seats = [seat | {"name": name} for seat, name in zip(example()["seats"], names, strict=True)]
    return record_hand(ledger, two_pots(id=hand, seats=seats, **keys))


def complain(ledger, hand="one", patron=PATRON, summary="Short-paid.", **keys):
    return open_dispute(ledger, FLOOR, hand, Complaint(summary, **keys), patron).disputes[-1].id


def correct(ledger, hand="one"):
    """Seat 2 then owes $70 to seat 1."""
    return post_correction(ledger, FLOOR, what_if_awarded(find_hand(ledger, hand), {1: 130_00, 3: 130_00}), "Ruled.")


@pytest.mark.parametrize(
    ("names", "seat", "left"),
    [
        (("Al", "ZQ  ortega", "Cy"), None, {1: "Al", 3: "Cy"}),
        (("Al", "Zq", "Cy"), None, {1: "Al", 3: "Cy"}),
        (("Zq", "Big Z", "Mr Zq Ortega"), 2, {1: "Zq"}),
        (("Al", "Big Z", "Cy"), None, {}),  # any of them may be the patron
    ],
)
def test_the_patrons_seats_lose_their_names_and_the_others_keep_theirs(ledger, names, seat, left):
    play(ledger, *names)
    complain(ledger, seat=seat)
    assert erase_patron(ledger, FLOOR, "one").record.names == left


def test_the_manager_can_say_which_seat_it_was(ledger):
    play(ledger, "Al", "Big Z", "Cy")
    complain(ledger)
    erase = "dispute", "erase", "one", *BY, "--db", ledger.location
    assert "Seat 9 is not in this hand" in run(*erase, "--seat", 9).output
    assert answer(*erase, "--seat", 2)["names"] == {"1": "Al", "3": "Cy"}


def test_an_erased_seat_takes_no_name_even_from_a_station_that_had_not_heard(ledger):
    play(ledger, "Player A", "", "Player C")
    complain(ledger, seat=2)
    correct(ledger)
    record = erase_patron(ledger, FLOOR, "one").record
    with pytest.raises(RunTwiceError, match="seat 2 was erased"):
        name_player(ledger, FLOOR, "one", 2, PATRON.name)
    with ledger.writing() as tx:
        record = add_to(tx, record, PlayerNamed(2, PATRON.name), FLOOR.name)
    assert [(debt.debtor.name, debt.creditor.name) for debt in debts_of(record)] == [("", "Player A")]


def test_another_patrons_case_on_the_hand_keeps_all_that_does_not_name_this_one(ledger):
    play(ledger, "Al", "Zq Ortega", "Cy")
    theirs, other = complain(ledger), complain(ledger, patron=Patron("Al"), summary="The river was misread.", seat=1)
    advance_dispute(ledger, FLOOR, "one", DisputeStage.RULED, "ORTEGA's hand was live.", dispute_id=other)
    erased, kept = erase_patron(ledger, FLOOR, "one", theirs).record.disputes
    assert (erased.complaint.summary, kept.complaint.summary) == ("(erased)", "The river was misread.")
    assert kept.steps[-1].note == "(erased)" and patron_details(ledger, FLOOR, other) == Patron("Al")


def test_an_erased_hand_can_still_be_counted_and_corrected(ledger):
    seats = [seat | {"name": "Zq Ortega"} for seat in example("heads-up-uncounted")["seats"]]
    record_hand(ledger, uncounted(id="one", seats=seats, note="Loud."))
    complain(ledger)
    erase_patron(ledger, FLOOR, "one")
    record = count_hand(ledger, "one", [200_00])
    assert post_correction(ledger, FLOOR, what_if_awarded(record, {3: 200_00}), "Ruled.").owed == 100_00
    assert verify_ledger(ledger).ok


@pytest.fixture
def regular(ledger):
    """A patron who complains of hand `one`, and whom other hands name."""
    play(ledger, "Al", "Big Z", "Cy")
    play(ledger, "Big Z", "Bo", "Cy", hand="nickname", note="Ortega again.")
    play(ledger, "Al", "Zq Ortega", "Cy", hand="owing")
    correct(ledger, "owing")
    play(ledger, "Al", "Bo", "Cy", hand="mentioned", note="The deck was short.")
    flag_hand(ledger, "mentioned", note="Zq Ortega watched.")
    play(ledger, "Ana Ortega", "Bo", "Cy", hand="namesake", note="Ana Ortega asked.")
    play(ledger, "", "", "", hand="earlier")
    complain(ledger, "earlier")
    advance_dispute(ledger, FLOOR, "earlier", DisputeStage.RULED, "It stands.")
    complain(ledger, seat=2)
    return "dispute", "erase", "one", *BY, "--db", ledger.location


def test_the_name_goes_from_other_hands_once_no_money_is_open_there(ledger, regular):
    def shown(hand):
        return json.dumps(answer("show", hand, "--db", ledger.location))

    def numbers(*hands):
        return sorted(find_hand(ledger, each).number for each in hands)

    done = answer(*regular)
    assert (done["also_erased_on"], done["kept_on"]) == (numbers("nickname", "mentioned", "earlier"), numbers("owing"))
    assert not any(name in shown(hand) for name in ("Ortega", "Big Z") for hand in ("nickname", "mentioned"))
    assert "The deck was short." in shown("mentioned") and find_hand(ledger, "nickname").names == {2: "Bo", 3: "Cy"}
    assert patron_details(ledger, FLOOR, find_hand(ledger, "earlier").disputes[0].id) is None
    assert "Ana Ortega asked." in shown("namesake") and "Zq Ortega" in shown("owing")

    settle_debt(ledger, FLOOR, find_hand(ledger, "owing"), 1, DebtState.COLLECTED)
    assert answer(*regular)["also_erased_on"] == numbers("owing") and "Ortega" not in shown("owing")
    assert [each["id"] for each in answers("list", "--find", "Ortega", "--db", ledger.location)] == ["namesake"]
    found = answer("exceptions", "--db", ledger.location)["exceptions"]
    assert sorted(each["number"] for each in found if each["kind"] == "erasure") == numbers("one", "earlier")
    assert verify_ledger(ledger).ok


def test_a_name_that_may_be_another_players_is_left_on_other_hands(ledger):
    play(ledger, "Mike Jones", "Ann", "Cy")
    name_player(ledger, FLOOR, "one", 2, "Mike Smith")
    play(ledger, "Mike Jones", "Ann", "Mike Smith", hand="other", note="None of them spoke.")
    complain(ledger, patron=Patron("Mike", "none"), seat=2)
    assert erase_patron(ledger, FLOOR, "one").record.names == {3: "Cy"}
    other = find_hand(ledger, "other")
    assert (other.names, other.hand.note) == ({1: "Mike Jones", 2: "Ann"}, "None of them spoke.")


def test_a_name_that_was_given_by_mistake_and_then_put_back_is_not_taken_for_the_patrons(ledger):
    play(ledger, "Al", "Big Z", "Cy")
    name_player(ledger, FLOOR, "one", 2, "Mike Smith")
    name_player(ledger, FLOOR, "one", 2, "Big Z")
    play(ledger, "Mike Smith", "Big Z", "Cy", hand="other")
    complain(ledger, seat=2)
    erase_patron(ledger, FLOOR, "one")
    assert find_hand(ledger, "other").names == {1: "Mike Smith", 3: "Cy"}


def test_a_correction_does_not_bring_back_the_name_that_a_supervisor_replaced(ledger):
    play(ledger, "Al", "Mike Smith", "Cy")
    name_player(ledger, FLOOR, "one", 2, "Big Z")
    correct(ledger)
    play(ledger, "Mike Smith", "Big Z", "Cy", hand="other")
    complain(ledger, seat=2)
    erase_patron(ledger, FLOOR, "one")
    assert find_hand(ledger, "other").names == {1: "Mike Smith", 3: "Cy"}


def test_another_dispute_that_was_still_open_is_erased_the_next_time(ledger):
    for hand in ("one", "other"):
        play(ledger, "", "", "", hand=hand)
        other = complain(ledger, hand)
    assert erase_patron(ledger, FLOOR, "one").left == [find_hand(ledger, "other").number]
    advance_dispute(ledger, FLOOR, "other", DisputeStage.RULED, "It stands.")
    assert erase_patron(ledger, FLOOR, "one").left == [] and patron_details(ledger, FLOOR, other) is None


def test_a_common_name_can_be_left_on_other_hands(ledger, regular):
    assert answer(*regular, "--this-hand-only")["also_erased_on"] == []
    assert find_hand(ledger, "nickname").names[1] == "Big Z"


def test_it_reaches_the_backups_in_both_places_and_each_still_restores(ledger, tmp_path):
    play(ledger, "Al", "Zq Ortega", "Cy", note="Ortega again.")
    make_daily_backup(ledger, date(2026, 5, 1))  # before the complaint
    complain(ledger)
    (disk := tmp_path / "disk").mkdir()
    answer("backup", "--second-place", disk, "--db", ledger.location)
    files = [*ledger.backups.iterdir(), *disk.glob("*/*")]
    assert [PATRON.contact.encode() in each.read_bytes() for each in sorted(files)].count(True) == 2

    disk.rename(tmp_path / "unplugged")
    said = run("dispute", "erase", "one", *BY, "--db", ledger.location).output
    assert "These backups could not be changed" in said and str(disk) in said
    (tmp_path / "unplugged").rename(disk)
    assert erase_in_backups(ledger) == [] and [*ledger.backups.iterdir(), *disk.glob("*/*")] == files
    as_they_are = list(map(Path.read_bytes, files))
    assert erase_in_backups(ledger) == [] and list(map(Path.read_bytes, files)) == as_they_are
    for number, backup in enumerate(files):
        assert PATRON.contact.encode() not in backup.read_bytes()
        answer("restore", backup, "--db", elsewhere := tmp_path / f"{number}.db")  # with no ledger to learn from
        assert answer("verify", "--db", elsewhere)["ok"]
        assert "Ortega" not in run("show", "one", "--json", "--db", elsewhere).output


def test_a_restore_of_a_copy_from_before_the_complaint_brings_no_name_back(tmp_path):
    with open_ledger(db := tmp_path / "ledger.db") as ledger:
        play(ledger, "Al", "Zq Ortega", "Cy", note="Loud.")
        answer("backup", "--out", tmp_path / "by-hand.db", "--db", db)
        complain(ledger)
        erase_patron(ledger, FLOOR, "one")
    assert answer("restore", tmp_path / "by-hand.db", "--db", db)["erasures_kept"] == 1
    shown = answer("show", "one", "--db", db)
    assert (shown["names"], shown["hand"]["note"]) == ({"1": "Al", "3": "Cy"}, "(erased)")


def test_a_damaged_backup_is_named_and_the_rest_are_reached(ledger):
    play(ledger, "Al", "Bo", "Cy")
    complain(ledger)
    good = make_daily_backup(ledger).path
    (damaged := ledger.backups / "faulty-copy.db").write_bytes(good.read_bytes()[:5000])
    assert erase_patron(ledger, FLOOR, "one").unreached == [damaged]
    assert PATRON.contact.encode() not in good.read_bytes()
