"""Asking for the cards, or for the winners, and for the button."""

from dataclasses import replace
from functools import partial

from runtwice.core.cards import RANKS, SUITS, Card
from runtwice.core.eligibility import one_burn
from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Half, shares_by_seat
from runtwice.output.terms import board_name, run_name, seat_label, street_name
from runtwice.output.text import Tone
from runtwice.ui.felt.model import Slot, street_of
from runtwice.ui.table.draft import showdown
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.floor import total_held
from runtwice.ui.table.draft.model import Draft, answer_with
from runtwice.ui.table.draft.players import tap_seat
from runtwice.ui.table.draft.showdown import WinnerWanted
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Prompt, back, in_rows, seat_key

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
    elif slot.run:
        question, hint = deal_card(hand, slot, now.boards)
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
    return (
        *ranks,
        *suits,
        Choice("take-back", "", partial(showdown.take_back, slots=now.slots, slot=slot), ("BackSpace",)),
    )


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
    tie, asked = now.draft.tie, wanted.call

    def pick(seat: int) -> Action | None:
        return partial(showdown.pick, question=asked, seat=seat) if seat in asked.among else None

    seats = [
        Choice(f"winner-{seat}", seat_label(seat), pick(seat), (seat_key(seat),), Tone.ASKING, seat in (tie or ()))
        for seat in asked.among
    ]
    if tie is None:
        others = [Choice("tie", _("A tie"), partial(replace, tie=()), ("t", "="))]
    else:
        done = partial(showdown.call, question=asked, winners=tie) if len(tie) > 1 else None
        others = [back(), Choice("tied", _("These tie"), done, (ENTER,), Tone.PRIMARY)]
    if asked.half is Half.LOW and tie is None and not (wanted.holders or now.hand.game.always_has_low):
        others.append(Choice("no-low", _("No low"), partial(showdown.call, question=asked, winners=()), ("n",)))
    return Prompt(
        _winner_question(now, wanted),
        _("Tap each seat that ties.") if tie is not None else _winner_hint(now, wanted),
        rows=(*in_rows(seats), tuple(others)),
        aside=_cards_instead(now),
        on_seat=lambda seat: pick(seat) or (partial(tap_seat, seat=seat) if seat in now.draft.mucked else None),
        seats=asked.among if tie is None else tie,
    )


def _winner_hint(now: Evaluation, wanted: WinnerWanted) -> str:
    if wanted.holders:
        words = ngettext(
            "{seats} won the {pot}.", "{seats} tied for the {pot}: tap any of them for all.", len(wanted.holders)
        )
        return sentence(words.format(seats=seats_named(wanted.holders), pot=pot_name(wanted.pot + 1, len(now.pots))))
    if now.hand.best_hand_wins:
        return _("Each seat plays its best hand from any one board.")
    return (
        ""
        if now.draft.calls or now.hand.dropped_board
        else deal_run(now.hand, 1, 1)
        if now.boards == 1
        else _("Deal every board first.")
    )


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
    if now.hand.fouled:
        return Prompt(_("Give every bet back"), _("Nothing is dropped, and nobody wins."))
    if now.draft.declaring:
        change = Choice("winners", _("Change winners"), showdown.declare_instead, ("w",))
    else:
        change = Choice("change-cards", _("Change cards"), partial(showdown.point_at, slot=now.slots[-1]), ("c",))
    by_cards = now.result and any(award.cards for pot in now.result.each_pot for award in pot.awards)
    hint = _("Tap a push to light its five cards.") if by_cards else ""
    cut = now.result and any(len(shares_by_seat(pot)) > 1 for pot in now.result.shares)
    question = _("Cut and push, as the list shows") if cut else _("Push from the top of the list")
    if held := total_held(now.draft.kept.held):
        everything = now.result and held == sum(pot.amount for pot in now.result.pots)
        question = _("Push no pot, and record the hand") if everything else _("Push only what the list shows")
        hint = _("The floor holds {amount}.").format(amount=now.hand.money(held))
    if now.draft.putting_right:
        question, hint = _("Put the slip right"), _("Change the winners, a card, the count or the game. Then save it.")
    return Prompt(question, hint, aside=(change,), keys=_arrows(now, None))


def deal_card(hand: Hand, slot: Slot, boards: int) -> tuple[str, str]:
    """The order for one card of a run, and where it goes."""
    if hand.cards_out < slot.place < _FLOP:
        order = _("flop card {place} of 3").format(place=slot.place + 1)
    else:
        words = (
            _("burn one, deal the {street}") if _burns_at(hand, slot.place, boards) else _("no burn, deal the {street}")
        )
        order = words.format(street=_street_of(slot.place))
    if hand.several_boards:  # one burn serves them all, so the order for a single board would mislead
        return _("{board}: card {place} of 5").format(board=run_name(hand, slot.run), place=slot.place + 1), ""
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
