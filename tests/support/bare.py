"""The referee with no database, for tests and benchmarks that play thousands of moves."""

from contextlib import contextmanager
from dataclasses import fields

from bot.referee.caller import Caller
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Auto, Match, Orders, Pace, Seat
from bot.referee.match_action import MatchAction
from bot.referee.server import ServerSettings
from bot.referee.transaction import Touched, Transaction
from bot.store.matches import MatchRow
from rules import codec
from rules.edits import Begin


class Rounds:
    """A Tabletop's lobby, played on in rounds. Its NPCs play themselves."""

    def __init__(self, lobby, dice=()):
        self.die, self.entries = lobby.die, list(lobby.entries)
        names = [seat.name for seat in lobby.board().seats]
        self.users = {name: user_id for user_id, name in enumerate(names, 1)}
        seats = [Seat(name, self.users[name], npc=name in lobby.npcs) for name in names]
        orders = {seat.name: Orders(Auto.EVERYTHING if seat.npc else Auto.OFF) for seat in seats}
        row = MatchRow(**{it.name: 0 for it in fields(MatchRow)} | {"game": lobby.game.key})
        self.loaded = LoadedMatch(row, Match(lobby.position, 0, seats, orders, pace=Pace.ROUNDS))
        with self.action(dice=dice) as action:
            action.play(Begin())

    @contextmanager
    def action(self, seat=None, dice=()):
        """One action by a seat's player or, with none, by a moderator. If it raises, nothing is kept."""
        caller = Caller(1, 1, self.users.get(seat, 1000), manages_server=seat is None)
        tx = Transaction(None, caller, ServerSettings(), 0.0, self.die, Touched(1))
        action = MatchAction(
            tx, LoadedMatch(self.loaded.row, codec.load(Match, codec.dump(self.loaded.match)))
        )
        self.die.load(*dice)
        yield action
        assert not self.die.faces, f"scripted dice were left over: {self.die.faces}"
        self.loaded, self.latest = action.loaded, action.news.entries
        self.entries += self.latest
        self.loaded.row.last_step += 1

    @property
    def waiting(self):
        return self.loaded.ask and (self.loaded.ask.seat, self.loaded.ask.key)

    @property
    def awaited(self):
        return [seat.name for seat in self.loaded.yet_to_move]
