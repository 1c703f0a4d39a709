"""`verify-file` and the podium's scan: what a signature proves, and what has happened since to what it signed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from itertools import product, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from cryptography import x509
from msgspec import structs

from runtwice.books.debts import DebtState
from runtwice.books.entry import Entry
from runtwice.books.listing import Search
from runtwice.books.payloads import DebtMarked, DisputeAdvanced, DisputeStage, MoneyPayload, Released, ShiftClosed
from runtwice.books.record import HandRecord, Status, record_of
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.features.close.report import close_totals, shift_totals
from runtwice.features.close.shift import tally
from runtwice.features.exports.certificates import replace_key
from runtwice.features.hands.history import in_words
from runtwice.features.session import Session
from runtwice.features.staff.settings import settings_in_force
from runtwice.formats.stored.values import cents
from runtwice.ledger.store import calendars, chain, keys, search, verify
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.output.form import Answers, Ask, Field, Form, tick
from runtwice.output.notes import Note, NoteAction, Section
from runtwice.output.signing.checking import Proof, check_code, check_file
from runtwice.output.signing.keys import new_key
from runtwice.output.signing.tokens import Claims, Owed, Totals, code_for, is_code_for
from runtwice.output.terms import dotted, on_the_clock, party_name
from runtwice.output.text import Tone

_MOST_TOLD = 5
_OUTDATES = MoneyPayload | DebtMarked | Released | DisputeAdvanced  # even if the figures come out the same

# The words for what a code states. The phone's page is given them too.
WORDS: dict[str, Any] = {
    "sheets": {
        "hand": "Hand {number}",
        "letter": "Decision on hand {number}",
        "receipt": "Receipt for held chips, hand {number}",
        "payment": "Receipt for a payment, hand {number}",
        "close": "Close {number}",
        "shift": "Report of {number}",
    },
    "statuses": {
        Status.AGREED: "agreed, and not yet paid",
        Status.FLOOR_CALL: "waiting for the floor",
        Status.PARKED: "left for the floor to finish",
        Status.ABANDONED: "abandoned",
        Status.NO_HAND: "not recorded",
        Status.UNCOUNTED: "paid in shares, with no count",
        Status.SETTLED: "settled",
        Status.CORRECTED: "corrected",
        Status.VOID: "void",
    },
    "stages": {
        DisputeStage.OPEN: "not yet decided",
        DisputeStage.HELD: "not yet decided, with chips held",
        DisputeStage.RULED: "decided",
        DisputeStage.APPEALED: "under appeal",
        DisputeStage.FINAL: "decided, and final",
    },
    "payments": {
        DebtState.COLLECTED: "Debt paid",
        DebtState.PAID_BY_HOUSE: "Debt paid by the house",
        DebtState.WRITTEN_OFF: "Debt written off",
        DebtState.OUTSTANDING: "Debt opened again",
    },
    "totals": {
        "hands": "Hands",
        "money": "Money",
        "deducted": "Deducted",
        "pot": "Out of the pots",
        "seat": "To the seats",
        "rake": "Rake",
        "jackpot": "Jackpot",
        "time": "Time",
        "run-fee": "Run fees",
        "held": "Change in what is held",
        "owed": "Change in what is owed",
        "house": "To the house",
        "held-handed-over": "Held chips handed over",
        "held-counted": "Held chips as counted",
        "owed-handed-over": "Debts handed over",
    },
    "abridged": "figures that would not fit in the code, which the floor can give",
}


class InLedger(StrEnum):
    """How something that was signed stands now."""

    AS_SIGNED = "as-signed"
    CORRECTED = "corrected"  # or counted, held, paid or ruled on, since
    VOID = "void"
    MISSING = "missing"
    UNKNOWN = "unknown"  # the code has no digest to look for


_STANDINGS = {
    InLedger.AS_SIGNED: "The ledger still has it as signed.",
    InLedger.CORRECTED: "It is out of date, because of what has happened since.",
    InLedger.VOID: "It is out of date: the hand has been voided since.",
    InLedger.MISSING: "This ledger does NOT have it as signed. It is another ledger, lacks a sync, or was changed.",
    InLedger.UNKNOWN: "It has no digest by which to find it in the ledger.",
}


class Since(NamedTuple):
    """Something that happened after a paper was printed."""

    time: str  # on the room's clock
    by: str
    text: str


class Standing(NamedTuple):
    """What a ledger says of one code."""

    state: InLedger
    since: Sequence[Since] = ()
    now: Sequence[tuple[str, str]] = ()  # the figures that the ledger has, where the code lacks them or has others
    hand_id: str = ""


@dataclass(frozen=True, slots=True)
class Checked:
    """A proof, and with a ledger, the standing of each of its claims."""

    proof: Proof
    standings: tuple[Standing, ...] = ()

    @property
    def in_ledger(self) -> list[InLedger]:
        return [each.state for each in self.standings]

    @property
    def ok(self) -> bool:
        return not self.proof.refusal and InLedger.MISSING not in self.in_ledger


def check(given: str | Path, certificates: Sequence[x509.Certificate], ledger: Ledger | None = None) -> Checked:
    """Checks the signature of a file, or of the text of a QR code."""
    proof = check_file(given, certificates) if isinstance(given, Path) else check_code(given, certificates)
    if ledger is None:
        return Checked(proof)
    with ledger.reading() as tx:
        settings = settings_in_force(tx)
        return Checked(proof, tuple(_standing(tx, each, settings) for each in proof.claims))


def check_by_ledger(given: str | Path, ledger: Ledger) -> Checked:
    """Checks by the keys that the ledger knows. It stores no key, so a copy that is being audited stays as it is."""
    with ledger.reading() as tx:
        own = keys.present_key(tx)
        certificates = keys.all_certificates(tx, own or new_key("Stand-in"))
    checked = check(given, certificates, ledger)
    if own:
        return checked
    return Checked(replace(checked.proof, fingerprint=""), checked.standings)  # no placard has a stand-in's


def _standing(tx: Transaction, claims: Claims, settings: Settings) -> Standing:
    digests = [*filter(None, [claims.digest]), *claims.heads.values()]
    if not (digests or claims.period):
        return Standing(InLedger.UNKNOWN)
    if claims.sheet not in ("close", "shift"):
        for record in chain.hand_records(tx, search.ids_called(tx, claims.number)):
            if claims.digest in (entry.digest for entry in record.entries):
                return _of_hand(record, claims, settings)
    elif all(verify.has_digest(tx, each) for each in digests):
        return (_of_close if claims.sheet == "close" else _of_report)(tx, claims, settings)
    return Standing(InLedger.MISSING)


def _of_hand(record: HandRecord, claims: Claims, settings: Settings) -> Standing:
    """A stolen key can sign anything beside a true digest, so the hand must once have stood as the code states."""
    then = next((each for each in _as_it_may_have_stood(record, claims) if is_code_for(claims, each)), None)
    if then is None:
        return Standing(InLedger.MISSING, hand_id=record.id)
    seen, before, now = {each.digest for each in then.entries}, code_for(then), code_for(record)
    later = [each for each in record.entries if each.digest not in seen]
    is_same = stated(before) == stated(now) and not any(isinstance(e.payload, _OUTDATES) for e in later)
    state = InLedger.AS_SIGNED if is_same else InLedger.VOID if record.status is Status.VOID else InLedger.CORRECTED
    figures = _on_lines(now if now.agreement != before.agreement else structs.replace(now, agreement=None))
    is_told = is_same and set(figures) <= set(_on_lines(claims))
    figures += [(name, "nothing") for name, amounts in (("Held", now.held), ("Still owed", now.owed)) if not amounts]
    return Standing(state, [_since(record, each, settings) for each in later], () if is_told else figures, record.id)


def _as_it_may_have_stood(record: HandRecord, claims: Claims) -> Iterator[HandRecord]:
    """The hand as the paper's printer may have had it, the likeliest first.

    The code names the last entry that the printer had. Another station's may sort before that one, and yet have
    reached the printer later.
    """
    end = [entry.digest for entry in record.entries].index(claims.digest)
    by_station: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in record.entries[: end + 1]:
        by_station[entry.station].append(entry)
    own = by_station.pop(record.entries[end].station)
    beginnings = ([theirs[:count] for count in range(len(theirs) + 1)] for theirs in by_station.values())
    choices = [[entry for some in (own, *others) for entry in some] for others in product(*beginnings)]
    choices.sort(key=lambda entries: (len(entries) != claims.entries, -len(entries)))
    return filter(None, map(record_of, choices))


def _since(record: HandRecord, entry: Entry, settings: Settings) -> Since:
    return Since(on_the_clock(settings, entry.time), entry.by, in_words(record, entry))


def _of_close(tx: Transaction, claims: Claims, settings: Settings) -> Standing:
    """A close is never changed. What can have happened since is to the hands that it handed over."""
    closes = (each.entry for each in calendars.latest(tx, ShiftClosed, from_tables_too=True))
    entry = next((each for each in closes if each.digest == claims.digest), None)
    if not (entry and isinstance(signed := entry.payload, ShiftClosed)):
        return Standing(InLedger.MISSING)
    totals = close_totals(signed.close)
    if claims.number != str(signed.close.number) or claims.totals not in ({}, totals):
        return Standing(InLedger.MISSING)
    since = [
        (each.time, said._replace(text=f"Hand {record.number}: {said.text}"))
        for record in chain.hand_records(tx, [each.hand_id for each in signed.close.handed_over])
        for each in record.entries
        if each.time > entry.time and (said := _since(record, each, settings))
    ]
    return Standing(InLedger.AS_SIGNED, [said for _time, said in sorted(since)], _other_totals(claims, totals))


def _of_report(tx: Transaction, claims: Claims, settings: Settings) -> Standing:
    """A day's report is as last corrected, so it is worked out again. A code of version 0.2.0 has only its day."""
    since, until = claims.period or settings.gaming_day(date.fromisoformat(claims.number[:10]))
    _lines, by_currency = tally(search.every(tx, Search(since=since, until=until)))
    totals = shift_totals(by_currency)
    states_totals = claims.totals or (claims.period and not claims.abridged)
    state = InLedger.CORRECTED if states_totals and claims.totals != totals else InLedger.AS_SIGNED
    return Standing(state, now=_other_totals(claims, totals))


