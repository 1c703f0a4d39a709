"""A rule set's settings in words, for the terminal, the editor and the placard."""

from runtwice.core.language import _, listed, sentence, times
from runtwice.core.money import spoken
from runtwice.core.rule_set import DeductFrom, Offer, RuleSet, SidePotsAlone, SpareChips, Topic


def rules_in_words(rules: RuleSet, currency: str = "") -> list[tuple[str, str]]:
    """Each rule with its citation. The words follow from the settings, so they cannot be out of date."""
    said = _settings_in_words(rules, currency)
    return [(said.get(topic) or rules.book[topic].text, rules.cite(topic)) for topic in Topic]


def _settings_in_words(rules: RuleSet, currency: str) -> dict[Topic, str]:
    side_pots = {
        SidePotsAlone.REFUSE: _("All the pots are run again, or none."),
        SidePotsAlone.FLOOR: _("A side pot is run by itself only if the floor approves."),
        SidePotsAlone.ALLOW: _("A side pot may be run by itself. The first board then decides the main pot."),
    }[rules.side_pots_alone]
    if rules.main_follows_side and rules.side_pots_alone is not SidePotsAlone.REFUSE:
        side_pots += " " + _("If the short stack loses the first board, the main pot is run again too.")
    if rules.max_runs is None:
        runs = _("It may be run as many times as the deck allows.")
    else:
        runs = _("It may be run {times} at most.").format(times=times(rules.max_runs))
    games = "; ".join(_offer_in_words(offer, currency) for offer in rules.games)
    streets = listed(street.when for street in rules.streets)
    return {
        Topic.GAMES: f"{sentence(games)}." if games else _("It is offered in no game."),
        Topic.RUNS: runs,
        Topic.PLAYERS: _("Up to {most} live hands.").format(most=rules.max_players)
        if rules.max_players
        else _("Any number of live hands."),
        Topic.POT_SIZE: _("The pots must come to {least} or more.").format(least=spoken(rules.min_pot, currency))
        if rules.min_pot
        else _("A pot of any size."),
        Topic.STREETS: _("For an all-in {streets}.").format(streets=streets) if streets else _("On no street."),
        Topic.SIDE_POTS: side_pots,
        Topic.BOARD_CHIP: _("The first board takes every odd chip.")
        if rules.spare_chips is SpareChips.FIRST
        else _("Odd chips go one to a board, from the first."),
        Topic.DEDUCTIONS: _("Deductions are shared among the pots by size.")
        if rules.deduct_from is DeductFrom.PROPORTIONAL
        else _("Deductions come off the main pot first."),
    }


def _offer_in_words(offer: Offer, currency: str) -> str:
    words = [
        "/".join(spoken(blind, currency) for blind in offer.blinds) or _("any"),
        {True: _("time-raked"), False: _("pot-raked"), None: ""}[offer.time_raked],
        offer.limit.label if offer.limit else "",
        offer.game.label if offer.game else _("flop game"),
        _("with a big blind of {least} or more").format(least=spoken(offer.min_big_blind, currency))
        if offer.min_big_blind
        else "",
    ]
    return " ".join(filter(None, words))


def rule_book(rules: RuleSet, currency: str = "") -> dict[Topic, tuple[str, str]]:
    """Each rule's citation and text. A setting that a room changed may have no text but its meaning."""
    meanings = zip(Topic, rules_in_words(rules, currency), strict=True)
    return {topic: (cite, rules.book[topic].text or meaning) for topic, (meaning, cite) in meanings}
