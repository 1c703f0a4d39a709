"""Settings that contradict one another, or can never apply. Only what is surely wrong is named."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from runtwice.core.drop_rules import RAKE_AGAIN, DropStep, Rake, Rounding
from runtwice.core.games import Street
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.core.problems import Problem
from runtwice.core.rule_set import GameRules, Offer, Remedy, RuleSet

_Faults: TypeAlias = Iterator[tuple[str, str]]  # each key as a file has it, and why it is wrong


def rule_faults(rules: RuleSet) -> list[Problem]:
    return [Problem("bad-value", why, where) for where, why in _faults(rules)]


def _faults(rules: RuleSet) -> _Faults:
    yield from _in_every_game(rules, rules.by_game)
    for place, offer in enumerate(rules.games, 1):
        yield from _inside(f"games[{place}]", _offer(offer))
    for place, special in enumerate(rules.by_game, 1):
        yield from _inside(f"by_game[{place}]", _game_rules(rules, special, place))
    covered = [(remedy.kind, remedy.street) for remedy in rules.remedies]
    for place, remedy in enumerate(rules.remedies, 1):
        if (remedy.kind, remedy.street) in covered[: place - 1]:
            message = _('"{incident}" has a remedy already, and the dealer can follow only one.')
            yield f"remedies[{place}].kind", message.format(incident=remedy.kind.label())
        elif remedy == Remedy(remedy.kind, street=remedy.street):
            message = _("This remedy changes nothing. Give its words, its number or the floor's part.")
            yield f"remedies[{place}]", message
    for place, rule in enumerate(rules.own_rules, 1):
        if not rule.text:
            yield f"own_rules[{place}].text", _("A rule needs its words, or the placard has nothing to say.")


def _inside(outer: str, faults: _Faults) -> _Faults:
    return ((f"{outer}.{where}", why) for where, why in faults)


def _key(where: str) -> str:
    return where.partition(".")[0]


def _in_every_game(rules: RuleSet, by_game: Sequence[GameRules]) -> _Faults:
    """The faults that remain in every game. A useless setting may have a use in a game with other settings."""
    for fault in _settings(rules):
        keeping = (special for special in by_game if _key(fault[0]) not in dict(special.settings))
        if all(fault in _settings(rules.changed_by(special)) for special in keeping):
            yield fault


def _game_rules(rules: RuleSet, special: GameRules, place: int) -> _Faults:
    yield from _offer(special)
    changed, keys = rules.changed_by(special), dict(special.settings)
    undoes = any(key in keys for earlier in rules.by_game[: place - 1] for key, _value in earlier.settings)
    if changed == rules and not undoes:
        yield "settings", _("These games get no setting that differs from the room's, so this changes nothing.")
    elif "rake" in keys and changed.rake.cap and not changed.rake.is_taken:
        yield "settings.rake", _("This replaces the whole rake, so it needs a percentage or steps besides its cap.")
    own = (fault for fault in _in_every_game(changed, rules.by_game) if _key(fault[0]) in keys)
    yield from _inside("settings", own)


def _offer(offer: Offer) -> _Faults:
    if len(offer.blinds) > 2:
        yield "blinds", _("A straddle sets no stakes, so no game fits these. Give only the small and the big blind.")
    elif offer.blinds and offer.blinds[-1] < offer.min_big_blind:
        message = _("No game has both a big blind of {blind} and one of at least {least}.")
        yield "min_big_blind", message.format(blind=spoken(offer.blinds[-1]), least=spoken(offer.min_big_blind))


def _settings(rules: RuleSet) -> _Faults:
    run_again = rules.max_runs != 1 or rules.double_board_runs != 1
    if Street.RIVER in rules.streets:
        message = _(
            "A street is the last one dealt before the all-in, and after the river nothing is left to run again. "
            "For a second river, allow the turn."
        )
        yield "streets", message
    elif run_again and not rules.streets:
        yield "streets", _("With no street, no hand can be run again. If that is meant, allow only one run.")
    if rules.run_fee and not run_again:
        yield "run_fee", _("A fee for an extra run can never be taken, since only one run is allowed.")
    elif rules.run_fee == RAKE_AGAIN and not rules.rake.is_taken:
        yield "run_fee", _("The fee is the rake again, and these rules take no rake.")
    if rules.unit == 0:
        yield "unit", _("The smallest chip must be worth something. Leave it out to use the table's own.")
    yield from _inside("rake", _rake(rules.rake))
    yield from _inside("jackpot", _steps(rules.jackpot.steps))


def _rake(rake: Rake) -> _Faults:
    few = rake.short_handed
    yield from _steps(rake.steps)
    if rake.steps and rake.percent:
        yield "steps", _("Steps take the place of a percentage, so the rake can have only one of the two.")
    if rake.round is Rounding.NEAREST and not rake.percent:
        yield "round", _("Only a percentage is rounded, and this rake has none.")
    for cap in sorted({each for each in (rake.cap, rake.cap_for(2)) if each is not None and each < rake.min}):
        message = _("The least rake, {least}, is above the cap of {cap}.")
        yield "min", message.format(least=spoken(rake.min), cap=spoken(cap))
    if rake.cap is not None and (most := max((step.amount for step in rake.steps), default=0)) > rake.cap:
        message = _("The step of {amount} can never be taken, since the cap is {cap}.")
        yield "cap", message.format(amount=spoken(most), cap=spoken(rake.cap))
    if few.players == 1 or (few.cap and not few.players):
        yield "short_handed.players", _("A short-handed cap needs the number of players that it is for, 2 or more.")


def _steps(steps: Sequence[DropStep]) -> _Faults:
    for start, count in Counter(step.from_ for step in steps).items():
        if count > 1:
            yield "steps", _("Two steps start from a pot of {pot}, and only one can apply.").format(pot=spoken(start))