def _other_totals(claims: Claims, totals: Totals) -> list[tuple[str, str]]:
    return [] if claims.totals == totals else _on_lines(Claims(claims.sheet, claims.number, totals=totals))


def _on_lines(claims: Claims) -> list[tuple[str, str]]:
    return [(name, ", ".join(values)) for name, values in stated(claims)]


def title_of(claims: Claims) -> str:
    title: str = WORDS["sheets"][claims.sheet].format(number=claims.number)
    return f"{title}, seat {claims.seat}" if claims.seat else title


def stated(claims: Claims) -> list[tuple[str, list[str]]]:
    """What a code states: some names, each with its values. `factsOf` in the phone's page says the same."""

    def each(amounts: Mapping[int, str], word: str) -> list[str]:
        parties = {seat: party_name(seat) if seat else "the pot or the house" for seat in sorted(amounts)}
        return [f"{_amount(amounts[seat], claims.currency)} {word} {party}" for seat, party in parties.items()]

    def debt(owed: Owed) -> str:
        return f"{_amount(owed.amount, claims.currency)} from {party_name(owed.debtor)} to {party_name(owed.creditor)}"

    said, payment = claims.agreement, claims.payment
    is_paid = not (claims.owed or claims.held or claims.status == Status.CORRECTED)
    facts = [(WORDS["payments"][payment.state], [debt(payment)])] if payment else []
    facts += [
        ("Released", each(claims.released, "to")),
        (f"Dispute {claims.dispute}", [WORDS["stages"].get(claims.stage, claims.stage)] if claims.stage else []),
        ("The hand", [WORDS["statuses"].get(claims.status, claims.status)] if claims.status else []),
        (f"Agreed to {(said and said.runs) or 2} runs", list(map(party_name, said.yes if said else ()))),
        ("Said no", list(map(party_name, said.no if said else ()))),
        ("Paid" if is_paid else "Payout", each(claims.paid, "to")),
        ("Held", each(claims.held, "for")),
        ("Still owed", list(map(debt, claims.owed))),
    ]
    for key, name in WORDS["totals"].items():
        facts.append((name, [_amount(sums[key], sign) for sign, sums in claims.totals.items() if key in sums]))
    facts.append(("Left out", [WORDS["abridged"]] if claims.abridged else []))
    return [(name, values) for name, values in facts if values]


