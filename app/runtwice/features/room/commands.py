"""`room`, the commands under it, and `sync`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from runtwice.books.settings import TablePlan, write_plan
from runtwice.books.staff import Signer
from runtwice.core.games import MOST_SEATS, Kind
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.recording import clock_trouble
from runtwice.features.ledger_commands import by_option, reason_option, signed
from runtwice.features.options import db_option, json_option
from runtwice.features.room import joining, podium
from runtwice.features.room.joining import remembered_room
from runtwice.features.room.podium import Level, clock_in_words, contact_in_words, room_health, version_in_words
from runtwice.features.room.sync import Synced, sync_table
from runtwice.features.room.tables import plan_of, set_up_table, table_states
from runtwice.features.room.words import plan_in_words
from runtwice.features.staff.access import has_staff
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input import fields
from runtwice.formats.input.fields import list_of
from runtwice.formats.input.hand_file import HAND_KEYS
from runtwice.formats.input.rule_file import DEFAULT_RULES
from runtwice.formats.input.table_file import read_variant
from runtwice.formats.stored.result import write_problems
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.address import WrongPassword
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import DONE, STOPPED, print_json, print_table, report, say, warn
from runtwice.output.terms import on_the_clock
from runtwice.saving import saving

_manager = click.option("--by", metavar="NAME", help="The manager who signs, once the room has staff.")


def _room(_ctx: click.Context, _option: click.Parameter, given: str | None) -> str:
    if not (url := given or remembered_room()):
        raise click.MissingParameter(param_hint="'--room'", param_type="option")
    return url


room_option = click.option(
    "--room",
    "url",
    envvar="RUNTWICE_ROOM",
    metavar="URL",
    callback=_room,
    help="The room, as its owner. Default: $RUNTWICE_ROOM, else the podium's. Password: asked for, or $PGPASSWORD.",
)


def opened(url: str, how: Callable[[str], Ledger] = joining.open_room) -> Ledger:
    try:
        return how(url)
    except WrongPassword:
        address = joining.address_of_room(url)
        if "password" in address.options or not sys.stdin.isatty():
            raise
    password = click.prompt(f"Password of {address.options.get('user', 'the owner')}", hide_input=True, err=True)
    return how(address.but(password=password).url)


@click.group()
def room_command() -> None:
    """Set up a room on PostgreSQL, invite its tables, watch it, and resolve its conflicts."""


@room_command.command()
@room_option
@json_option
def setup(url: str, as_json: bool) -> None:
    """Make the room's database and its schema. Running it again changes nothing."""
    with opened(url, joining.set_up_room) as ledger:
        staffed, (listen, hba) = has_staff(ledger), joining.server_lines(ledger)
    report(
        as_json,
        {"room": ledger.location, "postgresql_conf": listen, "pg_hba_conf": hba},
        f"The room is ready at {ledger.location}.",
        "To let the tables in, the server needs these lines, and then a restart.",
        *(["In postgresql.conf:", listen] if listen else []),
        "In pg_hba.conf, with the tables' network in place of samenet if it is not the server's:",
        hba,
        "" if staffed else "Then open the podium, and make the first manager there: runtwice podium",
    )


@room_command.command()
@click.argument("name")
@click.option("--server", default="", metavar="HOST[:PORT]", help="As the table reaches it. Default: as last time.")
@click.option(
    "--hours", type=click.FloatRange(0, 720, min_open=True), default=24, help="How long it lasts. Default: 24."
)
@click.option("--out", type=click.Path(path_type=Path), help="Also write it to this file.")
@room_option
@_manager
@json_option
def invite(name: str, server: str, hours: float, out: Path | None, url: str, by: str | None, as_json: bool) -> None:
    """Make a one-time code with which a table joins the room."""
    with opened(url) as ledger, saving(out) if out else nullcontext() as file:
        invited = joining.invite_table(ledger, _signer(ledger, by), name, server, timedelta(hours=hours))
        expiry = on_the_clock(room_settings(ledger), invited.expires, zone=True)
        if file:
            file.write(invited.as_a_file(expiry))
    document = asdict(invited) | {"expires": invited.expires.isoformat()}
    report(as_json, document, f"Enter this code at {invited.name}. It works once, until {expiry}.", invited.code)
    for warning in invited.warnings:
        warn(warning)


@room_command.command()
@click.argument("invitation", metavar="CODE|FILE")
@db_option
@json_option
def join(invitation: str, db: str, as_json: bool) -> None:
    """Join this computer's ledger to a room, by an invitation."""
    with open_ledger(db) as table:
        _report_enrolment(joining.join_room(table, invitation), sync_table(table), as_json)


@room_command.command()
@click.argument("name")
@room_option
@_manager
@db_option
@json_option
def enrol(name: str, url: str, by: str | None, db: str, as_json: bool) -> None:
    """Join this computer's ledger to a room with the owner's password, and no invitation."""
    with opened(url) as ledger, open_ledger(db) as table:
        _report_enrolment(joining.enrol_table(ledger, _signer(ledger, by), table, name), sync_table(table), as_json)


def _report_enrolment(enrolled: joining.Enrolled, synced: Synced, as_json: bool) -> None:
    if enrolled.warning:
        warn(enrolled.warning)
    if as_json:
        print_json(asdict(enrolled) | asdict(synced))
        return
    say(f"{enrolled.name} is enrolled{' again' if enrolled.again else ''}. Its next hand is {enrolled.code}-1.")
    say(f"Entries sent: {synced.sent:,}. Received: {synced.received:,}.")
    for problem in synced.problems:
        say(f"{problem} [{problem.code}]", "yellow")


