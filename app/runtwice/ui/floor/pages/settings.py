"""The settings page. A supervisor may read it, and a manager change it."""

from functools import partial
from pathlib import Path

from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.forms import backed_up, second_place_form, verified
from runtwice.features.session import Session
from runtwice.features.staff.forms import save, settings_fields
from runtwice.output.form import Remark
from runtwice.output.text import Tone
from runtwice.ui.floor.pages.export import ask_to_export
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.files import choose_new_file
from runtwice.ui.kit.widgets.basics import Banner, Scrolling, button, column, holding, label, panel, paragraph, row
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.tasks import Task, with_progress


class SettingsPage(Page):
    """This page shows and saves the room's settings."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._form, self._outcome = FormView(columns=2), Banner()
        self._form.changed.connect(self._edited)
        self._save = button(_("Save the settings"), self._start_saving, "primary")
        self._save.setEnabled(False)
        export = button(_("Export the ledger…"), lambda: ask_to_export(self, Search()))
        ledger = row(spacing=12)
        ledger.addLayout(column(label(_("The ledger"), "heading"), paragraph(session.ledger.location, "muted")), 1)
        self._for_managers = (
            button(_("Verify"), self._verify),
            button(_("Back up…"), self._back_up),
            button(_("Second place…"), self._choose_second_place),
        )
        for each in (*self._for_managers, export):
            ledger.addWidget(each)
        self._body = Scrolling(holding(panel(ledger), panel(column(self._form)), None, spacing=8))
        self.lay_out(title_bar(_("Settings"), self._save), self._outcome, self._body)

    def refresh(self) -> None:
        self._form.setEnabled(self.session.is_manager)
        for each in (self._save, *self._for_managers):
            each.setVisible(self.session.is_manager)
        if not self._save.isEnabled():  # else there are changes not yet saved
            self.load(partial(settings_fields, self.session), self._form.start_again)

    def _verify(self) -> None:
        title = _("Verifying the ledger")
        with_progress(self, title, lambda _progress: verified(self.session), lambda words: tell(self, *words))

    def _back_up(self) -> None:
        def write(path: Path) -> None:
            with_progress(
                self, title, lambda _progress: backed_up(self.session, path), lambda words: tell(self, *words)
            )

        title = _("Backing up the ledger")
        choose_new_file(self, title, f"runtwice {self.session.when(self.session.room.now)}", ".db", write)

    def _choose_second_place(self) -> None:
        self.load(partial(second_place_form, self.session), self.ask)

    def _edited(self) -> None:
        self._save.setEnabled(self._form.touched)
        if not self.session.is_manager:
            self._outcome.say(Remark(_("It takes a manager to change these.")))
        elif self._save.isEnabled():
            self._outcome.clear()

    def _start_saving(self) -> None:
        self._save.setEnabled(False)
        self._outcome.say(Remark(_("Waiting for the ledger…")))
        Task(self).start(partial(save, self.session, self._form.answers), self._saved, self._refused)

    def _saved(self, changes: list[str]) -> None:
        self._outcome.say(Remark(" ".join([_("✓ Saved."), *changes]), Tone.GOOD))
        self.refresh()

    def _refused(self, error: RunTwiceError) -> None:
        self._save.setEnabled(True)
        self._outcome.say_error(error, self._form.fields)
        self._form.focus(error.problems[0].where)
        if focused := self._form.focusWidget():
            self._body.ensureWidgetVisible(focused)
