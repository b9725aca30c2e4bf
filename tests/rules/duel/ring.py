"""A duel between plain duelists: Vigor 15, Dueling 8, Attack 0, Defense 3, proficiency 3.

So an evenly split Attack has 4 offence dice and 7 defence dice.
"""

from dataclasses import replace

from rules.asks import Answer
from rules.duel import Duel
from rules.edits import Adjust, Condition
from rules.sheet import Sheet, read_features
from tests.support.dice import ScriptedDie
from tests.support.tabletop import Tabletop

PLAIN = Sheet("Plain", strength=16, constitution=12, wisdom=14, level=5, ac=12, hp=40)
FUMBLE, MISS, HIT, CRIT = 1, 3, 6, 9


def sheet(features="", **figures):
    return replace(PLAIN, features=read_features(features), **figures)


def move(maneuver="attack", **details):
    return maneuver, details


#: Defence 11, and no attack to get in a test's way.
IDLE = move(offense=0)


class MissingDie(ScriptedDie):
    """Every d10 that a test does not script is a plain failure."""

    def __call__(self, sides):
        return super().__call__(sides) if self.faces or sides != 10 else MISS


class Ring(Tabletop):
    def __init__(self, *, red=(), blue=(), options=None, **sheets):
        """Ana, Ben and any others. A sheet may be given as its features."""
        super().__init__(Duel(), die=MissingDie(), **options or {})
        sides = dict.fromkeys(red, "Red") | dict.fromkeys(blue, "Blue")
        for name, given in ({"Ana": "", "Ben": ""} | sheets).items():
            self.join(name, sheet(given) if isinstance(given, str) else given, sides.get(name, ""))

    def start(self):
        """Initiative falls in joining order, and nobody tries to change it."""
        self.begin(dice=range(20, 20 - len(self.state.duelists), -1))
        while self.ask.key == "flinch":
            self.answer("none")
        return self

    def play(self, dice=(), **moves):
        """Declare for everyone. Unless their move says otherwise, they idle and never react."""
        waiting = [duelist.name for duelist in self.state.undeclared]
        for name in waiting:
            maneuver, details = moves.get(name, IDLE)
            self.answer(maneuver, dice=dice if name == waiting[-1] else (), **{"stance": "none"} | details)
        return self

    def afflict(self, seat, condition, source=""):
        return self.edit(Condition(seat, condition, True, source))

    def set_vigor(self, seat, vigor):
        return self.edit(Adjust(seat, "vigor", vigor - self.vigor(seat)))

    def vigor(self, seat):
        return self.meter(seat, "vigor")

    def pools(self, seat, *verbs):
        return [e.pool for e in self.latest if e.seat == seat and e.pool and e.text.startswith(verbs)]

    def offense(self, seat):
        """The size of each attack that the seat made in the latest call, by target."""
        attacks = [e for e in self.latest if e.seat == seat and e.text.startswith("attacks ")]
        return {entry.text.removeprefix("attacks "): len(entry.pool.faces) for entry in attacks}

    def defense(self, seat):
        """The size of each defence that the seat rolled in the latest call."""
        return [
            len(pool.faces) for pool in self.pools(seat, "defends", "has no defence", "Dodges", "Parries")
        ]

    def scores(self, seat, verb):
        return list(self.pools(seat, verb)[0].scores)

    def preview(self, seat, maneuver="attack", **details):
        return self.game.next_move(self.state, seat).preview(Answer.of(maneuver, **details))


def duel(**lineup):
    return Ring(**lineup).start()


def pair(**lineup):
    """Ana and Cy against Ben."""
    return duel(red=("Ana", "Cy"), **{"Cy": ""} | lineup)
