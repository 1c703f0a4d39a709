"""Every rule set that the room can use, and each version of its own."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

from runtwice.books.settings import Settings
from runtwice.core.games import Game, Limit, Street
from runtwice.core.hand import Agreement, Hand, Run, Seat
from runtwice.core.language import _
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet, version_in_force, versions_waiting
from runtwice.core.settlement import check, settle
from runtwice.features.exports.printing import print_placard
from runtwice.features.hands.page import payouts, verdict
from runtwice.features.rules.actions import keep_built_in_rules, own_rule_sets, rules_are_chosen, usual_currency
from runtwice.features.rules.words import further_rules, rules_by_subject, rules_in_words, start_in_words
from runtwice.features.session import Session
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Form
from runtwice.output.notes import Note, Printout, Section
from runtwice.output.terms import dotted, edition
from runtwice.output.text import Tone


@dataclass(frozen=True, slots=True)
class RuleVersion:
    """One version of a rule set, and how it stands now."""

    rules: RuleSet
    in_force: bool = False
    waiting: bool = False

    @property
    def label(self) -> str:
        words = _("Version {number}, waiting") if self.waiting else _("Version {number}")
        return (_("Version {number}, in force") if self.in_force else words).format(number=self.rules.version)


@dataclass(frozen=True, slots=True)
class RoomRules:
    """The rule sets by name, the room's own first, and each with its latest version first."""

    versions: dict[str, list[RuleVersion]] = field(default_factory=dict)
    currency: str = ""
    chosen: bool = True


def room_rules(session: Session) -> RoomRules:
    now, found = datetime.now(UTC), {}
    for saved in own_rule_sets(session.ledger):
        in_force, waiting = version_in_force(saved, now), versions_waiting(saved, now)
        found[saved[-1].name] = [RuleVersion(rules, rules is in_force, rules in waiting) for rules in reversed(saved)]
    found |= {name: [RuleVersion(built_in(name))] for name in built_in_names()}
    return RoomRules(found, usual_currency(session.ledger), rules_are_chosen(session.ledger))


def keeping_form(session: Session) -> Form:
    words = _("Each table deals under the rule set that its set-up names. You can write your own at any time.")
    keep = partial(keep_built_in_rules, session.ledger, session.signer)
    return Form(_("Keep to the built-in rules"), [], _("Keep them"), lambda _answers: keep(), words)


def is_built_in(rules: RuleSet) -> bool:
    return rules.name in built_in_names()


def listed_name(rules: RuleSet) -> str:
    return _("{title} (built in)").format(title=rules.title) if is_built_in(rules) else rules.title


def in_sections(version: RuleVersion, earlier: RuleSet | None, room: Settings, currency: str) -> list[Section]:
    """A version as the floor view shows it, with what it changed from the earlier one."""
    rules = version.rules
    cited = list(rules_in_words(rules, currency).values())
    further = [
        Section(heading, [Note(line.about, line.words, detail=line.cite) for line in lines])
        for heading, lines in further_rules(rules, currency).items()
    ]
    return [
        Section("", _standing(version, room)),
        Section(_("Changed in this version"), _changes(rules, earlier, currency) if earlier else []),
        Section(edition(rules), [Note(facts=cited), Note(detail=rules.source)]),
        *further,
    ]


def _standing(version: RuleVersion, room: Settings) -> list[Note]:
    rules = version.rules
    notes = [Note(text=str(fault), tone=Tone.WARN) for fault in rule_faults(rules)]
    if version.waiting:
        notes.append(Note(_("Waiting"), start_in_words(rules, room), tone=Tone.WARN))
    elif version.in_force and rules.starts:
        notes.append(Note(text=start_in_words(rules, room)))
    return notes


def _changes(rules: RuleSet, earlier: RuleSet, currency: str) -> list[Note]:
    said, before = rules_by_subject(rules, currency), rules_by_subject(earlier, currency)
    changed = [_change(now, before.get(about)) for about, now in said.items() if now != before.get(about)]
    gone = (words for about, (_cite, words) in before.items() if about not in said)
    return [*changed, *(Note(text=_("No longer: {words}").format(words=words), tone=Tone.WARN) for words in gone)]


def _change(now: tuple[str, str], before: tuple[str, str] | None) -> Note:
    """A changed rule beside its earlier words, or beside its earlier citation if only that changed."""
    was = before and (before[0] if before[1] == now[1] else before[1])
    return Note(text=now[1], detail=_("Before: {words}").format(words=was) if was else now[0], tone=Tone.WARN)


def placard(ledger: Ledger, rules: RuleSet, currency: str) -> Printout:
    write = partial(print_placard, ledger, rules, currency=currency)
    return Printout(_("Print the placard"), f"placard-{rules.name}-{rules.version}", write)


def sample_hands(rules: RuleSet) -> dict[str, Hand]:
    def all_in(stakes: tuple[int, ...], winners: tuple[int, ...], street: Street = Street.FLOP) -> Hand:
        seats = tuple(Seat(number, put_in=stake * 100, all_in=True) for number, stake in enumerate(stakes, 1))
        numbers = tuple(seat.seat for seat in seats)
        runs = tuple(Run(high=((best,), *((seat,) for seat in numbers if seat != best))) for best in winners)
        agreement = Agreement(len(runs), numbers)
        return Hand(
            rules=rules, blinds=(5_00, 10_00), unit=5_00, street=street, seats=seats, runs=runs, agreement=agreement
        )

    three = all_in((40, 110, 110), (2, 3))
    omaha = replace(all_in((300, 300), (1, 2)), game=Game.OMAHA, limit=Limit.POT_LIMIT, blinds=(2_00, 5_00), unit=1_00)
    return {
        _("Two players, twice"): all_in((250, 250), (1, 2)),
        _("Three times, with odd chips"): all_in((250, 250), (1, 2, 2), Street.TURN),
        _("Three players, two pots"): three,
        _("A side pot by itself"): replace(three, agreement=Agreement(2, (2, 3), (1,), (2,))),
        _("A small pot, before the flop"): all_in((30, 30), (1, 2), Street.PREFLOP),
        _("Omaha, raked from the pot"): omaha,
        _("Omaha, raked by time"): replace(omaha, time_raked=True),
    }


def tried(rules: RuleSet, sample: str) -> list[Section]:
    """A sample hand, settled under these rules with the drop that they suggest."""
    hand = sample_hands(rules)[sample]
    hand = replace(hand, deductions=check(hand).suggested)
    result = settle(hand)
    stakes = _("all-in for {amounts} {when}").format(
        amounts=", ".join(hand.money(seat.put_in) for seat in hand.seats), when=hand.closed_on.when
    )
    return [Section("", [verdict(hand, result), Note(detail=dotted(hand.game_label, stakes))]), *payouts(hand, result)]
