"""The close of a shift, the journal and the exceptions in words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from runtwice.books.accounts import Account
from runtwice.books.close import Balance, Close, EntryLine, ExceptionKind, Figures, HandedOver, StoredPosting
from runtwice.books.entry import name_as_signed
from runtwice.books.journal import Period
from runtwice.books.payloads import Counted, Settled
from runtwice.books.settings import Settings, WorkedShift
from runtwice.core.language import N_, _, listed, ngettext, sentence
from runtwice.core.money import Cents, spoken
from runtwice.features.close.figures import Occurrence, PersonsExceptions, SignedClose, is_early
from runtwice.formats.stored.values import cents
from runtwice.output.form import Remark
from runtwice.output.terms import dotted, on_the_clock, party_name, period_in_words, proof_name
from runtwice.output.text import Tone

EXCEPTION_HEADINGS = {
    ExceptionKind.OVERRIDE: N_("Overrides"),
    ExceptionKind.CHANGED_AGREEMENT: N_("Changed agreements"),
    ExceptionKind.CHANGED_RESULT: N_("Changed results"),
    ExceptionKind.REGROUPED: N_("Regrouped pots"),
    ExceptionKind.ABANDONED: N_("Abandoned hands"),
    ExceptionKind.INCIDENT: N_("Incidents"),
    ExceptionKind.DROP: N_("Drop differs"),
    ExceptionKind.CORRECTION: N_("Corrections"),
    ExceptionKind.VOID: N_("Voids"),
    ExceptionKind.HOUSE_PAYMENT: N_("House payments"),
    ExceptionKind.WRITE_OFF: N_("Write-offs"),
    ExceptionKind.ENTERED_TWICE: N_("Entered twice?"),
    ExceptionKind.RENAMED: N_("Renamed seats"),
    ExceptionKind.ERASURE: N_("Erasures"),
    ExceptionKind.HELD_COUNT: N_("Counts of held chips"),
    ExceptionKind.RESTORE: N_("Restores"),
    ExceptionKind.DROPPED: N_("Dropped entries"),
}


def shift_name(shift: Close | WorkedShift) -> str:
    return dotted((shift.shift if isinstance(shift, Close) else shift.name) or _("Whole day"), str(shift.day))


def close_title(close: Close) -> str:
    return dotted(_("Close {number}").format(number=close.number), shift_name(close))


def close_period(settings: Settings, close: Close) -> str:
    return period_in_words(settings, close.since, close.ends, zone=True)


def signed_in_words(settings: Settings, signed: SignedClose) -> str:
    return _("{outgoing} handed over to {incoming} at {time} ({proof}).").format(
        outgoing=signed.entry.actor,
        incoming=signed.signed.incoming,
        time=on_the_clock(settings, signed.entry.time),
        proof=proof_name(signed.signed.signed),
    )


def differences_in_words(close: Close) -> str:
    """Says how the count of the held chips differs from the books. It is empty if it does not."""

    def said(held: Balance) -> str:
        words = (
            _("The held chips were counted as {counted}, which is {difference} over the {books} in the books.")
            if held.difference > 0
            else _("The held chips were counted as {counted}, which is {difference} short of the {books} in the books.")
        )
        money = partial(spoken, currency=held.currency)
        counted, books = cents(held.counted or "0"), cents(held.handed_over)
        return words.format(counted=money(counted), difference=money(abs(held.difference)), books=money(books))

    return " ".join(said(each) for each in close.held if each.difference)


def close_warnings(settings: Settings, close: Close, signed_at: datetime) -> Iterator[str]:
    if differences := differences_in_words(close):
        yield differences
    for each in close.balances:
        if each.unexplained:
            words = _("{account} is out by {amount} against the last close. Run: runtwice verify")
            yield words.format(account=account_name(each.account), amount=spoken(each.unexplained, each.currency))
    if is_early(close, signed_at):
        words = _("The close comes well before the shift's end at {time}. Later hands go in the next close.")
        yield words.format(time=on_the_clock(settings, close.ends))
    if close.closes_the_day and signed_at < close.ends:
        yield _("This is the day's last shift, so later hands are posted on {day}.").format(day=close.open_day)
    if close.since < close.starts:
        words = _("A shift was not closed, so this takes in everything since {time}.")
        yield words.format(time=on_the_clock(settings, close.since))
    if dropped := sum(line.dropped for line in close.lines):
        words = ngettext("A restore dropped {count:,} entry", "A restore dropped {count:,} entries", dropped)
        yield _("{dropped} on hands. What is listed as dropped is in no figure.").format(
            dropped=words.format(count=dropped)
        )
    if close.silent_tables:
        words = _("Not in touch: {tables}. Any hands that have not arrived will show as late.")
        yield words.format(tables=listed(close.silent_tables))
    if hands := close.unfinished:
        words = ngettext("Hand {hands} is unfinished", "Hands {hands} are unfinished", len(hands))
        yield _("{unfinished}, and not in the figures.").format(unfinished=words.format(hands=listed(hands)))


def left_open(hand: HandedOver) -> str:
    """The hand's open disputes, and who owes whom."""
    disputes = ngettext("{count} open dispute", "{count} open disputes", hand.open_disputes)
    debts = (
        _("{debtor} owes {amount} to {creditor}").format(
            debtor=party_name(debt.debtor),
            amount=spoken(cents(debt.amount), hand.currency),
            creditor=party_name(debt.creditor),
        )
        for debt in hand.debts
    )
    unreported = _("A dispute is not reported") if hand.unreported else ""
    return dotted(
        disputes.format(count=hand.open_disputes) if hand.open_disputes else "", unreported, *map(sentence, debts)
    )


