"""The table's state, and what each input does to it. It knows nothing of Qt."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from runtwice.core.language import _
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.history import UndoHistory
from runtwice.ui.table.draft.model import Draft, DraftField
from runtwice.ui.table.draft.money import close, open_field
from runtwice.ui.table.host import Host
from runtwice.ui.table.ledger_client import LedgerClient
from runtwice.ui.table.paperwork import Paperwork
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Request
from runtwice.ui.table.storage import DraftStorage
from runtwice.ui.table.view.overlays import OverlayKind, arithmetic_overlay, keys_overlay, recent_overlay
from runtwice.ui.table.view.parts import Overlay, RecordedHand
from runtwice.ui.table.view.push_list import awards_in_order
from runtwice.ui.table.view.screen import Screen, draft_screen, stored_screen, with_trouble
from runtwice.wording.tone import Tone

if TYPE_CHECKING:
    from runtwice.books.listing import Listing


class TablePresenter:
    def __init__(self, setup: TableSetup, storage: DraftStorage, client: LedgerClient, host: Host) -> None:
        self.setup, self.storage, self.host = setup, storage, host
        self.paperwork = Paperwork(self, client)
        self.history = UndoHistory(storage.load_draft() or self._blank())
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
        if not self.paperwork.closing:
            self.do(self.screen.action_named(name))

    def key(self, key: str) -> None:
        if self.paperwork.closing:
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
            self.edit(action)
        self.refresh()

    def edit(self, change: Callable[[Draft], Draft]) -> None:
        now = Evaluation(change(replace(self.draft, notice="")))
        draft = now.tidied()
        if draft.begun != bool(draft.began):
            draft = replace(draft, began=datetime.now(UTC) if draft.begun else None)
        self.history.push(draft)
        self.now, self.looking_at, self.overlay, self.chosen = now, None, None, 0
        if draft.begun:
            self.last = None

    def refresh(self) -> None:
        if not self.draft.begun and self.draft.setup != self.setup:  # the hand that kept the old one is gone
            self.history.draft = replace(self.draft, setup=self.setup, relief=())
        if self.now.draft is not self.draft:
            self.now = Evaluation(self.draft)
        self.screen = self._screen()
        self.host.show_screen(self.screen)
        self.storage.save_draft(self.draft)

    def next_hand(self, stored: RecordedHand) -> None:
        self.history = UndoHistory(self._blank())
        self.last, self.looking_at = stored, None
        self.refresh()
        keys, self._type_ahead = self._type_ahead, []
        for key in keys:
            self.key(key)

    def forget_type_ahead(self) -> None:
        self._type_ahead = []

    def set_up(self, setup: TableSetup) -> None:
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
                    self.paperwork.look_up_recent()
            case Command.SHOW:
                self.paperwork.look_at(request.about)
            case Command.ABANDON if not (self.draft.answered or self.draft.called):
                self.edit(lambda draft: Draft(setup=draft.setup, id=draft.id))  # nothing to keep, and undo still works
            case Command.RECORD | Command.PARK | Command.ABANDON:
                self.paperwork.close_hand(request.command)
            case Command.CALL_FLOOR if shown := self.looking_at or self.last:
                self.paperwork.flag(shown.hand.id, "")
            case Command.CALL_FLOOR:
                self.paperwork.call_floor()
            case Command.RETRY:
                self.paperwork.retry()
            case _:
                if self.draft.focus and self.draft.focus.field is DraftField.MORE:
                    self.edit(close)
                self.host.open_form(request)

    def _screen(self) -> Screen:
        stored = self.looking_at or (None if self.draft.focus else self.last)
        if stored:
            screen = stored_screen(stored, self.setup, self.chosen, looking_back=self.looking_at is not None)
        else:
            screen = draft_screen(self.now, self.chosen)
        notice = screen.notice
        if self.storage.failure and self.draft.begun:
            notice = _("The draft can't be saved: {cause}.").format(cause=self.storage.failure)
        screen = replace(screen, header=self._header(), overlay=self._overlay(screen), notice=notice)
        if self.paperwork.closing:
            return replace(screen, main=(Choice("record", _("Storing…"), None),))
        trouble = self.paperwork.trouble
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
