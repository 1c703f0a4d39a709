"""The hand file: its keys, read as people type them and written in one plain form."""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from runtwice.core.games import MOST_SEATS, Layout, Split
from runtwice.core.hand import Agreement, Deduction, DeductionKind, FloorRuling, Hand, MiddlePot, Order, Run, Seat
from runtwice.core.incidents import Decision, Incident, IncidentKind, IncidentRuling
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input import fields
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.documents import as_text, documents_in
from runtwice.formats.input.fields import (
    LONGEST_LIST,
    Advice,
    Reader,
    bad,
    cards,
    choice,
    flag,
    in_one_currency,
    list_of,
    moment,
    record,
    squeezed,
    table,
    text,
    whole,
)
from runtwice.formats.input.rule_file import SavedRules, built_in, find_rules

_LONGEST_ID = 200
_LONGEST_CURRENCY = 8
seat_number = whole(1, MOST_SEATS)
_count = whole(1, LONGEST_LIST)


def _by_key(advice: dict[str, str]) -> dict[str, str]:
    """Gives each of several wrong keys, written together with spaces between, the advice that they share."""
    return {key: words for keys, words in advice.items() for key in keys.split()}


_SEATS = 'List them as seats = [{ seat = 1, name = "A", put_in = 100, all_in = true, cards = "As Kd" }, …].'
_AGREEMENT = "Write what was agreed as agreement = { runs = 2, yes = [1, 2] }."
_RUNS = 'Write each run\'s own cards, as runs = ["2s 4d", "Qh Qc"].'
_WINNERS = "Name each run's winner by seat, as runs = [{ high = [[1]] }, { high = [[2]] }]."
_ANTES = "Count an ante that everyone posts in each seat's put_in. One that a seat posts for all is its dead = 10."
_NOT_THE_POT = "Money that does not go through the pot is not entered. A note can mention it."

_FOR_THE_HAND = _by_key(
    {
        "flop turn river community community_cards cards": (
            f'Write the cards that were out at the all-in as board = "9s Js Kh". {_RUNS}'
        ),
        "run1 run2 run_1 run_2 board1 board2 board_1 board_2 first_board second_board runouts": _RUNS,
        "players player hands names": _SEATS,
        "rake drop fee fees": 'Write deductions = [{ kind = "rake", amount = 5 }].',
        "jackpot bbj": 'Write deductions = [{ kind = "jackpot", amount = 1 }].',
        "pot pots pot_size total total_pot main_pot side_pot side_pots": (
            "Give each seat what it put_in, or write a pot that was counted as middle = [{ amount = 200 }]."
        ),
        "winner winners": _WINNERS,
        "yes no agreed consent twice run_it_twice times": _AGREEMENT,
        "stakes stake blind small_blind big_blind sb bb": "Write blinds = [5, 10].",
        "straddle straddles": "Write it after the blinds, as blinds = [5, 10, 20], and count it in that seat's put_in.",
        "ante antes bb_ante big_blind_ante dead dead_money": _ANTES,
        "bomb bomb_pot bombpot": "Count each seat's share in its put_in. For two boards, write double_board = true.",
        "tip tips toke tokes bounty insurance cash_out cashout": _NOT_THE_POT,
        "burn burns muck stub deck": "Only the cards that play are entered. For the stub, write dealt_in = 8.",
        "variant type": 'Write game = "omaha".',
        "chip chips smallest_chip denomination": "Write the smallest chip as unit = 5.",
        "btn dealer_button dealer_seat": "Write the button's seat as button = 1.",
        "date time when": 'Write played_at = "2026-06-01 21:30".',
    }
)
_FOR_A_SEAT = _by_key(
    {
        "stack bet bets chips amount paid total wager call raise blind straddle": (
            "Write all that this seat put in as put_in = 100."
        ),
        "ante antes": _ANTES,
        "tip toke bounty insurance": _NOT_THE_POT,
        "shove jam push": "Write all_in = true.",
        "hand hole hole_cards holecards": 'Write cards = "As Kd".',
        "player": 'Write name = "A".',
        "number position": "Write seat = 1.",
        "won wins winner": _WINNERS,
        "agreed agrees yes": _AGREEMENT,
    }
)
_FOR_THE_AGREEMENT = _by_key(
    {
        "seats players agreed all": "List the seats that agreed as yes = [1, 2].",
        "times twice": "Write runs = 2.",
    }
)

_MOVE_IT_UP = "It belongs to the hand itself. In TOML, move it above the first heading in square brackets."


def _numbers(reader: Reader[int]) -> Reader[tuple[int, ...]]:
    """A reader for `[1, 2]`, `"1, 2"` or `1`, which sorts the numbers."""
    read = list_of(reader)
    return lambda value: tuple(sorted(read(re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value)))


def _short_text(most: int) -> Reader[str]:
    def read(value: object) -> str:
        if len(words := text(value)) > most:
            raise bad(f"This can have {most} characters at most.")
        return words

    return read


_seats = _numbers(seat_number)


def _order(value: object) -> Order:
    if isinstance(value, str) and not value.strip().isdigit():
        raise bad("List the seats from best to worst, with ties together, as in [[1], [2, 3]].")
    if isinstance(value, list | tuple) and len(value) > 1 and not any(isinstance(tied, list | tuple) for tied in value):
        raise bad("This could be an order or a tie. Write [[1], [2]] if seat 1 beats seat 2, or [[1, 2]] if they tie.")
    return tuple(tied for tied in list_of(_seats)(value) if tied)


def _below_the_hand(advice: Mapping[str, str]) -> Advice:
    """Advice for an inner table. In TOML, a key of the hand falls into it when it is written after its heading."""
    return lambda key: advice.get(key) or (_MOVE_IT_UP if key in ("rules", *HAND_KEYS) else "")


