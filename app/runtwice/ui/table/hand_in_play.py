"""The one way by which a draft changes. Edits, undo and redo all pass the same check against the agreement."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, Protocol, TypeAlias

from runtwice.books.payloads import AgreementChange
from runtwice.books.second_thoughts import SLIP, with_result
from runtwice.core.games import game_name
from runtwice.core.hand import Hand, Run
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import _, in_english
from runtwice.core.result import Half
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import Binding, DeclaredWinners, Draft, Edit, Kept, close, keep
from runtwice.ui.table.draft.players import may_be_asked, without_stale_answers
from runtwice.ui.table.draft.restore import draft_of, with_answers, with_seats
from runtwice.ui.table.ledger_client import EnteredHand

Clock: TypeAlias = Callable[[], datetime]
_Step: TypeAlias = Callable[[Draft, Draft], None]  # gives the undo history the drafts before and after a change
MOST_STEPS = 500


class AgreementLog(Protocol):
    """Is told at once of each agreement and each slip, and must not block."""

    def queue_agreement(self, entered: EnteredHand) -> None: ...

    def queue_slip(self, hand: Hand) -> None: ...


class PendingChange(NamedTuple):
    """A change that would break the agreement, waiting for the dealer's statement or the floor's signature."""

    draft: Draft
    step: _Step
    takes: AgreementChange
    by_count: bool  # it is a count that moves a seat into or out of a side pot


class HandInPlay:
    """The draft, what follows from it, and its undo history."""

    def __init__(self, draft: Draft, clock: Clock, log: AgreementLog) -> None:
        self._clock, self._log = clock, log
        self.history = UndoHistory()
        self.pending: PendingChange | None = None
        self.now = Evaluation(draft)
        if draft.kept.binding and not draft.putting_right:  # a kill may have come before it was stored
            log.queue_agreement(self.entered())
        self._accept(self.now)

    @property
    def draft(self) -> Draft:
        return self.now.draft

    def entered(self, *, finished: bool = False) -> EnteredHand:
        hand = self.now.hand if finished else self.now.as_it_stands
        return EnteredHand(hand, self.draft.earlier_dealers, withdrawn(self.draft, hand), self.draft.kept.shown)

    def edit(self, change: Edit) -> None:
        draft = change(replace(self.draft, notice=""))
        if draft.layout.split is not self.draft.layout.split:  # the winners were named in answer to other questions
            draft = replace(draft, calls=(), lowest_river=None)
        self._attempt(self._with_fresh_answers(draft), self.history.edited)

    def edit_for_good(self, change: Edit) -> None:
        """Makes a change that the dealer cannot undo, such as the floor's ruling."""
        self.edit(change)
        self.history = UndoHistory()

    def undo(self) -> None:
        self._attempt(Evaluation(self.history.back(self.draft)), self.history.undone)

    def redo(self) -> None:
        self._attempt(Evaluation(self.history.forward(self.draft)), self.history.redone)

    def amend(self, change: Edit) -> None:
        """Makes a change that is not the dealer's entry, and so is no step to undo: a notice, a relief or a call."""
        self.now = Evaluation(change(self.draft))

    def reopened(self) -> None:
        """Lets the pending change go ahead, now that the ledger has the statement or the signature."""
        pending, self.pending = self.pending, None
        self.amend(partial(keep, may_ask_again=self.draft.kept.dealt))
        self._unbind(pending.draft if pending else self.draft, pending.step if pending else None)

    def bind_to(self, agreed: Hand) -> None:
        """Makes the draft follow the ledger's agreement, whatever a kill left of it."""
        draft, binding = self.draft, self.draft.kept.binding
        stored = Evaluation(draft_of(agreed, draft.setup))
        if binding and _is_for(binding, draft, agreed):
            return
        if set(draft.live) != set(stored.draft.live):
            draft = with_seats(draft, agreed.seats, agreed.middle)
        draft = replace(with_answers(close(draft), agreed), street=draft.street or agreed.street)
        seen = agreed.min_pot if stored.big_enough else 0
        binding = Binding(agreed.agreement, len(agreed.runs), stored.grouping, self._clock(), seen)
        self.history, self.pending = UndoHistory(), None
        self._accept(Evaluation(keep(draft, binding=binding, dealt=True)))

    def _with_fresh_answers(self, draft: Draft) -> Evaluation:
        after = Evaluation(draft)
        fresh = without_stale_answers(self.draft, draft, after.grouping != self.now.grouping)
        if fresh is draft:
            return after
        return Evaluation(replace(fresh, notice=_("Who is in the pots has changed, so ask everyone again.")))

    def _attempt(self, after: Evaluation, step: _Step) -> None:
        before, self.pending = self.draft, None
        if not needs_new_answers(before, after):
            self._accept(after, step)
        elif before.putting_right:
            self.amend(partial(replace, notice=_("Only the floor can change who was in, or what they agreed.")))
        elif (takes := what_it_takes(before.kept, self._clock())) is AgreementChange.SLIP:
            self._log.queue_slip(self.now.as_it_stands)
            self._unbind(after.draft, step)
        else:
            by_count = _agreed_on(before) == _agreed_on(after.draft)
            self.pending = PendingChange(after.draft, step, takes, by_count)

    def _unbind(self, draft: Draft, step: _Step | None) -> None:
        self._accept(self._with_fresh_answers(replace(draft, kept=replace(self.draft.kept, binding=None))), step)

    def _accept(self, after: Evaluation, step: _Step | None = None) -> None:
        was_bound, moment = after.draft.kept.binding, self._clock()
        draft = noted(bound(after, moment), after.as_it_stands)
        if draft.begun != bool(draft.began):
            draft = replace(draft, began=(self.draft.began or moment) if draft.begun else None)
        if draft.approval and not after.hand.floor and not after.problem:
            draft = replace(draft, approval=None, notice=_("The hand changed, so the floor's approval is withdrawn."))
        if step:
            step(self.draft, draft)
        self.now = after.reused_for(draft)
        self.now = self.now.reused_for(with_what_is_shown(self.now, moment))
        if draft.kept.binding and not was_bound:
            self._log.queue_agreement(self.entered())


