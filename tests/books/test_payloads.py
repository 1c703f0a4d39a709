"""Each kind of entry declares all that the services, the gate, erasure and anonymising need."""

from typing import get_args

import msgspec
import pytest

from runtwice.books.payloads import KnownPayload, Payload
from runtwice.formats.stored.values import Holds, Printable, StoredForm, Typed, marks_of, rewritten
from tests.support.hands import EARLY_TURN, SIGNED, two_pots
from tests.support.story import paid


def unmarked(form):
    """The fields of a form, at any depth, that can hold any text and do not say what it is."""
    for field in msgspec.structs.fields(form):
        if marks_of(form)[field.name] is None:
            yield from _free_text(field.type, f"{form.__name__}.{field.name}")


def _free_text(hint, field):
    if hint in (str, Printable):
        yield field
    elif isinstance(hint, type) and issubclass(hint, msgspec.Struct):
        yield from unmarked(hint)
    elif getattr(hint, "__origin__", None) is not str:  # an amount or a card has a pattern that no name fits
        for each in get_args(hint):
            yield from _free_text(each, field)


@pytest.mark.parametrize("kind", get_args(KnownPayload))
def test_every_text_field_says_whether_it_is_personal(kind):
    assert list(unmarked(kind)) == []


def test_a_text_field_with_no_mark_is_found_at_any_depth():
    class Witness(StoredForm, frozen=True):
        name: Printable | None

    class Tip(Payload, frozen=True):
        note: Typed[str]
        dealers: tuple[str, ...]
        witnesses: tuple[Witness, ...]

    assert list(unmarked(Tip)) == ["Tip.dealers", "Witness.name"]


def test_every_name_and_note_of_a_hand_is_reached():
    hand, found = two_pots(**SIGNED, incidents=[EARLY_TURN], dealer="Dee", note="Loud."), {}
    void = paid(hand).void(earlier_dealers=("Don",)).entries[-1].payload
    rewritten(void, lambda holds, text, _form: found.setdefault(holds, []).append(text) or text)
    assert found == {
        Holds.PLAYER_NAME: ["A", "B", "C"],
        Holds.STAFF_NAME: ["Supervisor 1", "Bea Floor", "Dee", "Don", "Sam"],
        Holds.TYPED_TEXT: ["Counted the deck.", "Ann saw it.", "Ann asked.", "Loud.", "On camera."],
    }
