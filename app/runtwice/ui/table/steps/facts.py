"""The questions that only some hands need: the runs, the size of the pot, the stakes and the rest."""

from dataclasses import replace
from functools import partial

from runtwice.core.games import DOUBLE_BOARD, LAYOUTS, ONE_BOARD, Layout, Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, ngettext, seats_named, sentence, times
from runtwice.formats.input.table_file import variant_of, with_variant
from runtwice.output.terms import seat_label, street_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft import players
from runtwice.ui.table.draft.count import go_on_counting
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import Draft, DraftField, answer_with, close, open_field
from runtwice.ui.table.draft.showdown import declare_instead, muck
from runtwice.ui.table.steps.agreement import offer_to_run_once
from runtwice.ui.table.steps.prompt import (
    ENTER,
    Action,
    Choice,
    ChoiceRow,
    Command,
    Prompt,
    Request,
    back,
    in_rows,
    seat_choice,
    seat_key,
)

MOST_RUNS = 24  # rivers alone, heads-up, with burns


def ask_runs(now: Evaluation) -> Prompt:
    rules = now.hand.table_rules
    most = (rules.double_board_runs if now.hand.several_boards else rules.max_runs) or MOST_RUNS

    def run(count: int, key: str) -> Choice:
        action, chosen = partial(players.set_runs, runs=count), count == now.repeats
        return Choice(f"runs-{key}", sentence(times(count)), action, (key,), Tone.ASKING, chosen)

    choices = [run(count, str(count)) for count in range(1, min(most, 4) + 1)]
    if most > 4:
        choices.append(run(min(max(now.draft.runs, 4) + 1, most), "+"))
    return Prompt(_("How many times do they want to run it?"), rows=(tuple(choices),), aside=(back(),))


def ask_pot_size(now: Evaluation) -> Prompt:
    least = now.hand.money(now.hand.min_pot)
    choices = (
        Choice("big-enough", _("Yes"), partial(answer_with, big_enough=True), ("y",), Tone.GOOD),
        replace(offer_to_run_once(now), label=_("No, so run it once"), keys=("n", "1"), tone=Tone.BAD),
        Choice("count-it", _("Count it"), go_on_counting, ("m",)),
    )
    question = _("Is there {least} or more in all the pots?").format(least=least)
    return Prompt(question, _("Your eye is enough."), rows=(choices,))


def ask_stakes(now: Evaluation) -> Prompt:
    give = Choice("give-stakes", _("Give the stakes"), Request(Command.SET_UP), (ENTER,), Tone.PRIMARY)
    hint = _("The room's rule depends on them.")
    return Prompt(_("The stakes are needed"), hint, rows=((offer_to_run_once(now), give),))


def ask_dealt_in(now: Evaluation) -> Prompt:
    def dealt(count: int) -> Choice:
        action, chosen = partial(answer_with, dealt_in=count), count == now.draft.dealt_in
        return Choice(f"dealt-{count}", str(count), action, (seat_key(count),), Tone.ASKING, chosen)

    for_rake = now.need is Need.SHORT_HANDED
    return Prompt(
        _("How many players were dealt in?"),
        _("It decides the cap on the rake.") if for_rake else _("It decides whether the stub has enough cards."),
        rows=in_rows([dealt(count) for count in range(max(2, len(now.hand.seats)), now.draft.setup.seats + 1)]),
        aside=(back(),) if now.draft.focus else (),
        missing=_("Say how many were dealt in: the stub may be short."),
    )


def ask_how_to_begin(*, in_a_room: bool) -> Prompt:
    """The first screen of a table that has no set-up."""
    choices = (
        Choice("practise", _("Practise"), Request(Command.PRACTISE), ("p", ENTER), Tone.PRIMARY),
        Choice("set-up", _("Set up this table"), Request(Command.SET_UP), ("u",), Tone.ASKING),
        Choice("join", _("Join a room"), None if in_a_room else Request(Command.JOIN), ("j",), Tone.ASKING),
    )
    hint = _("Practice records nothing. To join a room, you need the code that its manager makes.")
    return Prompt(_("What would you like to do?"), hint, (choices,), on_seat=lambda _seat: None)


