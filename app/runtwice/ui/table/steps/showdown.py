"""Asking for the cards, or for the winners, and for the button."""

from dataclasses import replace
from functools import partial

from runtwice.core.cards import RANKS, SUITS, Card, pretty_cards
from runtwice.core.eligibility import one_burn
from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Half
from runtwice.output.terms import board_name, run_in_words, run_name, seat_label, street_name
from runtwice.output.text import Tone
from runtwice.ui.felt.model import Slot, street_of
from runtwice.ui.table.draft import showdown
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.floor import total_held
from runtwice.ui.table.draft.model import Draft, DraftField, answer_with, open_field
from runtwice.ui.table.draft.players import tap_seat
from runtwice.ui.table.draft.showdown import WinnerWanted
from runtwice.ui.table.steps.facts import may_start_the_next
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

_FLOP = Street.FLOP.cards_out


def ask_card(now: Evaluation, slot: Slot) -> Prompt:
    hand, slots = now.hand, now.slots
    hint = _("Tap the card, or type it: as, 10h.")
    aside = [Choice("winners", _("Winners only"), showdown.declare_instead, ("w",), Tone.ASKING)]
    if now.need is not Need.CARDS:
        aside = [replace(back(), label=_("Done"))]
    if slot.seat:
        question = _("Seat {seat}: card {place} of {count}")
        question = question.format(seat=slot.seat, place=slot.place + 1, count=hand.game.hole_cards)
        mucking = None if hand.seat(slot.seat).cards else partial(showdown.muck, seat=slot.seat, mucked=True)
        aside.insert(0, Choice("muck", _("Mucked"), mucking, ("-",)))
    elif slot in now.cards:  # it lies on the table, so there is nothing to deal
        question = _("Which card is it, in place of {card}?").format(card=pretty_cards([now.cards[slot]]))
    elif slot.run:
        question, hint = _deal_card(hand, slot, now.boards)
    else:
        question = _("The board that is out: card {place} of {count}")
        question = question.format(place=slot.place + 1, count=hand.cards_out)

    def on_seat(seat: int) -> Action:
        if any(each.seat == seat for each in slots):
            return partial(showdown.point_at_seat, slots=slots, seat=seat)
        return partial(tap_seat, seat=seat)

    keys = (*_card_keys(now, slot), *_arrows(now, slot))
    return Prompt(question, hint, aside=tuple(aside), keys=keys, picker=True, on_seat=on_seat, seats=(slot.seat,))


def _card_keys(now: Evaluation, slot: Slot) -> ChoiceRow:
    """The keys that type a card: a rank and then a suit. Ten is t, or 1, or 1 and 0."""
    ranks = [
        Choice(f"rank-{rank}", "", partial(replace, rank=rank), ("t", "1", "0") if rank == "T" else (rank.lower(),))
        for rank in RANKS
    ]

    def finish(suit: str, draft: Draft) -> Draft:
        if not draft.rank:
            return replace(draft, notice=_("Type the rank first, then the suit."))
        return showdown.place(draft, now.slots, slot, Card(RANKS.index(draft.rank) + 2, suit))

    suits = [Choice(f"suit-{suit}", "", partial(finish, suit), (suit,)) for suit in SUITS]
    rub_out = Choice("take-back", "", partial(showdown.take_back, slots=now.slots, slot=slot), ("BackSpace",))
    return *ranks, *suits, rub_out


def _arrows(now: Evaluation, slot: Slot | None) -> ChoiceRow:
    """The keys that move between cards. With no cursor, left goes to the last card and right to the first."""
    if not now.slots:
        return ()
    here = now.slots.index(slot) if slot else None
    before, after = (-1, 0) if here is None else (here - 1, (here + 1) % len(now.slots))
    return (
        Choice("card-before", "", partial(showdown.point_at, slot=now.slots[before]), ("Left",)),
        Choice("card-after", "", partial(showdown.point_at, slot=now.slots[after]), ("Right",)),
    )


def _cards_instead(now: Evaluation) -> ChoiceRow:
    return (Choice("cards", _("Enter cards"), showdown.enter_cards_instead, ("c",)),) if now.draft.declaring else ()


def ask_lowest_river(now: Evaluation) -> Prompt:
    boards = tuple(
        Choice(f"out-{run}", board_name(run), partial(answer_with, lowest_river=run), (str(run),), Tone.ASKING)
        for run in range(1, now.boards + 1)
    )
    hint = _("That board is out. The ace is high, and clubs are lowest, then diamonds, hearts and spades.")
    return Prompt(_("Which board has the lowest river?"), hint, rows=(boards,), aside=_cards_instead(now))


