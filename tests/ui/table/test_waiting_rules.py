"""A table takes up a version of its rules by itself, once that version's time has come."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from runtwice.features.rules import actions as house_rules
from runtwice.formats.input.rule_file import built_in_versions, find_rules
from tests.support.people import floor_of
from tests.support.table_keys import DECLARED, stored, table_setup


class TomorrowsClock:
    @staticmethod
    def now(zone):
        return datetime.now(zone) + timedelta(days=1)


def test_a_table_takes_up_the_new_version_of_built_in_rules_between_hands(dealer, ledger):
    setup = table_setup()
    dealer.table.settings.change(replace(setup, hand=replace(setup.hand, rules=built_in_versions("wsop-2026")[0])))
    dealer.table.hands.adopt_setup()
    dealer.type("1 2 3")
    dealer.table.catch_up()
    dealer.wait().type(DECLARED.removeprefix("1 2 3 ") + "Return").type(DECLARED + "Return")
    assert [(record.hand.rules.version, record.concerns) for record in stored(ledger)] == [("1", ()), ("2", ())]


def test_it_plays_under_the_earlier_version_until_the_start(dealer, ledger, monkeypatch):
    for starts in (None, datetime.now(UTC) + timedelta(hours=1)):
        house_rules.save_rules(ledger, floor_of(ledger), find_rules({"name": "Riverside", "starts": starts}))
    dealer.table.catch_up()
    dealer.wait().tap("set-up-table").fill(rules="Riverside")
    dealer.table.catch_up()
    assert dealer.wait().table.setup.hand.rules.version == "1"

    monkeypatch.setattr(house_rules, "datetime", TomorrowsClock)
    dealer.table.catch_up()
    dealer.wait().type(DECLARED + "Return")
    assert [record.hand.rules.version for record in stored(ledger)] == ["2"]
