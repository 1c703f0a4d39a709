"""Hand histories written for the tests, in each site's own layout."""

import csv
import io

from runtwice.formats.histories.audit import audit_file

STARS_SIDE_POT = """\
PokerStars Hand #7001:  Hold'em No Limit ($1/$2 USD) - 2026/03/08 21:15:00 CET [2026/03/08 16:15:00 ET]
Table 'Vega II' 6-max Seat #1 is the button
Seat 1: Ann ($30 in chips)
Seat 2: Bob ($100 in chips)
Seat 3: Cy ($150.25 in chips)
Seat 5: Dee ($80 in chips)
Bob: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dee: folds
Ann: raises $28 to $30 and is all-in
Bob: calls $29
Cy: calls $28
*** FLOP *** [2c 7d 9h]
Bob: checks
Cy: bets $120.25 and is all-in
Bob: calls $70 and is all-in
Uncalled bet ($50.25) returned to Cy
*** FIRST TURN *** [2c 7d 9h] [3s]
*** FIRST RIVER *** [2c 7d 9h 3s] [4d]
*** SECOND TURN *** [2c 7d 9h] [Qd]
*** SECOND RIVER *** [2c 7d 9h Qd] [5c]
*** FIRST SHOW DOWN ***
Bob: shows [Ks Kh] (a pair of Kings)
Cy: shows [Qs Qh] (a pair of Queens)
Bob collected $69.25 from side pot
Ann: shows [As Ah] (a pair of Aces)
Ann collected $44.26 from main pot
*** SECOND SHOW DOWN ***
Bob: shows [Ks Kh] (a pair of Kings)
Cy: shows [Qs Qh] (three of a kind, Queens)
Cy collected $69.24 from side pot
Ann: shows [As Ah] (a pair of Aces)
Cy collected $44.25 from main pot
*** SUMMARY ***
Total pot $230 Main pot $88.51. Side pot $138.49. | Rake $3
Hand was run twice
FIRST Board [2c 7d 9h 3s 4d]
SECOND Board [2c 7d 9h Qd 5c]
Seat 1: Ann (button) showed [As Ah] and won ($44.26) with a pair of Aces, and lost with a pair of Aces
Seat 2: Bob (small blind) showed [Ks Kh] and won ($69.25) with a pair of Kings, and lost with a pair of Kings
Seat 3: Cy (big blind) showed [Qs Qh] and lost with a pair of Queens, and won ($113.49) with three of a kind, Queens
Seat 5: Dee folded before Flop (didn't bet)
"""

GG_THREE_RUNS = """\
Poker Hand #HD7002: Hold'em No Limit ($5/$10) - 2026/03/08 21:15:00
Table 'Blue4' 6-max Seat #2 is the button
Seat 2: Ann ($1,000 in chips)
Seat 4: Bob ($1,250.5 in chips)
Ann: posts small blind $5
Bob: posts big blind $10
*** HOLE CARDS ***
Dealt to Ann [As Ah]
Dealt to Bob
Ann: raises $20 to $30
Bob: calls $20
*** FIRST FLOP *** [2c 7d 9h]
Bob: bets $1,220.5 and is all-in
Ann: calls $970 and is all-in
Uncalled bet ($250.5) returned to Bob
Ann: shows [As Ah] (a pair of Aces)
Bob: shows [Ks Kh] (a pair of Kings)
*** FIRST TURN *** [2c 7d 9h] [3s]
*** FIRST RIVER *** [2c 7d 9h 3s] [4d]
*** SECOND TURN *** [2c 7d 9h] [Kd]
*** SECOND RIVER *** [2c 7d 9h Kd] [5c]
*** THIRD TURN *** [2c 7d 9h] [Jd]
*** THIRD RIVER *** [2c 7d 9h Jd] [6c]
*** FIRST SHOWDOWN ***
Ann collected $658.34 from pot
*** SECOND SHOWDOWN ***
Bob collected $658.33 from pot
*** THIRD SHOWDOWN ***
Ann collected $658.33 from pot
*** SUMMARY ***
Total pot $2,000 | Rake $15 | Jackpot $10 | Bingo $0 | Fortune $0 | Tax $0
Hand was run three times
FIRST Board [2c 7d 9h 3s 4d]
SECOND Board [Kd 5c]
THIRD Board [Jd 6c]
Seat 2: Ann (button) showed [As Ah] and won ($658.34) with a pair of Aces, and lost, and won ($658.33)
Seat 4: Bob (big blind) showed [Ks Kh] and lost with a pair of Kings, and won ($658.33), and lost
"""

NOW_TWICE = """\
-- starting hand #7 (id: abc7)  (No Limit Texas Hold'em) (dealer: <Ann>) --
Player stacks: #1 <Ann> (50.00) | #4 <Bob> (80.00) | #10 <Cy> (20.00)
Your hand is A♠, A♥
<Bob> posts a small blind of 0.25
<Cy> posts a big blind of 0.51
<Ann> raises to 50.00 and go all in
<Bob> calls 50.00
<Cy> folds
All players in hand choose to run it twice.
<Ann> shows a A♠, A♥.
<Bob> shows a 10♠, 10♥.
Flop:  [2♣, 7♦, 9♥]
Turn: 2♣, 7♦, 9♥ [3♠]
River: 2♣, 7♦, 9♥, 3♠ [4♦]
Flop (second run):  [10♣, 8♦, 2♥]
Turn (second run): 10♣, 8♦, 2♥ [5♠]
River (second run): 10♣, 8♦, 2♥, 5♠ [K♦]
<Ann> collected 50.26 from pot with Pair, A's (combination: A♠, A♥, 9♥, 7♦, 4♦)
<Bob> collected 50.25 from pot with Three of a Kind, 10's on the second run  (combination: 10♠, 10♥, 10♣, K♦, 8♦)
-- ending hand #7 --
"""


def pokernow(entries, *, newest_first=True, delimiter=","):
    """The log of `entries`, which are written oldest first with <Ann> for a player."""
    for name in ("Ann", "Bob", "Cy"):
        entries = entries.replace(f"<{name}>", f'"{name} @ id-{name.lower()}"')
    rows = [(entry, "2026-03-08T21:15:00.000Z", order) for order, entry in enumerate(entries.splitlines())]
    log = io.StringIO()
    writer = csv.writer(log, delimiter=delimiter, lineterminator="\n")
    writer.writerows([("entry", "at", "order"), *(rows[::-1] if newest_first else rows)])
    return log.getvalue()


def audited(folder, history):
    path = folder / "history.txt"
    path.write_bytes(history if isinstance(history, bytes) else history.encode())
    return list(audit_file(path))
