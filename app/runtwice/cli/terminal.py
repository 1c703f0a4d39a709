"""Results as tables, for a person at a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from runtwice.cli.output import print_json
from runtwice.core.cards import pretty_cards
from runtwice.core.hand import Hand
from runtwice.core.language import sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Result, Verdict
from runtwice.wording.explanation import division_in_words, grounds, headline

_COLOURS = {Verdict.ALLOWED: "green", Verdict.REFUSED: "red"}
_GUTTER = 2
_LONGEST_WORD = 12  # a longer one may be broken over two lines


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1


def say(words: str = "", style: str = "") -> None:
    """Prints text as it is: a name such as `[bold]` is no markup."""
    _Console().print(Text(words, style), soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with `>` is a column of figures, which are never cut or wrapped."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    lines = [list(map(str, row)) for row in rows]
    for heading, *cells in zip(headings, *lines, strict=True):
        # Without a least width, a narrow terminal would lose digits and whole columns. Its lines run over instead.
        if heading.startswith(">"):
            table.add_column(heading[1:], justify="right", no_wrap=True, min_width=_widest([heading[1:], *cells]))
        else:
            words = " ".join([heading, *cells]).split()
            table.add_column(heading, overflow="fold", min_width=min(_widest(words), _LONGEST_WORD))
    for line in lines:
        table.add_row(*map(Text, line))
    console = _Console()
    least = sum((column.min_width or 0) + _GUTTER for column in table.columns) - _GUTTER
    console.width = max(console.width if console.is_terminal else 200, least)
    console.print()
    console.print(table, crop=False)


def _widest(texts: Iterable[str]) -> int:
    return max(map(cell_len, texts), default=0)


def print_result(hand: Hand, result: Result) -> None:
    say(f"{headline(hand, result)} ({result.verdict})", f"bold {_COLOURS.get(result.verdict, 'yellow')}")
    say(f"{sentence(hand.game_label)} · {hand.rules.title}", "dim")
    if result.question:
        say(f"Asked: {result.question}")
    for words in grounds(hand, result):
        say(words)
    for warning in result.warnings:
        say(f"Warning: {warning.message}", "yellow")
    _print_boards(hand)
    _print_pots(hand, result)
    if result.paid:
        _print_awards(hand, result)
        _print_seats(hand, result)
    else:
        for seat, amount in result.returned.items():
            say(f"\nReturn {hand.money(amount)} to {_who(hand, seat)}.")
    say()


def _who(hand: Hand, seat: int) -> str:
    name = hand.seat(seat).name
    return f"Seat {seat} ({name})" if name else f"Seat {seat}"


def _print_boards(hand: Hand) -> None:
    boards = [hand.board + run.cards for run in hand.runs] or [hand.board]
    if any(boards):
        print_table(["Board", "Cards"], enumerate(map(pretty_cards, boards), 1))


def _print_pots(hand: Hand, result: Result) -> None:
    rows = (
        (
            sentence(pot_name(pot.number, len(result.pots))),
            ", ".join(map(str, pot.seats)),
            *map(hand.money, (pot.amount + pot.deducted, pot.deducted, pot.amount)),
        )
        for pot in result.pots
    )
    print_table(["Pot", "Seats", ">Counted", ">Deducted", ">To pay"], rows)


def _print_awards(hand: Hand, result: Result) -> None:
    rows = [
        ("Uncalled bet", "", _who(hand, seat), hand.money(amount), "", "") for seat, amount in result.returned.items()
    ]
    odd_chips = []
    for pot in reversed(result.pots):
        name = sentence(pot_name(pot.number, len(result.pots)))
        for award in pot.awards:
            board = f"{award.run} {award.half or ''}".strip()
            shown = award.hand, pretty_cards(award.cards)
            rows.append((name, board, _who(hand, award.seat), hand.money(award.amount), *shown))
        odd_chips += [f"{name}: {division_in_words(hand, each)}" for each in pot.divisions if any(each.odd)]
    print_table(["Push", "Board", "To", ">Amount", "Hand", "Cards"], rows)
    if odd_chips:
        say("\n" + "\n".join(odd_chips))


def _print_seats(hand: Hand, result: Result) -> None:
    rows = (
        (
            _who(hand, payout.seat),
            hand.money(payout.returned),
            hand.money(payout.won),
            "" if payout.net is None else hand.money(payout.net),
        )
        for payout in result.seats
    )
    print_table(["Seat", ">Returned", ">Won", ">Net"], rows)


def report_rows(keys: Sequence[str], rows: Iterable[Sequence[object]], as_json: bool) -> None:
    """A table, or one JSON line a row."""
    if as_json:
        for row in rows:
            print_json(dict(zip(keys, row, strict=True)))
    else:
        print_table([sentence(key) for key in keys], rows)
