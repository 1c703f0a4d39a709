"""What to write in a hand file, in place of the keys that people reach for."""


def _by_key(advice: dict[str, str]) -> dict[str, str]:
    return {key: words for keys, words in advice.items() for key in keys.split()}


SEATS = 'List them as seats = [{ seat = 1, name = "A", put_in = 100, all_in = true, cards = "As Kd" }, …].'
AGREEMENT = "Write what was agreed as agreement = { runs = 2, yes = [1, 2] }."
RUNS = 'Write each run\'s own cards, as runs = ["2s 4d", "Qh Qc"].'
_WINNERS = "Name each run's winner by seat, as runs = [{ high = [[1]] }, { high = [[2]] }]."

FOR_THE_HAND = _by_key(
    {
        "flop turn river community community_cards cards": (
            f'Write the cards that were out at the all-in as board = "9s Js Kh". {RUNS}'
        ),
        "run1 run2 run_1 run_2 board1 board2 board_1 board_2 first_board second_board runouts": RUNS,
        "players player hands names": SEATS,
        "rake drop fee fees": 'Write deductions = [{ kind = "rake", amount = 5 }].',
        "jackpot bbj": 'Write deductions = [{ kind = "jackpot", amount = 1 }].',
        "pot pots pot_size total total_pot main_pot side_pot side_pots": (
            "Give each seat what it put_in, or write a pot that was counted as middle = [{ amount = 200 }]."
        ),
        "winner winners": _WINNERS,
        "yes no agreed consent twice run_it_twice times": AGREEMENT,
        "stakes small_blind big_blind sb bb": "Write blinds = [5, 10].",
        "date time when": 'Write played_at = "2026-06-01 21:30".',
    }
)
FOR_A_SEAT = _by_key(
    {
        "stack bet bets chips amount paid total wager": "Write all that this seat put in as put_in = 100.",
        "hand hole hole_cards holecards": 'Write cards = "As Kd".',
        "player": 'Write name = "A".',
        "number position": "Write seat = 1.",
        "won wins winner": _WINNERS,
        "agreed agrees yes": AGREEMENT,
    }
)
FOR_THE_AGREEMENT = _by_key(
    {
        "seats players agreed all": "List the seats that agreed as yes = [1, 2].",
        "times twice": "Write runs = 2.",
    }
)
MOVE_IT_UP = "It belongs to the hand itself. In TOML, move it above the first heading in square brackets."
