"""The `command` decorator, and what else the commands on a ledger share: options, signing and output."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import click

from runtwice.books.record import HandRecord
from runtwice.books.staff import Signer
from runtwice.core.money import Cents
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.record_json import write_record
from runtwice.features.hands.terminal import last_change
from runtwice.features.options import A_PATH, Audience, about, db_option, json_option
from runtwice.features.staff.access import by_name_alone, has_staff, sign_in
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import Reader, quoted, table
from runtwice.formats.input.hand_file import seat_number
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, print_json, say, warn

_Command = TypeVar("_Command", bound=Callable[..., Any])
_METAVAR = "SEAT=AMOUNT..."
_PAIR = re.compile(r"\d+=")
_NOT_ARGUMENTS = ("ledger", "by", "second", "as_json")
_PIN_VARIABLES = {"by": "RUNTWICE_PIN", "second": "RUNTWICE_SECOND_PIN"}
by_option = click.option(
    "--by", required=True, metavar="NAME", help="Who signs. Their PIN is asked for, or read from $RUNTWICE_PIN."
)
second_option = click.option(
    "--second",
    default="",
    metavar="NAME",
    help="A second person, where the room's limit asks for one. PIN: asked for, or $RUNTWICE_SECOND_PIN.",
)
_required_second_option = click.option(
    "--second", required=True, metavar="NAME", help="A different person. PIN: asked for, or $RUNTWICE_SECOND_PIN."
)
reason_option = click.option("--reason", required=True, help="Why, for the record.")
note_option = click.option("--note", default="", help="A note for the record.")
pdf_option = click.option("--out", required=True, type=A_PATH, help="The PDF file to write.")
Line: TypeAlias = str | tuple[str, str]  # words, or words and their style


class Output:
    """What a command prints: the document with --json, or else those of the lines that are not empty."""

    def __init__(self, document: object, *lines: Line, status: int = DONE) -> None:
        self.document, self.lines, self.status = document, lines, status

    def finish(self, as_json: bool) -> None:
        if as_json:
            print_json(self.document)
        else:
            for words, style in ((line, "") if isinstance(line, str) else line for line in self.lines):
                if words:
                    say(words, style)
        click.get_current_context().exit(self.status)


def changed(record: HandRecord, *more: Line) -> Output:
    """Says what a command has just added to a hand."""
    return Output(write_record(record), *last_change(record), *more)


def wrote(what: str, path: Path) -> Output:
    return Output({"path": str(path)}, f"Wrote the {what} to {path}.")


def command(
    under: Audience | click.Group,
    example: str = "",
    *,
    reads: Mapping[str, Reader[Any]] | None = None,
    opens: Callable[[str], AbstractContextManager[Ledger]] = open_ledger,
    at: Callable[[click.Command], click.Command] = db_option,
    by_help: str = "",
) -> Callable[[Callable[..., Output | HandRecord | None]], click.Command]:
    """Makes a command of a function, for an audience or in a group. The function asks for things by name:

    ledger   the ledger that `opens` opens, from --db or from the option `at`
    record   the hand that the argument HAND names
    by       whoever --by names, signed in. As `Signer | None` it is optional, and `by_help` is its help
    second   the same, for --second
    as_json  whether --json was given, for a function that prints for itself

    Any other parameter is an argument, unless it has a click decorator of its own. `reads` turns typed text into
    values before the ledger is opened. The function returns its Output, or the hand that it changed.
    """

    def declare(function: Callable[..., Output | HandRecord | None]) -> click.Command:
        name = function.__name__.removesuffix("_command").strip("_").replace("_", "-")
        made = click.command(name, cls=_SeatAmountsCommand)(function)
        parameters, own = inspect.signature(function).parameters.values(), {each.name for each in made.params}
        wanted = {p.name: p.annotation for p in parameters if p.name not in own and p.kind is not p.VAR_KEYWORD}
        made.params[:0] = [_argument(key, kind) for key, kind in wanted.items() if key not in _NOT_ARGUMENTS]
        if "by" in wanted:
            (by_option if wanted["by"] is Signer else click.option("--by", metavar="NAME", help=by_help))(made)
        if "second" in wanted:
            (_required_second_option if wanted["second"] is Signer else second_option)(made)
        location = at(made).params[-1].name if "ledger" in wanted else None

        def run(as_json: bool, **given: Any) -> None:
            given |= table(reads or {})(only_given({key: given[key] for key in reads or ()}))
            with ExitStack() as stack:
                if location:
                    given["ledger"] = ledger = stack.enter_context(opens(given.pop(location)))
                if "record" in wanted:
                    given["record"] = find_hand(ledger, given.pop("hand"))
                for key, variable in _PIN_VARIABLES.items():
                    if key in wanted:
                        signs = given[key] or wanted[key] is Signer
                        given[key] = signed(ledger, given[key], variable) if signs else None
                if "as_json" in wanted:
                    given["as_json"] = as_json
                outcome = function(**given)
            if outcome is not None:
                (changed(outcome) if isinstance(outcome, HandRecord) else outcome).finish(as_json)

        json_option(made).callback = run
        if isinstance(under, click.Group):
            under.add_command(made)
        return about(under if isinstance(under, Audience) else None, example)(made)

    return declare


def only_given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out the options that were not typed."""
    return {key: value for key, value in options.items() if value not in (None, ())}


