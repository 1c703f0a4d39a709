"""`room`, the commands under it, and `sync`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import click

from runtwice.books.settings import TablePlan, write_plan
from runtwice.books.staff import Signer
from runtwice.core.games import MOST_SEATS, Kind
from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.erasing import erase_in_backups
from runtwice.features.hands.recording import clock_trouble
from runtwice.features.ledger_commands import (
    Output,
    command,
    fault_lines,
    only_given,
    reason_option,
)
from runtwice.features.options import Audience, about, db_option, json_option
from runtwice.features.room import joining, podium
from runtwice.features.room.health import Level, open_for_a_monitor, room_health
from runtwice.features.room.joining import remembered_room
from runtwice.features.room.podium import clock_in_words, contact_in_words, version_in_words
from runtwice.features.room.server import MAKES_A_CERTIFICATE, ServerNeeds, configure_server, server_needs
from runtwice.features.room.sync import Synced, sync_table
from runtwice.features.room.tables import TableState, plan_of, set_up_table, table_states
from runtwice.features.room.words import plan_in_words
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.fields import list_of
from runtwice.formats.input.hand_file import GIVEN_KEYS
from runtwice.formats.input.rule_file import DEFAULT_RULES
from runtwice.formats.input.table_file import read_variant
from runtwice.formats.stored.result import write_problems
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import WrongPassword
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync.roster import RoomTable
from runtwice.output.terminal import DONE, STOPPED, print_json, print_table, report, say, warn
from runtwice.output.terms import on_the_clock
from runtwice.saving import saving

_T = TypeVar("_T")
_ROOM, _MANAGER = "--room postgresql://room_owner@server/runtwice", '--by "Manager 1"'


def _room(_ctx: click.Context, _option: click.Parameter, given: str | None) -> str:
    if not (url := given or remembered_room()):
        raise click.MissingParameter(param_hint="'--room'", param_type="option")
    return url


_room_option = click.option(
    "--room",
    "url",
    envvar="RUNTWICE_ROOM",
    metavar="URL",
    callback=_room,
    help="The room, as its owner. Default: $RUNTWICE_ROOM, else the podium's. Password: asked for, or $PGPASSWORD.",
)


def _opened(url: str) -> Ledger:
    return _with_its_password(url, joining.open_room)


def _with_its_password(url: str, how: Callable[[str], _T]) -> _T:
    try:
        return how(url)
    except WrongPassword:
        address = joining.address_of_room(url)
        if "password" in address.options or not sys.stdin.isatty():
            raise
    password = click.prompt(f"Password of {address.options.get('user', 'the owner')}", hide_input=True, err=True)
    return how(address.but(password=password).url)


@about(Audience.IT_DESKS, "status")
@click.group()
def room_command() -> None:
    """Set up a room on PostgreSQL, invite its tables, watch it, and resolve its conflicts."""


# A command whose `ledger` is the room, opened as its owner.
_on_the_room = partial(
    command, room_command, at=_room_option, opens=_opened, by_help="The manager who signs, once the room has staff."
)


@command(room_command, f"{_ROOM} --server-folder /etc/postgresql/15/main")
@_room_option
@click.option(
    "--server-folder",
    "folder",
    type=click.Path(path_type=Path, readable=False),
    metavar="FOLDER",
    help="Where postgresql.conf and pg_hba.conf are, to have them changed. Default: print the changes.",
)
def setup(url: str, folder: Path | None) -> Output:
    """Make the room's database, and open its server to the tables over TLS. Running it again changes nothing."""
    room = _with_its_password(url, joining.make_room_if_missing)
    needs = server_needs(room)
    changed = configure_server(needs, folder) if folder else []
    if not folder:
        lines = _to_do_by_hand(needs)
    elif changed or needs.settings:
        lines = [*(f"Wrote {path}." for path in changed), "Restart the server, and the tables can reach it over TLS."]
    else:
        lines = ["The server's files already let the tables in over TLS."]
    needed = {"postgresql_conf": "\n".join(needs.settings), "pg_hba_conf": needs.access}
    return Output(
        {"room": str(room), **needed, "wrote": list(map(str, changed))},
        f"The room is ready at {room}.",
        *lines,
        "Then open the podium: runtwice podium",
    )


def _to_do_by_hand(needs: ServerNeeds) -> list[str]:
    certificate = "In its data folder, as the user that runs it:", f"  {MAKES_A_CERTIFICATE}"
    return [
        "To let the tables in, the server needs the following, and then a restart. --server-folder does it for you.",
        *(() if needs.has_tls else certificate),
        *(["In postgresql.conf:"] if needs.settings else []),
        *(f"  {line}" for line in needs.settings),
        "In pg_hba.conf, with the tables' network in place of samenet if it is not the server's:",
        f"  {needs.access}",
    ]


