"""A table never plays under a rule set that only a newer RunTwice understands."""

from runtwice.formats.input.rule_file import find_rules
from runtwice.services.house_rules import save_rules
from tests.support.later import save_later_rules
from tests.support.people import FLOOR
from tests.support.table_keys import DECLARED, stored


def caught_up(dealer):
    dealer.table.catch_up()
    return dealer.wait()


def test_it_stays_on_the_earlier_version_and_says_that_it_needs_an_upgrade(dealer, ledger):
    save_rules(ledger, FLOOR, find_rules({"name": "Riverside"}))
    caught_up(dealer).tap("set-up-table").fill(rules="Riverside")
    assert "Upgrade" not in dealer.reads("question")

    save_later_rules(ledger, "Riverside", "2")
    assert "Upgrade RunTwice to use the new rules. This table stays on version 1." in caught_up(dealer).reads(
        "question"
    )
    dealer.type(DECLARED + "Return")
    (record,) = stored(ledger)
    assert (record.hand.rules.name, record.hand.rules.version) == ("Riverside", "1")
    assert "Upgrade" in dealer.reads("question")


def test_the_set_up_form_does_not_offer_it(dealer, ledger):
    save_later_rules(ledger, "Lakeside")
    save_rules(ledger, FLOOR, find_rules({"name": "Riverside"}))
    box = caught_up(dealer).tap("set-up-table").form.fields["rules"]
    offered = [box.itemText(place) for place in range(box.count())]
    assert "Riverside" in offered and "Lakeside" not in offered
    assert "Upgrade" not in dealer.reads("question")


def test_a_restart_with_a_set_up_file_that_names_it_stays_on_the_earlier_version(start, ledger, tmp_path):
    (table_file := tmp_path / "table.toml").write_text('rules = "Riverside"')
    save_rules(ledger, FLOOR, find_rules({"name": "Riverside"}))
    start(table_file).window.close()
    save_later_rules(ledger, "Riverside", "2")
    for each in (table_file, None):
        dealer = start(each)
        assert dealer.form is None and "This table stays on version 1." in dealer.reads("question")
        dealer.window.close()
