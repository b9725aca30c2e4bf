"""A match of any game on the bare engine, with scripted dice, stored as JSON at every pause."""

from rules import codec
from rules.asks import Answer
from rules.board import MODERATOR, PUBLIC
from rules.edits import Begin, Join
from rules.engine import Position, advance, opening
from rules.game import World
from rules.tape import News
from rules.typed_answers import read_answer
from tests.support.dice import ScriptedDie


class Tabletop:
    def __init__(self, game, world=None, die=None, **options):
        self.game, self.world = game, world or World()
        self.die = die or ScriptedDie()
        self.position = opening(game, {name: str(value) for name, value in options.items()}, self.world)
        self.state = self.ask = None
        #: Seats that play their suggested answers unasked.
        self.automatic = set()
        self.npcs = set()
        #: Every entry so far, and those of the latest call.
        self.entries, self.latest = [], []

    def join(self, name, recruit, side="", npc=False, automatic=False, dice=()):
        if npc:
            self.npcs.add(name)
        if automatic:
            self.automatic.add(name)
        return self.edit(Join(name, codec.dump(recruit), side, npc), dice=dice)

    def begin(self, dice=()):
        return self.edit(Begin(), dice=dice)

    def edit(self, *edits, dice=()):
        return self._advance([], edits, dice)

    def answer(self, choice, /, dice=(), **details):
        """Answer the open ask with an Answer, or a choice and its details. `dice` must all be rolled."""
        return self._advance(
            [choice if isinstance(choice, Answer) else Answer.of(choice, **details)], (), dice
        )

    def type(self, line, dice=()):
        return self.answer(read_answer(self.ask, line), dice=dice)

    @property
    def waiting(self):
        return (self.ask.seat, self.ask.key) if self.ask else None

    @property
    def offered(self):
        return [option.value for option in self.ask.options]

    @property
    def over(self):
        return self.position.over

    @property
    def winners(self):
        return list(self.game.winners(self.state))

    def board(self, viewer=PUBLIC):
        return self.game.view(self.state, viewer)

    def seat(self, name):
        return next(seat for seat in self.board(MODERATOR).seats if seat.name == name)

    def meter(self, name, meter):
        return next(found.value for found in self.seat(name).meters if found.name.lower() == meter)

    def said(self, words):
        """Whether any entry of the latest call has these words."""
        return any(words in f"{entry.seat} {entry.text} {entry.outcome}" for entry in self.latest)

    def _advance(self, answers, edits, dice):
        def respond(ask):
            if answers:
                return answers.pop()
            return ask.suggested if ask.seat in self.automatic else None

        news = News()
        self.die.load(*dice)
        try:
            progress = advance(self.game, self.position, self.die, respond, news, edits)
            assert not self.die.faces, f"scripted dice were left over: {self.die.faces}"
        finally:
            self.die.faces.clear()
        self.position = codec.load(Position, codec.dump(progress.position))
        self.state, self.ask, self.latest = progress.state, progress.ask, news.entries
        self.entries += news.entries
        return self