_declared_run = record(Run, {"cards": cards, "high": _order, "low": _order}, advice=_below_the_hand({}))


def _run(value: object) -> Run:
    return _declared_run(value) if isinstance(value, Mapping) else Run(cards(value))


def _runs(value: object) -> tuple[Run, ...]:
    if isinstance(value, int) or (isinstance(value, str) and (value.strip().isdigit() or squeezed(value) == "twice")):
        raise bad(f"This is for the cards, and not for how many runs. {_RUNS} {_AGREEMENT}")
    return list_of(_run)(value)


def _agreed_runs(value: object) -> int:
    if isinstance(value, list | tuple):
        raise bad(f"Here it is a number, as runs = 2. The list of cards is another key. {_MOVE_IT_UP}")
    return _count(value)


def _agreement(value: object) -> Agreement:
    if not isinstance(value, Mapping):
        raise bad(_AGREEMENT)
    keys: dict[str, Reader[Any]] = {"runs": _agreed_runs, "yes": _seats, "no": _seats, "pots": _numbers(_count)}
    return record(Agreement, keys, advice=_below_the_hand(_FOR_THE_AGREEMENT))(value)


def _all_seats(value: object) -> tuple[Seat, ...]:
    if isinstance(value, int | str):
        raise bad(f"This is for the players, and not for how many. {_SEATS}")
    return list_of(_seat)(value)


_seat = record(
    Seat,
    {
        "seat": seat_number,
        "name": text,
        "put_in": read_amount,
        "dead": read_amount,
        "all_in": flag,
        "folded": flag,
        "mucked": flag,
        "cards": cards,
    },
    required=["seat"],
    advice=_below_the_hand(_FOR_A_SEAT),
)
_deduction = record(
    Deduction,
    {"kind": choice(DeductionKind), "amount": read_amount, "pot": _count, "taken": flag},
    ["amount"],
    _below_the_hand({}),
)

_ruling = record(
    IncidentRuling, {"decision": choice(Decision), "by": text, "reason": text, "replaced": cards}, ["decision", "by"]
)
_incident = record(
    Incident,
    {
        "kind": choice(IncidentKind),
        "run": _count,
        "street": fields.street,
        "cards": cards,
        "note": text,
        "ruling": _ruling,
    },
    ["kind"],
    _below_the_hand({}),
)

HAND_KEYS: Mapping[str, Reader[Any]] = {
    "game": fields.game,
    "limit": fields.limit,
    "kind": fields.kind,
    "blinds": fields.blinds,
    "time_raked": flag,
    "unit": read_amount,
    "currency": _short_text(_LONGEST_CURRENCY),
    "button": seat_number,
    "dealt_in": whole(2, 26),  # a deck serves no more
    "board": cards,
    "street": fields.street,
    "runs": _runs,
    "double_board": flag,
    "triple_board": flag,
    "split": choice(Split),
    "boards": list_of(cards),
    "lowest_river": whole(1, 3),
    "seats": _all_seats,
    "middle": list_of(record(MiddlePot, {"amount": read_amount, "seats": _seats}, advice=_below_the_hand({}))),
    "pot_at_least": read_amount,
    "deductions": list_of(_deduction),
    "agreement": _agreement,
    "action_pending": flag,
    "check_down": flag,
    "floor": record(FloorRuling, {"by": text, "reason": text, "first_board": flag}, ["by"], _below_the_hand({})),
    "incidents": list_of(_incident),
    "id": _short_text(_LONGEST_ID),
    "played_at": moment,
    "table": text,
    "dealer": text,
    "note": text,
}


def _new_currency(value: object) -> str:
    return fields.currency(HAND_KEYS["currency"](value))


# For what people give. A hand that is stored may have its currency from an earlier set-up, so it needs only HAND_KEYS.
GIVEN_KEYS = {**HAND_KEYS, "currency": _new_currency}


def with_layout(found: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that were read, with the three that describe the boards made into one `layout`."""
    keys = dict(found)
    double, triple = keys.pop("double_board", False), keys.pop("triple_board", False)
    if double and triple:
        raise RunTwiceError("bad-value", "Give double_board or triple_board, and not both.", "triple_board")
    layout = Layout.of(double, triple, keys.pop("split", Split.EACH_BOARD))
    return keys | {"layout": layout}


def read_hand(document: object, folder: Path = Path(), saved_rules: SavedRules | None = None) -> Hand:
    """Reads the keys and their types. Whether the hand makes sense is for `check`, so an unfinished one can be read."""
    if not isinstance(document, Mapping):
        raise bad("A hand is a table of keys and values. Several hands go one to a line, as JSON Lines.", "bad-file")
    keys = {"rules": lambda value: find_rules(value, folder, saved_rules), **GIVEN_KEYS}
    found = in_one_currency(table(keys, advice=lambda key: _FOR_THE_HAND.get(key, "")))(document)
    return Hand(rules=found.pop("rules", None) or built_in(), **with_layout(found))


def read_hands(
    stream: io.BufferedReader, path: Path | None = None, saved_rules: SavedRules | None = None
) -> Iterator[tuple[int | None, Hand | RunTwiceError]]:
    """Each hand of a file with its line number, or what is wrong with it. One bad line does not stop the rest."""
    folder, suffix = (path.parent, path.suffix.lower()) if path else (Path(), "")
    with as_text(stream) as source:
        for piece in documents_in(source, suffix):
            try:
                yield piece.line, read_hand(piece.parse(), folder, saved_rules)
            except RunTwiceError as error:
                yield piece.line, error
