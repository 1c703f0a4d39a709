"""The screen on which a game is played."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from runtwice.core.language import _
from runtwice.output.notes import Announcement
from runtwice.output.text import Tone
from runtwice.runout.game import FLOP, FULL_BOARD, GameView, Phase
from runtwice.runout.game_room import CLOCK_SECONDS
from runtwice.runout.net.host import Host
from runtwice.runout.screens import words
from runtwice.runout.screens.lobby import big_button, rankings_column, rules_column, theme_button
from runtwice.runout.screens.pictures import KEYS, GameFelt, HeldCards, NewsBanner, scores_panel, spent_panel
from runtwice.runout.session import GameSession, HotSeat
from runtwice.ui.kit.widgets.basics import ENTER_KEYS, button, column, fill, holding, label, retitle, row, set_role
from runtwice.ui.kit.widgets.canvas import Picture
from runtwice.ui.kit.widgets.dialogs import Dialog, confirm

REVEAL_MS = 800  # before the turn, and again before the river


class TableScreen(QWidget):
    """Shows a session's game, and takes the player's moves."""

    leaving = Signal()

    def __init__(self, session: GameSession) -> None:
        super().__init__()
        self.session = session
        self._host = session if isinstance(session, Host) else None
        self._step = -1
        self._board_shown = FULL_BOARD
        self._reveal = QTimer(self, interval=REVEAL_MS)
        self._reveal.timeout.connect(self._turn_a_card)
        self.felt, self.hand = GameFelt(), HeldCards()
        self.banner, self.scores, self.spent = NewsBanner(), Picture(), Picture()
        self.progress = label(role="muted")
        self.look = big_button("")
        self.action = big_button("")
        self.play_on = button("", self._ask_to_play_on)
        self.leave = button(_("Leave"), self.leaving.emit)
        self._lay_out()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.look.clicked.connect(self._look)
        self.action.clicked.connect(self._act)
        self.hand.changed.connect(self._refresh)
        session.changed.connect(self._follow)
        self._follow()

    @property
    def view(self) -> GameView:
        """Gives the game with only as much of the board as has been turned so far."""
        view = self.session.view
        assert view
        return view.before_the_river(self._board_shown) if self._reveal.isActive() else view

    def _lay_out(self) -> None:
        # `look` is far from `action`, so that a double tap on Commit cannot show the next player's hand.
        self._tray = fill(QWidget(), row(self.hand, self.look))
        self._side = holding(self.banner, self.scores, self.spent, self.play_on, self.action, spacing=10)
        self.look.setMaximumWidth(520)
        tools = row(button(_("Rules"), self._show_rules), theme_button(), self.leave)
        header = row(label(_("Run Out"), "title"), self.progress, None, tools, spacing=18)
        self.setLayout(whole := column(header, row(column(self.felt, self._tray), self._side, spacing=18), spacing=12))
        whole.setContentsMargins(18, 8, 16, 12)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._side.setFixedWidth(max(340, round(self.width() * 0.31)))
        self._tray.setFixedHeight(min(150, round(self.height() * 0.2)))
        self.spent.setFixedHeight(round(self.height() * 0.32) - 40)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        if event.key() in ENTER_KEYS:
            self.action.click()
        elif event.key() == Qt.Key.Key_Space and self.look.isVisible():
            self.look.click()
        elif len(event.text()) == 1 and event.text() in KEYS:
            self.hand.buttons[KEYS.index(event.text())].click()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.view.choosing:
            self.hand.buttons[0].setFocus()
        else:
            super().keyPressEvent(event)

    def _follow(self) -> None:
        view = self.session.view
        assert view
        if view.step != self._step:
            self._step, self._board_shown = view.step, FLOP
            if view.face_up:
                self._reveal.start()
            else:
                self._reveal.stop()
        self._refresh()

    def _turn_a_card(self) -> None:
        self._board_shown += 1
        if self._board_shown == FULL_BOARD:
            self._reveal.stop()
        self._refresh()

    def _refresh(self) -> None:
        view, session, focused = self.view, self.session, QApplication.focusWidget()
        self.progress.setText(words.progress(view, session.code))
        self.felt.show_view(view, session.code, [str(place) for place in self._host.places] if self._host else [])
        self.scores.show_drawing(scores_panel(view))
        self.spent.show_drawing(spent_panel(view))
        self.banner.announce(
            Announcement(_("Network trouble"), session.trouble, Tone.WARN) if session.trouble else words.news(view)
        )
        self._fill_tray(view)
        self._offer_moves(view)
        # Qt would hand the focus of a control that has gone to the next one, which may be Leave.
        if focused and self.isAncestorOf(focused) and not (focused.isVisible() and focused.isEnabled()):
            self.setFocus()

    def _fill_tray(self, view: GameView) -> None:
        """Fills the strip under the felt with a hand, or the button that uncovers one."""
        covered = view.phase is Phase.CHOOSING and view.me is None
        self.hand.hold(view.hand, choosing=view.choosing)
        self.hand.setVisible(not covered)
        self.look.setVisible(covered)
        retitle(self.look, _("I am {name}: show my cards").format(name=words.names(view.awaited[:1])), _("  (Space)"))

    def _offer_moves(self, view: GameView) -> None:
        move, possible = words.next_move(view, len(self.hand.chosen), hosting=bool(self._host))
        possible = possible and self.session.connected and not self._reveal.isActive()
        retitle(self.action, move, " ⏎" if possible else "")
        self.action.setEnabled(possible)
        self.play_on.setVisible(bool(self._host and view.awaited and view.me not in view.awaited))
        self.play_on.setText(_("Play on without them") if view.face_up else _("Call the clock"))
        self.play_on.setEnabled(not view.seconds_left)
        self.spent.setHidden(view.phase is Phase.OVER)
        set_role(self.play_on, "" if all(player.present for player in view.awaited) else "alert")

    def _look(self) -> None:
        if isinstance(self.session, HotSeat):
            self.session.look()

    def _act(self) -> None:
        if self.view.phase is Phase.CHOOSING:
            self.session.commit(self.hand.chosen)
        elif self.view.face_up:
            self.session.ready()
        elif self._host:
            self._host.start()

    def _ask_to_play_on(self) -> None:
        host, view = self._host, self.view
        assert host
        if view.face_up:
            host.stop_waiting(view.step)
            return
        title = _("Call the clock on {names}?").format(names=words.names(view.awaited))
        cost = _(
            "They get {seconds} seconds. After that they miss this runout and lose their two lowest cards. "
            "Anyone away sits out until they rejoin."
        )
        confirm(self, title, cost.format(seconds=CLOCK_SECONDS), _("Call it"), lambda: host.stop_waiting(view.step))

    def _show_rules(self) -> None:
        box = Dialog(self, _("How to play"))
        both = row(spacing=32)
        both.addLayout(column(rules_column(), None), 4)
        both.addLayout(rankings_column(), 3)
        box.present(both, row(None, box.ok_button()), width=900)
