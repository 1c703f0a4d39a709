"""The debt book as a report, and one person's page of it."""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from runtwice.books.debts import DebtState
from runtwice.books.outcome import as_one_name
from runtwice.books.settings import Settings
from runtwice.core.language import N_, _, sentence
from runtwice.core.money import decimal
from runtwice.features.debts.actions import debt_book
from runtwice.features.debts.book import DebtAccount, OpenDebt, Party, debts_in, outstanding
from runtwice.features.debts.commands import debt_note
from runtwice.features.debts.words import age, book_total, days_old, paid_and_left, total, who
from runtwice.features.hands.record_json import write_debt
from runtwice.features.options import Audience
from runtwice.features.reporting import Report
from runtwice.features.session import Session
from runtwice.formats.input.fields import Document
from runtwice.output.notes import Note, NoteAction, Section
from runtwice.output.report import CURRENCY, Aside, Column, Count, HandLink, Money, Person, Place, Sums, Table, Time
from runtwice.output.terms import dotted, party_name
from runtwice.output.text import Tone


class Book(NamedTuple):
    """The accounts that the report lists."""

    accounts: list[DebtAccount]
    settings: Settings
    name: str = ""  # that they were narrowed to

    def narrowed(self, name: str) -> "Book":
        accounts = [each for each in self.accounts if as_one_name(name) in as_one_name(each.party.name)]
        return Book(accounts, self.settings, name)

    def summary(self) -> list[str]:
        found = self.accounts or not self.name
        return [book_total(debts_in(self.accounts)) if found else _("Nobody of that name is in the book.")]


class Aged(NamedTuple):
    """A debt or an account, with the settings by whose gaming days it is aged."""

    it: Any
    settings: Settings

    @property
    def currency(self) -> str:
        return str(self.it.currency)

    @property
    def hand_id(self) -> str:
        return str(self.it.record.id)


_AGE = [
    Aside("", N_("Age"), lambda row: age(row.settings, row.it.since), Place.TAG),
    Count("days", of=lambda row: days_old(row.settings, row.it.since)),
    Time("since", of="it.since"),
]


def _party(heading: str, side: str, listed: str = "{}") -> Column:
    """The column for one side of a debt. A spreadsheet has the seat beside the name."""
    of = attrgetter(f"it.{side}")

    def with_its_seat(row: Aged) -> str:
        return dotted(sentence(party_name(of(row).seat)), of(row).name)

    return Person("", heading, with_its_seat, Place.TITLE, lambda row: who(of(row)), listed)


def _part(heading: str, state: DebtState) -> Column:
    return Money("", heading, lambda row: row.it.debt.part(state), Place.SPREADSHEET)


def _totals_json(debts: Iterable[OpenDebt]) -> list[Document]:
    return [{"currency": each, "amount": decimal(amount)} for each, amount in sorted(outstanding(debts).items())]


def _hands(row: Aged) -> list[str]:
    return list(dict.fromkeys(each.record.number for each in debts_in([row.it])))


_PEOPLE: Table[Book] = Table(
    "people",
    N_("People"),
    lambda book: (Aged(each, book.settings) for each in book.accounts),
    [
        Person("who", N_("Who"), lambda row: who(row.it.party), Place.TITLE),
        Sums("", N_("Owes"), lambda row: outstanding(row.it.owes), Place.FIGURE, listed=N_("owes {}")),
        Sums("", N_("Is owed"), lambda row: outstanding(row.it.is_owed), Place.FIGURE, listed=N_("is owed {}")),
        *_AGE,
        Column("", N_("Hands"), lambda row: ", ".join(_hands(row)), listed=N_("Hand {}")),
        Column("hands", of=_hands),
        Column("name", of="it.party.name"),
        Column("owes", of=lambda row: _totals_json(row.it.owes)),
        Column("is_owed", of=lambda row: _totals_json(row.it.is_owed)),
    ],
    if_empty="",
    opens=lambda row, _room: row.it.party,
)

DEBTS: Table[Book] = Table(
    "debts",
    N_("Debts"),
    lambda book: (Aged(each, book.settings) for each in debts_in(book.accounts)),
    [
        HandLink("hand", N_("Hand"), "it.record.number", listed=N_("Hand {}")),
        Aside("debt", N_("Debt"), "it.number", listed=N_("Debt {}")),
        Time("", N_("Corrected"), "it.record.current.entry.time", Place.SPREADSHEET),
        _party(N_("Owed by"), "debtor"),
        _party(N_("Owed to"), "creditor", N_("owes {}")),
        CURRENCY,
        Money("", N_("Amount"), "it.debt.amount", Place.SPREADSHEET),
        _part(N_("Collected"), DebtState.COLLECTED),
        _part(N_("Paid by the house"), DebtState.PAID_BY_HOUSE),
        _part(N_("Written off"), DebtState.WRITTEN_OFF),
        Money("outstanding", N_("Outstanding"), "it.debt.outstanding", Place.FIGURE),
        *_AGE,
        Aside("", N_("So far"), lambda row: paid_and_left(row.it.debt, row.currency) if row.it.debt.parts else ""),
        Column("id", of="hand_id"),
        Column("debtor_name", of="it.debtor.name"),
        Column("creditor_name", of="it.creditor.name"),
    ],
    if_empty="",
    more_json=lambda row: write_debt(row.it.debt),
)

DEBTS_REPORT = Report[Book](
    title=N_("Debt book"),
    help="""List who owes and who is owed, the oldest debt first.

    With NAME, only those whose name has that in it.

    JSON: {outstanding, people, debts}.""",
    example="--out debts.xlsx",
    audience=Audience.SUPERVISORS,
    read=lambda asked: Book(debt_book(asked.ledger), asked.settings),
    narrow=Book.narrowed,
    summary=Book.summary,
    document=lambda book: {"outstanding": _totals_json(debts_in(book.accounts))},
    main=-1,
    tables=[_PEOPLE, DEBTS],
)
debts_command = DEBTS_REPORT.command("debts")


def read_account(session: Session, party: Party) -> DebtAccount | None:
    """This party's account, or None once nothing is left. A seat that was named since is found by that name."""

    def is_theirs(account: DebtAccount) -> bool:
        sides = *(each.debtor for each in account.owes), *(each.creditor for each in account.is_owed)
        is_the_seat = any((side.hand, side.seat) == (party.hand, party.seat) for side in sides)
        return account.party.identity == party.identity or is_the_seat

    return next(filter(is_theirs, debt_book(session.ledger)), None)


def account_sections(session: Session, account: DebtAccount | None) -> list[Section]:
    """A note for each debt that the account owes or is owed, with its buttons."""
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
