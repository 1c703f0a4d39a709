"""A floor call, and what the floor has said to it."""

from collections.abc import Iterable
from typing import NamedTuple

from runtwice.books import payloads
from runtwice.books.entry import Entry


class CallState(NamedTuple):
    """The last time that the floor was called to a hand."""

    entry: Entry
    note: str
    is_about_play: bool  # and not made between hands, when all that it asks is that somebody comes
    answer: Entry | None = None  # the floor's last word

    @property
    def is_open(self) -> bool:
        """Whether the table still waits for the floor."""
        said = self.answer and self.answer.payload
        is_coming = isinstance(said, payloads.CallAnswered) and said.reply is payloads.CallReply.ON_MY_WAY
        return self.answer is None or (is_coming and self.is_about_play)


def call_among(entries: Iterable[Entry]) -> CallState | None:
    """None if there was none, or the hand has been closed since."""
    call: CallState | None = None
    for entry in entries:
        match said := entry.payload:
            case payloads.FloorCall() | payloads.Flag(calls=True):
                about_play = isinstance(said, payloads.FloorCall) and bool(said.hand.seats)
                if call and call.is_open:  # the table only brings it up to date
                    call = call._replace(note=said.note or call.note, is_about_play=about_play)
                else:
                    call = CallState(entry, said.note, about_play)
            case payloads.Settled() | payloads.Parked() | payloads.Abandoned() | payloads.Void():
                call = None
            case _ if call and _is_from_the_floor(said):
                call = call._replace(answer=entry)
    return call


def _is_from_the_floor(said: object) -> bool:
    if isinstance(said, payloads.Agreed | payloads.Correction):
        return bool(said.signed) and not (isinstance(said, payloads.Correction) and said.by_dealer)
    return isinstance(said, payloads.CallAnswered | payloads.Approved | payloads.Review | payloads.DisputePayload)
