"""The people round a game: who is seated, who is away, and when the table moves on."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random, SystemRandom

from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.core.ranking import call_high
from runtwice.runout.game import (
    MOST_PLAYERS,
    RANKED_AS,
    GameView,
    Phase,
    PlayerView,
    RunOutGame,
    check_target,
    clean_name,
    name_key,
)

CLOCK_SECONDS = 30


@dataclass(eq=False, slots=True)
class GameSeat:
    """A player's place in the room, which is kept while they are away."""

    name: str
    token: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)  # what it takes to rejoin
    present: bool = True
    ready: bool = False  # has seen the showdown
    left_behind: bool = False  # is away, and nobody waits


class GameRoom:
    """Seats the players of one game after another, and gives each their view."""

    def __init__(self, target: int, chance: Random | None = None) -> None:
        self.target = check_target(target)
        self.seats: list[GameSeat] = []
        self.game: RunOutGame | None = None
        self.step = 0
        self.seconds_left = 0  # to choose, once the clock is called
        self._chance = chance or SystemRandom()

    @property
    def phase(self) -> Phase:
        return self.game.phase if self.game else Phase.GATHERING

    @property
    def awaited(self) -> list[GameSeat]:
        if self.game is None:
            return []
        if self.phase is Phase.CHOOSING:
            return [self.seats[number] for number in self.game.to_act if not self.seats[number].left_behind]
        return [seat for seat in self.seats if seat.present and not seat.ready]

    def sit(self, typed_name: str) -> GameSeat:
        name = clean_name(typed_name)
        if len(self.seats) == MOST_PLAYERS:
            raise RunTwiceError("room-full", _("The table is full: it seats six."))
        if self.game:
            raise RunTwiceError("game-started", _("That game has already started."))
        if any(name_key(seat.name) == name_key(name) for seat in self.seats):
            raise RunTwiceError("name-taken", _("There is already a player called {name}.").format(name=name))
        self.seats.append(seat := GameSeat(name))
        return seat

    def drop(self, seat: GameSeat) -> None:
        """Marks a player as gone. Once the game has begun, their seat is kept for them."""
        if self.game is None:
            self.seats.remove(seat)
        seat.present = False
        self._move_on()

    def rejoin(self, seat: GameSeat) -> None:
        seat.present, seat.left_behind = True, False

    def start(self) -> None:
        if self.game is None:
            self.game = RunOutGame(len(self.seats), self.target, self._chance)
            self.step += 1

    def commit(self, seat: GameSeat, step: int, cards: Sequence[Card]) -> None:
        if self.game is None or step != self.step:
            raise RunTwiceError("out-of-turn", _("It is not the time to commit cards."))
        self.game.commit(self.seats.index(seat), cards)
        self._after_choice(self.game)

    def ready(self, seat: GameSeat, step: int) -> None:
        """Says that the player is ready for the next runout, or for a rematch."""
        if step == self.step and self.phase in (Phase.SHOWDOWN, Phase.OVER):
            seat.ready = True
            self._move_on()

    def call_the_clock(self, step: int) -> None:
        """Starts the countdown. Those who are still choosing miss the runout only when it ends."""
        if step == self.step and self.phase is Phase.CHOOSING and not self.seconds_left:
            self.seconds_left = CLOCK_SECONDS

    def tick(self) -> None:
        """Counts one second off the clock."""
        if self.seconds_left == 1:
            self.stop_waiting(self.step)
        self.seconds_left = max(0, self.seconds_left - 1)

    def stop_waiting(self, step: int) -> None:
        """Moves on. Whoever is slow misses this runout, and whoever is away misses every one until they rejoin."""
        if self.game is None or step != self.step:
            return
        if self.phase is not Phase.CHOOSING:
            self._deal_next(self.game)
            return
        for seat in self.awaited:
            seat.left_behind = not seat.present
            self.game.sit_out(self.seats.index(seat))
        self._after_choice(self.game)

    def view(self, viewer: GameSeat | None) -> GameView:
        you = self.seats.index(viewer) if viewer else None
        if (game := self.game) is None:
            players = tuple(PlayerView(seat.name) for seat in self.seats)
            return GameView(self.step, self.phase, self.target, players, you)
        return GameView(
            self.step,
            self.phase,
            self.target,
            tuple(self._player(game, number, own=number == you) for number in range(len(self.seats))),
            you,
            hand=() if you is None else tuple(game.hands[you]),
            board=tuple(game.board),
            spent=tuple(game.spent),
            discards=tuple(game.discards),
            deal=game.deal_number,
            runout=game.runout_number,
            reshuffled=game.reshuffled,
            seconds_left=self.seconds_left,
        )

    def _player(self, game: RunOutGame, number: int, *, own: bool) -> PlayerView:
        seat, best = self.seats[number], game.shown.get(number)
        called, five = call_high(RANKED_AS, best.cards) if best else ("", ())
        return PlayerView(
            seat.name,
            game.scores[number],
            seat.present,
            awaited=seat in self.awaited,
            sitting_out=game.committed.get(number) == () or (seat.left_behind and not best),
            cards=game.committed.get(number, ()) if own or best else (),
            five=five,
            called=called,
            won=number in game.winners,
        )

    def _after_choice(self, game: RunOutGame) -> None:
        # Those left behind sit out last, so that one who rejoins in time still plays.
        if game.phase is Phase.CHOOSING and not self.awaited:
            for number in game.to_act:
                game.sit_out(number)
        if game.phase is not Phase.CHOOSING:
            self.step, self.seconds_left = self.step + 1, 0

    def _play_last_cards(self, game: RunOutGame) -> None:
        """Commits for everyone when two cards are all that they hold, since there is nothing to choose."""
        if all(len(hand) == 2 for hand in game.hands):
            for number in map(self.seats.index, self.awaited):
                game.commit(number, game.hands[number])
            self._after_choice(game)

    def _move_on(self) -> None:
        if self.game and self.phase is not Phase.CHOOSING and not self.awaited:
            self._deal_next(self.game)

    def _deal_next(self, game: RunOutGame) -> None:
        self.step += 1
        for seat in self.seats:
            seat.ready = False
        if game.phase is Phase.SHOWDOWN:
            game.next_runout()
            self._play_last_cards(game)
            return
        self.game = None
        if all(seat.present for seat in self.seats):
            self.start()
        else:  # the empty seats are free again, and the host deals when the table suits
            self.seats = [seat for seat in self.seats if seat.present]