def _amount(written: str, currency: str) -> str:
    if re.fullmatch(r"-?[0-9]+\.[0-9]{2}", written):
        return spoken(cents(written), currency)
    return re.sub(r"(^| )1 of", r"\1all of", written)


def _verdict(checked: Checked) -> list[str]:
    """A headline, and then what is proved."""
    proof = checked.proof
    if proof.refusal:
        return ["NOT genuine.", proof.refusal]
    what = {"pdf": "this PDF", "file": "this file", "code": "this code"}[proof.kind]
    when = f", on {proof.signed_at:%Y-%m-%d at %H:%M} UTC by its own clock" if proof.signed_at else ""
    is_outdated = not {InLedger.CORRECTED, InLedger.VOID}.isdisjoint(checked.in_ledger)
    headline = "Genuine, but out of date." if is_outdated else "Genuine."
    lines = [
        headline if checked.ok else "Genuine, but NOT in this ledger as it was signed.",
        f"The key of {proof.signer} signed {what}{when}. It has not been altered.",
    ]
    if proof.lost_since:
        lines.append(
            f"That key was reported lost on {proof.lost_since:%Y-%m-%d}. Whoever has it could put an earlier date."
        )
    if len(proof.claims) > _MOST_TOLD:
        as_signed = f" {checked.in_ledger.count(InLedger.AS_SIGNED):,} stand as signed." if checked.standings else ""
        lines.append(f"It has {len(proof.claims):,} sheets.{as_signed}")
    if proof.kind == "code":
        lines.append("Only the code is signed. Compare the paper with what is said here.")
    return lines


