"""Seeded taps, keys, undos, pauses and kills. The screen agrees with `settle`, and the ledger with both."""

import json
import re
from collections import defaultdict
from fractions import Fraction
from random import Random

import msgspec
import pytest

from runtwice.books.agreement import terms_agreed
from runtwice.books.debts import stored_amounts
from runtwice.books.payloads import Agreed, Approved, Flag, StatesHand
from runtwice.core.result import shares_by_seat
from runtwice.core.settlement import check, settle
from runtwice.features.backups.verifying import verify_ledger
from runtwice.ui.table.storage import stored_draft, write_draft
from tests.support.table_keys import stored

STEPS = 800
BUSY_ROOM = {
    "rake": {"percent": 10, "cap": 5, "short_handed": {"players": 3, "cap": 2}},
    "jackpot": {"steps": [{"from": 20, "amount": 1}]},
    "run_fee": "rake",
    "double_board_runs": 2,
}
TABLES = [
    {"time_raked": False},
    {"game": "omaha-hilo", "rules": "pokerstars-live", "seats": 6, "unit": 1},
    {"game": "omaha-6", "rules": "house", "seats": 10},
    {"game": "short-deck", "rules": "heads-up", "seats": 3, "unit": None},
    {"game": "omaha", "time_raked": False, "seats": 5, "rules": BUSY_ROOM},
    {"rules": {"min_pot": 50, "count": "required", "side_pots_alone": "allow"}, "seats": 4},
    {"game": "courchevel-hilo", "rules": {"double_board_runs": 2}, "seats": 4},
    {"game": "omaha-hilo-regular", "triple_board": True, "split": "drop-lowest-river", "seats": 4},
    {"game": "omaha-5-hilo", "double_board": True, "split": "best-hand", "seats": 4},
]
KEYS = [
    *"0123456789acdefghijklmnpqrstvwxyZ.,=+-!?",
    *["Return", "Escape", "BackSpace", "Delete", "Left", "Right", "Up", "Down", "F1", "F3", "F10"],
]
# What moves a hand on. Without a push this way, a walk would hardly ever reach a showdown.
ONWARD = re.compile(
    r"pad-[1-9]|same$|done|flop|turn|preflop|yes-|all-agree|big-enough|dealt-|card-\w\w$|winner-|scoop-|one-each-|drop-meant|tied|no-low|button-|"
    r"approve|ask-floor|record|close|return|fix|back|keep|this-hand|call-over|on-|deal-on|.*-again|board-stands|count-bets"
)
# What a dealer might try, to undo an agreement or to lose a card.
AGAINST = [
    "z",
    "z z z z",
    "x 1",
    "x 3",
    "o y",
    "! 1",
    "! d",
    "g b",
    "F2 Delete",
    "F1 -",
    "w",
    "c",
    "n",
    "m",
    "o x",
    "o x z",
    "x 2 a",
    "m F1 9 Return Return",
    "Left 2 c",
    "p",
]
AGAINST += ["b", *(f"i {kind}" for kind in range(10))]


