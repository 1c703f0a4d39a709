from dataclasses import replace

import pytest

from runtwice.core.drop import suggested_rake
from runtwice.core.money import divide, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check, settle, settle_by_ruling
from runtwice.formats.input.hand_file import read_hand
from tests.support.hands import all_in, declared, dollars, example, two_pots

FLOOR = {"by": "Supervisor 1", "reason": "Agreed at the table"}
SIDE_POT_ALONE = {"runs": 2, "yes": [2, 3], "no": [1], "pots": [2]}


def won(hand):
    return dollars(settle(hand).won)


def pots(hand):
    return [(pot.amount / 100, pot.seats) for pot in check(hand).pots]


def folded(seat, put_in):
    return {"seat": seat, "put_in": put_in, "folded": True}


def error_of(action, hand):
    with pytest.raises(RunTwiceError) as raised:
        action(hand)
    return raised.value.code


@pytest.mark.parametrize(
    ("name", "paid"),
    [
        ("two-pots", {1: 60, 2: 70, 3: 130}),
        ("heads-up", {1: 5000, 2: 5000}),
        ("odd-chip", {1: 50, 2: 55}),
        ("side-pot-alone", {1: 120, 2: 70, 3: 70}),
    ],
)
def test_each_example_pays_what_it_says(name, paid):
    assert won(read_hand(example(name))) == paid


@pytest.mark.parametrize(
    ("amount", "ways", "unit", "shares"),
    [(105, 2, 5, (55, 50)), (107, 2, 5, (55, 52)), (110, 3, 5, (40, 35, 35)), (102, 2, 5, (52, 50)), (3, 2, 5, (3, 0))],
)
def test_spare_chips_go_one_each_and_change_to_the_next(amount, ways, unit, shares):
    assert divide(amount, ways, unit) == shares


def test_amounts_are_spoken_as_a_dealer_reads_them():
    assert [spoken(1250_50, "$"), spoken(-40_00, "€"), spoken(5, "CHF")] == ["$1,250.50", "-€40", "CHF 0.05"]


class TestPots:
    def test_an_uncalled_bet_goes_back(self):
        result = settle(declared(200, 500, winners=[[[1]], [[1]]]))
        assert (dollars(result.returned), dollars(result.won)) == ({2: 300}, {1: 400})
        assert [seat.net for seat in result.seats] == [200_00, -200_00]

    def test_folded_seats_pay_in_but_close_no_pot(self):
        hand = declared(seats=[*all_in(8, 100, 100), folded(4, 30)])
        assert pots(hand) == [(32, (1, 2, 3)), (206, (2, 3))]

    def test_folded_chips_above_every_live_seat_join_the_last_pot_with_a_warning(self):
        result = check(declared(seats=[*all_in(50, 50), folded(3, 80), folded(4, 80)]))
        assert [pot.amount for pot in result.pots] == [260_00]
        assert "60" in result.warnings[0].message

    def test_dead_money_makes_a_main_pot_for_a_seat_with_nothing_else_in(self):
        seats = all_in(0, 110, 110)
        seats[0]["dead"] = 10
        assert pots(declared(seats=seats)) == [(10, (1, 2, 3)), (220, (2, 3))]

    def test_counted_pots_join_the_layer_with_the_same_live_seats(self):
        middle = [{"amount": 120}, {"amount": 40, "seats": [2, 3, 4]}]
        hand = declared(seats=[*all_in(0, 50, 50), folded(4, 0)], middle=middle, winners=[[[2]], [[3]]])
        assert pots(hand) == [(120, (1, 2, 3)), (140, (2, 3))]
        assert {seat.net for seat in settle(hand).seats} == {None}

    def test_pots_that_cross_are_refused(self):
        middle = [{"amount": 30, "seats": [1, 2]}, {"amount": 20, "seats": [2, 3]}]
        assert error_of(check, declared(0, 0, 0, middle=middle)) == "pots-not-nested"

    def test_an_uncontested_pot_is_not_divided(self):
        hand = declared(seats=[*all_in(40, 110), folded(3, 65)], winners=[[[1]], [[1]]])
        assert [(award.run, award.seat, award.amount) for award in settle(hand).pots[1].awards] == [(1, 2, 50_00)]


