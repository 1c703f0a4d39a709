"""Undo and redo."""

from collections.abc import Callable
from dataclasses import replace

from runtwice.ui.table.draft.model import Draft

MOST_STEPS = 500


class UndoHistory:
    """The history holds the draft, with those before and after it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.past: list[Draft] = []
        self.future: list[Draft] = []

    def push(self, draft: Draft) -> None:
        """A whole amount, or a whole card, is one step."""
        before = replace(self.draft, notice="")
        if replace(draft, notice="") != before:
            half_typed = before.rank or (before.typed and draft.typed)
            self.past = self.past if half_typed and self.past else [*self.past[-MOST_STEPS:], before]
            self.future = []
        self.draft = draft

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def rewrite(self, change: Callable[[Draft], Draft]) -> None:
        """For what no undo can take back, such as a call that the floor has already had."""
        self.draft = change(self.draft)
        self.past, self.future = list(map(change, self.past)), list(map(change, self.future))

    def _move(self, source: list[Draft], target: list[Draft]) -> None:
        if source:
            target.append(replace(self.draft, notice=""))
            step = source.pop()
            self.draft = replace(step, answered=step.answered or self.draft.answered)
