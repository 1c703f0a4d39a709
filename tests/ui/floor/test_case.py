"""Each kind of dispute, worked as one case by clicks and keys."""

from PySide6.QtWidgets import QApplication, QPushButton, QScrollBar

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.books.settings import Settings
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.shift import shift_report
from runtwice.features.corrections.actions import post_correction
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table, open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import park_hand
from runtwice.features.staff.settings import save_settings
from tests.support.floor import dollars_won, played, until
from tests.support.hands import two_pots, uncounted
from tests.support.people import PINS, floor_of
from tests.support.records import pages
from tests.support.sheets import scanned
from tests.support.thumb import Thumb

LAPTOP = 1366, 768


def disputed(ledger, hand=None, amount=0):
    complaint = Complaint("I was short-paid.", amount, seat=None if hand else 2)
    return open_dispute(ledger, floor_of(ledger), played(ledger, hand).id, complaint, Patron("Patron X"))


def held(ledger, record, **source):
    return advance_dispute(ledger, floor_of(ledger), record.id, DisputeStage.HELD, **source)


def green(floor):
    return [each.text() for each in floor.visible(QPushButton) if each.property("role") == "primary"]


def letter(floor, folder):
    floor.press("Print the letter…")
    floor.save_pdf(folder / "letter")
    floor.sees("Saved")
    floor.submit("OK")
    [page] = pages(folder / "letter.pdf")
    return page


def test_from_short_paid_to_the_printed_letter_in_twenty_taps(ledger, staff, qtbot, tmp_path):
    record, floor = played(ledger), Thumb(ledger, LAPTOP).sign_in()
    qtbot.addWidget(floor.window)
    floor.count_taps()

    def step(words, *payouts):
        """Presses the one green button, with the payouts on the screen and nothing to scroll to."""
        until(lambda: green(floor) == [words] and floor.button(words).isEnabled(), lambda: floor.words)
        floor.sees(*payouts)
        until(lambda: not floor.visible(QScrollBar), f"all of the step before {words} to be in sight")
        floor.press(words)

    floor.go("Find a hand")
    floor.type("words", "t12")
    floor.open_row(record.number)
    floor.press("Open a dispute…")
    floor.type("summary", "I was short-paid.")
    floor.type("amount", "70")
    floor.choose("seat", "Seat 2")
    floor.type("patron", "Patron X")
    step("Open the case", "$60", "$70", "$130")
    step("Hold them", "You will hold $260 in all.", "$130")
    floor.press("First board only")
    floor.type("note", "The camera shows no yes from seat 1.")
    step("Sign, and hand over $260", "Seat 2 · B\n$70\n$140\n+$70")
    floor.sees("Hand over $120 to seat 1 (A) and $140 to seat 2 (B).")
    step("Print the letter…", "Seat 2 · B\n$70\n$140\n+$70")
    floor.press("Print…")
    floor.print_to(tmp_path / "letter.pdf")

    assert 0 < len(floor.taps) <= 20
    record = find_hand(ledger, record.id)
    assert dollars_won(ledger, record) == {1: 120, 2: 140} and (record.held, record.debts, record.concerns) == (
        0,
        (),
        (),
    )
    assert floor.window.size().toTuple() == LAPTOP and scanned(tmp_path / "letter.pdf").startswith("ey")
    floor.wait_for_workers()


def test_a_correction_of_another_kind_comes_back_to_the_decision_with_its_debts(ledger, floor, tmp_path):
    floor.open_case(record := held(ledger, disputed(ledger), held=30_00, seat=3))
    floor.press("The payout stands")
    floor.type("note", "Seat 3 was pushed both boards.")
    floor.press("Correct…")
    floor.tab("Really pushed")
    floor.type("Seat 2 · B", "")
    floor.type("Seat 3 · C", "170")
    floor.press("Use this payout")
    floor.choose("Seat 3 owes seat 2 $40", "Collected")
    floor.choose("rule", "Another rule")
    floor.type("cite", "Room rule 53")
    floor.press("Sign, and hand over $30")
    floor.sees("Hand over $30 to seat 2 (B).", "Seat 3 was pushed both boards.", "Room rule 53")
    assert find_hand(ledger, record.id).concerns == ()
    assert "$40 has been paid" in letter(floor, tmp_path)


