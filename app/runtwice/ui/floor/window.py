"""The floor window: a bar, and under it either the sign-in or somebody's workspace."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QHideEvent, QKeySequence, QShortcut, QShowEvent, QWindow
from PySide6.QtWidgets import QApplication, QDialog, QStackedWidget, QWidget
from shiboken6 import isValid

from runtwice.core.language import _, ngettext
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.calls import WaitingCall
from runtwice.features.room.maintenance import Maintenance, MaintenanceStatus, PodiumWatch, SyncState
from runtwice.features.room.podium import Podium
from runtwice.features.room.words import wait_in_words
from runtwice.features.session import RoomStatus, Session, read_room
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Remark
from runtwice.output.terms import dotted, sample_warning
from runtwice.output.text import Tone
from runtwice.ui.floor.pages.room import PodiumPage
from runtwice.ui.floor.pages.workspace import Workspace
from runtwice.ui.floor.widgets.bell import Bell
from runtwice.ui.floor.widgets.sign_in import SignInPanel
from runtwice.ui.kit.widgets.app import switch_theme
from runtwice.ui.kit.widgets.basics import Banner, OneLine, button, column, fill, label, room_for, row
from runtwice.ui.kit.widgets.tasks import Loader

POLL_EVERY = 1_000  # milliseconds between looks at the ledger
SECOND = 1_000  # milliseconds
_ACTIVITY = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.TouchBegin)


class FloorWindow(QWidget):
    """The floor's window. It reads the ledger only in the background, and leaves closing it to the caller."""

    _watched = Signal(object)

    def __init__(self, ledger: Ledger, *, at_table: bool = False, maintenance: Maintenance | None = None) -> None:
        super().__init__()
        self.setWindowTitle(_("RunTwice: floor"))
        self._ledger, self._maintenance, self._at_table = ledger, maintenance, at_table
        self.workspace: Workspace | None = None
        self._put_away: list[QDialog] = []
        self._hand_wanted = ""
        self.loader = Loader(self)

        self.sign_in = SignInPanel(ledger, at_table=at_table)
        self.sign_in.admitted.connect(self._admit)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.sign_in)
        self._bar = _TopBar(self.lock, self.close, at_table=at_table)
        self._bell = Bell(self) if ledger.is_room and not at_table else None
        self._watch: PodiumWatch | None = None
        self._podium: Podium | RunTwiceError | None = None
        self._watched.connect(self._show_podium)
        layout = column(self._bar, self._stack)
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, 8, 14, 12)
        self.setLayout(layout)
        self.setMinimumSize(800 if at_table else 1000, 560)  # a table's tablet may stand upright
        self.resize(room_for(self).boundedTo(QSize(1280, 800)))

        self.idle = IdleWatch(self)
        self.idle.idle.connect(self.lock)
        self.poll_timer = QTimer(self, interval=POLL_EVERY)
        self.poll_timer.timeout.connect(self._look_at_ledger)
        QShortcut(QKeySequence("Ctrl+L"), self, self.lock)
        self.lock()

    @property
    def locked(self) -> bool:
        return self._stack.currentWidget() is self.sign_in

    def open_hand(self, name: str) -> None:
        """Opens a hand by its id or its number, now or as soon as somebody has signed in."""
        if self.workspace and not self.locked:
            self.workspace.open_hand(name)
        else:
            self._hand_wanted = name

    def lock(self) -> None:
        """Shows the sign-in. The workspace is kept, so that the same person carries on where they were."""
        self.idle.timer.stop()
        self._stack.setCurrentWidget(self.sign_in)
        self._put_dialogs_away()
        self._bar.show_who("")
        self.sign_in.wait_for(self.workspace.session.signer.name if self.workspace else "")

    def showEvent(self, event: QShowEvent) -> None:
        self._bar.leave.setVisible(self._at_table or self.isFullScreen())  # it then has no title bar
        self.poll_timer.start()
        if self._ledger.is_room and not self._watch:
            self._watch = PodiumWatch(self._ledger, lambda seen: self._watched.emit(seen) if isValid(self) else None)
        self._look_at_ledger()

    def hideEvent(self, event: QHideEvent) -> None:
        if not (self._bell and event.spontaneous()):  # a podium that is minimised must still ring
            self.poll_timer.stop()
            if self._watch:
                self._watch.stop()
            self._watch = None

    def closeEvent(self, event: QCloseEvent) -> None:
        self.lock()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowBlocked:  # a dialog opens: perhaps for work that ended after the lock
            QTimer.singleShot(0, self, self._put_dialogs_away)
        return super().event(event)

    def _admit(self, session: Session) -> None:
        if not self.isVisible():  # it was closed while the PIN was being checked
            return
        if self.workspace and self.workspace.session.signer != session.signer:
            self._sign_out()
        if self.workspace is None:
            session.podium = self._podium
            self.workspace = Workspace(session)
            self._stack.addWidget(self.workspace)
        self._stack.setCurrentWidget(self.workspace)
        self.workspace.focus_page()
        self.loader.cancel()  # what it finds may be from before this person was on the staff
        self._show_room(session.room)
        put_away, self._put_away = self._put_away, []
        for dialog in filter(isValid, put_away):
            dialog.open()
        if wanted := self._hand_wanted:
            self._hand_wanted = ""
            self.open_hand(wanted)

    def _sign_out(self) -> None:
        for dialog in filter(isValid, self._put_away):
            dialog.done(QDialog.DialogCode.Rejected)
        self._put_away = []
        if self.workspace:
            self._stack.removeWidget(self.workspace)
            self.workspace.deleteLater()
        self.workspace = None

    def _put_dialogs_away(self) -> None:
        if not (self.locked and self.workspace):
            return
        if (popup := QApplication.activePopupWidget()) and popup in self.workspace.findChildren(QWidget):
            popup.close()
        for dialog in self.workspace.findChildren(QDialog):
            if dialog.isVisible():
                self._put_away.append(dialog)
                dialog.hide()

    def _look_at_ledger(self) -> None:
        if self._maintenance:
            self._bar.show_maintenance(self._maintenance.status)
        if not self.loader.busy:
            read = partial(read_room, self._ledger, with_calls=not isinstance(self._podium, Podium))
            self.loader.new_task().start(read, self._show_room, self._show_trouble)

    def _show_room(self, room: RoomStatus) -> None:
        self._bar.trouble.clear()
        self._bar.show_room(room)
        self.sign_in.show_room(room)
        if room.calls is not None and not isinstance(self._podium, Podium):  # whose calls are newer
            self._show_calls(room.calls, room.now)
        if self.workspace is None:
            return
        try:
            self.workspace.session.keep_up(room)
        except RunTwiceError as error:
            self.lock()
            self._sign_out()
            self.sign_in.wait_for("", str(error))
            return
        if not self.locked:
            self._bar.show_who(self.workspace.session.who)
            self.idle.allow(room.settings.lock_after)
            self.workspace.keep_up()

    def _show_podium(self, seen: Podium | RunTwiceError) -> None:
        self._podium = seen
        if isinstance(seen, Podium):
            self._bar.alarm.say(Remark(seen.alarm, Tone.BAD))
            self._show_calls([each for each in seen.calls if each.call.is_open], seen.now)
        if self.workspace:
            self.workspace.session.podium = seen
            if not self.locked and isinstance(page := self.workspace.page, PodiumPage):
                page.refresh()

    def _show_calls(self, calls: list[WaitingCall], now: datetime) -> None:
        podium = self._podium if isinstance(self._podium, Podium) else None
        self._bar.show_calls(calls, now, podium.names if podium else {})
        if self._bell:
            alarm = podium.alarm if podium else ""
            unanswered = (each.call.entry.id for each in calls if each.call.answer is None)
            self._bell.keep_up(filter(None, [alarm, *unanswered]))

    def _show_trouble(self, error: RunTwiceError) -> None:
        words = _("The ledger can't be read, so new floor calls may not show. Trying again. {why}").format(why=error)
        self._bar.trouble.say(Remark(words, Tone.BAD))
        if self.workspace and not self.locked:
            self.workspace.keep_up()


