import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check
from tests.support.hands import example, two_pots


def first_seat(**changes):
    first, *others = example()["seats"]
    return {"seats": [first | changes, *others]}


@pytest.mark.parametrize(
    ("changes", "code", "where"),
    [
        (first_seat(cards="7s Kc"), "duplicate-card", "seats[2].cards"),
        ({"runs": ["2s 4d", "2s Qc"]}, "duplicate-card", "runs[2]"),
        ({"game": "short-deck"}, "bad-card", "runs[1]"),
        (first_seat(cards="7s 8s 6s"), "card-count", "seats[1].cards"),
        ({"board": "9s Js"}, "card-count", "board"),
        ({"runs": ["2s 4d 5d", "Qh Qc"]}, "card-count", "runs[1]"),
        ({"street": "turn"}, "bad-value", "street"),
        ({"double_board": True}, "bad-value", "double_board"),
        (first_seat(seat=2), "bad-value", "seats"),
        (first_seat(folded=True, mucked=True), "bad-value", "seats[1]"),
        ({"seats": example()["seats"][:1]}, "bad-value", "seats"),
        ({"dealt_in": 2}, "bad-value", "dealt_in"),
        ({"unit": 0}, "bad-value", "unit"),
        ({"blinds": [10, 5]}, "bad-value", "blinds"),
        ({"middle": [{"amount": 1}, {"amount": 2}]}, "bad-value", "middle"),
        ({"middle": [{"amount": 1, "seats": [1, 9]}]}, "bad-value", "middle[1].seats"),
        ({"deductions": [{"amount": 5, "taken": True}]}, "bad-value", "deductions[1].taken"),
        ({"deductions": [{"amount": 5, "pot": 3}]}, "bad-value", "deductions[1].pot"),
        ({"agreement": {"yes": [1, 2, 3], "no": [3]}}, "bad-value", "agreement"),
        ({"agreement": {"yes": [1, 2, 9]}}, "bad-value", "agreement"),
        ({"agreement": {"pots": [3]}}, "bad-value", "agreement.pots"),
        ({"runs": [{"high": [[1], [1]]}]}, "bad-value", "runs[1].high"),
        ({"runs": [{"high": [[1]], "low": [[2]]}]}, "bad-value", "runs[1].low"),
    ],
)
def test_a_hand_that_cannot_have_happened_is_refused_by_field(changes, code, where):
    with pytest.raises(RunTwiceError) as raised:
        check(two_pots(**changes))
    assert (raised.value.code, raised.value.problems[0].where) == (code, where)