def test_a_refused_decision_changes_nothing_and_a_large_one_takes_a_second_person(ledger, staff, open_floor):
    save_settings(ledger, staff.manager, Settings(second_over=100_00))
    floor = open_floor().sign_in()
    floor.open_case(record := held(ledger, disputed(ledger)))
    assert not until(lambda: floor.button("Sign the decision")).isEnabled()
    floor.press("First board only")
    floor.sees("A second person must sign")
    floor.press("Sign, and hand over $260")
    floor.sees("What you found: This is needed.")
    floor.type("note", "No clear yes.")
    floor.press("Sign, and hand over $260")
    floor.sees("over the room's limit of $100", "Due to seat 2: $70 → $140")
    floor.type("second", "Supervisor 2")
    floor.type("pin", "9876")
    floor.press("Sign the decision")
    floor.sees("That PIN is wrong")
    assert find_hand(ledger, record.id).entries == record.entries
    floor.type("pin", PINS["Supervisor 2"])
    floor.submit("Sign the decision")
    floor.sees("Hand over $120 to seat 1")
    assert find_hand(ledger, record.id).current.payload.second == "Supervisor 2"


def test_chips_that_are_kept_are_handed_over_seat_by_seat_with_a_receipt(ledger, floor, tmp_path):
    floor.open_case(record := disputed(ledger))
    floor.type("held", "261")
    floor.sees("Only $260 can be held from there.")
    floor.type("held", "")
    floor.choose("source", "Side pot · $140")
    floor.press("Hold them")
    floor.press("The payout stands")
    floor.type("note", "The count was right.")
    floor.press("✓  Hold the chips")
    floor.choose("source", "Seat 1")
    floor.type("held", "10")
    floor.press("Hold them")
    floor.sees("$150 is held")
    floor.press("The payout stands")
    floor.press("Sign, and keep the chips held")
    floor.type("seat 3", "")
    floor.sees("$70 stays held.", "The count was right.")
    floor.press("Hand them over")
    floor.sees("Hand over $10 to seat 1 (A) and $70 to seat 2 (B).")
    floor.press("Print the receipt…")
    floor.save_pdf(tmp_path / "receipt")
    floor.sees("Saved")
    assert "Seat 2, for $70: signature" in pages(tmp_path / "receipt.pdf")[0]
    assert find_hand(ledger, record.id).held == 70_00


def test_after_a_ruling_in_words_alone_the_green_button_corrects(ledger, floor):
    record = held(ledger, disputed(ledger))
    floor.open_case(advance_dispute(ledger, floor_of(ledger), record.id, DisputeStage.RULED, "First board only."))
    until(lambda: green(floor) == ["Correct…"])
    floor.press("Correct…")
    floor.choose("Approval", "first board")
    floor.press("Post the correction…")
    floor.type("reason", "As ruled.")
    floor.submit("Post the correction")
    until(lambda: green(floor) == ["Hand them over"])
    floor.press("Hand them over")
    floor.sees("Hand over $120 to seat 1 (A) and $140 to seat 2 (B).")


def test_an_appeal_waits_for_a_manager_who_can_undo_the_decision(ledger, staff, open_floor, tmp_path):
    save_settings(ledger, staff.manager, Settings(appeal_to="Write to the Gaming Office."))
    floor = open_floor().sign_in()
    floor.open_case(record := held(ledger, disputed(ledger)))
    floor.press("First board only")
    floor.type("note", "No clear yes.")
    floor.press("Sign, and keep the chips held")
    floor.press("Enter an appeal…")
    floor.type("note", "Seat 1 nodded.")
    floor.submit("Enter it")
    floor.sees("it takes a manager to decide an appeal")
    assert not floor.button("The payout stands")

    floor.press("Lock")
    floor.sign_in("Manager 1").open_case(record)
    floor.press("Correct…")
    floor.choose("Approval", "None")
    floor.press("Use this payout")
    floor.type("note", "The nod was a yes.")
    floor.press("Sign, and hand over $260")
    floor.sees("Hand over $60 to seat 1 (A), $70 to seat 2 (B) and $130 to seat 3 (C).")
    assert not floor.button("Enter an appeal…")
    said = letter(floor, tmp_path)
    assert all(each in said for each in ("Seat 1 nodded.", "The nod was a yes.", "last word", "the Gaming Office"))


