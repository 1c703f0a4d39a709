"""The table's dealings with the ledger. Whatever fails, the hand stays on the screen, with a way to try again."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from runtwice.core.hand import FloorRuling
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.table.draft.hands import approved_terms
from runtwice.ui.table.draft.model import Approval, DraftField
from runtwice.ui.table.draft.money import answer_with, open_field
from runtwice.ui.table.ledger_client import LedgerClient, RoomFacts, Signature
from runtwice.ui.table.steps.prompt import Command
from runtwice.ui.table.view.parts import RecordedHand

if TYPE_CHECKING:
    from runtwice.books.listing import Listing
    from runtwice.ui.table.presenter import TablePresenter

_T = TypeVar("_T")

# Tells a form how it went: None, or what was wrong.
Outcome: TypeAlias = Callable[[RunTwiceError | None], object]


class Trouble(NamedTuple):
    headline: str
    again: Callable[[], object]
    command: Command | None = None  # None for a look-up
    cause: str = ""


class Paperwork:
    def __init__(self, table: "TablePresenter", client: LedgerClient) -> None:
        self.table, self.client = table, client
        self.closing = False  # the hand is on its way to the ledger, so it must not change
        self.trouble: Trouble | None = None
        self._office: RoomFacts | None = None

    @property
    def office(self) -> RoomFacts:
        return self._office or RoomFacts(tuple(map(built_in, built_in_names())), None)

    def retry(self) -> None:
        if trouble := self.trouble:
            self.trouble = None
            trouble.again()

    def catch_up(self, then: Callable[[], object] = lambda: None) -> None:
        """Reads the staff and the rules, and whether the draft is closed already: before a kill, or by the floor."""
        table, asked = self.table, self.table.draft.id

        def done(found: tuple[RoomFacts, RecordedHand | None]) -> None:
            self._office, stored = found
            if asked == table.draft.id and not self.closing:
                self._reconcile(stored)
            self._take_up_new_edition()
            then()

        def work() -> tuple[RoomFacts, RecordedHand | None]:
            return self.client.office(), self.client.find(asked)

        self._run(work, done, self._unreadable, failed=lambda _error: then())

    def _reconcile(self, stored: RecordedHand | None) -> None:
        if stored is None and self.table.draft.called:
            self._store_call()
        elif stored and stored.status != "floor-call":
            self.trouble = None
            self.table.next_hand(stored)

    def _take_up_new_edition(self) -> None:
        """Only a later version of the same rules: a file may borrow a name."""
        setup = self.table.setup
        rules = setup.hand.rules
        latest = next((each for each in self.office.rule_sets if each.name == rules.name), rules)
        if latest.version.isdecimal() and rules.version.isdecimal() and int(latest.version) > int(rules.version):
            self.table.set_up(replace(setup, hand=replace(setup.hand, rules=latest)))

    def close_hand(self, command: Command) -> None:
        table = self.table
        if command is Command.RECORD and not (table.now.result and table.now.result.paid):
            return
        hand = table.now.hand if command is Command.RECORD else table.now.as_it_stands
        earlier = table.draft.earlier_dealers

        def done(stored: RecordedHand) -> None:
            self.closing, self.trouble = False, None
            table.next_hand(stored)

        def failed(error: RunTwiceError) -> None:
            self.closing = False
            table.forget_type_ahead()
            if error.code == "id-taken":
                self.catch_up()

        self.closing = True
        headline = _("Not recorded yet") if command is Command.RECORD else _("Not stored yet")
        trouble = Trouble(headline, lambda: self.close_hand(command), command)
        self._run(lambda: self.client.store(command, hand, earlier), done, trouble, failed)

    def call_floor(self) -> None:
        table = self.table
        table.edit(lambda draft: open_field(draft, DraftField.FLOOR))
        table.history.rewrite(lambda draft: replace(draft, called=True))
        self._store_call()

    def _store_call(self) -> None:
        table = self.table
        hand, earlier = table.now.as_it_stands, table.draft.earlier_dealers
        trouble = Trouble(_("The floor call is not stored yet"), self._store_call, Command.CALL_FLOOR)
        self._run(lambda: self.client.store(Command.CALL_FLOOR, hand, earlier), lambda _stored: None, trouble)

    def approve(self, by: Signature, outcome: Outcome, *, first_board: bool) -> None:
        table = self.table
        hand, terms = table.now.as_it_stands, approved_terms(table.now.hand)

        def done(ruling: FloorRuling) -> None:
            if table.draft.id == hand.id and not self.closing:
                table.do(lambda draft: answer_with(draft, approval=Approval(ruling, terms)))
            outcome(None)

        table.host.run(lambda: self.client.approve(hand, by, first_board=first_board), done, outcome)

    def change_setup(self, setup: TableSetup, by: Signature | None, outcome: Outcome) -> None:
        """Another rule set is logged, and needs a supervisor once there are staff."""
        old, new = self.table.setup.hand.rules, setup.hand.rules

        def done(_nothing: None) -> None:
            self.table.set_up(setup)
            outcome(None)

        if old == new:
            done(None)
        else:
            self.table.host.run(lambda: self.client.change_rules(setup.hand.table, old, new, by), done, outcome)

    def look_up_recent(self) -> None:
        def done(hands: "list[Listing]") -> None:
            self.table.recent, self.table.chosen = hands, 0

        def failed(_error: RunTwiceError) -> None:
            self.table.overlay = None

        self.table.recent, name = None, self.table.setup.hand.table
        self._run(lambda: self.client.recent(name), done, self._unreadable, failed)

    def look_at(self, hand_id: str | None) -> None:
        """None goes back to the table."""

        def done(stored: RecordedHand | None) -> None:
            self.table.looking_at, self.table.overlay, self.table.chosen = stored, None, 0

        if hand_id is None:
            done(None)
        else:
            self._run(lambda: self.client.find(hand_id), done, self._unreadable, lambda _error: done(None))

    def flag(self, hand_id: str, note: str, outcome: Outcome = lambda _error: None) -> None:
        table = self.table

        def done(stored: RecordedHand) -> None:
            if table.last and table.last.hand.id == hand_id:
                table.last = stored
            if table.looking_at and table.looking_at.hand.id == hand_id:
                table.looking_at = stored
            outcome(None)

        trouble = Trouble(_("The flag is not stored yet"), lambda: self.flag(hand_id, note), Command.FLAG)
        self._run(lambda: self.client.flag(hand_id, table.setup.hand.dealer, note), done, trouble, outcome)

    @property
    def _unreadable(self) -> Trouble:
        return Trouble(_("The ledger can't be read"), self.catch_up)

    def _run(
        self,
        work: Callable[[], _T],
        done: Callable[[_T], object],
        trouble: Trouble,
        failed: Callable[[RunTwiceError], object] = lambda _error: None,
    ) -> None:
        def succeeded(answer: _T) -> None:
            if self.trouble and self.trouble.command in (None, trouble.command):
                self.trouble = None
            done(answer)
            self.table.refresh()

        def went_wrong(error: RunTwiceError) -> None:
            # A hand that is not stored matters more than a look-up that failed.
            if trouble.command or not (self.trouble and self.trouble.command):
                self.trouble = trouble._replace(cause=" ".join(problem.message for problem in error.problems))
            failed(error)
            self.table.refresh()

        self.table.host.run(work, succeeded, went_wrong)
