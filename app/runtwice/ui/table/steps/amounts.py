"""The questions that the number pad answers."""

from dataclasses import replace
from functools import partial

from runtwice.core.hand import DeductionKind, Seat
from runtwice.core.language import _, listed, sentence
from runtwice.core.money import Cents
from runtwice.core.pots import pot_name
from runtwice.ui.table.draft import money
from runtwice.ui.table.draft.cards import muck
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Draft, DraftField, Focus
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request, back
from runtwice.wording.terms import deduction_name
from runtwice.wording.tone import Tone

MOST_MIDDLE_POTS = 9
RUB_OUT = "⌫"


def ask_seat(now: Evaluation, number: int) -> Prompt:
    seat, focus = now.hand.seat(number), Focus(DraftField.SEAT, number)
    known = number not in now.draft.unasked
    has_chips = known and not seat.all_in and not seat.folded
    set_status = partial(money.set_status, number=number)

    def status(name: str, label: str, key: str, chosen: bool, usual: bool = False, **state: bool) -> Choice:
        # Enter keeps what a seat already is, so that changing an amount changes nothing else.
        keys, tone = ((ENTER, key), Tone.PRIMARY) if chosen or usual else ((key,), Tone.PLAIN)
        return Choice(name, label, partial(set_status, **state), keys, tone, chosen)

    statuses = (
        status("all-in", _("All-in"), "a", seat.all_in, not known, all_in=True),
        status("has-chips", _("Has chips"), "c", has_chips),
        status("folded", _("Folded"), "f", seat.folded, folded=True),
    )
    prompt = Prompt(
        _("Seat {seat}: how much is in front?").format(seat=number),
        _("Type it, then say whether the player is all-in. Whole-hand totals work too."),
        rows=((_same_amount(now, focus),), statuses, _seat_extras(seat, known)),
        aside=(Choice("remove", _("Remove"), partial(money.remove_seat, number=number), ("Delete",)),),
        keys=(back(),),
        seats=(number,),
        missing=_("Say whether seat {seat} is all-in, has chips or folded.").format(seat=number),
    )
    return _with_pad(now, prompt, focus, seat.put_in)


def _same_amount(now: Evaluation, focus: Focus) -> Choice:
    bet = max((seat.put_in for seat in now.hand.seats if seat.seat != focus.number), default=0)
    action = partial(money.set_amount, focus=focus, amount=bet) if bet else None
    return Choice("same", _("Same amount"), action, ("=", "+", "s"), detail=now.hand.money(bet) if bet else "")


def _seat_extras(seat: Seat, known: bool) -> ChoiceRow:
    dead = Focus(DraftField.DEAD, seat.seat)
    mucking = partial(muck, seat=seat.seat, mucked=not seat.mucked) if known and not seat.folded else None
    return (
        Choice("name", _("Name"), Request(Command.NAME, seat.seat), ("n",)),
        Choice("dead", _("Dead money"), partial(replace, focus=dead, typed=""), ("d",), chosen=bool(seat.dead)),
        Choice("mucked", _("Mucked"), mucking, ("k",), chosen=seat.mucked),
    )


def ask_dead(now: Evaluation, number: int) -> Prompt:
    done = _done(partial(replace, focus=Focus(DraftField.SEAT, number), typed=""))
    prompt = Prompt(
        _("Seat {seat}: how much dead money?").format(seat=number),
        _("A dead blind or a big-blind ante. It goes to the main pot, and matches no bet."),
        rows=((done,),),
        seats=(number,),
    )
    return _with_pad(now, prompt, Focus(DraftField.DEAD, number), now.hand.seat(number).dead)


