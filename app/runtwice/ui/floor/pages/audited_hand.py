"""A hand from another room's history, beside what its operator paid."""

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.formats.histories.audit import Audit
from runtwice.ui.floor.hand.sections import verdict
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.widgets.hand_view import HandView
from runtwice.ui.kit.notes import Note
from runtwice.ui.kit.widgets.basics import OneLine, column, label, row
from runtwice.wording.terms import dotted


class AuditedPage(Page):
    def __init__(self, session: Session, audit: Audit, hand: Hand) -> None:
        super().__init__(session)
        title = _("Paid as RunTwice would pay it") if audit.matches else _("Paid differently")
        finding = Note(title, "\n".join(audit.explained()), audit.note, tone="good" if audit.matches else "bad")
        view = HandView()
        view.show_hand(hand, audit.result, [finding, verdict(hand, audit.result)])
        self.first_focus = view.tabs

        place = _("{file}, line {line:,}").format(file=audit.file, line=audit.line)
        names = OneLine(dotted(audit.site, audit.id), "heading"), OneLine(dotted(hand.game_label, place), "muted")
        top = row(self.back_button(), spacing=10)
        top.addLayout(column(*names, spacing=0), 1)
        top.addWidget(label(_("Not in the ledger: read only"), "warn"))
        self.lay_out(top, view)
