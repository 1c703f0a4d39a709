"""What a later release might write, made with today's code."""

from dataclasses import replace

from runtwice.books.payloads import HouseRules, Payload
from runtwice.books.statement import rules_field
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.store import chain

LATER_SETTING = {"insurance": {"percent": "5"}}


class TipPool(Payload, frozen=True):
    kind = "tip-pool"
    amount: str = "12.00"


class LaterFlag(Payload, frozen=True):
    kind, version = "flag", 2
    urgency: int = 3


def write_later(ledger, payload, hand_id=None):
    with ledger.writing() as tx:
        return chain.append(tx, payload, "Manager 1", hand_id)


def later_rules(name, version="1"):
    return replace(find_rules({"name": name, "version": version}), newer=LATER_SETTING)


def save_later_rules(ledger, name, version="1"):
    return write_later(ledger, HouseRules(rules=rules_field(later_rules(name, version))))