def ask_winner(now: Evaluation, wanted: WinnerWanted) -> Prompt:
    """Only the buttons name a winner. A tap on the felt opens the seat, as it does between questions."""
    tie, asked, question = now.draft.tie, wanted.call, _winner_question(now, wanted)

    def pick(seat: int) -> Action | None:
        return partial(showdown.pick, question=asked, seat=seat) if seat in asked.among else None

    seats = [seat_choice("winner", seat, pick(seat), chosen=seat in (tie or ())) for seat in sorted(now.draft.live)]
    if tie is not None:
        done = partial(showdown.call, question=asked, winners=tie) if len(tie) > 1 else None
        others: ChoiceRow = back(), Choice("tied", _("These tie"), done, (ENTER,), Tone.PRIMARY)
        return Prompt(question, _("Tap each seat that ties."), (*in_rows(seats), others), seats=tie)

    pick_the_tied = Choice("tie", _("A tie"), partial(replace, tie=()), ("t", "="))
    others, keys = (pick_the_tied,), []
    if len(set(asked.among) - set(wanted.holders)) + bool(wanted.holders) == 2:  # there is nobody to pick
        # Beside seats that tied already, "A tie" would seem to say only that.
        challenger = next(seat for seat in asked.among if seat not in wanted.holders)
        label = _("Seat {seat} ties with them").format(seat=challenger) if wanted.holders[1:] else _("A tie")
        others = (Choice("tie", label, partial(showdown.call, question=asked, winners=asked.among), ("=",)),)
        keys = [replace(pick_the_tied, name="pick-the-tied")]
    if asked.half is Half.LOW and not (wanted.holders or now.hand.game.always_has_low):
        others += (Choice("no-low", _("No low"), partial(showdown.call, question=asked, winners=()), ("n",)),)
    prompt = Prompt(
        question,
        _winner_hint(now, wanted),
        rows=(*in_rows(seats), others),
        aside=(*_someone_short(now), *_cards_instead(now)),
        keys=tuple(keys),
        seats=asked.among,
    )
    is_first = not (now.draft.calls or now.cards or now.draft.focus)
    return _with_whole_results(now, prompt) if is_first and len(seats) == len(asked.among) == 2 else prompt


def _someone_short(now: Evaluation) -> ChoiceRow:
    short = Choice("someone-short", _("Someone is short"), partial(open_field, field=DraftField.SHORT), ("s",))
    return (short,) if now.draft.one_pot and len(now.draft.live) > 2 and not now.draft.count else ()


def _with_whole_results(now: Evaluation, prompt: Prompt) -> Prompt:
    """Heads-up, a scoop or one board each is one tap. The keys still answer board by board."""
    hand, both = now.hand, sorted(now.draft.live)
    runs = hand.runs_with_winners(now.boards)

    def result(name: str, label: str, seat: int, later: int) -> Choice:
        action = partial(showdown.call_every_board, hand=hand, winners=dict.fromkeys(runs, later) | {runs[0]: seat})
        label = label.format(seat=seat, board=run_in_words(hand, runs[0]))
        return Choice(f"{name}-{seat}", label, action, tone=Tone.ASKING, seat=seat if later == seat else 0)

    words = _("Seat {seat} scoops high and low") if hand.game.is_hilo else _("Seat {seat} scoops")
    scoops = tuple(result("scoop", words, seat, seat) for seat in both)
    if hand.game.is_hilo or len(runs) > 2:
        return replace(prompt, rows=(*prompt.rows, tuple(replace(each, seat=0) for each in scoops)))
    if len(runs) == 1:
        return prompt
    words = _("One each: seat {seat} on {board}")
    one_each = tuple(result("one-each", words, *seats) for seats in (both, both[::-1]))
    stepwise = Choice("each-board", _("A board is tied"), partial(open_field, field=DraftField.EACH_BOARD))
    return replace(
        prompt,
        question=_("Who won?"),
        rows=(scoops, one_each, (stepwise,)),
        keys=(*prompt.rows[0], *prompt.rows[1], *prompt.keys),
    )


def _winner_hint(now: Evaluation, wanted: WinnerWanted) -> str:
    if wanted.holders:
        words = ngettext(
            "{seats} won the {pot}.", "{seats} tied for the {pot}: tap any of them for all.", len(wanted.holders)
        )
        return sentence(words.format(seats=seats_named(wanted.holders), pot=pot_name(wanted.pot + 1, len(now.pots))))
    if now.hand.best_hand_wins:
        return _("Each seat plays its best hand from any one board.")
    if now.draft.calls or now.hand.dropped_board:
        return ""
    if now.draft.one_pot and len(now.pots) == 1:
        return _("It is one pot, for every seat in the hand.")
    return deal_run(now.hand, 1, 1) if now.boards == 1 else _("Deal every board first.")


