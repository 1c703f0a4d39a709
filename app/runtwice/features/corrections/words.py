"""What a correction changes, old beside new."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeAlias

from runtwice.books.entry import Entry
from runtwice.books.proposal import HandFigures, Proposal, as_it_stands, either_side
from runtwice.books.record import HandRecord, pushes
from runtwice.books.settings import Settings
from runtwice.core.cards import pretty_cards
from runtwice.core.hand import Agreement, Hand, Order, Seat
from runtwice.core.language import _, listed, seats_named, sentence, times
from runtwice.core.money import Cents
from runtwice.core.result import Result
from runtwice.features.hands.history import in_words
from runtwice.features.hands.words import incident_in_words, share_changes
from runtwice.output.terms import (
    board_name,
    counted_amount,
    deduction_name,
    dotted,
    edition,
    party_name,
    run_name,
    seat_label,
    seat_state,
    street_name,
)

_Facts: TypeAlias = dict[str, str]  # each under its caption; empty where there is none
_UTC = Settings(time_zone="UTC")


class Change(NamedTuple):
    """One thing that a correction changes."""

    field: str  # of the hand; or `due`, `pushed` or `held`
    what: str
    before: str
    after: str

    @property
    def old_and_new(self) -> str:
        return f"{self.before} → {self.after}"


class ComparisonRow(NamedTuple):
    """One seat's old and new payout."""

    seat: str
    before: str
    after: str
    change: str


def compared(
    names: Mapping[int, str],
    hand: Hand,
    before: Result | None,
    after: Result,
    old_name: str,
    new_name: str,
    pushed: Mapping[int, Cents] | None = None,
) -> Iterator[ComparisonRow]:
    """Each seat's payout `after`, and beside it any `before`, or in place of that what was really `pushed`."""

    def named(seat: int) -> str:
        return dotted(seat_label(seat), names.get(seat, ""))

    yield ComparisonRow("", old_name if before else "", new_name, _("Change") if before and hand.counted else "")
    if not hand.counted:
        for pot, changes in groupby(share_changes(before, after), lambda each: each.pot):
            if pot:
                yield ComparisonRow(sentence(pot), "", "", "")
            for each in changes:
                yield ComparisonRow(named(each.seat), each.before if before else "", each.after, "")
        return

    def line(name: str, old: Cents, new: Cents) -> ComparisonRow:
        if before is None:
            return ComparisonRow(name, "", hand.money(new), "")
        change = f"{'+' if new > old else '−'}{hand.money(abs(new - old))}" if new != old else "–"
        return ComparisonRow(name, hand.money(old), hand.money(new), change)

    was, now, live = pushed or (pushes(before) if before else {}), pushes(after), {seat.seat for seat in hand.live}
    for seat in sorted({*was, *now}):
        if was.get(seat) or now.get(seat) or seat in live:
            yield line(named(seat), was.get(seat, 0), now.get(seat, 0))
    old, new = (sum(pot.deducted for pot in each.pots) if each else 0 for each in (before, after))
    if old or new:
        yield line(_("House"), old, new)


def changes_made(record: HandRecord, entry: Entry, settings: Settings | None = None) -> list[Change]:
    """What one entry changed. Without the room's settings, times are in UTC."""
    sides = either_side(record, entry)
    return _changes(*sides, settings) if sides else []


def changes_proposed(record: HandRecord, proposal: Proposal, settings: Settings) -> list[Change]:
    return _changes(as_it_stands(record), proposal.version, settings)


def beside_the_payouts(changes: Iterable[Change]) -> list[Change]:
    """The changes other than what is due and what is held, for a page that has its own table of those."""
    return [each for each in changes if each.field not in ("due", "held")]


def told(record: HandRecord, entry: Entry, settings: Settings) -> str:
    """An entry in words, and then each change on a line of its own."""
    changes = (f"{each.what}: {each.old_and_new}" for each in changes_made(record, entry, settings))
    return "\n".join([in_words(record, entry), *changes])


def hand_changes(old: Hand, new: Hand, settings: Settings | None = None) -> list[Change]:
    # A new currency is one change, and not one for every amount.
    before = _facts(replace(old, currency=new.currency), settings) | {"currency": {_("Currency"): old.currency}}
    return [each for field, now in _facts(new, settings).items() for each in _differences(field, before[field], now)]


def _changes(old: HandFigures, new: HandFigures, settings: Settings | None) -> list[Change]:
    return [*hand_changes(old.hand, new.hand, settings), *_money_changes(old, new)]


def _money_changes(old: HandFigures, new: HandFigures) -> Iterator[Change]:
    """What each seat is due, what it was really pushed, and what is held for it."""
    if old.result is None or new.result is None:
        return

    def differences(field: str, words: str, was: Mapping[int, Cents], now: Mapping[int, Cents]) -> Iterator[Change]:
        for seat in sorted({*was, *now}):
            if (before := was.get(seat, 0)) != (after := now.get(seat, 0)):
                yield Change(field, words.format(party=party_name(seat)), old.hand.money(before), new.hand.money(after))

    for each in share_changes(old.result, new.result):
        if each.before != each.after:
            yield Change("due", each.whose, each.before, each.after)
    if old.hand.counted and new.hand.counted:
        yield from differences("due", _("Due to {party}"), pushes(old.result), pushes(new.result))
        yield from differences("pushed", _("Really pushed to {party}"), old.handed, new.handed)
        yield from differences("held", _("Held for {party}"), old.held_for, new.held_for)


def _differences(field: str, old: _Facts, new: _Facts) -> Iterator[Change]:
    for what in new | old:
        if (before := old.get(what, "")) != (after := new.get(what, "")):
            yield Change(field, what, before or _("none"), after or _("none"))