class TestDeductions:
    def deducted(self, *deductions, amounts=(40, 110, 110), **keys):
        return [pot.deducted / 100 for pot in check(declared(*amounts, deductions=list(deductions), **keys)).pots]

    def test_the_main_pot_is_emptied_first(self):
        assert self.deducted({"amount": 125}) == [120, 5]

    def test_a_named_pot_pays_its_own(self):
        assert self.deducted({"amount": 20, "pot": 2, "kind": "time"}, {"amount": 5}) == [5, 20]

    def test_in_proportion_side_pots_round_down_and_the_main_pot_pays_the_rest(self):
        assert self.deducted({"amount": 20}, unit=5, rules={"deduct_from": "proportional"}) == [10, 10]

    def test_in_proportion_the_main_pot_passes_on_what_it_cannot_pay(self):
        rules = {"deduct_from": "proportional"}
        assert self.deducted({"amount": 24}, amounts=(1, 101, 101), unit=25, rules=rules) == [3, 21]

    def test_rake_that_was_dropped_is_not_taken_again(self):
        assert self.deducted({"amount": 5, "taken": True}, middle=[{"amount": 20}]) == [0, 0]

    def test_over_a_tenth_of_a_main_pot_is_a_warning(self):
        warned = [bool(check(declared(40, 110, 110, deductions=[{"amount": n}])).warnings) for n in (12, 13)]
        assert warned == [False, True]

    @pytest.mark.parametrize("deduction", [{"amount": 261}, {"amount": 121, "pot": 1}])
    def test_more_than_there_is_is_refused(self, deduction):
        assert error_of(check, declared(40, 110, 110, deductions=[deduction])) == "deduction-too-large"

    def test_the_suggested_rake_runs_through_the_pots_up_to_one_cap(self):
        hand = declared(seats=[*all_in(8, 100, 100), folded(4, 30)], rules="wsop-2026")
        assert [(each.pot, each.amount) for each in suggested_rake(hand, check(hand).pots)] == [(1, 3_00), (2, 3_00)]
        assert suggested_rake(replace(hand, time_raked=True), check(hand).pots) == ()


class TestOddChips:
    def pot_of_105(self, winners, **keys):
        return declared(seats=[*all_in(50, 50), folded(3, 5)], unit=5, winners=winners, **keys)

    def test_the_extra_chip_goes_to_the_first_board(self):
        assert won(self.pot_of_105([[[2]], [[1]]])) == {2: 55, 1: 50}

    def test_a_room_may_give_the_first_board_every_spare_chip(self):
        winners = [[[1]], [[2]], [[2]]]
        assert won(declared(50, 50, unit=20, winners=winners)) == {1: 40, 2: 60}
        assert won(declared(50, 50, unit=20, winners=winners, rules={"spare_chips": "first"})) == {1: 60, 2: 40}

    @pytest.mark.parametrize(("button", "paid"), [(1, {1: 50, 2: 55}), (2, {1: 55, 2: 50}), (10, {1: 55, 2: 50})])
    def test_a_tie_rounds_for_itself_clockwise_from_the_button(self, button, paid):
        assert won(self.pot_of_105([[[1, 2]], [[1, 2]]], button=button)) == paid

    @pytest.mark.parametrize(("tie_chips", "paid"), [("each-board", {1: 60, 2: 50}), ("take-turns", {1: 55, 2: 55})])
    def test_a_room_may_let_ties_take_turns(self, tie_chips, paid):
        hand = declared(55, 55, unit=5, button=2, winners=[[[1, 2]], [[1, 2]]], rules={"tie_chips": tie_chips})
        assert won(hand) == paid

    def test_turns_start_again_in_each_pot(self):
        winners = [[[1, 2], [3]], [[3], [1], [2]]]
        hand = declared(35, 35, 10, unit=5, button=3, winners=winners, rules={"tie_chips": "take-turns"})
        assert won(hand) == {1: 10 + 15 + 25, 2: 5 + 10, 3: 15}

    def test_the_button_is_needed_only_for_an_odd_chip(self):
        assert won(self.pot_of_105([[[1]], [[1, 2]]])) == {1: 80, 2: 25}
        assert error_of(settle, self.pot_of_105([[[1, 2]], [[1]]])) == "button-needed"

    def test_between_high_and_low_it_goes_high(self):
        assert won(self.pot_of_105([{"high": [[2]], "low": [[1]]}], game="omaha-hilo")) == {2: 55, 1: 50}

    def test_the_same_seats_both_ways_split_once(self):
        both = {"high": [[1, 2]], "low": [[1, 2]]}
        assert won(declared(33, 33, game="omaha-hilo", winners=[both])) == {1: 33, 2: 33}