class Walk:
    """It takes the steps, and notes by itself what was answered and tabled, and when each agreement bound."""

    def __init__(self, table, seed):
        self.table, self.random = table, Random(seed)
        self.answers, self.tabled = defaultdict(set), defaultdict(set)
        self.agreed, self.bound = {}, defaultdict(list)
        self.first_shown = {}

    def step(self):
        table, random, roll = self.table, self.random, self.random.random()
        names = [choice.name for choice in table.screen.choices if choice.action]
        onward = [name for name in names if ONWARD.match(name)]
        if table.form:
            self._answer_the_form()
        elif roll < 0.01:
            self._kill()
        elif roll < 0.08:
            table.after(random.choice([1, 3, 6, 70]))
        elif roll < 0.14:
            table.type(random.choice(KEYS))
        elif roll < 0.22:
            for key in random.choice(AGAINST).split():
                table.type(key)
                self.watch()
        elif roll < 0.3:
            table.tap(random.choice(names))
        elif len(table.table.draft.typed) > 1 and "rub-out" in names:
            table.tap("done" if "done" in names else "rub-out")
        else:
            table.tap(random.choice(onward or [name for name in names if name.startswith("seat-")] or names))

    def _answer_the_form(self):
        keys = {field.key for field in self.table.form.fields}
        if "reason" in keys and self.random.random() < 0.7:
            self.table.fill(name="Supervisor 1", reason="Seen")
        elif "middle 1" in keys:
            self.table.fill(**dict.fromkeys(keys - {"button"}, "600"))
        self.table.form = None

    def _kill(self):
        """After a key whose ledger work is lost, or whose draft is."""
        table, key = self.table, self.random.choice("ayn123z")
        if self.random.random() < 0.5:
            table.type(key, wait=False)
            self.watch()
            table.kill()
        else:
            with table.killed_at_the_repaint():
                table.type(key)
                self.watch()

    def watch(self):
        now, moment = self.table.table.hands.play.now, self.table.moment
        hand = now.as_it_stands
        if now.draft.putting_right:  # it changes nothing unless it is saved
            return
        if (result := self.table.screen.result) and result.decided and self.table.can_tap("record"):
            self.first_shown.setdefault(hand.id, result)
        if said := hand.agreement:
            self.answers[hand.id] |= {(seat, "yes") for seat in said.yes} | {(seat, "no") for seat in said.no}
        self.tabled[hand.id] |= {str(card) for seat in hand.seats for card in seat.cards}
        # The same terms, with nobody left to ask, for five seconds or with a card or a winner in.
        terms, since = self.agreed.get(hand.id, (None, moment))
        if terms and (moment - since).total_seconds() >= 5:
            self.bound[hand.id].append(terms)
        has_answered = said and (said.yes or said.no) and (len(hand.runs) == 1 or not now.terms.silent)
        is_once = not said and now.draft.consent.once and now.draft.street and not hand.several_boards
        if not (now.pots and (has_answered or is_once)):
            self.agreed.pop(hand.id, None)
        elif now.cards or now.draft.calls:
            self.bound[hand.id].append(terms_agreed(hand))
        elif terms != terms_agreed(hand):
            self.agreed[hand.id] = terms_agreed(hand), moment


def agrees_with_settle(table):
    screen = table.screen
    if screen.push and not screen.overlay:
        settled = settle(screen.hand)
        if settled.counted and not table.table.draft.kept.held and "held" not in screen.banner.headline:
            assert table.pushed == {seat: cents / 100 for seat, cents in due(settled).items()}
        elif not settled.counted:
            piles = [{pile.seat for pile in part.piles} for part in table.parts if part.pot]
            assert piles[::-1] == [set(shares) for shares in due(settled)]
    elif not (screen.result and screen.result.decided):
        assert not screen.push and not table.can_tap("record")
    if screen.banner.headline.startswith("✓"):
        assert check(screen.hand).payable


def keeps_its_agreement(record, walk):
    payloads = [entry.payload for entry in record.entries]
    signed_or_flagged = any(isinstance(payload, Approved | Flag) for payload in payloads)
    if walk.bound[record.id] and record.status != "parked":
        assert any(isinstance(payload, Agreed) for payload in payloads)
        as_agreed = record.counts and set(walk.bound[record.id]) == {terms_agreed(record.hand)}
        assert as_agreed or signed_or_flagged


def due(result):
    """By seat: its chips, or with no count, its share of each pot."""
    if result.counted:
        return {each.seat: each.won + each.returned for each in result.seats if each.won + each.returned}
    return [shares_by_seat(pot) for pot in result.shares]


