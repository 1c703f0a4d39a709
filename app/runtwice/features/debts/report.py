"""The debt book: a row for each person, and a note for each of their debts."""

from dataclasses import replace
from typing import NamedTuple

from runtwice.books.debts import HOUSE
from runtwice.core.language import _, ngettext
from runtwice.features.debts.actions import DebtAccount, OpenDebt, Party, debt_book, debts_in
from runtwice.features.debts.forms import debt_note
from runtwice.features.debts.words import age, book_total, total, who
from runtwice.features.session import Session
from runtwice.output.form import Remark
from runtwice.output.notes import Note, NoteAction, Row, Section
from runtwice.output.terms import dotted
from runtwice.output.text import Tone


class DebtBook(NamedTuple):
    """The book's total, and its rows. Each row's key is its `Party`."""

    summary: str
    owing: list[Row]
    owed: list[Row]


def read_book(session: Session, name: str = "") -> DebtBook:
    accounts = debt_book(session.ledger, name)
    return DebtBook(
        book_total(debts_in(accounts)) if accounts or not name else _("Nobody of that name is in the book."),
        _rows(session, [(each.party, each.owes) for each in accounts if each.owes]),
        _rows(session, [(each.party, each.is_owed) for each in accounts if each.is_owed]),
    )


def _rows(session: Session, sides: list[tuple[Party, tuple[OpenDebt, ...]]]) -> list[Row]:
    def row(party: Party, debts: tuple[OpenDebt, ...]) -> Row:
        hands = dict.fromkeys(each.record.number for each in debts)
        listed = ngettext("Hand {numbers}", "Hands {numbers}", len(hands)).format(numbers=", ".join(hands))
        unnamed = [] if party.name or party.seat == HOUSE else [Remark(_("No name"), Tone.WARN)]
        return Row(party, who(party), listed, total(debts), (Remark(age(session.settings, debts[0].since)), *unnamed))

    return [row(*side) for side in sorted(sides, key=lambda side: side[1][0].since)]


def read_account(session: Session, party: Party) -> DebtAccount | None:
    """None once nothing is left. A seat that has been given a name since is found under that name."""

    def is_theirs(account: DebtAccount) -> bool:
        sides = *(each.debtor for each in account.owes), *(each.creditor for each in account.is_owed)
        return account.party.identity == party.identity or any(side[1:] == party[1:] for side in sides)

    return next(filter(is_theirs, debt_book(session.ledger)), None)


def account_sections(session: Session, account: DebtAccount | None) -> list[Section]:
    """The target of "Open the hand" is the hand's id."""
    if account is None:
        return [Section("", [Note(_("✓ Nothing is outstanding"), tone=Tone.GOOD)])]

    def note(each: OpenDebt) -> Note:
        on_its_hand = debt_note(session, each.record, each.number)
        hand = _("Hand {number}").format(number=each.record.number)
        since = _("Owed since {when}").format(when=session.when(each.since))
        where = dotted(hand, each.record.hand.table, since, age(session.settings, each.since))
        return replace(
            on_its_hand,
            detail=f"{on_its_hand.detail}\n{where}".strip(),
            figure=total([each]),
            tone=Tone.PLAIN,
            actions=[*on_its_hand.actions, NoteAction(_("Open the hand"), each.record.id)],
        )

    sides = {_("Owes"): account.owes, _("Is owed"): account.is_owed}
    return [Section(title, list(map(note, debts)), total(debts)) for title, debts in sides.items()]
