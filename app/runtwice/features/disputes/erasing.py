"""Erasing a patron: finding where the ledger names them, and reaching its backups. books/erasure.py withholds it."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from runtwice.books.disputes import Dispute, Patron
from runtwice.books.entry import Entry, envelope_of, in_order
from runtwice.books.erasure import seat_names
from runtwice.books.outcome import as_one_name
from runtwice.books.payloads import Erasure, OfficePayload, Resolution, SettingsChange, StatesHand
from runtwice.books.record import HandRecord, record_of
from runtwice.books.staff import Signer
from runtwice.core.language import _, ngettext, seats_named
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import strangers
from runtwice.features.backups.actions import second_place
from runtwice.features.disputes.actions import dispute_of
from runtwice.features.disputes.words import receiver
from runtwice.features.hands.lookup import hand_called
from runtwice.features.session import Session
from runtwice.features.staff.access import require
from runtwice.features.staff.controls import acting_on
from runtwice.formats.stored.values import Holds, marks_of, rewritten
from runtwice.ledger.backup.copies import erase_in_copy
from runtwice.ledger.store import chain, private
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import with_no_effect
from runtwice.output.form import Answers, Field, Form, Remark, choice, tick
from runtwice.output.terms import some_of
from runtwice.output.text import Tone

log = logging.getLogger(__name__)

_MOST_LISTED = 10
_SPACED = "0-9A-Za-zÀ-ԯ"  # the letters of the scripts that put spaces between words
# The kinds about no hand that have a typed note. The settings' texts are the room's own, and about no case.
_NOTED = [
    kind
    for kind in get_args(OfficePayload)
    if Holds.TYPED_TEXT in marks_of(kind).values() and kind is not SettingsChange
]


class Erased(NamedTuple):
    """What an erasure did, and what it could not do."""

    record: HandRecord
    elsewhere: Sequence[str]  # the numbers of the other hands that it reached
    left: Sequence[str]  # and of those that keep the name, because money or a dispute there is still open
    is_scrubbed: bool  # from the database's files too. A program that is still reading keeps a copy there
    unreached: Sequence[Path]  # backups, or their folder

    @property
    def is_gone(self) -> bool:
        return self.is_scrubbed and not self.unreached


class _Sought(NamedTuple):
    """A patron, by all that the ledger may know them by."""

    patron: Patron
    names: frozenset[str]  # each `as_one_name`
    disputes: Sequence[tuple[str, str]] = ()  # the ids of each hand and dispute that has the same patron

    @property
    def in_full(self) -> set[str]:
        """The phrases that name the patron beyond doubt. A single word, such as King, may be anybody or a card."""
        names = {name for name in self.names if " " in name or not re.search(f"[{_SPACED}]", name)}
        contact = as_one_name(self.patron.contact)
        return names | {contact} if re.search(r"@|\d{3}", contact) else names  # and not "none" or "at the bar"

    @property
    def in_part(self) -> set[str]:
        return self.in_full | {word for name in self.names for word in _words(name) if len(word) > 1}

    def is_also(self, other: Patron) -> bool:
        name, contacts = as_one_name(other.name), {as_one_name(each.contact) for each in (self.patron, other)}
        return bool(name) and name == as_one_name(self.patron.name) and len(contacts - {""}) < 2


class _Trace(NamedTuple):
    """Another hand that names the patron, and what would erase them there."""

    record: HandRecord
    erasures: list[Erasure]
    is_open: bool


def erase_patron(
    ledger: Ledger,
    by: Signer,
    hand: str,
    dispute_id: str | None = None,
    *,
    seat: int | None = None,
    everywhere: bool = True,
) -> Erased:
    """Deletes a patron's details, and has their names and the texts of their case withheld from then on.

    `seat` is theirs, if the complaint gives none. Erasing again finishes whatever the first time had to leave.
    """
    with ledger.reading() as tx:  # reading every entry takes a while, and must hold up no table
        require(tx, by, Erasure.signing)
        record = hand_called(tx, hand)
        refuse(strangers(record.hand, [seat] if seat else [], "seat"))
        dispute = dispute_of(record, dispute_id)
        seats, sought = _sought(tx, record, dispute, seat)
        others = _other_hands(tx, record, sought) if everywhere else []
    with acting_on(ledger, by, record.id, Erasure.signing) as action:
        tx = action.tx
        traces = list(filter(None, (_trace_on(tx, each, sought) for each in others)))
        left, reached = [each for each in traces if each.is_open], [each for each in traces if not each.is_open]
        naming = (*_naming(chain.entries_of(tx, record.id), sought.in_part), *_notes_about(tx, record, sought))
        put_off = tuple((each.record.id, later.dispute, later.seats) for each in left for later in each.erasures)
        for each in dict.fromkeys([dispute.id, *(each for where, each in sought.disputes if where == record.id)]):
            private.erase_patron(tx, each)
            if _withholds_more(erasure := Erasure(each, seats, naming, put_off), action.record):
                action.add(erasure)
        for _hand, each in sought.disputes if everywhere else ():
            if not chain.ids_among(tx, [each]):  # a restore dropped the dispute, and kept the details for its return
                private.erase_patron(tx, each)
        for other in reached:
            for erasure in other.erasures:
                chain.append(tx, erasure, by.name, other.record.id)
    elsewhere, kept = (sorted(each.record.number for each in some) for some in (reached, left))
    return Erased(action.record, elsewhere, kept, ledger.scrub(), erase_in_backups(ledger))


def _sought(tx: Transaction, record: HandRecord, dispute: Dispute, seat: int | None) -> tuple[tuple[int, ...], _Sought]:
    """The patron's seats, and how to know them elsewhere.

    After a first erasure their details are gone, so the hands that it had to leave supply the names.
    """
    sealed = chain.entries_of(tx, record.id)
    erasures = (each.payload for each in sealed if isinstance(each.payload, Erasure))
    put_off = [later for each in erasures if each.dispute == dispute.id for later in each.put_off]
    patrons = (private.patron_of(tx, each) for each in (dispute.id, *(each for _hand, each, _seats in put_off)))
    patron = next(filter(None, patrons), Patron())
    seats, names = _seats_and_names(sealed, dispute, patron, seat)
    for hand, _dispute, theirs in put_off:
        names |= _last_names(chain.entries_of(tx, hand), theirs)
    sought = _Sought(patron, frozenset(map(as_one_name, names)))
    same_patron = [(hand, case) for hand, case, other in private.every_patron(tx) if sought.is_also(other)]
    return seats, sought._replace(disputes=same_patron)


def _seats_and_names(
    entries: Sequence[Entry], dispute: Dispute, patron: Patron, seat: int | None
) -> tuple[tuple[int, ...], set[str]]:
    """The seats that lose their names, and the names that are surely the patron's own.

    The seats are the one that is known, and any with the patron's name. Failing those, any with a part of it.
    """
    given, named = set(_words(patron.name)), [(each, set(_words(name))) for each, name in seat_names(entries)]
    known = set(filter(None, [seat, dispute.complaint.seat]))
    seats = {*known, *dispute.erased_seats, *(each for each, words in named if given and given <= words)}
    seats = seats or {each for each, words in named if words and words <= given}
    own = known or (seats if len(seats) == 1 else set())
    return tuple(sorted(seats)), ({patron.name} | _last_names(entries, own)) - {""}


def _last_names(entries: Iterable[Entry], seats: Collection[int]) -> set[str]:
    """The name that each seat was last given. One that was corrected may be another player's."""
    last: dict[int, str] = {}
    entered: set[tuple[int, str]] = set()
    for entry in in_order(entries):
        named = set(seat_names([entry]))
        if isinstance(entry.payload, StatesHand):  # it repeats every name, but gives only those that it changes
            named, entered = named - entered, named
        last.update(named)
    return {last[seat] for seat in seats if seat in last}


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", as_one_name(name))


