"""The hand in play and the stored ones on the screen, and every way between them and the ledger."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from runtwice.background import Failed, ignore
from runtwice.books.record import Status
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.incidents import Decision
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Reply
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Consent, Draft, DraftField, Focus, answer_with, close, keep, open_field
from runtwice.ui.table.draft.restore import approval_of, as_signed, draft_of, put_to_the_floor, with_ruling
from runtwice.ui.table.hand_in_play import Clock, HandInPlay
from runtwice.ui.table.ledger_client import LedgerClient, RoomFacts, TypedSignature
from runtwice.ui.table.settings import TableSettings, carried_over
from runtwice.ui.table.steps.prompt import Command
from runtwice.ui.table.view.overlays import podium_ruling_in_words
from runtwice.ui.table.view.parts import PodiumAnswer, RecordedHand

_T = TypeVar("_T")
# Does work off the window's thread, in order, and then calls one of the other two on that thread.
RunJob: TypeAlias = Callable[[Callable[[], Any], Callable[[Any], object], Failed], object]
TO_PUT_RIGHT = timedelta(minutes=1)
_STILL_OPEN = (Status.AGREED, Status.FLOOR_CALL)


class Retry(NamedTuple):
    """What did not work, and how to do it again."""

    headline: str
    again: Callable[[], object]
    command: Command | None = None  # None for a look-up
    cause: str = ""


class RetryingRunner:
    """Runs ledger jobs, and keeps the failure that matters most until the same kind of job works."""

    def __init__(self, run_job: RunJob, changed: Callable[[], object]) -> None:
        self._run_job, self._changed = run_job, changed
        self.trouble: Retry | None = None
        self._running: list[Command | None] = []

    def run(self, work: Callable[[], _T], done: Callable[[_T], object], retry: Retry, failed: Failed = ignore) -> None:
        def succeeded(answer: _T) -> None:
            self._running.remove(retry.command)
            if self.trouble and self.trouble.command in (None, retry.command, Command.AGREE):
                self.trouble = None
            done(answer)
            self._changed()

        def went_wrong(error: RunTwiceError) -> None:
            self._running.remove(retry.command)
            # A hand that is not stored matters more than a look-up that failed.
            if retry.command or not (self.trouble and self.trouble.command):
                self.trouble = retry._replace(cause=" ".join(problem.message for problem in error.problems))
            failed(error)
            self._changed()

        self._running.append(retry.command)
        self._run_job(work, succeeded, went_wrong)

    def for_form(self, work: Callable[[], _T], done: Callable[[_T], object], reply: Reply) -> None:
        """Runs a form's job. No retry is kept, since the form shows a failure and can be sent again."""

        def succeeded(answer: _T) -> None:
            done(answer)
            self._changed()
            reply(None)

        self._run_job(work, succeeded, reply)

    def is_trying(self, command: Command) -> bool:
        """Whether such a job is running, or some job has failed and waits for the dealer."""
        return command in self._running or bool(self.trouble and self.trouble.command)

    def retry(self) -> None:
        if trouble := self.trouble:
            self.forget()
            trouble.again()

    def forget(self) -> None:
        self.trouble = None


