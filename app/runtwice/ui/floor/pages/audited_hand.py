"""A hand from another room's history, beside what its operator paid."""

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.formats.histories.audit import Audit
from runtwice.ui.floor.hand.sections import verdict
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.widgets.hand_view import HandView
from runtwice.ui.kit.notes import Note
from runtwice.ui.kit.widgets.basics import OneLine, column, label
from runtwice.wording.terms import dotted
from runtwice.wording.tone import Tone


class AuditedPage(Page):
    def __init__(self, session: Session, audit: Audit, hand: Hand) -> None:
        super().__init__(session)
        title = _("Paid as RunTwice would pay it") if audit.matches else _("Paid differently")
        finding = Note(title, "\n".join(audit.explained()), audit.note, tone=Tone.GOOD if audit.matches else Tone.BAD)
        view = HandView()
        view.show_hand(hand, audit.result, [finding, verdict(hand, audit.result)])
        self.first_focus = view.tabs

        place = _("{file}, line {line:,}").format(file=audit.file, line=audit.line)
        names = OneLine(dotted(audit.site, audit.id), "heading"), OneLine(dotted(hand.game_label, place), "muted")
        self.lay_out(self.back_bar(column(*names, spacing=0), label(_("Not in the ledger: read only"), "warn")), view)
