"""The podium's page, and the one on which tables are invited, set up and retired."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from runtwice.background import ignore
from runtwice.books.payloads import CallReply
from runtwice.core.language import _, listed
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.forms import review_form
from runtwice.features.backups.restores import UnreviewedRestore, restores_to_review
from runtwice.features.room.calls import WaitingCall, answer_call
from runtwice.features.room.forms import (
    about_call,
    about_table,
    call_from,
    decision_form,
    invitation_form,
    resolution_form,
    retirement_form,
    set_up_form,
    summary,
    table_rows,
    tiles,
    waiting_rows,
)
from runtwice.features.room.joining import Invitation, Retired
from runtwice.features.room.podium import Conflict, ConflictKind, Podium
from runtwice.features.room.tables import TableState, table_states
from runtwice.features.session import Session
from runtwice.output.form import Form, Remark
from runtwice.output.terms import on_the_clock
from runtwice.output.text import Tone
from runtwice.saving import saving
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.bell import ring
from runtwice.ui.floor.widgets.files import choose_new_file, saved
from runtwice.ui.kit.widgets.basics import Banner, OneLine, button, label, paragraph, row
from runtwice.ui.kit.widgets.dialogs import Dialog, offer, tell
from runtwice.ui.kit.widgets.lists import ROW_HEIGHT, RowList, TileGrid
from runtwice.ui.kit.widgets.tasks import Task, with_progress

_STALE_AFTER = 3_000  # milliseconds with no new look, after which the page says that it waits
_ROWS_IN_VIEW = 3.5  # half a row shows that there are more


class PodiumPage(Page):
    """Shows every table of a room, its floor calls and its conflicts."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._seen: Podium | None = None
        self.summary = OneLine("", "muted")
        self.waiting = RowList(_("Floor calls and conflicts"))
        # Of one height whatever it holds, so that a tile never moves from under a finger.
        self.waiting.setFixedHeight(round(ROW_HEIGHT * _ROWS_IN_VIEW))
        self.waiting.chosen.connect(self._open_row)
        self.tables = TileGrid(_("Tables"))
        self.tables.chosen.connect(self._open_tile)
        self.first_focus = self.waiting
        self.lay_out(title_bar(_("Podium"), self.summary, button(_("Test the sound"), ring)), self.waiting, self.tables)

    def refresh(self) -> None:
        """Shows what the window's watch saw last."""
        if isinstance(seen := self.session.podium, RunTwiceError):
            self.load_failed(seen)
        elif seen:
            self._loaded(self._show, seen)
            self._slow.start(_STALE_AFTER)

    def _show(self, podium: Podium) -> None:
        self._seen = podium
        if_none = _("Floor calls cannot be seen just now") if podium.alarm else _("✓ No floor calls")
        self.waiting.show_rows(waiting_rows(podium), if_none)
        self.tables.show_rows(tiles(podium), _("No table has joined yet. A manager invites each one under Tables"))
        self.summary.setText(summary(podium))

    def load_failed(self, error: RunTwiceError) -> None:
        """Clears the tables' tiles, so that stale ones are not taken for current. Known calls stay in sight."""
        super().load_failed(error)
        calls = waiting_rows(self._seen) if self._seen else []
        self.waiting.show_rows(calls, _("Floor calls cannot be seen just now"))
        self.tables.show_rows([], _("The tables cannot be seen just now"))
        self.summary.setText("")

    def _open_row(self, key: WaitingCall | str | Conflict) -> None:
        if isinstance(key, WaitingCall):
            self._open_call(key)
        elif isinstance(key, str):
            self.open_hand(key)
        elif key.kind is ConflictKind.RETURNED:
            Task(self).start(partial(restores_to_review, self.session.ledger), self._review, self.load_failed)
        elif key.kind is ConflictKind.UNREADABLE:
            tell(self, key.table, key.words)
        else:
            self.ask(resolution_form(self.session, key))

    def _review(self, restores: list[UnreviewedRestore]) -> None:
        if restore := next((each for each in restores if each.returning), None):
            self.ask(review_form(self.session, restore))

    def _open_tile(self, name: str) -> None:
        assert self._seen
        if call := call_from(name, self._seen):
            self._open_call(call)
        else:
            Task(self).start(
                partial(table_states, self.session.ledger), partial(self._open_table, name), self.load_failed
            )

    def _open_table(self, name: str, states: list[TableState]) -> None:
        open_table(self, next(each for each in states if each.name == name))

    def _open_call(self, waiting: WaitingCall) -> None:
        assert self._seen
        choices: dict[str, Callable[[], object]] = {}
        if waiting.call.is_open and not self.session.reads_only:
            choices[_("On my way")] = partial(self._say_coming, waiting)
            if form := decision_form(self.session, self._seen, waiting):
                choices[_("Approve or rule…")] = partial(self.ask, form)
        choices[_("Open the hand")] = partial(self.open_hand, waiting.record.id)
        offer(self, self._seen.name_of(waiting.table), about_call(waiting), choices)

    def _say_coming(self, waiting: WaitingCall) -> None:
        answer = partial(answer_call, self.session.ledger, self.session.signer, waiting, CallReply.ON_MY_WAY)
        Task(self).start(answer, ignore, lambda error: tell(self, _("Not sent"), str(error)))


class TablesPage(Page):
    """Lists a room's tables, with the version and the rules of each."""

    live = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = RowList(_("Tables"))
        self.list.chosen.connect(partial(open_table, self))
        self._invite = button(_("Invite a table…"), lambda: _ask(self, invitation_form), "primary")
        self.first_focus = self.list
        self.lay_out(title_bar(_("Tables"), self._invite), self.list)

    def refresh(self) -> None:
        self._invite.setVisible(self.session.is_manager)
        if_empty = _("No table has joined yet. A manager invites each one here")
        self.load(partial(table_rows, self.session), partial(self.list.show_rows, if_empty=if_empty))


def open_table(page: Page, table: TableState) -> None:
    is_in_use = bool(table.invited_until or (table.enrolled and not table.enrolled.retired))
    choices: dict[str, Callable[[], object]] = {}
    if is_in_use and not page.session.reads_only:
        choices[_("Set it up…")] = partial(_ask, page, partial(set_up_form, table=table))
    if page.session.is_manager:
        choices[_("Invite it again…")] = partial(_ask, page, partial(invitation_form, table=table))
        choices[_("Retire it…")] = partial(_ask, page, partial(retirement_form, table=table))
    offer(page, table.shown_name, about_table(page.session, table), choices)


def _ask(page: Page, make: Callable[[Session], Form]) -> None:
    """Builds a form in the background, since that reads the ledger, and then shows it."""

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

        with_progress(box, box.windowTitle(), work, lambda _none: saved(box, path), writes=True)

    box, warning = Dialog(page, _("The code for {table}").format(table=invited.name)), Banner()
    (code := label(invited.code, "title")).setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    words = _("Enter it on the table's first screen. It works once, until {when}, and is not shown again.")
    save = button(_("Save as a file…"), lambda: choose_new_file(box, box.windowTitle(), invited.name, ".txt", write))
    copy = button(_("Copy"), lambda: QApplication.clipboard().setText(invited.code))
    box.present(
        code, paragraph(words.format(when=expiry)), warning, row(copy, save, None, box.ok_button(_("Done"))), width=640
    )
    warning.say(Remark(" ".join(invited.warnings), Tone.WARN))
