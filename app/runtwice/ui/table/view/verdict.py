"""The verdict's banner: what may be done, or what is missing."""

from collections.abc import Sequence
from dataclasses import replace

from runtwice.books.custody import HeldChips
from runtwice.books.record import Status
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.result import Result, Verdict
from runtwice.features.hands.words import incident_in_words, verdict_summary
from runtwice.features.rules.words import offer_in_a_line
from runtwice.output.notes import Announcement
from runtwice.output.terms import status_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.held import total_held
from runtwice.ui.table.steps.flow import needed
from runtwice.ui.table.steps.seats import understood
from runtwice.ui.table.view.parts import RecordedHand, TextLine

# Nothing that is still to be entered can lift these, so they are said at once.
_CERTAIN = ("tournament", "game-not-covered", "too-many-runs")


def verdict_of(now: Evaluation) -> tuple[Announcement, list[TextLine]]:
    """The banner, and the further reasons that it has no room for."""
    hand, result = now.hand, now.result
    if not now.draft.stacks:
        return Announcement(_("Ready"), offer_in_a_line(hand), Tone.PLAIN), []
    if now.incident:
        return Announcement(_("⚠ Stop dealing"), incident_in_words(hand, now.incident), Tone.WARN), []
    if now.problem and now.need not in (Need.BUTTON, Need.COUNT, Need.BETS):
        return Announcement(_("✗ Check the hand"), now.problem.message, Tone.BAD), []
    if result is None or now.need in (Need.SEATS, Need.STREET, Need.DEALT_IN):
        certain = tuple(each for each in result.reasons if each.code in _CERTAIN) if result else ()
        if result and certain and not result.payable:
            return _ruled(hand, replace(result, reasons=certain))
        return Announcement(_("Not yet"), needed(now).missing, Tone.PLAIN), []
    if now.need in (Need.REFUSED, Need.STAKES, Need.POT_SIZE):  # nobody is being asked yet
        result = replace(result, reasons=tuple(each for each in result.reasons if each.code != "consent-missing"))
    banner, more = _ruled(hand, result)
    if not result.payable and now.reasons == ("consent-missing",):
        banner = Announcement(_("Allowed, if they agree"), understood(now), Tone.ASKING)
    elif not result.payable and now.draft.kept.called and result.verdict is Verdict.NEEDS_FLOOR:
        banner = replace(banner, headline=_("⚠ Waiting for the floor"))
    elif not result.payable:
        more.append(TextLine(understood(now)))
    if now.need is Need.COUNT and now.problem:
        more.append(TextLine(now.problem.message, Tone.WARN))
    return banner, more


def stored_verdict(stored: RecordedHand) -> Announcement:
    if stored.status in (Status.SETTLED, Status.UNCOUNTED) and stored.result:
        return _ruled(stored.hand, stored.result)[0]
    words = {
        Status.CORRECTED: _("This hand was corrected. These are its figures now."),
        Status.ABANDONED: _("Nothing was paid. The record keeps the answers."),
        Status.VOID: _("The floor voided this hand."),
    }
    return Announcement(
        status_name(stored.status), words.get(stored.status, _("It is unpaid, and waits for the floor.")), Tone.WARN
    )


def held_banner(hand: Hand, held: Sequence[HeldChips]) -> Announcement:
    headline = _("⚠ {amount} is held").format(amount=hand.money(total_held(held)))
    return Announcement(headline, _("It stays with the floor. The list shows only what is left to push."), Tone.WARN)


def _ruled(hand: Hand, result: Result) -> tuple[Announcement, list[TextLine]]:
    verdict = verdict_summary(hand, result)
    first = verdict.grounds.pop(-1 if hand.floor and result.payable else 0)  # an approval comes last, and matters most
    if not result.payable:
        banner = Announcement(verdict.marked_headline, first, verdict.tone)
    elif result.runs == 1 or hand.first_board_only or hand.fouled:  # the dealer must notice that one board is all
        banner = Announcement(verdict.headline, first, Tone.WARN)
    else:  # whatever the floor had to approve, the dealer may now go ahead
        banner = Announcement(f"✓ {verdict.headline}", first, Tone.GOOD)
    return banner, [TextLine(reason, Tone.WARN) for reason in verdict.grounds]
