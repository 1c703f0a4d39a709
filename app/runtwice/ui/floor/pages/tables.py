"""The page on which a room's tables are invited, set up and retired."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from runtwice.core.language import _, listed
from runtwice.features.room import table_forms
from runtwice.features.room.joining import Invitation, Retired
from runtwice.features.room.tables import TableState
from runtwice.features.session import Session
from runtwice.output.form import Form, Remark
from runtwice.output.terms import on_the_clock
from runtwice.output.text import Tone
from runtwice.saving import saving
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.files import choose_new_file, saved
from runtwice.ui.kit.widgets.basics import Banner, button, label, paragraph, row
from runtwice.ui.kit.widgets.dialogs import Dialog, offer, tell
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.tasks import Task, with_progress


class TablesPage(Page):
    """This page lists a room's tables, with the version and the rules of each."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = RowList(_("Tables"))
        self.list.chosen.connect(partial(open_table, self))
        self._invite = button(_("Invite a table…"), lambda: _ask(self, table_forms.invitation_form), "primary")
        self.first_focus = self.list
        self.lay_out(title_bar(_("Tables"), self._invite), self.list)

    def refresh(self) -> None:
        self._invite.setVisible(self.session.is_manager)
        if_empty = _("No table has joined yet. A manager invites each one here")
        self.load(partial(table_forms.table_rows, self.session), partial(self.list.show_rows, if_empty=if_empty))


def open_table(page: Page, table: TableState) -> None:
    is_in_use = bool(table.invited_until or (table.enrolled and not table.enrolled.retired))
    forms = {
        _("Set it up…"): is_in_use and not page.session.reads_only and table_forms.set_up_form,
        _("Invite it again…"): page.session.is_manager and table_forms.invitation_form,
        _("Retire it…"): page.session.is_manager and table_forms.retirement_form,
    }
    choices = {
        words: partial(_ask, page, partial(form, table=table)) for words, form in forms.items() if callable(form)
    }
    offer(page, table.shown_name, table_forms.about_table(page.session, table), choices)


def _ask(page: Page, make: Callable[[Session], Form]) -> None:
    def done(outcome: object) -> None:
        page.refresh()
        if isinstance(outcome, Invitation):
            _show_invitation(page, outcome)
        elif isinstance(outcome, Retired) and (outcome.new_pins or outcome.warning):
            pins = _("These people must choose a new PIN at the podium: {names}.").format(
                names=listed(outcome.new_pins)
            )
            tell(page, outcome.name, f"{pins if outcome.new_pins else ''} {outcome.warning}".strip())

    Task(page).start(partial(make, page.session), lambda form: page.ask(form, done), page.load_failed)


def _show_invitation(page: Page, invited: Invitation) -> None:
    expiry = on_the_clock(page.session.settings, invited.expires, zone=True)

    def write(path: Path) -> None:
        def work(_progress: object) -> None:
            with saving(path) as out:
                out.write(invited.as_a_file(expiry))

        with_progress(box, box.windowTitle(), work, lambda _none: saved(box, path))

    box, warning = Dialog(page, _("The code for {table}").format(table=invited.name)), Banner()
    (code := label(invited.code, "title")).setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    words = _("Enter it on the table's first screen. It works once, until {when}, and is not shown again.")
    save = button(_("Save as a file…"), lambda: choose_new_file(box, box.windowTitle(), invited.name, ".txt", write))
    copy = button(_("Copy"), lambda: QApplication.clipboard().setText(invited.code))
    box.present(
        code, paragraph(words.format(when=expiry)), warning, row(copy, save, None, box.ok_button(_("Done"))), width=640
    )
    warning.say(Remark(" ".join(invited.warnings), Tone.WARN))
