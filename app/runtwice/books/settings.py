"""The room's settings, and the gaming day that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from runtwice.books.clock import FIRST_BUILT
from runtwice.books.payloads import SettingsChange, StoredShift, StoredVariant, TablePlanned
from runtwice.books.staff import Person, Role, same_name
from runtwice.core.games import Kind
from runtwice.core.hand import Hand
from runtwice.core.money import Cents, decimal
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.table_file import USUAL_SEATS, TableSetup, Variant, with_variant
from runtwice.formats.stored.values import cents, optional_cents, optional_decimal

CONTROLS: dict[str, Any] = {"second_over": None, "independent_review": False}  # each with its value when it is off
DEADLINES = "acknowledge_within", "report_within", "decide_within"


class Shift(NamedTuple):
    """One of the room's shifts. It lasts until the next starts, or the gaming day ends."""

    name: str
    starts: time


class WorkedShift(NamedTuple):
    """A shift on one gaming day."""

    day: date
    name: str  # empty where the whole day is one shift
    starts: datetime
    ends: datetime


@dataclass(frozen=True, slots=True)
class Settings:
    """What a manager sets for the whole room."""

    room: str = ""
    time_zone: str = ""  # an IANA name. A ledger always has one, so it is empty only where there is no ledger
    day_starts: time = time(6)
    dispute_threshold: Cents = 500_00  # a dispute of at least this is to be reported
    lock_after: int = 120  # idle seconds before the floor view locks
    shifts: tuple[Shift, ...] = ()
    second_over: Cents | None = 500_00  # a correction, a house payment or a write-off over this needs a second person
    independent_review: bool = True  # nobody reviews their own ruling, or hears a dispute over it
    video_days: int = 7  # how long the cameras keep their video
    check_page: str = ""  # the address of the room's web page that checks its paper
    appeal_to: str = ""  # where a patron may go next, in the room's words for the letter
    acknowledge_within: int | None = None  # minutes from a complaint. None: the room has set no deadline
    report_within: int | None = None
    decide_within: int | None = None
    chosen: frozenset[str] = field(default=frozenset(), compare=False)  # the `CONTROLS` that a manager has set

    def as_they_bind(self, name: str, staff: Sequence[Person]) -> "Settings":
        """The settings for this person: the controls are off if the staff has nobody else to sign.

        With no staff at all, a control binds only if it was set on purpose, and it then goes by names alone.
        """
        if not staff:
            return replace(self, **{key: off for key, off in CONTROLS.items() if key not in self.chosen})
        if any(each.role.covers(Role.DEALER) and not same_name(each.name, name) for each in staff):
            return self
        return replace(self, **CONTROLS)

    def needs_second(self, amount: Cents) -> bool:
        return self.second_over is not None and amount > self.second_over

    def local(self, moment: datetime) -> datetime:
        try:
            return moment.astimezone(self._zone)
        except OSError:
            return moment.astimezone(_usual_offset())

    def on_the_clock(self, wall_time: datetime) -> datetime:
        """The moment at which the room's clocks show this. Of an hour that comes twice, the first."""
        try:
            return (wall_time if wall_time.tzinfo else wall_time.replace(tzinfo=self._zone)).astimezone(UTC)
        except OSError:
            return wall_time.replace(tzinfo=_usual_offset()).astimezone(UTC)

    def gaming_day(self, day: date) -> tuple[datetime, datetime]:
        """When this gaming day starts and ends, which is 23 or 25 hours apart across a clock change."""
        return self._start_of(day), self._start_of(day + timedelta(days=1))

    def day_of(self, moment: datetime) -> date:
        day = self.local(moment).date()
        return day if moment >= self._start_of(day) else day - timedelta(days=1)

    def shifts_on(self, day: date) -> list[WorkedShift]:
        """The shifts of a gaming day. One that spans the day's start is cut in two, so none is in two days."""
        first, last = self.gaming_day(day)
        ordered = sorted(self.shifts, key=lambda shift: (shift.starts < self.day_starts, shift.starts))
        names = {first: ordered[-1].name if ordered else ""}
        for name, starts in ordered:
            start = self.on_the_clock(datetime.combine(day + timedelta(days=starts < self.day_starts), starts))
            names[max(first, start)] = name  # an hour that the clocks skip may put it out of order
        starts_and_ends = pairwise([*sorted(start for start in names if start < last), last])
        return [WorkedShift(day, names[start], start, end) for start, end in starts_and_ends]

    def shift_at(self, moment: datetime) -> WorkedShift:
        return next(shift for shift in self.shifts_on(self.day_of(moment)) if moment < shift.ends)

    def _start_of(self, day: date) -> datetime:
        return self.on_the_clock(datetime.combine(day, self.day_starts))

    @property
    def _zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None