def _argument(name: str, kind: Any) -> click.Argument:
    """The argument for a parameter that is `record`, or is annotated as text, a number, a path or a choice."""
    if name == "record":
        return click.Argument(["hand"])
    if get_origin(kind) is Literal:
        return click.Argument([name], type=click.Choice(get_args(kind), case_sensitive=False))
    if issubclass(kind, StrEnum):
        choices = click.Choice(list(map(str, kind)), case_sensitive=False)
        return click.Argument([name], type=choices, callback=lambda _ctx, _argument, typed: kind(typed))
    return click.Argument([name], type=A_PATH if kind is Path else kind)


def warn_if_empty(ledger: Ledger, as_json: bool = False) -> None:
    """A mistyped path opens as an empty ledger, and its report could be mistaken for a quiet day."""
    if not ledger.last_position():
        words = f"The ledger {ledger.location} is empty. If it should not be, check the path."
        if as_json:
            warn(words)
        else:
            say(words, "bold yellow")


def fault_lines(faults: Iterable[Problem], style: str = "red") -> list[Line]:
    return [(f"{fault} [{fault.code}]", style) for fault in faults]


def seat_amounts_option(*names: str, help: str) -> Callable[[_Command], _Command]:
    """An option such as `--award 1=60 3=40`, which gives a dict of cents by seat."""
    return click.option(*names, multiple=True, metavar=_METAVAR, callback=_by_seat, help=help)


class _SeatAmountsCommand(click.Command):
    """Click gives an option a fixed number of values, so this command repeats the flag before each further pair."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = {flag for each in self.params if each.metavar == _METAVAR for flag in each.opts}
        spelt_out: list[str] = []
        flag = ""
        for word in args:
            if not (flag and _PAIR.match(word)):
                flag = name if (name := word.partition("=")[0]) in flags else ""
            elif spelt_out[-1] != flag:
                spelt_out.append(flag)
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


def _by_seat(_ctx: click.Context, _option: click.Parameter, pairs: Sequence[str]) -> dict[int, Cents]:
    amounts: dict[int, Cents] = {}
    for pair in pairs:
        seat, equals, amount = pair.partition("=")
        if not equals or seat_number(seat) in amounts:
            raise RunTwiceError("bad-value", f"Give each seat once, as 3=120, and not as {quoted(pair)}.")
        amounts[seat_number(seat)] = read_amount(amount)
    return amounts


def ask_pin(prompt: str, variable: str, *, confirm: bool = False) -> str:
    """Reads a PIN from the environment or the keyboard. It is never a flag, since other users can see those."""
    if pin := os.environ.get(variable):
        return pin
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    return str(click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True))


def signed(ledger: Ledger, name: str, variable: str = "RUNTWICE_PIN", *, to_change_pin: bool = False) -> Signer:
    if not has_staff(ledger):
        return by_name_alone(name)
    return sign_in(ledger, name, ask_pin(f"{name}'s PIN", variable), to_change_pin=to_change_pin)


def signed_second(ledger: Ledger, name: str) -> Signer | None:
    return signed(ledger, name, _PIN_VARIABLES["second"]) if name else None
