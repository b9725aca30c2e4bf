"""The Easy NPCs and their unique traits."""

from rules.asks import Option
from rules.entries import Entry, Term, Tone
from rules.faceoff.blows import Blow
from rules.faceoff.competitor import Trait
from rules.faceoff.contest import Check, Strike
from rules.faceoff.match import Fighter, Match
from rules.faceoff.offers import accepts, offer_reroll
from rules.faceoff.roster.npc import COOKIE, GRACEFUL, HITTER, Npc, Tier
from rules.faceoff.unique import UniqueTrait
from rules.sheet import Ability, Size
from rules.table import Table


class EasilyRattled(UniqueTrait):
    name = "Easily Rattled"
    effect = "Mind Game is worth double against him."
    gullibility = 2


class LuckyBreak(UniqueTrait):
    name = "Lucky Break"
    effect = "Three times a bout he can reroll his own check, after everyone else's rerolls."
    uses = 3
    amends_checks = True

    def reroll(self, check: Check, strike: Strike, table: Table) -> None:
        means = [Option("lucky break", self.name, "Reroll the check")]
        while check.fighter.unique_uses and offer_reroll(check, strike, means, table):
            check.fighter.unique_uses -= 1


class GiantSlapper(UniqueTrait):
    name = "Giant Slapper"
    effect = "Once a bout, against anyone Medium or bigger, she can raise a Hit or Good Hit by one step."
    uses = 1

    def press(self, blow: Blow, strike: Strike, table: Table) -> Blow:
        rebak, big = strike.striker, strike.defender.competitor.sheet.size >= Size.MEDIUM
        if not (rebak.unique_uses and big and blow in (Blow.HIT, Blow.GOOD_HIT)) or strike.knocks_out(blow):
            return blow
        raised = Blow(blow + 1)
        wise = raised.loss > blow.loss or rebak.endurance == 1
        prompt = f"Raise the {blow.label} to a {raised.label}?"
        if not accepts(rebak, Option("giant slapper", self.name), prompt, table, wise=wise):
            return blow
        rebak.unique_uses -= 1
        return raised


class FlawlessForm(UniqueTrait):
    name = "Flawless Form"
    effect = "She cannot foul, and a natural 1 on her strike is rolled again, once."
    rerolls_ones = True
    never_fouls = True


class Unruffled(UniqueTrait):
    name = "Unruffled"
    effect = "Nothing can put their strikes at a disadvantage."
    ignores_disadvantage = True


def _regain_mind_game(fighter: Fighter, by: str, table: Table) -> None:
    if not fighter.can_use(Trait.MIND_GAME):
        fighter.uses[Trait.MIND_GAME] = 1
        table.say(Entry(fighter.name, f"gets Mind Game back ({by})", Tone.BOON))


class Encore(UniqueTrait):
    name = "Encore"
    effect = "He gets Mind Game back whenever he has the higher total with it, striking or defending."
    regains_mind_game = True

    def after_strike(self, check: Check, strike: Strike, table: Table) -> None:
        lead = strike.margin if check is strike.swing else -strike.margin
        if check.mind_game and lead > 0:
            _regain_mind_game(check.fighter, self.name, table)


class PaddedBeard(UniqueTrait):
    name = "Padded Beard"
    effect = "No blow does more to him than a plain Hit."

    def receive(self, blow: Blow, margin: int) -> Blow:
        return min(blow, Blow.HIT)


class OneMorePint(UniqueTrait):
    name = "One More Pint"
    effect = "From round 4 she is drunk, and every strike has advantage, hers and her opponent's."
    sober_rounds = 3

    def before_striking(self, strike: Strike) -> None:
        strike.swing.advantage |= strike.match.round > self.sober_rounds

    def before_defending(self, strike: Strike, table: Table) -> None:
        self.before_striking(strike)

    def end_round(self, owner: Fighter, match: Match, table: Table) -> None:
        if match.round == self.sober_rounds:
            table.say(Entry(owner.name, "is drunk: from now on both sides strike with advantage"))


class Blind(UniqueTrait):
    name = "Blind"
    effect = "His strikes count 4 lower for fouls, so he fouls on 11 or less."

    def before_striking(self, strike: Strike) -> None:
        strike.foul_terms.append(Term(strike.striker.competitor.sheet.modifier(Ability.DEX), self.name))


class Cheeky(UniqueTrait):
    name = "Cheeky"
    effect = "Hits on him go up one step, as far as Critical, but each miss gives him Mind Game back."
    regains_mind_game = True

    def receive(self, blow: Blow, margin: int) -> Blow:
        return Blow(blow + 1) if blow in (Blow.HIT, Blow.GOOD_HIT) else blow

    def after_strike(self, check: Check, strike: Strike, table: Table) -> None:
        if check is strike.brace and strike.margin <= 0:
            _regain_mind_game(check.fighter, self.name, table)


EASY = (
    Npc("Trent Fischman", Tier.EASY, 3, 2, 0, EasilyRattled()),
    Npc("Lucky Lonaghan", Tier.EASY, 3, 3, 2, LuckyBreak()),
    Npc("Rebak Rednose", Tier.EASY, 2, 3, 2, GiantSlapper(), size=Size.SMALL),
    Npc("Yzura Goldleaf", Tier.EASY, 2, 3, 5, FlawlessForm(), charisma=3, intelligence=3),
    Npc("Kuani Koolwave", Tier.EASY, 3, 3, 3, Unruffled(), (HITTER, GRACEFUL), charisma=2),
    Npc("Fabio the Famous", Tier.EASY, 2, 3, 3, Encore(), charisma=5),
    Npc("Hairy Harry", Tier.EASY, 3, 3, 1, PaddedBeard(), (COOKIE,), size=Size.SMALL),
    Npc("Gerthri Hillbrow", Tier.EASY, 3, 4, 0, OneMorePint(), (COOKIE,)),
    Npc("Sandwich", Tier.EASY, 3, 7, -4, Blind(), (COOKIE,)),
    Npc("Cheeky Lad (Oliver)", Tier.EASY, 2, 3, 2, Cheeky(), size=Size.SMALL, charisma=5),
)
