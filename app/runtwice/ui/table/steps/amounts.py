"""The questions that the number pad answers: the count, and the drop."""

from dataclasses import replace
from functools import partial

from runtwice.core.hand import DeductionKind, Hand
from runtwice.core.language import _, listed, seats_named, sentence
from runtwice.core.money import Cents
from runtwice.core.pots import pot_name
from runtwice.core.rule_set import Counting
from runtwice.output.terms import deduction_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft import count
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import DraftField, Focus, answer_with, close, open_field
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Prompt, back

RUB_OUT = "⌫"


def ask_count(now: Evaluation, focus: Focus) -> Prompt:
    ask = {DraftField.BET: _ask_bet, DraftField.DEAD: _ask_dead, DraftField.MIDDLE: _ask_middle}[focus.field]
    prompt, amount = ask(now, focus.number)
    prompt = replace(
        prompt, aside=_ways_out(now), on_seat=lambda seat: partial(open_field, field=DraftField.BET, number=seat)
    )
    return with_pad(now, prompt, focus, amount)


def _ways_out(now: Evaluation) -> ChoiceRow:
    """The choices that leave a count. One that is left half done changes nothing."""
    optional = now.hand.table_rules.count is Counting.OPTIONAL and not now.draft.kept.held
    leave = replace(back(), action=partial(answer_with, counting=None))
    uncount = Choice("no-count", _("No count"), partial(answer_with, count=None, counting=None), ("n",))
    if optional and now.draft.count:
        return uncount, leave
    return (leave,) if optional or now.draft.focus else ()


def _ask_bet(now: Evaluation, seat: int) -> tuple[Prompt, Cents]:
    draft, so_far = now.draft, count.count_so_far(now.draft)
    amount, take = count.bet_of(draft, seat), partial(count.take_bet, seat=seat)
    bet = max((cents for other, cents in so_far.bets.items() if other != seat), default=0)
    same = partial(take, amount=bet) if bet else None
    dead = partial(open_field, field=DraftField.DEAD, number=seat)
    others = (
        Choice("pots-only", _("Count the pots only"), None if bet else count.count_pots_only, ("m",)),
        Choice("dead", _("Dead money"), dead, ("d",), chosen=bool(so_far.dead.get(seat))),
    )
    if seat in draft.live:
        question, hint = _("Seat {seat}: how much is in front?"), _("Tap a seat that folded to add its bet.")
    else:
        question, hint = _("Seat {seat} folded: how much did it leave in front?"), ""
    rows = (
        (Choice("same", _("Same amount"), same, ("=", "+", "s"), detail=now.hand.money(bet) if bet else ""),),
        (_go_on(_("Next"), partial(take, amount=amount)),),
        others,
    )
    return Prompt(question.format(seat=seat), hint, rows, seats=(seat,)), amount


def _ask_dead(now: Evaluation, seat: int) -> tuple[Prompt, Cents]:
    prompt = Prompt(
        _("Seat {seat}: how much dead money?").format(seat=seat),
        _("A dead blind or a big-blind ante. It goes to the main pot, and matches no bet."),
        rows=((_go_on(_("Done"), partial(open_field, field=DraftField.BET, number=seat)),),),
        seats=(seat,),
    )
    return prompt, count.count_so_far(now.draft).dead.get(seat, 0)


def _ask_middle(now: Evaluation, place: int) -> tuple[Prompt, Cents]:
    so_far = count.count_so_far(now.draft)
    pots = count.pots_in_the_middle(now.draft, so_far)
    amount = sum(so_far.middle[place : place + 1])
    # A seat with nothing in front would otherwise be all-in for nothing.
    needed = not place and not all(so_far.bets.get(seat) for seat in now.draft.live)
    take = partial(count.take_pot, place=place) if amount or not needed else None
    before = partial(open_field, field=DraftField.MIDDLE, number=place - 1) if place else None
    rows: tuple[ChoiceRow, ...] = ((_go_on(_("Next") if place + 1 < len(pots) else _("Done"), take),),)
    if len(pots) < 2 or place >= len(pots):
        hint = _("Leave out what still stands in front of the seats.") if any(so_far.bets.values()) else ""
        return Prompt(_("How much is in the middle?"), hint, rows), amount
    prompt = Prompt(
        _("In the middle: how much is the {pot}?").format(pot=pot_name(place + 1, len(pots))),
        _("It is for {seats}.").format(seats=seats_named(pots[place])),
        (*rows, (Choice("pot-before", _("Pot before"), before, ("Left",)),)),
        seats=pots[place],
    )
    return prompt, amount


