"""A hand as it is stored, and as `show --json` prints it: the hand file's keys, each in its one plain spelling."""

from typing import Self

from runtwice.core.cards import write_cards
from runtwice.core.games import Game, Kind, Layout, Limit, Split, Street
from runtwice.core.hand import Agreement, Deduction, DeductionKind, FloorRuling, Hand, MiddlePot, Run, Seat
from runtwice.core.incidents import Decision, Incident, IncidentKind, IncidentRuling
from runtwice.core.money import Cents, decimal
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import (
    CardCodes,
    Decimals,
    Impersonal,
    Ordinal,
    PlayerName,
    Printable,
    SeatNumber,
    StaffName,
    StoredForm,
    Typed,
    cards_of,
    cents,
    moment_of,
    optional_cents,
    optional_decimal,
    plain,
)


class StoredSeat(StoredForm, frozen=True, kw_only=True):
    """A `Seat`, stored."""

    seat: SeatNumber
    name: PlayerName[Printable] = ""
    put_in: Decimals
    dead: Decimals | None = None
    all_in: bool = False
    folded: bool = False
    mucked: bool = False
    cards: CardCodes = ""

    @classmethod
    def of(cls, seat: Seat) -> Self:
        return cls(
            seat=seat.seat,
            name=seat.name,
            put_in=decimal(seat.put_in),
            dead=decimal(seat.dead) if seat.dead else None,
            all_in=seat.all_in,
            folded=seat.folded,
            mucked=seat.mucked,
            cards=write_cards(seat.cards),
        )

    def read(self) -> Seat:
        money = cents(self.put_in), cents(self.dead or "0")
        return Seat(self.seat, self.name, *money, self.all_in, self.folded, self.mucked, cards_of(self.cards))


class StoredRun(StoredForm, frozen=True):
    """A `Run`, stored."""

    cards: CardCodes = ""
    high: tuple[tuple[SeatNumber, ...], ...] = ()
    low: tuple[tuple[SeatNumber, ...], ...] | None = None


class StoredMiddlePot(StoredForm, frozen=True):
    """A `MiddlePot`, stored."""

    amount: Decimals | None = None
    seats: tuple[SeatNumber, ...] | None = None


class StoredDeduction(StoredForm, frozen=True):
    """A `Deduction`, stored."""

    amount: Decimals
    kind: DeductionKind
    pot: Ordinal | None = None
    taken: bool = False


class StoredAgreement(StoredForm, frozen=True):
    """An `Agreement`, stored."""

    runs: Ordinal | None = None
    yes: tuple[SeatNumber, ...] = ()
    no: tuple[SeatNumber, ...] = ()
    pots: tuple[Ordinal, ...] | None = None


class StoredRuling(StoredForm, frozen=True):
    """A `FloorRuling`, stored."""

    by: StaffName[Printable]
    reason: Typed[Printable] = ""
    first_board: bool = False


class StoredIncidentRuling(StoredForm, frozen=True):
    """An `IncidentRuling`, stored."""

    decision: Decision
    by: StaffName[Printable]
    reason: Typed[Printable] = ""
    replaced: CardCodes = ""


class StoredIncident(StoredForm, frozen=True):
    """An `Incident`, stored."""

    kind: IncidentKind
    run: Ordinal | None = None
    street: Street | None = None
    cards: CardCodes = ""
    note: Typed[Printable] = ""
    ruling: StoredIncidentRuling | None = None

    @classmethod
    def of(cls, each: Incident) -> Self:
        said = each.ruling
        ruling = StoredIncidentRuling(said.decision, said.by, said.reason, write_cards(said.replaced)) if said else None
        return cls(each.kind, each.run, each.street, write_cards(each.cards), each.note, ruling)

    def read(self) -> Incident:
        said = self.ruling
        ruling = IncidentRuling(said.decision, said.by, said.reason, cards_of(said.replaced)) if said else None
        return Incident(self.kind, self.run, self.street, cards_of(self.cards), self.note, ruling)