def _usual_offset() -> tzinfo | None:
    """Stands in for the local zone around 1970, where a dead clock starts and Windows knows no local time."""
    return FIRST_BUILT.astimezone().tzinfo


@dataclass(frozen=True, slots=True)
class LedgerInfo:
    """What every sheet and export says of the ledger that it comes from."""

    settings: Settings
    sample: bool = False  # `runtwice demo` made it
    own_zone: str = ""  # the time zone that holds where its settings name none
    logo: bytes = b""  # as PNG. These two are read only for printing
    fingerprint: str = ""


def write_settings(settings: Settings) -> SettingsChange:
    """The settings as an entry. A control that nobody has set is left out, and so follows the default."""
    chosen = {key for key in CONTROLS if key in settings.chosen or getattr(settings, key) != getattr(Settings(), key)}
    return SettingsChange(
        room=settings.room,
        time_zone=settings.time_zone,
        day_starts=settings.day_starts.isoformat("minutes"),
        dispute_threshold=decimal(settings.dispute_threshold),
        lock_after=settings.lock_after,
        shifts=tuple(StoredShift(name, starts.isoformat("minutes")) for name, starts in settings.shifts),
        second_over=optional_decimal(settings.second_over) if "second_over" in chosen else None,
        independent_review=settings.independent_review and "independent_review" in chosen,
        video_days=settings.video_days,
        check_page=settings.check_page,
        appeal_to=settings.appeal_to,
        acknowledge_within=settings.acknowledge_within,
        report_within=settings.report_within,
        decide_within=settings.decide_within,
        turned_off=tuple(key for key, off in CONTROLS.items() if getattr(settings, key) is off),
    )


def stored_settings(changes: Sequence[SettingsChange], own_zone: str) -> Settings:
    """The settings after these changes. A control that was once set and is then left out is off."""
    if not changes:
        return Settings(time_zone=own_zone)
    saved = changes[-1]
    chosen = {key for key in CONTROLS for each in changes if getattr(each, key) or key in each.turned_off}
    controls: dict[str, Any] = {
        "second_over": optional_cents(saved.second_over),
        "independent_review": saved.independent_review,
    }
    return Settings(
        room=saved.room,
        time_zone=saved.time_zone or own_zone,
        day_starts=time.fromisoformat(saved.day_starts),
        dispute_threshold=cents(saved.dispute_threshold),
        lock_after=saved.lock_after,
        shifts=tuple(Shift(each.name, time.fromisoformat(each.starts)) for each in saved.shifts),
        video_days=saved.video_days,
        check_page=saved.check_page,
        appeal_to=saved.appeal_to,
        acknowledge_within=saved.acknowledge_within,
        report_within=saved.report_within,
        decide_within=saved.decide_within,
        chosen=frozenset(chosen),
        **{key: controls[key] for key in chosen},
    )


def is_zone(name: str) -> bool:
    try:
        return bool(ZoneInfo(name))
    except (LookupError, ValueError, OSError):
        return False


@dataclass(frozen=True, slots=True)
class TablePlan:
    """What a table is to be called and to play. More than one game is a rotation."""

    name: str
    games: tuple[Variant, ...]
    rules: str  # by name, so that the table follows its later versions
    seats: int = USUAL_SEATS
    currency: str = "$"
    unit: Cents | None = None
    kind: Kind = Kind.CASH
    time_raked: bool = False

    def setup_under(self, rules: RuleSet) -> TableSetup:
        """The table as this plan sets it up, on its first game."""
        hand = Hand(rules=rules, table=self.name, currency=self.currency, kind=self.kind, time_raked=self.time_raked)
        return with_variant(TableSetup(replace(hand, unit=self.unit or hand.unit), self.seats), self.games[0])


def write_plan(table: str, plan: TablePlan) -> TablePlanned:
    games = tuple(
        StoredVariant(each.game, each.limit, tuple(map(decimal, each.blinds)), *each.layout.as_keys)
        for each in plan.games
    )
    unit, tournament = optional_decimal(plan.unit), plan.kind is Kind.TOURNAMENT
    return TablePlanned(
        table, plan.name, games, plan.rules, plan.seats, plan.currency, unit, tournament, plan.time_raked
    )


def stored_plan(saved: TablePlanned) -> TablePlan:
    games = tuple(Variant(each.game, each.limit, tuple(map(cents, each.blinds)), each.layout) for each in saved.games)
    unit, kind = optional_cents(saved.unit), Kind.TOURNAMENT if saved.tournament else Kind.CASH
    return TablePlan(saved.name, games, saved.rules, saved.seats, saved.currency, unit, kind, saved.time_raked)
