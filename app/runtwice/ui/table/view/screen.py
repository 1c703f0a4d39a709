"""Everything on the screen at one moment, and what each key and tap does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from runtwice.books.custody import HeldChips
from runtwice.books.record import Status
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence, times
from runtwice.core.result import Result, Verdict
from runtwice.features.hands.players import HandShown
from runtwice.features.hands.words import incident_in_words, verdict_summary
from runtwice.features.rules.words import offer_in_a_line
from runtwice.formats.input.table_file import TableSetup
from runtwice.output.notes import Announcement
from runtwice.output.terms import status_name, street_name
from runtwice.output.text import Tone
from runtwice.ui.felt.model import Felt, FeltMarks, cards_in, felt_of, slot_name, slots_of
from runtwice.ui.table.draft import showdown
from runtwice.ui.table.draft.count import COUNT_FIELDS, count_so_far, go_on_counting
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.floor import left_to_push, total_held
from runtwice.ui.table.draft.model import DraftField, Focus, open_field
from runtwice.ui.table.draft.players import tap_seat
from runtwice.ui.table.draft.showdown import Deciding
from runtwice.ui.table.steps.facts import understood
from runtwice.ui.table.steps.flow import needed, prompt_for
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request, seat_key
from runtwice.ui.table.view.parts import Line, ListItem, Overlay, RecordedHand, TextLine
from runtwice.ui.table.view.push import Push, Turn, push_of, winners_list
from runtwice.ui.table.view.push_list import (
    before_the_push,
    deal_list,
    first_steps,
    held_list,
    incident_list,
    pot_list,
    remedy_list,
)

_DEALING = (
    Need.SHORT_HANDED,
    Need.RAKE,
    Need.HIGH_DROP,
    Need.CARDS,
    Need.LOWEST_RIVER,
    Need.WINNER,
    Need.COUNT,
    Need.BUTTON,
    Need.RECORDING,
)
# The dealer is still saying what the hand is, so the players' view waits.
_UNTOLD = (Need.SEATS, Need.STREET, Need.STAKES, Need.POT_SIZE, Need.DEALT_IN)
# Nothing that is still to be entered can lift these, so they are said at once.
_CERTAIN = ("tournament", "game-not-covered", "too-many-runs")


@dataclass(frozen=True, kw_only=True)
class Screen:
    """All that the table shows and offers at one moment."""

    hand: Hand
    result: Result | None
    felt: Felt
    prompt: Prompt
    banner: Announcement
    lines: tuple[Line, ...]
    main: ChoiceRow  # under the list
    facts: ChoiceRow = ()  # over the list
    push: Push | None = None
    spots: ChoiceRow = ()  # the seats, and the cards on the felt or in the picker
    header: ChoiceRow = ()
    notice: str = ""
    shows_keys: bool = False
    overlay: Overlay | None = None
    for_players: HandShown | None = None  # None while there is nothing to tell them

    @cached_property
    def choices(self) -> ChoiceRow:
        """Every choice on the screen. Where two have the same key, the first has it."""
        lines = self.overlay.lines if self.overlay else self.lines
        listed = [Choice(line_name(n), "", line.action) for n, line in enumerate(lines) if isinstance(line, ListItem)]
        if self.overlay:
            return *self.overlay.choices, *self.header, *listed
        if self.prompt.insists:
            return *self.prompt.choices, *(each for each in self.header if each.name in ("undo", "call-floor"))
        return *self.prompt.choices, *self.main, *self.facts, *self.header, *self.spots, *listed

    @cached_property
    def _named(self) -> dict[str, Action | None]:
        return {choice.name: choice.action for choice in reversed(self.choices)}

    @cached_property
    def _keyed(self) -> dict[str, Choice]:
        return {key: choice for choice in reversed(self.choices) for key in choice.keys}

    def action_named(self, name: str) -> Action | None:
        return self._named.get(name)

    def offers(self, name: str) -> bool:
        return self.action_named(name) is not None

    def choice_for(self, key: str) -> Choice | None:
        return self._keyed.get(key)


def line_name(place: int) -> str:
    return f"line-{place}"


def draft_screen(now: Evaluation, turn: Turn | None, prompt: Prompt | None = None) -> Screen:
    """The screen for the hand in play. `prompt` is a question that must be answered before the hand's own."""
    draft, hand, result = now.draft, now.hand, now.result
    paid = _to_push(result, draft.kept.held)
    is_ready = bool(paid) and not (draft.focus or draft.holding)
    is_pushing = is_ready and not (prompt or now.cursor)
    push = push_of(hand, paid, turn, draft) if paid and is_pushing else None
    prompt, (banner, reasons) = _with_push(prompt or prompt_for(now), push), _verdict_of(now)
    counting = now.need is Need.COUNT or (draft.focus is not None and draft.focus.field in COUNT_FIELDS)
    at = now.cursor or (now.question and now.question.call)
    marks = FeltMarks(
        slots=now.slots,
        cards=now.cards,
        run=at.run if at else 1,
        cursor=now.cursor,
        typed=draft.rank.replace("T", "10"),
        asked=prompt.seats,
        bets=count_so_far(draft).bets if counting else None,
        names=draft.setup.names,
    )
    if now.incident:  # the remedy may depend on the street
        lines = [] if draft.focus == Focus(DraftField.WHERE) else [*remedy_list(hand, now.incident)]
    elif paid and is_pushing:
        lines = [*_beside_the_push(hand, paid, push, now.deciding), *incident_list(hand)]
    else:
        dealing = deal_list(hand, now.boards) if now.need in (Need.CARDS, Need.WINNER) else ()
        pots = pot_list(hand, result) if result else ()
        lines = [*incident_list(hand), *dealing, *reasons, *(pots if result or now.problem else first_steps())]
    for_players = HandShown(hand, result, draft.kept.held) if result and now.need not in _UNTOLD else None
    return Screen(
        hand=hand,
        result=result,
        felt=felt_of(hand, paid or result, draft.setup.seats, _marked_for(push, marks) if is_pushing else marks),
        prompt=prompt,
        banner=_held_banner(hand, draft.kept.held) if paid and draft.kept.held else banner,
        lines=(*held_list(hand, result, draft.kept.held), *lines),
        main=(_explain(offered=bool(for_players)), *_went_wrong(now, paid), *_closing(now, push, ready=is_ready)),
        facts=_facts(now),
        push=push,
        spots=(*_seat_spots(draft.setup, prompt), *_card_spots(now, prompt)),
        notice=draft.notice,
        for_players=for_players,
    )


