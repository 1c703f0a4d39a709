"""A room's rules are data, and each setting is declared here alone. No code asks for a rule set by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from runtwice.core.drop_rules import RAKE_AGAIN, Jackpot, Rake
from runtwice.core.games import MOST_SEATS, Game, Limit, Street
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import N_, _, listed, sentence, times
from runtwice.core.money import Cents
from runtwice.core.rule_settings import (
    Amount,
    Blinds,
    Count,
    Group,
    ListOf,
    Moment,
    Money,
    Number,
    OneOf,
    Overrides,
    Rule,
    Setting,
    Several,
    Text,
    Topic,
    YesNo,
    setting,
    settings_of,
    unnumbered_rule,
)

_BEFORE_THE_RIVER = (Street.PREFLOP, Street.FLOP, Street.TURN)


@dataclass(frozen=True, slots=True)
class Remedy:
    """A room's remedy for one kind of incident. Whatever it leaves out is the house's."""

    kind: IncidentKind = setting(
        IncidentKind.EXPOSED_CARD, OneOf(IncidentKind, IncidentKind.label), N_("Incident"), needed=True
    )
    cite: str = setting("", Text(), N_("Rule number"))
    text: str = setting("", Text(sentences=True), N_("What to do, one sentence for each step"))
    floor: bool | None = setting(
        None, YesNo(N_("Must be called"), N_("Need not be called"), N_("As the house has it")), N_("The floor")
    )
    street: Street | None = setting(
        None, OneOf(Street, lambda street: street.when, N_("Any")), N_("Only on this street")
    )

    @property
    def label(self) -> str:
        return f"{self.kind.label()} {self.street.when}" if self.street else self.kind.label()


def _closest(remedies: Sequence[Remedy], kind: IncidentKind, street: Street | None) -> Remedy:
    """The remedy for that street, or else the one for any street, or else an empty one."""
    by_street = {remedy.street: remedy for remedy in reversed(remedies) if remedy.kind is kind}
    return by_street.get(street) or by_street.get(None) or Remedy(kind)


class SidePotsAlone(StrEnum):
    """Whether a side pot may be run again without the main pot."""

    REFUSE = "refuse"
    FLOOR = "floor"
    ALLOW = "allow"

    def label(self) -> str:
        return {self.REFUSE: _("Never"), self.FLOOR: _("If the floor approves"), self.ALLOW: _("Allowed")}[self]

    def says(self) -> str:
        return {
            self.REFUSE: _("All the pots are run again, or none."),
            self.FLOOR: _("A side pot is run by itself only if the floor approves."),
            self.ALLOW: _("A side pot may be run by itself. The first board then decides the main pot."),
        }[self]


class SpareChips(StrEnum):
    """Where the odd chips go between boards."""

    SPREAD = "spread"
    FIRST = "first"

    def label(self) -> str:
        return _("All to the first board") if self is self.FIRST else _("One to a board")

    def says(self) -> str:
        if self is self.FIRST:
            return _("The first board takes every odd chip.")
        return _("Odd chips go one to a board, from the first.")


class TieChips(StrEnum):
    """Where the odd chips go when hands tie on more than one board."""

    EACH_BOARD = "each-board"
    TAKE_TURNS = "take-turns"

    def label(self) -> str:
        return _("In turns, across the boards") if self is self.TAKE_TURNS else _("From the button, on each board")

    def says(self) -> str:
        if self is self.TAKE_TURNS:
            return _(
                "In a tie, odd chips go first to those who had the least of them from ties on the pot's earlier "
                "boards, and then clockwise from the button."
            )
        return ""


class DeductFrom(StrEnum):
    """Which pots pay a deduction that names none."""

    MAIN_FIRST = "main-first"
    PROPORTIONAL = "proportional"

    def label(self) -> str:
        return _("Each pot, by size") if self is self.PROPORTIONAL else _("The main pot first")

    def says(self) -> str:
        if self is self.PROPORTIONAL:
            return _("Deductions are shared among the pots by size.")
        return _("Deductions come off the main pot first.")


class Counting(StrEnum):
    """Whether a pot may be pushed without a count."""

    OPTIONAL = "optional"
    REQUIRED = "required"

    def label(self) -> str:
        return _("Required") if self is self.REQUIRED else _("Optional")

    def says(self) -> str:
        return _("Every pot is counted before it is paid.") if self is self.REQUIRED else ""


@dataclass(frozen=True, slots=True)
class Offer:
    """Games in which the room runs it twice. Whatever is left out does not matter."""

    game: Game | None = setting(None, OneOf(Game, lambda game: game.label), N_("Game"))
    limit: Limit | None = setting(None, OneOf(Limit, lambda limit: limit.label), N_("Limit"))
    time_raked: bool | None = setting(None, YesNo(N_("By time"), N_("From the pot")), N_("Raked"))
    blinds: tuple[Cents, ...] = setting((), Blinds(), N_("Blinds"))
    min_big_blind: Cents = setting(0, Amount(N_("Any")), N_("Big blind at least"))

    def covers(self, game: Game, limit: Limit, time_raked: bool, blinds: tuple[Cents, ...]) -> bool | None:
        """Whether a game is one of these. None if that depends on blinds that are not known."""
        asked = ((self.game, game), (self.limit, limit), (self.time_raked, time_raked))
        if any(wanted is not None and wanted != actual for wanted, actual in asked):
            return False
        if not self.blinds and not self.min_big_blind:
            return True
        if not blinds:
            return None
        stakes = blinds[:2]  # a straddle sets no stakes
        return self.blinds in ((), stakes) and stakes[-1] >= self.min_big_blind

    def says(self, money: Money) -> str:
        words = [
            "/".join(map(money, self.blinds)) or _("any"),
            {True: _("time-raked"), False: _("pot-raked"), None: ""}[self.time_raked],
            self.limit.label if self.limit else "",
            self.game.label if self.game else _("flop game"),
            _("with a big blind of {} or more").format(money(self.min_big_blind)) if self.min_big_blind else "",
        ]
        return " ".join(filter(None, words))


@dataclass(frozen=True, slots=True)
class GameRules(Offer):
    """Other settings for certain games or stakes."""

    settings: tuple[tuple[str, object], ...] = setting((), Overrides(), N_("In these games"))
    cite: str = setting("", Text(), N_("Rule number"))


@dataclass(frozen=True, slots=True)
class OneBurn:
    """Hands in which each board has a single burn, to spare the stub. Whatever is left out does not matter."""

    hole_cards: int = setting(0, Number(0, 6), N_("Cards dealt to each player"))
    dealt_in: int = setting(0, Number(0, MOST_SEATS), N_("Players dealt in"))
    runs: int = setting(0, Number(0, 100), N_("Runs"))
    street: Street | None = setting(None, OneOf(Street, lambda street: street.when), N_("All-in"))
    cite: str = setting("", Text(), N_("Rule number"))

    def covers(self, hole_cards: int, dealt_in: int, runs: int, street: Street) -> bool:
        asked = ((self.hole_cards, hole_cards), (self.dealt_in, dealt_in), (self.runs, runs), (self.street, street))
        return all(wanted == actual for wanted, actual in asked if wanted)

    def says(self) -> str:
        conditions = (
            _("it is run {times}").format(times=times(self.runs)) if self.runs else _("it is run again"),
            self.street.when if self.street else "",
            _("in a {count}-card game").format(count=self.hole_cards) if self.hole_cards else "",
            _("with {count} dealt in").format(count=self.dealt_in) if self.dealt_in else "",
        )
        return _("If {conditions}, each board has one burn only.").format(conditions=" ".join(filter(None, conditions)))


@dataclass(frozen=True, slots=True)
class OwnRule:
    """A rule that RunTwice does not judge by. It stands on the placard, and a ruling can cite it."""

    cite: str = setting("", Text(), N_("Rule number"))
    text: str = setting("", Text(sentences=True), N_("Its words"))


def _min_pot_in_words(rules: "RuleSet", money: Money) -> str:
    if rules.min_pot:
        return _("The pots must come to {least} or more.").format(least=money(rules.min_pot))
    return "" if rules.min_pot_big_blinds else _("A pot of any size.")


def _run_fee_in_words(rules: "RuleSet", money: Money) -> str:
    if isinstance(rules.run_fee, str):
        return _("The rake is taken again for each run after the first.")
    return _("{fee} for each run after the first.").format(fee=money(rules.run_fee)) if rules.run_fee else ""


def _double_board_runs_in_words(rules: "RuleSet", _money: Money) -> str:
    if (most := rules.double_board_runs) is None:
        return _("A double board may be run as many times as the deck allows.")
    return _("A double board may be run {times} at most.").format(times=times(most)) if most > 1 else ""


@dataclass(frozen=True, slots=True)
class RuleSet:
    """When a hand may be run again, and how its odd chips and deductions fall."""

    name: str
    title: str
    version: str
    source: str
    max_runs: int | None = setting(
        3,
        Count(1, 100, 5, times),
        N_("Run it at most"),
        Topic.RUNS,
        lambda rules, _money: (
            _("It may be run {times} at most.").format(times=times(rules.max_runs))
            if rules.max_runs
            else _("It may be run as many times as the deck allows.")
        ),
    )
    max_players: int | None = setting(
        None,
        Count(2, MOST_SEATS, MOST_SEATS),
        N_("Live hands at most"),
        Topic.PLAYERS,
        lambda rules, _money: (
            _("Up to {most} live hands.").format(most=rules.max_players)
            if rules.max_players
            else _("Any number of live hands.")
        ),
    )
    min_pot: Cents = setting(0, Amount(), N_("Smallest pot"), Topic.POT_SIZE, _min_pot_in_words)
    streets: tuple[Street, ...] = setting(
        _BEFORE_THE_RIVER,
        Several(Street, lambda street: street.when, _BEFORE_THE_RIVER),
        N_("Streets"),
        Topic.STREETS,
        lambda rules, _money: (
            _("For an all-in {streets}.").format(streets=listed(each.when for each in rules.streets))
            if rules.streets
            else _("On no street.")
        ),
    )
    games: tuple[Offer, ...] = setting(
        (Offer(),),
        ListOf(Offer, N_("Kind"), or_any=True),
        N_("It is offered in this many kinds of game"),
        Topic.GAMES,
        lambda rules, money: (
            sentence("; ".join(offer.says(money) for offer in rules.games)) + "."
            if rules.games
            else _("It is offered in no game.")
        ),
    )
    side_pots_alone: SidePotsAlone = setting(
        SidePotsAlone.FLOOR,
        OneOf(SidePotsAlone, SidePotsAlone.label),
        N_("A side pot by itself"),
        Topic.SIDE_POTS,
        lambda rules, _money: rules.side_pots_alone.says(),
    )
    main_follows_side: bool = setting(
        False,
        YesNo(),
        N_("If the short stack loses, the main pot is run too"),
        Topic.SIDE_POTS,
        lambda rules, _money: (
            _("If the short stack loses the first board, the main pot is run again too.")
            if rules.main_follows_side and rules.side_pots_alone is not SidePotsAlone.REFUSE
            else ""
        ),
    )
    spare_chips: SpareChips = setting(
        SpareChips.SPREAD,
        OneOf(SpareChips, SpareChips.label),
        N_("Odd chips between boards"),
        Topic.BOARD_CHIP,
        lambda rules, _money: rules.spare_chips.says(),
    )
    tie_chips: TieChips = setting(
        TieChips.EACH_BOARD,
        OneOf(TieChips, TieChips.label),
        N_("Odd chips in a tie"),
        Topic.TIE_CHIP,
        lambda rules, _money: rules.tie_chips.says(),
    )
    deduct_from: DeductFrom = setting(
        DeductFrom.MAIN_FIRST,
        OneOf(DeductFrom, DeductFrom.label),
        N_("Deductions come off"),
        Topic.DEDUCTIONS,
        lambda rules, _money: rules.deduct_from.says(),
    )
    rake: Rake = setting(Rake(), Group(Rake), N_("Rake"), None, lambda rules, money: rules.rake.says(money))
    jackpot: Jackpot = setting(
        Jackpot(), Group(Jackpot), N_("Jackpot"), None, lambda rules, money: rules.jackpot.says(money)
    )
    run_fee: Cents | str = setting(
        0,
        Amount(or_word=RAKE_AGAIN, word_means=N_("The rake again")),
        N_("Fee for each extra run"),
        None,
        _run_fee_in_words,
    )
    min_pot_big_blinds: int = setting(
        0,
        Number(0, 100_000),
        N_("Smallest pot, in big blinds"),
        Topic.POT_SIZE,
        lambda rules, _money: (
            _("The pots must come to {count} big blinds or more.").format(count=rules.min_pot_big_blinds)
            if rules.min_pot_big_blinds
            else ""
        ),
    )
    double_board_runs: int | None = setting(
        1, Count(1, 100, 3, times), N_("Run a double board at most"), Topic.RUNS, _double_board_runs_in_words
    )
    deal_last_card: bool = setting(
        True,
        YesNo(),
        N_("The last card of the stub may be dealt"),
        Topic.STUB,
        lambda rules, _money: "" if rules.deal_last_card else _("The last card of the stub is never dealt."),
    )
    trips_beat_straight: bool = setting(
        False,
        YesNo(),
        N_("In short deck, three of a kind beats a straight"),
        None,
        lambda rules, _money: (
            _("In short deck, three of a kind beats a straight.") if rules.trips_beat_straight else ""
        ),
    )
    unit: Cents | None = setting(
        None,
        Amount(N_("The table's own")),
        N_("Smallest chip"),
        None,
        lambda rules, money: (
            _("Pots are split down to {chip} chips.").format(chip=money(rules.unit)) if rules.unit else ""
        ),
    )
    by_game: tuple[GameRules, ...] = setting(
        (), ListOf(GameRules, N_("Exception")), N_("Games and stakes with other settings")
    )
    one_burn: tuple[OneBurn, ...] = setting((), ListOf(OneBurn, N_("Case")), N_("Cases with one burn for each board"))
    remedies: tuple[Remedy, ...] = setting((), ListOf(Remedy, N_("Remedy")), N_("The room's own remedies"))
    own_rules: tuple[OwnRule, ...] = setting((), ListOf(OwnRule, N_("Rule")), N_("The room's other rules"))
    currency: str = setting("", Text(), N_("Currency on the placard"))
    starts: datetime | None = setting(None, Moment(N_("As soon as it is saved")), N_("This version starts"))
    book: Mapping[Topic, Rule] = field(default_factory=dict)
    count: Counting = setting(
        Counting.OPTIONAL,
        OneOf(Counting, Counting.label),
        N_("Counting the pot"),
        Topic.POT_SIZE,
        lambda rules, _money: rules.count.says(),
    )
    # Those of `house.toml`, for whatever `remedies` leaves out. They are not stored with each hand.
    house_remedies: tuple[Remedy, ...] = field(default=(), compare=False, repr=False)

    def cite(self, topic: Topic) -> str:
        return self.book[topic].cite

    def remedy(self, kind: IncidentKind, street: Street | None = None) -> Remedy:
        """The room's remedy for an incident, with the house's for whatever it leaves out."""
        room, house = _closest(self.remedies, kind, street), _closest(self.house_remedies, kind, street)
        # The room's words must not be passed off under the house's number.
        cite = room.cite or (f"{self.title}: {kind.replace('-', ' ')}" if room.text else house.cite)
        floor = house.floor if room.floor is None else room.floor
        return Remedy(kind, cite, room.text or house.text, floor, room.street)

    def changed_by(self, special: GameRules) -> "RuleSet":
        """These rules with the settings for certain games. A changed setting loses its old rule's number."""
        changes: dict[str, Any] = {key: value for key, value in special.settings if value != getattr(self, key)}
        topics = {each.topic for each in settings_of(self) if each.topic and each.key in changes}
        cites = {topic: Rule(special.cite) if special.cite else unnumbered_rule(self.title, topic) for topic in topics}
        return replace(self, **changes, book={**self.book, **cites})

    def __hash__(self) -> int:
        return hash((self.name, self.version))


def settings_by_game() -> dict[str, Setting]:
    """The settings that `by_game` can give other values."""
    whole_room = ("games", "by_game", "one_burn", "remedies", "own_rules", "currency", "starts")
    return {each.key: each for each in settings_of(RuleSet) if each.key not in whole_room}


def version_in_force(versions: Sequence[RuleSet], now: datetime) -> RuleSet | None:
    return next((rules for rules in reversed(versions) if (rules.starts or now) <= now), None)


def versions_waiting(versions: Sequence[RuleSet], now: datetime) -> list[RuleSet]:
    """The versions that will come into force. One that a later version overtakes never does."""
    return [
        rules
        for place, rules in enumerate(versions, 1)
        if rules.starts and rules.starts > now and not version_in_force(versions[place:], rules.starts)
    ]
