"""A journey on the real window for each thing that can go wrong in a deal, and for each ruling."""

import pytest

from runtwice.core.cards import read_cards
from runtwice.core.games import Street
from runtwice.core.incidents import Decision, Incident, IncidentKind
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.hands.history import in_words
from tests.support.people import PINS
from tests.support.table_keys import AGREED, BOARDS, WINNERS, stored, won

pytestmark = pytest.mark.usefixtures("supervisor")

HANDS = "q d j h k c a d 7 s 8 s "
BY_NAME = {"name": "Supervisor 1"}


def recorded(dealer, ledger):
    """Every chip of the $260 goes somewhere."""
    dealer.tap("record")
    (record,) = stored(ledger)
    assert sum(seat.won + seat.returned for seat in record.paid.seats) == 260_00
    assert verify_ledger(ledger).ok
    return record


@pytest.mark.parametrize(
    ("kind", "cite", "step"),
    [
        ("exposed-card", "House 17", "Put the card back in the stub."),
        ("boxed-card", "WSOP 23", "Set the card aside as scrap paper, and use the next in its place."),
        ("missed-burn", "WSOP 169", "Do not push the pot yet."),
        ("extra-burn", "WSOP 169", "Do not push the pot yet."),
        ("stub-dropped", "House 22", "Gather the unused cards, and leave the muck alone."),
    ],
)
def test_the_dealer_follows_the_remedy_and_deals_on(dealer, ledger, kind, cite, step):
    dealer.type(AGREED).tap(f"went-wrong {kind} on-2-turn")
    assert dealer.lines[0].endswith(cite) and dealer.lines[1] == f"1 {step}"
    record = recorded(dealer.tap("deal-on").type(WINNERS), ledger)
    assert record.hand.incidents == (Incident(IncidentKind(kind), 2, Street.TURN),)
    assert (won(record.paid), record.concerns) == ({1: 60, 2: 70, 3: 130}, ())


@pytest.mark.parametrize(
    "taps", ["premature-card on-1-river", "extra-card on-1-turn", "stub-mucked on-2-turn", "changed-mind"]
)
def test_some_need_the_floor_who_may_let_the_board_stand(dealer, ledger, taps):
    dealer.type(AGREED).tap(f"went-wrong {taps}")
    assert dealer.reads("verdict").startswith("⚠ Stop dealing") and not dealer.can_tap("deal-on")
    dealer.tap("ask-floor")
    assert stored(ledger)[0].hand.incidents[0].kind == taps.split()[0]  # the floor sees why it is called
    record = recorded(dealer.tap("board-stands").fill(**BY_NAME).type(WINNERS), ledger)
    (incident,) = record.hand.incidents
    assert (incident.ruling.decision, incident.ruling.by) == (Decision.STANDS, "Supervisor 1")
    assert incident.ruling.reason.startswith(incident.kind.label())
    assert (won(record.paid), record.hand.floor) == ({1: 60, 2: 70, 3: 130}, None)


@pytest.mark.parametrize(
    ("rules", "step"), [("house", "Set the card aside."), ("wsop-2026", "Leave the burn where it is.")]
)
def test_a_premature_turn_has_its_own_steps(sit, rules, step):
    assert sit(rules=rules).type(AGREED).tap("went-wrong premature-card on-1-turn").lines[1] == f"1 {step}"


def test_the_rule_set_says_what_to_do_and_whether_to_call(sit):
    remedy = {"kind": "exposed-card", "cite": "Rule 8", "text": "Show it to <b>all</b>. It is the burn.", "floor": True}
    dealer = sit(rules={"remedies": [remedy]}).type(AGREED).tap("went-wrong exposed-card on-1-turn")
    assert dealer.lines == ["A card was exposed Rule 8", "1 Show it to <b>all</b>.", "2 It is the burn."]
    assert not dealer.can_tap("deal-on")


