"""The pages of the settings, the staff and the signed records."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit, QTabWidget

from runtwice.background import Progress
from runtwice.books.listing import Search
from runtwice.books.staff import Person
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.forms import backed_up, second_place_form, verified
from runtwice.features.exports.certificates import expiry_warning, present_fingerprint, write_certificates
from runtwice.features.exports.check_page import page_next_step, page_warning, write_check_page
from runtwice.features.exports.proofs import checked_sections, key_form
from runtwice.features.session import Session
from runtwice.features.staff.forms import LogLine, add_form, log_rows, person_forms, save, settings_fields, staff_rows
from runtwice.features.staff.log import CHANGES, SIGN_INS
from runtwice.features.staff.settings import logo_of, set_logo
from runtwice.output.form import Field, Remark
from runtwice.output.notes import Note, Section
from runtwice.output.terms import dotted, role_name
from runtwice.output.text import Tone
from runtwice.ui.floor.pages.page import Page, ask_to_export, title_bar
from runtwice.ui.floor.widgets.files import choose_file, choose_new_file, save_file
from runtwice.ui.kit.widgets.basics import (
    Banner,
    Scrolling,
    button,
    column,
    holding,
    label,
    panel,
    paragraph,
    row,
    sharing,
    tab,
)
from runtwice.ui.kit.widgets.dialogs import offer, tell
from runtwice.ui.kit.widgets.forms import FormView
from runtwice.ui.kit.widgets.lists import RowList
from runtwice.ui.kit.widgets.note_view import NotesView
from runtwice.ui.kit.widgets.tasks import Loader, Task, with_progress

_LOGO_HEIGHT = 36


class SettingsPage(Page):
    """Shows and saves the room's settings."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._form, self._outcome = FormView(columns=2), Banner()
        self._form.changed.connect(self._edited)
        self._save = button(_("Save the settings"), self._start_saving, "primary")
        self._save.setEnabled(False)
        export = button(_("Export the ledger…"), lambda: ask_to_export(self, Search()))
        location = column(label(_("The ledger"), "heading"), paragraph(session.ledger.location, "muted"))
        self._for_managers = (
            button(_("Verify"), self._verify),
            button(_("Back up…"), self._back_up),
            button(_("Second place…"), partial(self.read_and_ask, second_place_form)),
        )
        ledger = sharing(row(location, *self._for_managers, export, spacing=12), 1)
        self._body = Scrolling(holding(panel(ledger), panel(column(self._form)), None, spacing=8))
        self.lay_out(title_bar(_("Settings"), self._save), self._outcome, self._body)

    def refresh(self) -> None:
        self._form.setEnabled(self.session.is_manager)
        for each in (self._save, *self._for_managers):
            each.setVisible(self.session.is_manager)
        if not self._save.isEnabled():  # else there are changes not yet saved
            self.load(partial(settings_fields, self.session), self._show)

    def _show(self, fields: list[Field]) -> None:
        self._form.start_again(fields)
        if self.hasFocus():
            self._form.focus()

    def _verify(self) -> None:
        title = _("Verifying the ledger")
        with_progress(self, title, lambda _progress: verified(self.session), lambda words: tell(self, *words))

    def _back_up(self) -> None:
        def write(path: Path) -> None:
            work = partial(backed_up, self.session, path)
            with_progress(self, title, lambda _progress: work(), lambda words: tell(self, *words), writes=True)

        title = _("Backing up the ledger")
        choose_new_file(self, title, f"runtwice {self.session.when(self.session.room.now)}", ".db", write)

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


