"""The Hard and the Legendary NPCs, and their unique traits."""

from rules.asks import Answer, Choice, Field, Option
from rules.entries import Entry, Sum, Term, Tone
from rules.faceoff.blows import Blow
from rules.faceoff.contest import Check, Strike, amended
from rules.faceoff.match import Fighter, Match
from rules.faceoff.offers import accepts, offer
from rules.faceoff.roster.npc import COOKIE, GRACEFUL, HITTER, Npc, Tier
from rules.faceoff.unique import UniqueTrait
from rules.sheet import Ability, Size
from rules.table import Table


class LastStand(UniqueTrait):
    name = "Last Stand"
    effect = "The first time in a bout that he drops to 0, a DC 10 Constitution save leaves him on 1."
    uses = 1
    averts_knockout = True

    def rally(self, owner: Fighter, table: Table) -> None:
        if not owner.unique_uses:
            return
        owner.unique_uses -= 1
        save = owner.competitor.roll_save(Ability.CON, owner.name, table)
        change = owner.move_endurance(1) if save.total >= 10 else None
        text, outcome = f"rolls a DC 10 save to stay up ({self.name})", "success" if change else "failure"
        table.say(Entry(owner.name, text, Tone.ROLL, save, outcome=outcome, change=change))

    def after_strike(self, check: Check, strike: Strike, table: Table) -> None:
        if check is strike.swing and strike.defender.endurance == 0 and not check.fighter.fouled_out:
            table.say(Entry(check.fighter.name, f"adds one of {strike.defender.name}'s teeth to his string"))


class HugeHands(UniqueTrait):
    name = "Huge Hands"
    effect = "All his hits go up one step, and a rolled Critical Hit costs 3 Endurance."

    def sharpen(self, blow: Blow, strike: Strike) -> Blow:
        return Blow(blow + 1) if blow.hits else blow


class Hopeful(UniqueTrait):
    name = "Hopeful"
    effect = "A Bad Miss gives her 2 Endurance back."
    recovery = 2


class Stoneskin(UniqueTrait):
    name = "Stoneskin"
    effect = "A strike of 10 or less costs the striker 1 Endurance, and any Miss but a tie is a Bad Miss."

    def receive(self, blow: Blow, margin: int) -> Blow:
        return Blow.BAD_MISS if margin < 0 else blow

    def sting(self, total: int) -> int:
        return 1 if total <= 10 else 0


class PerfectCalm(UniqueTrait):
    name = "Perfect Calm"
    effect = "She always strikes with advantage and cannot foul. Mind Game does not work on her."
    never_fouls = True
    gullibility = 0

    def before_striking(self, strike: Strike) -> None:
        strike.swing.advantage = True


class GamblersLuck(UniqueTrait):
    name = "Gambler's Luck"
    effect = "She has 10 points a bout to add to her checks and saves, once she has seen the dice."
    uses = 10
    amends_checks = True
    #: What she takes a point to be worth: she pays up to 4 for a point of Endurance or a foul.
    price = 0.45

    def after_failed_save(self, owner: Fighter, save: Sum, dc: int, table: Table) -> bool:
        short = dc - save.total
        if short > owner.unique_uses:
            return False
        option = Option("luck", "Spend luck", "As much as the save needs")
        if not accepts(owner, option, "Spend luck to pass the save?", table, wise=short <= 3):
            return False
        raised = self._spend(owner, short, save.total)
        table.say(Entry(owner.name, "spends luck", Tone.BOON, raised, outcome="success"))
        return True

    def add_to(self, check: Check, strike: Strike, table: Table) -> None:
        owner, verdict = check.fighter, strike.verdict()
        now = strike.worth(verdict, check)
        if strike.worth(strike.supposing(check, check.natural, owner.unique_uses), check) <= now:
            return
        if check is strike.brace and strike.fouls_out(verdict):
            return
        bought = {n: strike.supposing(check, check.natural, n) for n in range(1, owner.unique_uses + 1)}
        profit = {n: strike.worth(each, check) - now - n * self.price for n, each in bought.items()}
        best = max(profit, key=profit.__getitem__)
        points = Field("points", "Points", [Choice(str(n), note=str(each)) for n, each in bought.items()])
        advice = Answer.of("luck", points=best) if profit[best] > 0 else None
        prompt = f"As it stands: {verdict}. Add luck to your check?"
        option = Option("luck", "Spend luck", fields=[points])
        if answer := offer(owner, "luck", prompt, [option], advice, table):
            spent = int(answer.one("points"))
            raised, told = self._spend(owner, spent, check.total), check.told(f"{owner.name} spends luck:")
            table.say(Entry(owner.name, "spends luck", Tone.BOON, raised, told=told))
            check.add(spent, "luck")

    def _spend(self, owner: Fighter, points: int, total: int) -> Sum:
        """Spend points of luck, and return the total that they raise."""
        owner.unique_uses -= points
        return amended(total, Term(points, "luck"))


HARD = (
    Npc("Tofur the Tooth-Taker", Tier.HARD, 5, 6, 3, LastStand(), (COOKIE, HITTER, GRACEFUL)),
    Npc("Falgap the Tree-Thumbed", Tier.HARD, 7, 5, 1, HugeHands(), (COOKIE, HITTER, GRACEFUL)),
    Npc("Meldrix Silverscale", Tier.HARD, 6, 6, 2, Hopeful(), (COOKIE, HITTER, GRACEFUL), charisma=4),
    Npc("Pronk", Tier.HARD, 6, 7, 0, Stoneskin(), (COOKIE, HITTER), size=Size.LARGE),
    Npc("Master Zarderi", Tier.HARD, 5, 5, 5, PerfectCalm(), (COOKIE, HITTER)),
    Npc("Rosewilt", Tier.HARD, 4, 5, 4, GamblersLuck(), (GRACEFUL,), charisma=6),
)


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
