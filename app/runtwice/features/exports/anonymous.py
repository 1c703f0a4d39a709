"""Hands with nobody's name in them."""

from typing import TypeVar, assert_never

from msgspec.structs import replace

from runtwice.books import payloads
from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord
from runtwice.formats.stored.hand import StoredIncident
from runtwice.formats.stored.values import StoredForm

REMOVED = "(removed)"
_Statement = TypeVar("_Statement", bound=payloads.StatesHand)
_Form = TypeVar("_Form", bound=StoredForm)


class Pseudonyms:
    """Labels in place of names. A person has one label throughout an export, so that hands can still be linked."""

    def __init__(self) -> None:
        self._labels: dict[str, dict[str, str]] = {"Player": {}, "Staff": {}}

    def record(self, record: HandRecord) -> HandRecord:
        return HandRecord(map(self._entry, record.entries))

    def _entry(self, entry: Entry) -> Entry:
        """Its digest goes too: a guessed name could be tested against it."""
        payload = self._payload(entry.payload) if isinstance(entry.payload, payloads.HandPayload) else entry.payload
        return replace(entry, actor=self._label("Staff", entry.actor), payload=payload, digest="")

    def _payload(self, payload: payloads.HandPayload) -> payloads.HandPayload:
        match payload:
            case payloads.Unpaid():
                return _without(self._statement(payload), "note")
            case payloads.Settled():
                return _without(self._statement(payload), "reason")
            case payloads.Counted():
                return self._statement(payload)
            case payloads.Correction() | payloads.Void():
                return replace(
                    _without(self._statement(payload), "reason"), second=self._label("Staff", payload.second)
                )
            case payloads.Flag() | payloads.Review() | payloads.DisputeAdvanced() | payloads.Released():
                return _without(payload, "note")
            case payloads.CallAnswered():
                return _without(payload, "note")
            case payloads.DebtMarked():
                return replace(_without(payload, "note"), second=self._label("Staff", payload.second))
            case payloads.PlayerNamed():
                return replace(payload, name=self._label("Player", payload.name))
            case payloads.DisputeFiled():
                return _without(payload, "case_number", "camera")
            case payloads.DisputeOpened():
                return _without(payload, "summary", "staff", "witnesses", "attempts")
            case payloads.Erasure():
                return payload
        assert_never(payload)

    def _statement(self, payload: _Statement) -> _Statement:
        hand = payload.hand
        hand = replace(
            _without(hand, "note"),
            seats=tuple(replace(seat, name=self._label("Player", seat.name)) for seat in hand.seats),
            floor=hand.floor and replace(_without(hand.floor, "reason"), by=self._label("Staff", hand.floor.by)),
            incidents=tuple(map(self._incident, hand.incidents)),
            dealer=self._label("Staff", hand.dealer),
        )
        earlier = tuple(self._label("Staff", name) for name in payload.earlier_dealers)
        return replace(payload, hand=hand, earlier_dealers=earlier)

    def _incident(self, incident: StoredIncident) -> StoredIncident:
        said = incident.ruling
        ruling = said and replace(_without(said, "reason"), by=self._label("Staff", said.by))
        return replace(_without(incident, "note"), ruling=ruling)

    def _label(self, kind: str, name: str) -> str:
        labels = self._labels[kind]
        return name and labels.setdefault(" ".join(name.casefold().split()), f"{kind} {len(labels) + 1}")


def _without(form: _Form, *fields: str) -> _Form:
    """Anything that a person typed freely may hold a name."""
    return replace(form, **{field: REMOVED for field in fields if getattr(form, field)})