def test_a_withdrawn_complaint_gives_the_chips_back(ledger, floor):
    floor.open_case(record := held(ledger, disputed(ledger), pot=1))
    floor.press("Withdrawn")
    floor.press("Sign, and hand over $120")
    floor.sees("· Withdrawn", "Hand over $60 to seat 1 (A) and $60 to seat 3 (C).")
    assert find_hand(ledger, record.id).concerns == ()


def test_a_dispute_with_no_hand_holds_an_amount_and_names_whose_it_is(ledger, floor, tmp_path):
    played(ledger)
    floor.go("Cases")
    floor.press("A dispute with no hand…")
    floor.type("summary", "The dealer mucked my winning hand.")
    floor.choose("seat", "Seat 7")
    floor.type("table", "Table 3")
    floor.press("Open the case")
    floor.press("Hold them")
    floor.sees("give the amount that you hold")
    floor.type("held", "640")
    floor.press("Hold them")
    floor.sees("$640 is held", "Not reported")
    floor.type("note", "The hand was tabled, so it plays.")
    floor.press("Sign the decision")
    floor.type("Seat 7", "640")
    floor.press("Hand them over")
    floor.sees("Hand over $640 to seat 7.")
    assert "$640 to you" in letter(floor, tmp_path) and verify_ledger(ledger).ok
    assert [(each.hands, each.unpaid, each.disputes) for each in shift_report(ledger).totals] == [(1, 0, 1)]


def test_an_uncounted_hand_is_counted_and_then_held(ledger, floor):
    floor.open_case(disputed(ledger, uncounted(currency="$")))
    floor.type("middle 1", "800")
    floor.press("Record the count")
    floor.press("Hold them")
    floor.sees("$800 is held", "Not reported")


def test_an_uncounted_hand_can_be_decided_in_shares(ledger, floor, tmp_path):
    floor.open_case(disputed(ledger, uncounted(currency="$")))
    floor.press("Hold nothing")
    floor.press("First board only")
    floor.sees("nobody can say who owes what")
    floor.type("note", "No clear yes.")
    floor.press("Sign the decision")
    assert "Nobody counted the pot" in letter(floor, tmp_path)


def test_a_parked_hand_with_a_hold_from_the_table_is_paid_by_the_decision(ledger, floor, tmp_path):
    record = park_hand(ledger, two_pots(currency="$"), "An argument.")
    floor.open_case(hold_at_the_table(ledger, floor_of(ledger), record.id, "Seat 2 objects.", pot=2))
    floor.sees("Nothing has been paid.", "$140 is held")
    floor.press("Pay as entered")
    floor.type("note", "All three said yes.")
    floor.choose("seat", "Seat 2")
    floor.press("Sign, and hand over $140")
    floor.sees("Hand over $70 to seat 2 (B) and $70 to seat 3 (C). Have the dealer push $60 to seat 1 (A) and $60 to")
    assert "You are due $70 from this hand." in letter(floor, tmp_path)
    assert find_hand(ledger, record.id).concerns == ()


def test_what_was_chosen_for_other_figures_is_dropped_but_not_what_was_typed(ledger, floor):
    floor.open_case(record := held(ledger, disputed(ledger)))
    floor.press("The payout stands")
    floor.type("note", "The count was right.")
    post_correction(ledger, floor_of(ledger), what_if_awarded(record, {1: 260_00}), "A deal.")
    floor.sees("Sign the decision", "$260 for seat 1")
    floor.press("The payout stands")
    assert floor.field("note").toPlainText() == "The count was right."
    floor.press("← Back")
    floor.sees("What you have entered here will be lost.")