def to_hand_over(close: Close) -> str:
    """What the incoming supervisor signs for."""
    amounts = [
        f"{spoken(cents(each.handed_over), each.currency)} {account_name(each.account).lower()}"
        for each in close.balances
        if cents(each.handed_over)
    ]
    if disputes := sum(each.open_disputes for each in close.handed_over):
        amounts.append(ngettext("{count} open dispute", "{count} open disputes", disputes).format(count=disputes))
    if unreported := [each.number for each in close.handed_over if each.unreported]:
        words = ngettext("the unreported dispute on {hands}", "the unreported disputes on {hands}", len(unreported))
        amounts.append(words.format(hands=listed(unreported)))
    if not amounts:
        return _("Nothing is held, owed or in dispute.")
    return _("Handed over: {things}.").format(things=listed(amounts))


def held_or_owed(hand: HandedOver) -> list[Remark]:
    amounts = {_("{amount} held"): cents(hand.held), _("{amount} owed"): cents(hand.owed)}
    return [Remark(tag.format(amount=spoken(a, hand.currency)), Tone.WARN) for tag, a in amounts.items() if a]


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


def postings_in_words(line: EntryLine) -> str:
    postings = (_moved(_posted_to(each), cents(each.amount), each.currency) for each in line.postings)
    return dotted(*postings) or _("No chips moved")


def _posted_to(posting: StoredPosting) -> str:
    if posting.seat is None:
        return account_name(posting.account)
    names = {Account.HELD: _("Held for seat {seat}"), Account.OWED: _("Owed to seat {seat}")}
    return names.get(posting.account, _("Seat {seat}")).format(seat=posting.seat)


def _moved(account: str, amount: Cents, currency: str) -> str:
    """`Rake +$5`, kept on one line."""
    return f"{account} {'+' if amount > 0 else ''}{spoken(amount, currency)}".replace(" ", "\N{NO-BREAK SPACE}")


def what_happened(line: EntryLine) -> str:
    exceptions = (exception_in_words(kind, cents(amount), line.currency) for kind, amount in line.exceptions.items())
    return dotted(dropped_in_words(line.kind) if line.dropped else _plain_step(line), *exceptions)


def signed_by(name: str, second: str) -> str:
    return _("{name}, with {second}").format(name=name, second=second) if name and second else name


def _plain_step(line: EntryLine) -> str:
    """What the entry did, unless one of its exceptions says that."""
    if line.kind in (Settled.kind, Counted.kind):
        return _("Paid") if line.kind == Settled.kind else _("Counted")
    if line.exceptions.keys() - {ExceptionKind.INCIDENT}:
        return ""
    if held := line.moved(Account.HELD):
        return _("Chips held") if held > 0 else _("Chips released")
    if owed := line.moved(Account.OWED):
        return _("Debt opened again") if owed > 0 else _("Debt collected")
    return ""


def marks(line: EntryLine) -> list[Remark]:
    return [*late_mark(line), *([Remark(_("Adjustment"), Tone.WARN)] if line.adjustment else [])]


