"""A rule set as it is stored."""

from runtwice.core.money import decimal
from runtwice.core.rule_set import Offer, RuleSet, Topic
from runtwice.formats.input.fields import Document
from runtwice.formats.input.rule_file import _ANY, _extended, _settings


def stored_rules(document: Document) -> RuleSet:
    """A whole rule set as `write_rules` gave it. It inherits nothing, so it reads the same in every release."""
    return _extended(None, _settings(document))


def write_rules(rules: RuleSet) -> Document:
    rake = {"percent": str(rules.rake.percent)} | ({} if rules.rake.cap is None else {"cap": decimal(rules.rake.cap)})
    return {
        "name": rules.name,
        "title": rules.title,
        "version": rules.version,
        "source": rules.source,
        "max_runs": rules.max_runs or _ANY,
        "max_players": rules.max_players or _ANY,
        "min_pot": decimal(rules.min_pot),
        "streets": list(map(str, rules.streets)),
        "games": list(map(_write_offer, rules.games)),
        "side_pots_alone": str(rules.side_pots_alone),
        "main_follows_side": rules.main_follows_side,
        "spare_chips": str(rules.spare_chips),
        "deduct_from": str(rules.deduct_from),
        "rake": rake,
        "book": {str(topic): {"cite": rules.book[topic].cite, "text": rules.book[topic].text} for topic in Topic},
    }


def _write_offer(offer: Offer) -> Document:
    written = {
        "game": offer.game and str(offer.game),
        "limit": offer.limit and str(offer.limit),
        "time_raked": offer.time_raked,
        "blinds": list(map(decimal, offer.blinds)) or None,
        "min_big_blind": decimal(offer.min_big_blind) if offer.min_big_blind else None,
    }
    return {key: value for key, value in written.items() if value is not None}
