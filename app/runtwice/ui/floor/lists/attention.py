"""What needs a supervisor, the most pressing first."""

from runtwice.books.listing import Search
from runtwice.books.record import Concern
from runtwice.core.language import _
from runtwice.services.hands import list_hands
from runtwice.ui.floor.lists.rows import hand_row
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.notes import Row

MOST_OF_A_KIND = 100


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
