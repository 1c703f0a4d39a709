"""What an erasure withholds. No entry is ever edited, so names and typed texts are left out as entries are read.

A field is withheld whole, by the mark on its type. Nothing here looks at what a field says.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import astuple, replace

from runtwice.books.entry import Entry
from runtwice.books.payloads import DisputeOpened, Erasure, OfDispute, PlayerNamed, StatesHand
from runtwice.formats.stored.values import IN_PLACE_OF, Holds, rewritten


def withheld(entries: list[Entry]) -> list[Entry]:
    """A hand's entries, in order, without what its erasures withhold.

    Erasing a dispute takes every text typed on the hand, but for those of another dispute that do not name the patron.
    """
    erasures = [each.payload for each in entries if isinstance(each.payload, Erasure)]
    if not erasures:
        return entries
    seats, cases = erased_seats(entries), {each.dispute for each in erasures if each.dispute}
    naming = {entry for each in erasures for entry in each.entries or ()}
    for place, entry in enumerate(entries):
        if isinstance(entry.payload, Erasure) and entry.payload.entries is None:  # nobody looked, so any may name them
            naming.update(each.id for each in entries[:place])

    def shown(entry: Entry) -> Entry:
        case = _dispute_of(entry)
        text_goes = entry.id in naming or (case in cases if case else bool(cases))

        def rewrite(holds: Holds, text: str, form: Struct) -> str:
            # A player's name that is on no seat is treated as a typed text.
            seat = getattr(form, "seat", None) if holds is Holds.PLAYER_NAME else None
            return IN_PLACE_OF.get(holds, text) if (seat in seats if seat else text_goes) else text

        return replace(entry, payload=rewritten(entry.payload, rewrite))

    return list(map(shown, entries))


def _dispute_of(entry: Entry) -> str:
    if isinstance(entry.payload, DisputeOpened):
        return entry.id
    return entry.payload.dispute if isinstance(entry.payload, OfDispute) else ""


def erased_seats(entries: Sequence[Entry]) -> set[int]:
    """The seats that show no name. If nobody knew which was the patron's, that is every seat that had one by then."""
    own = {each.id: each.payload.seat for each in entries if isinstance(each.payload, DisputeOpened)}
    seats: set[int] = set()
    for place, entry in enumerate(entries):
        if isinstance(said := entry.payload, Erasure):
            known = {*said.seats, *filter(None, [own.get(said.dispute)])}
            seats |= known if known or not said.dispute else {seat for seat, _name in seat_names(entries[:place])}
    return seats


def seat_names(entries: Iterable[Entry]) -> Iterator[tuple[int, str]]:
    """Each seat, with each name that it has ever had."""
    for entry in entries:
        if isinstance(said := entry.payload, StatesHand):
            yield from ((each.seat, each.name) for each in said.hand.seats if each.name)
        elif isinstance(said, PlayerNamed) and said.name:
            yield said.seat, said.name


def withheld_in_the_room(entry: Entry, erasures: Mapping[str, Sequence[Erasure]]) -> Entry:
    """An entry about no hand, such as a close, without what `erasures` withhold. They are given by their hand.

    Its line about an erased hand loses its texts. So does the rest, if it lists the disputed hand or names the patron.
    """
    about = (said for form in _forms_in(entry.payload) for said in erasures.get(getattr(form, "hand_id", ""), ()))
    naming = (said.entries or () for some in erasures.values() for said in some)
    text_goes = any(said.dispute for said in about) or any(entry.id in each for each in naming)

    def rewrite(holds: Holds, text: str, form: Struct) -> str:
        goes = hand in erasures if (hand := getattr(form, "hand_id", "")) else text_goes
        return IN_PLACE_OF.get(holds, text) if goes else text

    return replace(entry, payload=rewritten(entry.payload, rewrite))


def _forms_in(value: object) -> Iterator[Struct]:
    if isinstance(value, Struct):
        yield value
        value = astuple(value)
    if isinstance(value, tuple):
        for each in value:
            yield from _forms_in(each)