def _with_push(prompt: Prompt, push: Push | None) -> Prompt:
    if push is None:
        return prompt
    keys = (*prompt.keys, *push.keys, *filter(None, [push.onward]))
    return replace(prompt, question=prompt.question or push.title, aside=(*prompt.aside, *push.aside), keys=keys)


def _beside_the_push(hand: Hand, paid: Result, push: Push | None, deciding: Deciding) -> tuple[Line, ...]:
    return *before_the_push(hand, paid), *(winners_list(hand, paid, push, deciding) if push else ())


def _marked_for(push: Push | None, marks: FeltMarks) -> FeltMarks:
    """The felt with the winning five cards lit, and a ring round each seat that the chips in view go to."""
    lit, pushed_to = push and push.lit, [pile.seat for pile in push.piles] if push else []
    return replace(marks, lit=lit.cards if lit else (), run=lit.run if lit else 1, pushed_to=pushed_to)


def _to_push(result: Result | None, held: Sequence[HeldChips]) -> Result | None:
    if not (result and result.decided):
        return None
    return left_to_push(result, held) if held and result.counted else result


def _went_wrong(now: Evaluation, paid: Result | None) -> ChoiceRow:
    if now.need not in _DEALING or now.draft.putting_right or now.hand.fouled:
        return ()
    label = _("Went wrong") if paid else _("Something went wrong")
    return (Choice("went-wrong", label, partial(open_field, field=DraftField.INCIDENT), ("i",), Tone.WARN),)


def _closing(now: Evaluation, push: Push | None, *, ready: bool) -> ChoiceRow:
    tone = Tone.PLAIN if push and push.onward else Tone.PRIMARY  # it is lit once the last pot has been seen
    if not now.draft.putting_right:
        return (Choice("record", _("Record hand"), Request(Command.RECORD) if ready else None, (ENTER,), tone),)
    return (
        Choice("leave-record", _("Cancel"), Request(Command.LEAVE_RECORD), ("Escape",)),
        Choice("record", _("Save"), Request(Command.PUT_RIGHT) if ready else None, (ENTER,), tone),
    )


