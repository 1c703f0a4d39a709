"""One entry of the ledger. Its stored bytes are what is hashed, so they are never written twice."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar, get_args

import msgspec
from msgspec.json import Decoder

from runtwice import __version__
from runtwice.books.payloads import HandPayload, KnownPayload
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.formats.stored.values import EARLIEST, Moment, showable

GENESIS = "0" * 64
RUNTWICE = "RunTwice"  # the actor of what the program does by itself
LONGEST_TEXT = 10_000  # characters. A flag's note may join several texts that people typed
_TEXTS = re.compile(rb'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
_EXTENSION = "ext:"


class Envelope(msgspec.Struct, frozen=True, omit_defaults=True):
    """An entry less its payload. It is the same for every kind and version, so any RunTwice can chain any entry."""

    station: str
    sequence: int
    previous: str  # the digest of this station's entry before
    id: str
    kind: str
    version: int
    hand_id: str | None
    number: str | None  # the hand's, to say aloud
    revision: int  # one more than any that its writer had seen for this hand, or of this kind
    supersedes: str | None
    actor: str
    time: Moment

    @property
    def place(self) -> str:
        return f"entry {self.sequence} of station {self.station}"


class Entry(Envelope, frozen=True):
    """An entry, read whole."""

    payload: KnownPayload
    digest: str = ""  # of the stored bytes, so not among them
    unsigned: bool = False  # it takes a signature, and has only a name, because its ledger had no staff
    moves_house_money: bool = False
    # On a review, and on a kind that can move chips after the push: the ids of all such moves that its writer had.
    follows: tuple[str, ...] | None = None

    @property
    def by(self) -> str:
        """Its actor, as people are shown it."""
        return name_as_signed(self.actor, self.unsigned)


def name_as_signed(name: str, unsigned: bool) -> str:
    return _("{name} (unsigned)").format(name=name) if name and unsigned else name


class Placed(NamedTuple):
    """An entry, with its place in the order of arrival at one ledger."""

    position: int
    entry: Entry


class _Link(msgspec.Struct):
    station: str
    sequence: int
    previous: str


class _Sealed(Envelope, frozen=True):
    payload: msgspec.Raw
    unsigned: bool = False
    moves_house_money: bool = False
    follows: tuple[str, ...] | None = None


_Enveloped = TypeVar("_Enveloped", bound=Envelope)
_Read = TypeVar("_Read")
_LINKS, _ENVELOPES, _SEALED = Decoder(_Link, strict=False), Decoder(Envelope), Decoder(_Sealed)

_PAYLOADS: defaultdict[str, list[Decoder[Any]]] = defaultdict(list)  # a dispute's opening and its steps share a kind
for _form in get_args(KnownPayload):
    _PAYLOADS[_form.kind].append(Decoder(_form))

_VERSIONS = {form.kind: form.version for form in get_args(KnownPayload)}
_HAND_KINDS = {form.kind for form in get_args(HandPayload)}
_MALFORMED = (msgspec.DecodeError, UnicodeError, RecursionError)


def digest_of(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


def is_unknown(kind: str, version: int) -> bool:
    return kind not in _VERSIONS or version > _VERSIONS[kind]


def is_later_version(version: str) -> bool:
    """Whether a version such as `0.4.1`, or a text that ends in one, is later than this RunTwice."""
    theirs, ours = ([int(number) for number in re.findall("[0-9]{1,9}", each)[:3]] for each in (version, __version__))
    return theirs > ours


def seal(entry: Entry) -> bytes:
    return msgspec.json.encode(entry)


def envelope_of(body: bytes) -> Envelope:
    """Reads an entry's envelope. If only its place can be read, the rest is blank, so that it can be set aside."""
    try:
        return _decoded(_ENVELOPES, body)
    except RunTwiceError:
        link = _decoded(_LINKS, body)
    return Envelope(link.station, link.sequence, link.previous, "", "damaged", 0, None, None, 0, None, "", EARLIEST)


def unseal(body: bytes) -> Entry:
    """Reads an entry whole, or raises `RunTwiceError`. A time or a text that version 0.1.0 let in is cut to fit."""
    sealed = _decoded(_SEALED, body)
    if has_long_text(body):
        sealed = _decoded(_SEALED, _TEXTS.sub(_cut_short, body))
    *envelope, time, _payload, unsigned, moves_house_money, follows = msgspec.structs.astuple(sealed)
    rest = showable(time), _payload_of(sealed), digest_of(body), unsigned, moves_house_money, follows
    return Entry(*envelope, *rest)  # type: ignore[call-arg]


def has_long_text(body: bytes) -> bool:
    if len(body) <= LONGEST_TEXT or not isinstance(body, bytes):
        return False
    return any(_cut_short(found) != found[0] for found in _TEXTS.finditer(body))


def _cut_short(found: re.Match[bytes]) -> bytes:
    if len(found[0]) <= LONGEST_TEXT:
        return found[0]
    try:
        words = msgspec.json.decode(found[0], type=str)
    except _MALFORMED:
        return found[0]
    return msgspec.json.encode(f"{words[:200]}…") if len(words) > LONGEST_TEXT else found[0]


def _decoded(decoder: Decoder[_Read], body: bytes) -> _Read:
    try:
        return decoder.decode(body if isinstance(body, bytes) else str(body))  # SQLite lets a column hold anything
    except _MALFORMED as error:
        raise RunTwiceError("bad-entry", f"An entry is damaged: {printable(str(error))[:200]}.") from None


def _payload_of(sealed: _Sealed) -> KnownPayload:
    if is_unknown(sealed.kind, sealed.version):
        what = f"{printable(sealed.kind)[:60]}, version {sealed.version}"
        raise RunTwiceError("bad-entry", f"This RunTwice knows no such entry ({what}).", sealed.place)
    if (sealed.kind in _HAND_KINDS) != bool(sealed.hand_id):
        why = "only an entry about a hand names one, and each of those must"
    else:
        for decoder in _PAYLOADS[sealed.kind]:
            try:
                payload: KnownPayload = decoder.decode(sealed.payload)
                return payload
            except _MALFORMED as error:
                why = printable(str(error))[:200]
    raise RunTwiceError("bad-entry", f"Its contents make no sense ({why}).", sealed.place)


def in_order(entries: Iterable[_Enveloped]) -> list[_Enveloped]:
    """Sorts entries into the same order on every station, however they arrived."""
    return sorted(entries, key=lambda entry: (entry.revision, entry.time, entry.station, entry.sequence))


def code_of(station: str) -> str:
    """The letters before the dash, in a station's name or a hand's number."""
    return station.partition("-")[0]


def extension_of(station: str) -> str:
    """The second chain on which version 0.2.0 wrote some of a station's entries. Nothing is added to one now."""
    return _EXTENSION + station


def base_of(station: str) -> str:
    """The station itself, given its name or that of its second chain."""
    return station.removeprefix(_EXTENSION)