def _is_for(binding: Binding, draft: Draft, agreed: Hand) -> bool:
    seats = {seat.seat for seat in agreed.live}
    return (binding.agreement, binding.boards, set(draft.live)) == (agreed.agreement, len(agreed.runs), seats)


class UndoHistory:
    """The drafts before the present one and after it. A draft's `kept` is never undone."""

    def __init__(self) -> None:
        self.past: list[Draft] = []
        self.future: list[Draft] = []

    def edited(self, before: Draft, after: Draft) -> None:
        """Adds a step to undo. A whole amount, or a whole card, is one step."""
        if _restored(before, after) != replace(after, notice=""):
            half_typed = before.rank or (before.typed and after.typed)
            self.past = self.past if half_typed and self.past else [*self.past[-MOST_STEPS:], before]
            self.future = []

    def undone(self, before: Draft, _after: Draft) -> None:
        self.past.pop()
        self.future.append(before)

    def redone(self, before: Draft, _after: Draft) -> None:
        self.future.pop()
        self.past.append(before)

    def back(self, draft: Draft) -> Draft:
        return _restored(self.past[-1], draft)

    def forward(self, draft: Draft) -> Draft:
        return _restored(self.future[-1], draft)


def _restored(step: Draft, present: Draft) -> Draft:
    return replace(step, kept=present.kept, notice="")


def bound(now: Evaluation, moment: datetime) -> Draft:
    """The draft, bound if its last answer has just come in."""
    draft = now.draft
    if draft.kept.binding or draft.putting_right or not now.all_answered:
        return draft
    # The boards are dealt on the pot as it was seen, so a smaller recount cannot refuse them afterwards.
    seen = now.hand.min_pot if now.hand.agreement and now.big_enough else 0
    return keep(draft, binding=Binding(now.hand.agreement, len(now.hand.runs), now.grouping, moment, seen))


def _is_dealt(draft: Draft) -> bool:
    went_wrong = any(incident.kind is not IncidentKind.CHANGED_MIND for incident in draft.incidents)
    return bool(draft.cards or draft.calls or draft.mucked or went_wrong)


