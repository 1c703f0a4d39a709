"""A hand laid out as fields, and the way back from their answers to a hand."""

from collections.abc import Iterator
from dataclasses import replace

from runtwice.core.cards import write_cards
from runtwice.core.games import DERAILMENT, FULL_BOARD, LAYOUTS, MOST_SEATS, Game, Layout, Split, Street
from runtwice.core.hand import Agreement, Deduction, DeductionKind, FloorRuling, Hand, MiddlePot, Order, Run, Seat
from runtwice.core.incidents import Decision, Incident, IncidentKind
from runtwice.core.language import _, sentence, times
from runtwice.core.money import spoken
from runtwice.core.pots import count_pots
from runtwice.core.result import Half
from runtwice.core.rule_settings import Topic
from runtwice.formats.input.fields import blinds
from runtwice.output.form import Answers, Ask, Field, amount_field, choice, first_answers, heading, tick
from runtwice.output.terms import board_name, deduction_name, run_in_words, run_name, seat_label, seat_name

COLUMNS = 4
OVERRIDE, FIRST_BOARD = "override", "first-board"
ALL_IN, HAS_CHIPS, FOLDED, MUCKED, ABSENT = "all-in", "has-chips", "folded", "mucked", "absent"
YES, NO = "yes", "no"
EVERY_SEAT = range(1, MOST_SEATS + 1)
_USUAL_RUNS = 5


def form_fields(hand: Hand, answers: Answers, *, paid: bool) -> list[Field]:
    """The form's fields, each starting as the hand has it. Which fields there are depends on the `answers` so far."""
    seats = [_seat_of(hand, number) for number in EVERY_SEAT if number in _listed_seats(hand, answers)]
    repeats = 1 if paid or not hand.agreement else hand.agreement.runs or 1
    boards = len(hand.runs) or repeats * (1 if paid else hand.boards_at_once)
    layout = Layout(hand.boards_at_once, Split(answers["split"] or hand.layout.split))
    # The game and the split decide which winners are asked for.
    in_chosen_game = replace(hand, game=Game(answers["game"] or hand.game), layout=layout)
    return [
        _approval(hand),
        *(field for seat in seats for field in _seat(hand, seat)),
        heading(_("Boards")),
        *_agreement(hand, boards),
        *_split(hand, layout),
        *_boards(in_chosen_game, answers, seats, int(answers["boards"] or boards)),
        heading(_("The rest of the table")),
        *_money(hand, seats),
        *_facts(hand),
    ]


def _listed_seats(hand: Hand, answers: Answers) -> set[int]:
    """The seats of the hand, and any that were added on the form."""
    added = {number for number in EVERY_SEAT if f"state {number}" in answers or answers["add"] == str(number)}
    return added | {seat.seat for seat in hand.seats}


def _seat_of(hand: Hand, number: int) -> Seat:
    return next((seat for seat in hand.seats if seat.seat == number), Seat(number, folded=True))


def _run_of(hand: Hand, number: int) -> Run:
    return hand.runs[number - 1] if number <= len(hand.runs) else Run()


def _approval(hand: Hand) -> Field:
    choices = {
        "": _("None: the verdict decides"),
        OVERRIDE: Decision.FOULED_DECK.label() if hand.fouled else _("Approve it, whatever the verdict"),
        FIRST_BOARD: _("The first board alone counts ({cite})").format(cite=hand.table_rules.cite(Topic.FIRST_BOARD)),
    }
    word = FIRST_BOARD if hand.first_board_only else OVERRIDE if hand.floor else ""
    return Field("floor", _("Approval"), Ask.CHOICE, word, choices, span=COLUMNS)


def _seat(hand: Hand, seat: Seat) -> Iterator[Field]:
    number, agreement = seat.seat, hand.agreement or Agreement()
    states = {ALL_IN: _("All-in"), HAS_CHIPS: _("Has chips"), FOLDED: _("Folded"), MUCKED: _("Mucked")}
    state = FOLDED if seat.folded else MUCKED if seat.mucked else ALL_IN if seat.all_in else HAS_CHIPS
    said = YES if number in agreement.yes else NO if number in agreement.no else ""
    answers = {YES: _("Yes"), NO: _("No"), "": _("No answer")}
    yield Field(f"cards {number}", seat_name(hand, number), Ask.CARDS, write_cards(seat.cards), hint=_("No cards"))
    put_in = seat.put_in if seat.put_in or hand.counted else None
    yield amount_field(f"put_in {number}", _("Seat {seat} put in").format(seat=number), put_in)
    caption = _("Seat {seat} is").format(seat=number)
    yield Field(f"state {number}", caption, Ask.CHOICE, state, states | {ABSENT: _("Not in it")})
    yield Field(f"said {number}", _("Seat {seat} said").format(seat=number), Ask.CHOICE, said, answers)


