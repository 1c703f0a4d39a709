"""The bar along the top. It stays in sight while the window is locked, so it shows nothing of any hand."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from runtwice.core.language import _, ngettext
from runtwice.features.room.maintenance import MaintenanceStatus, SyncState
from runtwice.features.room.words import wait_in_words
from runtwice.features.session import RoomStatus
from runtwice.output.form import Remark
from runtwice.output.terms import dotted, sample_warning
from runtwice.output.text import Tone
from runtwice.ui.kit.widgets.app import switch_theme
from runtwice.ui.kit.widgets.basics import Banner, OneLine, button, column, fill, label, row


class TopBar(QWidget):
    """This bar names the room and who is signed in, and shows waiting calls and any trouble."""

    def __init__(self, lock: Callable[[], object], close: Callable[[], object], *, at_table: bool) -> None:
        super().__init__()
        self._room, self._who = OneLine("", "muted"), OneLine("", "muted")
        self._sample, self._calls = label(sample_warning(), "warn"), label("", "bad")
        self._lock, self._maintenance = button(_("Lock"), lock), Banner()
        self.trouble = Banner()  # why the ledger could not be read just now
        self.leave = button(_("Back to the table") if at_table else _("Quit"), close)
        buttons = button(_("Theme"), switch_theme), self._lock, self.leave
        names = label(_("Floor"), "title"), self._room
        top = row(*names, self._sample, self._calls, None, self._who, *buttons, spacing=10)
        fill(self, column(top, self.trouble, self._maintenance))
        for each in (self._room, self._sample, self._calls):
            each.hide()

    def show_who(self, who: str) -> None:
        """Nobody, while it is locked."""
        self._who.setText(who)
        self._lock.setVisible(bool(who))

    def show_room(self, room: RoomStatus) -> None:
        self._room.setText(room.settings.room)
        self._room.setVisible(bool(room.settings.room))
        self._sample.setVisible(room.sample)
        calls = ngettext("{calls} floor call waiting", "{calls} floor calls waiting", len(room.calls))
        first = room.calls[0] if room.calls else None
        longest = (first.record.hand.table[:20], wait_in_words(room.now - first.since)) if first and first.table else ()
        self._calls.setText(dotted(calls.format(calls=len(room.calls)), *longest))
        self._calls.setVisible(bool(room.calls))

    def show_maintenance(self, status: MaintenanceStatus) -> None:
        """The clock, the backup and the sync, where any needs a word."""
        sync = status.detail if status.step in (SyncState.APART, SyncState.TROUBLE) else ""
        self._maintenance.say(
            Remark(" ".join(filter(None, [status.clock_trouble, status.backup_trouble, sync])), Tone.WARN)
        )