def test_the_card_and_a_note_are_kept_and_the_card_may_come_again(dealer, ledger):
    dealer.type(AGREED).tap("went-wrong exposed-card on-2-river details")
    dealer.form.fields["cards"].set_cards(read_cards("Qc"))
    dealer.fill(note="Seat 1 saw it")
    (incident,) = recorded(dealer.tap("deal-on").type(BOARDS + HANDS), ledger).hand.incidents
    assert (incident.cards, incident.note) == (read_cards("Qc"), "Seat 1 saw it")


@pytest.mark.parametrize(
    ("decision", "keys", "first_dealt", "board"),
    [("street-again", "5 h", "Qc", "Qh 5h"), ("board-again", "3 c 5 h", "Qh Qc", "3c 5h")],
)
def test_what_is_dealt_again_stays_in_the_record(dealer, ledger, staff, decision, keys, first_dealt, board):
    dealer.type(AGREED + BOARDS).tap(f"went-wrong premature-card on-2-river ask-floor {decision}")
    dealer.fill(**BY_NAME, pin=PINS["Dealer 0417"])
    assert "wrong" in dealer.form.problem.text()
    dealer.fill(pin=PINS["Supervisor 1"])
    assert not dealer.can_tap("undo")
    record = recorded(dealer.type(f"{keys} {HANDS}"), ledger)
    assert record.hand.incidents[0].ruling.replaced == read_cards(first_dealt)
    assert record.hand.runs[1].cards == read_cards(board)
    assert sum("Supervisor 1 ruled: deal this" in in_words(record, entry) for entry in record.entries) == 1


def test_a_stub_lost_between_the_boards_is_ruled_on_the_first_alone(dealer, ledger):
    dealer.type(AGREED).tap("went-wrong stub-mucked on-2-turn")
    assert dealer.lines[-1].endswith("(WSOP 210)")
    record = recorded(dealer.tap("ask-floor first-board").fill(**BY_NAME).type("2 1"), ledger)
    assert (won(record.paid), record.overridden) == ({1: 120, 2: 140}, True)


@pytest.mark.parametrize("taps", ["fouled-deck", "exposed-card on-1-turn"])
def test_a_fouled_deck_returns_every_bet_and_drops_nothing(sit, ledger, taps):
    dealer = sit(time_raked=False).type(AGREED + "Return 2").tap(f"went-wrong {taps} ask-floor fouled-deck")
    assert dealer.fill(**BY_NAME).push == ["Seat 1, $40", "Seat 2, $110", "Seat 3, $110"]
    record = recorded(dealer, ledger)
    assert (record.paid.returned, record.paid.pots) == ({1: 40_00, 2: 110_00, 3: 110_00}, ())


def test_a_fouled_deck_with_no_count_asks_what_each_seat_put_in(dealer, ledger):
    dealer.type("3 7 f a").tap("went-wrong fouled-deck ask-floor fouled-deck").fill(**BY_NAME)
    assert dealer.reads("question").startswith("Every bet goes back") and not dealer.can_tap("record")
    dealer.tap("count-bets").type("1 2 5 Return Return F5 1 0 Return Return")
    assert recorded(dealer, ledger).paid.returned == {3: 125_00, 5: 10_00, 7: 125_00}


def test_the_floor_may_find_that_the_deck_was_not_fouled(dealer, ledger):
    dealer.type(AGREED).tap("went-wrong fouled-deck ask-floor board-stands").fill(**BY_NAME)
    assert won(recorded(dealer.type(WINNERS), ledger).paid) == {1: 60, 2: 70, 3: 130}


def test_an_incident_that_is_taken_back_leaves_its_trace(dealer, ledger):
    record = recorded(dealer.type(AGREED).tap("went-wrong extra-card retract").type(WINNERS), ledger)
    assert (record.hand.incidents, record.current.payload.withdrawn) == ((), ("incident 1: extra-card",))


def test_a_parked_incident_is_still_open_when_the_hand_is_taken_up(dealer):
    dealer.type(AGREED).tap("went-wrong stub-mucked on-2-turn ask-floor park take-up")
    assert dealer.can_tap("board-again")
