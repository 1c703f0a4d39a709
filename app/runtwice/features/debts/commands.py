"""`debt`, `debts` and `name`."""

from collections.abc import Iterable
from pathlib import Path

import click

from runtwice.books.debts import DebtState
from runtwice.books.settings import Settings
from runtwice.core.money import decimal
from runtwice.features.debts.actions import (
    DebtAccount,
    OpenDebt,
    debt_book,
    debts_in,
    name_player,
    outstanding,
    settle_debt,
)
from runtwice.features.debts.words import age, book_total, days_old, paid_and_left, total, who
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.record_json import write_debt
from runtwice.features.hands.terminal import report_change
from runtwice.features.ledger_commands import (
    by_option,
    note_option,
    out_option,
    second_option,
    signed,
    signed_second,
    write_out,
)
from runtwice.features.options import with_ledger
from runtwice.features.reports.files import of_debts
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import Document, table
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table, say


@click.command()
@click.argument("hand")
@click.argument("number", type=int)
@click.argument("state", type=click.Choice(list(map(str, DebtState)), case_sensitive=False))
@click.option("--amount", help="A part payment, or a part that is written off. Default: all the rest.")
@note_option
@by_option
@second_option
@with_ledger
def debt_command(
    ledger: Ledger,
    hand: str,
    number: int,
    state: str,
    amount: str | None,
    note: str,
    by: str,
    second: str,
    as_json: bool,
) -> None:
    """Say what became of debt NUMBER of HAND's correction. To mark it outstanding takes back every payment."""
    seen, part = find_hand(ledger, hand), table({"amount": read_amount})({"amount": amount}).get("amount")
    signer, other = signed(ledger, by), signed_second(ledger, second)
    report_change(settle_debt(ledger, signer, seen, number, DebtState(state), note, amount=part, second=other), as_json)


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


@click.command()
@click.argument("hand")
@click.argument("seat", type=int)
@click.argument("name")
@by_option
@with_ledger
def name_command(ledger: Ledger, hand: str, seat: int, name: str, by: str, as_json: bool) -> None:
    """Say who was in SEAT of HAND, for the debt book and for searches."""
    report_change(name_player(ledger, signed(ledger, by), hand, seat, name), as_json)