def _agreement(hand: Hand, boards: int) -> Iterator[Field]:
    agreement = hand.agreement or Agreement()
    counts = range(1, max(_USUAL_RUNS, boards, agreement.runs or 0) + 1)
    asked = {"": _("Not said")} | {str(count): sentence(times(count)) for count in counts}
    yield Field("asked", _("Asked to run it"), Ask.CHOICE, str(agreement.runs or ""), asked)
    covers = {"": _("Every pot")} | {f"from {first}": _from_pot(first) for first in range(2, max(3, len(hand.seats)))}
    if agreement.pots:
        covers = {"as entered": _("Pots {pots}").format(pots=", ".join(map(str, agreement.pots)))} | covers
    yield Field("covers", _("For"), Ask.CHOICE, next(iter(covers)), covers, span=2)
    dealt = sorted({boards, *(hand.boards_at_once * count for count in counts)})
    yield choice("boards", _("Boards dealt"), {count: str(count) for count in dealt}, boards)


def _split(hand: Hand, chosen: Layout) -> Iterator[Field]:
    if hand.several_boards:
        splits = {each.split: sentence(each.label) for each in LAYOUTS if each.boards == hand.boards_at_once}
        yield choice("split", _("How the boards share a pot"), splits, hand.layout.split, span=2)
    if chosen == DERAILMENT:
        boards = {"": _("As the cards show")} | {str(run): board_name(run) for run in range(1, chosen.boards + 1)}
        yield Field("lowest_river", _("Lowest river"), Ask.CHOICE, str(hand.lowest_river or ""), boards, span=2)


def _from_pot(first: int) -> str:
    return _("Side pots only") if first == 2 else _("Side pot {number} and later").format(number=first - 1)


def _boards(hand: Hand, answers: Answers, seats: list[Seat], boards: int) -> Iterator[Field]:
    shared = answers.get("board", write_cards(hand.board))
    if not hand.several_boards:
        yield Field("board", _("Cards already out"), Ask.CARDS, write_cards(hand.board), hint=_("None"))
        if not shared:
            streets = {str(street): sentence(street) for street in Street}
            yield Field("street", _("Betting closed"), Ask.CHOICE, hand.closed_on, streets)
    for place, cards in enumerate(hand.boards, 1):
        caption = _("{board}, already out").format(board=board_name(place))
        yield Field(f"out {place}", caption, Ask.CARDS, write_cards(cards), hint=_("None"))
    # A run's name depends on how many there are.
    hand = replace(hand, runs=tuple(_run_of(hand, number) for number in range(1, boards + 1)))
    if hand.boards:
        shared = answers.get("out 1", write_cards(hand.boards[0]))
    for number in range(1, boards + 1):
        caption = run_name(hand, number)
        yield Field(f"run {number}", caption, Ask.CARDS, write_cards(_run_of(hand, number).cards), hint=_("No cards"))

    showing = [seat for seat in seats if _is_showing(seat, answers[f"state {seat.seat}"])]
    tabled = all(answers.get(f"cards {seat.seat}", seat.cards) for seat in showing)
    dealt = {
        number: len(f"{shared} {answers.get(f'run {number}', write_cards(run.cards))}".split())
        for number, run in enumerate(hand.runs, 1)
    }
    first_board = answers.get("floor", _approval(hand).value) == FIRST_BOARD
    together = hand.layout.split is Split.BEST_HAND and not first_board
    out = answers.get("lowest_river", str(hand.lowest_river)) if hand.layout == DERAILMENT else ""
    for number, count in {1: min(dealt.values())}.items() if together else dealt.items():
        run = _run_of(hand, number)
        declared = run.high or run.low is not None or any(answers[f"high {number} {each}"] for each in EVERY_SEAT)
        counts = number == 1 if first_board else str(number) != out
        if declared or (counts and not (tabled and count >= FULL_BOARD)):
            title = _("Who has the best hand on any board") if together else _("Who won {board}")
            yield heading(title.format(board=run_in_words(hand, number)))
            yield from _declared(hand, run, number, [seat.seat for seat in showing])


