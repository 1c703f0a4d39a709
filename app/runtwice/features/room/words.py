"""A room's tables in words: what each plays, and how long a call has waited."""

from datetime import timedelta

from runtwice.books.clock import span_in_words
from runtwice.books.settings import TablePlan
from runtwice.core.language import _
from runtwice.output.terms import dotted


def games_in_words(plan: TablePlan) -> str:
    return _(", then ").join(each.label(plan.currency) for each in plan.games)


def plan_in_words(plan: TablePlan) -> str:
    return dotted(plan.name, games_in_words(plan), plan.rules)


def wait_in_words(waited: timedelta) -> str:
    """`4:05`, as on a stopwatch. After an hour it is in words."""
    minutes, seconds = divmod(max(0, int(waited.total_seconds())), 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else span_in_words(waited)
