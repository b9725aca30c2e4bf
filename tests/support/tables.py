from rules.table import Table


class AskingTable(Table):
    """Plays by itself, and unlike a simulation's table is put every ask and told every entry."""

    def __init__(self, die):
        self._die = die

    def roll(self, sides, by=None, *, secret=False):
        return self._die(sides)

    def say(self, entry):
        pass

    def _answer(self, ask):
        return ask.settle(ask.suggested or ask.safe)