def _is_showing(seat: Seat, state: str) -> bool:
    return state in (ALL_IN, HAS_CHIPS, MUCKED) if state else not seat.folded


def _declared(hand: Hand, run: Run, number: int, seats: list[int]) -> Iterator[Field]:
    """The fields that give each seat its place on a board whose cards are missing. Equal places tie."""
    places = {"": "–"} | {str(place): _("Best") if place == 1 else f"#{place}" for place in range(1, len(seats) + 1)}
    for half in Half if hand.game.is_hilo else [Half.HIGH]:
        order: Order = run.high if half is Half.HIGH else run.low or ()
        words = _("Seat {seat}, low") if half is Half.LOW else _("Seat {seat}")
        for seat in seats:
            place = next((str(place) for place, tied in enumerate(order, 1) if seat in tied), "")
            yield Field(f"{half} {number} {seat}", words.format(seat=seat), Ask.CHOICE, place, places)
    if hand.game.is_hilo and not hand.game.always_has_low:
        yield tick(f"no low {number}", _("Nobody has a low"), run.low == (), span=2)


def _money(hand: Hand, seats: list[Seat]) -> Iterator[Field]:
    for place, pot in enumerate(hand.middle, 1):
        hint = _("Not counted") if pot.amount is None else ""
        yield amount_field(f"middle {place}", _("In the middle, {place}").format(place=place), pot.amount, hint)
    if hand.pot_at_least or (hand.min_pot and not hand.counted):
        yield amount_field("pot_at_least", _("At least, by eye"), hand.pot_at_least or None)
    if not hand.middle:
        yield amount_field("middle 1", _("In the middle"))
    kinds = {kind: sentence(deduction_name(kind)) for kind in DeductionKind}
    for place, deduction in enumerate(hand.deductions, 1):
        pot_number = _(", pot {number}").format(number=deduction.pot) if deduction.pot else ""
        yield amount_field(f"deduction {place}", kinds[deduction.kind] + pot_number, deduction.amount)
    for kind in sorted(kinds.keys() - {deduction.kind for deduction in hand.deductions}, key=list(kinds).index):
        yield amount_field(f"deduction {kind}", kinds[kind])
    yield amount_field("unit", _("Smallest chip"), hand.unit, hand.money(hand.chip))
    for seat in seats:
        yield amount_field(f"dead {seat.seat}", _("Seat {seat} dead money").format(seat=seat.seat), seat.dead or None)


def _facts(hand: Hand) -> Iterator[Field]:
    seats = {str(number): seat_label(number) for number in EVERY_SEAT}
    yield Field("button", _("Button"), Ask.CHOICE, str(hand.button or ""), {"": _("Not known")} | seats)
    yield Field("add", _("Add a seat"), Ask.CHOICE, "", {"": "–"} | seats)
    yield Field("blinds", _("Blinds"), value="/".join(map(spoken, hand.blinds)), hint="5/10")
    counts = {str(count): str(count) for count in range(2, max(MOST_SEATS, hand.dealt_in or 0) + 1)}
    yield Field("dealt_in", _("Dealt in"), Ask.CHOICE, str(hand.dealt_in or ""), {"": _("Not known")} | counts)
    games = {str(game): sentence(game.label) for game in Game}
    yield Field("game", _("Game"), Ask.CHOICE, hand.game, games, span=2)
    yield tick("action_pending", _("Somebody had still to act"), hand.action_pending, span=2)
    yield tick("check_down", _("They agreed to stop betting"), hand.check_down, span=2)
    yield tick("fouled", _("The deck was fouled"), hand.fouled, span=2)


