"""Undo and redo."""

from dataclasses import replace

from runtwice.ui.table.draft.model import Draft

MOST_STEPS = 500


class UndoHistory:
    """The history holds the drafts before the present one and after it. What is kept stays out of its reach."""

    def __init__(self) -> None:
        self.past: list[Draft] = []
        self.future: list[Draft] = []

    def edited(self, before: Draft, after: Draft) -> None:
        """A whole amount, or a whole card, is one step."""
        if _at(before, after) != replace(after, notice=""):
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
        return _at(self.past[-1], draft)

    def forward(self, draft: Draft) -> Draft:
        return _at(self.future[-1], draft)


def _at(step: Draft, present: Draft) -> Draft:
    return replace(step, kept=present.kept, notice="")