def ask_about_game(table: Hand) -> Prompt:
    """Asks whether a game that was chosen in mid-hand applies to this hand too."""

    def this_hand_too(draft: Draft) -> Draft:
        bomb_pot = table.layout if draft.bomb_pot and table.several_boards else draft.bomb_pot
        return replace(draft, setup=with_variant(draft.setup, variant_of(table)), bomb_pot=bomb_pot)

    choices = (
        Choice("this-hand", _("Yes, this hand too"), this_hand_too, ("y",), Tone.ASKING),
        Choice("next-hand", _("No, from the next hand"), Request(Command.KEEP), ("n", "Escape"), Tone.ASKING),
    )
    return Prompt(_("Is this hand {game}?").format(game=table.game_label), rows=(choices,), insists=True)


def ask_more(now: Evaluation) -> Prompt:
    draft = now.draft

    def of_hand(name: str, label: str, action: Action | None, key: str, chosen: object = False) -> Choice:
        return Choice(name, label, action if draft.begun else None, (key,), chosen=bool(chosen))

    pending = partial(answer_with, action_pending=not draft.action_pending)
    checking = partial(answer_with, check_down=not draft.check_down)
    dealt_in = partial(open_field, field=DraftField.DEALT_IN)
    abandon = Request(Command.ABANDON) if draft.begun and not (draft.putting_right or draft.kept.held) else None
    rows = (
        (
            of_hand("action-pending", _("Still to act"), pending, "a", draft.action_pending),
            of_hand("check-down", _("Agreed to check down"), checking, "c", draft.check_down),
            of_hand("ask-again", _("Ask everyone again"), players.ask_again if draft.consent.answers else None, "y"),
        ),
        (
            of_hand("open-dealt-in", _("Players dealt in"), dealt_in, "d", draft.dealt_in),
            of_hand("open-button", _("Button"), partial(open_field, field=DraftField.BUTTON), "b", draft.button),
            Choice("note", _("Note"), Request(Command.NOTE), ("n",), chosen=bool(draft.note)),
        ),
        (
            Choice("floor-view", _("Floor view"), Request(Command.FLOOR_VIEW), ("f",)),
            Choice("set-up", _("Table set-up"), Request(Command.SET_UP), ("u",)),
            Choice("practise", _("Practise"), None if draft.begun else Request(Command.PRACTISE), ("p",)),
            Choice("abandon", _("Abandon hand"), abandon, ("x",), Tone.BAD),
        ),
    )
    return Prompt(_("More"), rows=rows, aside=(back(),))


def ask_fix(now: Evaluation) -> Prompt:
    assert now.problem
    action: Action
    match now.problem.code:
        case "deduction-too-large":
            label = _("Clear the deductions")
            action = partial(replace, rake=None, drop_seen=0, jackpot=None, run_fee=None, time=0)
        case "ranking-conflict":
            label, action = _("Tap the winners again"), declare_instead
        case "unmatched-bet":
            seat = now.hand.yet_to_call[0]
            label = _("Change seat {seat}").format(seat=seat)
            action = partial(open_field, field=DraftField.SEAT, number=seat)
        case "over-held":
            label, action = _("Have the floor change the hold"), partial(answer_with, holding=True)
        case "bad-card":
            label, action = _("Enter the cards again"), partial(answer_with, cards=())
        case _:
            label, action = _("Count again"), go_on_counting
    fix = Choice("fix", label, action, (ENTER,), Tone.PRIMARY)
    return Prompt(_("Something doesn't add up"), now.problem.message, rows=((fix,),))


def understood(now: Evaluation) -> str:
    """What the taps so far mean, as in `Seat 3 is all-in, and seat 7 called.`"""
    draft, hand = now.draft, now.hand
    all_in = [equal for equal in players.levels(draft, draft.count) if hand.seat(equal[0]).all_in]
    parts = [_all_in(equal, more=place > 0) for place, equal in enumerate(all_in)]
    if callers := [seat.seat for seat in hand.live if not seat.all_in]:
        parts.append((_("{seats} called") if all_in else _("{seats} have chips")).format(seats=seats_named(callers)))
    return sentence(_("{}, and {}").format(", ".join(parts[:-1]), parts[-1]) if parts[1:] else listed(parts)) + "."


