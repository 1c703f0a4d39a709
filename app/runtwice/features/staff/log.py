"""The log of the room's own affairs, with each change of the settings or the rules in words."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, get_args

from runtwice.books.entry import Entry, base_of
from runtwice.books.payloads import (
    HandAlias,
    HouseRules,
    OfficePayload,
    Payload,
    SampleMark,
    SettingsChange,
    SignIn,
    WrongPin,
)
from runtwice.books.settings import DEADLINES, Settings, stored_settings
from runtwice.core.language import _, ngettext
from runtwice.core.money import spoken
from runtwice.core.rule_set import RuleSet
from runtwice.features.rules.words import rules_by_subject
from runtwice.features.staff.settings import deadline_in_words
from runtwice.ledger.store import calendars, chain, stations
from runtwice.ledger.store.database import Ledger, Transaction

EVERYTHING = frozenset(get_args(OfficePayload)) - {SampleMark, HandAlias}
# There are so many sign-ins that they would bury the rest.
CHANGES, SIGN_INS = EVERYTHING - {SignIn}, frozenset({SignIn, WrongPin})


class Logged(NamedTuple):
    """A line of the log."""

    entry: Entry
    changes: list[str]  # old beside new, for the settings or a rule set


def read_log(ledger: Ledger, kinds: Collection[type[Payload]] = EVERYTHING, most: int | None = None) -> list[Logged]:
    """The room's entries of these kinds, newest first."""
    with ledger.reading() as tx:
        found, earlier, zone = chain.latest_room_entries(tx, kinds, most), _earlier(tx), calendars.own_zone(tx)
    newest_first = sorted(found, key=lambda each: each.time, reverse=True)
    return [Logged(entry, _changes(entry, earlier.get(entry.id, []), zone)) for entry in newest_first]


def _earlier(tx: Transaction) -> dict[str, list[Entry]]:
    """For each saving of settings or rules, those before it. A table's own never counted in its room."""
    is_the_rooms, earlier = stations.speaks_for_the_room(tx), {}
    so_far: dict[tuple[str, ...], list[Entry]] = {}
    for entry in chain.room_entries(tx, SettingsChange, HouseRules):
        name = entry.payload.rule_set.name.casefold() if isinstance(entry.payload, HouseRules) else ""
        subject = entry.kind, name, "" if is_the_rooms(entry.station) else base_of(entry.station)
        earlier[entry.id] = so_far.get(subject, [])
        so_far[subject] = [*earlier[entry.id], entry]
    return earlier


def setting_names() -> dict[str, str]:
    return {
        "room": _("The room's name"),
        "time_zone": _("Time zone"),
        "day_starts": _("The gaming day starts at"),
        "shifts": _("Shifts"),
        "second_over": _("A second person signs over"),
        "independent_review": _("Nobody reviews or hears their own ruling"),
        "dispute_threshold": _("Report a dispute of at least"),
        "acknowledge_within": _("Acknowledge a complaint within"),
        "report_within": _("Report a dispute within"),
        "decide_within": _("Decide a dispute within"),
        "appeal_to": _("Where a patron may go next"),
        "video_days": _("Video is kept for"),
        "lock_after": _("Lock when idle for"),
        "check_page": _("Address of the page that checks paper"),
    }


def settings_in_words(settings: Settings) -> dict[str, str]:
    """Each setting's value in words, under the keys of `setting_names`."""
    return {
        "room": settings.room or _("none"),
        "time_zone": settings.time_zone,
        "day_starts": f"{settings.day_starts:%H:%M}",
        "shifts": ", ".join(f"{name} {starts:%H:%M}" for name, starts in settings.shifts) or _("the whole day"),
        "second_over": _("off") if settings.second_over is None else spoken(settings.second_over),
        "independent_review": _("on") if settings.independent_review else _("off"),
        "dispute_threshold": spoken(settings.dispute_threshold),
        **{key: deadline_in_words(getattr(settings, key)) or _("no deadline") for key in DEADLINES},
        "appeal_to": settings.appeal_to or _("not said"),
        "video_days": ngettext("{days} day", "{days} days", settings.video_days).format(days=settings.video_days),
        "lock_after": _("{seconds} seconds").format(seconds=settings.lock_after),
        "check_page": settings.check_page or _("none"),
    }


def settings_changed(old: Settings, new: Settings) -> list[str]:
    was, now = settings_in_words(old), settings_in_words(new)
    changed = (key for key in setting_names() if getattr(old, key) != getattr(new, key))
    return [f"{setting_names()[key]}: {was[key]} → {now[key]}." for key in changed] or [_("Nothing changed.")]


def _rules_changed(old: RuleSet, new: RuleSet) -> list[str]:
    was, now = rules_by_subject(old, ""), rules_by_subject(new, "")
    lines = []
    for subject in now | was:
        if subject not in now:
            lines.append(_("No longer: {words}").format(words=was[subject][1]))
        elif subject not in was:
            lines.append(_("New: {words}").format(words=now[subject][1]))
        elif was[subject] != now[subject]:
            (old_cite, old_words), (new_cite, new_words) = was[subject], now[subject]
            lines.append(f"{old_words} → {new_words}" if old_words != new_words else f"{old_cite} → {new_cite}.")
    return lines


def _changes(entry: Entry, earlier: Sequence[Entry], own_zone: str) -> list[str]:
    """A line for each change that an entry of the log made to those of its kind before it."""
    match entry.payload, earlier[-1].payload if earlier else None:
        case SettingsChange() as new, _:
            before = [each.payload for each in earlier if isinstance(each.payload, SettingsChange)]
            return settings_changed(stored_settings(before, own_zone), stored_settings([*before, new], own_zone))
        case HouseRules() as new_rules, HouseRules() as old_rules:
            return _rules_changed(old_rules.rule_set, new_rules.rule_set)
    return []