def stored_screen(
    stored: RecordedHand, setup: TableSetup, turn: Turn | None, offers: ChoiceRow, *, looking_back: bool
) -> Screen:
    """The screen for a stored hand: the last one until the next begins, or an older one that is being looked at."""
    hand, result = stored.hand, stored.result
    paid = _to_push(result, stored.held)
    push = push_of(hand, paid, turn) if paid else None
    slots = slots_of(hand, 1 if hand.first_board_only else len(hand.runs)) if hand.seats else ()
    marks = FeltMarks(slots=slots, cards=cards_in(hand))
    if stored.status is Status.UNCOUNTED:
        offers = (*offers, Choice("count", _("Count"), Request(Command.COUNT), ("m",)))
    offers = (*offers, Choice("flag", _("Flag for the floor"), Request(Command.FLAG), ("f",)))

    state = _("{status}: hand {number}").format(status=status_name(stored.status), number=stored.number)
    if looking_back:
        hint = _("Only the floor can change who won.")
        main = Choice("return", _("Back to the table"), Request(Command.SHOW), ("Escape",), Tone.ASKING)
    else:
        hint = _("Tap a seat for the next hand.")
        label, tone = (_("✓ Recorded"), Tone.GOOD) if paid else (status_name(stored.status), Tone.WARN)
        main = Choice("record", label, None, tone=tone, chosen=True)
    hint = f"{_('The floor will review it.')} {hint}" if stored.flagged else hint
    # The pot's name heads the push, unless it is an old hand's, which must not be pushed again.
    recorded = _("Hand {number} is recorded.").format(number=stored.number)
    prompt = _with_push(Prompt("", f"{recorded} {hint}") if push and not looking_back else Prompt(state, hint), push)
    lines = _beside_the_push(hand, paid, push, []) if paid else pot_list(hand, result) if result else ()
    return Screen(
        hand=hand,
        result=result,
        felt=felt_of(hand, paid or result, setup.seats, _marked_for(push, marks) if paid else marks),
        prompt=prompt,
        banner=_held_banner(hand, stored.held) if paid and stored.held else _stored_verdict(stored),
        lines=(*held_list(hand, result, stored.held), *lines, *incident_list(hand)),
        main=(_explain(offered=bool(result)), main),
        facts=offers,
        push=push,
        spots=() if looking_back else tuple(_seat_spots(setup, prompt)),
        for_players=HandShown(hand, result, stored.held, stored.status, stored.number) if result else None,
    )


def with_trouble(screen: Screen, headline: str, cause: str, command: Command | None) -> Screen:
    """The same screen, with what went wrong in the ledger and a way to try again."""
    retry = Choice("retry", _("Try again"), Request(Command.RETRY), (ENTER,), Tone.ALERT)
    if command in (Command.RECORD, Command.PUT_RIGHT) and screen.offers("record"):
        return replace(screen, banner=Announcement(f"⚠ {headline}", cause, Tone.BAD), main=(*screen.main[:-1], retry))
    lines = TextLine(f"⚠ {headline}. {cause}", Tone.BAD), ListItem(retry.label, "Ctrl+R", action=retry.action)
    return replace(screen, lines=(*lines, *screen.lines), spots=(*screen.spots, replace(retry, keys=("Ctrl+r",))))


def _explain(*, offered: bool) -> Choice:
    return Choice("explain", _("Show players"), Request(Command.EXPLAIN) if offered else None, ("e",))


