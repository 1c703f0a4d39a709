"""The verdict's banner: what may be done, or what is missing."""

from dataclasses import replace

from runtwice.core.hand import Hand
from runtwice.core.language import _, times
from runtwice.core.result import Result, Verdict
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.steps.flow import needed
from runtwice.ui.table.view.parts import RecordedHand, TextLine, VerdictBanner
from runtwice.wording.explanation import grounds, headline
from runtwice.wording.tone import Tone

_BEFORE_THE_VERDICT = (Need.STATUS, Need.SEATS, Need.MIDDLE, Need.REACH, Need.DEALT_IN)
# Nothing that is still to be entered can lift these, so they are said at once.
_CERTAIN = ("tournament", "game-not-covered", "too-many-runs")


def verdict_of(now: Evaluation) -> tuple[VerdictBanner, list[TextLine]]:
    """The banner, and the further reasons that it has no room for."""
    hand, result = now.hand, now.result
    if now.problem and now.need is not Need.BUTTON:
        return VerdictBanner(_("✗ Check the hand"), now.problem.message, Tone.BAD), []
    if result is None or now.need in _BEFORE_THE_VERDICT:
        certain = tuple(each for each in result.reasons if each.code in _CERTAIN) if result else ()
        if result and certain and not result.payable:
            return _ruled(hand, replace(result, reasons=certain))
        words = _("Not yet") if now.draft.begun else _("Ready")
        return VerdictBanner(words, needed(now).missing, Tone.PLAIN), []

    banner, more = _ruled(hand, result)
    if not result.payable and [reason.code for reason in result.reasons] == ["consent-missing"]:
        banner = VerdictBanner(_("Allowed, if they agree"), banner.words, Tone.ASKING)
    elif not result.payable and now.draft.called and result.verdict is Verdict.NEEDS_FLOOR:
        banner = replace(banner, headline=_("⚠ Waiting for the floor"))
    return banner, more


def stored_verdict(stored: RecordedHand) -> VerdictBanner:
    if stored.status == "settled" and stored.result:
        return _ruled(stored.hand, stored.result)[0]
    words = {
        "corrected": _("The floor changed or finished this hand. These are its figures now."),
        "abandoned": _("Nothing was paid. The record keeps the answers."),
        "void": _("The floor voided this hand."),
    }
    return VerdictBanner(
        status_name(stored.status), words.get(stored.status, _("It is unpaid, and waits for the floor.")), Tone.WARN
    )


def status_name(status: str) -> str:
    names = {
        "settled": _("Recorded"),
        "corrected": _("Corrected"),
        "floor-call": _("Floor called"),
        "parked": _("Parked"),
        "abandoned": _("Abandoned"),
        "void": _("Void"),
    }
    return names.get(status, status)


def _ruled(hand: Hand, result: Result) -> tuple[VerdictBanner, list[TextLine]]:
    reasons = list(grounds(hand, result))
    words = headline(hand, result)
    if result.payable:
        # The floor's word comes last, and matters most.
        first = reasons.pop(-1 if hand.floor else 0)
        plain = result.runs == 1 or hand.first_board_only
        banner = VerdictBanner(words, first, Tone.WARN) if plain else VerdictBanner(f"✓ {words}", first, Tone.GOOD)
        return banner, [TextLine(reason, Tone.WARN) for reason in reasons]
    if result.verdict is Verdict.REFUSED:
        words, tone = _("✗ Can't run it {times}").format(times=times(result.runs)), Tone.BAD
    else:
        words, tone = (f"⚠ {words}", Tone.WARN) if result.verdict is Verdict.NEEDS_FLOOR else (words, Tone.ASKING)
    return VerdictBanner(words, reasons[0], tone), [TextLine(reason, Tone.WARN) for reason in reasons[1:]]
