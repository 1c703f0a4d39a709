"""A dealer at the table's presenter, with a real ledger and real files, a clock of its own, and no Qt."""

import re
from collections import Counter, deque
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.output.form import first_answers
from runtwice.ui.table.forms import form_for
from runtwice.ui.table.ledger_client import LedgerClient
from runtwice.ui.table.presenter import KeyPress, TablePresenter, Tap, Tick
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.parts import Heading, ListItem
from runtwice.ui.table.view.screen import Screen
from tests.support.people import PINS
from tests.support.table_keys import table_setup


class BareDealer:
    """It is the presenter's view too. Ledger work waits in `jobs` until `wait`."""

    def __init__(self, folder, patience=30, **keys):
        self.folder, self.patience = folder, patience
        self.moment, self.inputs = datetime.now(UTC), 0
        self._start(table_setup(**keys))

    def _start(self, setup):
        self.jobs, self.form, self.error = deque(), None, None
        self._is_dying = False
        client = LedgerClient(str(self.folder / "ledger.db"), self.patience)
        storage = DraftStorage(self.folder / "table", lambda start: self._is_dying or start())
        self.table = TablePresenter(setup, storage, client, self, lambda: self.moment)
        self.table.catch_up()
        self.wait()

    def kill(self, draft=None):
        """Whatever had not reached the ledger is lost. `draft` is an earlier one, saved before the last inputs."""
        if draft:
            self.table.storage.save_draft(draft)
        self.leave()
        self._start(self.table.setup)
        return self

    @contextmanager
    def killed_at_the_repaint(self):
        """Of what is entered in the block, the disk gets only what was saved before the screen showed it."""
        self.table.storage.flush()
        self._is_dying = True
        yield
        self.table.client.close()
        self._start(self.table.setup)

    def leave(self):
        self.table.storage.flush()
        self.table.client.close()

    def show_screen(self, screen):
        pass

    def wake_in(self, seconds):
        pass

    def open_form(self, request):
        self.table.catch_up(lambda: self._ask(form_for(self.table, request, self._ask)))

    def _ask(self, form):
        self.form = form

    def run(self, work, done, failed):
        self.jobs.append((work, done, failed))

    def wait(self):
        while self.jobs:
            work, done, failed = self.jobs.popleft()
            try:
                answer = work()
            except RunTwiceError as error:
                failed(error)
            else:
                done(answer)
        return self

    def after(self, seconds):
        self.moment += timedelta(seconds=seconds)
        self.table.handle(Tick())
        return self

    def type(self, keys, wait=True):
        for name in keys.replace("equal", "=").split():
            self._input(KeyPress(name, name if len(name) == 1 else ""), wait)
        return self

    def tap(self, names, wait=True):
        for name in names.split():
            assert self.can_tap(name), f"{name} cannot be tapped at: {self.question}"
            self._input(Tap(name), wait)
        return self

    def _input(self, event, wait):
        self.inputs += 1
        self.table.handle(event)
        if wait:
            self.wait()

    def fill(self, **words):
        """A choice is given by its words, as on the screen."""
        form = self.form
        answers = first_answers(form.fields)
        if "pin" in answers and words.get("name") in PINS:
            words.setdefault("pin", PINS[words["name"]])
        for field in form.fields:
            if (given := words.pop(field.key, None)) is not None:
                answers[field.key] = next((key for key, said in field.choices.items() if said == given), given)
        assert not words, f"The form has no {words}."

        def reply(error):
            self.error, self.form = error, self.form if error else None

        try:
            form.send(form.submit(answers), reply)
        except RunTwiceError as error:
            reply(error)
        return self.wait()

    def can_tap(self, name):
        return self.screen.offers(name)

    def label(self, name):
        return next(choice.label for choice in self.screen.choices if choice.name == name)

    def seat(self, number):
        return self.screen.felt.seats[number - 1]

    @property
    def screen(self) -> Screen:
        return self.table.screen

    @property
    def hand(self):
        return self.screen.hand

    @property
    def question(self):
        return f"{self.screen.prompt.question} {self.screen.notice or self.screen.prompt.hint}".strip()

    @property
    def verdict(self):
        return self.screen.banner.read_out

    @property
    def lines(self):
        return list(map(_words, (self.screen.overlay or self.screen).lines))

    @property
    def push(self):
        """The part of the push that is in view: its sentences, and then each seat's amount."""
        push = self.screen.push
        amounts = [f"Seat {pile.seat}, {pile.amount}" for pile in push.piles if pile.amount]
        return [push.title, *filter(None, [push.lead]), *push.orders, *amounts]

    @property
    def parts(self):
        """Every part of the push, from the first. It turns to each, and stays on the last."""
        while self.can_tap("pot-before"):
            self.table.handle(Tap("pot-before"))
        while self.screen.push:
            yield self.screen.push
            if not self.can_tap("next-pot"):
                return
            self.table.handle(Tap("next-pot"))

    @property
    def pushed(self):
        """What the whole push gives each seat, in dollars, as read from its words."""
        seats = Counter()
        for part in self.parts:
            backs = re.findall(r"(\S+) goes back to seat (\d+)", " ".join(part.orders))
            for amount, seat in [*backs, *((pile.amount, pile.seat) for pile in part.piles if pile.amount)]:
                seats[int(seat)] += read_amount(amount)
        return {seat: cents / 100 for seat, cents in seats.items()}


def _words(line):
    if isinstance(line, ListItem):
        return ", ".join(filter(None, [line.title, line.amount, line.detail]))
    return f"{line.text} {line.amount}".strip() if isinstance(line, Heading) else line.text
