"""The room report and the pairs in words, the same at a terminal and in the floor view."""

from collections.abc import Mapping

from runtwice.analysis.pairs import Pair, Player
from runtwice.analysis.room_report import RoomReport
from runtwice.core.language import _, ngettext
from runtwice.core.money import Cents, spoken
from runtwice.output.text import percent


def out_of(part: int, whole: int) -> str:
    """`3 of 8 (38%)`."""
    if not whole:
        return "–"
    return _("{part:,} of {whole:,} ({share})").format(part=part, whole=whole, share=percent(part / whole, 0))


def uncounted_hands(count: int) -> str:
    """Nothing, if there were none."""
    words = ngettext("{count} hand was not counted", "{count:,} hands were not counted", count)
    return words.format(count=count) if count else ""


def room_notes(report: RoomReport) -> list[str]:
    left_out = _("Corrected hands count as corrected. Left out: {void:,} void, and {unpaid:,} not paid.")
    return [
        left_out.format(void=report.void, unpaid=report.unpaid),
        _("A pot is split when its boards have different winners."),
        _("An all-in seat kept chips if it won nothing on the first board, and something on a later one."),
        _("A double-board game, and a hand that the floor paid on the first board or by amounts, count as run once."),
        _("The ledger cannot see hands that nobody entered. If dealers skip single boards, the shares run high."),
    ]


def pairs_notes() -> list[str]:
    return [
        _("These are counts, not evidence: players who sit together often will run it together often."),
        _("Folded money is what folded seats left in the pots that the two ran."),
        _("Shared money is the part of it in pots that paid them both. Met counts the hands that both saw to the end."),
        _("The ledger cannot see hands that nobody entered, or who paid into a pot that was counted in the middle."),
        _("Nor can it see the folded money in a pot that nobody counted."),
        _("A seat with no name stands for one table and one gaming day, and may have changed hands in that time."),
    ]


def player_named(player: Player) -> str:
    return player.name or _("Seat {seat}").format(seat=player.seat)


def pair_named(pair: Pair) -> str:
    """`Player A and Player B`, or `Seat 1 and Seat 4 (Table 2, 2026-06-01)`."""
    first, second = pair.players
    words = _("{first} and {second}").format(first=player_named(first), second=player_named(second))
    if shift := first.shift or second.shift:
        return f"{words} ({shift.table or _('no table entered')}, {shift.day})"
    return words


def pair_headings() -> list[str]:
    return [_("Pair"), _("Ran it"), _("Met"), _("Both paid"), _("Folded"), _("Shared")]


def pair_row(pair: Pair) -> list[str]:
    counts = (f"{count:,}" for count in (pair.ran, pair.met, pair.both_paid))
    money = (known_money(amounts, partly_hidden=pair.counted_middles > 0) for amounts in (pair.folded, pair.shared))
    return [pair_named(pair), *counts, *money]


def known_money(amounts: Mapping[str, Cents], *, partly_hidden: bool) -> str:
    """`$120`, `at least $120`, or `not known`."""
    known = " + ".join(spoken(cents, currency) for currency, cents in amounts.items() if cents)
    if partly_hidden:
        return _("at least {amount}").format(amount=known) if known else _("not known")
    return known or spoken(0, next(iter(amounts)))
