"""A ledger with a marker in every name and typed text of every kind of entry. It finds those kinds by itself."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

import msgspec
import pytest
from msgspec import inspect

from runtwice.books import payloads
from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.entry import seal
from runtwice.books.payloads import AgreementChange, DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.books.record import hand_fields
from runtwice.features.close.actions import close_shift, draw_up_close, shifts_to_close
from runtwice.features.corrections.actions import count_hand, post_correction
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.disputes.actions import advance_dispute, open_dispute, release_held
from runtwice.features.hands import recording
from runtwice.features.hands.lookup import find_hand
from runtwice.formats.stored.values import Holds, marks_of
from runtwice.ledger.store import chain
from tests.support.books import INCOMING, void
from tests.support.hands import EARLY_TURN, example, two_pots, uncounted
from tests.support.people import FLOOR

PATRON = Patron("Pat Ozyq", "ozyq@example.com")
TYPED = "Wuxyv"  # on a hand. It is no name, so only a field's type can give it away
MARKER = re.compile(r"(?i)(?:ozyq|wuxyv).{0,40}")
HANDS = "case", "counted", "void", "abandoned"
_PERSONAL = Holds.PLAYER_NAME, Holds.TYPED_TEXT
# The settings have the room's own words, which are about no case.
_KINDS = [kind for kind in get_args(payloads.KnownPayload) if kind is not payloads.SettingsChange]


def personal_fields(info):
    """The names and typed texts that a type can hold, at any depth, each as `Form.field`."""
    if isinstance(info, inspect.StructType):
        for field in info.fields:
            if marks_of(info.cls)[field.name] in _PERSONAL:
                yield f"{info.cls.__name__}.{field.name}"
            yield from personal_fields(field.type)
    for inner in (*getattr(info, "types", ()), *getattr(info, "item_types", ())):
        yield from personal_fields(inner)
    for inner in filter(None, (getattr(info, name, None) for name in ("item_type", "value_type"))):
        yield from personal_fields(inner)


def _planted(value, marker, seen):
    if isinstance(value, tuple):
        return tuple(_planted(each, marker, seen) for each in value)
    if not isinstance(value, msgspec.Struct):
        return value
    changes = {}
    for name, holds in marks_of(type(value)).items():
        old, field = getattr(value, name), f"{type(value).__name__}.{name}"
        if holds in _PERSONAL:
            seen.add(field)
            new = (f"{marker} {field}",) if isinstance(old, tuple) else f"{marker} {field}"
            changes[name] = old if MARKER.search(str(old)) else new
        elif holds is None:
            changes[name] = _planted(old, marker, seen)
    return msgspec.structs.replace(value, **changes)


def _made_up(info, known):
    """Any value of a type, with every part that can hold a name or a typed text. `known` has some fields' values."""
    match info:
        case inspect.StructType():
            wanted = (each for each in info.fields if each.required or any(personal_fields(each.type)))
            return info.cls(**{each.name: known.get(each.name) or _made_up(each.type, known) for each in wanted})
        case inspect.UnionType():
            return _made_up(info.types[0], known)
        case inspect.VarTupleType():
            return (_made_up(info.item_type, known),) if any(personal_fields(info.item_type)) else ()
        case inspect.StrType():
            return next(each for each in ("x", "0.00", "06:00") if re.search(info.pattern or "", each))
        case inspect.EnumType():
            return next(iter(info.cls))
        case inspect.LiteralType():
            return info.values[0]
    now = datetime.now(UTC)
    usual = {inspect.IntType: 1, inspect.BoolType: False, inspect.DictType: {}, inspect.NoneType: None}
    return (usual | {inspect.DateTimeType: now, inspect.DateType: now.date()})[type(info)]


def _named(seats):
    return [seat | {"name": f"{TYPED} {seat['seat']}"} for seat in seats]


def _work_the_cases(ledger):
    """What is typed has a marker too, so that it shows if it is copied into a field with another mark."""
    incident = EARLY_TURN | {"note": TYPED, "ruling": EARLY_TURN["ruling"] | {"reason": TYPED}}
    usual = {"note": TYPED, "dealer": "Dee", "currency": "$"}
    hand = two_pots(id="case", seats=_named(example()["seats"]), incidents=[incident], **usual)
    recording.call_floor(ledger, hand, TYPED)
    recording.store_agreement(ledger, hand)
    recording.reopen_agreement(ledger, hand, AgreementChange.SIGNED, FLOOR, TYPED)
    recording.record_hand(ledger, recording.approve_hand(ledger, hand, FLOOR, TYPED))
    recording.record_hand(
        ledger, uncounted(id="counted", seats=_named(example("heads-up-uncounted")["seats"]), **usual)
    )
    count_hand(ledger, "counted", [200_00])
    recording.park_hand(ledger, replace(hand, id="void"), TYPED)
    void(ledger, "void")
    recording.abandon_hand(ledger, replace(hand, id="abandoned"), TYPED)
    for name in HANDS:
        open_dispute(ledger, FLOOR, name, Complaint(TYPED, 50_00, None, None, TYPED, TYPED, TYPED), PATRON)
    advance_dispute(ledger, FLOOR, "case", DisputeStage.HELD, TYPED, held=20_00)
    release_held(ledger, FLOOR, "case", note=TYPED)
    advance_dispute(ledger, FLOOR, "case", DisputeStage.RULED, TYPED, cite=TYPED)
    record = post_correction(ledger, FLOOR, what_if_awarded(find_hand(ledger, "case"), {2: 260_00}), TYPED)
    settle_debt(ledger, FLOOR, record, 1, DebtState.COLLECTED, TYPED, amount=10_00)
    name_player(ledger, FLOOR, "case", 2, f"Big {TYPED}")
    advance_dispute(ledger, FLOOR, "counted", DisputeStage.HELD, TYPED, held=20_00)
    seen = draw_up_close(ledger, shifts_to_close(ledger)[0])
    close_shift(ledger, FLOOR, INCOMING, seen, TYPED, counted={"$": 15_00})


def plant_markers(ledger):
    """Works some cases, and then makes up an entry of each kind that they lacked. A note of the room's has a name."""
    seen = set()

    def seal_with_markers(entry):
        payload = _planted(entry.payload, TYPED if entry.hand_id else "Mr Ozyq", seen)
        return seal(msgspec.structs.replace(entry, payload=payload))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chain, "seal", seal_with_markers)
        _work_the_cases(ledger)
        record = find_hand(ledger, "case")
        known = {"hand_id": record.id, "dispute": record.disputes[0].id} | hand_fields(record.hand)
        for info in map(inspect.type_info, _KINDS):
            if not seen.issuperset(personal_fields(info)):
                with ledger.writing() as tx:
                    hand = "case" if issubclass(info.cls, payloads.HandPayload) else None
                    chain.append(tx, _made_up(info, known), FLOOR.name, hand)
    assert seen == {field for kind in _KINDS for field in personal_fields(inspect.type_info(kind))}