@_on_the_room(f'"Table 1" {_MANAGER}')
@click.option("--server", default="", metavar="HOST[:PORT]", help="As the table reaches it. Default: as last time.")
@click.option(
    "--hours", type=click.FloatRange(0, 720, min_open=True), default=24, help="How long it lasts. Default: 24."
)
@click.option("--out", type=click.Path(path_type=Path), help="Also write it to this file.")
def invite(ledger: Ledger, by: Signer | None, name: str, server: str, hours: float, out: Path | None) -> Output:
    """Make a one-time code with which a table joins the room."""
    with saving(out) if out else nullcontext() as file:
        invited = joining.invite_table(ledger, by, name, server, timedelta(hours=hours))
        expiry = on_the_clock(room_settings(ledger), invited.expires, zone=True)
        if file:
            file.write(invited.as_a_file(expiry))
    for warning in invited.warnings:
        warn(warning)
    document = asdict(invited) | {"expires": invited.expires.isoformat()}
    return Output(document, f"Enter this code at {invited.name}. It works once, until {expiry}.", invited.code)


@command(room_command, "invitation.txt")
@click.argument("invitation", metavar="CODE|FILE")
def join(ledger: Ledger, invitation: str) -> Output:
    """Join this computer's ledger to a room, by an invitation.

    Give its code, or the file that has the code. It may be refused as invitation-mistyped, invitation-used,
    invitation-expired or invitation-withdrawn.
    """
    return _enrolled(joining.join_room(ledger, invitation), sync_table(ledger))


@_on_the_room(f'"Table 1" {_ROOM} {_MANAGER}')
@db_option
def enrol(ledger: Ledger, by: Signer | None, name: str, db: str) -> Output:
    """Join this computer's ledger to a room with the owner's password, and no invitation."""
    with open_ledger(db) as table:
        return _enrolled(joining.enrol_table(ledger, by, table, name), sync_table(table))


def _enrolled(enrolled: joining.Enrolled, synced: Synced) -> Output:
    if enrolled.warning:
        warn(enrolled.warning)
    return Output(
        asdict(enrolled) | asdict(synced),
        f"{enrolled.name} is enrolled{' again' if enrolled.again else ''}. Its next hand is {enrolled.code}-1.",
        f"Entries sent: {synced.sent:,}. Received: {synced.received:,}.",
        *fault_lines(synced.problems, "yellow"),
    )


@_on_the_room(f'"Table 1" --lost {_MANAGER}')
@click.option("--lost", is_flag=True, help="It is lost or stolen: all whose PINs it held must choose new ones.")
def retire(ledger: Ledger, by: Signer | None, name: str, lost: bool) -> Output:
    """Shut a table out. Its hands stay."""
    retired = joining.retire_table(ledger, by, name, lost=lost)
    if retired.warning:
        warn(retired.warning)
    pins = f"These people must choose a new PIN at the podium before they sign again: {', '.join(retired.new_pins)}."
    return Output(asdict(retired) | {"retired": True}, f"{retired.name} is retired.", pins if retired.new_pins else "")


@_on_the_room(
    f'"Table 1" --rules house {_MANAGER}',
    reads={key: GIVEN_KEYS[key] for key in ("currency", "unit", "kind")} | {"games": list_of(read_variant)},
    by_help="The supervisor who signs, once the room has staff.",
)
@click.option("--name", help="What its screen and its hands call it.")
@click.option(
    "--game",
    "games",
    multiple=True,
    metavar='"BLINDS LIMIT GAME"',
    help='Such as "2/5 no-limit holdem". Give it again for each game of a rotation.',
)
@click.option("--rules", metavar="NAME", help="A built-in rule set, or one of the room's.")
@click.option("--seats", type=click.IntRange(2, MOST_SEATS))
@click.option("--currency", metavar="SIGN")
@click.option("--unit", metavar="AMOUNT", help="The smallest chip.")
@click.option("--kind", type=click.Choice([each.value for each in Kind]))
@click.option("--time-raked/--no-time-raked", default=None, help="Whether it pays time, and no rake.")
def set_table(ledger: Ledger, by: Signer | None, table: str, **changes: Any) -> Output:
    """Set a table's name, games, stakes and rule set. What is not given stays as it was."""
    plan = replace(plan_of(ledger, table) or TablePlan(table, (), DEFAULT_RULES), **only_given(changes))
    plan = set_up_table(ledger, by, table, plan)
    return Output(_plan_document(plan), f"{plan_in_words(plan)}.", "The table takes it up from its next hand.")


def _plan_document(plan: TablePlan | None) -> object:
    return plan and {key: value for key, value in plain(write_plan("", plan)).items() if key != "table"}


class _Monitor(click.Command):
    def make_context(self, *arguments: Any, **keywords: Any) -> click.Context:
        """A mistyped option exits with 3, for unknown. Click's usual 2 would tell a monitor that the room is down."""
        try:
            return super().make_context(*arguments, **keywords)
        except click.UsageError as error:
            say(f"RUNTWICE {Level.UNKNOWN.name}: {error.format_message()}")
            raise click.exceptions.Exit(Level.UNKNOWN) from None


