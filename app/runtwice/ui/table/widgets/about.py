"""The About box: the version, and where this table keeps things."""

import platform
from pathlib import Path

from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from runtwice import __version__
from runtwice.core.language import _
from runtwice.ui.kit.widgets.app import log_file
from runtwice.ui.kit.widgets.basics import breakable, button, label, row
from runtwice.ui.kit.widgets.dialogs import Dialog


def show_about(parent: QWidget, ledger: str, drafts: Path, room: str) -> Dialog:
    facts = {
        _("Ledger"): ledger,
        _("Set-up and draft"): str(drafts),
        _("Room"): room or _("This table keeps its ledger by itself."),
        _("Log"): str(log_file()),
        _("Built on"): _("Python {python}, Qt {qt} (LGPL), and the Inter font (SIL OFL)").format(
            python=platform.python_version(), qt=qt_version
        ),
    }
    grid = QGridLayout()
    grid.setSpacing(12)
    grid.setColumnStretch(1, 1)
    for place, (name, fact) in enumerate(facts.items()):
        value = label(breakable(fact), wrap=True)
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid.addWidget(label(name, "caption"), place, 0)
        grid.addWidget(value, place, 1)
    box = Dialog(parent, f"RunTwice {__version__}")
    box.setMinimumWidth(720)
    close = button(_("Close"), box.accept, "primary")
    close.setDefault(True)
    box.present(label(_("It assists the dealer. The floor has the last word."), "muted"), grid, row(None, close))
    return box