def records_what_was_first_shown_or_holds_both(record, walk):
    if not (first := walk.first_shown.get(record.id)):
        return
    closing = record.original or record.current
    paid, held = closing.result, closing.payload.shown
    if held or not record.original:
        in_shares = [{seat: Fraction(share) for seat, share in pot.items()} for pot in held[0].shares]
        assert due(first) == (stored_amounts(held[0].amounts) if first.counted else in_shares)
    elif first.counted == paid.counted:
        assert due(first) == due(paid)
    else:
        first_winners, winners = (
            [{each.seat for each in pot.awards} for pot in result.each_pot if pot.contested] for result in (first, paid)
        )
        assert first_winners == winners


def drops_nothing(record, walk):
    hands = [each.hand for each in record.statements]
    beside = " ".join(
        " ".join(each.payload.withdrawn) for each in record.entries if isinstance(each.payload, StatesHand)
    )
    for seat, said in walk.answers[record.id]:
        assert f"seat {seat} said {said}" in beside or any(seat in getattr(hand.agreement, said, ()) for hand in hands)
    kept = {str(card) for hand in hands for seat in hand.seats for card in seat.cards}
    assert all(card in kept or f"{card} at seat" in beside for card in walk.tabled[record.id])


@pytest.mark.parametrize("seed", range(len(TABLES)))
def test_a_random_walk(supervisor, deal, ledger, seed):
    table = deal(**TABLES[seed % len(TABLES)])
    walk = Walk(table, seed)
    for number in range(STEPS):
        walk.step()
        walk.watch()
        agrees_with_settle(table)
        assert table.table.runner.trouble is None
        if number % 10 == 0:
            assert stored_draft(json.loads(msgspec.json.encode(write_draft(table.table.draft)))) == table.table.draft

    closed = [record for record in stored(ledger) if record.status not in ("agreed", "floor-call")]
    for record in closed:
        keeps_its_agreement(record, walk)
        drops_nothing(record, walk)
        records_what_was_first_shown_or_holds_both(record, walk)
        assert not record.counts or record.decided.each_pot == settle(record.hand).each_pot
    takes_no_agreement = "split" in TABLES[seed]
    assert any(record.counts and (walk.bound[record.id] or takes_no_agreement) for record in closed)
    assert {hand for hand, answers in walk.answers.items() if answers} <= {
        table.hand.id,
        *(r.id for r in stored(ledger)),
    }
    assert verify_ledger(ledger).ok


COUNTED = "1 2 3 m 3 3 5 Return 9 0 0 Return Return 1 2 0 Return f a "


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("1 5 t 1 1", "x 2 s a 5"),
        (COUNTED + "2 3 1 1", "m F1 8 9 5 Return Return"),
        (COUNTED + "2 3 1 1", "w 3 3 3 3"),
        ("3 7 t a c 9 s j s k h 2 d 4 d 5 c a s a d q s q d", "Right Right Right Right Right q h"),
        (COUNTED + "2 3 1 1", "F1 -"),
    ],
)
def test_the_invariant_holds_for_the_known_ways_round_it(supervisor, table, ledger, first, then):
    walk = Walk(table, 0)
    table.type(first)
    walk.watch()
    for key in then.split():
        if table.after(6).type(key).form:
            table.fill(name="Supervisor 1", reason="Seen")
    table.type("Escape Return")
    (record,) = stored(ledger)
    assert due(walk.first_shown[record.id]) != due(record.decided) and "flagged" in record.concerns
    records_what_was_first_shown_or_holds_both(record, walk)


@pytest.mark.parametrize(("seed", "size"), [(4, (1024, 600)), (1, (800, 1280))])
def test_the_window_shows_every_screen_of_a_walk(deal, sit, tmp_path, seed, size):
    (tmp_path / "walk").mkdir()
    table, dealer = deal(tmp_path / "walk", **TABLES[seed]), sit(size=size)
    walk = Walk(table, seed)
    for _ in range(250):
        walk.step()
        dealer.window.show_screen(screen := table.screen)
        buttons = (
            (screen.overlay.choices,) if screen.overlay else (*screen.prompt.rows, screen.prompt.aside, screen.main)
        )
        assert {choice.name for row in buttons for choice in row if screen.offers(choice.name)} <= set(dealer.targets)
