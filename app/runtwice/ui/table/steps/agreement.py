"""Asking the players, and what it takes to change their answers."""

from dataclasses import replace
from functools import partial

from runtwice.books.payloads import AgreementChange
from runtwice.core.language import _, seats_named, sentence, times
from runtwice.core.rule_set import SidePotsAlone
from runtwice.output.terms import seat_label
from runtwice.output.text import Tone
from runtwice.ui.table.draft import players
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import DraftField, open_field
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request


def ask_consent(now: Evaluation) -> Prompt:
    """A column for each player, who may answer in any order. The keys answer for the first who has not."""
    assert now.result and now.hand.agreement
    terms, focus, live = now.terms, now.draft.focus, sorted(now.draft.live)
    asked = focus.number if focus and focus.number in terms.runners else terms.silent[0]

    def reply(seat: int, yes: bool) -> Choice:
        action = partial(players.answer, pots=now.pots, seats=[seat], yes=yes) if seat in terms.runners else None
        name, label, key, tone = ("yes", _("Yes"), "y", Tone.GOOD) if yes else ("no", _("No"), "n", Tone.BAD)
        who = seat_label(seat) if len(live) < 7 else str(seat)
        chosen = bool(action) and seat not in terms.silent and yes == (seat not in terms.refusing)
        label = f"✓ {label}" if chosen and yes else label
        return Choice(f"{name}-{seat}", who, action, (key,) if seat == asked else (), tone, chosen, label, seat)

    def turn_to(step: int) -> Action:
        seat = terms.runners[(terms.runners.index(asked) + step) % len(terms.runners)]
        return partial(open_field, field=DraftField.ANSWER, number=seat)

    everyone = partial(players.answer, pots=now.pots, seats=terms.silent, yes=True)
    all_agree = Choice("all-agree", _("All agree"), everyone, ("a",), Tone.PRIMARY)
    return Prompt(
        now.result.question,
        _why_asked(now),
        rows=((all_agree,), *(tuple(reply(seat, yes) for seat in live) for yes in (True, False))),
        aside=_other_offers(now),
        keys=(Choice("seat-before", "", turn_to(-1), ("Left",)), Choice("seat-after", "", turn_to(1), ("Right",))),
        seats=(asked,),
    )


def _why_asked(now: Evaluation) -> str:
    if now.hand.agreement and (refused := now.hand.agreement.no):
        return sentence(_("{seats} said no. This is a new question.").format(seats=seats_named(refused)))
    if declined := now.draft.consent.declined:
        words = _("Seat {seat} said no to {times}. This is a new question.")
        return words.format(seat=declined[0], times=times(declined[1]))
    return _("Ask each player. Silence is not a yes.")


def _other_offers(now: Evaluation) -> ChoiceRow:
    covered = now.terms.covered
    is_allowed = now.hand.table_rules.side_pots_alone is not SidePotsAlone.REFUSE and not now.hand.several_boards
    if is_allowed and len(covered) > 1 and not now.terms.uncovered:
        action = partial(players.offer_from, number=covered[1].number)
        return Choice("side-pot-only", _("Side pot only"), action, ("s",)), offer_to_run_once(now)
    return (offer_to_run_once(now),)


def offer_to_run_once(now: Evaluation) -> Choice:
    possible = now.pots and now.hand.agreement and now.repeats > 1
    return Choice("once", _("Run it once"), players.run_once if possible else None, ("1",))


def ask_to_reopen(takes: AgreementChange, *, by_count: bool, is_bound: bool) -> Prompt:
    """Asks whether to keep a stored agreement, after the dealer tried something that would change it."""
    keep = Choice("keep", _("Keep the agreement"), Request(Command.KEEP), ("Escape", ENTER), Tone.PRIMARY)
    sign = Choice("sign-change", _("The floor signs"), Request(Command.SIGN_CHANGE), ("s",), Tone.ALERT)
    if by_count:
        hint = _("Only side pots were agreed on, so the floor must sign.")
        return Prompt(_("That changes who is in the side pot"), hint, ((keep, sign),), insists=True)
    if not is_bound:
        hint = _("A card or a winner is in already, so the floor must sign for any answer now.")
        return Prompt(_("It is too late to ask"), hint, ((replace(keep, label=_("Back")), sign),), insists=True)
    if takes is AgreementChange.SIGNED:
        hint = _("The deal has begun, so only the floor can change who is in, their answers or the runs.")
        return Prompt(_("The agreement stands"), hint, ((keep, sign),), insists=True)
    statement = _("No card is out, and everyone agrees to change it")
    state = Choice("state-change", statement, Request(Command.STATE), ("c",))
    hint = _("You may change it only before any card is dealt. The floor will review it.")
    return Prompt(_("The agreement stands"), hint, ((keep, sign), (state,)), insists=True)
