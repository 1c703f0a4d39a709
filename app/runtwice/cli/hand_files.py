"""Going through the hands of a file, for every command that takes one."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import click

from runtwice.core.hand import Hand
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.documents import open_file
from runtwice.formats.input.hand_file import read_hands
from runtwice.formats.stored.result import write_result
from runtwice.output.terminal import BAD_INPUT, DONE, STOPPED, print_json, report_problems
from runtwice.output.text import one_line

Hands: TypeAlias = Iterator[tuple[int | None, Hand | RunTwiceError]]

files_argument = click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True, readable=False)
)


def hands_in(file: Path, db: str) -> Hands:
    def saved_in_ledger(name: str) -> RuleSet | None:
        from runtwice.services.house_rules import saved_rules_at  # SQLAlchemy is slow to load, and seldom needed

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
        from runtwice.cli.results import print_result

        print_result(hand, result)
    return DONE if result.payable else STOPPED
