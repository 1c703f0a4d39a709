"""What becomes of a hand's chips after the push: which are held and for whom, and which are owed."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from runtwice.books import payloads
from runtwice.books.debts import HOUSE, Debt, DebtState, stored_amounts
from runtwice.books.entry import Entry
from runtwice.books.payloads import DisputeStage
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.result import StoredResult
from runtwice.formats.stored.values import cents, optional_cents

_MOVES = payloads.Reversal, payloads.DisputeAdvanced, payloads.Released, payloads.DebtMarked


class HeldChips(NamedTuple):
    """Chips in a supervisor's keeping."""

    dispute: str
    amount: Cents
    seat: int | None  # whose they are as the hand stands, which may be the house. None until the hand is paid
    pot: int | None = None
    traced: bool = True  # it is known where they came from. If not, they are whichever turn out to be in dispute


class Release(NamedTuple):
    """Held chips that were handed over, by a release, a ruling or a smaller hold."""

    entry: Entry
    dispute: str
    to: dict[int | None, Cents]  # None: back to a pot that is still to be pushed
    after_void: bool
    left: Cents  # still held for the dispute


class DebtPayment(NamedTuple):
    """Chips that were handed over for a debt, by its debtor or by the house."""

    entry: Entry  # that marked the debt, or the correction, if it was paid there and then
    correction: str
    number: int  # of the debt on its correction, from 1
    state: DebtState
    before: Debt
    after: Debt
    taken_back: bool = False

    @property
    def amount(self) -> Cents:
        return self.after.part(self.state) - self.before.part(self.state)


def by_seat(held: Iterable[HeldChips]) -> dict[int | None, Cents]:
    """How much is held for each seat. What is nobody's yet is under None."""
    amounts: Counter[int | None] = Counter()
    for each in held:
        amounts[each.seat] += each.amount
    return {seat: amount for seat, amount in amounts.items() if amount}


def is_move(entry: Entry) -> bool:
    """Whether it is of a kind that holds, hands over or reassigns chips."""
    return isinstance(entry.payload, _MOVES)


def as_written_after(earlier: Iterable[Entry], new: Entry) -> Entry:
    """A new entry, which lists the earlier moves if it is a move or a review."""
    if is_move(new) or isinstance(new.payload, payloads.Review):
        return replace(new, follows=tuple(each.id for each in earlier if is_move(each)))
    return new


def missed(entry: Entry, earlier: Entry) -> bool:
    """Whether an entry was written unaware of an earlier move. Version 0.2.0 listed none, and saw only its own."""
    if entry.follows is None:
        return earlier.follows is not None and is_move(earlier)
    return is_move(earlier) and earlier.id not in entry.follows