@about(None, "--quiet")
@room_command.command(cls=_Monitor)
@click.option("--silent-after", type=click.IntRange(1, 10**6), default=5, metavar="MINUTES", help="Default: 5.")
@click.option("--backup-within", type=click.IntRange(1, 10**5), default=26, metavar="HOURS", help="Default: 26.")
@click.option("--quiet", is_flag=True, help="Print nothing when all is well, as cron wants.")
@_room_option
@json_option
@click.pass_context
def status(ctx: click.Context, silent_after: int, backup_within: int, quiet: bool, url: str, as_json: bool) -> None:
    """Say how the room stands, for a monitor. Exits with 0 for OK, 1 for warning, 2 for critical and 3 for unknown."""
    try:
        with _with_its_password(url, open_for_a_monitor) as ledger:
            health = room_health(ledger, timedelta(minutes=silent_after), timedelta(hours=backup_within))
    except RunTwiceError as error:
        level = Level.UNKNOWN if error.code in ("bad-address", "not-a-room", "no-driver") else Level.CRITICAL
        report(
            as_json, {"status": level.name.lower()} | write_problems(error.problems), f"RUNTWICE {level.name}: {error}"
        )
        ctx.exit(level)
    figures = {key: getattr(health, key) for key in ("tables", "silent", "unsent", "conflicts")}
    age = None if health.backup_age is None else round(health.backup_age.total_seconds())
    alerts = [each._asdict() | {"level": each.level.name.lower()} for each in health.alerts]
    words = "; ".join(f"{each.check}: {each.message}" for each in health.alerts) or f"tables in touch: {health.tables}"
    graphed = " ".join(
        [*(f"{key}={value}" for key, value in figures.items()), f"backup_age={'U' if age is None else f'{age}s'}"]
    )
    if health.level or not quiet:
        document = {"status": health.level.name.lower(), **figures, "backup_age": age, "alerts": alerts}
        report(as_json, document, f"RUNTWICE {health.level.name}: {words.replace('|', '/')} | {graphed}")
    ctx.exit(health.level)


@_on_the_room()
def tables(ledger: Ledger, as_json: bool) -> None:
    """List the tables, with the last contact, the version and the rules of each."""
    found = [(each.enrolled, each) for each in table_states(ledger) if each.enrolled]
    if as_json:
        for each, state in found:
            print_json(_table_document(each, state))
        return
    rows = (
        (
            state.shown_name,
            contact_in_words(each),
            " ".join(each.codes),
            each.version,
            state.rules,
            clock_in_words(each),
        )
        for each, state in found
    )
    print_table(["Table", "Contact", "Hand numbers", "Version", "Rules", ""], rows)
    for each, state in found:
        if each.runs_another_version:
            say(f"{state.shown_name}: {version_in_words(each)}", "yellow")


def _table_document(table: RoomTable, state: TableState) -> dict[str, object]:
    return {key: getattr(table, key) for key in ("name", "codes", "retired", "version")} | {
        "last_contact": table.last_contact and table.last_contact.isoformat(),
        "clock_ahead": round(table.clock_ahead.total_seconds()),
        "unsent": table.unsent,
        "rules": state.rules,
        "misses": [version_in_words(table)] if table.runs_another_version else [],
        "set_up": _plan_document(state.plan),
    }


@_on_the_room()
def conflicts(ledger: Ledger, as_json: bool) -> None:
    """List forks, hands changed in two places, and entries that were given no effect."""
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


@_on_the_room(f'1 count --reason "Both hands were dealt" {_MANAGER}')
@reason_option
def resolve(ledger: Ledger, by: Signer, conflict: str, decision: Literal["count", "leave-out"], reason: str) -> Output:
    """Count the waiting side of a fork as well, or leave it out. Either way it is kept."""
    counted = decision == "count"
    podium.resolve(ledger, by, conflict, reason, count=counted)
    words = "Both sides now count." if counted else "It is kept, and not counted."
    return Output({"id": conflict, "counted": counted}, words)


@command(Audience.IT_DESKS)
@click.option("--room", metavar="URL", help="Default: the room that the table was enrolled in.")
def sync_command(ledger: Ledger, room: str | None) -> Output:
    """Send this table's entries to the room, and fetch what concerns it.

    It exits with 1 unless the table is then in step. Entries that the podium has yet to check count as delivered, and
    are `unchecked` in the JSON. A room of another version is the error other-version.
    """
    synced = sync_table(ledger, room)
    erase_in_backups(ledger)  # an erasure may have come down
    if trouble := clock_trouble(ledger):
        warn(trouble)
    return Output(
        {"in_step": synced.in_step} | asdict(synced),
        f"Entries sent: {synced.sent:,}. Received: {synced.received:,}. {synced.verdict}",
        *fault_lines(synced.problems, "yellow"),
        status=DONE if synced.in_step else STOPPED,
    )
