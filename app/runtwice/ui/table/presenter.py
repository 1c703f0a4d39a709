"""The table's state, and what each event does to it. It knows nothing of Qt."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from runtwice.background import Failed
from runtwice.core.language import _
from runtwice.formats.input.table_file import TableSetup, variant_of, with_variant
from runtwice.output.form import Reply
from runtwice.ui.table.draft.evaluation import Need
from runtwice.ui.table.draft.model import Draft, DraftField, Edit, Focus, close
from runtwice.ui.table.draft.players import tap_seat
from runtwice.ui.table.hand_in_play import Clock
from runtwice.ui.table.hands import RetryingRunner, TableHands
from runtwice.ui.table.ledger_client import LedgerClient, RoomFacts, TypedSignature
from runtwice.ui.table.settings import TableSettings
from runtwice.ui.table.steps.agreement import ask_to_reopen
from runtwice.ui.table.steps.facts import ask_about_game, ask_how_to_begin
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request
from runtwice.ui.table.storage import DraftStorage, dealer_with_badge, with_dealer
from runtwice.ui.table.view.overlays import (
    OverlayKind,
    dealer_overlay,
    game_overlay,
    header_of,
    keys_overlay,
    news_of_call,
    recent_overlay,
    steps_overlay,
)
from runtwice.ui.table.view.parts import ListItem, Overlay, RecordedHand, TextLine
from runtwice.ui.table.view.push import Turn
from runtwice.ui.table.view.screen import Screen, draft_screen, stored_screen, with_trouble

if TYPE_CHECKING:
    from runtwice.ui.table.practice import Practice

_LONGEST_BADGE = 80


class KeyPress(NamedTuple):
    """A key, by the name that choices know it by. `text` is what it types, in the keyboard's own layout."""

    name: str
    text: str = ""


class Tap(NamedTuple):
    """A tap or a click on the choice of this name."""

    name: str


class Tick(NamedTuple):
    """Sent when the time that the presenter asked to be woken at has come."""


Event: TypeAlias = KeyPress | Tap | Tick | Action


class TableView(Protocol):
    """What the presenter needs from its window."""

    def show_screen(self, screen: Screen) -> None: ...

    def open_form(self, request: Request) -> None:
        """Carries out a request that needs a dialog or a window."""

    def wake_in(self, seconds: float) -> None:
        """Sends one `Tick` after so many seconds. A later call replaces an earlier one."""

    def run(self, work: Callable[[], Any], done: Callable[[Any], object], failed: Failed) -> None:
        """Does the work off the window's thread, and then calls `done` or `failed` on that thread."""


