"""The receipt for held chips, which each person signs as they take them."""

from reportlab.platypus import Flowable

from runtwice.books.custody import Release
from runtwice.books.payloads import DisputeAdvanced, Released
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import SMALL, facts, heading, masthead, signatures, table, text, when
from runtwice.output.signing import tokens
from runtwice.output.terms import seat_label
from runtwice.wording.holds import receiver


def receipt(record: HandRecord, release: Release, room: LedgerInfo) -> Sheet:
    number = f"{record.number} / {record.custody.releases.index(release) + 1}"
    name = _("Receipt {number}").format(number=number)
    stated, roles = tokens.of_receipt(record, release), (_("Supervisor"), _("Witness"))
    return Sheet(name, lambda: _parts(record, release, number, room), room.settings, 80, stated, roles)


def _parts(record: HandRecord, release: Release, number: str, room: LedgerInfo) -> list[Flowable]:
    hand, entry = record.hand, release.entry
    seats = sorted(release.to, key=lambda seat: seat or 0)
    note = entry.payload.note if isinstance(entry.payload, Released | DisputeAdvanced) else ""
    particulars = {
        _("Hand"): record.number,
        _("Table"): hand.table,
        _("Played"): when(room.settings.local(hand.played_at)) if hand.played_at else "",
        _("Dispute"): str([each.id for each in record.disputes].index(release.dispute) + 1),
        _("Released by"): entry.by,
        _("Released"): when(room.settings.local(entry.time)),
    }
    return [
        *masthead(_("Receipt for chips"), number, room),
        facts(particulars, across=3),
        *([facts({_("Note"): note}, across=1)] if note else []),
        heading(_("Held chips handed over")),
        table(
            {_("To"): 4, f">{_('Amount')}": 1},
            ([receiver(record, seat), hand.money(release.to[seat])] for seat in seats),
            [[_("In all"), hand.money(sum(release.to.values()))]],
        ),
        text(_("Still held for this dispute after that: {amount}.").format(amount=hand.money(release.left))),
        heading(_("Signatures")),
        *(
            signatures(_("{seat}, for {amount}").format(seat=seat_label(seat), amount=hand.money(release.to[seat])))
            for seat in seats
            if seat
        ),
        heading(_("In the ledger")),
        text(_("Chain digest (SHA-256) of {place}:").format(place=entry.place), SMALL),
        text(entry.digest),
    ]