def with_what_is_shown(now: Evaluation, moment: datetime) -> Draft:
    """The draft, keeping for good that cards are out, and what each seat is due if a result is on the screen."""
    draft, kept = now.draft, now.draft.kept
    if draft.putting_right:  # a correction is stored old beside new in any case
        return draft
    if now.need is Need.RECORDING and now.result and now.result.decided:
        kept = replace(kept, shown=with_result(kept.shown, now.result, draft.dealer, moment))
    is_asking = kept.may_ask_again and now.hand.agreement is not None and kept.binding is None
    kept = replace(kept, dealt=kept.dealt or _is_dealt(draft), may_ask_again=is_asking)
    return draft if kept == draft.kept else replace(draft, kept=kept)


def needs_new_answers(before: Draft, after: Evaluation) -> bool:
    """Whether a change departs from what binds the players, or gives them a say once the deal has begun."""
    kept = before.kept
    if kept.binding or before.putting_right:
        side_pots_alone = kept.binding and kept.binding.agreement and kept.binding.agreement.pots is not None
        is_regrouped = kept.binding and side_pots_alone and after.grouping != kept.binding.pots
        return bool(is_regrouped) or _agreed_on(before) != _agreed_on(after.draft)
    is_late = kept.dealt and not kept.may_ask_again and may_be_asked(after.draft)
    return is_late and (before.runs, before.consent) != (after.draft.runs, after.draft.consent)


def what_it_takes(kept: Kept, moment: datetime) -> AgreementChange:
    if kept.dealt or kept.binding is None:
        return AgreementChange.SIGNED
    return AgreementChange.SLIP if timedelta() <= moment - kept.binding.at < SLIP else AgreementChange.STATED


def _agreed_on(draft: Draft) -> object:
    return set(draft.live), draft.runs, draft.layout, draft.consent


def noted(draft: Draft, hand: Hand) -> Draft:
    """The draft, keeping for good each answer, card and winner that it has now."""
    declined = ["seat {} said no to {} runs".format(*draft.consent.declined)] if draft.consent.declined else []
    dealt = [*map(_named, draft.calls), _game_of(hand)] if _is_dealt(draft) else []
    entered = tuple(dict.fromkeys([*draft.kept.entered, *declined, *_entries_of(hand), *dealt]))
    return draft if entered == draft.kept.entered else keep(draft, entered=entered)


def withdrawn(draft: Draft, hand: Hand) -> tuple[str, ...]:
    """What was entered at some time, and is no longer in the hand."""
    standing = {_game_of(hand), *_entries_of(hand), *(_named(call) for call in draft.calls if _decides(call, hand))}
    return tuple(each for each in draft.kept.entered if each not in standing)


def _decides(call: DeclaredWinners, hand: Hand) -> bool:
    run = hand.runs[call.run - 1] if call.run <= len(hand.runs) else Run()
    order = run.high if call.half is Half.HIGH else run.low
    return bool(run.high) and all(any(seat in tied for tied in order or ()) for seat in call.winners)


def _game_of(hand: Hand) -> str:
    with in_english():
        return f"dealt as {game_name(hand.game, hand.layout)}"


def _named(call: DeclaredWinners) -> str:
    winners = " and ".join(f"seat {seat}" for seat in call.winners) or "nobody"
    return f"{winners} named for {call.half} on board {call.run}"


def _entries_of(hand: Hand) -> Iterator[str]:
    """Each answer, card and incident of a hand in a few words, in English for the ledger."""
    if said := hand.agreement:
        pots = " of the side pots" if said.pots else ""
        yield from (f"seat {seat} said yes to {said.runs} runs{pots}" for seat in said.yes)
        yield from (f"seat {seat} said no to {said.runs} runs" for seat in said.no)
    yield from (f"{card} on the shared board" for board in (hand.board, *hand.boards) for card in board)
    if hand.lowest_river:
        yield f"board {hand.lowest_river} named for the lowest river"
    yield from (f"incident {number}: {each.kind}" for number, each in enumerate(hand.incidents, 1))
    for number, run in enumerate(hand.runs, 1):
        yield from (f"{card} on board {number}" for card in run.cards)
    for seat in hand.seats:
        yield from (f"{card} at seat {seat.seat}" for card in seat.cards)
