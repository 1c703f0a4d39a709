"""The close of a shift in words, for the terminal, the floor view and the sheet."""

from collections.abc import Iterator
from datetime import datetime

from runtwice.books.close import Close, EntryLine, HandedOver
from runtwice.books.closing import SignedClose, is_early
from runtwice.books.settings import Settings, WorkedShift
from runtwice.core.language import _, listed, ngettext, sentence
from runtwice.core.money import spoken
from runtwice.formats.stored.values import cents
from runtwice.output.terms import dotted, on_the_clock, party_name, period_in_words, proof_name
from runtwice.wording.journal import account_name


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


def close_warnings(settings: Settings, close: Close, signed_at: datetime) -> Iterator[str]:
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


def balance_rows(close: Close, currency: str) -> list[list[str]]:
    """The headings, and then what is held and owed, from the last close to the list that is handed over."""
    balances = [each for each in close.balances if each.currency == currency]
    rows = {
        _("Brought forward"): [each.brought_forward for each in balances],
        _("Moved"): [each.moved for each in balances],
        _("Carried forward"): [each.carried_forward for each in balances],
        _("Moved since then"): [each.moved_since for each in balances],
        _("Handed over"): [each.handed_over for each in balances],
    }
    if not any(cents(each.moved_since) for each in balances):
        del rows[_("Moved since then")]
    figures = ([name, *(spoken(cents(amount), currency) for amount in amounts)] for name, amounts in rows.items())
    return [["", *(account_name(each.account) for each in balances)], *figures]


def left_open(hand: HandedOver) -> str:
    """Its disputes, and who owes whom."""
    disputes = ngettext("{count} open dispute", "{count} open disputes", hand.open_disputes)
    debts = (
        _("{debtor} owes {amount} to {creditor}").format(
            debtor=party_name(debt.debtor),
            amount=spoken(cents(debt.amount), hand.currency),
            creditor=party_name(debt.creditor),
        )
        for debt in hand.debts
    )
    return dotted(disputes.format(count=hand.open_disputes) if hand.open_disputes else "", *map(sentence, debts))


def handed_over_headings() -> list[str]:
    return [_("Hand"), _("Still open"), _("Held"), _("Owed")]


def handed_over_cells(hand: HandedOver) -> list[str]:
    amounts = (spoken(cents(amount), hand.currency) for amount in (hand.held, hand.owed))
    return [dotted(hand.number, hand.table), left_open(hand), *amounts]


def to_hand_over(close: Close) -> str:
    """What the incoming supervisor signs for."""
    amounts = [
        f"{spoken(cents(each.handed_over), each.currency)} {account_name(each.account).lower()}"
        for each in close.balances
        if cents(each.handed_over)
    ]
    if disputes := sum(each.open_disputes for each in close.handed_over):
        amounts.append(ngettext("{count} open dispute", "{count} open disputes", disputes).format(count=disputes))
    return _("Handed over: {things}.").format(things=listed(amounts)) if amounts else nothing_handed_over()


def nothing_handed_over() -> str:
    return _("Nothing is held, owed or in dispute.")


def nothing_posted() -> str:
    return _("Nothing was posted.")


def line_groups(close: Close) -> dict[str, list[EntryLine]]:
    """By their titles. The first group's postings add up to the column of adjustments."""
    groups = {
        _("Adjustments"): [line for line in close.lines if line.adjustment],
        _("Other exceptions, and late hands"): [line for line in close.lines if not (line.adjustment or line.dropped)],
    }
    if dropped := [line for line in close.lines if line.dropped]:
        groups[_("Dropped by a restore, and in no figure")] = dropped
    return groups