class HandReader:
    """Makes a hand from the answers on the form for a correction."""

    def __init__(self, hand: Hand, given: Answers, *, paid: bool) -> None:
        self._hand = hand
        self._was = first_answers(form_fields(hand, given, paid=paid))
        self._now = Answers({key: given.get(key, was) for key, was in self._was.items()})
        entered = [seat.seat for seat in hand.seats]
        listed = entered + sorted(_listed_seats(hand, given).difference(entered))
        self._seats = [number for number in listed if self._now[f"state {number}"] != ABSENT]

    def hand(self, supervisor: str) -> Hand:
        old, now = self._hand, self._now
        hand = replace(
            old,
            game=Game(now["game"]),
            layout=Layout(old.boards_at_once, Split(now["split"] or old.layout.split)),
            lowest_river=int(now["lowest_river"]) if now["lowest_river"] else None,
            seats=tuple(map(self._seat, self._seats)),
            board=now.cards("board"),
            boards=tuple(now.cards(f"out {place}") for place in range(1, len(old.boards) + 1)),
            incidents=self._incidents(),
            street=self._street(),
            runs=self._runs(),
            middle=self._middle(),
            pot_at_least=now.amount("pot_at_least") or 0,
            deductions=self._deductions(),
            unit=now.amount("unit"),
            blinds=now.read("blinds", blinds) if now["blinds"].strip() else (),
            button=int(now["button"]) if now["button"] else None,
            dealt_in=max(int(now["dealt_in"]), len(self._seats)) if now["dealt_in"] else None,
            action_pending=bool(now["action_pending"]),
            check_down=bool(now["check_down"]),
        )
        if self._changed("floor"):
            ruling = FloorRuling(supervisor, first_board=now["floor"] == FIRST_BOARD)
            hand = replace(hand, floor=ruling if now["floor"] else None)
        return replace(hand, agreement=self._agreement(hand))

    def _changed(self, *keys: str) -> bool:
        return any(self._now[key] != self._was[key] for key in keys)

    def _seat(self, number: int) -> Seat:
        now, seat = self._now, _seat_of(self._hand, number)
        state = now[f"state {number}"]
        return replace(
            seat,
            cards=now.cards(f"cards {number}"),
            put_in=now.amount(f"put_in {number}") or 0,
            dead=now.amount(f"dead {number}") or 0,
            all_in={ALL_IN: True, HAS_CHIPS: False}.get(state, seat.all_in),
            folded=state == FOLDED,
            mucked=state == MUCKED,
        )

    def _incidents(self) -> tuple[Incident, ...]:
        if not self._changed("fouled"):
            return self._hand.incidents
        others = tuple(each for each in self._hand.incidents if not each.fouls_the_deck)
        return (*others, Incident(IncidentKind.FOULED_DECK)) if self._now["fouled"] else others

    def _street(self) -> Street | None:
        if self._changed("out 1", "out 2", "out 3") and self._now["out 1"]:
            return None
        if not self._changed("board", "street"):
            return self._hand.street
        return None if self._now["board"] else Street(self._now["street"])

    def _runs(self) -> tuple[Run, ...]:
        runs = tuple(map(self._run, range(1, int(self._now["boards"]) + 1)))
        return () if runs == (Run(),) and not self._hand.runs else runs

    def _run(self, number: int) -> Run:
        low = self._order(Half.LOW, number) or (() if self._now[f"no low {number}"] else None)
        if not self._hand.game.is_hilo and not self._changed("game"):
            low = _run_of(self._hand, number).low
        return Run(self._now.cards(f"run {number}"), self._order(Half.HIGH, number), low)

    def _order(self, half: Half, run: int) -> Order:
        places = {seat: int(place) for seat in sorted(self._seats) if (place := self._now[f"{half} {run} {seat}"])}
        return tuple(tuple(seat for seat in places if places[seat] == place) for place in sorted({*places.values()}))

    def _middle(self) -> tuple[MiddlePot, ...]:
        pots = enumerate(self._hand.middle or [MiddlePot(0)], 1)
        amounts = [(pot, self._now.amount(f"middle {place}")) for place, pot in pots]
        # An emptied field takes a counted pot away, and leaves an uncounted one as it is.
        return tuple(replace(pot, amount=amount) for pot, amount in amounts if amount is not None or pot.amount is None)

    def _deductions(self) -> tuple[Deduction, ...]:
        entered = {f"deduction {place}": each for place, each in enumerate(self._hand.deductions, 1)}
        new = {f"deduction {kind}": Deduction(0, kind) for kind in DeductionKind}
        amounts = [(each, self._now.amount(key)) for key, each in (entered | new).items()]
        return tuple(replace(each, amount=amount) for each, amount in amounts if amount is not None)

    def _agreement(self, hand: Hand) -> Agreement | None:
        now, old = self._now, self._hand.agreement or Agreement()
        yes, no = (tuple(seat for seat in sorted(self._seats) if now[f"said {seat}"] == said) for said in (YES, NO))
        pots = old.pots if now["covers"] else None
        if now["covers"].startswith("from") and len(hand.seats) > 1 and hand.live:
            first = int(now["covers"].removeprefix("from "))
            pots = tuple(range(first, max(first, len(count_pots(hand).pots)) + 1))
        agreement = Agreement(int(now["asked"]) if now["asked"] else None, yes, no, pots)
        return self._hand.agreement if agreement == old else agreement