class TestShowdown:
    def test_a_low_outside_a_side_pot_does_not_split_it(self):
        hand = declared(40, 110, 110, game="omaha-hilo", winners=[{"high": [[2]], "low": [[1]]}])
        assert won(hand) == {1: 60, 2: 200}

    def test_a_mucked_hand_wins_nothing_and_a_lone_hand_needs_no_cards(self):
        seats = all_in(50, 50)
        seats[0]["mucked"] = True
        assert won(declared(seats=seats, winners=[[], []])) == {2: 100}

    def test_the_declared_order_decides_where_everyone_in_a_pot_mucked(self):
        seats = [seat | {"mucked": seat["seat"] > 1} for seat in all_in(40, 110, 110)]
        assert won(declared(seats=seats, winners=[[[1], [3]]])) == {1: 120, 3: 140}

    def test_a_double_board_needs_no_all_in_and_no_agreement(self):
        seats = [
            {"seat": 1, "put_in": 25, "cards": "As Ad"},
            {"seat": 2, "put_in": 25, "cards": "Kc Kd"},
            folded(3, 25),
        ]
        hand = read_hand({"double_board": True, "runs": ["Ah 7d 2c 9s 3h", "Ks 8d 4c Jh 5s"], "seats": seats})
        assert won(hand) == {1: 38, 2: 37}

    def test_both_boards_of_a_double_board_cover_every_pot_whatever_was_agreed(self):
        keys = {"double_board": True, "street": None, "floor": {"by": "Supervisor 1"}}
        agreement = {"yes": [1, 2, 3], "pots": [2]}
        hand = declared(40, 110, 110, winners=[[[1], [2]], [[3]]], agreement=agreement, **keys)
        assert won(hand) == {1: 60, 2: 70, 3: 130}

    @pytest.mark.parametrize("high", [[[1]], [[1], [2]], [[1], [2], [3]]])
    def test_a_declared_order_may_stop_early_beside_cards(self, high):
        assert won(two_pots(runs=[{"cards": "2s 4d", "high": high}, "Qh Qc"])) == {1: 60, 2: 70, 3: 130}

    @pytest.mark.parametrize("high", [[[2]], [[1, 2]], [[1], [3]], [[1], [3], [2]]])
    def test_cards_speak_against_a_declared_order(self, high):
        assert error_of(check, two_pots(runs=[{"cards": "2s 4d", "high": high}, "Qh Qc"])) == "ranking-conflict"

    def test_cards_speak_against_a_declared_low(self):
        seats = [
            seat | {"cards": cards} for seat, cards in zip(all_in(9, 9), ["Ac 2c Kd Kh", "Ad 3d Qs Jh"], strict=True)
        ]
        keys = {"game": "omaha-hilo", "board": "4h 6s 8c Ks 9d", "seats": seats}
        assert won(read_hand(keys | {"runs": [{"low": [[1], [2]]}]})) == {1: 18}
        for low in ([], [[2], [1]], [[1]]):
            assert error_of(check, read_hand(keys | {"runs": [{"low": low}]})) == "ranking-conflict"

    @pytest.mark.parametrize(
        ("hand", "code"),
        [
            (declared(40, 110, 110, winners=[[[1]], [[3]]]), "winner-needed"),
            (declared(50, 50, game="omaha-hilo", winners=[[[1]]]), "winner-needed"),
            (declared(50, 50, winners=[[[1]]], agreement={"runs": 2, "yes": [1, 2]}), "run-count"),
            (declared(seats=[*all_in(100), {"seat": 2, "put_in": 40}], winners=[[[1]]]), "unmatched-bet"),
        ],
    )
    def test_some_faults_arise_only_in_paying(self, hand, code):
        assert check(hand).payable
        assert error_of(settle, hand) == code


