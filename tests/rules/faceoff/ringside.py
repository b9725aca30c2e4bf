"""Matches to test on. Unless a test says otherwise, a player has STR +3, CON +5 and no traits."""

from rules.edits import Adjust
from rules.faceoff import FaceOff
from rules.faceoff.competitor import Competitor
from rules.faceoff.roster import NPCS
from rules.game import Entrant
from rules.sheet import Sheet
from tests.support.tabletop import Tabletop

GAME = FaceOff()


def player(name, *features, **sheet):
    sheet = {"strength": 16, "constitution": 20, **sheet}
    return Entrant(name, Competitor.of(Sheet(name, features=features, **sheet)))


def ana(*features, **sheet):
    return player("Ana", *features, **sheet)


def ben(*features, **sheet):
    return player("Ben", *features, **sheet)


def npc(nickname):
    """An NPC seated under one word of their name. The test makes their choices."""
    (found,) = (each for name, each in NPCS.items() if nickname in name)
    return Entrant(nickname, found.competitor, npc=True)


class Ringside(Tabletop):
    def strike(self, *dice):
        return self.answer("strike", dice=dice)

    def decline(self, *dice):
        return self.answer("pass", dice=dice)

    def trade_misses(self, strikes=1):
        """Strikes that change nothing, between those whose STR is at most 4 below the other's CON."""
        for _ in range(strikes):
            self.strike(12, 12)
        return self

    def wound(self, name, down_to, dice=()):
        return self.edit(Adjust(name, "endurance", down_to - self.endurance(name)), dice=dice)

    def with_fouls(self, name, fouls):
        return self.edit(Adjust(name, "fouls", fouls))

    def endurance(self, name):
        return self.meter(name, "endurance")

    def fouls(self, name):
        return self.meter(name, "fouls")

    def dazed(self, name):
        return "dazed" in self.seat(name).notes

    def total(self, words):
        """The total of the latest roll whose entry has these words."""
        return next(entry.roll.total for entry in reversed(self.entries) if words in entry.text)


def lobby(*entrants, **options):
    match = Ringside(GAME, **{"first": "me", **options})
    for entrant in entrants:
        match.join(entrant.name, entrant.recruit, npc=entrant.npc)
    return match


def bout(striker, defender, **options):
    return lobby(striker, defender, **options).begin()


def plain_bout(striker, defender, **options):
    """Without Tough Cookie, which most NPCs would be offered after every hit."""
    return bout(striker, defender, tough_cookie="off", **options)
