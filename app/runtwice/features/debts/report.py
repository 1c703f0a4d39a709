"""The debt book: a row for each person, and a note for each of their debts."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from runtwice.books.debts import HOUSE
from runtwice.books.settings import Settings
from runtwice.core.language import _, ngettext
from runtwice.core.money import decimal
from runtwice.features.debts.actions import debt_book
from runtwice.features.debts.book import DebtAccount, OpenDebt, Party, debts_in, outstanding
from runtwice.features.debts.commands import debt_note
from runtwice.features.debts.words import age, book_total, days_old, paid_and_left, total, who
from runtwice.features.hands.record_json import write_debt
from runtwice.features.ledger_commands import out_option, write_out
from runtwice.features.options import with_ledger
from runtwice.features.reports.files import of_debts
from runtwice.features.session import Session
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.fields import Document
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Remark
from runtwice.output.notes import Note, NoteAction, Row, Section
from runtwice.output.terminal import print_json, print_table, say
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


@click.command()
@click.argument("name", default="")
@out_option
@with_ledger
def debts_command(ledger: Ledger, name: str, out: Path | None, as_json: bool) -> None:
    """List who owes and who is owed, the oldest debt first. With NAME, only those whose name has that in it."""
    if out:
        write_out(ledger, of_debts(ledger, name), out, as_json)
        return
    accounts, settings = debt_book(ledger, name), room_settings(ledger)
    debts = debts_in(accounts)
    if as_json:
        people = [_account(settings, each) for each in accounts]
        print_json({"outstanding": _total(debts), "people": people, "debts": [_debt(settings, each) for each in debts]})
        return
    say(book_total(debts), "bold")
    if debts:
        by_person = ((who(e.party), total(e.owes), total(e.is_owed), age(settings, e.since)) for e in accounts)
        print_table(["Who", ">Owes", ">Is owed", ">Oldest"], by_person)
        print_table(
            ["Hand", ">Debt", "From", "To", ">Left", ">Age", "So far"], (_row(settings, each) for each in debts)
        )


def _row(settings: Settings, each: OpenDebt) -> list[object]:
    so_far = paid_and_left(each.debt, each.currency) if each.debt.parts else ""
    between = who(each.debtor), who(each.creditor)
    return [each.record.number, each.number, *between, total([each]), age(settings, each.since), so_far]


def _total(debts: Iterable[OpenDebt]) -> list[Document]:
    return [{"currency": each, "amount": decimal(amount)} for each, amount in sorted(outstanding(debts).items())]


def _account(settings: Settings, account: DebtAccount) -> Document:
    return {
        "who": who(account.party),
        "name": account.party.name,
        "owes": _total(account.owes),
        "is_owed": _total(account.is_owed),
        "since": account.since.isoformat(),
        "days": days_old(settings, account.since),
        "hands": list(dict.fromkeys(each.record.number for each in debts_in([account]))),
    }


def _debt(settings: Settings, each: OpenDebt) -> Document:
    return write_debt(each.debt) | {
        "id": each.record.id,
        "hand": each.record.number,
        "debt": each.number,
        "currency": each.currency,
        "debtor_name": each.debtor.name,
        "creditor_name": each.creditor.name,
        "since": each.since.isoformat(),
        "days": days_old(settings, each.since),
    }
