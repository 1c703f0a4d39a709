"""The rules editor follows the declared settings, and leaves alone what it does not understand."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum

from runtwice.books.settings import Settings
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_settings import Amount, OneOf, Topic, YesNo, setting
from runtwice.features.rules import editor
from runtwice.formats.input.rule_file import built_in, find_rules
from runtwice.output.form import Answers, first_answers
from runtwice.ui.floor.pages.rules import RulesEditorPage
from tests.support.rooms import EVERY_SETTING


class Burn(StrEnum):
    ALWAYS = "always"
    NEVER = "never"


@dataclass(frozen=True, slots=True)
class WithMoreSettings(RuleSet):
    burn: Burn = setting(Burn.ALWAYS, OneOf(Burn, lambda burn: f"{burn} burn"), "Burn cards", Topic.STUB)
    announce: bool = setting(False, YesNo(), "The dealer announces it")
    fee: int | None = setting(None, Amount("No fee"), "Fee")


def with_more_settings(**settings):
    return WithMoreSettings(**{each.name: getattr(built_in(), each.name) for each in fields(RuleSet)}, **settings)


def all_fields(base):
    return [field for tab in editor.TABS for field in editor.tab_fields(tab, base, Settings(), Answers())]


def edited(base, **answers):
    return editor.rules_from(base, Settings(), Answers(first_answers(all_fields(base)) | answers))


def test_a_newly_declared_setting_is_on_the_page_and_reaches_the_rules(floor):
    base = with_more_settings()
    floor.go("House rules")
    floor.page.opened.emit(RulesEditorPage(floor.page.session, base))
    floor.sees("Burn cards", "The dealer announces it")
    floor.type("name", "Riverside")
    floor.choose("burn", "Never burn")
    floor.type("fee", "2.50")
    rules = editor.rules_from(base, Settings(), floor.page.answers)
    assert (rules.burn, rules.announce, rules.fee) == (Burn.NEVER, False, 250)
    assert rules.cite(Topic.STUB) == "Riverside: stub" and rules.cite(Topic.RUNS) == base.cite(Topic.RUNS)


def test_an_amount_can_be_cleared():
    base = replace(with_more_settings(fee=250), min_pot=100_00)
    rules = edited(base, fee="", min_pot=" ")
    assert (rules.fee, rules.min_pot) == (None, 0)


def test_a_changed_rake_loses_the_books_number():
    wsop = built_in("wsop-2026")
    assert (edited(wsop).rake.cite, edited(wsop, **{"rake.cap": "8"}).rake.cite) == ("WSOP 31", "")


def test_no_two_fields_share_a_key():
    keys = [each.key for each in all_fields(find_rules(EVERY_SETTING))]
    assert len(keys) == len(set(keys))


def test_a_value_beyond_those_offered_is_kept():
    base = find_rules({"name": "Riverside", "max_runs": 9, "games": [{"blinds": [1, 2], "time_raked": False}] * 13})
    assert edited(base) == base


def test_an_untouched_editor_keeps_every_setting():
    base = find_rules(EVERY_SETTING)
    assert edited(base) == base


def test_an_item_can_be_left_out_and_a_fault_still_names_its_own_field():
    base = find_rules({"name": "Riverside", "own_rules": [{"text": "One."}, {"text": "Two."}]})
    base = replace(base, own_rules=(*base.own_rules, replace(base.own_rules[0], text="")))
    answers = Answers({"own_rules 1 left out": "yes"})
    rules = edited(base, **answers)
    assert rules.own_rules == base.own_rules[1:]
    [fault] = rule_faults(rules)
    assert editor.problem_in_words(fault, all_fields(base), answers).startswith("Rule 3, Its words: ")


def test_a_tick_takes_a_word_out_of_a_list():
    base = built_in()
    assert edited(base, **{"streets preflop": ""}).streets == base.streets[1:]
