"""The one word that people read for each thing, and moments and periods on the room's clock."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from runtwice.books.debts import HOUSE, DebtState
from runtwice.books.staff import ApprovalProof, Role
from runtwice.core.games import Street
from runtwice.core.hand import DeductionKind, Hand, Seat
from runtwice.core.language import _, listed, sentence
from runtwice.core.money import Cents, spoken
from runtwice.core.result import Half
from runtwice.core.rule_set import RuleSet
from runtwice.output.text import one_line

if TYPE_CHECKING:  # `settle` uses this module, and must start without loading the entries
    from runtwice.books.payloads import DisputeStage
    from runtwice.books.record import Concern, Status
    from runtwice.books.settings import Settings


def dotted(*parts: str) -> str:
    return one_line(" · ".join(filter(None, parts)))


def some_of(things: Sequence[object], most: int) -> str:
    """Lists the first few things, and counts the rest."""
    if len(things) <= most:
        return listed(things)
    return listed([*things[:most], _("{count:,} more").format(count=len(things) - most)])


def counted_amount(amount: Cents | None, currency: str) -> str:
    """An amount in words. None is one that nobody counted, and is never shown as 0."""
    return _("Not counted") if amount is None else spoken(amount, currency)


def seat_label(seat: int) -> str:
    return _("Seat {seat}").format(seat=seat)


def seat_name(hand: Hand, number: int) -> str:
    """`Seat 3 · Player C`. The seat may be one that a correction took out of the hand."""
    return dotted(seat_label(number), next((seat.name for seat in hand.seats if seat.seat == number), ""))


def seat_state(seat: Seat) -> str:
    if seat.folded or seat.mucked:
        return _("Folded") if seat.folded else _("Mucked")
    return _("All-in") if seat.all_in else _("Has chips")


def board_name(run: int) -> str:
    return _("Board {run}").format(run=run)


def runs_of_each_board(hand: Hand) -> int:
    """How often each board was dealt, which is more than once only for a double board that is run again."""
    return hand.runs_of_each_board(len(hand.runs)) if hand.several_boards else 1


def run_in_words(hand: Hand, run: int) -> str:
    """`board 2`, or for a double board that is run again, `board 1, run 2`."""
    if (each := runs_of_each_board(hand)) == 1:
        return _("board {run}").format(run=run)
    return _("board {board}, run {run}").format(board=(run - 1) // each + 1, run=(run - 1) % each + 1)


def run_name(hand: Hand, run: int) -> str:
    return sentence(run_in_words(hand, run))


def run_number(hand: Hand, run: int) -> str:
    """A run's number, as it stands in a column that is headed `Board`."""
    return run_name(hand, run) if runs_of_each_board(hand) > 1 else str(run)


def half_name(half: Half) -> str:
    return _("high") if half is Half.HIGH else _("low")


def street_name(street: Street) -> str:
    names = {Street.PREFLOP: _("Preflop"), Street.FLOP: _("Flop"), Street.TURN: _("Turn"), Street.RIVER: _("River")}
    return names[street]


def deduction_name(kind: DeductionKind) -> str:
    return {
        DeductionKind.RAKE: _("rake"),
        DeductionKind.JACKPOT: _("jackpot"),
        DeductionKind.TIME: _("time"),
        DeductionKind.RUN_FEE: _("run fee"),
    }[kind]


def edition(rules: RuleSet) -> str:
    return _("{title}, version {version}").format(title=rules.title, version=rules.version)


def status_name(status: "Status") -> str:
    from runtwice.books.record import Status

    return {
        Status.AGREED: _("Agreed"),
        Status.UNCOUNTED: _("Uncounted"),
        Status.FLOOR_CALL: _("Floor call"),
        Status.PARKED: _("Parked, unpaid"),
        Status.ABANDONED: _("Abandoned"),
        Status.NO_HAND: _("No hand"),
        Status.SETTLED: _("Settled"),
        Status.CORRECTED: _("Corrected"),
        Status.VOID: _("Void"),
    }[status]


def concern_name(concern: "Concern") -> str:
    from runtwice.books.record import Concern, Status

    return {
        Concern.FLOOR_CALL: status_name(Status.FLOOR_CALL),
        Concern.PARKED: status_name(Status.PARKED),
        Concern.CONFLICT: _("Conflict"),
        Concern.TWO_PLACES: _("Moved in two places"),
        Concern.HELD: _("Pot held"),
        Concern.OPEN_DISPUTE: _("Open dispute"),
        Concern.UNREPORTED: _("Not reported"),
        Concern.FLAGGED: _("Flagged"),
        Concern.OVERRIDE: _("Override to review"),
        Concern.HOUSE_MONEY: _("House money to review"),
        Concern.OVERLAP: _("Debt on held chips"),
        Concern.DEBT: _("Debt outstanding"),
        Concern.UNFINISHED: _("Agreed, not finished"),
    }[concern]


def stage_name(stage: "DisputeStage") -> str:
    from runtwice.books.payloads import DisputeStage

    return {
        DisputeStage.OPEN: _("Open"),
        DisputeStage.HELD: _("Pot held"),
        DisputeStage.RULED: _("Ruled"),
        DisputeStage.APPEALED: _("Appealed"),
        DisputeStage.FINAL: _("Final"),
    }[stage]


def debt_state_name(state: DebtState) -> str:
    return {
        DebtState.OUTSTANDING: _("outstanding"),
        DebtState.COLLECTED: _("collected"),
        DebtState.PAID_BY_HOUSE: _("paid by the house"),
        DebtState.WRITTEN_OFF: _("written off"),
    }[state]


def proof_name(proof: ApprovalProof) -> str:
    return _("given by PIN") if proof is ApprovalProof.PIN else _("unsigned: stated, with no PIN")


def role_name(role: Role) -> str:
    return {
        Role.AUDITOR: _("Auditor"),
        Role.DEALER: _("Dealer"),
        Role.SUPERVISOR: _("Supervisor"),
        Role.MANAGER: _("Manager"),
    }[role]


def sample_warning() -> str:
    return _("Sample ledger: these are not real hands.")


def no_manager_yet(is_in_a_room: bool) -> str:
    if is_in_a_room:
        return _("Nobody can sign until the room has a manager. Make one at the podium.")
    return _("Nobody can sign until this table has a manager. To make one, tap the table's name and save its set-up.")


def on_the_clock(settings: "Settings", moment: datetime, *, zone: bool = False) -> str:
    return settings.local(moment).strftime("%Y-%m-%d %H:%M %Z" if zone else "%Y-%m-%d %H:%M")


def lately(settings: "Settings", moment: datetime) -> str:
    """A moment on the room's clock, without its date if that is today."""
    then, now = map(settings.local, (moment, datetime.now(UTC)))
    return f"{then:%H:%M}" if then.date() == now.date() else on_the_clock(settings, moment)


def period_in_words(settings: "Settings", since: datetime | None, until: datetime | None, *, zone: bool = False) -> str:
    if since and until:
        words = _("From {since} to {until}")
    else:
        words = _("From {since}") if since else _("Up to {until}") if until else _("The whole ledger")
    start, end = (moment and on_the_clock(settings, moment, zone=zone) for moment in (since, until))
    return words.format(since=start, until=end)


def party_name(seat: int | None) -> str:
    """Names a seat, the house, or for None, a pot that is still to be pushed."""
    return "the pot" if seat is None else "the house" if seat == HOUSE else f"seat {seat}"
