"""What the page of pairs shows. No Qt."""

from runtwice.analysis.pairs import HandTogether, Pair
from runtwice.books.outcome import as_one_name
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.output.terms import on_the_clock
from runtwice.wording.reports import known_money, pair_named


def matching(pairs: list[Pair], typed: str) -> list[Pair]:
    """Those whose names, seats, table or day hold every word typed."""
    words = as_one_name(typed).split()
    if not words:
        return pairs
    return [pair for pair in pairs if _holds(as_one_name(pair_named(pair)), words)]


def _holds(name: str, words: list[str]) -> bool:
    return all(word in name for word in words)


def hand_headings() -> list[str]:
    return [_("Hand"), _("When"), _("Table"), _("Runs"), _("Both paid"), _("Folded"), _("Shared")]


def hand_row(settings: Settings, hand: HandTogether) -> list[str]:
    money = (
        known_money({hand.currency: cents}, partly_hidden=hand.counted_middle) for cents in (hand.folded, hand.shared)
    )
    both_paid = _("Yes") if hand.both_paid else _("No")
    return [hand.number, on_the_clock(settings, hand.played_at), hand.table, str(hand.runs), both_paid, *money]
