"""The Legendary NPCs and their unique traits."""

from rules.entries import Entry, Sum, Tone
from rules.faceoff.match import Fighter, Match
from rules.faceoff.roster.npc import COOKIE, HITTER, Npc, Tier
from rules.faceoff.unique import UniqueTrait
from rules.sheet import Size
from rules.table import Table


class KnittingFlesh(UniqueTrait):
    name = "Knitting Flesh"
    effect = "After each round he rolls a d10, and a 10 gives him 1 Endurance back."

    def end_round(self, owner: Fighter, match: Match, table: Table) -> None:
        if not match.regainable(owner, 1):
            return
        face = table.roll(10, owner.name)
        change = owner.move_endurance(1) if face == 10 else None
        text, outcome = f"needs a 10 to mend ({self.name})", "success" if change else "failure"
        table.say(Entry(owner.name, text, Tone.ROLL, Sum.of(10, (face,)), outcome=outcome, change=change))


class KinglyPride(UniqueTrait):
    name = "Kingly Pride"
    effect = "Each of his misses is a foul. He only takes on those of size Large or more."
    fouls_on_miss = True
    smallest_opponent = Size.LARGE


LEGENDARY = (
    Npc("Aboras the Gatewatcher", Tier.LEGENDARY, 7, 7, 0, KnittingFlesh(), (COOKIE,)),
    Npc("Thurais, Rumbling King", Tier.LEGENDARY, 9, 9, 2, KinglyPride(), (COOKIE, HITTER), size=Size.HUGE),
)
