"""Acting on a hand under the room's controls: a second signature, and no judging of one's own ruling."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from runtwice.books.controls import ANY_AMOUNT, under_review
from runtwice.books.payloads import Correction, HandPayload
from runtwice.books.proposal import refuse_to_pay_out
from runtwice.books.record import Concern, HandRecord
from runtwice.books.settings import Settings
from runtwice.books.staff import Role, Signer, Signing, same_name
from runtwice.core.language import sentence
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import hand_called
from runtwice.features.hands.recording import add_to, flag_all
from runtwice.features.staff.access import active_staff, require, signed_for
from runtwice.features.staff.settings import settings_in_force
from runtwice.ledger.store.database import Ledger, Transaction


class HandAction:
    """What one person does to one hand, in one transaction. `record` keeps up with what is added."""

    def __init__(self, tx: Transaction, by: Signer, hand: str, signing: Signing) -> None:
        self.tx, self.by, self._signing = tx, by, signing
        self.record = hand_called(tx, hand)

    def add(self, payload: HandPayload, supersedes: str | None = None) -> HandRecord:
        """A supervisor's entry takes the hand off the list for review, but never one that they may not review."""
        before, after = self.record, add_to(self.tx, self.record, payload, self.by.name, supersedes)
        pays_a_debt = isinstance(payload, Correction) and len(after.custody.payments) > len(before.custody.payments)
        if after.held < before.held or pays_a_debt:
            refuse_to_pay_out(after)
        cleared = {Concern.OVERRIDE, Concern.FLAGGED} & {*before.concerns} - {*after.concerns}
        if cleared and is_own_ruling(self.tx, self.by, under_review(before), Role.SUPERVISOR):
            after = flag_all(self.tx, after, [f"Another supervisor has yet to review the ruling of {self.by.name}."])
        self.record = after
        return after

    def second_if_over(self, second: Signer | None, what: str, amount: Cents, currency: str) -> str:
        """The second signer's name. It may be empty only if the amount is within the room's limit."""
        if second:
            return countersigned(self.tx, self.by, second, what, self._signing)
        if (settings := controls_on(self.tx, self.by.name)).needs_second(amount):
            limit, total = spoken(settings.second_over or 0, currency), spoken(amount, currency)
            size = "this pot was never counted" if amount == ANY_AMOUNT else f"this comes to {total}"
            message = f"{sentence(what)} over {limit} needs a second person, and {size}."
            raise RunTwiceError("second-needed", message, "second")
        return ""

    def refuse_own_ruling(self, rulers: Iterable[str], role: Role, action: str) -> None:
        if is_own_ruling(self.tx, self.by, rulers, role):
            raise RunTwiceError("own-ruling", f"{self.by.name} ruled on this hand, so another {role} must {action}.")


@contextmanager
def acting_on(ledger: Ledger, by: Signer, hand: str, signing: Signing) -> Iterator[HandAction]:
    """Opens a transaction, refuses whoever may not sign, and looks the hand up by its id or number."""
    with signed_for(ledger, by, signing) as tx:
        yield HandAction(tx, by, hand, signing)


def countersigned(tx: Transaction, by: Signer, second: Signer, what: str, signing: Signing) -> str:
    """Checks the second signer of `what`, such as "a void", and returns their name."""
    if same_name(by.name, second.name):
        raise RunTwiceError("not-allowed", f"{sentence(what)} needs a second, different person.", "second")
    require(tx, second, Signing(signing.second, f"sign for {what}"))
    return second.name


def is_own_ruling(tx: Transaction, by: Signer, rulers: Iterable[str], role: Role) -> bool:
    """Whether this person is among the `rulers` and so barred. Nobody is, if no one else holds that `role`."""
    names = list(rulers)

    def ruled(name: str) -> bool:
        return any(same_name(name, each) for each in names)

    if not (ruled(by.name) and controls_on(tx, by.name).independent_review):
        return False
    staff = active_staff(tx)
    return not staff or any(each.role.covers(role) and not ruled(each.name) for each in staff)


def controls_on(tx: Transaction, name: str) -> Settings:
    """The room's settings as they bind this person."""
    return settings_in_force(tx).as_they_bind(name, active_staff(tx))