class Custody:
    """A hand's holds and debts, from its entries in order. Only the payments in `lineage` say whose chips are.

    A supervisor who had missed another station's move still did what their own screen said. So `views` has, by the id
    of each such entry, the custody that its writer then had, and what it did there is done here.
    """

    def __init__(self, entries: Iterable[Entry], lineage: Container[str], views: "Mapping[str, Custody]") -> None:
        self.held: list[HeldChips] = []
        self.releases: list[Release] = []
        self.payments: list[DebtPayment] = []
        self.debts_by_entry: dict[str, tuple[Debt, ...]] = {}
        self.overlap = False  # a debt was worked out as if nothing were held, and nobody has reviewed that
        self._standing = ""  # the id of the payment that stands
        self._result: StoredResult | None = None
        self._last_hold: Counter[int | None] = Counter()  # whose chips it took
        self._reassigned: Counter[int] = Counter()  # how much more is held for each seat than was taken from it
        self._assumed: Counter[int] = Counter()  # the same, as the payment that stands had it
        for entry in entries:
            view = views.get(entry.id)
            match said := entry.payload:
                case payloads.Settled() | payloads.Counted() | payloads.Correction() | payloads.Void():
                    if isinstance(said, payloads.Correction):
                        self.debts_by_entry[entry.id] = tuple(debt.read() for debt in said.debts)
                        for number, debt in enumerate(self.debts_by_entry[entry.id], 1):
                            self._note_payment(entry, entry.id, number, debt.marked(DebtState.OUTSTANDING), debt)
                    if entry.id in lineage:
                        self._pay(entry, said)
                        self._assumed = (view or self)._reassigned.copy()
                case payloads.NoHand():
                    self._standing = self._standing or entry.id  # like a void, it has no winners
                case payloads.DisputeAdvanced() | payloads.Released() if view:
                    self._do_as(view, entry, said)
                case payloads.DisputeAdvanced():
                    self._advance(entry, said)
                case payloads.Released():
                    self._release(entry, said.dispute, stored_amounts(said.to))
                case payloads.DebtMarked():
                    self._mark(entry, said)
                case payloads.Review():
                    self.overlap = False

    @classmethod
    def once_pushed(cls, held: Iterable[HeldChips], result: StoredResult) -> list[HeldChips]:
        """Whose these chips will be, if the hand is recorded with this result."""
        custody = cls((), (), {})
        custody.held, custody._result = list(held), result
        custody._push()
        return custody.held

    @property
    def debts(self) -> tuple[Debt, ...]:
        """The debts of the correction that stands, which take in whatever earlier ones left outstanding."""
        return self.debts_by_entry.get(self._standing, ())

    @property
    def unforeseen(self) -> Counter[int]:
        """How much more went to each seat, or is held for it, than the payment that stands supposed."""
        more = self._reassigned.copy()
        more.subtract(self._assumed)
        return more

    @property
    def every_debt(self) -> list[Debt]:
        return [debt for debts in self.debts_by_entry.values() for debt in debts]

    def held_in(self, dispute: str) -> list[HeldChips]:
        return [each for each in self.held if each.dispute == dispute]

    def release_since(self, earlier: Iterable[Entry]) -> Release | None:
        """The last release of held chips, unless it is among the `earlier` entries."""
        if self.releases and self.releases[-1].entry.id not in {entry.id for entry in earlier}:
            return self.releases[-1]
        return None

    def with_seat(self, seat: int) -> Cents:
        """The winnings that a seat has in front of it: those that are neither held nor still owed to it."""
        return self._not_held(seat) - self._owed_to(seat)

    def _owed_to(self, seat: int) -> Cents:
        return sum(debt.outstanding for debt in self.debts if debt.creditor == seat)

    def at_the_table(self, seat: int) -> Cents:
        """A seat's winnings that are on the table, in front of any seat: neither held nor owed by the house."""
        from_the_house = (debt for debt in self.debts if (debt.debtor, debt.creditor) == (HOUSE, seat))
        return self._not_held(seat) - sum(debt.outstanding for debt in from_the_house)

    def _not_held(self, seat: int) -> Cents:
        won = sum(cents(each.won) for each in self._result.seats if each.seat == seat) if self._result else 0
        return won - by_seat(self.held).get(seat, 0)

    @property
    def held_and_owed(self) -> dict[int, Cents]:
        """By seat: chips that are held for it, and that it is also said to be owed."""
        held = by_seat(self.held)
        both = {seat: min(held[seat], self._owed_to(seat), -self.with_seat(seat)) for seat in held if seat}
        return {seat: amount for seat, amount in both.items() if amount > 0}

    @property
    def _counts_chips_twice(self) -> bool:
        """Whether the same chips are both held for a seat and owed to it. Its uncalled bet may rightly be owed."""
        returned = {each.seat: cents(each.returned) for each in self._result.seats} if self._result else {}
        return any(-self.with_seat(seat) > returned.get(seat, 0) for seat in self.held_and_owed)

    def _do_as(self, view: "Custody", entry: Entry, said: payloads.DisputeAdvanced | payloads.Released) -> None:
        if view.releases and (release := view.releases[-1]).entry.id == entry.id:
            for seat, amount in release.to.items():
                if seat is not None:
                    self._give_back(view, said.dispute, seat, amount)
            self._give(entry, said.dispute, release.to.items())
        elif isinstance(said, payloads.DisputeAdvanced) and said.stage is DisputeStage.HELD:
            # Both stations may have entered the same hold, so it comes to no more than this one says.
            most = cents(said.held or "0") - sum(each.amount for each in self.held_in(said.dispute))
            for seat, amount in view._last_hold.items():
                if (part := min(amount, most)) > 0:
                    self.held.append(view.held[-1]._replace(amount=part, seat=seat))
                    most -= part
            self._assign()

    def _give_back(self, view: "Custody", dispute: str, seat: int, amount: Cents) -> None:
        """Makes these chips the seat's, as far as only a correction that one side missed had made them another's."""
        for other in sorted({*self._reassigned, *view._reassigned}):
            lacking = amount - by_seat(self.held_in(dispute)).get(seat, 0)
            owed, spare = (view._reassigned[each] - self._reassigned[each] for each in (seat, other))
            for chips in self._take(dispute, max(0, min(lacking, owed, -spare)), other):
                self.held.append(chips._replace(seat=seat))
                self._reassigned.update({seat: chips.amount, other: -chips.amount})

    def _pay(self, entry: Entry, paid: payloads.MoneyPayload) -> None:
        self._standing, self._result, self.overlap = entry.id, paid.result, False
        if isinstance(paid, payloads.Correction):
            told = paid.held_for or {}
            for dispute in {*told, *(each.dispute for each in self.held if each.seat is not None)}:
                if dispute in told:
                    self._reassign(dispute, stored_amounts(told[dispute]))
                elif paid.debts:
                    self.overlap = True
        self._push()

    def _push(self) -> None:
        """Gives chips that were held before the push to the winners, who were pushed that much less."""
        self.held = [each._replace(traced=True) if each.seat is None else each for each in self.held]
        self._assign()

    def _reassign(self, dispute: str, held_for: Mapping[int, Cents]) -> None:
        old = [each for each in self.held_in(dispute) if each.seat is not None]
        if sum(each.amount for each in old) != sum(held_for.values()):
            self.overlap = True  # the hold was changed at another station meanwhile
            return
        traced = all(each.traced for each in old)
        self._reassigned.update(held_for)
        self._reassigned.subtract({seat: amount for seat, amount in by_seat(old).items() if seat is not None})
        self.held = [each for each in self.held if each not in old]
        self.held += [HeldChips(dispute, amount, seat, None, traced) for seat, amount in held_for.items()]

    def _advance(self, entry: Entry, step: payloads.DisputeAdvanced) -> None:
        so_far = sum(each.amount for each in self.held_in(step.dispute))
        if step.stage is DisputeStage.HELD:
            more = cents(step.held or "0") - so_far
        else:
            more = 0 if step.keeps_held or step.stage is DisputeStage.APPEALED else -so_far
        self._last_hold = Counter()
        if more > 0:
            before = Counter(by_seat(self.held))
            self.held.append(HeldChips(step.dispute, more, step.seat, step.pot, bool(step.seat or step.pot)))
            self._assign()
            self._last_hold = Counter(by_seat(self.held)) - before
            self.overlap = self.overlap or self._counts_chips_twice
        elif more < 0:
            self._hand_over(entry, step.dispute, by_seat(self._take(step.dispute, -more)))

    def _release(self, entry: Entry, dispute: str, to: Mapping[int, Cents]) -> None:
        if to:
            return self._give(entry, dispute, to.items())
        # They go back to the pot. If another station has pushed that meanwhile, they go to its winners.
        own = self.held_in(dispute)
        chips = [each for each in own if each.seat is None] or (own if entry.follows is not None else [])
        self.held = [each for each in self.held if each not in chips]
        return self._hand_over(entry, dispute, by_seat(chips))

    def _give(self, entry: Entry, dispute: str, to: Iterable[tuple[int | None, Cents]]) -> None:
        """Hands over no more than is held, though two stations that were apart may each have released it."""
        taken = {seat: self._take(dispute, amount, None if self._is_void else seat) for seat, amount in to}
        self._hand_over(entry, dispute, {seat: sum(each.amount for each in some) for seat, some in taken.items()})

    def _hand_over(self, entry: Entry, dispute: str, to: Mapping[int | None, Cents]) -> None:
        if given := {seat: amount for seat, amount in to.items() if amount}:
            left = sum(each.amount for each in self.held_in(dispute))
            self.releases.append(Release(entry, dispute, given, self._is_void, left))

    @property
    def _is_void(self) -> bool:
        return bool(self._standing) and self._result is None

    def _take(self, dispute: str, amount: Cents, seat: int | None = None) -> list[HeldChips]:
        """Takes chips out of a dispute's hold, the latest first. With a `seat`, it takes only that seat's."""
        taken = []
        for place, each in reversed(list(enumerate(self.held))):
            if each.dispute == dispute and seat in (None, each.seat) and (part := min(amount, each.amount)):
                taken.append(each._replace(amount=part))
                self.held[place], amount = each._replace(amount=each.amount - part), amount - part
        self.held = [each for each in self.held if each.amount]
        return taken

    def _assign(self) -> None:
        """Decides whose the held chips are: the winners', from the last board back, and of a named pot first."""
        pots = self._result.pots if self._result else ()
        latest = [award for pot in reversed(pots) for award in reversed(pot.awards)]
        in_turn = self.with_seat, self.at_the_table, self._not_held  # what a seat has, before what it is only owed
        for chips in [each for each in self.held if each.seat is None and latest]:
            self.held.remove(chips)
            left, own = chips.amount, [each for pot in pots if pot.pot == chips.pot for each in reversed(pot.awards)]
            for awards, within in ((own, self.at_the_table), *((latest, each) for each in in_turn)):
                for award in awards:
                    if (part := min(left, cents(award.amount), within(award.seat))) > 0:
                        self.held.append(chips._replace(amount=part, seat=award.seat))
                        left -= part
            if left:
                self.held.append(chips._replace(amount=left))
        if latest and not any(self.at_the_table(award.seat) > 0 for award in latest):
            self.held = [each._replace(traced=True) for each in self.held]  # all is held, so each seat's own are

    def _mark(self, entry: Entry, marked: payloads.DebtMarked) -> None:
        if marked.correction not in self.debts_by_entry:
            return  # it has not synced yet
        debts = list(self.debts_by_entry[marked.correction])
        if marked.debt > len(debts):
            raise RunTwiceError("bad-entry", "It marks a debt that its correction does not have.", entry.place)
        before = debts[marked.debt - 1]
        debts[marked.debt - 1] = after = before.marked(marked.state, optional_cents(marked.amount))
        self.debts_by_entry[marked.correction] = tuple(debts)
        self._note_payment(entry, marked.correction, marked.debt, before, after)

    def _note_payment(self, entry: Entry, correction: str, number: int, before: Debt, after: Debt) -> None:
        """An earlier payment is taken back if the debt no longer has as much paid in that way as it then had."""
        for place, each in enumerate(self.payments):
            is_its_own = (each.correction, each.number) == (correction, number)
            if is_its_own and after.part(each.state) < each.after.part(each.state):
                self.payments[place] = each._replace(taken_back=True)
        for state in (DebtState.COLLECTED, DebtState.PAID_BY_HOUSE):
            is_the_house_paying_itself = state is DebtState.PAID_BY_HOUSE and after.creditor == HOUSE
            if after.part(state) > before.part(state) and not is_the_house_paying_itself:
                self.payments.append(DebtPayment(entry, correction, number, state, before, after))


def met_from_held(debts: Iterable[Debt], held: Iterable[HeldChips]) -> tuple[list[Debt], list[HeldChips], Counter[int]]:
    """Nobody owes chips that a supervisor holds: they are held for the creditor instead.

    Returns the debts that are left, whose the held chips now are, and what this adds to each party's push.
    """
    left, chips, moved = list(debts), list(held), Counter[int]()
    for own_chips in (True, False):
        for number, debt in enumerate(left):
            for place, each in enumerate(chips[:]):
                fits = each.seat == debt.debtor if own_chips else _may_be_the_debtors(each, debt)
                if fits and (part := min(debt.amount, each.amount)):
                    chips[place] = each._replace(amount=each.amount - part)
                    chips.append(each._replace(amount=part, seat=debt.creditor, traced=True))
                    moved.update({debt.debtor: -part, debt.creditor: part})
                    left[number] = debt = Debt(debt.debtor, debt.creditor, debt.amount - part)
    return [debt for debt in left if debt.amount], [each for each in chips if each.amount], moved


def _may_be_the_debtors(chips: HeldChips, debt: Debt) -> bool:
    return not chips.traced and chips.seat is not None and debt.debtor != HOUSE