def _facts(now: Evaluation) -> ChoiceRow:
    """What the verdict and the pots rest on, always in sight and one tap from being changed."""
    draft, hand = now.draft, now.hand

    def fact(field: DraftField, label: str, key: str, offered: object, given: object = False) -> Choice:
        action = partial(open_field, field=field) if offered else None
        return Choice(f"fact-{field}", f"✓ {label}" if given else label, action, (key,))

    street = street_name(draft.street) if draft.street else _("Street")
    if draft.bomb_pot:
        street = _("Double") if hand.double_board else _("Triple")
    may_run_again = not hand.never_run_again and (draft.street or not draft.bomb_pot)
    return (
        fact(DraftField.STREET, street, "g", now.slots),
        fact(DraftField.RUNS, sentence(times(now.repeats)), "x", may_run_again),
        Choice("fact-count", _("✓ Count") if draft.count else _("Count"), go_on_counting if now.pots else None, ("m",)),
        fact(DraftField.RAKE, _("Rake"), "r", now.pots, now.hand.deductions),
    )


def _seat_spots(setup: TableSetup, prompt: Prompt) -> Iterator[Choice]:
    digits_taken = any(key.isdigit() for choice in prompt.choices for key in choice.keys)
    for seat in range(1, setup.seats + 1):
        action = prompt.on_seat(seat) if prompt.on_seat else partial(tap_seat, seat=seat)
        yield Choice(f"seat-{seat}", "", action, (f"F{seat}",) if digits_taken else (seat_key(seat), f"F{seat}"))


def _card_spots(now: Evaluation, prompt: Prompt) -> Iterator[Choice]:
    for slot in now.slots:
        if not slot.seat:
            yield Choice(slot_name(slot), "", partial(showdown.point_at, slot=slot))
    if prompt.picker and (cursor := now.cursor):
        used = set(now.cards.values())
        for card in now.hand.game.deck:
            action = None if card in used else partial(showdown.place, slots=now.slots, slot=cursor, card=card)
            yield Choice(f"card-{card}", "", action)


def _verdict_of(now: Evaluation) -> tuple[Announcement, list[TextLine]]:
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
            return _announced(hand, replace(result, reasons=certain))
        return Announcement(_("Not yet"), needed(now).missing, Tone.PLAIN), []
    if now.need in (Need.REFUSED, Need.STAKES, Need.POT_SIZE):  # nobody is being asked yet
        result = replace(result, reasons=tuple(each for each in result.reasons if each.code != "consent-missing"))
    banner, more = _announced(hand, result)
    if not result.payable and now.reasons == ("consent-missing",):
        banner = Announcement(_("Allowed, if they agree"), understood(now), Tone.ASKING)
    elif not result.payable and now.draft.kept.called and result.verdict is Verdict.NEEDS_FLOOR:
        banner = replace(banner, headline=_("⚠ Waiting for the floor"))
    elif not result.payable:
        more.append(TextLine(understood(now)))
    if now.need is Need.COUNT and now.problem:
        more.append(TextLine(now.problem.message, Tone.WARN))
    return banner, more


def _stored_verdict(stored: RecordedHand) -> Announcement:
    if stored.status in (Status.SETTLED, Status.UNCOUNTED) and stored.result:
        return _announced(stored.hand, stored.result)[0]
    words = {
        Status.CORRECTED: _("This hand was corrected. These are its figures now."),
        Status.ABANDONED: _("Nothing was paid, and the record keeps the answers."),
        Status.VOID: _("The floor voided this hand."),
    }
    unpaid = _("It is unpaid, and waits for the floor.")
    return Announcement(status_name(stored.status), words.get(stored.status, unpaid), Tone.WARN)


def _held_banner(hand: Hand, held: Sequence[HeldChips]) -> Announcement:
    headline = _("⚠ {amount} is held").format(amount=hand.money(total_held(held)))
    return Announcement(headline, _("It stays with the floor. Push only what the screen shows."), Tone.WARN)


def _announced(hand: Hand, result: Result) -> tuple[Announcement, list[TextLine]]:
    verdict = verdict_summary(hand, result)
    first = verdict.grounds.pop(-1 if hand.floor and result.payable else 0)  # an approval comes last, and matters most
    if not result.payable:
        banner = Announcement(verdict.marked_headline, first, verdict.tone)
    elif result.runs == 1 or hand.first_board_only or hand.fouled:  # the dealer must notice that one board is all
        banner = Announcement(verdict.headline, first, Tone.WARN)
    else:  # whatever the floor had to approve, the dealer may now go ahead
        banner = Announcement(f"✓ {verdict.headline}", first, Tone.GOOD)
    return banner, [TextLine(reason, Tone.WARN) for reason in verdict.grounds]
