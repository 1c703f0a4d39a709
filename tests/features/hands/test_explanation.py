from runtwice.core.settlement import settle
from runtwice.features.hands.explanation import arithmetic, grounds, headline
from runtwice.features.rules.words import rules_in_words
from runtwice.formats.input.hand_file import read_hand
from runtwice.formats.input.rule_file import find_rules
from tests.support.hands import EXAMPLES, example, two_pots


def test_every_odd_chip_is_told_with_its_rule():
    hand = read_hand(example("odd-chip", button=1, runs=[{"high": [[1, 2]]}, {"high": [[1]]}]))
    assert list(arithmetic(hand, settle(hand))) == [
        "The pot is $105, for seats 1 and 2.",
        "$105 is split between the boards: $55 to board 1 and $50 to board 2. Odd chips: $5 to board 1. (WSOP 217)",
        "On board 1, $55 is split in a tie: $30 to seat 2 and $25 to seat 1. Odd chips: $5 to seat 2. (WSOP 153)",
        "Seat 2 wins $30 on board 1.",
        "Seat 1 wins $25 on board 1.",
        "Seat 1 wins $50 on board 2.",
    ]


def test_a_side_pot_alone_is_told_as_such():
    hand = read_hand(example("side-pot-alone"))
    result = settle(hand)
    assert headline(hand, result) == "Run the side pot twice"
    assert "PokerStars Live 45" in next(grounds(hand, result))
    assert list(arithmetic(hand, result))[-2:] == [
        "It is decided on the first board alone.",
        "Seat 1 wins $120 on board 1: jack-high flush.",
    ]


def test_an_override_is_told_after_the_reason_that_it_overrode():
    hand = two_pots(check_down=True, floor={"by": "Supervisor 1", "reason": "Table talk"})
    assert list(grounds(hand, settle(hand))) == [
        "You can't agree to stop betting and then run it again. (WSOP 212)",
        "Supervisor 1 overrode the verdict. Reason: Table talk",
    ]


def test_a_rooms_rules_are_told_from_its_settings():
    told = rules_in_words(find_rules("riverside-rules.toml", EXAMPLES), "$").values()
    assert ("Riverside 12", "Two boards at most. It may be run twice at most.") in told
    assert ("Riverside: pot size", "The pots must come to $200 or more.") in told