@room_command.command()
@click.argument("name")
@click.option("--lost", is_flag=True, help="It is lost or stolen: all whose PINs it held must choose new ones.")
@room_option
@_manager
@json_option
def retire(name: str, lost: bool, url: str, by: str | None, as_json: bool) -> None:
    """Shut a table out. Its hands stay."""
    with opened(url) as ledger:
        retired = joining.retire_table(ledger, _signer(ledger, by), name, lost=lost)
    who = ", ".join(retired.new_pins)
    pins = who and f"These people must choose a new PIN at the podium before they sign again: {who}."
    report(as_json, asdict(retired) | {"retired": True}, f"{retired.name} is retired.", pins)
    if retired.warning:
        warn(retired.warning)


@room_command.command("set-table")
@click.argument("table")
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
@room_option
@click.option("--by", metavar="NAME", help="The supervisor who signs, once the room has staff.")
@json_option
def set_table(table: str, games: tuple[str, ...], url: str, by: str | None, as_json: bool, **given: Any) -> None:
    """Set a table's name, games, stakes and rule set. What is not given stays as it was."""
    readers = {key: HAND_KEYS[key] for key in ("currency", "unit", "kind")} | {"games": list_of(read_variant)}
    given = {key: value for key, value in (given | {"games": list(games) or None}).items() if value is not None}
    given |= fields.table(readers)({key: given[key] for key in readers if key in given})
    with opened(url) as ledger:
        plan = replace(plan_of(ledger, table) or TablePlan(table, (), DEFAULT_RULES), **given)
        plan = set_up_table(ledger, _signer(ledger, by), table, plan)
    report(as_json, _plan_document(plan), f"{plan_in_words(plan)}.", "The table takes it up from its next hand.")


def _plan_document(plan: TablePlan | None) -> object:
    return plan and {key: value for key, value in plain(write_plan("", plan)).items() if key != "table"}


class _Monitor(click.Command):
    def make_context(self, *arguments: Any, **keywords: Any) -> click.Context:
        """To a monitor, the usual 2 would mean that the room is down."""
        try:
            return super().make_context(*arguments, **keywords)
        except click.UsageError as error:
            say(f"RUNTWICE {Level.UNKNOWN.name}: {error.format_message()}")
            raise click.exceptions.Exit(Level.UNKNOWN) from None


@room_command.command(cls=_Monitor)
@click.option("--silent-after", type=click.IntRange(1, 10**6), default=5, metavar="MINUTES", help="Default: 5.")
@click.option("--backup-within", type=click.IntRange(1, 10**5), default=26, metavar="HOURS", help="Default: 26.")
@click.option("--quiet", is_flag=True, help="Print nothing when all is well, as cron wants.")
@room_option
@json_option
@click.pass_context
def status(ctx: click.Context, silent_after: int, backup_within: int, quiet: bool, url: str, as_json: bool) -> None:
    """Say how the room stands, for a monitor. Exits with 0 for OK, 1 for warning, 2 for critical and 3 for unknown."""
    try:
        with opened(url) as ledger:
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


@room_command.command()
@room_option
@json_option
def tables(url: str, as_json: bool) -> None:
    """List the tables, with the last contact, the version and the rules of each."""
    with opened(url) as ledger:
        found = [(each.enrolled, each) for each in table_states(ledger) if each.enrolled]
    if not as_json:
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
        return
    for each, state in found:
        line: dict[str, object] = {
            "name": each.name,
            "codes": each.codes,
            "retired": each.retired,
            "version": each.version,
        }
        line |= {"last_contact": each.last_contact and each.last_contact.isoformat()}
        line |= {"clock_ahead": round(each.clock_ahead.total_seconds()), "unsent": each.unsent}
        misses = [version_in_words(each)] if each.runs_another_version else []
        print_json(line | {"rules": state.rules, "misses": misses, "set_up": _plan_document(state.plan)})


@room_command.command()
@room_option
@json_option
def conflicts(url: str, as_json: bool) -> None:
    """List forks, hands changed in two places, and entries that were given no effect."""
    with opened(url) as ledger:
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


@room_command.command()
@click.argument("conflict")
@click.argument("decision", type=click.Choice(["count", "leave-out"], case_sensitive=False))
@room_option
@by_option
@reason_option
@json_option
def resolve(conflict: str, decision: str, url: str, by: str, reason: str, as_json: bool) -> None:
    """Count the waiting side of a fork as well, or leave it out. Either way it is kept."""
    counted = decision == "count"
    with opened(url) as ledger:
        podium.resolve(ledger, signed(ledger, by), conflict, reason, count=counted)
    words = "Both sides now count." if counted else "It is kept, and not counted."
    report(as_json, {"id": conflict, "counted": counted}, words)


def _signer(ledger: Ledger, by: str | None) -> Signer | None:
    return signed(ledger, by) if by else None


@click.command()
@click.option("--room", metavar="URL", help="Default: the room that the table was enrolled in.")
@db_option
@json_option
@click.pass_context
def sync_command(ctx: click.Context, room: str | None, db: str, as_json: bool) -> None:
    """Send this table's entries to the room, and fetch what concerns it."""
    with open_ledger(db) as ledger:
        synced = sync_table(ledger, room)
        if trouble := clock_trouble(ledger):
            warn(trouble)
    if as_json:
        print_json({"in_step": synced.in_step} | asdict(synced))
    else:
        say(f"Entries sent: {synced.sent:,}. Received: {synced.received:,}. {synced.verdict}")
        for problem in synced.problems:
            say(f"{problem} [{problem.code}]", "yellow")
    ctx.exit(DONE if synced.in_step else STOPPED)
