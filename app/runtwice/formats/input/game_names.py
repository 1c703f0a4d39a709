"""Games, limits, stakes and streets as people write them, in hand files and rule files alike."""

from runtwice.core.games import Game, Kind, Limit, Street
from runtwice.core.money import Cents
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import bad, choice, list_of

game = choice(
    Game,
    {
        Game.HOLDEM: "texasholdem he nlh nlhe",
        Game.SHORT_DECK: "shortdeckholdem 6 6holdem sixplus",
        Game.OMAHA: "plo plo4 omaha4 omahahi omahahigh",
        Game.OMAHA_5: "plo5 5cardomaha fivecardomaha 5cardplo",
        Game.OMAHA_6: "plo6 6cardomaha sixcardomaha 6cardplo",
        Game.OMAHA_HILO: "plo8 o8 omaha8 omahahl omahahighlow plohilo",
        Game.OMAHA_5_HILO: "bigo plo5hilo 5cardomahahilo fivecardomahahilo",
    },
)
limit = choice(Limit, {Limit.NO_LIMIT: "nl", Limit.POT_LIMIT: "pl", Limit.FIXED_LIMIT: "fl limit fixed"})
kind = choice(Kind, {Kind.CASH: "cashgame ring", Kind.TOURNAMENT: "tourney mtt"})
street = choice(Street)


def blinds(value: object) -> tuple[Cents, ...]:
    """`[5, 10]`, or `"$5/$10"`."""
    if isinstance(value, str) and "," in value and "/" not in value:
        raise bad("With a comma, this could be one blind or two. Put a slash between blinds, as in 5/10.")
    return list_of(read_amount)(value.split("/") if isinstance(value, str) else value)