def _all_in(equal: tuple[int, ...], *, more: bool) -> str:
    if more:
        words = ngettext("{seats} is all-in for more", "{seats} are all-in for more, equally", len(equal))
    else:
        words = ngettext("{seats} is all-in", "{seats} are all-in for the same", len(equal))
    return words.format(seats=seats_named(equal))


def ask_seats(now: Evaluation) -> Prompt:
    """Asks for the seats, and last for the street, so that choosing it also says that every seat is in."""
    draft = now.draft
    if not draft.live:
        question = _("Tap each seat in the hand") if draft.one_pot else _("Tap the shortest all-in seat")
        hint = _("No count is needed.") if draft.one_pot else _("No count is needed. In a bomb pot, any order will do.")
        return Prompt(question, hint, rows=(_streets(draft, False),), missing=_("Tap the seats that are in the hand."))
    last, ready = draft.live[-1], len(draft.live) > 1
    # The last seat is taken to have called, so only the one before it can need saying.
    before = _has_chips(now.hand, draft.live[-2], named=True) if ready else Choice("has-chips", _("Has chips"), None)
    bomb_pot = _bomb_pot(draft, _usual_boards(draft), ready)
    question = _("Tap the next seat, or the street") if ready else _("Tap the next seat in the hand")
    hint = _("The street is the last one dealt before the all-in.") if ready else _("Go from the shortest stack up.")
    others: ChoiceRow = _same_stack(draft, last), before, bomb_pot
    if draft.one_pot:
        question = _("Tap the next seat, or go to the showdown") if ready else question
        hint = _("If all-ins closed the betting early, tap them from the shortest up, and then that street.")
        others = (replace(bomb_pot, label=_("Showdown"), tone=Tone.PRIMARY),)
    more_boards = Choice("more-boards", _("More boards"), partial(open_field, field=DraftField.STREET), ("g",))
    aside = (more_boards,) if ready else ()
    return Prompt(question, hint, (_streets(draft, ready), others), aside, missing=understood(now))


def ask_seat(now: Evaluation, number: int) -> Prompt:
    draft, seat = now.draft, now.hand.seat(number)
    all_in = partial(players.set_all_in, seat=number, all_in=True)
    shorter = partial(players.make_shorter, seat=number) if draft.stacks[0] != (number,) and not draft.count else None
    mucking = partial(muck, seat=number, mucked=not seat.mucked) if now.slots and not seat.cards else None
    state = (
        Choice("all-in", _("All-in"), all_in, ("a",), chosen=seat.all_in),
        _has_chips(now.hand, number),
        Choice("mucked", _("Mucked"), mucking, ("-",), chosen=seat.mucked),
    )
    stack = (
        Choice("shorter", _("Shorter stack"), shorter, ("s",)),
        _same_stack(draft, number),
        Choice("amount", _("Amount"), partial(open_field, field=DraftField.BET, number=number), ("i",)),
        Choice("name", _("Name"), Request(Command.NAME, number), ("n",)),
    )
    remove = Choice("remove", _("Not in the hand"), partial(players.remove_seat, seat=number), ("Delete",))
    hint = _("A tabled hand speaks, so it cannot be mucked.") if seat.cards else understood(now)
    rows: tuple[ChoiceRow, ...] = state, stack
    if may_start_the_next(now):
        label = _("Record, and start the next hand with seat {seat}").format(seat=number)
        rows = ((Choice("next-hand", label, Request(Command.RECORD, number), (ENTER,), Tone.PRIMARY),), *rows)
    return Prompt(seat_label(number), hint, rows=rows, aside=(remove, back()), seats=(number,))


def may_start_the_next(now: Evaluation) -> bool:
    """Whether nothing is left to do but record the hand, so that a seat may be meant for the next one."""
    return now.need is Need.RECORDING and not (now.draft.putting_right or now.draft.holding)


