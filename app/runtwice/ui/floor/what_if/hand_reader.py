"""From the answers to `hand_fields` back to a hand. Whatever was not touched stays exactly as it was entered."""

from dataclasses import replace

from runtwice.core.games import Game, Street
from runtwice.core.hand import Agreement, Deduction, DeductionKind, FloorRuling, Hand, MiddlePot, Order, Run, Seat
from runtwice.core.incidents import Incident, IncidentKind
from runtwice.core.pots import count_pots
from runtwice.core.result import Half
from runtwice.formats.input.game_names import blinds
from runtwice.output.form import Answers, first_answers
from runtwice.ui.floor.what_if import hand_form
from runtwice.ui.floor.what_if.hand_form import ABSENT, ALL_IN, FIRST_BOARD, FOLDED, HAS_CHIPS, MUCKED, NO, YES


class HandReader:
    """This reader makes a hand from the answers on the what-if form."""

    def __init__(self, hand: Hand, given: Answers, *, paid: bool) -> None:
        self._hand = hand
        self._was = first_answers(hand_form.hand_fields(hand, given, paid=paid))
        self._now = Answers({key: given.get(key, was) for key, was in self._was.items()})
        entered = [seat.seat for seat in hand.seats]
        listed = entered + sorted(hand_form.listed_seats(hand, given).difference(entered))
        self._seats = [number for number in listed if self._now[f"state {number}"] != ABSENT]

    def hand(self, supervisor: str) -> Hand:
        old, now = self._hand, self._now
        hand = replace(
            old,
            game=Game(now["game"]),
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
        now, seat = self._now, hand_form.seat_of(self._hand, number)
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
        if self._changed("out 1", "out 2") and self._now["out 1"]:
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
            low = hand_form.run_of(self._hand, number).low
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
