"""The About box: the version, and where this table keeps things."""

import platform
from pathlib import Path

from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from runtwice import __version__
from runtwice.core.language import _
from runtwice.ui.kit.widgets.app import log_file
from runtwice.ui.kit.widgets.basics import label, row
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.note_view import facts_grid


def show_about(parent: QWidget, ledger: str, drafts: Path, room: str) -> None:
    facts = {
        _("Ledger"): ledger,
        _("Set-up and draft"): str(drafts),
        _("Room"): room or _("This table keeps its ledger by itself."),
        _("Log"): str(log_file()),
        _("Built on"): _("Python {python}, Qt {qt} (LGPL), and the Inter font (SIL OFL)").format(
            python=platform.python_version(), qt=qt_version
        ),
    }
    box = Dialog(parent, f"RunTwice {__version__}")
    motto = label(_("It assists the dealer. The floor has the last word."), "muted")
    box.present(motto, facts_grid(list(facts.items())), row(None, box.ok_button(_("Close"))), width=680)
    for each in box.findChildren(QLabel):
        each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
