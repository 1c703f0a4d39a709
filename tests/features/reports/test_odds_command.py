import json

from tests.support.commands import run
from tests.support.hands import EXAMPLES, example

DRAW = {
    "board": "9s Js Kh",
    "seats": [
        {"seat": 2, "put_in": 100, "all_in": True, "cards": "Kc Ad", "name": "[bold]B"},
        {"seat": 1, "put_in": 100, "all_in": True, "cards": "7s 8s"},
        {"seat": 3, "folded": True},
    ],
}


def odds(*arguments):
    return run("odds", *arguments)


def file_of(tmp_path, *hands):
    (path := tmp_path / "hands.jsonl").write_text("\n".join(map(json.dumps, hands)))
    return path


def test_a_hand_with_no_runs_has_equities_and_nothing_won(tmp_path):
    answer = odds(file_of(tmp_path, DRAW), "--json")
    seats = json.loads(answer.stdout)["seats"]
    assert answer.exit_code == 0
    assert [(seat["seat"], seat["equity"], seat["expected"], seat["won"]) for seat in seats] == [
        (1, 0.468687, "93.74", None),
        (2, 0.531313, "106.26", None),
        (3, 0, "0.00", None),
    ]
    assert len(seats[0]["pots"][0]["outs"]["win"]) == 12


def test_a_finished_hand_shows_what_each_seat_got_beside_what_it_could_expect():
    seats = json.loads(odds(EXAMPLES / "two-pots.toml", "--json").stdout)["seats"]
    assert [(seat["expected"], seat["won"], len(seat["pots"])) for seat in seats] == [
        ("46.51", "60.00", 1),
        ("140.89", "70.00", 2),
        ("72.60", "130.00", 2),
    ]


def test_two_runs_are_exact_and_three_say_how_they_were_sampled(tmp_path):
    def last_swing(runs):
        return json.loads(odds(file_of(tmp_path, DRAW), "--json", "--runs", runs).stdout)["seats"][0]["swings"][-1]

    counts = {"deals": 893_970, "all": 188_760, "some": 460_464, "none": 244_746}
    assert last_swing(2) == {"runs": 2, **counts, "spread": "69.35", "sampled": None}
    sampled = last_swing(3)["sampled"]
    assert (sampled["seed"], sampled["share_error"]) == (2, round(1.96 * (0.25 / 200_000) ** 0.5, 6))
    assert 0 < float(sampled["spread_error"]) < 1


def test_a_person_gets_tables_with_names_as_they_are(tmp_path):
    printed = odds(file_of(tmp_path, DRAW), "--runs", 3).stdout
    for words in ("All 990 boards", "46.87%", "12 to win", "Seat 2 · [bold]B", "sampled, over 200,000 deals"):
        assert words in printed


def test_a_hand_whose_odds_cannot_be_known_does_not_stop_the_next(tmp_path):
    answer = odds(file_of(tmp_path, DRAW | {"board": "", "street": "flop"}, DRAW), "--json")
    unknown, known = map(json.loads, answer.stdout.splitlines())
    assert (answer.exit_code, unknown["errors"][0]["code"], known["boards"]) == (2, "cards-needed", 990)


def test_on_the_river_a_main_pot_has_no_side_pot_to_follow(tmp_path):
    hand = example(board="9s Js Kh 2s 4d", runs=None, agreement={"runs": 2, "yes": [2, 3], "pots": [2]})
    seats = json.loads(odds(file_of(tmp_path, hand), "--json").stdout)["seats"]
    assert [seat["expected"] for seat in seats] == ["120.00", "140.00", "0.00"]


def test_a_refused_hand_still_has_odds(tmp_path):
    answer = odds(file_of(tmp_path, DRAW | {"kind": "tournament", "runs": ["2s 4d", "Qh Qc"]}), "--json")
    assert (answer.exit_code, json.loads(answer.stdout)["seats"][0]["won"]) == (0, None)