class TablePresenter:
    """Holds the table's state, and turns each event into the next screen."""

    def __init__(
        self,
        setup: TableSetup,
        storage: DraftStorage,
        client: LedgerClient,
        view: TableView,
        clock: Clock = lambda: datetime.now(UTC),
    ) -> None:
        self.storage, self.client, self._view = storage, client, view
        self.runner = RetryingRunner(view.run, self.refresh)
        self._clock = clock
        self.settings = TableSettings(setup, storage)
        self.hands = TableHands(storage.load_draft(), self.settings, client, self.runner, clock)
        self.overlay: OverlayKind | None = None
        self._recent: list[RecordedHand] | None = None
        self._chosen = 0  # the line of an overlay that the arrows are on
        self._turn: Turn | None = None  # the part of the push that the dealer has turned to
        self._has_keyboard = False
        self.practice: Practice | None = None  # while there is one, it has the screen
        self._badge = ""  # what has been typed or swiped at the dealer prompt
        self._game_changed = False  # in mid-hand, and the dealer has yet to say from which hand
        self._type_ahead: list[KeyPress] = []
        self.clock_trouble = self.call_trouble = ""  # from maintenance
        self.screen = self._screen()

    @property
    def draft(self) -> Draft:
        return self.hands.draft

    @property
    def setup(self) -> TableSetup:
        return self.settings.setup

    @property
    def room(self) -> RoomFacts:
        return self.settings.room

    @property
    def _called(self) -> bool:
        return self.hands.shown.called if self.hands.shown else self.draft.kept.called

    @property
    def _why_unheard(self) -> str:
        """Why nobody has seen a floor call, or nothing if the podium has it."""
        return self.call_trouble if self.room.enrolled_as else _("Call out")

    def handle(self, event: Event) -> None:
        """Every key, tap and tick comes in here."""
        if self.hands.waiting:
            self._type_ahead += [event] if isinstance(event, KeyPress) else []
            return
        match event:
            case KeyPress():
                self._has_keyboard |= self.overlay is not OverlayKind.DEALER  # where it may be a badge reader
                action = self._action_of_key(event)
            case Tap():
                action = self.screen.action_named(event.name)
            case Tick():
                action = None
            case _:
                action = event
        if self.practice and action and action != Request(Command.PRACTISE):
            self.practice.act(action)
        elif isinstance(action, Request):
            self._carry_out(action)
        elif action:
            self._edit(action)
        self.refresh()

    def refresh(self) -> None:
        offered = self.screen.offers("put-right")
        self.hands.tidy()
        self.screen = self._screen()
        self.storage.save_draft(self.draft)
        self._view.show_screen(self.screen)
        if self.screen.offers("put-right") and not offered:
            self._view.wake_in(self.hands.left_to_put_right.total_seconds())
        if not self.hands.waiting:  # keys that were typed for the next hand are no answer to a failure
            keys, self._type_ahead = [] if self.runner.trouble else self._type_ahead, []
            for key in keys:
                self.handle(key)

    def catch_up(self, then: Callable[[], object] = lambda: None) -> None:
        self.hands.catch_up(then)

    def change_setup(self, setup: TableSetup, by: TypedSignature | None, reply: Reply) -> None:
        """Takes up a new set-up. A change of rule set is logged, and needs a supervisor once there are staff."""
        old, new = self.setup.hand.rules, setup.hand.rules

        def log_it() -> None:
            if old != new:
                self.client.change_rules(setup.hand.table, old, new, by)

        self.runner.for_form(log_it, lambda _none: self._set_up(setup), reply)

    def close_overlay(self) -> None:
        self.overlay, self._chosen, self._badge = None, 0, ""

    def _action_of_key(self, key: KeyPress) -> Action | None:
        lines = self.screen.overlay.lines if self.screen.overlay else ()
        listed = [line for line in lines if isinstance(line, ListItem)]
        if key.name in ("Up", "Down") and listed:
            return Request(Command.LIGHT, (self._chosen + (1 if key.name == "Down" else -1)) % len(listed))
        if self.overlay is OverlayKind.DEALER:
            if key.name == ENTER and (badge := dealer_with_badge(self._badge, self.settings.known_dealers)):
                return Request(Command.DEALER, badge)
            if key.name == "BackSpace" or (key.text and key.text.isprintable()):
                typed = key.name if key.name.isdigit() else key.text  # a reader's digits, whatever the layout
                self._badge = self._badge[:-1] if key.name == "BackSpace" else (self._badge + typed)[:_LONGEST_BADGE]
                return None
        if key.name == ENTER and listed:
            return listed[self._chosen % len(listed)].action
        choice = self.screen.choice_for(key.name)
        return choice.action if choice else None

    def _edit(self, change: Edit) -> None:
        declaring, self._game_changed = self.draft.declaring, False
        count, is_under_way = self.draft.count, self.draft.begun
        self.hands.play.edit(change)
        if self.draft.declaring != declaring:
            self.settings.remember(declaring=self.draft.declaring)
        turn = self._turn if is_under_way and self.draft.count == count else None
        self._look_at(None)
        self._turn = turn  # a winner that is changed leads back to its own pot

    def _carry_out(self, request: Request) -> None:
        hands = self.hands
        if request.command not in (Command.STATE, Command.SIGN_CHANGE):
            hands.play.pending, self._game_changed = None, False
        match request.command:
            case Command.KEEP:
                pass  # whatever was waiting has just been dropped
            case Command.UNDO:
                self._turn = None
                hands.undo()
            case Command.REDO:
                hands.play.redo()
            case Command.STATE:
                hands.state_no_card_is_out()
            case Command.RECORD if request.about:
                hands.close(Command.RECORD, partial(self._start_with, request.about))
            case Command.RECORD | Command.PUT_RIGHT | Command.PARK | Command.ABANDON:
                self._turn = self.screen.push.turn if self.screen.push else None
                hands.close(request.command)
            case Command.REOPEN_RECORD:
                hands.reopen_record()
            case Command.LEAVE_RECORD:
                hands.leave_record()
            case Command.TAKE_UP:
                hands.take_up()
            case Command.CALL_FLOOR:
                self.close_overlay()
                hands.call_floor()
            case Command.PRACTISE:
                self._toggle_practice()
            case Command.RETRY:
                self.runner.retry()
            case Command.DEALER:
                self._set_up(with_dealer(self.setup, request.about))
            case Command.GAME:
                self._set_up(with_variant(self.setup, request.about))
            case Command.LIGHT:
                self._chosen = request.about
            case Command.TURN:
                self._turn = request.about
            case Command.OVERLAY:
                self._open_overlay(request.about)
            case Command.SHOW if request.about:
                hands.look_up(partial(self.client.find, request.about), self._look_at, lambda _e: self._look_at(None))
            case Command.SHOW:
                self._look_at(None)
            case _:
                if self.draft.focus and self.draft.focus.field is DraftField.MORE:
                    self._edit(close)
                self._view.open_form(request)

    def _toggle_practice(self) -> None:
        from runtwice.ui.table.practice import Practice

        if self.practice or self.draft.begun:
            self.practice = None
        else:
            self._edit(close)
            self.practice = Practice(self.setup, self._clock, Random())

    def _start_with(self, seat: int, recorded: RecordedHand) -> None:
        notice = _("Hand {number} is recorded. This is the next one.").format(number=recorded.number)
        self._edit(lambda draft: replace(tap_seat(draft, seat), notice=notice))

    def _open_overlay(self, kind: OverlayKind | None) -> None:
        def found(hands: list[RecordedHand]) -> None:
            unpaid = self.hands.unpaid
            self._recent = [*unpaid.values(), *(each for each in hands if each.hand.id not in unpaid)]

        self.close_overlay()
        self.overlay, self._recent = kind, None
        if kind is OverlayKind.RECENT:
            recent = partial(self.client.recent, self.setup.hand.table)
            self.hands.look_up(recent, found, lambda _error: self.close_overlay())

    def _look_at(self, stored: RecordedHand | None) -> None:
        """Shows a stored hand in place of the draft, or with None, goes back to the draft."""
        self.hands.looking_at, self._turn = stored, None
        self.close_overlay()

    def _set_up(self, setup: TableSetup) -> None:
        new = variant_of(setup.hand)
        picked = self.overlay is OverlayKind.GAME or new != variant_of(self.setup.hand)
        self.settings.change(setup)
        self.hands.adopt_setup()
        self.close_overlay()
        self._game_changed = picked and self.draft.begun and new != variant_of(self.draft.setup.hand)

    def _screen(self) -> Screen:
        if self.practice:
            return replace(self.practice.screen, shows_keys=self._has_keyboard)
        hands, draft, play = self.hands, self.draft, self.hands.play
        if stored := hands.looking_at or (None if draft.focus or draft.begun else hands.last):
            screen = stored_screen(stored, self.setup, self._turn, self._offers(), looking_back=bool(hands.looking_at))
        else:
            screen = draft_screen(play.now, self._turn, self._first_question())
        in_sight = not (self.overlay or hands.looking_at)
        header = header_of(
            play.now.hand,
            undo=in_sight and hands.may_undo,
            redo=in_sight and bool(play.history.future),
            called=self._called,
            call_trouble="" if hands.answer else self._why_unheard,
            unpaid=len(hands.unpaid),
        )
        overlay, notice = self._overlay(screen), self._notice(screen)
        screen = replace(screen, header=header, overlay=overlay, notice=notice, shows_keys=self._has_keyboard)
        screen = self._with_news_of_call(screen)
        if hands.waiting:
            return replace(screen, main=(Choice("record", _("Storing…"), None),))
        trouble = self.runner.trouble
        return with_trouble(screen, trouble.headline, trouble.cause, trouble.command) if trouble else screen

    def _with_news_of_call(self, screen: Screen) -> Screen:
        """Puts the answer to a floor call in the verdict's place, while the table stands still for the floor."""
        in_a_room = bool(self.room.enrolled_as)
        if not (news := self._called and news_of_call(self._why_unheard, self.hands.answer, in_a_room=in_a_room)):
            return screen
        now = self.hands.play.now
        stopped = now.need in (Need.FLOOR, Need.REFUSED, Need.INCIDENT) or now.draft.focus == Focus(DraftField.FLOOR)
        if stopped or not now.draft.stacks:
            verdict = (TextLine(screen.banner.read_out, screen.banner.tone),) if now.draft.stacks else ()
            return replace(screen, banner=news, lines=(*verdict, *screen.lines))
        return replace(screen, notice=screen.notice or news.read_out) if in_a_room and not self.hands.answer else screen

    def _first_question(self) -> Prompt | None:
        if pending := self.hands.play.pending:
            return ask_to_reopen(pending.takes, by_count=pending.by_count, is_bound=bool(self.draft.kept.binding))
        if self.settings.is_new and not (self.draft.begun or self.draft.focus):
            return ask_how_to_begin(in_a_room=bool(self.room.enrolled_as))
        return ask_about_game(self.setup.hand) if self._game_changed else None

    def _offers(self) -> ChoiceRow:
        if self.hands.may_take_up:
            return (Choice("take-up", _("Take it up"), Request(Command.TAKE_UP), ("t",)),)
        if self.hands.left_to_put_right:
            return (Choice("put-right", _("Put it right"), Request(Command.REOPEN_RECORD), ("p",)),)
        return ()

    def _notice(self, screen: Screen) -> str:
        if self.draft.begun and self.storage.failure:
            return _("The draft can't be saved: {cause}.").format(cause=self.storage.failure)
        if self.clock_trouble and not (self.draft.begun or screen.notice):
            return _("{trouble} Carry on, and tell the floor.").format(trouble=self.clock_trouble)
        return screen.notice

    def _overlay(self, screen: Screen) -> Overlay | None:
        habits, hand = self.settings.habits, self.hands.play.now.hand
        match self.overlay:
            case OverlayKind.STEPS if screen.result and screen.push and screen.push.pot:
                return steps_overlay(screen.hand, screen.result, screen.push.pot.number)
            case OverlayKind.RECENT:
                return recent_overlay(self._recent, self._chosen, self.room.time_zone)
            case OverlayKind.DEALER:
                others = [name for name in habits.dealers if name != hand.dealer]
                return dealer_overlay(others, self._badge, self._chosen)
            case OverlayKind.GAME:
                playing = self.draft.setup.hand  # a bomb pot is not a game of its own
                games = habits.games_spread(variant_of(playing))
                return game_overlay(playing, games, self._chosen, rotates=len(habits.rotation) > 1)
            case OverlayKind.KEYS:
                return keys_overlay()
        return None