class StoredHand(StoredForm, frozen=True):
    """A `Hand`, stored. Its rule set is kept beside it."""

    rules: Impersonal[Printable]  # the name
    game: Game
    limit: Limit
    kind: Kind
    blinds: tuple[Decimals, ...] = ()
    time_raked: bool = False
    unit: Decimals | None = None
    currency: Impersonal[Printable] = ""
    button: SeatNumber | None = None
    dealt_in: Ordinal | None = None
    board: CardCodes = ""
    street: Street | None = None
    runs: tuple[StoredRun, ...] = ()
    double_board: bool = False
    triple_board: bool = False
    split: Split = Split.EACH_BOARD
    boards: tuple[CardCodes, ...] = ()
    lowest_river: Ordinal | None = None
    seats: tuple[StoredSeat, ...] = ()
    middle: tuple[StoredMiddlePot, ...] = ()
    pot_at_least: Decimals | None = None
    deductions: tuple[StoredDeduction, ...] = ()
    agreement: StoredAgreement | None = None
    action_pending: bool = False
    check_down: bool = False
    floor: StoredRuling | None = None
    incidents: tuple[StoredIncident, ...] = ()
    id: Impersonal[Printable] = ""
    played_at: Impersonal[str] = ""
    table: Impersonal[Printable] = ""
    dealer: StaffName[Printable] = ""
    note: Typed[Printable] = ""

    @classmethod
    def of(cls, hand: Hand) -> Self:
        agreed, floor = hand.agreement, hand.floor
        double_board, triple_board, split = hand.layout.as_keys
        return cls(
            rules=hand.rules.name,
            blinds=tuple(map(decimal, hand.blinds)),
            unit=optional_decimal(hand.unit),
            board=write_cards(hand.board),
            double_board=double_board,
            triple_board=triple_board,
            split=split,
            boards=tuple(map(write_cards, hand.boards)),
            incidents=tuple(map(StoredIncident.of, hand.incidents)),
            runs=tuple(StoredRun(write_cards(run.cards), run.high, run.low) for run in hand.runs),
            seats=tuple(map(StoredSeat.of, hand.seats)),
            middle=tuple(StoredMiddlePot(optional_decimal(pot.amount), pot.seats) for pot in hand.middle),
            pot_at_least=optional_decimal(hand.pot_at_least or None),
            deductions=tuple(StoredDeduction(decimal(d.amount), d.kind, d.pot, d.taken) for d in hand.deductions),
            agreement=StoredAgreement(agreed.runs, agreed.yes, agreed.no, agreed.pots) if agreed else None,
            floor=StoredRuling(floor.by, floor.reason, floor.first_board) if floor else None,
            played_at=hand.played_at.isoformat() if hand.played_at else "",
            **{key: getattr(hand, key) for key in _STORED_AS_THEY_ARE},
        )

    def read(self, rules: RuleSet) -> Hand:
        agreed, floor = self.agreement, self.floor
        return Hand(
            rules=rules,
            blinds=tuple(map(cents, self.blinds)),
            unit=optional_cents(self.unit),
            board=cards_of(self.board),
            layout=self.layout,
            boards=tuple(map(cards_of, self.boards)),
            incidents=tuple(each.read() for each in self.incidents),
            runs=tuple(Run(cards_of(run.cards), run.high, run.low) for run in self.runs),
            seats=tuple(seat.read() for seat in self.seats),
            middle=tuple(MiddlePot(optional_cents(pot.amount), pot.seats) for pot in self.middle),
            pot_at_least=cents(self.pot_at_least or "0"),
            deductions=tuple(Deduction(cents(d.amount), d.kind, d.pot, d.taken) for d in self.deductions),
            agreement=Agreement(agreed.runs, agreed.yes, agreed.no, agreed.pots) if agreed else None,
            floor=FloorRuling(floor.by, floor.reason, floor.first_board) if floor else None,
            played_at=moment_of(self.played_at) if self.played_at else None,
            **{key: getattr(self, key) for key in _STORED_AS_THEY_ARE},
        )

    @property
    def layout(self) -> Layout:
        return Layout.of(self.double_board, self.triple_board, self.split)

    @property
    def counted(self) -> bool:
        return all(pot.amount is not None for pot in self.middle)

    @property
    def drop(self) -> list[StoredDeduction]:
        """What the house has of this hand. One that was called off pays only what had left the table before."""
        return [each for each in self.deductions if each.taken or not self.called_off]

    @property
    def called_off(self) -> bool:
        return self.floor is not None and any(each.read().fouls_the_deck for each in self.incidents)

    @property
    def total(self) -> Cents:
        """All the money on the table that was counted."""
        staked = sum(cents(seat.put_in) + cents(seat.dead or "0") for seat in self.seats)
        return staked + sum(cents(pot.amount or "0") for pot in self.middle)


_STORED_AS_THEY_ARE = (
    *("game", "limit", "kind", "time_raked", "currency", "button", "dealt_in", "street", "lowest_river"),
    *("action_pending", "check_down", "id", "table", "dealer", "note"),
)


def write_hand(hand: Hand) -> Document:
    """Plain JSON values, with the defaults left out. The rule set is given by name."""
    written: Document = plain(StoredHand.of(hand))
    return written
