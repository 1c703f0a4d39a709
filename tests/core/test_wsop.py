"""`wsop-2026` against the book's rules, and the hands that were stored under its first version."""

import pytest

from runtwice.core.games import Street
from runtwice.core.incidents import IncidentKind
from runtwice.core.settlement import check
from runtwice.formats.input.rule_file import built_in, built_in_versions
from tests.support.hands import declared

WSOP = built_in("wsop-2026")


def before_the_flop(runs=2, **keys):
    keys = {"rules": "wsop-2026", "time_raked": True, "game": "omaha-5", "dealt_in": 8, "street": "preflop"} | keys
    return check(declared(100, 100, agreement={"runs": runs, "yes": [1, 2]}, **keys))


def test_the_rake_is_a_tenth_up_to_six():
    result = before_the_flop(game="holdem", time_raked=False, blinds=[5, 10])
    assert [each.amount for each in result.suggested] == [6_00]


def test_eight_five_card_hands_are_run_twice_with_one_burn_for_each_board():
    result = before_the_flop()
    assert result.verdict == "allowed"
    assert [each.message for each in result.warnings] == ["Burn only once for each board. (WSOP 213)"]


@pytest.mark.parametrize(
    ("keys", "needed", "stub", "bare"),
    [({"runs": 3}, 24, 12, 15), ({"dealt_in": 9}, 16, 7, 10), ({"game": "omaha-6"}, 16, 4, 10)],
)
def test_any_other_short_stub_gets_the_counts_and_rule_216(keys, needed, stub, bare):
    (reason,) = before_the_flop(**keys).reasons
    assert (reason.code, reason.cite) == ("short-stub", "WSOP 215, 216")
    assert f"takes {needed} cards, and the stub has {stub}. Without burns it takes {bare}." in reason.message
    assert "shuffle in the burns" in reason.message


def test_under_the_house_rules_the_floor_says_how_to_deal_a_short_stub():
    (reason,) = before_the_flop(rules="house").reasons
    assert reason.message.endswith("Without burns it takes 10. If the stub is short, the floor says how to deal.")


@pytest.mark.parametrize(
    ("kind", "street", "cite", "words"),
    [
        ("premature-card", "turn", "WSOP 171", "with no new burn"),
        ("extra-card", "flop", "WSOP 167", "as the next burn"),
        ("extra-card", "river", "House 20", "Deal it again"),
        ("boxed-card", "river", "WSOP 23", "the hand is void"),
        ("missed-burn", "flop", "WSOP 168", "reshuffle"),
        ("extra-burn", "turn", "WSOP 169", "as they would have"),
        ("fouled-deck", "flop", "WSOP 115, 116, 121", "voids the hand"),
        ("exposed-card", "flop", "House 17", "Shuffle the stub"),
    ],
)
def test_an_incident_has_the_books_remedy_or_else_the_houses(kind, street, cite, words):
    remedy = WSOP.remedy(IncidentKind(kind), Street(street))
    assert remedy.cite == cite and words in remedy.text


def test_the_first_version_is_kept_but_is_not_the_one_that_is_chosen():
    assert [(each.version, each.rake.cap) for each in built_in_versions("wsop-2026")] == [("1", 5_00), ("2", 6_00)]