def ask_drop(now: Evaluation) -> Prompt:
    """Asks for the drop. The pad types the rake, and one tap takes it together with the rest."""
    draft, hand = now.draft, now.hand
    rake, whole = _to_take(hand, DeductionKind.RAKE), sum(each.amount for each in hand.deductions if not each.taken)
    accept = partial(answer_with, drop_seen=now.suggested_total)
    dropped = partial(accept, rake=0, dropped=rake) if rake and hand.middle and hand.counted else None
    if draft.dropped:
        hint = _("{amount} was dropped before the count.").format(amount=hand.money(draft.dropped))
        dropped = partial(replace, rake=None, drop_seen=0, dropped=0, typed="")
    elif not hand.counted:
        hint = _("It is recorded. Take it out before you cut the pot.")
    elif now.suggested:
        totals = {each.kind: sum(d.amount for d in now.suggested if d.kind is each.kind) for each in now.suggested}
        each_kind = listed(f"{hand.money(amount)} {deduction_name(kind)}" for kind, amount in totals.items())
        hint = _("The rules suggest {drop}. Type to change the rake.").format(drop=each_kind)
    else:
        hint = _("The rules suggest none.")

    def fee(field: DraftField, key: str) -> Choice:
        kind = DeductionKind(field)
        amount, opens = _to_take(hand, kind), partial(open_field, field=field)
        detail = hand.money(amount) if amount else ""
        return Choice(field, sentence(deduction_name(kind)), opens, (key,), chosen=bool(amount), detail=detail)

    others = (
        Choice("no-rake", _("No rake"), partial(accept, rake=0, dropped=0), ("n",)),
        Choice("dropped", _("Already dropped"), dropped, ("d",), chosen=bool(draft.dropped)),
    )
    fees = fee(DraftField.JACKPOT, "j"), fee(DraftField.RUN_FEE, "f"), fee(DraftField.TIME, "t")
    take = _go_on(_("Take {amount} in all").format(amount=hand.money(whole)) if whole else _("Done"), accept)
    prompt = Prompt(_("How much rake comes out of the pot?"), hint, rows=(others, (take,), fees), keys=(back(),))
    return with_pad(now, prompt, Focus(DraftField.RAKE), rake)


def ask_if_drop_is_meant(now: Evaluation) -> Prompt:
    """Queries a drop that is over the rule. Enter does not answer, so that a slip on the pad cannot pass unread."""
    hand = now.hand
    drop = hand.money(sum(each.amount for each in hand.deductions))
    question = _("Drop {drop} from a pot of {pot}?") if hand.counted else _("Drop {drop}?")
    hint = _("That is {over} more than the rules suggest, so it is listed in the exceptions.")
    choices = (
        Choice("change-drop", _("No, change it"), partial(open_field, field=DraftField.RAKE), ("n",), Tone.PRIMARY),
        Choice("drop-meant", _("Yes, drop it"), partial(answer_with, drop_meant=now.drop_over), ("y",), Tone.WARN),
    )
    question = question.format(drop=drop, pot=hand.money(sum(pot.amount for pot in now.pots)))
    return Prompt(question, hint.format(over=hand.money(now.drop_over)), (choices,))


def ask_fee(now: Evaluation, field: DraftField) -> Prompt:
    kind = DeductionKind(field)
    question = sentence(_("{fee}: how much comes out of the pot?").format(fee=deduction_name(kind)))
    prompt = Prompt(question, rows=((_go_on(_("Done"), close),),), keys=(back(),))
    return with_pad(now, prompt, Focus(field), _to_take(now.hand, kind))


def _to_take(hand: Hand, kind: DeductionKind) -> Cents:
    return sum(each.amount for each in hand.deductions if each.kind is kind and not each.taken)


def _go_on(label: str, action: Action | None) -> Choice:
    return Choice("done", label, action, (ENTER,), Tone.PRIMARY)


def with_pad(now: Evaluation, prompt: Prompt, focus: Focus, amount: Cents) -> Prompt:
    """Adds the number pad to a question. While what is typed is no amount, only the pad works."""
    typed = now.draft.typed
    pad = [Choice(f"pad-{key}", key, partial(count.press, focus=focus, key=key), (key,)) for key in "123456789.0"]
    pad.append(Choice("rub-out", RUB_OUT, partial(count.rub_out, focus=focus), ("BackSpace",)))
    comma = Choice("comma", ",", partial(count.press, focus=focus, key=","), (",",))
    if fault := count.typing_fault(typed):
        rows = tuple(tuple(replace(choice, action=None) for choice in row) for row in prompt.rows)
        return Prompt(prompt.question, fault, rows, keys=(comma,), pad=tuple(pad), entry=typed, insists=True)
    entry = now.hand.money(amount) + ("." if typed.endswith((".", ",")) else "")
    return replace(prompt, pad=tuple(pad), entry=entry, keys=(*prompt.keys, comma))
