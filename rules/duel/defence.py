"""Meeting an attack: a Dodge, a Parry or a plain defence."""

from dataclasses import dataclass, field

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.characters.features import Feature
from rules.duel.autoplay import tactics
from rules.duel.bout import Bout, Clash, Ending
from rules.duel.duelist import Duelist, off_limits
from rules.duel.maneuvers import Reaction, Stance
from rules.duel.pools import Dice, bonuses, defense_dice, offense_dice
from rules.duel.previews import pool_lines
from rules.duel.round_state import Attack, Edge, Hand
from rules.entries import Term
from rules.names import counted, listing
from rules.refusal import Refusal
from rules.table import Table

_NONE = Answer("none")
_HINTS = {
    Reaction.DODGE: "2 defence dice for each die moved, but any damage is doubled",
    Reaction.PARRY: "Move dice to defence; if unhurt, strike back with as many",
}


@dataclass(slots=True)
class Reply:
    """How a defender meets one attack."""

    reaction: Reaction | None = None
    moved: int = 0
    terms: list[Term] = field(default_factory=list)


@dataclass(slots=True)
class _Dilemma:
    """A defender's choice in the face of one attack."""

    bout: Bout
    defender: Duelist
    attacker: Duelist
    attack: Attack
    #: By the word that answers with it.
    offered: dict[str, Reaction]
    barred: dict[str, str]

    @property
    def spare(self) -> int:
        return self.defender.hand.spare(self.attacker.name)

    def ask(self) -> Ask:
        counts = [Choice(str(count)) for count in range(self.spare, 0, -(self.spare // 26 + 1))]
        dice = Field("dice", "Dice to move", counts, (str(self.spare),), free=True)
        options = [Option(name, kind, _HINTS[kind], [dice]) for name, kind in self.offered.items()]
        return Ask(
            self.defender.name,
            "reaction",
            f"{self.attacker.name} is attacking you. How do you meet it?",
            [Option("none", "Just defend", "Keep your offence dice"), *options],
            safe=_NONE,
            suggested=self.best(),
            reaction=True,
            lethal=self.bout.ending is Ending.DEATH,
            barred=self.barred,
            check=self._preview,
            routine=True,
        )

    def best(self) -> Answer:
        spare = self.spare
        replies = [Reply(), *(reply_with(self.defender, kind, spare) for kind in self.offered.values())]
        pools = {reply.reaction: self._defense(reply).count for reply in replies}
        offense = offense_dice(self.bout, self.attacker, self.attack).count
        best = tactics.reaction(self.bout, self.defender, self.attacker, offense, pools)
        return Answer(best.lower()) if best else _NONE

    def read(self, answer: Answer) -> Reply:
        if answer.choice not in self.offered:
            return Reply()
        spare = self.spare
        typed = answer.one("dice") or str(spare)
        if typed not in map(str, range(spare, 0, -1)):
            raise Refusal(f"You can move from 1 to {spare} unrolled offence dice, not “{typed[:20]}”.")
        return reply_with(self.defender, self.offered[answer.choice], int(typed))

    def _defense(self, reply: Reply) -> Dice:
        return defense_dice(self.bout, self.defender, self.attacker, self.attack.dex_save, reply.terms)

    def _preview(self, answer: Answer) -> str:
        reply = self.read(answer)
        left = f"Offence left: {counted(self.defender.hand.unrolled - reply.moved, 'die', 'dice')}"
        if causes := self.defender.halvings(Edge.OFFENSE):
            left += f", before halving for being {listing(causes)}"
        return "\n".join([*pool_lines("Defence", self._defense(reply)), left])


def dodge_or_parry(bout: Bout, defender: Duelist, attacker: Duelist, attack: Attack, table: Table) -> Reply:
    """Offered only to a defender who still has unrolled offence dice to move."""
    if not defender.hand.attacks or not defender.hand.allows(Reaction.DODGE):
        return Reply()
    stance, barred = defender.hand.stance, _barred(defender, attacker)
    offered = {reaction.lower(): reaction for reaction in _HINTS if reaction.lower() not in barred}
    spare = defender.hand.spare(attacker.name)
    if not spare or not offered or stance not in (Stance.ASK, Stance.AUTO, *offered):
        return Reply()
    dilemma = _Dilemma(bout, defender, attacker, attack, offered, barred)
    # No stance ripostes against the defender's own side.
    may_riposte = "parry" in offered and stance is not Stance.DODGE
    if stance is Stance.ASK or (may_riposte and defender.sides_with(attacker)):
        bout.clash = Clash(attacker.name, attack)
        answer = table.ask(dilemma.ask())
        bout.clash = None
    else:
        answer = dilemma.best() if stance is Stance.AUTO else Answer(stance)
    reply = dilemma.read(answer)
    if reply.moved:
        _withdraw(defender.hand, attacker.name, reply)
    return reply


def _barred(defender: Duelist, attacker: Duelist) -> dict[str, str]:
    barred = {
        reaction.lower(): f"{defender.hand.maneuver.label} does not allow a {reaction}."
        for reaction in _HINTS
        if not defender.hand.allows(reaction)
    }
    if reason := off_limits(defender, attacker):
        barred.setdefault("parry", reason)
    return barred


def reply_with(defender: Duelist, reaction: Reaction, moved: int) -> Reply:
    if reaction is Reaction.DODGE:
        terms = [Term(2 * moved, reaction), *bonuses(defender, Feature.STEP_OF_THE_WIND)]
    else:
        terms = [Term(moved, reaction), *bonuses(defender, Feature.STEP_OF_THE_WIND, Feature.FLASH_OF_GENIUS)]
    return Reply(reaction, moved, terms)


def moved_to(reaction: Reaction | None) -> str:
    """The label of dice that an attack has lost to a reaction."""
    return f"moved to {reaction}"


def _withdraw(hand: Hand, foe: str, reply: Reply) -> None:
    """Take the moved dice out of the defender's attacks, starting from the last."""
    left = reply.moved
    hand.offense -= left
    for attack in reversed(hand.attacks):
        if taken := min(left, hand.movable(attack, foe)):
            attack.terms.append(Term(-taken, moved_to(reply.reaction)))
            left -= taken
            if attack.target in hand.tied:
                hand.tied[attack.target] = min(hand.tied[attack.target], attack.dice)
