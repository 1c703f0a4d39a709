"""A dealer at the table's presenter, with a real ledger and real files, a clock of its own, and no Qt."""

from collections import deque
from datetime import UTC, datetime, timedelta

from runtwice.core.problems import RunTwiceError
from runtwice.output.form import first_answers
from runtwice.ui.table.forms import form_for
from runtwice.ui.table.ledger_client import LedgerClient
from runtwice.ui.table.presenter import KeyPress, TablePresenter, Tap, Tick
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.parts import CutPot, Heading, ListItem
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
        client = LedgerClient(str(self.folder / "ledger.db"), self.patience)
        self.table = TablePresenter(setup, DraftStorage(self.folder / "table"), client, self, lambda: self.moment)
        self.table.catch_up()
        self.wait()

    def kill(self, draft=None):
        """Whatever had not reached the ledger is lost. `draft` is an earlier one, saved before the last inputs."""
        if draft:
            self.table.storage.save_draft(draft)
        self.leave()
        self._start(self.table.setup)
        return self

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


def _words(line):
    if isinstance(line, CutPot):
        return " | ".join(f"{stack.to} {stack.share}" + " and an odd chip" * stack.odd_chip for stack in line.stacks)
    if isinstance(line, ListItem):
        return ", ".join(filter(None, [line.title, line.amount, line.detail]))
    return f"{line.text} {line.amount}".strip() if isinstance(line, Heading) else line.text
