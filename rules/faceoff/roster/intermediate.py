"""The Intermediate NPCs and their unique traits."""

from rules.asks import Option
from rules.entries import Entry, Term, Tone
from rules.faceoff.blows import Blow
from rules.faceoff.contest import Strike
from rules.faceoff.offers import accepts, saves
from rules.faceoff.roster.npc import COOKIE, GRACEFUL, HITTER, ORDINARY, Npc, Tier
from rules.faceoff.unique import UniqueTrait
from rules.sheet import Ability, Size
from rules.table import Table


class SweetOldLady(UniqueTrait):
    name = "Sweet Old Lady"
    effect = (
        "Striking her takes a DC 15 Charisma save, or has disadvantage. Pass once and it never does again."
    )
    #: Stored on players' sheets.
    immunity = "immune to Granny Smith"

    def before_defending(self, strike: Strike, table: Table) -> None:
        striker = strike.striker
        if striker.remembers(self.immunity):
            return
        if saves(strike.swing, Ability.CHA, 15, self.name, table):
            striker.learned += (self.immunity,)
            text = f"sees through {strike.defender.name} for good"
            table.say(Entry(striker.name, text, Tone.BOON, told=strike.swing.told(f"{striker.name} {text}")))
        else:
            strike.swing.disadvantage = True


class SlipperyFace(UniqueTrait):
    name = "Slippery Face"
    effect = "Strikes at him count 3 lower for fouls."

    def before_defending(self, strike: Strike, table: Table) -> None:
        strike.foul_terms.append(Term(-3, self.name))


class WellFed(UniqueTrait):
    name = "Well Fed"
    effect = "He has three uses of Tough Cookie (house rule) a bout, one to a strike."
    tough_cookies = 3


class Confound(UniqueTrait):
    name = "Confound"
    effect = "Once a bout she can make a striker pass a DC 15 Intelligence save or take disadvantage and −3."
    uses = 1

    def before_defending(self, strike: Strike, table: Table) -> None:
        ventrys, swing = strike.defender, strike.swing
        if not ventrys.unique_uses:
            return
        prompt = f"{strike.striker.name} winds up. Confound them?"
        wise = not swing.disadvantage or ventrys.endurance <= 2
        option = Option("confound", self.name, "Force an Intelligence save")
        if accepts(ventrys, option, prompt, table, wise=wise):
            ventrys.unique_uses -= 1
            if not saves(swing, Ability.INT, 15, self.name, table):
                swing.disadvantage = True
                swing.add(-ventrys.competitor.sheet.modifier(Ability.INT), "confounded")


class TooDrunkToFeel(UniqueTrait):
    name = "Too Drunk to Feel"
    effect = "He strikes with disadvantage and is struck with advantage. Once a bout he makes any hit a Miss."
    uses = 1
    averts_knockout = True

    def before_striking(self, strike: Strike) -> None:
        strike.swing.disadvantage = True

    def before_defending(self, strike: Strike, table: Table) -> None:
        strike.swing.advantage = True

    def shrug(self, blow: Blow, strike: Strike, table: Table) -> Blow:
        ragjorn = strike.defender
        if not (blow.hits and ragjorn.unique_uses):
            return blow
        wise = blow.loss >= min(2, ragjorn.endurance)
        prompt = f"Turn the {blow.label} into a Miss?"
        if not accepts(ragjorn, Option("shrug off", "Shrug it off"), prompt, table, wise=wise):
            return blow
        ragjorn.unique_uses -= 1
        return Blow.MISS


class Cornered(UniqueTrait):
    name = "Cornered"
    effect = "While she is behind on Endurance, all her hits are Critical Hits."

    def sharpen(self, blow: Blow, strike: Strike) -> Blow:
        behind = strike.striker.endurance < strike.defender.endurance
        return Blow.CRITICAL_HIT if blow.hits and behind else blow


class CrookedReferee(UniqueTrait):
    name = "Crooked Referee"
    effect = (
        "He tilts his cheek and the referee looks away: every strike at him takes −7, so fouls come easily."
    )

    def before_defending(self, strike: Strike, table: Table) -> None:
        darrung = strike.defender.name
        sleight = table.d20(darrung, Term(7, "Sleight of Hand"), secret=True)
        text = "tilts his cheek away while the referee looks elsewhere"
        if sleight.total > strike.striker.competitor.passive_perception:
            table.say(Entry(darrung, text, Tone.ROLL, sleight, outcome="unnoticed", audience=(darrung,)))
            strike.swing.add(-7, f"odd angle ({self.name})")
        else:
            told = strike.brace.told(f"{darrung} is seen to tilt his cheek:")
            table.say(Entry(darrung, text, Tone.ROLL, sleight, outcome="noticed", told=told))
            strike.swing.add(-7, f"cheated ({self.name})")


INTERMEDIATE = (
    Npc("Granny Smith", Tier.INTERMEDIATE, 4, 4, 0, SweetOldLady(), size=Size.SMALL, charisma=5),
    Npc("Mudrok", Tier.INTERMEDIATE, 4, 4, 0, SlipperyFace(), (COOKIE, HITTER)),
    Npc("Sir Reginald the Round", Tier.INTERMEDIATE, 3, 5, 0, ORDINARY, (COOKIE, HITTER), charisma=3),
    Npc("Chef Bolgaddi", Tier.INTERMEDIATE, 3, 6, 0, WellFed(), (COOKIE,)),
    Npc("Ventrys Forktongue", Tier.INTERMEDIATE, 3, 5, 1, Confound(), intelligence=3),
    Npc("Ragjorn the Bold", Tier.INTERMEDIATE, 5, 5, 0, TooDrunkToFeel(), (COOKIE, HITTER)),
    Npc("Sira-San", Tier.INTERMEDIATE, 2, 4, 5, Cornered(), (GRACEFUL,)),
    Npc("Dirty Darrung", Tier.INTERMEDIATE, 2, 2, 3, CrookedReferee()),
)
