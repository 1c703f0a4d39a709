"""When and where a hand was dealt, and by whom. These fields change no payout."""

from dataclasses import replace

from runtwice.books.staff import Role
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.output.form import Answers, Field, first_answers, heading, moment_field, suggested


def particular_fields(session: Session, hand: Hand) -> list[Field]:
    played = (
        [moment_field("played_at", _("Played"), session.settings.local(hand.played_at), span=2)]
        if hand.played_at
        else []
    )
    return [
        heading(_("When and where")),
        *played,
        Field("table", _("Table"), value=hand.table, span=2),
        replace(suggested("dealer", _("Dealer"), session.room.names(Role.DEALER), hand.dealer), span=2),
        Field("note", _("The dealer's note"), value=" ".join(hand.note.split()), span=2),
    ]


def with_particulars(session: Session, hand: Hand, answers: Answers) -> Hand:
    """Whatever was not touched stays exactly as it was entered, to the second."""
    was = first_answers(particular_fields(session, hand))
    touched = {key: answers[key].strip() for key in was if answers.get(key, was[key]) != was[key]}
    return replace(
        hand,
        played_at=session.settings.on_the_clock(answers.moment("played_at"))
        if "played_at" in touched
        else hand.played_at,
        table=touched.get("table", hand.table),
        dealer=touched.get("dealer", hand.dealer),
        note=touched.get("note", hand.note),
    )