def _winner_question(now: Evaluation, wanted: WinnerWanted) -> str:
    asked, one_pot = wanted.call, len(now.pots) == 1
    if not now.hand.game.is_hilo:
        words = _("who wins?") if one_pot else _("who wins the {pot}?")
    elif asked.half is Half.HIGH:
        words = _("who has the best high?") if one_pot else _("who wins high in the {pot}?")
    else:
        words = _("who has the best low?") if one_pot else _("who wins low in the {pot}?")
    words = words.format(pot=pot_name(wanted.pot, len(now.pots)))
    if now.hand.best_hand_wins:
        return _("On any board: {question}").format(question=words)
    return f"{run_name(now.hand, asked.run)}: {words}" if now.boards > 1 else sentence(words)


def ask_button(now: Evaluation) -> Prompt:
    def put(seat: int) -> Action:
        return partial(answer_with, button=seat)

    seats = [
        Choice(f"button-{seat}", seat_label(seat), put(seat), (seat_key(seat),), Tone.ASKING, seat == now.draft.button)
        for seat in range(1, now.draft.setup.seats + 1)
    ]
    hint = now.problem.message if now.need is Need.BUTTON and now.problem else ""
    aside = (back(),) if now.draft.focus else ()
    return Prompt(_("Which seat has the button?"), hint, rows=in_rows(seats), aside=aside, on_seat=put)


def ask_to_push(now: Evaluation) -> Prompt:
    """The prompt while the pots are pushed. If its question is empty, the screen names the pot in view there."""

    def on_seat(seat: int) -> Action:
        is_new = seat not in now.draft.live and may_start_the_next(now)
        return Request(Command.RECORD, seat) if is_new else partial(tap_seat, seat=seat)

    if now.hand.fouled:
        return Prompt(_("Give every bet back"), _("Nothing is dropped, and nobody wins."), on_seat=on_seat)
    question = hint = ""
    if held := total_held(now.draft.kept.held):
        everything = now.result and held == sum(pot.amount for pot in now.result.pots)
        question = _("Push no pot, and record the hand") if everything else ""
        hint = _("The floor holds {amount}.").format(amount=now.hand.money(held))
    if now.draft.putting_right:
        question, hint = _("Put the slip right"), _("Change a winner, a card, the count or the game. Then save it.")
    keys, aside = _arrows(now, None), _someone_short(now)
    if now.draft.declaring:
        keys += (Choice("winners", "", showdown.declare_instead, ("w",)),)
    else:
        aside += (Choice("change-cards", _("Change cards"), partial(showdown.point_at, slot=now.slots[-1]), ("c",)),)
    return Prompt(question, hint, aside=aside, keys=keys, on_seat=on_seat)


def _deal_card(hand: Hand, slot: Slot, boards: int) -> tuple[str, str]:
    """The order for one card of a run, and where it goes."""
    if hand.several_boards:  # one burn serves them all, so the order for a single board would mislead
        return _("{board}: card {place} of 5").format(board=run_name(hand, slot.run), place=slot.place + 1), ""
    if hand.cards_out < slot.place < _FLOP:
        order = _("flop card {place} of 3").format(place=slot.place + 1)
    elif _burns_at(hand, slot.place, boards):
        order = _("burn one, deal the {street}").format(street=_street_of(slot.place))
    else:
        order = _("no burn, deal the {street}").format(street=_street_of(slot.place))
    if boards == 1:
        return sentence(order), ""
    return f"{board_name(slot.run)}: {order}", sentence(_row(slot.run)) + "."


def deal_run(hand: Hand, run: int, boards: int) -> str:
    """How to deal one run, as in `Top row: burn, turn, burn, river.`"""
    if len(with_chips := [seat.seat for seat in hand.live if not seat.all_in]) > 1 and boards == 1:
        return _("The betting goes on between {seats}. Deal as usual.").format(seats=seats_named(with_chips))
    starts = [place for place in range(hand.cards_out, FULL_BOARD) if place == hand.cards_out or place >= _FLOP]
    steps = ", ".join(
        _("burn, {street}").format(street=_street_of(place)) if _burns_at(hand, place, boards) else _street_of(place)
        for place in starts
    )
    if not steps or hand.several_boards:
        return ""
    return sentence(f"{_row(run)}: {steps}." if boards > 1 else f"{steps}.")


def _burns_at(hand: Hand, place: int, boards: int) -> bool:
    """Whether a burn comes before the street that starts at this place on the board."""
    return street_of(place).burns_made == hand.closed_on.burns_made + 1 or not one_burn(hand, boards)


def _street_of(place: int) -> str:
    return _("rest of the flop") if 0 < place < _FLOP else street_name(street_of(place)).lower()


def _row(run: int) -> str:
    return _("top row") if run == 1 else _("below board {above}").format(above=run - 1)