class _TopBar(QWidget):
    """Names the room and who is signed in, and shows waiting calls and any trouble."""

    def __init__(self, lock: Callable[[], object], close: Callable[[], object], *, at_table: bool) -> None:
        super().__init__()
        self._room, self._who = OneLine("", "muted"), OneLine("", "muted")
        self._sample, self._calls = label(sample_warning(), "warn"), label("", "bad")
        self._lock, self._maintenance = button(_("Lock"), lock), Banner()
        self.trouble = Banner()  # why the ledger could not be read just now
        self.alarm = Banner()  # or cannot be written
        self.leave = button(_("Back to the table") if at_table else _("Quit"), close)
        buttons = button(_("Theme"), switch_theme), self._lock, self.leave
        names = label(_("Floor"), "title"), self._room
        top = row(*names, self._sample, self._calls, None, self._who, *buttons, spacing=10)
        fill(self, column(top, self.alarm, self.trouble, self._maintenance))
        for each in (self._room, self._sample, self._calls):
            each.hide()

    def show_who(self, who: str) -> None:
        """Names who is signed in. An empty name means that the window is locked."""
        self._who.setText(who)
        self._lock.setVisible(bool(who))

    def show_room(self, room: RoomStatus) -> None:
        self._room.setText(room.settings.room)
        self._room.setVisible(bool(room.settings.room))
        self._sample.setVisible(room.sample)

    def show_calls(self, calls: list[WaitingCall], now: datetime, names: Mapping[str, str]) -> None:
        """Counts the calls, and names the table of the first. `names` has those that the podium gave its tables."""
        count = ngettext("{calls} floor call waiting", "{calls} floor calls waiting", len(calls))
        table = names.get(calls[0].table, calls[0].table) if calls else ""
        longest = (table[:20], wait_in_words(now - calls[0].since)) if table else ()
        self._calls.setText(dotted(count.format(calls=len(calls)), *longest))
        self._calls.setVisible(bool(calls))

    def show_maintenance(self, status: MaintenanceStatus) -> None:
        """Shows any trouble with the clock, the backup or the sync."""
        sync = status.detail if status.step in (SyncState.APART, SyncState.TROUBLE) else ""
        self._maintenance.say(
            Remark(" ".join(filter(None, [status.clock_trouble, status.backup_trouble, sync])), Tone.WARN)
        )


class IdleWatch(QObject):
    """Signals when its window has been idle. A dealer's taps on the table window do not count as activity."""

    idle = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.idle)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.focusWindowChanged.connect(self._watch)

    def allow(self, seconds: int) -> None:
        """Starts the wait, unless one of this length is under way."""
        if not self.timer.isActive() or self.timer.interval() != seconds * SECOND:
            self.timer.start(seconds * SECOND)
            self._watch(self._window.windowHandle())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ACTIVITY and self.timer.isActive():
            self.timer.start()
        return False

    def _watch(self, window: QWindow | None) -> None:
        ours = self._window.windowHandle()
        if ours and window and (window is ours or ours.isAncestorOf(window)):
            window.installEventFilter(self)