def _facts(hand: Hand, settings: Settings | None) -> dict[str, _Facts]:
    """Every field of a `Hand`, by its name, in words."""
    money = hand.money
    out = {_("{board}, already out").format(board=board_name(at)): each for at, each in enumerate(hand.boards, 1)}
    return {
        "seats": {what: fact for seat in hand.seats for what, fact in _seat(seat, money).items()},
        "board": {_("Cards already out"): pretty_cards(hand.board)},
        "boards": {what: pretty_cards(cards) for what, cards in out.items()},
        "street": {_("Betting closed"): street_name(hand.street) if hand.street else ""},
        "layout": {_("Boards"): hand.layout.label},
        "lowest_river": {_("Lowest river"): board_name(hand.lowest_river) if hand.lowest_river else ""},
        "runs": dict(_runs(hand)),
        "agreement": _agreement(hand.agreement or Agreement()),
        "floor": _floor(hand),
        "middle": dict(_middle(hand)),
        "pot_at_least": {_("At least, by eye"): money(hand.pot_at_least) if hand.pot_at_least else ""},
        "deductions": _deductions(hand),
        "incidents": {
            _("Incident {number}").format(number=number): incident_in_words(hand, each)
            for number, each in enumerate(hand.incidents, 1)
        },
        "action_pending": {_("Somebody had still to act"): _yes_or_no(hand.action_pending)},
        "check_down": {_("They agreed to stop betting"): _yes_or_no(hand.check_down)},
        "game": {_("Game"): hand.game.label},
        "limit": {_("Limit"): hand.limit.label},
        "kind": {_("Kind of game"): str(hand.kind)},
        "blinds": {_("Blinds"): "/".join(map(money, hand.blinds))},
        "time_raked": {_("Time-raked"): _yes_or_no(hand.time_raked)},
        "unit": {_("Smallest chip"): "" if hand.unit is None else money(hand.unit)},
        "currency": {_("Currency"): hand.currency},
        "button": {_("Button"): seat_label(hand.button) if hand.button else ""},
        "dealt_in": {_("Dealt in"): str(hand.dealt_in or "")},
        "played_at": _played(hand, settings),
        "table": {_("Table"): hand.table},
        "dealer": {_("Dealer"): hand.dealer},
        "note": {_("Note"): _quoted(hand.note)},
        "rules": {_("Rules"): edition(hand.rules)},
        "id": {_("Hand id"): hand.id},
    }


def _yes_or_no(fact: bool) -> str:
    return _("Yes") if fact else _("No")


def _quoted(words: str) -> str:
    return words and f"“{words}”"


def _seat(seat: Seat, money: Callable[[Cents], str]) -> _Facts:
    state = seat_state(seat)
    if seat.all_in and (seat.folded or seat.mucked):
        state = _("{state}, all-in").format(state=state)
    facts = {
        _("Seat {seat}"): state,
        _("Seat {seat}'s name"): seat.name,
        _("Seat {seat}'s cards"): pretty_cards(seat.cards),
        _("Seat {seat} put in"): money(seat.put_in) if seat.put_in else "",
        _("Seat {seat}'s dead money"): money(seat.dead) if seat.dead else "",
    }
    return {what.format(seat=seat.seat): fact for what, fact in facts.items()}


def _runs(hand: Hand) -> Iterator[tuple[str, str]]:
    def places(order: Order) -> str:
        return _(", then ").join(map(seats_named, order))

    yield _("Boards dealt"), str(len(hand.runs) or "")
    for number, run in enumerate(hand.runs, 1):
        name = run_name(hand, number)
        yield name, pretty_cards(run.cards)
        yield _("{board}, won by").format(board=name), places(run.high)
        yield _("{board}, low won by").format(board=name), _("nobody") if run.low == () else places(run.low or ())


def _agreement(said: Agreement) -> _Facts:
    return {
        _("Agreed to run it"): times(said.runs) if said.runs else "",
        _("Pots agreed on"): listed(said.pots) if said.pots else _("every pot"),
        **{_("Seat {seat} said").format(seat=seat): _yes_or_no(seat in said.yes) for seat in said.yes + said.no},
    }


def _floor(hand: Hand) -> _Facts:
    if hand.floor is None:
        return {}
    ruling = _("First board only, by {by}") if hand.floor.first_board else _("Approved by {by}")
    return {_("Ruling"): ": ".join(filter(None, [ruling.format(by=hand.floor.by), _quoted(hand.floor.reason)]))}


def _middle(hand: Hand) -> Iterator[tuple[str, str]]:
    for place, pot in enumerate(hand.middle, 1):
        amount = counted_amount(pot.amount, hand.currency)
        shared = _("{amount} for {seats}").format(amount=amount, seats=seats_named(pot.seats)) if pot.seats else amount
        yield _("In the middle") if place == 1 else _("In the middle, {place}").format(place=place), shared


def _deductions(hand: Hand) -> _Facts:
    amounts: dict[str, list[str]] = {}
    for each in hand.deductions:
        pot = _(" from pot {pot}").format(pot=each.pot) if each.pot else ""
        taken = _(", already dropped") if each.taken else ""
        amounts.setdefault(sentence(deduction_name(each.kind)), []).append(hand.money(each.amount) + pot + taken)
    return {kind: " + ".join(each) for kind, each in amounts.items()}


def _played(hand: Hand, settings: Settings | None) -> _Facts:
    if hand.played_at is None:
        return {}
    local = (settings or _UTC).local(hand.played_at)
    played = {_("Played"): f"{local:%Y-%m-%d %H:%M:%S %Z}"}
    return played | {_("Gaming day"): str(settings.day_of(hand.played_at))} if settings else played
