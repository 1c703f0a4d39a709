"""Options that give an amount for each of some seats: `--award 1=60 2=70`, or `--award 1=60 --award 2=70`."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import quoted
from runtwice.formats.input.hand_file import seat_number

_Command = TypeVar("_Command", bound=Callable[..., Any])
_METAVAR = "SEAT=AMOUNT..."
_PAIR = re.compile(r"\d+=")


def seat_amounts_option(*names: str, help: str) -> Callable[[_Command], _Command]:
    """The command gets a dict of cents by seat. It must be a `SeatAmountsCommand`."""
    return click.option(*names, multiple=True, metavar=_METAVAR, callback=_by_seat, help=help)


class SeatAmountsCommand(click.Command):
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
