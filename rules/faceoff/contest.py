"""The two checks of a strike, and what any pair of rolls would come to."""

from dataclasses import dataclass, field

from rules.entries import Entry, Sum, Term, Told, Tone
from rules.faceoff.blows import FOULS_TO_LOSE, Blow, fouls_for
from rules.faceoff.competitor import Trait
from rules.faceoff.match import Fighter, Match, ToughCookie
from rules.faceoff.unique import UniqueTrait
from rules.knacks import NO_KNACK, Knack
from rules.names import counted
from rules.sheet import Ability
from rules.table import Table

#: The worth of winning the bout, beside 2 for a point of Endurance or a foul.
DECISIVE = 100


@dataclass(slots=True)
class Check:
    """One side of the contest."""

    fighter: Fighter
    unique: UniqueTrait
    terms: list[Term] = field(default_factory=list)
    advantage: bool = False
    disadvantage: bool = False
    mind_game: bool = False
    natural: int = 0
    #: The sum of the terms, which tactics read far more often than it changes.
    modifier: int = 0
    #: Which strike of the match it belongs to, and how that is told until its result is known.
    exchange: str = ""
    lead: str = ""
    knack: Knack = NO_KNACK

    def told(self, working: str) -> Told:
        """A part of the strike, with `working` as its small print."""
        return Told(self.exchange, self.lead, working=working)

    def add(self, value: int, label: str) -> None:
        self.terms.append(Term(value, label))
        self.modifier += value

    @property
    def total(self) -> int:
        return self.total_on(self.natural)

    def total_on(self, face: int) -> int:
        return face + self.modifier if self.knack is NO_KNACK else self.knack.total(face, self.modifier)

    @property
    def edge(self) -> int:
        """1 with advantage, −1 with disadvantage, and 0 with both or neither."""
        return self.advantage - (self.disadvantage and not self.unique.ignores_disadvantage)

    def roll(self, text: str, table: Table, working: str = "") -> None:
        name, edge = self.fighter.name, self.edge
        roll = self.knack.lifted(table.d20(name, *self.terms, advantage=edge > 0, disadvantage=edge < 0))
        self.natural = roll.natural
        how = " with advantage" if edge > 0 else " with disadvantage" if edge else ""
        text, working = text + how, (working or text) + how
        table.narrate(lambda: table.say(Entry(name, text, Tone.ROLL, roll, told=self.told(working))))


def amended(total: int, *terms: Term) -> Sum:
    """A total that is already on show, with more modifiers."""
    return Sum.of(20, (), Term(total, "rolled"), *terms)


@dataclass(slots=True)
class Verdict:
    """What a pair of rolls comes to if nobody spends anything more."""

    blow: Blow
    fouls: int
    #: Graceful Save would prevent the foul.
    savable: bool
    #: Endurance that the striker loses.
    sting: int

    def __str__(self) -> str:
        return self.blow.label + (f" and {counted(self.fouls, 'foul')}" if self.fouls else "")


@dataclass(slots=True)
class Strike:
    match: Match
    #: The striker's Strength check.
    swing: Check
    #: The defender's Constitution check.
    brace: Check
    #: Modifiers of the swing that count only toward fouls.
    foul_terms: list[Term] = field(default_factory=list)

    @property
    def striker(self) -> Fighter:
        return self.swing.fighter

    @property
    def defender(self) -> Fighter:
        return self.brace.fighter

    @property
    def margin(self) -> int:
        return self.swing.total - self.brace.total

    @property
    def cushioned(self) -> bool:
        """Whether the defender could take 1 off a loss with Tough Cookie."""
        reduces = self.match.options.tough_cookie is ToughCookie.REDUCE
        return reduces and self.defender.can_use(Trait.TOUGH_COOKIE)

    def verdict(self) -> Verdict:
        return self.judge(self.swing.natural, self.swing.total, self.brace.total)

    def supposing(self, check: Check, natural: int, extra: int = 0) -> Verdict:
        """The verdict if one of the checks showed another face, or had more added."""
        total = check.total_on(natural) + extra
        if check is self.swing:
            return self.judge(natural, total, self.brace.total)
        return self.judge(self.swing.natural, self.swing.total, total)

    def judge(self, natural: int, swing: int, brace: int) -> Verdict:
        """The verdict on the totals `swing` and `brace`, where the striker's die shows `natural`."""
        attack, defence, margin = self.swing.unique, self.brace.unique, swing - brace
        blow = defence.receive(attack.sharpen(Blow.from_margin(margin), self), margin)
        for_fouls = swing + sum(term.value for term in self.foul_terms) if self.foul_terms else swing
        fouls = 0 if attack.never_fouls else fouls_for(natural, for_fouls)
        savable = fouls > 0 and self._graceful_save_helps(natural, for_fouls)
        if attack.fouls_on_miss and margin <= 0:
            fouls, savable = max(fouls, 1), False
        return Verdict(blow, fouls, savable, defence.sting(swing))

    def _graceful_save_helps(self, natural: int, total: int) -> bool:
        if self.swing.mind_game or not self.striker.can_use(Trait.GRACEFUL_SAVE):
            return False
        return not fouls_for(natural, total + self.striker.competitor.sheet.modifier(Ability.DEX))

    def regain(self, blow: Blow) -> int:
        """The Endurance that the defender gets back."""
        if blow is not Blow.BAD_MISS or self.defender.flinching:
            return 0
        return self.match.regainable(self.defender, self.brace.unique.recovery)

    def knocks_out(self, blow: Blow) -> bool:
        """Whether the defender drops, whatever they spend on softening the blow."""
        defender, loss = self.defender, blow.loss
        if loss < defender.endurance or (self.brace.unique.averts_knockout and defender.unique_uses):
            return False
        return loss - self.cushioned >= defender.endurance

    def fouls_out(self, verdict: Verdict) -> bool:
        return not verdict.savable and self.striker.fouls + verdict.fouls >= FOULS_TO_LOSE

    def worth(self, verdict: Verdict, to: Check) -> int:
        """How good a verdict is for one side. Between verdicts of equal worth there is nothing to choose."""
        blow = verdict.blow
        worth = 2 * (blow.loss - self.regain(blow) - verdict.fouls - verdict.sting)
        worth += blow.dazes + verdict.savable
        if self.fouls_out(verdict):
            worth -= DECISIVE
        elif self.knocks_out(blow):
            worth = DECISIVE
        elif verdict.sting >= self.striker.endurance:
            worth -= DECISIVE
        return worth if to is self.swing else -worth
