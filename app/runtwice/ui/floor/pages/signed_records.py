"""The page that checks a signed sheet, and keeps the key and the logo that sheets are made with."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.exports.certificates import expiry_warning, present_fingerprint, write_certificates
from runtwice.features.exports.proofs import checked_note, key_form
from runtwice.features.session import Session
from runtwice.features.staff.settings import logo_of, set_logo
from runtwice.output.form import Remark
from runtwice.output.notes import Note, Section
from runtwice.output.text import Tone
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.files import choose_file, choose_new_file, saved
from runtwice.ui.kit.widgets.basics import Banner, button, column, holding, label, panel, paragraph, row
from runtwice.ui.kit.widgets.dialogs import offer
from runtwice.ui.kit.widgets.note_view import NotesView
from runtwice.ui.kit.widgets.tasks import Loader, with_progress

_LOGO_HEIGHT = 36


class SignedRecordsPage(Page):
    """This page says whether a sheet, a slip or an export is genuine, and how it stands in the ledger."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.first_focus = self._code = QLineEdit(placeholderText=_("Scan the code on a sheet, a slip or a receipt"))
        self._code.setAccessibleName(_("Scanned code"))
        self._code.returnPressed.connect(self._check_code)
        self._checks, self._outcome = Loader(self), NotesView(_("Outcome"))
        hint = Note(text=_("This page says whether a record is genuine, and whether its hand has changed since."))
        self._outcome.show_sections([Section("", [hint])])
        self._fingerprint, self._logo, self._expiry = paragraph("", "muted"), label(""), Banner()
        self._for_managers = button(_("Key…"), self._offer_keys), button(_("Logo…"), self._offer_logos)
        buttons = row(self._logo, None, button(_("Save the certificate…"), self._save), *self._for_managers)
        self.lay_out(
            title_bar(_("Signed records")),
            row(self._code, button(_("Check a file…"), self._choose_file, "primary")),
            holding(self._outcome, panel(column(self._expiry, self._fingerprint, buttons))),
        )

    def refresh(self) -> None:
        for each in self._for_managers:
            each.setVisible(self.session.is_manager)
        ledger = self.session.ledger
        self.load(lambda: (present_fingerprint(ledger), expiry_warning(ledger), logo_of(ledger)), self._show)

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
            self._check(typed)

    def _choose_file(self) -> None:
        endings = ".pdf", ".csv", ".xlsx", ".jsonl", ".phhs", ".ohh"
        choose_file(self, _("Check a file"), endings, self._check)

    def _check(self, given: str | Path) -> None:
        self._say(Note(_("Checking…")))  # so that the last sheet's verdict is never taken for this one's
        self._checks.new_task().start(partial(checked_note, self.session, given), self._say, self._could_not_check)

    def _could_not_check(self, error: RunTwiceError) -> None:
        self._say(Note(_("NOT checked."), str(error), tone=Tone.BAD))

    def _say(self, note: Note) -> None:
        self._outcome.show_sections([Section("", [note])])
        self._code.setFocus()

    def _save(self) -> None:
        def write(path: Path) -> None:
            with_progress(self, title, lambda _progress: write_certificates(ledger, path), lambda _all: done(path))

        def done(path: Path) -> None:
            self.refresh()
            saved(self, path)

        title, ledger = _("Save the certificate"), self.session.ledger
        choose_new_file(self, title, "room-certificate", ".pem", write)

    def _offer_keys(self) -> None:
        def load() -> None:
            choose_file(self, title, (".p12", ".pfx", ".pem"), lambda path: self.ask(key_form(self.session, path)))

        title = _("Replace the signing key")
        choices = {_("Take a new key…"): lambda: self.ask(key_form(self.session)), _("Load the casino's own…"): load}
        offer(
            self, title, _("The casino's own is one PKCS #12 or PEM file, with the key and its certificate."), choices
        )

    def _offer_logos(self) -> None:
        def change(path: Path | None) -> None:
            ledger, by = self.session.ledger, self.session.signer
            with_progress(self, title, lambda _progress: set_logo(ledger, by, path), lambda _none: self.refresh())

        title, endings = _("The room's logo"), (".png", ".jpg", ".jpeg", ".gif", ".bmp")
        choices = {
            _("Choose a picture…"): lambda: choose_file(self, title, endings, change),
            _("No logo"): lambda: change(None),
        }
        offer(self, title, _("It is printed at the head of every sheet."), choices)
