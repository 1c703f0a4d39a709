"""The table's state, and what each input does to it. It knows nothing of Qt."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, Protocol, TypeVar

from runtwice.background import Failed, ignore
from runtwice.books.listing import Listing
from runtwice.books.record import Status
from runtwice.core.hand import FloorRuling
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.kit.form import Reply
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.hands import approved_terms
from runtwice.ui.table.draft.history import UndoHistory
from runtwice.ui.table.draft.model import Approval, Draft, DraftField
from runtwice.ui.table.draft.money import answer_with, close, open_field
from runtwice.ui.table.ledger_client import LedgerClient, RoomFacts, Signature
from runtwice.ui.table.retrying import Retry, RetryingRunner
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Request
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.overlays import OverlayKind, arithmetic_overlay, keys_overlay, recent_overlay
from runtwice.ui.table.view.parts import Overlay, RecordedHand
from runtwice.ui.table.view.push_list import awards_in_order
from runtwice.ui.table.view.screen import Screen, draft_screen, stored_screen, with_trouble
from runtwice.wording.tone import Tone

_T = TypeVar("_T")


class TableView(Protocol):
    """The presenter needs this much from its window."""

    def show_screen(self, screen: Screen) -> None: ...

    def open_form(self, request: Request) -> None: ...

    def run(self, work: Callable[[], Any], done: Callable[[Any], object], failed: Failed) -> None:
        """See `RunJob`."""


class TablePresenter:
    """The presenter holds the table's state, and turns each input into the next screen."""

    def __init__(self, setup: TableSetup, storage: DraftStorage, client: LedgerClient, view: TableView) -> None:
        self.setup, self.storage, self.client, self._view = setup, storage, client, view
        self.calls = RetryingRunner(view.run, self.refresh)
        self.room = RoomFacts(tuple(map(built_in, built_in_names())), None)  # until the ledger has been read
        self._closing = False  # the hand is on its way to the ledger, so it must not change
        self.history = UndoHistory(storage.load_draft() or self._blank())
        if setup.hand.rules.newer:  # a set-up file names the latest version: stay on the one last played under
            self.setup = replace(setup, hand=replace(setup.hand, rules=self.draft.setup.hand.rules))
            storage.save_setup(self.setup)
        self.now = Evaluation(self.history.draft)
        self.last: RecordedHand | None = None  # stays up until the next hand begins
        self.looking_at: RecordedHand | None = None  # an older hand, over the draft
        self.recent: list[Listing] | None = None
        self.overlay: OverlayKind | None = None
        self.chosen = 0  # the line of a list that the arrows are on
        self._type_ahead: list[str] = []
        self._adopt_setup()
        self.screen = self._screen()

    @property
    def draft(self) -> Draft:
        return self.history.draft

    def tap(self, name: str) -> None:
        if not self._closing:
            self.do(self.screen.action_named(name))

    def key(self, key: str) -> None:
        if self._closing:
            self._type_ahead.append(key)
        elif key in ("Up", "Down"):
            count = len(
                self.recent or () if self.overlay is OverlayKind.RECENT else awards_in_order(self.screen.result)
            )
            self.do(Request(Command.LIGHT, (self.chosen + (1 if key == "Down" else -1)) % max(1, count)))
        elif key == ENTER and self.overlay is OverlayKind.RECENT and self.recent:
            self.do(Request(Command.SHOW, self.recent[self.chosen].id))
        elif choice := self.screen.choice_for(key):
            self.do(choice.action)

    def do(self, action: Action | None) -> None:
        if isinstance(action, Request):
            self._carry_out(action)
        elif action:
            self._edit(action)
        self.refresh()

    def _edit(self, change: Callable[[Draft], Draft]) -> None:
        now = Evaluation(change(replace(self.draft, notice="")))
        draft = now.tidied()
        if draft.begun != bool(draft.began):
            draft = replace(draft, began=datetime.now(UTC) if draft.begun else None)
        self.history.push(draft)
        self.now = now
        self._look_at(None)
        if draft.begun:
            self.last = None

    def refresh(self) -> None:
        if not self.draft.begun and self.draft.setup != self.setup:  # the hand that kept the old one is gone
            self.history.draft = replace(self.draft, setup=self.setup, relief=())
        if self.now.draft is not self.draft:
            self.now = Evaluation(self.draft)
        self.screen = self._screen()
        self._view.show_screen(self.screen)
        self.storage.save_draft(self.draft)

    def _next_hand(self, stored: RecordedHand) -> None:
        self.history = UndoHistory(self._blank())
        self.last, self.looking_at, self._closing = stored, None, False
        self.calls.forget()
        self.refresh()
        keys, self._type_ahead = self._type_ahead, []
        for key in keys:
            self.key(key)

    def catch_up(self, then: Callable[[], object] = lambda: None) -> None:
        """Reads the staff and the rules, and whether the draft is closed already: before a kill, or by the floor."""
        asked = self.draft.id

        def done(found: tuple[RoomFacts, RecordedHand | None]) -> None:
            self.room, stored = found
            if asked == self.draft.id and not self._closing:
                self._reconcile(stored)
            self._take_up_new_edition()
            then()

        self._look_up(lambda: (self.client.room_facts(), self.client.find(asked)), done, lambda _error: then())

    def approve(self, by: Signature, reply: Reply, *, first_board: bool) -> None:
        hand, terms = self.now.as_it_stands, approved_terms(self.now.hand)

        def done(ruling: FloorRuling) -> None:
            if self.draft.id == hand.id and not self._closing:
                self.do(partial(answer_with, approval=Approval(ruling, terms)))
            reply(None)

        self._view.run(lambda: self.client.approve(hand, by, first_board=first_board), done, reply)

    def change_setup(self, setup: TableSetup, by: Signature | None, reply: Reply) -> None:
        """Another rule set is logged, and needs a supervisor once there are staff."""
        old, new = self.setup.hand.rules, setup.hand.rules

        def done(_nothing: None) -> None:
            self._set_up(setup)
            reply(None)

        if old == new:
            done(None)
        else:
            self._view.run(lambda: self.client.change_rules(setup.hand.table, old, new, by), done, reply)

    def flag(self, hand_id: str, note: str, reply: Reply = ignore) -> None:
        def done(stored: RecordedHand) -> None:
            if self.last and self.last.hand.id == hand_id:
                self.last = stored
            if self.looking_at and self.looking_at.hand.id == hand_id:
                self.looking_at = stored
            reply(None)

        retry = Retry(_("The flag is not stored yet"), lambda: self.flag(hand_id, note), Command.FLAG)
        self.calls.run(lambda: self.client.flag(hand_id, self.setup.hand.dealer, note), done, retry, reply)

    def _reconcile(self, stored: RecordedHand | None) -> None:
        if stored is None and self.draft.called:
            self._store_call()
        elif stored and stored.status is not Status.FLOOR_CALL:
            self._next_hand(stored)

    def _take_up_new_edition(self) -> None:
        if (latest := self._later_edition()) and not latest.newer:
            self._set_up(replace(self.setup, hand=replace(self.setup.hand, rules=latest)))

    def _later_edition(self) -> RuleSet | None:
        """Only a later version of the same rules: a file may borrow a name."""
        rules = self.setup.hand.rules
        latest = next((each for each in self.room.rule_sets if each.name == rules.name), rules)
        numbered = latest.version.isdecimal() and rules.version.isdecimal()
        return latest if numbered and int(latest.version) > int(rules.version) else None

    def _close_hand(self, command: Command) -> None:
        recording = command is Command.RECORD
        if recording and not (self.now.result and self.now.result.paid):
            return

        def failed(error: RunTwiceError) -> None:
            self._closing, self._type_ahead = False, []
            if error.code == "id-taken":
                self.catch_up()

        self._closing = True
        hand = self.now.hand if recording else self.now.as_it_stands
        retry = Retry(
            _("Not recorded yet") if recording else _("Not stored yet"), partial(self._close_hand, command), command
        )
        self.calls.run(
            partial(self.client.store, command, hand, self.draft.earlier_dealers), self._next_hand, retry, failed
        )

    def _call_floor(self) -> None:
        self._edit(partial(open_field, field=DraftField.FLOOR))
        self.history.rewrite(partial(replace, called=True))
        self._store_call()

    def _store_call(self) -> None:
        store = partial(self.client.store, Command.CALL_FLOOR, self.now.as_it_stands, self.draft.earlier_dealers)
        self.calls.run(
            store, ignore, Retry(_("The floor call is not stored yet"), self._store_call, Command.CALL_FLOOR)
        )

    def _look_up_recent(self) -> None:
        def done(hands: list[Listing]) -> None:
            self.recent, self.chosen = hands, 0

        self.recent = None
        self._look_up(partial(self.client.recent, self.setup.hand.table), done, lambda _error: self.close_overlay())

    def _look_at(self, stored: RecordedHand | None) -> None:
        """None goes back to the table."""
        self.looking_at = stored
        self.close_overlay()

    def close_overlay(self) -> None:
        self.overlay, self.chosen = None, 0

    def _look_up(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        self.calls.run(work, done, Retry(_("The ledger can't be read"), self.catch_up), failed)

    def _set_up(self, setup: TableSetup) -> None:
        self.setup = setup
        self.storage.save_setup(setup)
        self._adopt_setup()
        self.refresh()

    def _adopt_setup(self) -> None:
        """A hand keeps the set-up that it began with. It takes only a new dealer, and stakes if it had none."""
        draft, new = self.draft, self.setup.hand
        if not draft.begun:
            if draft.setup != self.setup:
                self.history = UndoHistory(self._blank())
        else:
            relief = draft.relief if new.dealer == draft.dealer else (*draft.relief, new.dealer)
            kept = replace(draft.setup, hand=replace(draft.setup.hand, blinds=draft.setup.hand.blinds or new.blinds))
            self.history.rewrite(lambda each: replace(each, setup=kept, relief=relief))
            if replace(kept.hand, dealer=new.dealer) != new:
                notice = _("This hand keeps the set-up that it began with. The new one starts with the next.")
                self.history.draft = replace(self.draft, notice=notice)
        self.now = Evaluation(self.draft)

    def _blank(self) -> Draft:
        return Draft(setup=self.setup, id=uuid.uuid4().hex)

    def _carry_out(self, request: Request) -> None:
        match request.command:
            case Command.UNDO:
                self.history.undo()
            case Command.REDO:
                self.history.redo()
                self.last = None
            case Command.LIGHT:
                self.chosen = request.about
            case Command.OVERLAY:
                self.overlay, self.chosen = request.about, 0
                if self.overlay is OverlayKind.RECENT:
                    self._look_up_recent()
            case Command.SHOW if request.about:
                self._look_up(
                    partial(self.client.find, request.about), self._look_at, lambda _error: self._look_at(None)
                )
            case Command.SHOW:
                self._look_at(None)
            case Command.ABANDON if not (self.draft.answered or self.draft.called):
                self._edit(lambda draft: Draft(setup=draft.setup, id=draft.id))  # nothing to keep, and undo still works
            case Command.RECORD | Command.PARK | Command.ABANDON:
                self._close_hand(request.command)
            case Command.CALL_FLOOR if shown := self.looking_at or self.last:
                self.flag(shown.hand.id, "")
            case Command.CALL_FLOOR:
                self._call_floor()
            case Command.RETRY:
                self.calls.retry()
            case _:
                if self.draft.focus and self.draft.focus.field is DraftField.MORE:
                    self._edit(close)
                self._view.open_form(request)

    def _screen(self) -> Screen:
        stored = self.looking_at or (None if self.draft.focus else self.last)
        if stored:
            screen = stored_screen(stored, self.setup, self.chosen, looking_back=self.looking_at is not None)
        else:
            screen = draft_screen(self.now, self.chosen)
        notice = screen.notice
        if not (notice or self.draft.begun) and (latest := self._later_edition()) and latest.newer:
            notice = _("Upgrade RunTwice to use the new rules. This table stays on version {version}.")
            notice = notice.format(version=self.setup.hand.rules.version)
        if self.storage.failure and self.draft.begun:
            notice = _("The draft can't be saved: {cause}.").format(cause=self.storage.failure)
        screen = replace(screen, header=self._header(), overlay=self._overlay(screen), notice=notice)
        if self._closing:
            return replace(screen, main=(Choice("record", _("Storing…"), None),))
        trouble = self.calls.trouble
        return with_trouble(screen, trouble.headline, trouble.cause, trouble.command) if trouble else screen

    def _overlay(self, screen: Screen) -> Overlay | None:
        if self.overlay is OverlayKind.ARITHMETIC and screen.result:
            return arithmetic_overlay(screen.hand, screen.result)
        if self.overlay is OverlayKind.RECENT:
            return recent_overlay(self.recent, self.chosen)
        return keys_overlay() if self.overlay is OverlayKind.KEYS else None

    def _header(self) -> ChoiceRow:
        history, draft = self.history, self.draft
        in_sight = not (self.overlay or self.looking_at)
        undo = Request(Command.UNDO) if in_sight and history.past else None
        redo = Request(Command.REDO) if in_sight and history.future else None
        # With no hand under way, a call is about the hand on the screen.
        shown = self.looking_at or self.last
        call = Request(Command.CALL_FLOOR) if shown or draft.begun else None
        called = shown.flagged if shown else draft.called
        return (
            Choice("set-up-table", _("Table set-up"), Request(Command.SET_UP), ("u",)),
            Choice("undo", _("Undo"), undo, ("z", "Ctrl+z")),
            Choice("redo", _("Redo"), redo, ("Z", "Ctrl+Z", "Ctrl+y")),
            Choice("recent", _("Last hands"), Request(Command.OVERLAY, OverlayKind.RECENT), ("l",)),
            Choice("more", _("More"), lambda draft: open_field(draft, DraftField.MORE), ("o",)),
            Choice("keys", "?", Request(Command.OVERLAY, OverlayKind.KEYS), ("?",)),
            Choice("call-floor", _("Floor called") if called else _("Call floor"), call, ("!",), Tone.ALERT),
        )
