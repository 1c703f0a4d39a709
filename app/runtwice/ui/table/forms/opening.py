"""Opens the form that an command needs, and hands what it collects to the presenter."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Verdict
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.table.draft.money import change_seat
from runtwice.ui.table.forms.form import TextForm
from runtwice.ui.table.forms.setup import SetupForm
from runtwice.ui.table.forms.signing import SigningForm
from runtwice.ui.table.paperwork import Outcome
from runtwice.ui.table.presenter import TablePresenter
from runtwice.wording.explanation import grounds
from runtwice.wording.terms import seat_label


def ask_name(window: QWidget, table: TablePresenter, number: int) -> None:
    def send(name: str, outcome: Outcome) -> None:
        table.do(partial(change_seat, number=number, name=name))
        outcome(None)

    TextForm(window, seat_label(number), _("Player's name"), table.now.hand.seat(number).name, _("Save"), send)


def ask_note(window: QWidget, table: TablePresenter) -> None:
    def send(note: str, outcome: Outcome) -> None:
        table.do(partial(replace, note=note))
        outcome(None)

    TextForm(window, _("Note"), _("It is kept with the hand"), table.draft.note, _("Save"), send)


def ask_flag(window: QWidget, table: TablePresenter) -> None:
    if stored := table.looking_at or table.last:
        title = _("Flag hand {number} for the floor").format(number=stored.number)
        TextForm(
            window, title, _("Why? (may be left empty)"), "", _("Flag"), partial(table.paperwork.flag, stored.hand.id)
        )


def ask_approval(window: QWidget, table: TablePresenter, first_board: bool) -> None:
    if not (result := table.now.result):
        return
    title = _("Override the rules") if result.verdict is Verdict.REFUSED else _("Approve the runs")
    about = " ".join(grounds(table.now.hand, result))
    if first_board:
        title, about = _("Rule on the first board alone"), _("Every pot goes to its winner on board 1.")
    send = partial(table.paperwork.approve, first_board=first_board)
    SigningForm(window, title, about, table.paperwork.office.supervisors, send)


def ask_setup(window: QWidget, table: TablePresenter) -> None:
    def send(setup: TableSetup, outcome: Outcome) -> None:
        def answered(error: RunTwiceError | None) -> None:
            if error and error.code == "not-allowed":
                ask_for_rules(form, table, setup, outcome)
            outcome(error)

        table.paperwork.change_setup(setup, None, answered)

    form = SetupForm(window, table.setup, table.paperwork.office.rule_sets, send)


def ask_for_rules(
    parent: QWidget, table: TablePresenter, setup: TableSetup, outcome: Outcome = lambda _error: None
) -> None:
    about = _("From {old} to {new}. The change is logged.")
    about = about.format(old=table.setup.hand.rules.title, new=setup.hand.rules.title)
    send = partial(table.paperwork.change_setup, setup)
    supervisors = table.paperwork.office.supervisors or ()
    form = SigningForm(parent, _("Change the table's rule set"), about, supervisors, send, with_reason=False)
    form.accepted.connect(lambda: outcome(None))
