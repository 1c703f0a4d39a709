"""The game and the limit, from the words that each site has for them."""

import re

from runtwice.core.games import Game, Limit
from runtwice.core.problems import RunTwiceError

# A tournament's name may name another game, so the last game in a title is the one being played.
_GAMES = re.compile(
    r"(?P<short_deck>6\+ ?hold.?em|short ?deck(?: hold.?em)?)"
    r"|(?P<holdem>hold.?em|\bnlhe?\b)"
    r"|(?P<omaha>(?:(?P<before>[56]).card )?(?:omaha|\b[pn]lo|(?P<courchevel>courchevel)|fusion)"
    r"(?:[ -]?(?P<after>[56])\b)?(?P<hilo> ?(?:hi.?lo|h/l|8\b))?)"
    r"|(?P<other>stud|razz|draw|badugi|pineapple)"
)
_LIMITS = re.compile(r"(?P<no>no.limit|\bnl[ho]?\b)|(?P<pot>pot.limit|\bplo)|(?P<fixed>limit)")
_LIMIT_NAMED = {"no": Limit.NO_LIMIT, "pot": Limit.POT_LIMIT, "fixed": Limit.FIXED_LIMIT}
_OMAHAS = {(game.hole_cards, game.is_hilo): game for game in Game if game.is_omaha}


def game_in(title: str) -> Game:
    found = [*_GAMES.finditer(title.lower())]
    if not found:
        raise _other_game("The history names no game that RunTwice knows.")
    last = found[-1]
    if last["other"]:
        raise _other_game(f"{last['other'].title()} games are not judged, only hold'em and Omaha.")
    if not last["omaha"]:
        return Game.SHORT_DECK if last["short_deck"] else Game.HOLDEM
    hole_cards = int(last["before"] or last["after"] or (5 if last["courchevel"] else 4))
    if game := _OMAHAS.get((hole_cards, bool(last["hilo"]))):
        return game
    raise _other_game("Six-card Omaha hi-lo is not judged.")


def limit_in(title: str) -> Limit:
    named = [found.lastgroup for found in _LIMITS.finditer(title.lower())]
    return _LIMIT_NAMED[named[-1] or "no"] if named else Limit.NO_LIMIT


def _other_game(why: str) -> RunTwiceError:
    return RunTwiceError("other-game", why)