def ask_who_is_short(now: Evaluation) -> Prompt:
    """Makes side pots in a hand that has one pot unless the dealer says otherwise."""
    draft = now.draft

    def toggle(seat: int, draft: Draft) -> Draft:
        return open_field(players.set_all_in(draft, seat, not now.hand.seat(seat).all_in), DraftField.SHORT)

    short = [seat for seat in draft.live if now.hand.seat(seat).all_in]
    seats = [seat_choice("short", seat, partial(toggle, seat), chosen=seat in short) for seat in sorted(draft.live)]
    same = _same_stack(draft, short[-1]) if short[1:] else Choice("same-stack", _("Same stack"), None)
    return Prompt(
        _("Who is all-in for less? Tap the shortest first"),
        understood(now),
        rows=(*in_rows(seats), (same, Choice("done", _("Done"), close, (ENTER, "Escape"), Tone.PRIMARY))),
        on_seat=lambda seat: partial(toggle, seat) if seat in draft.live else None,
        seats=tuple(short),
    )


def _same_stack(draft: Draft, seat: int) -> Choice:
    place = draft.live.index(seat)
    if not place or draft.count:
        return Choice("same-stack", _("Same stack"), None, ("=", "+"))
    before = draft.live[place - 1]
    label = _("Same stack as seat {seat}").format(seat=before)
    equal = any(seat in stack and before in stack for stack in draft.stacks)
    return Choice("same-stack", label, partial(players.same_as_before, seat=seat), ("=", "+"), chosen=equal)


def _has_chips(hand: Hand, seat: int, *, named: bool = False) -> Choice:
    """Says that a seat is not all-in. The `named` button has no All-in beside it, so a second tap takes it back."""
    label, chosen = _("Seat {seat} has chips") if named else _("Has chips"), not hand.seat(seat).all_in
    action = partial(players.set_all_in, seat=seat, all_in=named and chosen)
    return Choice("has-chips", label.format(seat=seat), action, ("c",), chosen=chosen)


def ask_street(now: Evaluation) -> Prompt:
    """Asks for the street, or the boards of a bomb pot. A double board that can be run again needs both."""
    draft = now.draft
    needs_both = draft.bomb_pot is not None and not now.hand.never_run_again
    layouts = [_bomb_pot(draft, layout, True) for layout in LAYOUTS if layout != ONE_BOARD]
    if needs_both:
        layouts[0] = replace(layouts[0], action=partial(players.close_betting, street=draft.street, bomb_pot=None))
    return Prompt(
        _("On which street did the betting close?"),
        _("If nobody is all-in, tap River.") if needs_both else "",
        rows=(_streets(draft, True, draft.bomb_pot if needs_both else None), *in_rows(layouts, 3)),
        aside=(back(),) if draft.focus else (),
        missing=understood(now),
    )


def _streets(draft: Draft, ready: bool, bomb_pot: Layout | None = None) -> ChoiceRow:
    def closed_on(street: Street, key: str) -> Choice:
        action = partial(players.close_betting, street=street, bomb_pot=bomb_pot) if ready else None
        return Choice(str(street), street_name(street), action, (key,), Tone.ASKING, draft.street is street)

    return tuple(map(closed_on, Street, "pftv"))


def _usual_boards(draft: Draft) -> Layout:
    """The boards that the bomb pot button deals: the table's own if its game has several, and otherwise two."""
    return draft.setup.hand.layout if draft.setup.hand.several_boards else DOUBLE_BOARD


def _bomb_pot(draft: Draft, layout: Layout, ready: bool) -> Choice:
    action = partial(players.close_betting, street=None, bomb_pot=layout) if ready else None
    name, label = f"{layout.split}-{layout.boards}", sentence(layout.label)
    if layout == DOUBLE_BOARD:
        name, label = "double-board", _("Double-board bomb pot")
    key = "b" if layout == _usual_boards(draft) else str(list(LAYOUTS).index(layout) + 1)
    return Choice(name, label, action, (key,), chosen=draft.bomb_pot == layout)
