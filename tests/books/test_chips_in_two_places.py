"""Two stations work on one hand, and only now and then hear from each other. Real chips are counted beside them."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from runtwice.books.custody import by_seat
from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint
from runtwice.books.proposal import what_if_awarded, what_if_kept, what_if_paid_the_same
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import mark_reviewed, post_correction
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import Ruling, decide, hold_at_the_table, open_dispute, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import call_floor
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.room import award, heads_of, play, refused


@pytest.fixture
def stations(tmp_path):
    with open_ledger(tmp_path / "table.db") as table, open_ledger(tmp_path / "podium.db") as podium:
        yield table, podium


def sync(*stations):
    for source, target in (stations, stations[::-1]):
        with source.reading() as there, target.writing() as here:
            assert not receive(here, chain.bodies(there)).set_aside


def hand(ledger):
    return find_hand(ledger, "hand")


def clear(ledger):
    """Does what the hand's page asks, until chips may be paid out again."""
    if (record := hand(ledger)).is_in_conflict:
        post_correction(ledger, FLOOR, what_if_kept(record, record.rivals[-1].entry.id), "This one")
    if (record := hand(ledger)).has_doubtful_debts:
        post_correction(ledger, FLOOR, what_if_paid_the_same(record, record.hand), "Worked out again")
    if hand(ledger).moved_in_two_places:
        mark_reviewed(ledger, FLOOR, "hand")


class Chips:
    """What is in front of each seat, when a supervisor does with the chips exactly what their own screen says."""

    def __init__(self, paid):
        self.stacks = Counter(paid.won)

    def do(self, ledger, action):
        before = hand(ledger).custody
        action(ledger)
        after = hand(ledger).custody
        for release in after.releases[len(before.releases) :]:
            self.stacks.update(release.to)
        for payment in after.payments[len(before.payments) :]:
            self.stacks.update({payment.after.debtor: -payment.amount, payment.after.creditor: payment.amount})
        if sum(by_seat(after.held).values()) > sum(by_seat(before.held).values()):
            self.stacks.subtract(by_seat(after.held))
            self.stacks.update(by_seat(before.held))


def collect(ledger):
    record = hand(ledger)
    for number in [number for number, debt in enumerate(record.debts, 1) if debt.outstanding][:1]:
        settle_debt(ledger, FLOOR, record, number, DebtState.COLLECTED)


def release(ledger, most=None):
    for dispute in [each for each in hand(ledger).disputes if each.held][:1]:
        to = by_seat(hand(ledger).custody.held_in(dispute.id))
        release_held(ledger, FLOOR, "hand", dict(list(to.items())[:most]), dispute_id=dispute.id)


@pytest.mark.parametrize("seed", [*range(30), 55, 110, 126, 148])
def test_every_seat_ends_with_what_it_won(stations, seed):
    """One station has the chips, and both correct and rule. The last seeds hold chips during a conflict."""
    chance, chips = Random(seed), Chips(play(stations[0], "hand").paid)
    sync(*stations)
    with_the_chips = chance.choice(stations)

    def correct(ledger):
        seats = chance.sample([1, 2, 3], 2)
        amounts = dict(zip(seats, chance.choice([(260_00, 0), (200_00, 60_00), (130_00, 130_00)]), strict=True))
        post_correction(ledger, FLOOR, what_if_awarded(hand(ledger), amounts), "Seen on camera")

    def rule(ledger):
        decide(ledger, FLOOR, hand(ledger), Ruling("It stands.", hands_over=ledger is with_the_chips))

    def hold(ledger):
        hold_at_the_table(ledger, FLOOR, "hand", "Short-paid.", pot=chance.choice([None, 1, 2]))

    for _step in range(10):
        ledger = chance.choice(stations)
        handling = [hold, hold, release, lambda each: release(each, 1), collect] if ledger is with_the_chips else []
        with suppress(RunTwiceError):  # as when nothing is held, or the hand is in conflict
            chips.do(ledger, chance.choice([correct, correct, rule, *handling]))
        if chance.random() < 0.25:
            sync(*stations)
            clear(ledger)

    sync(*stations)
    clear(with_the_chips)
    while (record := hand(with_the_chips)).held or record.owed:
        chips.do(with_the_chips, release if record.held else collect)
    assert chips.stacks == Counter(record.paid.won)
    sync(*stations)
    assert heads_of(stations[0]) == heads_of(stations[1])


def test_a_ruling_releases_no_hold_that_it_never_saw(stations):
    table, podium = stations
    play(table, "hand")
    open_dispute(table, FLOOR, "hand", Complaint("Short-paid."))
    sync(*stations)
    hold_at_the_table(table, FLOOR, "hand", "Short-paid.")
    decide(podium, FLOOR, hand(podium), Ruling("It stands."))
    sync(*stations)
    assert hand(podium).held == 260_00 and not hand(podium).custody.releases


def hold_more(ledger):
    hold_at_the_table(ledger, FLOOR, "hand", "And the side pot.", amount=50_00)


@pytest.mark.parametrize(("meanwhile", "held"), [(release, 50_00), (hold_more, 180_00)])
def test_a_further_hold_brings_no_chips_back_and_counts_once(stations, meanwhile, held):
    table, podium = stations
    play(table, "hand")
    hold_at_the_table(table, FLOOR, "hand", "Short-paid.", amount=130_00)
    sync(*stations)
    meanwhile(table)
    hold_more(podium)
    sync(*stations)
    assert hand(podium).held == held and hand(podium).moved_in_two_places


def test_chips_that_go_back_to_a_pot_that_was_pushed_meanwhile_are_held_no_longer(stations):
    table, podium = stations
    call_floor(table, two_pots(id="hand"))
    hold_at_the_table(table, FLOOR, "hand", "Short-paid.", amount=130_00)
    sync(*stations)
    play(table, "hand")
    release_held(podium, FLOOR, "hand")
    sync(*stations)
    assert hand(table).held == 0


def test_a_correction_pays_no_debt_while_two_payments_wait_for_review(stations):
    table, podium = stations
    play(table, "hand")
    award(table, "hand", 2)
    sync(*stations)
    collect(table)
    collect(podium)
    sync(*stations)
    with refused("conflict"):
        post_correction(table, FLOOR, what_if_awarded(hand(table), {1: 260_00}), "Again", {1: DebtState.COLLECTED})


@pytest.mark.parametrize("is_first", [False, True])
def test_a_payment_by_an_earlier_version_was_unaware_of_one_by_this(stations, monkeypatch, is_first):
    table, podium = stations

    def unmarked(action):
        with monkeypatch.context() as patch:
            patch.setattr(chain, "as_written_after", lambda _earlier, new: new)
            action(table)

    play(table, "hand")
    unmarked(lambda ledger: award(ledger, "hand", 2))
    sync(*stations)
    for pay in [lambda: unmarked(collect), lambda: collect(podium)][:: 1 if is_first else -1]:
        pay()
    sync(*stations)
    assert [each.kind for each in hand(podium).moved_in_two_places] == ["debt", "debt"]


def test_a_seat_owes_what_it_was_handed_out_of_a_hold_of_everything(stations):
    table = stations[0]
    play(table, "hand")
    hold_at_the_table(table, FLOOR, "hand", "Short-paid.")
    release_held(table, FLOOR, "hand", {1: 60_00})
    corrected = award(table, "hand", 3)
    assert [(each.debtor, each.creditor, each.amount) for each in corrected.debts] == [(1, 3, 60_00)]
    assert by_seat(corrected.custody.held) == {3: 200_00}