def _naming(entries: Iterable[Entry], phrases: Collection[str]) -> tuple[str, ...]:
    """The ids of the entries that have one of these phrases in a typed text."""
    any_of = re.compile(rf"(?<![{_SPACED}])(?:{'|'.join(map(re.escape, phrases))})(?![{_SPACED}])")

    def without(holds: Holds, text: str, _form: object) -> str:
        return "" if holds is Holds.TYPED_TEXT and any_of.search(as_one_name(text)) else text

    return tuple(each.id for each in entries if phrases and rewritten(each.payload, without) != each.payload)


def _notes_about(tx: Transaction, record: HandRecord, sought: _Sought) -> list[str]:
    """The ids of the room's entries whose note names the patron or their hand, or signs for an entry of that hand."""

    def signs_for_it(said: object) -> bool:
        if not isinstance(said, Resolution):
            return False
        return said.about in (each.digest for each in record.entries) or set_aside.get(said.about) == record.id

    set_aside = {digest: envelope_of(body).hand_id for digest, body in with_no_effect(tx).items()}
    notes = chain.room_entries(tx, *_NOTED)
    since = [each for each in notes if each.time >= record.entries[0].time]
    naming = {*_naming(notes, sought.in_full), *_naming(since, sought.in_part | {record.number.casefold()})}
    return sorted(naming | {each.id for each in since if signs_for_it(each.payload)})


def _withholds_more(erasure: Erasure, record: HandRecord) -> bool:
    """Whether this erasure adds anything to those that the hand already has."""
    made = [each.payload for each in record.entries if isinstance(each.payload, Erasure)]
    listed_before = {entry for each in made for entry in each.entries or ()}
    is_first = bool(erasure.dispute) and all(each.dispute != erasure.dispute for each in made)
    return is_first or bool({*erasure.seats} - record.erased_seats or {*(erasure.entries or ())} - listed_before)


def _other_hands(tx: Transaction, record: HandRecord, sought: _Sought) -> list[str]:
    longest = {max(_words(each), key=len, default=each) for each in sought.names | sought.in_full}
    likely = chain.hands_with_any(tx, longest) | {hand for hand, _dispute in sought.disputes}
    return [each for each in sorted(likely - {record.id}) if _trace_on(tx, each, sought)]