def _worth_telling(checked: Checked) -> list[tuple[Claims, Standing | None]]:
    """Each sheet, or of many, those that no longer stand as signed."""
    sheets = list(zip_longest(checked.proof.claims, checked.standings))
    if len(sheets) <= _MOST_TOLD:
        return sheets
    return [(claims, standing) for claims, standing in sheets if standing and standing.state is not InLedger.AS_SIGNED]


def proof_in_words(checked: Checked) -> Iterator[str]:
    yield from _verdict(checked)
    for claims, standing in _worth_telling(checked):
        yield " ".join([f"{title_of(claims)}.", *(f"{name}: {figures}." for name, figures in _on_lines(claims))])
        if standing:
            yield _STANDINGS[standing.state]
            yield from (f"Since then, {dotted(each.time, each.by)}: {each.text}" for each in standing.since)
            if standing.now:
                yield " ".join(["In the ledger now.", *(f"{name}: {figures}." for name, figures in standing.now)])
    if not checked.proof.refusal:
        if checked.proof.fingerprint:
            yield f"Compare this fingerprint with the one on the room's placard: {checked.proof.fingerprint}"
        yield "A signature does not show that what was entered is what happened at the table."


def checked_sections(session: Session, given: str | Path) -> list[Section]:
    """Checks a file, or what a scanner typed, and words the outcome for the floor. A button's target is a hand's id."""
    checked = check_by_ledger(given, session.ledger)
    headline, *said = _verdict(checked)
    is_plain = set(checked.in_ledger) <= {InLedger.AS_SIGNED} and not checked.proof.lost_since
    tone = Tone.BAD if not checked.ok else Tone.GOOD if is_plain else Tone.WARN
    sections = [Section("", [Note(headline, " ".join(said), tone=tone)])]
    for claims, standing in _worth_telling(checked):
        assert standing
        actions = [NoteAction(_("Open the hand"), standing.hand_id)] if standing.hand_id else []
        since = [Note("", each.text, dotted(each.time, each.by)) for each in standing.since]
        code = Note(text=_STANDINGS[standing.state], facts=_on_lines(claims), actions=actions)
        sections += [
            Section(dotted(title_of(claims), _("since it was printed")), since),
            Section(
                dotted(title_of(claims), _("in the ledger now")), [Note(facts=standing.now)] if standing.now else []
            ),
            Section(dotted(title_of(claims), _("what its code says")), [code]),
        ]
    return sections


def key_form(session: Session, file: Path | None = None) -> Form:
    """The form that takes a new key, or the casino's own in `file`."""

    def take_key(answers: Answers) -> None:
        files = (file,) if file else ()
        replace_key(session.ledger, session.signer, files, answers["password"], lost=bool(answers["lost"]))

    password = [Field("password", _("The file's password, if it has one"), Ask.PASSWORD)] if file else []
    return Form(
        _("Load the casino's key") if file else _("Take a new key"),
        [*password, tick("lost", _("The old key is lost or stolen"))],
        _("Replace the key"),
        take_key,
        _("What the old key signed still checks. Print a new placard, and give out the new certificate."),
    )