class TableHands:
    """The hand in play, the last one stored, and an older one that is being looked at."""

    def __init__(
        self, saved: Draft | None, settings: TableSettings, client: LedgerClient, runner: RetryingRunner, clock: Clock
    ) -> None:
        self._settings, self._client, self._runner, self._clock = settings, client, runner, clock
        self.last: RecordedHand | None = None  # is shown whenever no hand is under way
        self.unpaid: dict[str, RecordedHand] = {}  # this table's parked hands, by id
        self._abandoned: Draft | None = None  # until the next hand begins
        self.looking_at: RecordedHand | None = None
        self.waiting = False  # for the ledger, and the hand must not change meanwhile
        self._recorded: tuple[Draft, datetime] | None = None  # while the dealer may still put it right
        self._last_is_stale = False  # the ledger was read while that hand was out of sight
        self._restarted = True
        self._answer: tuple[str, PodiumAnswer] | None = None  # with the id of its hand
        self._asked: object = None  # what the last stored call put to the floor
        self._take(saved if saved and not saved.putting_right else self._blank())
        self.adopt_setup()

    @property
    def draft(self) -> Draft:
        return self.play.draft

    @property
    def shown(self) -> RecordedHand | None:
        """The stored hand that a flag, a note or a count would be about."""
        return self.looking_at or (self.last if self.draft.putting_right or not self.draft.begun else None)

    @property
    def answer(self) -> PodiumAnswer | None:
        """The podium's answer to the call about the hand that is on the screen."""
        if self.shown:
            return self.shown.answer
        return self._answer[1] if self._answer and self._answer[0] == self.draft.id else None

    @property
    def left_to_put_right(self) -> timedelta:
        if self._recorded is None or self.draft.begun or self.looking_at:
            return timedelta()
        return max(timedelta(), TO_PUT_RIGHT - abs(self._clock() - self._recorded[1]))

    @property
    def may_take_up(self) -> bool:
        return self.shown is not None and self.shown.status in (Status.PARKED, *_STILL_OPEN) and not self.draft.begun

    def tidy(self) -> None:
        """After any change to the draft: closes the last hand to changes, and stores what is due."""
        draft, setup = self.draft, self._settings.setup
        if draft.begun and not draft.putting_right:
            self._recorded = self._abandoned = None
        elif not draft.begun and (draft.setup != setup or draft.kept.relief):  # the hand that kept them is gone
            self.play.amend(lambda each: keep(replace(each, setup=setup), relief=()))
        if self._client.has_queued and not self._runner.is_trying(Command.AGREE):
            self._send_agreements()
        if self._call_is_out_of_date():
            self._store_call()
        if self._last_is_stale and self.last and self.shown is self.last:
            self.catch_up()

    def _call_is_out_of_date(self) -> bool:
        """Whether the floor call must be stored again, because there is now more for the podium to decide."""
        now, is_open = self.play.now, self.draft.focus == Focus(DraftField.FLOOR)
        if not (self.draft.kept.called and self._settings.room.enrolled_as) or self.waiting:
            return False
        needs_a_ruling = now.may_be_approved or (now.incident is not None and is_open)
        return needs_a_ruling and self._asked != put_to_the_floor(now.as_it_stands)

    def adopt_setup(self) -> None:
        if self.draft.begun:
            self.play.amend(partial(carried_over, table=self._settings.setup))
        elif self.draft.setup != self._settings.setup:
            self._take(self._blank())

    def catch_up(self, then: Callable[[], object] = lambda: None) -> None:
        """Reads the staff and the rules, and what the ledger knows of the draft: from before a kill, or the floor."""
        play, draft, shown, client = self.play, self.draft, self.shown, self._client
        self._last_is_stale = shown is not self.last

        def read() -> tuple[RoomFacts, RecordedHand | None, RecordedHand | None, list[RecordedHand]]:
            on_the_screen, parked = client.find(shown.hand.id) if shown else None, client.parked(draft.setup.hand.table)
            return client.room_facts(), client.find(draft.id), on_the_screen, parked

        def done(found: tuple[RoomFacts, RecordedHand | None, RecordedHand | None, list[RecordedHand]]) -> None:
            self._settings.room, stored, on_the_screen, parked = found
            self.unpaid = {each.hand.id: each for each in parked if each.hand.id != self.draft.id}
            if on_the_screen:
                self._show_as_changed(on_the_screen)
            if play is self.play and draft.kept.binding == self.draft.kept.binding and not self.waiting:
                self._reconcile(stored)
            self._follow_the_room()
            then()

        self.look_up(read, done, lambda _error: then())

    def _follow_the_room(self) -> None:
        before = self._settings.setup.hand.rules
        if self._settings.follow_the_room():
            self.adopt_setup()
            if self._settings.room.enrolled_as:
                now = self._settings.setup.hand
                self.look_up(partial(self._client.note_rules, now.table, before, now.rules), ignore, ignore)

    def look_up(self, work: Callable[[], _T], done: Callable[[_T], object], failed: Failed) -> None:
        self._runner.run(work, done, Retry(_("The ledger can't be read"), self.catch_up), failed)

    def close(self, command: Command, then: Callable[[RecordedHand], object] = ignore) -> None:
        """Records, corrects, parks or abandons the hand in play."""
        draft, result = self.draft, self.play.now.result
        paying = command in (Command.RECORD, Command.PUT_RIGHT)

        def done(stored: RecordedHand) -> None:
            self._recorded = (draft, self._clock()) if command is Command.RECORD and not stored.disputed else None
            self._next_hand(stored)
            self._abandoned = close(draft) if command is Command.ABANDON and draft.stacks else None
            then(stored)

        if command is Command.ABANDON and not (draft.kept.entered or draft.kept.called or draft.kept.shown):
            self.play.edit(lambda _draft: replace(self._blank(), id=draft.id))  # nothing to keep, and undo still works
        elif not paying or (result and result.decided):
            store = partial(self._client.store, command, self.play.entered(finished=paying))
            self._wait_for(store, done, command, partial(self.close, command))

    @property
    def may_undo(self) -> bool:
        return bool(self.play.history.past or self._abandoned)

    def undo(self) -> None:
        """Undoes a step. An abandoned hand comes back under a new id with its agreement, and the ledger keeps both."""
        if not (self._abandoned and self.last):
            self.play.undo()
            return
        entered = *self._abandoned.kept.entered, f"abandoned as hand {self.last.number}"
        self._take(keep(replace(self._abandoned, id=uuid.uuid4().hex, approval=None), entered=entered))

    def reopen_record(self) -> None:
        if self._recorded and self.left_to_put_right:
            self._take(replace(self._recorded[0], putting_right=True))

    def leave_record(self) -> None:
        self._runner.forget()
        self._take(self._blank())

    def take_up(self) -> None:
        """Brings a parked or open hand back into play, as a floor call."""
        if (stored := self.shown) and self.may_take_up:
            draft = keep(draft_of(stored.hand, self._settings.setup), held=stored.held)
            self._take(replace(draft, consent=Consent()) if stored.agreed else draft)
            if stored.agreed:
                self.play.bind_to(stored.agreed)
                self.play.amend(partial(replace, dealt_anyway=len(stored.hand.runs) > len(stored.agreed.runs)))
            self.last = self.looking_at = None
            self.unpaid.pop(stored.hand.id, None)
            self.call_floor()

    def call_floor(self) -> None:
        """Calls the floor about the hand in play, or with none under way, about the one on the screen."""
        if self.shown:
            self.flag(self.shown.hand.id, "", calls=True)
        else:
            self.play.amend(partial(keep, called=True))
            self.play.edit(partial(open_field, field=DraftField.FLOOR))
            self._store_call()

    def approve(self, by: TypedSignature, reply: Reply, *, first_board: bool) -> None:
        play, now = self.play, self.play.now

        def done(ruling: FloorRuling) -> None:
            if play is self.play:
                play.edit(partial(answer_with, approval=approval_of(now, ruling)))

        self._runner.for_form(lambda: self._client.approve(now.as_it_stands, by, first_board=first_board), done, reply)

    def rule(self, decision: Decision, by: TypedSignature, reply: Reply) -> None:
        play, draft = self.play, with_ruling(self.draft, decision, by.name, by.reason)
        sign = partial(self._client.sign_for, Evaluation(draft).as_it_stands, by)
        self._runner.for_form(sign, lambda _none: play.edit_for_good(lambda _draft: draft), reply)

    def hold(self, by: TypedSignature, reply: Reply, *, amount: Cents | None = None, pot: int | None = None) -> None:
        """Has the floor hold a pot or an amount, or with neither, everything."""
        hold = partial(self._client.hold, self.play.entered(), by, amount, pot)
        self._runner.for_form(hold, partial(_note_hold, self.play), reply)

    def put_back(self, by: TypedSignature, reply: Reply) -> None:
        self._runner.for_form(partial(self._client.put_back, self.draft.id, by), partial(_note_hold, self.play), reply)

    def sign_change(self, by: TypedSignature, reply: Reply) -> None:
        play = self.play
        reopen = partial(self._client.reopen, play.now.as_it_stands, by)
        self._runner.for_form(reopen, lambda _none: play.reopened(), reply)

    def state_no_card_is_out(self) -> None:
        """Reopens the agreement on the dealer's word. If that cannot be stored, the dealer is asked afresh."""
        reopen = partial(self._client.reopen, self.play.now.as_it_stands, None)
        self._wait_for(reopen, lambda _none: self.play.reopened(), Command.STATE, lambda: None)

    def flag(self, hand_id: str, note: str, reply: Reply = ignore, *, calls: bool = False) -> None:
        def done(stored: RecordedHand) -> None:
            self._show_as_changed(stored)
            reply(None)

        retry = Retry(_("The flag is not stored yet"), lambda: self.flag(hand_id, note, calls=calls), Command.FLAG)
        flag = partial(self._client.flag, hand_id, self._settings.setup.hand.dealer, note, calls)
        self._runner.run(flag, done, retry, reply)

    def count(self, hand_id: str, amounts: Sequence[Cents], button: int | None, reply: Reply) -> None:
        count = partial(self._client.count, hand_id, amounts, button, self._settings.setup.hand.dealer)
        self._runner.for_form(count, self._show_as_changed, reply)

    def _show_as_changed(self, stored: RecordedHand) -> None:
        if self.last and self.last.hand.id == stored.hand.id:
            self._recorded = self._recorded if stored.status is self.last.status else None
            self.last = stored
        if self.looking_at and self.looking_at.hand.id == stored.hand.id:
            self.looking_at = stored

    def _reconcile(self, stored: RecordedHand | None) -> None:
        """Brings the hand in play into line with what the ledger has of it."""
        restarted, self._restarted = self._restarted, False
        if self.draft.putting_right:
            return
        if stored and stored.status not in _STILL_OPEN:
            self._next_hand(stored)
            return
        if stored and stored.held != self.draft.kept.held:
            self.play.amend(lambda draft: keep(replace(draft, holding=False), held=stored.held))
        if stored and stored.agreed:
            self.play.bind_to(stored.agreed)
        self._answer = (self.draft.id, stored.answer) if stored and stored.answer else None
        if stored and stored.answer and stored.answer.signed_for and stored.answer.id != self.draft.kept.answered:
            self._take_up_ruling(stored.answer, stored.answer.signed_for)
        if self.draft.kept.called and (stored is None or (restarted and stored.status is Status.AGREED)):
            self._store_call()

    def _take_up_ruling(self, answer: PodiumAnswer, signed_for: Hand) -> None:
        self.play.amend(partial(keep, answered=answer.id))
        if draft := as_signed(self.play.now, signed_for):
            on_incident = signed_for.incidents[-1].ruling if self.play.now.incident else None
            notice = podium_ruling_in_words(answer.by, on_incident, signed_for.floor)
            self.play.edit_for_good(lambda _draft: replace(draft, notice=notice))
        else:
            notice = _("{by} ruled on the hand as it was, and it has changed since.").format(by=answer.by)
            self.play.amend(partial(replace, notice=notice))
            self._asked = None

    def _send_agreements(self) -> None:
        retry = Retry(_("The agreement is not stored yet"), self._send_agreements, Command.AGREE)
        self._runner.run(self._client.send_queued, ignore, retry)

    def _store_call(self) -> None:
        self._asked, self._answer = put_to_the_floor(self.play.now.as_it_stands), None
        retry = Retry(_("The floor call is not stored yet"), self._store_call, Command.CALL_FLOOR)
        self._runner.run(partial(self._client.store, Command.CALL_FLOOR, self.play.entered()), ignore, retry)

    def _wait_for(
        self, work: Callable[[], _T], done: Callable[[_T], object], command: Command, again: Callable[[], object]
    ) -> None:
        def succeeded(answer: _T) -> None:
            self.waiting = False
            done(answer)

        def failed(error: RunTwiceError) -> None:
            self.waiting = False
            if error.code in ("id-taken", "agreement-bound"):
                self.catch_up()

        self.waiting = True
        headline = _("Not recorded yet") if command is Command.RECORD else _("Not stored yet")
        self._runner.run(work, succeeded, Retry(headline, again, command), failed)

    def _next_hand(self, stored: RecordedHand) -> None:
        self._take(self._blank())
        self.last, self._last_is_stale, self.looking_at = stored, False, None
        if stored.status is Status.PARKED:
            self.unpaid[stored.hand.id] = stored
        if self._runner.trouble and self._runner.trouble.command is Command.FLAG:
            self._runner.retry()  # it is about an earlier hand, so storing this one has not mended it
        self._runner.forget()

    def _take(self, draft: Draft) -> None:
        self.play = HandInPlay(draft, self._clock, self._client)

    def _blank(self) -> Draft:
        setup, declaring = self._settings.setup, self._settings.habits.declaring
        return Draft(setup=setup, id=uuid.uuid4().hex, declaring=declaring, one_pot=setup.hand.several_boards)


def _note_hold(play: HandInPlay, stored: RecordedHand) -> None:
    play.edit_for_good(lambda draft: keep(answer_with(draft, holding=False), held=stored.held))
