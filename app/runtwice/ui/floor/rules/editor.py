"""A rule set as a form, and the rule set that the answers make."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from runtwice.core.games import MOST_SEATS, Game, Limit, Street
from runtwice.core.language import _, sentence, times
from runtwice.core.money import decimal, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_book import Rule, Topic
from runtwice.core.rule_set import DeductFrom, Offer, RuleSet, SidePotsAlone, SpareChips
from runtwice.formats.input import game_names
from runtwice.formats.input.fields import Document, text
from runtwice.formats.input.rule_file import find_rules
from runtwice.services.house_rules import save_rules
from runtwice.ui.floor.rules.versions import is_built_in
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Answers, Ask, Field, Form, amount_field, heading, tick

_ANY = "any"
_BASE = "\N{SECTION SIGN} being edited"  # a name for `extends` that is no rule set's or file's
_STREETS = (Street.PREFLOP, Street.FLOP, Street.TURN)
_MOST_OFFERS = 12
_CHOSEN = ("max_runs", "max_players", "side_pots_alone", "spare_chips", "deduct_from")


def _choice(key: str, caption: str, value: object, choices: Mapping[str, str], span: int = 3) -> Field:
    return Field(key, caption, Ask.CHOICE, str(value), {str(each): choices[each] for each in choices}, span=span)


def setting_fields(base: RuleSet) -> list[Field]:
    """On a grid of six columns."""
    runs = {str(count): sentence(times(count)) for count in sorted({1, 2, 3, 4, 5, base.max_runs or 1})}
    players = {_ANY: _("Any number")} | {str(count): str(count) for count in range(2, MOST_SEATS + 1)}
    side_pots: dict[str, str] = {
        SidePotsAlone.REFUSE: _("Never"),
        SidePotsAlone.FLOOR: _("If the floor approves"),
        SidePotsAlone.ALLOW: _("Allowed"),
    }
    chips: dict[str, str] = {SpareChips.SPREAD: _("One to a board"), SpareChips.FIRST: _("All to the first board")}
    pots: dict[str, str] = {
        DeductFrom.MAIN_FIRST: _("The main pot first"),
        DeductFrom.PROPORTIONAL: _("Each pot, by size"),
    }
    percent = Field(
        "rake.percent", _("Rake to suggest, in %"), Ask.AMOUNT, f"{base.rake.percent.normalize():f}", span=3
    )
    return [
        Field("name", _("Name"), value="" if is_built_in(base) else base.name, hint=_("Your room's own"), span=6),
        _choice("max_runs", _("Run it at most"), base.max_runs or _ANY, runs | {_ANY: _("No limit")}, 2),
        _choice("max_players", _("Live hands at most"), base.max_players or _ANY, players, 2),
        replace(amount_field("min_pot", _("Smallest pot"), base.min_pot), span=2),
        *(tick(f"on {street}", sentence(street.when), street in base.streets, span=2) for street in _STREETS),
        _choice("side_pots_alone", _("A side pot by itself"), base.side_pots_alone, side_pots),
        _choice("spare_chips", _("Odd chips between boards"), base.spare_chips, chips),
        tick("main_follows_side", _("If the short stack loses, the main pot is run too"), base.main_follows_side, 6),
        percent,
        replace(amount_field("rake.cap", _("Up to"), base.rake.cap, _("No cap")), span=3),
        _choice("deduct_from", _("Deductions come off"), base.deduct_from, pots),
    ]


def game_fields(base: RuleSet, answers: Answers) -> Iterator[Field]:
    """On a grid of three columns."""
    counts = {str(count): str(count) for count in range(max(_MOST_OFFERS, len(base.games)) + 1)}
    yield _choice("offers", _("It is offered in this many kinds of game"), len(base.games), counts)
    games = {"": _("Any")} | {str(game): sentence(game.label) for game in Game}
    limits = {"": _("Any")} | {str(limit): sentence(limit.label) for limit in Limit}
    rakes = {"None": _("Either"), "True": _("By time"), "False": _("From the pot")}
    for place in range(int(answers["offers"] or len(base.games))):
        offer = base.games[place] if place < len(base.games) else Offer()
        yield heading(_("Kind {number}").format(number=place + 1))
        yield _choice(f"game {place}", _("Game"), offer.game or "", games, 1)
        yield _choice(f"limit {place}", _("Limit"), offer.limit or "", limits, 1)
        yield _choice(f"time_raked {place}", _("Raked"), offer.time_raked, rakes, 1)
        yield Field(f"blinds {place}", _("Blinds"), value="/".join(map(spoken, offer.blinds)), hint=_("Any, or 5/10"))
        yield amount_field(f"min_big_blind {place}", _("Big blind at least"), offer.min_big_blind or None, _("Any"))


def book_fields(base: RuleSet) -> Iterator[Field]:
    """On a grid of three columns."""
    for topic in Topic:
        yield Field(f"cite {topic}", sentence(topic.replace("_", " ")), value=base.book[topic].cite)
        yield Field(f"text {topic}", _("Its words"), value=base.book[topic].text, span=2)


def rules_from(base: RuleSet, answers: Answers) -> RuleSet:
    name = answers.read("name", text) or _("New rules")
    cap = {} if answers.amount("rake.cap") is None else {"cap": answers["rake.cap"]}
    settings: Document = {key: answers[key] for key in _CHOSEN} | {
        "extends": _BASE,
        "name": name,
        "min_pot": decimal(answers.amount("min_pot") or 0),
        "streets": [str(each) for each in _streets(base, answers)],
        "main_follows_side": bool(answers["main_follows_side"]),
        "rake": {"percent": answers["rake.percent"].strip() or "0"} | cap,
        "games": [_offer(answers, place) for place in range(int(answers["offers"]))],
    }
    if not is_built_in(base):
        settings |= {"source": base.source} | ({"title": base.title} if name == base.name else {})
    rules = find_rules(settings, saved_rules=lambda _name: base)
    return replace(rules, book={topic: _rule(base, rules, answers, topic) for topic in Topic})


def _streets(base: RuleSet, answers: Answers) -> tuple[Street, ...]:
    ticked = tuple(street for street in _STREETS if answers[f"on {street}"])
    return base.streets if set(ticked) == set(base.streets) & set(_STREETS) else ticked


def _offer(answers: Answers, place: int) -> Document:
    blinds = answers.read(f"blinds {place}", game_names.blinds) if answers[f"blinds {place}"].strip() else ()
    return {
        "game": answers[f"game {place}"] or None,
        "limit": answers[f"limit {place}"] or None,
        "time_raked": {"True": True, "False": False}.get(answers[f"time_raked {place}"]),
        "blinds": list(map(decimal, blinds)),
        "min_big_blind": decimal(answers.amount(f"min_big_blind {place}") or 0),
    }


def _rule(base: RuleSet, changed: RuleSet, answers: Answers, topic: Topic) -> Rule:
    """What was not retyped comes from `changed`, where a changed setting has lost its old number and words."""
    cite, words = answers.read(f"cite {topic}", text), answers.read(f"text {topic}", text)
    old, new = base.book[topic], changed.book[topic]
    return Rule(cite if cite not in (old.cite, "") else new.cite, words if words != old.text else new.text)


def save_form(session: Session, base: RuleSet, answers: Answers) -> Form:
    if not answers["name"].strip():
        raise RunTwiceError("bad-value", _("Give the rules a name of their own."), "name")
    rules = rules_from(base, answers)
    intro = _("{name} gets a new version. Hands already settled keep the rules that they were settled under.")
    return Form(
        _("Save the rules"),
        [],
        _("Save"),
        lambda _answers: save_rules(session.ledger, session.signer, rules),
        intro.format(name=rules.name),
    )
