from rules import codec
from rules.tape import News, Tape, TapedTable
from rules.whiff import Fight, Fighter, Melee
from rules.whiff.play import end_fight, next_round, resolve, roll_whiff
from tests.support.dice import ScriptedDie


def melee(you=None, foe=None, **facts):
    """Ana against an orc. `you` and `foe` are what is known of each."""
    return Melee(Fighter("Ana", **you or {}), Fighter("Orc", **foe or {}), **facts)


class Channel:
    """A channel's fight, with scripted dice, stored as JSON after every action."""

    def __init__(self):
        self.fight, self.whiff, self.latest = Fight(), None, []

    def roll(self, *dice, sides=20, between=None, **facts):
        self.whiff = self.act(
            lambda table: roll_whiff(self.fight, between or melee(**facts), table, sides), dice
        )
        return self

    def press(self, key, choice, *dice, number=None):
        number = number or self.whiff.number
        self.whiff = self.act(lambda table: resolve(self.fight, number, key, choice, table), dice)
        return self

    def next_round(self):
        return [effect.ending for effect in self.act(lambda table: next_round(self.fight, table))]

    def end(self):
        self.act(lambda table: end_fight(self.fight, table))
        return self

    def act(self, action, dice=()):
        die, news = ScriptedDie(*dice), News()
        result = action(TapedTable(Tape(), die, _never_asked, news))
        assert not die.faces, f"scripted dice were left over: {die.faces}"
        self.fight = codec.load(Fight, codec.dump(self.fight))
        self.latest, self.sides = news.entries, [sides for sides, _ in die.rolled]
        return result

    @property
    def open(self):
        return [question.key for question in self.whiff.questions]

    @property
    def effects(self):
        return [str(effect) for effect in self.fight.effects]

    @property
    def outcomes(self):
        return [(entry.seat, entry.outcome) for entry in self.latest if entry.outcome]

    def said(self, words):
        return any(words in f"{entry.seat} {entry.text}" for entry in self.latest)


def _never_asked(ask):
    raise AssertionError(f"a whiff stopped to ask: {ask.prompt}")
