"""The commands that need no ledger, and a result laid out for a terminal. It loads nothing slow."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import click

from runtwice.books.staff import ApprovalProof
from runtwice.core.cards import pretty_cards
from runtwice.core.hand import Hand
from runtwice.core.language import sentence
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import AnyPot, Pot, Result
from runtwice.core.rule_set import RuleSet
from runtwice.core.settlement import check, settle
from runtwice.features.hands.explanation import cutting_steps, division_in_words, every_bet_returned
from runtwice.features.hands.words import (
    PotSummary,
    PushSummary,
    board_summaries,
    drop_by_kind,
    incident_in_words,
    pot_summaries,
    remedy_in_words,
    return_summaries,
    seat_summaries,
    suggested_in_words,
    total_summaries,
    verdict_summary,
)
from runtwice.features.options import Audience, about, db_option, json_option
from runtwice.formats.input.documents import open_file
from runtwice.formats.input.fields import bad, quoted, suggestion
from runtwice.formats.input.hand_file import read_hands
from runtwice.formats.stored.result import write_result
from runtwice.output.terminal import BAD_INPUT, DONE, STOPPED, print_json, print_table, report_problems, say, say_lines
from runtwice.output.terms import dotted, run_number
from runtwice.output.text import Tone, one_line
from runtwice.paths import bundled

_COLOURS = {Tone.GOOD: "green", Tone.BAD: "red"}
Hands: TypeAlias = Iterator[tuple[int | None, Hand | RunTwiceError]]
files_argument = click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True, readable=False)
)
_KINDS = {"hand": "two-pots", "rules": "riverside-rules", "rule": "riverside-rules", "table": "table"}


def print_result(hand: Hand, result: Result, proof: ApprovalProof | None = None) -> None:
    verdict = verdict_summary(hand, result, proof)
    say(f"{verdict.headline} ({result.verdict})", f"bold {_COLOURS.get(verdict.tone, 'yellow')}")
    say(dotted(sentence(hand.game_label), hand.rules.title), "dim")
    for words in filter(None, [verdict.question, *verdict.grounds, verdict.approval]):
        say(words)
    for warning in result.warnings:
        say(f"Warning: {warning.message}", "yellow")
    print_incidents(hand)
    if drop := suggested_in_words(hand, result):
        say(drop)
    boards = board_summaries(hand, result)
    if any(board.cards for board in boards):
        print_table(["Board", "Cards"], ((run_number(hand, board.run), pretty_cards(board.cards)) for board in boards))
    pots, returns = pot_summaries(hand, result), return_summaries(hand, result)
    amounts = [">Counted", ">Deducted", ">To pay"] if result.counted else [">Amount"]
    if not every_bet_returned(hand, result):
        print_table(["Pot", "For", *amounts], (_pot_row(hand, pot) for pot in reversed(pots)))
    for kind, amount in drop_by_kind(hand):
        say(f"{kind}, {amount}.")
    if result.decided and not result.counted:
        _print_pushes(hand, returns, pots)
        totals = list(total_summaries(hand, result).values())
        print_table(["Seat", ">In all", ""], ((each.to, each.amount, each.why) for each in totals))
    elif result.paid:
        _print_pushes(hand, returns, pots)
        seats = ((seat.who, seat.returned, seat.won, seat.net) for seat in seat_summaries(hand, result))
        print_table(["Seat", ">Returned", ">Won", ">Net"], seats)
    else:
        for push in returns:
            say(f"\nReturn {push.amount} to {push.to}.")
    say()


def print_incidents(hand: Hand) -> None:
    for incident in hand.incidents:
        say(incident_in_words(hand, incident), "yellow")
        say(remedy_in_words(hand, incident), "dim")


def _pot_row(hand: Hand, each: PotSummary) -> list[str]:
    if not isinstance(each.pot, Pot):
        return [sentence(each.name), each.seats, each.amount]
    deducted = each.pot.deducted
    return [sentence(each.name), each.seats, hand.money(each.pot.amount + deducted), hand.money(deducted), each.amount]


def _print_pushes(hand: Hand, returns: list[PushSummary], pots: list[PotSummary]) -> None:
    pushes = [("Bet" if hand.called_off else "Uncalled bet", push) for push in returns]
    pushes += [(sentence(each.name), push) for each in pots for push in each.pushes]
    rows = ((name, to, amount, why, pretty_cards(won.cards) if won else "") for name, (to, amount, why, won) in pushes)
    print_table(["Push", "To", ">Amount", "Why", "Cards"], rows)
    if cuts := [f"{sentence(each.name)}: {words}" for each in pots for words in _cuts(hand, each.pot)]:
        say_lines(["", *cuts])


def _cuts(hand: Hand, pot: AnyPot) -> Iterable[str]:
    """The divisions that the pushes do not show: where an odd chip went, or with no count, where it goes."""
    if isinstance(pot, Pot):
        return [division_in_words(hand, division) for division in pot.divisions if any(division.odd)]
    return cutting_steps(hand, pot)


def hands_in(file: Path, db: str) -> Hands:
    def saved_in_ledger(name: str) -> RuleSet | None:
        from runtwice.features.rules.actions import saved_rules_at  # SQLAlchemy is slow to load, and seldom needed

        return saved_rules_at(db, name)

    if str(file) == "-":
        return read_hands(open(sys.stdin.fileno(), "rb", closefd=False), None, saved_in_ledger)
    return read_hands(open_file(file), file, saved_in_ledger)


def each_hand(
    files: Sequence[Path],
    db: str,
    as_json: bool,
    answer: Callable[[Hand], int],
    read: Callable[[Path, str], Hands] = hands_in,
) -> None:
    """Answers for every hand in order, also for a bad one or a bad file, and exits with the highest status."""
    status = DONE
    for file in files:
        name = str(file) if len(files) > 1 else ""
        if name and not as_json:
            click.secho(one_line(f"== {name}"), bold=True)
        for line, hand in _or_why_not(read, file, db):
            try:
                if isinstance(hand, RunTwiceError):
                    raise hand
                status = max(status, answer(hand))
            except RunTwiceError as error:
                report_problems(error, as_json=as_json, line=line, file=name)
                status = BAD_INPUT
    click.get_current_context().exit(status)


def _or_why_not(read: Callable[[Path, str], Hands], file: Path, db: str) -> Hands:
    try:
        yield from read(file, db)
    except RunTwiceError as error:
        yield None, error


def report_result(hand: Hand, result: Result, as_json: bool, **more: str) -> int:
    if as_json:
        print_json(write_result(result) | more)
    else:
        print_result(hand, result)
    return DONE if result.payable else STOPPED


@about(Audience.DEALERS, "hand.toml")
@click.command()
@files_argument
@db_option
@json_option
def check_command(files: tuple[Path, ...], db: str, as_json: bool) -> None:
    """Say whether the hands in FILES may be run again, and count the pots."""
    each_hand(files, db, as_json, lambda hand: report_result(hand, check(hand), as_json))


@about(Audience.DEALERS, "hand.toml")
@click.command()
@files_argument
@db_option
@json_option
def settle_command(files: tuple[Path, ...], db: str, as_json: bool) -> None:
    """Work out the payouts of the hands in FILES. Nothing is stored."""
    each_hand(files, db, as_json, lambda hand: report_result(hand, settle(hand), as_json))


@about(Audience.NEWCOMERS, "hand > hand.toml")
@click.command()
@click.argument("name", default="hand")
@click.option("--list", "lists", is_flag=True, help="List the examples instead.")
@json_option
def example_command(name: str, lists: bool, as_json: bool) -> None:
    """Print a commented hand, rule or table file, to start your own from.

    NAME is hand, rules, table, or one of those that --list shows.
    """
    files = {file.stem: file.read_text(encoding="utf-8") for file in sorted(bundled("examples").glob("*.toml"))}
    if lists:
        about = {each: text.partition("\n")[0].removeprefix("# ") for each, text in files.items()}
        if as_json:
            print_json({"examples": about})
        else:
            click.echo("\n".join(f"{each}\n    {words}" for each, words in about.items()))
        return
    name = name.lower().removesuffix(".toml")
    if (name := _KINDS.get(name, name)) not in files:
        raise bad(f"There is no example {quoted(name)}. {suggestion(name, ['hand', 'rules', *files])}", "not-found")
    if as_json:
        print_json({"name": name, "text": files[name]})
    else:
        click.echo(files[name], nl=False)
