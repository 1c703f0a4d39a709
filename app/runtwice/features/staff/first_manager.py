"""Choosing a PIN, and the form that makes a ledger's first manager, at a table or in the floor view."""

from typing import TYPE_CHECKING
from zoneinfo import available_timezones

from runtwice.books.staff import Signer
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Answers, Ask, Field, Form, suggested

if TYPE_CHECKING:
    from runtwice.ledger.store.database import Ledger


def pin_fields() -> list[Field]:
    return [Field("pin", _("PIN"), Ask.PIN, hint=_("4 to 12 digits")), Field("again", _("PIN again"), Ask.PIN)]


def new_pin(answers: Answers) -> str:
    if answers["pin"] != answers["again"]:
        raise RunTwiceError("bad-value", _("The two are not the same. Enter both again."), "pin")
    return answers["pin"]


def first_manager_form(ledger: "Ledger", zone: str) -> Form:
    """The form returns the new manager, signed in. `zone` is the ledger's time zone, for the manager to check."""

    def make(answers: Answers) -> Signer:
        from runtwice.features.staff.actions import set_up_ledger  # a table starts without the ledger's code

        return set_up_ledger(ledger, answers["name"], new_pin(answers), answers["time_zone"], answers["second_place"])

    elsewhere = _("On another disk, or a USB stick")
    fields = [
        Field("name", _("Name")),
        *pin_fields(),
        suggested("time_zone", _("Time zone"), zone_names(), zone),
        Field("second_place", _("A second folder for the daily backup"), hint=elsewhere, span=2),
    ]
    intro = _("Until there is a manager, hands can be dealt and recorded, but nobody can sign for a ruling.")
    return Form(_("Make the first manager"), fields, _("Save"), make, intro, columns=3, dismiss=_("Later"))


def zone_names() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
