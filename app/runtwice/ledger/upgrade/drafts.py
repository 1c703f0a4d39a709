"""The unfinished hand that version 0.1.0 saved at a table. It began with the amounts, and had no order of stacks."""

from itertools import groupby
from typing import Any

import msgspec

from runtwice.core.hand import Seat


def as_saved_today(old: dict[str, Any]) -> tuple[dict[str, Any], bool]:
    """Returns today's JSON, and whether the amounts were unfinished, so that the dealer must go through them again.

    An approval comes back with its ruling alone. Only the table can work out what it was given for.
    """
    seats, reach = msgspec.convert(old["seats"], list[Seat]), dict(old["reach"])
    all_pulled_in = {seat.seat for seat in seats if seat.all_in and not seat.put_in}
    live = [seat for seat in seats if not seat.folded]
    middle = [
        (amount, {s.seat for s in live if s.seat not in all_pulled_in or reach.get(s.seat, place + 1) > place})
        for place, amount in enumerate(old["middle"])
    ]

    def depth(seat: Seat) -> tuple[int, int, bool]:
        return seat.put_in, sum(seat.seat in its_seats for _amount, its_seats in middle), not seat.all_in

    stacks = [[seat.seat for seat in equal] for _depth, equal in groupby(sorted(live, key=depth), depth)]
    pots = [{seat for equal in stacks[place:] for seat in equal} for place in range(len(stacks))]
    amounts = [sum(amount for amount, its_seats in middle if (its_seats or pots[0]) == pot) for pot in pots]
    bets, dead = {seat.seat: seat.put_in for seat in seats}, {seat.seat: seat.dead for seat in seats if seat.dead}
    count = {"bets": bets, "dead": dead, "middle": amounts} if any([*bets.values(), *dead.values(), *amounts]) else None

    editing = bool(old["focus"]) and old["focus"][0] in ("seat", "dead", "middle")
    unfinished = editing or bool(old["unasked"]) or len(live) < 2 or not all_pulled_in <= set(reach)
    new = old | {
        "kept": {"relief": old["relief"], "called": old["called"]},
        "drop_seen": old["rake_seen"],
        "dealt_anyway": old["consent"]["anyway"],
        "stacks": stacks,
        "all_in": {seat.seat: seat.all_in for seat in live if seat.seat not in old["unasked"]},
        "names": {seat.seat: seat.name for seat in seats if seat.name},
        "mucked": [seat.seat for seat in sorted(live, key=depth) if seat.mucked],
        "counting" if unfinished else "count": count,
        "approval": None,
        "focus": None,
        "typed": "",
    }
    if old["approval"] and not unfinished:
        new["approval"] = {"ruling": old["approval"]["ruling"], "of": "", "reasons": []}
    return new, unfinished
