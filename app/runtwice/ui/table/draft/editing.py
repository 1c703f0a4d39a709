"""What every edit shares. An edit takes a draft and gives the next."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

from runtwice.ui.table.draft.model import Draft, DraftField, Focus

Edit: TypeAlias = Callable[[Draft], Draft]


def close(draft: Draft) -> Draft:
    """Back to the next question."""
    return replace(draft, focus=None, typed="", cursor=None, rank="", tie=None)


def open_field(draft: Draft, field: DraftField, number: int = 0) -> Draft:
    return replace(close(draft), focus=Focus(field, number))


def answer_with(draft: Draft, **facts: Any) -> Draft:
    return replace(close(draft), **facts)


def keep(draft: Draft, **happened: Any) -> Draft:
    return replace(draft, kept=replace(draft.kept, **happened))