class StaffPage(Page):
    """Lists the staff, the log of changes, and the sign-ins."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.people, self.log, self.sign_ins = RowList(_("People")), RowList(_("Log")), RowList(_("Sign-ins"))
        self.people.chosen.connect(self._offer_changes)
        self.log.chosen.connect(self._show_in_full)
        self._tabs = QTabWidget()
        for each in (self.people, self.log, self.sign_ins):
            self._tabs.addTab(tab(each), each.accessibleName())
        self._tabs.currentChanged.connect(self.refresh)
        self._add = button(_("Add a person…"), lambda: self.ask(add_form(session)), "primary")
        self.lay_out(title_bar(_("Staff"), self._add), self._tabs)

    def refresh(self) -> None:
        self._add.setVisible(self.session.is_manager)
        shown, kinds, if_empty = [
            (self.people, None, ""),
            (self.log, CHANGES, _("Changes of staff, rules and settings show here")),
            (self.sign_ins, SIGN_INS, _("Nobody has signed in with a PIN")),
        ][self._tabs.currentIndex()]
        self.live = shown is not self.sign_ins  # years of them take too long to read every second
        read = partial(log_rows, self.session, kinds) if kinds else partial(staff_rows, self.session)
        self.load(read, partial(shown.show_rows, if_empty=if_empty))

    def _show_in_full(self, line: LogLine) -> None:
        tell(self, line.signed, line.words)

    def _offer_changes(self, person: Person) -> None:
        forms = person_forms(self.session, person)
        words = dotted(person.name, role_name(person.role))
        if not forms:
            words += "\n" + _("It takes a manager to change another person.")
        offer(self, _("On the staff"), words, {each: partial(self.ask, form) for each, form in forms.items()})


def save_check_page(page: Page) -> None:
    def write(path: Path, _progress: Progress) -> str:
        write_check_page(page.session.ledger, path)
        return f"{path}\n\n{page_next_step(page.session.ledger)}"

    save_file(page, _("Save the web page on which a phone checks paper"), "check", ".html", write, page.refresh)


class SignedRecordsPage(Page):
    """Says whether a sheet, a slip or an export is genuine, and how it stands in the ledger."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.first_focus = self._code = QLineEdit(
            placeholderText=_("Scan the code on a slip, a letter, a receipt or a sheet")
        )
        self._code.setAccessibleName(_("Scanned code"))
        self._code.returnPressed.connect(self._check_code)
        self._checks, self._outcome = Loader(self), NotesView(_("Outcome"))
        self._outcome.pressed.connect(self.carry_out)
        hint = Note(text=_("This page says whether a paper is genuine, and what has happened since it was printed."))
        self._outcome.show_sections([Section("", [hint])])
        self._fingerprint, self._logo, self._expiry = paragraph("", "muted"), label(""), Banner()
        self._for_managers = button(_("Key…"), self._offer_keys), button(_("Logo…"), self._offer_logos)
        to_give_out = (
            button(_("Save the certificate…"), self._save_certificate),
            button(_("Page for phones…"), partial(save_check_page, self)),
        )
        buttons = row(self._logo, None, *to_give_out, *self._for_managers)
        self.lay_out(
            title_bar(_("Signed records")),
            row(self._code, button(_("Check a file…"), self._choose_file, "primary")),
            holding(self._outcome, panel(column(self._expiry, self._fingerprint, buttons))),
        )

    def refresh(self) -> None:
        for each in self._for_managers:
            each.setVisible(self.session.is_manager)
        ledger = self.session.ledger

        def read() -> tuple[str, str, bytes]:
            return present_fingerprint(ledger), page_warning(ledger) or expiry_warning(ledger), logo_of(ledger)

        self.load(read, self._show)

    def _show(self, found: tuple[str, str, bytes]) -> None:
        fingerprint, warning, png = found
        self._expiry.say(Remark(warning, Tone.WARN))
        none_yet = _("This computer has no key for this ledger yet. One is made when it first signs.")
        self._fingerprint.setText(_("Fingerprint: {words}").format(words=fingerprint) if fingerprint else none_yet)
        (logo := QPixmap()).loadFromData(png)
        self._logo.setPixmap(logo.scaledToHeight(_LOGO_HEIGHT) if png else logo)

    def _check_code(self) -> None:
        if typed := self._code.text().strip():
            self._code.clear()
            self.check(typed)

    def _choose_file(self) -> None:
        endings = ".pdf", ".csv", ".xlsx", ".jsonl", ".phhs", ".ohh"
        choose_file(self, _("Check a file"), endings, self.check)

    def check(self, given: str | Path) -> None:
        self._say(Note(_("Checking…")))  # so that the last sheet's verdict is never taken for this one's
        self._checks.new_task().start(partial(checked_sections, self.session, given), self._tell, self._could_not_check)

    def _could_not_check(self, error: RunTwiceError) -> None:
        self._say(Note(_("NOT checked."), str(error), tone=Tone.BAD))

    def _say(self, note: Note) -> None:
        self._tell([Section("", [note])])

    def _tell(self, sections: list[Section]) -> None:
        self._outcome.show_sections(sections)
        self._code.setFocus()

    def _save_certificate(self) -> None:
        def write(path: Path, _progress: Progress) -> None:
            write_certificates(self.session.ledger, path)

        save_file(self, _("Save the certificate"), "room-certificate", ".pem", write, self.refresh)

    def _offer_keys(self) -> None:
        def load() -> None:
            choose_file(self, title, (".p12", ".pfx", ".pem"), lambda path: self.ask(key_form(self.session, path)))

        title = _("Replace the signing key")
        choices = {_("Take a new key…"): lambda: self.ask(key_form(self.session)), _("Load the casino's own…"): load}
        words = _("The casino's own key is one PKCS #12 or PEM file, with the key and its certificate.")
        offer(self, title, words, choices)

    def _offer_logos(self) -> None:
        def change(path: Path | None) -> None:
            work = partial(set_logo, self.session.ledger, self.session.signer, path)
            with_progress(self, title, lambda _progress: work(), lambda _none: self.refresh(), writes=True)

        title, endings = _("The room's logo"), (".png", ".jpg", ".jpeg", ".gif", ".bmp")
        choices = {
            _("Choose a picture…"): lambda: choose_file(self, title, endings, change),
            _("No logo"): lambda: change(None),
        }
        offer(self, title, _("It is printed at the head of every sheet."), choices)
