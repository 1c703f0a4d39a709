"""The table's state, and what each event does to it. It knows nothing of Qt."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Protocol, TypeVar

from runtwice.background import Failed, ignore
from runtwice.books.record import Status
from runtwice.core.hand import FloorRuling
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.kit.form import Reply
from runtwice.ui.table.draft.editing import Edit, answer_with, close, keep, open_field
from runtwice.ui.table.draft.hands import approved_terms
from runtwice.ui.table.draft.model import Approval, Consent, Draft, DraftField
from runtwice.ui.table.draft.restore import draft_of
from runtwice.ui.table.events import Event, KeyPress, Tap, Tick
from runtwice.ui.table.habits import dealer_with_badge, variant_of, with_dealer, with_variant
from runtwice.ui.table.hand_in_play import Clock, HandInPlay
from runtwice.ui.table.ledger_client import LedgerClient, RoomFacts, Signature
from runtwice.ui.table.retrying import Retry, RetryingRunner
from runtwice.ui.table.settings import TableSettings, carried_over
from runtwice.ui.table.steps.agreement import ask_to_reopen
from runtwice.ui.table.steps.facts import ask_about_game
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.header import header_of
from runtwice.ui.table.view.overlays import (
    OverlayKind,
    arithmetic_overlay,
    dealer_overlay,
    game_overlay,
    keys_overlay,
    recent_overlay,
)
from runtwice.ui.table.view.parts import ListItem, Overlay, RecordedHand
from runtwice.ui.table.view.push_list import awards_in_order
from runtwice.ui.table.view.screen import Screen, draft_screen, stored_screen, with_trouble

_T = TypeVar("_T")
TO_PUT_RIGHT = timedelta(minutes=1)
_STILL_OPEN = (Status.AGREED, Status.FLOOR_CALL)
_LONGEST_BADGE = 80


class TableView(Protocol):
    """The presenter needs this much from its window."""

    def show_screen(self, screen: Screen) -> None: ...

    def open_form(self, request: Request) -> None: ...

    def wake_in(self, seconds: float) -> None:
        """Sends one `Tick` then. A later call replaces an earlier one."""

    def run(self, work: Callable[[], Any], done: Callable[[Any], object], failed: Failed) -> None:
        """See `RunJob`."""


class TablePresenter:
    """The presenter holds the table's state, and turns each event into the next screen."""

    def __init__(
        self,
        setup: TableSetup,
        storage: DraftStorage,
        client: LedgerClient,
        view: TableView,
        clock: Clock = lambda: datetime.now(UTC),
    ) -> None:
        self.storage, self.client, self.clock, self._view = storage, client, clock, view
        self.calls = RetryingRunner(view.run, self.refresh)
        saved = storage.load_draft()
        self.settings = TableSettings(setup, storage, saved.setup if saved else None)
        self.last: RecordedHand | None = None  # stays up until the next hand begins
        self.looking_at: RecordedHand | None = None  # an older hand, over the draft
        self.overlay: OverlayKind | None = None
        self._recent: list[RecordedHand] | None = None
        self._chosen = 0  # the line of a list that the arrows are on
        self._badge = ""  # what has been typed or swiped at the dealer prompt
        self._game_changed = False  # in mid-hand, and the dealer has yet to say from which hand
        self._recorded: tuple[Draft, datetime] | None = None  # while the dealer may still put it right
        self._waiting = False  # for the ledger, and the hand must not change meanwhile
        self._type_ahead: list[KeyPress] = []
        self._restarted = True
        self._take(saved if saved and not saved.putting_right else self._blank())
        self._adopt_setup()
        self.screen = self._screen()

    @property
    def draft(self) -> Draft:
        return self.play.draft

    @property
    def setup(self) -> TableSetup:
        return self.settings.setup

    @property
    def room(self) -> RoomFacts:
        return self.settings.room

    @property
    def shown(self) -> RecordedHand | None:
        """The stored hand that a flag, a note or a count would be about."""
        return self.looking_at or self.last

    # The door.

    def handle(self, event: Event) -> None:
        if self._waiting and not isinstance(event, Tick):
            self._type_ahead += [event] if isinstance(event, KeyPress) else []
            return
        match event:
            case KeyPress():
                action = self._action_of_key(event)
            case Tap():
                action = self.screen.action_named(event.name)
            case Tick():
                action = None
            case _:
                action = event
        if isinstance(action, Request):
            self._carry_out(action)
        elif action:
            self._edit(action)
        self.refresh()

    def refresh(self) -> None:
        if not self.draft.begun and (self.draft.setup != self.setup or self.draft.kept.relief):
            self.play.amend(lambda draft: keep(replace(draft, setup=self.setup), relief=()))
        self.screen = self._screen()
        self._view.show_screen(self.screen)
        self.storage.save_draft(self.draft)
        if self.client.has_queued and not self.calls.is_trying(Command.AGREE):
            self._send_agreements()

    def _action_of_key(self, key: KeyPress) -> Action | None:
        listed = (
            [line for line in self.screen.overlay.lines if isinstance(line, ListItem)] if self.screen.overlay else []
        )
        if key.name in ("Up", "Down"):
            count = len(listed or awards_in_order(self.screen.result))
            return Request(Command.LIGHT, (self._chosen + (1 if key.name == "Down" else -1)) % max(1, count))
        if self.overlay is OverlayKind.DEALER:
            if key.name == ENTER and (badge := dealer_with_badge(self._badge, self.settings.known_dealers)):
                return Request(Command.DEALER, badge)
            if key.name == "BackSpace" or (key.text and key.text.isprintable()):
                self._badge = self._badge[:-1] if key.name == "BackSpace" else (self._badge + key.text)[:_LONGEST_BADGE]
                return None
        if key.name == ENTER and listed:
            return listed[self._chosen % len(listed)].action
        choice = self.screen.choice_for(key.name)
        return choice.action if choice else None

    def _edit(self, change: Edit) -> None:
        declaring, self._game_changed = self.draft.declaring, False
        self.play.edit(change)
        if self.draft.declaring != declaring:
            self.settings.remember(declaring=self.draft.declaring)
        self._look_at(None)
        self._leave_the_last_hand()

    def _leave_the_last_hand(self) -> None:
        if self.draft.begun and not self.draft.putting_right:
            self.last = self._recorded = None

    def _carry_out(self, request: Request) -> None:
        if request.command not in (Command.STATE, Command.SIGN_CHANGE):
            self.play.held, self._game_changed = None, False
        match request.command:
            case Command.KEEP:
                pass  # whatever was waiting has just been dropped
            case Command.UNDO | Command.REDO:
                self.play.undo() if request.command is Command.UNDO else self.play.redo()
                self._leave_the_last_hand()
            case Command.STATE:
                self._state_no_card_is_out()
            case Command.LIGHT:
                self._chosen = request.about
            case Command.OVERLAY:
                self.close_overlay()
                self.overlay = request.about
                if self.overlay is OverlayKind.RECENT:
                    self._look_up_recent()
            case Command.SHOW if request.about:
                self._look_up(
                    partial(self.client.find, request.about), self._look_at, lambda _error: self._look_at(None)
                )
            case Command.SHOW:
                self._look_at(None)
            case Command.DEALER:
                self._set_up(with_dealer(self.setup, request.about))
            case Command.GAME:
                self._set_up(with_variant(self.setup, request.about))
            case Command.ABANDON if not (self.draft.kept.entered or self.draft.kept.called):
                self._edit(lambda draft: replace(self._blank(), id=draft.id))  # nothing to keep, and undo still works
            case Command.RECORD | Command.PUT_RIGHT | Command.PARK | Command.ABANDON:
                self._close_hand(request.command)
            case Command.REOPEN_RECORD:
                if self._recorded and self._may_put_right():
                    self._take(replace(self._recorded[0], putting_right=True))
            case Command.LEAVE_RECORD:
                self.calls.forget()
                self._take(self._blank())
            case Command.TAKE_UP:
                self._take_up_shown()
            case Command.CALL_FLOOR if self.shown:
                self.flag(self.shown.hand.id, "")
            case Command.CALL_FLOOR:
                self._call_floor()
            case Command.RETRY:
                self.calls.retry()
            case _:
                if self.draft.focus and self.draft.focus.field is DraftField.MORE:
                    self._edit(close)
                self._view.open_form(request)

    # What the forms send.

    def approve(self, by: Signature, reply: Reply, *, first_board: bool) -> None:
        now = self.play.now

        def done(ruling: FloorRuling) -> None:
            if self.draft.id == now.hand.id:
                self.handle(partial(answer_with, approval=Approval(ruling, approved_terms(now.hand), now.reasons)))
            reply(None)

        self._view.run(lambda: self.client.approve(now.as_it_stands, by, first_board=first_board), done, reply)

    def sign_change(self, by: Signature, reply: Reply) -> None:
        play = self.play

        def done(_nothing: None) -> None:
            play.reopened()
            self.refresh()
            reply(None)

        self._view.run(partial(self.client.reopen, play.now.as_it_stands, by), done, reply)

    def change_setup(self, setup: TableSetup, by: Signature | None, reply: Reply) -> None:
        """Another rule set is logged, and needs a supervisor once there are staff."""
        old, new = self.setup.hand.rules, setup.hand.rules

        def done(_nothing: None) -> None:
            self._set_up(setup)
            self.refresh()
            reply(None)

        if old == new:
            done(None)
        else:
            self._view.run(lambda: self.client.change_rules(setup.hand.table, old, new, by), done, reply)

    def flag(self, hand_id: str, note: str, reply: Reply = ignore) -> None:
        retry = Retry(_("The flag is not stored yet"), lambda: self.flag(hand_id, note), Command.FLAG)
        flag = partial(self.client.flag, hand_id, self.setup.hand.dealer, note)
        self.calls.run(flag, partial(self._show_as_changed, reply), retry, reply)

    def count(self, hand_id: str, amounts: Sequence[Cents], button: int | None, reply: Reply) -> None:
        count = partial(self.client.count, hand_id, amounts, button, self.setup.hand.dealer)
        self._view.run(count, partial(self._show_as_changed, reply), reply)

    def _show_as_changed(self, reply: Reply, stored: RecordedHand) -> None:
        if self.last and self.last.hand.id == stored.hand.id:
            self._recorded = self._recorded if stored.status is self.last.status else None
            self.last = stored
        if self.looking_at and self.looking_at.hand.id == stored.hand.id:
            self.looking_at = stored
        self.refresh()
        reply(None)

    # The hand and the ledger.

    def catch_up(self, then: Callable[[], object] = lambda: None) -> None:
        """Reads the staff and the rules, and what the ledger knows of the draft: from before a kill, or the floor."""
        play, binding = self.play, self.draft.kept.binding

        def done(found: tuple[RoomFacts, RecordedHand | None]) -> None:
            self.settings.room, stored = found
            if play is self.play and binding == self.draft.kept.binding and not self._waiting:
                self._reconcile(stored)
            if edition := self.settings.later_edition():
                self._set_up(edition)
            then()

        asked = self.draft.id
        self._look_up(lambda: (self.client.room_facts(), self.client.find(asked)), done, lambda _error: then())

    def _reconcile(self, stored: RecordedHand | None) -> None:
        restarted, self._restarted = self._restarted, False
        if self.draft.putting_right:
            return
        if stored and stored.status not in _STILL_OPEN:
            self._next_hand(stored)
            return
        if stored and stored.agreed:
            self.play.bind_to(stored.agreed)
        if self.draft.kept.called and (stored is None or (restarted and stored.status is Status.AGREED)):
            self._store_call()

    def _send_agreements(self) -> None:
        retry = Retry(_("The agreement is not stored yet"), self._send_agreements, Command.AGREE)
        self.calls.run(self.client.send_queued, ignore, retry)

    def _state_no_card_is_out(self) -> None:
        def done(_nothing: None) -> None:
            self.play.reopened()
            self._stop_waiting()

        self._wait_for(partial(self.client.reopen, self.play.now.as_it_stands, None), done, Command.STATE, self.refresh)

    def _close_hand(self, command: Command) -> None:
        draft, result = self.draft, self.play.now.result
        paying = command in (Command.RECORD, Command.PUT_RIGHT)
        if paying and not (result and result.decided):
            return

        def done(stored: RecordedHand) -> None:
            self._recorded = (draft, self.clock()) if command is Command.RECORD else None
            self._view.wake_in(TO_PUT_RIGHT.total_seconds())
            self._next_hand(stored)

        store = partial(self.client.store, command, self.play.entered(finished=paying))
        self._wait_for(store, done, command, partial(self._close_hand, command))

    def _wait_for(
        self, work: Callable[[], _T], done: Callable[[_T], object], command: Command, again: Callable[[], object]
    ) -> None:
        def failed(error: RunTwiceError) -> None:
            self._waiting, self._type_ahead = False, []
            if error.code in ("id-taken", "agreement-bound"):
                self.catch_up()

        self._waiting = True
        headline = _("Not recorded yet") if command is Command.RECORD else _("Not stored yet")
        self.calls.run(work, done, Retry(headline, again, command), failed)

    def _stop_waiting(self) -> None:
        self._waiting = False
        self.refresh()
        keys, self._type_ahead = self._type_ahead, []
        for key in keys:
            self.handle(key)

    def _next_hand(self, stored: RecordedHand) -> None:
        self._take(self._blank())
        self.last, self.looking_at = stored, None
        self.calls.forget()
        self._stop_waiting()

    def _take(self, draft: Draft) -> None:
        self.play = HandInPlay(draft, self.clock, self.client)

    def _blank(self) -> Draft:
        return Draft(setup=self.setup, id=uuid.uuid4().hex, declaring=self.settings.habits.declaring)

    def _take_up_shown(self) -> None:
        """A parked hand comes back as a floor call, since that is what it was waiting for."""
        if (stored := self.shown) and not self.draft.begun:
            draft = draft_of(stored.hand, self.setup)
            self._take(replace(draft, consent=Consent()) if stored.agreed else draft)
            if stored.agreed:
                self.play.bind_to(stored.agreed)
                self.play.amend(partial(replace, dealt_anyway=len(stored.hand.runs) > len(stored.agreed.runs)))
            self.last = self.looking_at = None
            self._call_floor()

    def _call_floor(self) -> None:
        self.play.amend(partial(keep, called=True))
        self._edit(partial(open_field, field=DraftField.FLOOR))
        self._store_call()

    def _store_call(self) -> None:
        retry = Retry(_("The floor call is not stored yet"), self._store_call, Command.CALL_FLOOR)
        self.calls.run(partial(self.client.store, Command.CALL_FLOOR, self.play.entered()), ignore, retry)

    def _may_put_right(self) -> bool:
        return self._recorded is not None and timedelta() <= self.clock() - self._recorded[1] < TO_PUT_RIGHT

    def _look_up_recent(self) -> None:
        def done(hands: list[RecordedHand]) -> None:
            self._recent = hands

        self._recent = None
        self._look_up(partial(self.client.recent, self.setup.hand.table), done, lambda _error: self.close_overlay())

    def _look_up(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        self.calls.run(work, done, Retry(_("The ledger can't be read"), self.catch_up), failed)

    def _look_at(self, stored: RecordedHand | None) -> None:
        """None goes back to the table."""
        self.looking_at = stored
        self.close_overlay()

    def close_overlay(self) -> None:
        self.overlay, self._chosen, self._badge = None, 0, ""

    def _set_up(self, setup: TableSetup) -> None:
        old = variant_of(self.setup.hand)
        self.settings.change(setup)
        picked = self.overlay is OverlayKind.GAME
        self._adopt_setup()
        if picked or self.overlay is OverlayKind.DEALER:
            self.close_overlay()
        new = variant_of(setup.hand)
        self._game_changed = self.draft.begun and (picked or new != old) and new != variant_of(self.draft.setup.hand)

    def _adopt_setup(self) -> None:
        if self.draft.begun:
            self.play.amend(partial(carried_over, table=self.setup))
        elif self.draft.setup != self.setup:
            self._take(self._blank())

    # The screen.

    def _screen(self) -> Screen:
        draft, history = self.draft, self.play.history
        if stored := self.looking_at or (None if draft.focus or draft.begun else self.last):
            screen = stored_screen(
                stored, self.setup, self._chosen, self._offers(stored), looking_back=stored is self.looking_at
            )
        else:
            screen = draft_screen(self.play.now, self._chosen, self._first_question())
        in_sight = not (self.overlay or self.looking_at)
        header = header_of(
            self.play.now.hand,
            undo=in_sight and bool(history.past),
            redo=in_sight and bool(history.future),
            called=self.shown.flagged if self.shown else draft.kept.called,
        )
        screen = replace(screen, header=header, overlay=self._overlay(screen), notice=self._notice(screen))
        if self._waiting:
            return replace(screen, main=(Choice("record", _("Storing…"), None),))
        trouble = self.calls.trouble
        return with_trouble(screen, trouble.headline, trouble.cause, trouble.command) if trouble else screen

    def _first_question(self) -> Prompt | None:
        if held := self.play.held:
            return ask_to_reopen(held.takes, by_count=held.by_count)
        return ask_about_game(self.setup.hand) if self._game_changed else None

    def _offers(self, stored: RecordedHand) -> ChoiceRow:
        if self.draft.begun:
            return ()
        if stored.status in (Status.PARKED, *_STILL_OPEN):
            return (Choice("take-up", _("Take it up"), Request(Command.TAKE_UP), ("t",)),)
        if stored is self.last and self._may_put_right():
            return (Choice("put-right", _("Put it right"), Request(Command.REOPEN_RECORD), ("p",)),)
        return ()

    def _notice(self, screen: Screen) -> str:
        if not self.draft.begun:
            return screen.notice or self.settings.upgrade_notice
        failure = self.storage.failure
        return _("The draft can't be saved: {cause}.").format(cause=failure) if failure else screen.notice

    def _overlay(self, screen: Screen) -> Overlay | None:
        habits, hand = self.settings.habits, self.play.now.hand
        match self.overlay:
            case OverlayKind.ARITHMETIC if screen.result:
                return arithmetic_overlay(screen.hand, screen.result)
            case OverlayKind.RECENT:
                return recent_overlay(self._recent, self._chosen)
            case OverlayKind.DEALER:
                return dealer_overlay(
                    [name for name in habits.dealers if name != hand.dealer], self._badge, self._chosen
                )
            case OverlayKind.GAME:
                return game_overlay(hand, habits.games, self._chosen)
            case OverlayKind.KEYS:
                return keys_overlay()
        return None
