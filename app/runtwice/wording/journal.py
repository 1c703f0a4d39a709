"""The journal in words: its accounts, what each entry did, and what some entries come to."""

from collections.abc import Iterator, Sequence

from runtwice.books.accounts import Account
from runtwice.books.close import EntryLine, ExceptionKind, Figures, StoredPosting
from runtwice.books.entry import name_as_signed
from runtwice.books.journal import Period
from runtwice.books.payloads import Counted, Settled
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.money import Cents, spoken
from runtwice.formats.stored.values import cents
from runtwice.output.terms import dotted, on_the_clock, period_in_words, seat_label
from runtwice.wording.exceptions import dropped_in_words, exception_in_words


def account_name(account: Account) -> str:
    return {
        Account.POT: _("Pots"),
        Account.SEAT: _("Seats"),
        Account.RAKE: _("Rake"),
        Account.JACKPOT: _("Jackpot"),
        Account.TIME: _("Time"),
        Account.RUN_FEE: _("Run fees"),
        Account.HELD: _("Held"),
        Account.OWED: _("Owed"),
        Account.HOUSE: _("House"),
    }[account]


def with_sign(amount: Cents, currency: str) -> str:
    return ("+" if amount > 0 else "") + spoken(amount, currency)


def posting_cells(posting: StoredPosting) -> tuple[str, str]:
    """Whose it is, and the amount."""
    names = {Account.HELD: _("Held for seat {seat}"), Account.OWED: _("Owed to seat {seat}")}
    if posting.seat is None:
        name = account_name(posting.account)
    else:
        name = (
            names[posting.account].format(seat=posting.seat) if posting.account in names else seat_label(posting.seat)
        )
    return name, with_sign(cents(posting.amount), posting.currency)


def postings_in_words(line: EntryLine) -> str:
    return dotted(*(_unbroken(*posting_cells(each)) for each in line.postings)) or _("No chips moved")


def _unbroken(name: str, amount: str) -> str:
    return f"{name} {amount}".replace(" ", "\N{NO-BREAK SPACE}")


def what_happened(line: EntryLine) -> str:
    exceptions = (exception_in_words(kind, cents(amount), line.currency) for kind, amount in line.exceptions.items())
    return dotted(dropped_in_words(line.kind) if line.dropped else _plain_step(line), *exceptions, line.note)


def _plain_step(line: EntryLine) -> str:
    """Nothing, where an exception says it all."""
    if line.kind in (Settled.kind, Counted.kind):
        return _("Paid") if line.kind == Settled.kind else _("Counted")
    if line.exceptions.keys() - {ExceptionKind.INCIDENT}:
        return ""
    if held := line.moved(Account.HELD):
        return _("Chips held") if held > 0 else _("Chips released")
    if owed := line.moved(Account.OWED):
        return _("Debt opened again") if owed > 0 else _("Debt collected")
    return ""


def marks(line: EntryLine) -> list[str]:
    return [
        words
        for words, holds in ((_("Late"), line.late), (_("Adjustment"), line.adjustment), (_("Unsigned"), line.unsigned))
        if holds
    ]


def line_headings() -> list[str]:
    return [_("Hand"), _("Entered"), _("What"), _("By"), _("Postings")]


def line_cells(settings: Settings, line: EntryLine) -> list[str]:
    what = dotted(what_happened(line), _("Late") if line.late else "")
    return [
        dotted(line.number, line.table),
        on_the_clock(settings, line.time),
        what,
        name_as_signed(line.by, line.unsigned),
        postings_in_words(line),
    ]


def figure_rows(figures: Figures) -> list[list[str]]:
    """The headings, what came out of the pots, each place that it went to, and the sum of those."""

    def row(name: str, accounts: Sequence[Account], sign: int = 1) -> list[str]:
        columns = figures.played, figures.adjusted
        amounts = [sign * sum(cents(column.get(each, "0")) for each in accounts) for column in columns]
        return [name, *(spoken(amount, figures.currency) for amount in (*amounts, sum(amounts)))]

    places = [each for each in Account if each is not Account.POT]
    return [
        ["", _("Hands"), _("Adjustments"), _("Total")],
        row(_("Out of the pots"), [Account.POT], -1),
        *(row(account_name(each), [each]) for each in places),
        row(_("Accounted for"), places),
    ]


def figure_facts(figures: Figures) -> dict[str, str]:
    return {
        _("Hands, less voids"): f"{figures.hands:,}",
        _("Left uncounted"): f"{figures.uncounted:,}",
        _("Paid by the house"): spoken(cents(figures.house_payments), figures.currency),
        _("Written off"): spoken(cents(figures.write_offs), figures.currency),
    }


def figures_meaning() -> str:
    return _("A minus is chips given up, or a hand taken back. An uncounted hand adds only its drop.")


def adjustments_in_words(figures: Figures) -> Iterator[str]:
    """For a report that has figures of its own."""
    money = figures.currency
    yield _("Paid by the house: {amount}.").format(amount=spoken(cents(figures.house_payments), money))
    if written_off := cents(figures.write_offs):
        yield _("Written off: {amount}.").format(amount=spoken(written_off, money))
    if moved := [_unbroken(account_name(a), with_sign(cents(amount), money)) for a, amount in figures.adjusted.items()]:
        yield _("All adjustments: {accounts}.").format(accounts=dotted(*moved))


def posting_period_in_words(settings: Settings, period: Period) -> str:
    first, last, since, until = period
    by_time = period_in_words(settings, since, until) if since or until or not (first or last) else ""
    if first and last:
        days = _("Gaming day {first}") if first == last else _("Gaming days {first} to {last}")
    else:
        days = _("From gaming day {first}") if first else _("Up to gaming day {last}") if last else ""
    return dotted(days.format(first=first, last=last), by_time)