class TestSidePotAlone:
    def hand(self, rules, *winners, **keys):
        return declared(40, 110, 110, rules=rules, blinds=[5, 10], agreement=SIDE_POT_ALONE, winners=winners, **keys)

    def test_under_rule_45_the_first_board_decides_the_main_pot(self):
        assert won(self.hand("pokerstars-live", [[2]], [[3]])) == {2: 190, 3: 70}

    def test_at_the_wsop_the_main_pot_follows_when_the_short_stack_loses(self):
        result = settle(self.hand("wsop-2026", [[2]], [[1], [3]], floor=FLOOR))
        assert dollars(result.won) == {2: 130, 3: 130}
        assert "If the short stack (seat 1) loses, the main pot is run twice too." in result.question

    def test_a_short_stack_who_wins_even_the_low_keeps_it_to_one_board(self):
        first, second = {"high": [[2]], "low": [[1]]}, {"high": [[3]], "low": []}
        hand = self.hand("wsop-2026", first, second, floor=FLOOR, game="omaha-hilo", time_raked=True)
        assert won(hand) == {1: 60, 2: 130, 3: 70}


class TestTheFloor:
    def test_a_refused_hand_gets_its_pots_and_no_awards(self):
        result = settle(two_pots(kind="tournament"))
        assert (result.paid, result.won, len(result.pots)) == (False, {}, 2)

    def test_an_override_pays_and_keeps_the_verdict(self):
        result = settle(two_pots(check_down=True, floor=FLOOR))
        assert (result.verdict, dollars(result.won)) == ("refused", {1: 60, 2: 70, 3: 130})

    def test_an_override_cannot_stand_in_for_an_answer(self):
        assert not settle(two_pots(agreement={"runs": 2, "yes": [2, 3]}, floor=FLOOR)).paid

    @pytest.mark.parametrize("runs", [["2s 4d", "Qh Qc"], ["2s 4d", "Qh"], ["2s 4d"]])
    def test_the_first_board_alone_pays_however_far_the_second_got(self, runs):
        hand = two_pots(agreement={"runs": 2, "yes": [2, 3]}, runs=runs, floor=FLOOR | {"first_board": True})
        assert won(hand) == {1: 120, 2: 140}

    def test_named_awards_must_use_up_the_pots_exactly(self):
        assert dollars(settle_by_ruling(two_pots(), {1: 100_00, 3: 160_00}).won) == {1: 100, 3: 160}
        assert error_of(lambda hand: settle_by_ruling(hand, {1: 259_99}), two_pots()) == "unbalanced"
        assert error_of(lambda hand: settle_by_ruling(hand, {9: 260_00}), two_pots()) == "bad-value"
        assert error_of(lambda hand: settle_by_ruling(hand, {1: 261_00, 2: -1_00}), two_pots()) == "bad-value"
