"""Thousands of seeded taps, keys and undos. Nothing is raised, and the screen always agrees with `settle`."""

import json
import re
from random import Random

import msgspec
import pytest
from PySide6.QtWidgets import QApplication

from runtwice.core.settlement import check, settle
from runtwice.formats.input.amounts import read_amount
from runtwice.services.verification import verify_ledger
from runtwice.ui.table.storage import stored_draft, write_draft
from runtwice.ui.table.view.parts import ListItem
from tests.support.table import stored

STEPS = 600
TABLES = [
    {"time_raked": False},
    {"game": "omaha-hilo", "rules": "pokerstars-live", "seats": 6, "unit": 1},
    {"game": "omaha-6", "rules": "house", "seats": 10},
    {"game": "short-deck", "rules": "heads-up", "seats": 3, "unit": None},
]
KEYS = [
    *"0123456789acdefghijklmnpqrstvwxyz.,=+!?",
    *["Return", "Escape", "BackSpace", "Left", "Right", "Up", "Down", "Next", "F1", "F3", "F10"],
]
# What moves a hand on. Without a push this way, a walk would hardly ever reach a showdown.
ONWARD = re.compile(
    r"pad-[1-9]|same|all-in|done|flop|turn|preflop|yes-|reach-|dealt-|card-\w\w$|winner|no-low|button-|approve|once|"
    r"ask-floor|record|close|return|fix|back"
)
NOT_HERE = ("floor-view", "theme")  # they reach beyond this window


def step(dealer, random):
    window, screen = dealer.window, dealer.table.screen
    if form := dealer.form:
        return (
            dealer.fill(name="Supervisor 1", reason="Seen")
            if "reason" in getattr(form, "fields", ())
            else form.reject()
        )
    names = [name for name, element in window.elements.items() if element.live and name not in NOT_HERE]
    names += [
        f"card-{card}" for card, button in window.picker.buttons.items() if button.isVisible() and button.isEnabled()
    ]
    onward = [name for name in names if ONWARD.match(name)]
    roll = random.random()
    if roll < 0.12:
        choice = screen.choice_for(key := random.choice(KEYS))
        return None if choice and choice.name in NOT_HERE else dealer.type(key)
    if roll < 0.17:
        return dealer.type("z")
    if roll < 0.27:
        return dealer.tap(random.choice(names))
    if len(dealer.table.draft.typed) > 1:
        onward = [name for name in onward if not name.startswith("pad-")] or ["rub-out"]
    return dealer.tap(random.choice(onward or [name for name in names if name.startswith("seat-")] or names))


def pushed(screen):
    """What the push list tells the dealer, read back from its words."""
    seats = {}
    for line in screen.lines:
        if isinstance(line, ListItem) and line.large:
            seat = int(line.title.split()[1])
            seats[seat] = seats.get(seat, 0) + read_amount(line.amount)
    return seats


def agrees_with_settle(dealer):
    screen = dealer.table.screen
    if screen.result and screen.result.paid:
        owed = {each.seat: each.won + each.returned for each in settle(screen.hand).seats if each.won + each.returned}
        assert pushed(screen) == owed
        assert {int(total.title.split()[1]): read_amount(total.amount) for total in screen.totals} == owed
    else:
        assert not pushed(screen) and not dealer.can_tap("record")
    if screen.banner.headline.startswith("✓"):
        assert check(screen.hand).payable


@pytest.mark.parametrize("seed", range(len(TABLES)))
def test_a_random_walk(sit, ledger, seed):
    dealer, random = sit(size=(1024, 600), **TABLES[seed % len(TABLES)]), Random(seed)
    for number in range(STEPS):
        step(dealer, random)
        agrees_with_settle(dealer)
        assert dealer.table.calls.trouble is None
        if number % 10 == 0:
            QApplication.processEvents()
            assert stored_draft(json.loads(msgspec.json.encode(write_draft(dealer.table.draft)))) == dealer.table.draft
    paid = [record for record in stored(ledger) if record.paid]
    assert paid and all(record.paid == settle(record.hand) for record in paid)
    assert verify_ledger(ledger).ok