def test_the_deadlines_count_down_until_the_case_is_acknowledged_and_reported(ledger, staff, open_floor):
    save_settings(ledger, staff.manager, Settings(acknowledge_within=24 * 60, report_within=48 * 60))
    record = disputed(ledger, amount=500_00)
    floor = open_floor().sign_in()
    floor.open_row("Report within 47 h")
    floor.sees(f"Case {record.number}", "Acknowledge within 23 h\nReport within 47 h")
    floor.press("Acknowledge…")
    floor.submit("Acknowledge it")
    floor.sees("The letter says that the room has the complaint.")
    floor.submit("Close")
    floor.stops_seeing("Acknowledge within")
    floor.press("Report and video…")
    floor.choose("reported", "Yes")
    floor.type("case_number", "26-114")
    floor.choose("video", "Saved")
    floor.submit("File it")
    floor.sees("26-114 · Video saved")
    assert not floor.has("Report within")


def test_the_hearing_keeps_every_field_and_says_when_it_must_be_reported(ledger, floor, tmp_path):
    floor.open_hand(record := played(ledger, rules={"own_rules": [{"cite": "Annex 9", "text": "English only."}]}))
    floor.press("Open a dispute…")
    floor.type("amount", "499.99")
    assert not floor.has("must be reported")
    floor.type("amount", "$500")
    floor.sees("At $500 or more, the case must be reported.")
    floor.choose("seat", "Seat 2")
    for field, words in {
        "patron": "Patron X",
        "contact": "555 0100",
        "witnesses": "Seat 5",
        "attempts": "Recount",
    }.items():
        floor.type(field, words)
    floor.press("Open the case")
    floor.sees("What the patron says: This is needed.")
    floor.type("summary", "They talked.")
    floor.press("Open the case")
    floor.press("Hold nothing")
    floor.press("The payout stands")
    floor.type("note", "It was English.")
    floor.choose("rule", "English only")
    floor.press("Sign the decision")
    assert "Annex 9: English only." in letter(floor, tmp_path)
    heard = Complaint("They talked.", 500_00, record.hand.played_at, 2, "Dealer 0417", "Seat 5", "Recount")
    assert find_hand(ledger, record.id).disputes[0].complaint == heard
    floor.press("✓  Hear it")
    floor.press("Print the case file…")
    floor.save_pdf(tmp_path / "file")
    floor.sees("Saved")
    assert "555 0100" in pages(tmp_path / "file.pdf")[0]


def test_a_double_tap_does_not_take_the_next_step_too(ledger, floor):
    floor.open_hand(played(ledger))
    floor.press("Open a dispute…")
    floor.type("summary", "Short-paid.")
    interval = QApplication.doubleClickInterval()
    QApplication.setDoubleClickInterval(60_000)  # so that the second tap is within it, however slow this computer is
    try:
        floor.press("Open the case")
        assert not until(lambda: floor.button("Hold them")).isEnabled()
    finally:
        QApplication.setDoubleClickInterval(interval)


def test_a_manager_erases_the_patron_from_the_case(ledger, staff, open_floor):
    record = disputed(ledger)
    floor = open_floor().sign_in("Supervisor 1")
    floor.open_case(record)
    floor.press("✓  Hear it")
    floor.sees("Patron\nPatron X")
    assert not floor.has("Erase")
    floor.press("Lock")
    floor.sign_in("Manager 1").open_case(record)
    floor.press("✓  Hear it")
    floor.press("Erase the patron's details…")
    floor.sees("their name on seat 2", "Only the sealed entries keep", "Patron X on another hand")
    floor.submit("Erase them")
    floor.sees("Patron\nErased")
    assert not floor.has("Patron X") and not floor.has("short-paid") and verify_ledger(ledger).ok
