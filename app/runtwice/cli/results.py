"""A hand's result, laid out for a terminal."""

from collections.abc import Iterable

from runtwice.books.staff import ApprovalProof
from runtwice.core.cards import pretty_cards
from runtwice.core.hand import Hand
from runtwice.core.language import sentence
from runtwice.core.result import AnyPot, Pot, Result
from runtwice.output.terminal import print_table, say, say_lines
from runtwice.output.terms import dotted, run_number
from runtwice.output.text import Tone
from runtwice.wording import summary
from runtwice.wording.drop import suggested_in_words
from runtwice.wording.explanation import division_in_words, every_bet_returned
from runtwice.wording.incidents import incident_in_words, remedy_in_words
from runtwice.wording.shares import cutting_steps

_COLOURS = {Tone.GOOD: "green", Tone.BAD: "red"}


def print_result(hand: Hand, result: Result, proof: ApprovalProof | None = None) -> None:
    verdict = summary.verdict_summary(hand, result, proof)
    say(f"{verdict.headline} ({result.verdict})", f"bold {_COLOURS.get(verdict.tone, 'yellow')}")
    say(dotted(sentence(hand.game_label), hand.rules.title), "dim")
    for words in filter(None, [verdict.question, *verdict.grounds, verdict.approval]):
        say(words)
    for warning in result.warnings:
        say(f"Warning: {warning.message}", "yellow")
    print_incidents(hand)
    if drop := suggested_in_words(hand, result):
        say(drop)
    boards = summary.board_summaries(hand, result)
    if any(board.cards for board in boards):
        print_table(["Board", "Cards"], ((run_number(hand, board.run), pretty_cards(board.cards)) for board in boards))
    pots, returns = summary.pot_summaries(hand, result), summary.return_summaries(hand, result)
    amounts = [">Counted", ">Deducted", ">To pay"] if result.counted else [">Amount"]
    if not every_bet_returned(hand, result):
        print_table(["Pot", "For", *amounts], (_pot_row(hand, pot) for pot in reversed(pots)))
    for kind, amount in summary.drop_by_kind(hand):
        say(f"{kind}, {amount}.")
    if result.decided and not result.counted:
        _print_pushes(hand, returns, pots)
        totals = list(summary.total_summaries(hand, result).values())
        print_table(["Seat", ">In all", ""], ((each.to, each.amount, each.why) for each in totals))
    elif result.paid:
        _print_pushes(hand, returns, pots)
        seats = ((seat.who, seat.returned, seat.won, seat.net) for seat in summary.seat_summaries(hand, result))
        print_table(["Seat", ">Returned", ">Won", ">Net"], seats)
    else:
        for push in returns:
            say(f"\nReturn {push.amount} to {push.to}.")
    say()


def print_incidents(hand: Hand) -> None:
    for incident in hand.incidents:
        say(incident_in_words(hand, incident), "yellow")
        say(remedy_in_words(hand, incident), "dim")


def _pot_row(hand: Hand, each: summary.PotSummary) -> list[str]:
    if not isinstance(each.pot, Pot):
        return [sentence(each.name), each.seats, each.amount]
    deducted = each.pot.deducted
    return [sentence(each.name), each.seats, hand.money(each.pot.amount + deducted), hand.money(deducted), each.amount]


def _print_pushes(hand: Hand, returns: list[summary.PushSummary], pots: list[summary.PotSummary]) -> None:
    pushes = [("Bet" if hand.called_off else "Uncalled bet", push) for push in returns]
    pushes += [(sentence(each.name), push) for each in pots for push in each.pushes]
    rows = ((name, to, amount, why, pretty_cards(won.cards) if won else "") for name, (to, amount, why, won) in pushes)
    print_table(["Push", "To", ">Amount", "Why", "Cards"], rows)
    if cuts := [f"{sentence(each.name)}: {words}" for each in pots for words in _cuts(hand, each.pot)]:
        say_lines(["", *cuts])


def _cuts(hand: Hand, pot: AnyPot) -> Iterable[str]:
    """Those that the pushes do not show: where an odd chip went, or with no count, where it goes."""
    if isinstance(pot, Pot):
        return [division_in_words(hand, division) for division in pot.divisions if any(division.odd)]
    return cutting_steps(hand, pot)