def ask_middle(now: Evaluation, place: int) -> Prompt:
    middle = now.draft.middle
    amount = middle[place] if place < len(middle) else 0
    count = max(len(middle), place + 1)

    def go_to(other: int, draft: Draft) -> Draft:
        draft = money.close(draft)
        return replace(draft, focus=Focus(DraftField.MIDDLE, min(other, len(draft.middle))))

    more = partial(go_to, place + 1) if amount and place + 1 < MOST_MIDDLE_POTS else None
    steps = (
        Choice("pot-before", _("Pot before"), partial(go_to, place - 1) if place else None, ("Left",)),
        Choice("next-pot", _("Next pot") if place + 1 < count else _("Add a side pot"), more, ("+", "m", "Right")),
    )
    bare = money.bare_all_ins(now.draft)
    missing = _("Seat {seat} is all-in with nothing in front, so enter the pot in the middle.")
    prompt = Prompt(
        _("In the middle: how much is the {pot}?").format(pot=pot_name(place + 1, count)),
        listed(map(now.hand.money, middle)) if count > 1 else _("Leave out what still stands in front of the seats."),
        rows=(steps, (_done(money.close),)),
        missing=missing.format(seat=bare[0]) if bare else "",
    )
    return _with_pad(now, prompt, Focus(DraftField.MIDDLE, place), amount)


def ask_rake(now: Evaluation) -> Prompt:
    draft, hand = now.draft, now.hand
    amount = now.suggested_rake if draft.rake is None else draft.rake
    accept = partial(money.answer_with, rake_seen=now.suggested_rake)
    drop = partial(money.answer_with, rake=0, dropped=amount) if amount and hand.middle else None
    if draft.dropped:
        hint = _("{amount} was dropped before the count.").format(amount=hand.money(draft.dropped))
        drop = partial(replace, rake=None, rake_seen=0, dropped=0, typed="")
    elif now.suggested_rake:
        hint = _("The rules suggest {amount}. Type to change it.").format(amount=hand.money(now.suggested_rake))
    else:
        hint = _("The rules suggest none.")
    others = (
        Choice("no-rake", _("No rake"), partial(money.answer_with, rake=0, dropped=0), ("n",)),
        Choice("dropped", _("Already dropped"), drop, ("d",), chosen=bool(draft.dropped)),
    )
    fees = (
        Choice(
            "jackpot",
            _("Jackpot"),
            partial(money.open_field, field=DraftField.JACKPOT),
            ("j",),
            chosen=bool(draft.jackpot),
        ),
        Choice("time", _("Time"), partial(money.open_field, field=DraftField.TIME), ("t",), chosen=bool(draft.time)),
    )
    take = Choice("done", _("Take it") if amount else _("Done"), accept, (ENTER,), Tone.PRIMARY)
    prompt = Prompt(_("How much rake comes out of the pot?"), hint, rows=(others, (take,), fees), keys=(back(),))
    return _with_pad(now, prompt, Focus(DraftField.RAKE), amount)


def ask_fee(now: Evaluation, field: DraftField) -> Prompt:
    name, amount = (
        deduction_name(DeductionKind(field)),
        now.draft.jackpot if field is DraftField.JACKPOT else now.draft.time,
    )
    question = sentence(_("{fee}: how much comes out of the pot?").format(fee=name))
    return _with_pad(now, Prompt(question, rows=((_done(money.close),),)), Focus(field), amount)


def _done(action: Action) -> Choice:
    return Choice("done", _("Done"), action, (ENTER, "Escape"), Tone.PRIMARY)


def _with_pad(now: Evaluation, prompt: Prompt, focus: Focus, amount: Cents) -> Prompt:
    typed = now.draft.typed
    pad = [Choice(f"pad-{key}", key, partial(money.press, focus=focus, key=key), (key,)) for key in "123456789.0"]
    pad.append(Choice("rub-out", RUB_OUT, partial(money.rub_out, focus=focus), ("BackSpace",)))
    comma = Choice("comma", ",", partial(money.press, focus=focus, key=","), (",",))
    if fault := money.typing_fault(typed):
        rows = tuple(tuple(replace(choice, action=None) for choice in row) for row in prompt.rows)
        return Prompt(
            prompt.question, fault, rows, keys=(comma,), pad=tuple(pad), entry=typed, missing=fault, insists=True
        )
    entry = now.hand.money(amount) + ("." if typed.endswith((".", ",")) else "")
    return replace(prompt, pad=tuple(pad), entry=entry, keys=(*prompt.keys, comma))