def _trace_on(tx: Transaction, hand: str, sought: _Sought) -> _Trace | None:
    if (record := record_of(sealed := chain.entries_of(tx, hand))) is None:
        return None
    cases = [each for each in record.disputes if (hand, each.id) in sought.disputes]
    seats = {seat for seat, name in seat_names(sealed) if as_one_name(name) in sought.names}
    seats |= {each.complaint.seat for each in cases if each.complaint.seat}
    naming = _naming(sealed, sought.in_part if seats or cases else sought.in_full)
    erasures = [Erasure(each, tuple(sorted(seats)), naming) for each in [case.id for case in cases] or [""]]
    needed = [each for each in erasures if _withholds_more(each, record)]
    return _Trace(record, needed, record.call_unanswered or _still_open(record, seats, cases)) if needed else None


def _still_open(record: HandRecord, seats: Collection[int], cases: Iterable[Dispute]) -> bool:
    """Whether the floor still needs to know who was in these seats."""
    owing = (seat for debt in record.debts if debt.outstanding for seat in (debt.debtor, debt.creditor))
    holding = (each.seat for each in record.custody.held)
    return any(seat in seats for seat in (*owing, *holding)) or any(each.is_open or each.held for each in cases)


def erase_in_backups(ledger: Ledger) -> list[Path]:
    """Repeats the ledger's erasures in the backups that this computer keeps. Returns what it could not reach."""
    with ledger.reading() as tx:
        if not (erasures := chain.erasures(tx)):
            return []
    second = second_place(ledger)
    unreached = [second] if second and not second.is_dir() else []
    for path in sorted(path for folder in (ledger.backups, second) if folder for path in folder.glob("[!.]*.db")):
        try:
            erase_in_copy(path, erasures)
        except (RunTwiceError, OSError) as error:
            log.info("An erasure did not reach the backup %s: %s", path, error)
            unreached.append(path)
    return unreached


def what_stays(in_a_room: bool) -> str:
    stays = _(
        "Only the sealed entries keep what they had. A technician could read them in the ledger's file, its backups "
        "or a JSON export of it. Paper, exports and copies made by hand are out of reach."
    )
    tables = _("The tables and other computers follow when they next connect. The server's own logs are not changed.")
    return f"{stays} {tables}" if in_a_room else stays


def also_done(erased: Erased) -> list[str]:
    words = ngettext("Also erased on hand {hands}.", "Also erased on hands {hands}.", len(erased.elsewhere))
    return [words.format(hands=some_of(erased.elsewhere, _MOST_LISTED))] if erased.elsewhere else []


def still_to_erase(erased: Erased) -> Iterator[str]:
    if erased.left:
        words = _("The name is kept on {hands}, where money or a dispute is still open. Erase again after that.")
        yield words.format(hands=some_of(erased.left, _MOST_LISTED))
    if not erased.is_scrubbed:
        yield _(
            "The details are erased, but a copy is still in the database's files, because another program is reading "
            "the ledger. Erase them again once it has finished."
        )
    if erased.unreached:
        words = _("These backups could not be changed: {paths}. Connect their disk and erase again, or delete them.")
        yield words.format(paths=some_of(erased.unreached, _MOST_LISTED))


def erase_form(session: Session, record: HandRecord, dispute: Dispute, patron: Patron | None) -> Form:
    theirs = partial(_seats_and_names, record.entries, dispute, patron or Patron())
    known, _names = theirs(None)

    def effect(answers: Answers) -> Remark:
        seats, names = theirs(int(answers["seat"] or 0))
        words = [_("Every seat of this hand loses its name.")] if record.names and not seats else []
        if answers["everywhere"] and names:
            elsewhere = _("Anybody called {names} on another hand is taken to be this patron.")
            words.append(elsewhere.format(names=_(" or ").join(sorted(names))))
        if _still_open(record, seats or record.names, [dispute]):
            words.append(_("This case is not finished. From now on, it shows neither who complained nor why."))
        return Remark(" ".join(words), Tone.WARN)

    def erase(answers: Answers) -> None:
        seat, everywhere = int(answers["seat"] or 0) or None, bool(answers["everywhere"])
        erased = erase_patron(session.ledger, session.signer, record.id, dispute.id, seat=seat, everywhere=everywhere)
        if unfinished := list(still_to_erase(erased)):  # the form stays open, to try again
            raise RunTwiceError("not-gone", " ".join([_("This hand's patron is erased."), *unfinished]))

    fields: list[Field] = [tick("everywhere", _("Erase their name on other hands too"), ticked=True)]
    if record.names and not known:
        named = {str(seat): receiver(record, seat) for seat in sorted(record.names)}
        fields.insert(0, choice("seat", _("The patron's seat"), {"": _("Not known")} | named))
    goes = _(
        "The name and contact are deleted, from the backups too. No screen, search or sheet will show their "
        "name{on_seats}, or any text typed about this case. The figures stay."
    ).format(on_seats=_(" on {seats}").format(seats=seats_named(known)) if known else "")
    intro = f"{goes}\n\n{what_stays(session.ledger.is_room)}"
    return Form(_("Erase the patron's details"), fields, _("Erase them"), erase, intro, effect, grave=True)
