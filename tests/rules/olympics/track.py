"""Races for tests. Unless a sheet says otherwise every modifier is +0, so a total is its die."""

from rules import codec
from rules.game import World
from rules.names import fold
from rules.olympics import Olympics
from rules.sheet import Sheet, read_skills
from tests.support.tabletop import Tabletop

#: The six checks of the obstacle race, in one legal order.
COURSE = [
    *[("athletics", "yes")] * 2,
    ("endurance", "yes"),
    *[("acrobatics", "no")] * 2,
    ("bluff", "no"),
]


def athlete(name, skills="", **abilities):
    return Sheet(name, skills=read_skills(skills), **abilities)


def world_with(event):
    return World(catalog={"event": {fold(event.name): codec.dump(event)}})


class Track(Tabletop):
    def __init__(self, *athletes, world=None, **options):
        super().__init__(Olympics(), world, **options)
        for entrant in athletes:
            sheet = athlete(entrant) if isinstance(entrant, str) else entrant
            self.join(sheet.name, sheet)

    def check(self, skill, die, required=None):
        return self.answer("check", skill=skill, required=required, dice=[die])

    def run(self, course, *dice):
        """Each athlete in turn makes each check, always rolling the die given for them."""
        for skill, required in course:
            for die in dice:
                self.check(skill, die, required)
        return self

    @property
    def roll(self):
        return [entry.roll for entry in self.entries if entry.roll][-1]

    @property
    def order(self):
        return [seat.name for seat in self.board().seats]

    @property
    def skills(self):
        return [choice.value for choice in self.ask.option("check").fields[0].choices]


def race(*athletes, surge=1, **options):
    """A race under way, in the order given. Every surge check rolls `surge`."""
    initiative = range(20, 20 - len(athletes), -1)
    return Track(*athletes, **options).begin(dice=[*initiative, *[surge] * len(athletes)])
