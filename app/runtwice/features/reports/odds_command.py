"""What `runtwice odds` prints, for a program or for a person."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import click

from runtwice.analysis.odds import PotOdds, Swing
from runtwice.core.cards import pretty_cards
from runtwice.core.hand import Hand
from runtwice.core.language import sentence
from runtwice.core.money import decimal
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import settle
from runtwice.features.hands.settling import Hands, each_hand, files_argument, hands_in
from runtwice.features.options import Audience, about, db_option, json_option
from runtwice.features.reports.odds import (
    HandOdds,
    compare_runs,
    hand_odds,
    how_sure,
    outs_in_words,
    payout_table,
    pot_title,
)
from runtwice.formats.input.fields import Document, printable
from runtwice.output.terminal import DONE, print_json, print_table, say, say_lines
from runtwice.output.terms import dotted, seat_name
from runtwice.output.text import percent

EQUITY_PLACES = 6
MOST_RUNS = 48  # a river each, until the deck is gone


def write_odds(found: HandOdds, compared: Sequence[Mapping[int, Swing]]) -> Document:
    seats = []
    for seat in sorted(seat.seat for seat in found.hand.seats):
        swings = [_write_swing(found, swings[seat]) for swings in compared if seat in swings]
        seats.append(
            {
                "seat": seat,
                "equity": float(round(found.odds.equity(seat), EQUITY_PLACES)),
                "expected": _money(found, found.odds.expected(seat)),
                "won": found.paid and _money(found, found.paid.won.get(seat, 0)),
                "pots": [_write_chance(pot, seat) for pot in found.odds.pots if seat in pot.equity],
            }
            | ({"swings": swings} if swings else {})
        )
    return {"seats": seats, "boards": found.odds.boards, "counted": found.hand.counted}


def _money(found: HandOdds, cents: float | Fraction) -> str | None:
    return decimal(round(cents)) if found.hand.counted else None


def _write_chance(pot: PotOdds, seat: int) -> Document:
    chance: Document = {"pot": pot.pot.number, "equity": float(round(pot.equity[seat], EQUITY_PLACES)), "outs": None}
    if outs := pot.outs.get(seat):
        chance |= {"outs": {"ahead": outs.ahead, "win": [*map(str, outs.to_win)], "share": [*map(str, outs.to_share)]}}
    return chance


def _write_swing(found: HandOdds, swing: Swing) -> Document:
    sampling = swing.sampling
    return {
        "runs": swing.runs,
        "deals": swing.deals,
        "all": swing.all,
        "some": swing.some,
        "none": swing.none,
        "spread": _money(found, swing.spread),
        "sampled": sampling
        and {
            "seed": sampling.seed,
            "share_error": round(sampling.share_error, EQUITY_PLACES),
            "spread_error": _money(found, sampling.spread_error),
        },
    }


def print_odds(found: HandOdds, compared: Sequence[Mapping[int, Swing]]) -> None:
    hand = found.hand
    say(dotted(sentence(hand.game_label), pretty_cards(hand.board)), "bold")
    say_lines(found.notes)
    with_outs = any(pot.outs for pot in found.odds.pots)
    print_table(["Pot", "Seat", "Cards", ">Equity", *["Outs"] * with_outs], _chance_rows(found, with_outs))
    (seat, *figures), *payouts = payout_table(hand, found.odds, found.paid)
    print_table([seat, *(f">{heading}" for heading in figures)], payouts)
    if compared:
        print_table(
            ["Seat", ">Runs", ">All", ">Some", ">None", *[">Spread"] * hand.counted], _swing_rows(found, compared)
        )
        say_lines(["", *(how_sure(hand, swings) for swings in compared)])
    say()


def _chance_rows(found: HandOdds, with_outs: bool) -> list[list[str]]:
    hand, pots = found.hand, found.odds.pots
    return [
        [
            (" " if hand.counted else " · ").join(pot_title(hand, found.odds, each.pot)) if place == 0 else "",
            seat_name(hand, seat),
            pretty_cards(hand.seat(seat).cards),
            percent(equity, 2),
            *[outs_in_words(each.outs[seat]) if each.outs else ""] * with_outs,
        ]
        for each in pots
        for place, (seat, equity) in enumerate(each.equity.items())
    ]


def _swing_rows(found: HandOdds, compared: Sequence[Mapping[int, Swing]]) -> list[list[str]]:
    return [
        [
            seat_name(found.hand, seat) if swing.runs == 1 else "",
            str(swing.runs),
            *(
                percent(deals / swing.deals, 1 if swing.sampling else 2)
                for deals in (swing.all, swing.some, swing.none)
            ),
            *[found.hand.money(round(swing.spread))] * found.hand.counted,
        ]
        for seat in compared[0]
        for swing in (swings[seat] for swings in compared)
    ]


@about(Audience.DEALERS, "hand.toml --runs 3")
@click.command()
@files_argument
@click.option(
    "--runs",
    type=click.IntRange(2, MOST_RUNS),
    metavar="N",
    help="Also compare one run with N. Two are counted exactly; more are sampled.",
)
@db_option
@json_option
def odds_command(files: tuple[Path, ...], runs: int | None, db: str, as_json: bool) -> None:
    """Count the exact odds, at the agreement, of the hands in FILES, or of stored hands by their numbers.

    JSON: {boards, counted, seats: [{seat, equity, expected, won, pots, swings}]}. A seat's own `equity` is in the main
    pot, and `won` is null until the hand is paid. Every amount is null if it is uncounted. `pots` has {pot, equity,
    outs: {ahead, win, share}}. With --runs, `swings` has {runs, deals, all, some, none, spread, sampled} for one run
    and for N. `sampled` is null, or {seed, share_error, spread_error}.

    The errors are no-odds, cards-needed and deck-exhausted.
    """

    def answer(hand: Hand) -> int:
        found = hand_odds(hand, _result_if_finished(hand))
        compared = compare_runs(hand, runs) if runs else ()
        if as_json:
            print_json(write_odds(found, compared))
        else:
            print_odds(found, compared)
        return DONE

    each_hand(files, db, as_json, answer, _in_a_file_or_stored)


def _result_if_finished(hand: Hand) -> Result | None:
    """What the hand pays, or None if it cannot be settled yet. It needs no runs to have odds."""
    try:
        return settle(hand)
    except RunTwiceError:
        return None


def _in_a_file_or_stored(given: Path, db: str) -> Hands:
    """The hands in the file of this name, or else the stored hand of this number."""
    if str(given) == "-" or os.path.exists(given):  # noqa: PTH110 (too long a name raises)
        return hands_in(given, db)
    from runtwice.features.hands.lookup import find_hand  # a file needs none of the ledger's code
    from runtwice.features.rules.actions import ledger_exists
    from runtwice.ledger.opening import open_to_read

    if ledger_exists(db):
        with open_to_read(db) as ledger:
            try:
                return iter([(None, find_hand(ledger, str(given)).hand)])
            except RunTwiceError as error:
                if error.code != "not-found":
                    raise
    raise RunTwiceError("bad-file", "There is no such file, and no such hand in the ledger.", printable(str(given)))