def late_mark(line: EntryLine) -> list[Remark]:
    return [Remark(_("Late"), Tone.WARN)] if line.late else []


def about_the_figures(every: Sequence[Figures]) -> Iterator[str]:
    words = _(
        "Hands, less voids: {hands:,} · Left uncounted: {uncounted:,} · Paid by the house: {paid} · Written off: {off}"
    )
    for each in every:
        paid, off = (spoken(cents(amount), each.currency) for amount in (each.house_payments, each.write_offs))
        yield words.format(hands=each.hands, uncounted=each.uncounted, paid=paid, off=off)
    if every:
        yield _("A minus is chips given up, or a hand taken back. An uncounted hand adds only its drop.")


def adjustments_in_words(figures: Figures) -> Iterator[str]:
    currency = figures.currency
    yield _("Paid by the house: {amount}.").format(amount=spoken(cents(figures.house_payments), currency))
    if written_off := cents(figures.write_offs):
        yield _("Written off: {amount}.").format(amount=spoken(written_off, currency))
    if moved := [_moved(account_name(each), cents(amount), currency) for each, amount in figures.adjusted.items()]:
        yield _("All adjustments: {accounts}.").format(accounts=dotted(*moved))


def posting_period_in_words(settings: Settings, period: Period) -> str:
    first, last, since, until = period
    by_time = period_in_words(settings, since, until) if since or until or not (first or last) else ""
    if first and last:
        days = _("Gaming day {first}") if first == last else _("Gaming days {first} to {last}")
    else:
        days = _("From gaming day {first}") if first else _("Up to gaming day {last}") if last else ""
    return dotted(days.format(first=first, last=last), by_time)


def exception_in_words(kind: ExceptionKind, amount: Cents, currency: str) -> str:
    """Each kind has words for no amount, for one, and for one that is negative."""
    plain, *with_amount = {
        ExceptionKind.OVERRIDE: [_("Override")],
        ExceptionKind.CHANGED_AGREEMENT: [_("Agreement changed")],
        ExceptionKind.CHANGED_RESULT: [_("Result changed"), _("Result changed by {amount}")],
        ExceptionKind.REGROUPED: [_("Pots regrouped by the count")],
        ExceptionKind.ABANDONED: [_("Abandoned")],
        ExceptionKind.INCIDENT: [_("Incident")],
        ExceptionKind.DROP: [
            _("Drop differs from the rule"),
            _("Drop {amount} over the rule"),
            _("Drop {amount} under the rule"),
        ],
        ExceptionKind.CORRECTION: [_("Correction"), _("Correction of {amount}")],
        ExceptionKind.VOID: [_("Void"), _("Void of {amount}")],
        ExceptionKind.HOUSE_PAYMENT: ["", _("House paid {amount}"), _("House payment of {amount} taken back")],
        ExceptionKind.WRITE_OFF: ["", _("{amount} written off"), _("Write-off of {amount} taken back")],
        ExceptionKind.ENTERED_TWICE: [_("Looks entered twice")],
        ExceptionKind.RENAMED: [_("Seat renamed")],
        ExceptionKind.ERASURE: [_("Patron erased")],
        ExceptionKind.HELD_COUNT: ["", _("Held chips counted {amount} over"), _("Held chips counted {amount} short")],
        ExceptionKind.RESTORE: [_("Restored from a backup")],
        ExceptionKind.DROPPED: [""],
    }[kind]
    if not (amount and with_amount):
        return plain
    return with_amount[0 if amount > 0 else -1].format(amount=spoken(abs(amount), currency))


def occurrence_in_words(found: Occurrence) -> str:
    what, posted = found
    words = exception_in_words(what.kind, what.amount, posted.entry.currency)
    return dotted(dropped_in_words(posted.entry.kind) if posted.dropped else "", words)


def occurrence_heading(found: Occurrence) -> str:
    """Its kind alone, for a spreadsheet to group by, unless a restore dropped it."""
    return occurrence_in_words(found) if found.posted.dropped else _(EXCEPTION_HEADINGS[found.what.kind])


def dropped_in_words(kind: str) -> str:
    return _("Dropped by a restore: {kind} entry").format(kind=kind)


def person_name(person: PersonsExceptions) -> str:
    return name_as_signed(person.name, person.unsigned) or _("No dealer named")
