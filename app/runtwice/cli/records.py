"""Stored hands, for a person or a program."""

import msgspec

from runtwice.books.payloads import Restored
from runtwice.books.record import Concern, HandRecord
from runtwice.books.settings import Settings
from runtwice.books.versions import as_shown
from runtwice.cli.results import print_incidents, print_result
from runtwice.exports.record_json import write_record
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import plain
from runtwice.output.terminal import print_json, print_table, say
from runtwice.output.terms import dotted, on_the_clock, status_name
from runtwice.wording.changes import told
from runtwice.wording.debts import overlap_in_words, paid_and_left, what_is_held, who_they_are
from runtwice.wording.history import debt_in_words, in_words


def print_record(record: HandRecord, settings: Settings) -> None:
    hand, result = as_shown(record, record.current)
    played_at = on_the_clock(settings, hand.played_at) if hand.played_at else ""
    say(dotted(f"Hand {record.number}", status_name(record.status), played_at, hand.table, hand.dealer), "bold")
    say(f"id {record.id}", "dim")
    if hand.note:
        say(hand.note)
    if result:
        print_result(hand, result, record.current.approval)
    else:
        print_incidents(hand)
    rows = ((on_the_clock(settings, entry.time), entry.by, told(record, entry, settings)) for entry in record.entries)
    print_table(["When", "Who", "What"], rows)
    _print_loose_ends(record)


def report_change(record: HandRecord, as_json: bool) -> None:
    """What a command has just added to a hand."""
    if as_json:
        print_json(write_record(record))
    else:
        say(f"Hand {record.number}: {in_words(record, record.entries[-1])}")
        if record.entries[-1].unsigned:
            say("This is marked as unsigned, because the ledger has no staff.", "yellow")
        _print_loose_ends(record)


def _print_loose_ends(record: HandRecord) -> None:
    if record.held:
        say(what_is_held(record), "yellow")
    for number, debt in enumerate(record.debts, 1):
        state = paid_and_left(debt, record.hand.currency)
        say(f"Debt {number}: {debt_in_words(record.hand, debt)} ({state}). {who_they_are(record, debt)}".strip())
    if record.house_money_to_review:
        say("The house's money has moved, and that waits for a review.", "yellow")
    if Concern.OVERLAP in record.concerns:
        ways_out = "If it is right, run `review`. If not, run `correct --debts-again`."
        say(f"{overlap_in_words()} {ways_out}", "yellow")
    for number, dispute in enumerate(record.disputes, 1):
        over = " It is over the room's threshold." if dispute.over_threshold else ""
        say(f"Dispute {number} is {dispute.stage}.{over}")
    if len(record.rivals) > 1:
        say(f"In conflict: entries {', '.join(each.entry.id for each in record.rivals)}.", "yellow")


def write_restored(restored: Restored) -> Document:
    """With every key, also those that have their defaults."""
    written: Document = plain(msgspec.structs.asdict(restored))
    return written
