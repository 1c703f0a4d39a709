"""The verdict's banner: what may be done, or what is missing."""

from dataclasses import replace

from runtwice.books.record import Status
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.result import Result, Verdict
from runtwice.ui.kit.notes import Announcement
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.steps.flow import needed
from runtwice.ui.table.view.parts import RecordedHand, TextLine
from runtwice.wording.summary import verdict_summary
from runtwice.wording.terms import status_name
from runtwice.wording.tone import Tone

_BEFORE_THE_VERDICT = (Need.STATUS, Need.SEATS, Need.MIDDLE, Need.REACH, Need.DEALT_IN)
# Nothing that is still to be entered can lift these, so they are said at once.
_CERTAIN = ("tournament", "game-not-covered", "too-many-runs")


def verdict_of(now: Evaluation) -> tuple[Announcement, list[TextLine]]:
    """The banner, and the further reasons that it has no room for."""
    hand, result = now.hand, now.result
    if now.problem and now.need is not Need.BUTTON:
        return Announcement(_("✗ Check the hand"), now.problem.message, Tone.BAD), []
    if result is None or now.need in _BEFORE_THE_VERDICT:
        certain = tuple(each for each in result.reasons if each.code in _CERTAIN) if result else ()
        if result and certain and not result.payable:
            return _ruled(hand, replace(result, reasons=certain))
        words = _("Not yet") if now.draft.begun else _("Ready")
        return Announcement(words, needed(now).missing, Tone.PLAIN), []

    banner, more = _ruled(hand, result)
    if not result.payable and [reason.code for reason in result.reasons] == ["consent-missing"]:
        banner = Announcement(_("Allowed, if they agree"), banner.words, Tone.ASKING)
    elif not result.payable and now.draft.called and result.verdict is Verdict.NEEDS_FLOOR:
        banner = replace(banner, headline=_("⚠ Waiting for the floor"))
    return banner, more


def stored_verdict(stored: RecordedHand) -> Announcement:
    if stored.status is Status.SETTLED and stored.result:
        return _ruled(stored.hand, stored.result)[0]
    words = {
        Status.CORRECTED: _("The floor changed or finished this hand. These are its figures now."),
        Status.ABANDONED: _("Nothing was paid. The record keeps the answers."),
        Status.VOID: _("The floor voided this hand."),
    }
    return Announcement(
        status_name(stored.status), words.get(stored.status, _("It is unpaid, and waits for the floor.")), Tone.WARN
    )


def _ruled(hand: Hand, result: Result) -> tuple[Announcement, list[TextLine]]:
    verdict = verdict_summary(hand, result)
    first = verdict.grounds.pop(-1 if hand.floor and result.payable else 0)  # an approval comes last, and matters most
    if not result.payable:
        banner = Announcement(verdict.marked_headline, first, verdict.tone)
    elif result.runs == 1 or hand.first_board_only:  # the dealer must notice that one board is all
        banner = Announcement(verdict.headline, first, Tone.WARN)
    else:  # whatever the floor had to approve, the dealer may now go ahead
        banner = Announcement(f"✓ {verdict.headline}", first, Tone.GOOD)
    return banner, [TextLine(reason, Tone.WARN) for reason in verdict.grounds]
