"""A table's side of an invitation. It chooses its own password, so no other ever reaches it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from runtwice.books.entry import code_of
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import stations
from runtwice.ledger.store.address import Address
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.safe import safe_of
from runtwice.ledger.sync import enrolment, roles
from runtwice.ledger.sync.client import RoomClient, connect_to_room
from runtwice.ledger.sync.enrolment import JOINING, JoiningDetails
from runtwice.ledger.sync.invitations import InvitationCode
from runtwice.saving import replacing


class _Attempt(NamedTuple):
    """It is kept before the room hears of it, so that a link that drops does not waste the invitation."""

    invitation: str
    password: str
    verifier: str
    station: str = ""


def join(
    table: Ledger, code: InvitationCode, refuse_if_unfit: Callable[[Transaction, bool], None]
) -> tuple[JoiningDetails, str]:
    """`refuse_if_unfit` is told whether the room has staff. Returns the code of the table's hand numbers too."""
    with connect_to_room(code.address) as room:
        with table.writing() as tx:
            attempt = _attempt(tx, room, code)
            terms = room.invitation_terms(attempt.verifier, enrolment.own_stations(tx))
            refuse_if_unfit(tx, terms.has_staff)
            _refuse_anothers_entries(tx, terms)
            taken = {*terms.codes, *map(code_of, terms.authorities)}
            attempt = attempt._replace(station=attempt.station or stations.new_station(taken))
            table.safe.put(JOINING, json.dumps(attempt))
        address = _own_address(table, code, terms, attempt.password)
        with table.writing() as tx:
            room.accept_invitation(attempt.verifier, attempt.station, enrolment.brought(tx))
            kept_back = enrolment.not_to_send(tx) | terms.others.keys()
            enrolment.keep_room(tx, terms.name, attempt.station, terms.authorities, kept_back, address)
    table.safe.forget(JOINING)
    return terms, code_of(attempt.station)


def _attempt(tx: Transaction, room: RoomClient, code: InvitationCode) -> _Attempt:
    if (kept := safe_of(tx).get(JOINING)) and (last := _Attempt(*json.loads(kept))).invitation == code.role:
        return last
    return _Attempt(code.role, password := roles.new_password(), room.verifier_of(password))


def _refuse_anothers_entries(tx: Transaction, terms: JoiningDetails) -> None:
    for station, whose in terms.others.items():
        enrolment.refuse_if_it_has_hands(tx, station, whose)
    rooms = set(map(code_of, enrolment.not_to_send(tx)))
    unknown = set(enrolment.own_stations(tx)) - {*terms.own, *terms.others}
    if not rooms.isdisjoint(map(code_of, unknown)):
        message = (
            "This ledger holds rulings that the room does not have, and only its owner can hand those over. "
            "Use runtwice room enrol, or give this table a new ledger."
        )
        raise RunTwiceError("stranded", message)


def _own_address(table: Ledger, code: InvitationCode, terms: JoiningDetails, password: str) -> Address:
    options = terms.options | {"host": code.host, "port": code.port, "dbname": code.database}
    if terms.certificate:
        with replacing(path := Path(f"{table.location}.room.crt").absolute()) as out:
            out.write(terms.certificate.encode())
        options["sslrootcert"] = str(path)
    return Address(options | {"user": terms.role, "password": password})
