"""The checks that one person makes on another: a second signature, and no judging of one's own ruling."""

from collections.abc import Iterable

from runtwice.books.controls import ANY_AMOUNT, under_review
from runtwice.books.record import Concern, HandRecord
from runtwice.books.settings import Settings
from runtwice.books.staff import Role, Signer, same_name
from runtwice.core.language import sentence
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.recording import flag_all
from runtwice.features.staff.access import active_staff, require
from runtwice.features.staff.settings import settings_in_force
from runtwice.ledger.store.database import Transaction


def countersigned(tx: Transaction, by: Signer, second: Signer, what: str, role: Role = Role.DEALER) -> str:
    """Returns the second person's name. `what` is such as `a void`."""
    if same_name(by.name, second.name):
        raise RunTwiceError("not-allowed", f"{sentence(what)} needs a second, different person.", "second")
    require(tx, second, role, f"sign for {what}")
    return second.name


def second_if_over(tx: Transaction, by: Signer, second: Signer | None, what: str, amount: Cents, currency: str) -> str:
    """The second person's name, or nothing if there is none and the room asks for none."""
    if second:
        return countersigned(tx, by, second, what)
    if (settings := controls_on(tx, by.name)).needs_second(amount):
        limit = spoken(settings.second_over or 0, currency)
        size = "this pot was never counted" if amount == ANY_AMOUNT else f"this comes to {spoken(amount, currency)}"
        message = f"{sentence(what)} over {limit} needs a second person, and {size}."
        raise RunTwiceError("second-needed", message, "second")
    return ""


def is_own_ruling(tx: Transaction, by: Signer, rulers: Iterable[str], role: Role) -> bool:
    """Whether the room bars this person from judging it. It bars nobody if there is no one else of that `role`."""
    names = list(rulers)

    def ruled(name: str) -> bool:
        return any(same_name(name, each) for each in names)

    if not (ruled(by.name) and controls_on(tx, by.name).independent_review):
        return False
    staff = active_staff(tx)
    return not staff or any(each.role.covers(role) and not ruled(each.name) for each in staff)


def refuse_own_ruling(tx: Transaction, by: Signer, rulers: Iterable[str], role: Role, action: str) -> None:
    if is_own_ruling(tx, by, rulers, role):
        raise RunTwiceError("own-ruling", f"{by.name} ruled on this hand, so another {role} must {action}.")


def kept_for_review(tx: Transaction, by: Signer, before: HandRecord, after: HandRecord) -> HandRecord:
    """Whatever a supervisor signs takes a hand off the list for review. That must be no way round the bar."""
    cleared = {Concern.OVERRIDE, Concern.FLAGGED} & {*before.concerns} - {*after.concerns}
    if cleared and is_own_ruling(tx, by, under_review(before), Role.SUPERVISOR):
        return flag_all(tx, after, [f"Another supervisor has yet to review the ruling of {by.name}."])
    return after


def controls_on(tx: Transaction, name: str) -> Settings:
    """The room's settings as they bind this person."""
    return settings_in_force(tx).as_they_bind(name, active_staff(tx))
