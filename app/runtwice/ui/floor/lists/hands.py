"""Hands as rows of a list, and those that need a supervisor."""

from runtwice.books.listing import Listing, Search
from runtwice.books.record import PAID, Concern, Status
from runtwice.core.language import _, times
from runtwice.features.session import Session
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terms import concern_name, counted_amount, dotted, lately, status_name
from runtwice.output.text import Tone
from runtwice.services.hands import list_hands
from runtwice.wording.players import who_won

MOST_OF_A_KIND = 100


def concern_tag(concern: Concern) -> Remark:
    urgent = concern in (Concern.FLOOR_CALL, Concern.PARKED, Concern.CONFLICT)
    return Remark(concern_name(concern), Tone.BAD if urgent else Tone.WARN)


def hand_row(session: Session, hand: Listing) -> Row:
    runs = _("run {times}").format(times=times(hand.runs)) if hand.status in PAID or hand.runs > 1 else ""
    return Row(
        hand.id,
        dotted(hand.table, lately(session.settings, hand.played_at)),
        dotted(hand.number, who_won(hand.players), runs, hand.dealer, hand.game.label),
        counted_amount(hand.total, hand.currency),
        _tags(hand),
    )


def _tags(hand: Listing) -> tuple[Remark, ...]:
    """What is pressing, and then what is past."""
    past = {
        status_name(hand.status): hand.status in (Status.ABANDONED, Status.CORRECTED, Status.VOID),
        _("Disputed"): hand.disputes and Concern.OPEN_DISPUTE not in hand.concerns,
        _("Overridden"): hand.overridden and Concern.OVERRIDE not in hand.concerns,
    }
    return (*map(concern_tag, hand.concerns), *(Remark(words) for words, holds in past.items() if holds))[:3]


def needing_attention(session: Session) -> list[Row]:
    """Each kind is asked for apart, so that a heap of old overrides cannot push a floor call off the list."""
    found = {
        hand.id: hand
        for concern in Concern
        for hand in list_hands(session.ledger, Search(statuses=(str(concern),)), MOST_OF_A_KIND)
    }
    return [hand_row(session, hand) for hand in found.values()]


def summary(shown: int, waiting: int) -> str:
    if shown >= MOST_OF_A_KIND and waiting > shown:
        return _("The latest {shown:,} of {waiting:,}. Search by status for the rest.").format(
            shown=shown, waiting=waiting
        )
    return _("The most pressing first. The list keeps itself up to date.")
