from dataclasses import asdict

import click

from runtwice.books.staff import Signer
from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.sign_in import by_option, reason_option, signed
from runtwice.cli.terminal import print_table, report, say
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.services import podium, room_setup
from runtwice.services.access import has_staff
from runtwice.services.sync import sync_table

_room = click.option(
    "--room",
    "url",
    required=True,
    envvar="RUNTWICE_ROOM",
    metavar="URL",
    help="The room's ledger, as its owner. Default: $RUNTWICE_ROOM. The password may be in $PGPASSWORD.",
)
_manager = click.option("--by", metavar="NAME", help="The manager who signs, once the room has staff.")


@click.group()
def command() -> None:
    """Set up a room on PostgreSQL, enrol its tables, and resolve its conflicts."""


@command.command()
@_room
@json_option
def setup(url: str, as_json: bool) -> None:
    """Make the room's database and its schema. Running it again changes nothing."""
    with room_setup.set_up_room(url) as ledger:
        staffed = has_staff(ledger)
    hint = "" if staffed else f"Make its first manager with: runtwice staff first-manager NAME --db {ledger.location}"
    report(as_json, {"room": ledger.location}, f"The room is ready at {ledger.location}.", hint)


@command.command()
@click.argument("name")
@_room
@_manager
@db_option
@json_option
def enrol(name: str, url: str, by: str | None, db: str, as_json: bool) -> None:
    """Enrol this computer's ledger as a table. Under a known name, it is rebuilt from the room's."""
    with room_setup.open_room(url) as ledger, open_ledger(db) as table:
        enrolled = room_setup.enrol_table(ledger, _signer(ledger, by), table, name)
        synced = sync_table(table)
    if as_json:
        print_json(asdict(enrolled) | asdict(synced))
        return
    say(f"{enrolled.name} is enrolled{' again' if enrolled.again else ''}. Its next hand is {enrolled.code}-1.")
    say(f"Entries sent: {synced.sent:,}. Received: {synced.received:,}.")
    for problem in synced.problems:
        say(f"{problem} [{problem.code}]", "yellow")


@command.command()
@click.argument("name")
@click.option("--lost", is_flag=True, help="It is lost or stolen: all whose PINs it held must choose new ones.")
@_room
@_manager
@json_option
def retire(name: str, lost: bool, url: str, by: str | None, as_json: bool) -> None:
    """Shut a table out. Its hands stay."""
    with room_setup.open_room(url) as ledger:
        retired = room_setup.retire_table(ledger, _signer(ledger, by), name, lost=lost)
    who = ", ".join(retired.new_pins)
    pins = who and f"These people must choose a new PIN at the podium before they sign again: {who}."
    report(as_json, asdict(retired) | {"retired": True}, f"{retired.name} is retired.", pins)


@command.command()
@_room
@json_option
def tables(url: str, as_json: bool) -> None:
    """List the tables, with the last contact of each."""
    with room_setup.open_room(url) as ledger:
        found = podium.look(ledger).tables
    if not as_json:
        rows = (
            (each.name, podium.contact_in_words(each), " ".join(each.codes), each.version, podium.clock_in_words(each))
            for each in found
        )
        print_table(["Table", "Contact", "Hand numbers", "Version", ""], rows)
        return
    for each in found:
        line = {"name": each.name, "codes": each.codes, "retired": each.retired, "version": each.version}
        contact = each.last_contact and each.last_contact.isoformat()
        print_json(line | {"last_contact": contact, "clock_ahead": round(each.clock_ahead.total_seconds())})


@command.command()
@_room
@json_option
def conflicts(url: str, as_json: bool) -> None:
    """List forks, hands changed in two places, and entries that were given no effect."""
    with room_setup.open_room(url) as ledger:
        found = podium.look(ledger).conflicts
    for each in found:
        if as_json:
            print_json({"id": each.id, "kind": each.kind, "table": each.table, "message": each.words})
            continue
        say(f"{each.id} {each.table}: {each.words} [{each.kind}]", "bold")
        for side, lines in (("counted", each.counted), ("not counted", each.waiting)):
            for line in lines:
                say(f"  {side}: {line}")
    if not found and not as_json:
        say("There are no conflicts.")


@command.command()
@click.argument("conflict")
@click.argument("decision", type=click.Choice(["count", "leave-out"], case_sensitive=False))
@_room
@by_option
@reason_option
@json_option
def resolve(conflict: str, decision: str, url: str, by: str, reason: str, as_json: bool) -> None:
    """Count the waiting side of a fork as well, or leave it out. Either way it is kept."""
    counted = decision == "count"
    with room_setup.open_room(url) as ledger:
        podium.resolve(ledger, signed(ledger, by), conflict, reason, count=counted)
    words = "Both sides now count." if counted else "It is kept, and not counted."
    report(as_json, {"id": conflict, "counted": counted}, words)


def _signer(ledger: Ledger, by: str | None) -> Signer | None:
    return signed(ledger, by) if by else None
