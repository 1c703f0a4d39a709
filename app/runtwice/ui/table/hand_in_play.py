"""The one way by which a draft changes. Edits, undo and redo all pass the same check against the agreement."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple, Protocol, TypeAlias

from runtwice.books.payloads import AgreementChange
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.ui.table.draft.binding import bound, breaks_agreement, changes_answers, what_it_takes
from runtwice.ui.table.draft.consent import without_stale_answers
from runtwice.ui.table.draft.editing import Edit, close, keep
from runtwice.ui.table.draft.entered import noted, withdrawn
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.history import UndoHistory
from runtwice.ui.table.draft.model import Binding, Draft
from runtwice.ui.table.draft.restore import draft_of, with_answers, with_seats
from runtwice.ui.table.ledger_client import EnteredHand

Clock: TypeAlias = Callable[[], datetime]
_Step: TypeAlias = Callable[[Draft, Draft], None]  # tells the history what happened


class AgreementLog(Protocol):
    """It is told at once of each agreement and each slip, and must not block."""

    def queue_agreement(self, entered: EnteredHand) -> None: ...

    def queue_slip(self, hand: Hand) -> None: ...


class HeldChange(NamedTuple):
    """This change would break the agreement, so it waits for the dealer's statement or the floor's signature."""

    draft: Draft
    step: _Step
    takes: AgreementChange
    by_count: bool


class HandInPlay:
    """The hand in play holds the draft, what follows from it, and its undo history."""

    def __init__(self, draft: Draft, clock: Clock, log: AgreementLog) -> None:
        self._clock, self._log = clock, log
        self.history = UndoHistory()
        self.held: HeldChange | None = None
        self.now = Evaluation(draft)
        if draft.kept.binding and not draft.putting_right:  # a kill may have come before it was stored
            log.queue_agreement(self.entered())
        self._settle(self.now)

    @property
    def draft(self) -> Draft:
        return self.now.draft

    def entered(self, *, finished: bool = False) -> EnteredHand:
        hand = self.now.hand if finished else self.now.as_it_stands
        return EnteredHand(hand, self.draft.earlier_dealers, withdrawn(self.draft, hand))

    def edit(self, change: Edit) -> None:
        self._attempt(self._with_fresh_answers(change(replace(self.draft, notice=""))), self.history.edited)

    def edit_for_good(self, change: Edit) -> None:
        """For the floor's ruling, which the dealer cannot undo."""
        self.edit(change)
        self.history = UndoHistory()

    def undo(self) -> None:
        self._attempt(Evaluation(self.history.back(self.draft)), self.history.undone)

    def redo(self) -> None:
        self._attempt(Evaluation(self.history.forward(self.draft)), self.history.redone)

    def amend(self, change: Edit) -> None:
        """For what is not the dealer's entry, and so is no step to undo: a notice, a relief, a call that was made."""
        self.now = Evaluation(change(self.draft))

    def reopened(self) -> None:
        """The ledger has the statement or the signature, so the change that was held goes ahead."""
        held, self.held = self.held, None
        self._unbind(held.draft if held else self.draft, held.step if held else None)

    def bind_to(self, agreed: Hand) -> None:
        """The ledger's agreement stands, whatever a kill left of the draft."""
        draft, binding = self.draft, self.draft.kept.binding
        stored = Evaluation(draft_of(agreed, draft.setup))
        if not agreed.agreement or (binding and _is_for(binding, draft, agreed)):
            return
        if set(draft.live) != set(stored.draft.live):
            draft = with_seats(draft, agreed.seats, agreed.middle)
        draft = replace(with_answers(close(draft), agreed), street=draft.street or agreed.street)
        seen = agreed.min_pot if stored.big_enough else 0
        binding = Binding(agreed.agreement, len(agreed.runs), stored.grouping, self._clock(), seen, dealt=True)
        self.history, self.held = UndoHistory(), None
        self._settle(Evaluation(keep(draft, binding=binding)))

    def _with_fresh_answers(self, draft: Draft) -> Evaluation:
        after = Evaluation(draft)
        fresh = without_stale_answers(self.draft, draft, after.grouping != self.now.grouping)
        if fresh is draft:
            return after
        return Evaluation(replace(fresh, notice=_("Who is in the pots has changed, so ask everyone again.")))

    def _attempt(self, after: Evaluation, step: _Step) -> None:
        before, self.held = self.draft, None
        if not breaks_agreement(before, after):
            self._settle(after, step)
        elif before.putting_right or before.kept.binding is None:
            self.amend(
                lambda draft: replace(draft, notice=_("Only the floor can change who was in, or what they agreed."))
            )
        elif (takes := what_it_takes(before.kept.binding, self._clock())) is AgreementChange.SLIP:
            self._log.queue_slip(self.now.as_it_stands)
            self._unbind(after.draft, step)
        else:
            self.held = HeldChange(after.draft, step, takes, by_count=not changes_answers(before, after.draft))

    def _unbind(self, draft: Draft, step: _Step | None) -> None:
        self._settle(self._with_fresh_answers(replace(draft, kept=replace(self.draft.kept, binding=None))), step)

    def _settle(self, after: Evaluation, step: _Step | None = None) -> None:
        was_bound, moment = after.draft.kept.binding, self._clock()
        draft = noted(bound(after, moment), after.as_it_stands)
        if draft.begun != bool(draft.began):
            draft = replace(draft, began=(self.draft.began or moment) if draft.begun else None)
        if draft.approval and not after.hand.floor and not after.problem:
            draft = replace(draft, approval=None, notice=_("The hand changed, so the floor's approval is withdrawn."))
        if step:
            step(self.draft, draft)
        self.now = after.of(draft)
        if draft.kept.binding and not was_bound:
            self._log.queue_agreement(self.entered())


def _is_for(binding: Binding, draft: Draft, agreed: Hand) -> bool:
    seats = {seat.seat for seat in agreed.live}
    return (binding.agreement, binding.boards, set(draft.live)) == (agreed.agreement, len(agreed.runs), seats)
