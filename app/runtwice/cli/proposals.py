"""What a correction would do, for a person or a program."""

from runtwice.books.debts import write_amounts
from runtwice.books.proposal import Proposal
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.features.hands.record_json import write_debt
from runtwice.features.hands.words import share_changes
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.result import write_result
from runtwice.output.terminal import print_table, say_lines
from runtwice.wording.changes import beside_the_payouts, changes_proposed
from runtwice.wording.debts import debts_after, held_after, over_the_limit


def write_proposal(record: HandRecord, proposal: Proposal, settings: Settings) -> Document:
    counted = proposal.hand.counted
    columns = {"before": proposal.before, "pushed": proposal.pushed, "after": proposal.after}
    columns |= {"handed": proposal.handed, "held_for": proposal.held_for}
    return {
        "id": record.id,
        **{name: write_amounts(column) if counted else None for name, column in columns.items()},
        "debts": list(map(write_debt, proposal.debts)),
        "counted": counted,
        **({} if counted else {"shares": write_result(proposal.result)["shares"]}),
        "changes": [each._asdict() for each in changes_proposed(record, proposal, settings)],
        "second_needed": settings.needs_second(proposal.size(record)),
    }


def print_proposal(record: HandRecord, proposal: Proposal, settings: Settings) -> None:
    if changes := beside_the_payouts(changes_proposed(record, proposal, settings)):
        print_table(["Change", "As it stands", "Corrected"], ((each.what, each.before, each.after) for each in changes))
    if proposal.hand.counted:
        _print_amounts(proposal)
    else:
        shares = ((each.whose, each.before, each.after) for each in share_changes(record.decided, proposal.result))
        print_table(["Share", ">As it stands", ">Corrected"], shares)
    debts = (f"{words}." for words in debts_after(record, proposal))
    limit = over_the_limit(settings, proposal.size(record), proposal.hand.currency)
    say_lines(["", *filter(None, [held_after(record, proposal), *debts, limit])])


def _print_amounts(proposal: Proposal) -> None:
    where = {">Handed over": proposal.handed, ">Held for it": proposal.held_for}
    columns = {">As it stands": proposal.before} | (where if proposal.held_for else {">Pushed": proposal.pushed})
    columns[">Corrected"] = proposal.after
    seats = sorted({*proposal.before, *proposal.pushed, *proposal.after})
    rows = ((seat, *(proposal.hand.money(column.get(seat, 0)) for column in columns.values())) for seat in seats)
    print_table(["Seat", *columns], rows)
