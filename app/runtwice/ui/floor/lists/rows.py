"""A hand as one row of a list."""

from runtwice.books.listing import Listing
from runtwice.books.record import Concern, Status
from runtwice.core.language import _, times
from runtwice.core.money import spoken
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Remark
from runtwice.ui.kit.notes import Row
from runtwice.wording.terms import dotted, status_name


def concern_tag(concern: Concern) -> Remark:
    return {
        Concern.FLOOR_CALL: Remark(_("Floor call"), "bad"),
        Concern.PARKED: Remark(_("Parked, unpaid"), "bad"),
        Concern.CONFLICT: Remark(_("Conflict"), "bad"),
        Concern.HELD: Remark(_("Pot held"), "warn"),
        Concern.OPEN_DISPUTE: Remark(_("Open dispute"), "warn"),
        Concern.FLAGGED: Remark(_("Flagged"), "warn"),
        Concern.OVERRIDE: Remark(_("Override to review"), "warn"),
        Concern.DEBT: Remark(_("Debt outstanding"), "warn"),
        Concern.NEWER: Remark(_("Upgrade needed"), "warn"),
    }[concern]


def hand_row(session: Session, hand: Listing) -> Row:
    paid = hand.status in (Status.SETTLED, Status.CORRECTED)
    runs = _("run {times}").format(times=times(hand.runs)) if paid else ""
    return Row(
        hand.id,
        dotted(hand.table, session.lately(hand.played_at)),
        dotted(hand.number, hand.dealer, hand.game.label, runs),
        spoken(hand.total, hand.currency),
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
