"""What the table says, for any view."""

from collections.abc import Iterable

from runtwice.core.language import _, listed, ngettext, sentence
from runtwice.core.ranking import with_kicker
from runtwice.output.notes import Announcement
from runtwice.output.text import Tone
from runtwice.runout.game import FEWEST_PLAYERS, GameView, Phase, PlayerView


def rules() -> list[tuple[str, str]]:
    return [
        (_("The deal"), _("Two or three players get 10 cards each, four or five get 8, and six get 6.")),
        (_("A runout"), _("A flop is shown, and everyone secretly commits two cards. Then come the turn and river.")),
        (_("The point"), _("The best five of your two and the board wins a point. In a tie, each gets one.")),
        (
            _("Spent cards"),
            _(
                "Committed cards are gone for the rest of the deal. If the deck runs low, the old boards are "
                "shuffled in. The last two cards play themselves. Then there is a new deal, and the scores stand."
            ),
        ),
        (_("The win"), _("The first to the target wins. Players who reach it together share the win.")),
    ]


def rankings() -> list[tuple[str, str]]:
    """Lists the kinds of hand, best first, each with an example."""
    return [
        (_("Straight flush"), "9h 8h 7h 6h 5h"),
        (_("Four of a kind"), "Qs Qh Qd Qc 4s"),
        (_("Full house"), "8s 8d 8c Kh Ks"),
        (_("Flush"), "Ad Jd 8d 5d 2d"),
        (_("Straight"), "Tc 9d 8s 7h 6c"),
        (_("Three of a kind"), "7s 7h 7c Kd 3s"),
        (_("Two pair"), "Js Jc 4h 4d Ac"),
        (_("Pair"), "Th Ts Kc 6d 3h"),
        (_("High card"), "As Qd 9c 5h 3c"),
    ]


def winning_hand(view: GameView) -> str:
    best = view.winners[0]
    rivals = (player.five for player in view.players if player.called == best.called and not player.won)
    return sentence(with_kicker(best.called, best.five, rivals))


def names(players: Iterable[PlayerView]) -> str:
    return listed(player.name for player in players)


def progress(view: GameView, code: str) -> str:
    parts = [_("First to {target}").format(target=view.target)]
    if view.phase is not Phase.GATHERING:
        parts += [
            _("Deal {number}").format(number=view.deal),
            _("Runout {number} of {all}").format(number=view.runout_of_the_deal, all=view.runouts_in_a_deal),
        ]
    if code:
        parts.append(_("Code {code}").format(code=code))
    return " · ".join(parts)


def news(view: GameView) -> Announcement:
    if view.phase is Phase.GATHERING:
        return _gathering(view)
    if view.phase is Phase.CHOOSING:
        return _choosing(view)
    if view.winners:
        return _result(view)
    if not view.runouts_left:
        return Announcement(_("The last two cards"), _("They play themselves. Here comes the board."), Tone.ASKING)
    return Announcement(_("Cards up"), _("Here come the turn and the river."), Tone.ASKING)


def _result(view: GameView) -> Announcement:
    if len(view.champions) > 1:
        told = _("{names} reach {target} together.").format(names=names(view.champions), target=view.target)
        return Announcement(_("The win is shared"), told, Tone.GOOD)
    if view.champions:
        return Announcement(_("{name} wins the game").format(name=names(view.champions)), winning_hand(view), Tone.GOOD)
    if len(view.winners) > 1:
        return Announcement(_("A tie"), _("A point each to {names}.").format(names=names(view.winners)), Tone.GOOD)
    return Announcement(_("Point to {name}").format(name=names(view.winners)), winning_hand(view), Tone.GOOD)


def _gathering(view: GameView) -> Announcement:
    if len(view.players) < FEWEST_PLAYERS:
        return Announcement(_("Waiting for players"), _("Tell them the code. Up to five can join you."), Tone.ASKING)
    headline = _("{count} at the table").format(count=len(view.players))
    return Announcement(headline, _("{host} deals when everyone is in.").format(host=view.players[0].name), Tone.ASKING)


def _choosing(view: GameView) -> Announcement:
    if view.me is None:
        headline = _("Pass to {name}").format(name=names(view.awaited[:1]))
        return Announcement(headline, _("Everyone else, look away."), Tone.WARN)
    if view.seconds_left:
        left = ngettext("{count} second left", "{count} seconds left", view.seconds_left)
        slow = _("The clock is on {names}.").format(names=names(view.awaited))
        told = _("The host has called the clock. Commit, or miss this runout.") if view.choosing else slow
        return Announcement(left.format(count=view.seconds_left), told, Tone.WARN)
    if view.choosing:
        told = _("{name}, they are spent whether you win or not.").format(name=view.me.name)
        return Announcement(_("Choose two cards"), told, Tone.ASKING)
    if away := [player for player in view.awaited if not player.present]:
        headline = ngettext("{names} has dropped", "{count} players have dropped", len(away))
        headline = headline.format(names=names(away), count=len(away))
        return Announcement(headline, _("The table waits, unless the host calls the clock."), Tone.WARN)
    return Announcement(_("Cards committed"), _("Waiting for {names}.").format(names=names(view.awaited)), Tone.ASKING)


def standing(view: GameView, player: PlayerView) -> tuple[str, Tone]:
    """Gives the few words on a player's seat, and their tone."""
    if player.called:
        return sentence(player.called), Tone.GOOD if player.won else Tone.PLAIN
    if player.sitting_out:
        return _("Sitting out"), Tone.WARN
    if not player.present:
        return _("Away"), Tone.WARN
    if view.phase is Phase.GATHERING:
        return _("Host") if player is view.players[0] else _("✓ Seated"), Tone.GOOD
    if view.phase is Phase.CHOOSING and player.awaited:
        return _("To choose"), Tone.ASKING
    return _("✓ Committed"), Tone.GOOD


def next_move(view: GameView, chosen: int, *, hosting: bool) -> tuple[str, bool]:
    """Gives the big button's words, and whether it can be pressed."""
    if view.phase is Phase.GATHERING:
        return (_("Deal"), len(view.players) >= FEWEST_PLAYERS) if hosting else (_("Waiting for the host"), False)
    if view.me and not view.me.awaited:
        waiting = ngettext("Waiting for {names}", "Waiting for {count} players", len(view.awaited))
        return waiting.format(names=names(view.awaited), count=len(view.awaited)), False
    if view.phase is Phase.CHOOSING:
        return _("Commit two cards"), view.choosing and chosen == 2
    if view.phase is Phase.OVER:
        return _("Rematch"), True
    return {0: _("New deal"), 1: _("Last runout")}.get(view.runouts_left, _("Next runout")), True
