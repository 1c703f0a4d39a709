"""An export from start to end: the format, the file, a progress bar with Cancel, and what was written."""

from functools import partial
from pathlib import Path

from runtwice.books.listing import Search
from runtwice.features.exports.actions import ExportOptions, export, export_form, outcome
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.widgets.files import choose_new_file, saved
from runtwice.ui.kit.widgets.tasks import with_progress


def ask_to_export(page: Page, wanted: Search, number: str = "") -> None:
    """`number` names the hand, where only one is wanted."""
    form, ledger = export_form(wanted, number), page.session.ledger

    def choose(order: ExportOptions) -> None:
        choose_new_file(page, form.title, number or "hands", order.format.suffix, partial(write, order))

    def write(order: ExportOptions, path: Path) -> None:
        with_progress(
            page,
            form.title,
            lambda told: export(
                ledger, order.format, path, search=wanted, anonymise=order.anonymise, sign=order.sign, progress=told
            ),
            lambda exported: saved(page, path, outcome(exported)),
        )

    page.ask(form, choose)
