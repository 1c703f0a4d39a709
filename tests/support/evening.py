"""An evening's hands, and what each thing that somebody might remember finds among them."""

from datetime import UTC, datetime, timedelta

from runtwice.features.hands.recording import record_hand
from runtwice.formats.input.hand_file import read_hand
from tests.support.hands import uncounted


def all_in_for(ledger, hand_id, each, minutes_ago, cards="Ks Kd", names=("Ann Berg", "Bo"), seats=(2, 5), **keys):
    players = zip(seats, names, [cards, "Qs Qd"], strict=True)
    hand = {
        "id": hand_id,
        "played_at": datetime.now(UTC) - timedelta(minutes=minutes_ago),
        "seats": [
            {"seat": s, "name": name, "put_in": each, "all_in": True, "cards": held} for s, name, held in players
        ],
        "board": "2c 7d 9h",
        "runs": ["3s 4d", "Jc Kh"],
        "agreement": {"runs": 2, "yes": list(seats)},
    }
    return record_hand(ledger, read_hand(hand | keys))


def play_an_evening(ledger):
    all_in_for(ledger, "it", 1250, 60, names=("María González", "Bo"))
    all_in_for(ledger, "smaller", 1150, 55, seats=(3, 5), names=("Mario Smith-Jones", "Bo"))
    all_in_for(ledger, "larger", 1500, 60)
    all_in_for(ledger, "aces", 1250, 61, cards="As Ad")
    all_in_for(ledger, "paired", 1250, 62, cards="Ks 8d")
    all_in_for(ledger, "early", 1250, 300, table="Table 2")
    all_in_for(ledger, "tiny", 20, 5, names=("Joanna Gonzales", "Bo"))
    record_hand(ledger, uncounted(id="uncounted", played_at=datetime.now(UTC) - timedelta(minutes=65)))


EVENING = {
    "kings about 2500 an hour ago": [
        "it",
        "smaller",
        "paired board-pair",
        "larger amount",
        "uncounted uncounted no-cards",
    ],
    "2300": ["smaller", "it", "aces", "paired", "early", "uncounted uncounted"],
    "gonzalez": ["it", "tiny spelling"],
    "gonzalze": ["it spelling", "tiny spelling"],
    "maria": ["it", "smaller spelling"],
    "jomes": ["smaller spelling"],
    "ann 40": [],
    "ann $40": ["tiny"],
    "seat 3": ["smaller", "uncounted"],
    "aces": ["aces", "uncounted no-cards"],
    "5 hours ago table 2": ["early"],
    "mario seat 9 kings": ["smaller seat", "it spelling seat"],
    "zzzz": [],
}
