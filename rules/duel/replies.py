"""Meeting an attack: a Dodge, a Parry or a plain defence."""

from dataclasses import dataclass, field, replace

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.duel import tactics
from rules.duel.bout import Bout, Clash, Ending
from rules.duel.duelist import Duelist, off_limits
from rules.duel.features import Feature
from rules.duel.maneuvers import Reaction, Stance
from rules.duel.moves import Attack
from rules.duel.pools import Dice, bonuses, defense_dice, offense_dice
from rules.duel.previews import pool_lines
from rules.entries import Term
from rules.names import counted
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


def dodge_or_parry(bout: Bout, defender: Duelist, attacker: Duelist, attack: Attack, table: Table) -> Reply:
    """Offered only to a defender who still has unrolled offence dice to move."""
    spare, stance = defender.hand.unrolled, defender.hand.stance
    barred: dict[str, str] = {
        reaction.lower(): f"{defender.hand.maneuver.label} does not allow a {reaction}."
        for reaction in _HINTS
        if not defender.hand.allows(reaction)
    }
    if reason := off_limits(defender, attacker):
        barred.setdefault("parry", reason)
    offered = {reaction.lower(): reaction for reaction in _HINTS if reaction.lower() not in barred}
    if not spare or not offered or stance not in (Stance.ASK, Stance.AUTO, *offered):
        return Reply()

    def read(answer: Answer) -> Reply:
        if answer.choice not in offered:
            return Reply()
        typed = answer.one("dice") or str(spare)
        if typed not in map(str, range(1, spare + 1)):
            raise Refusal(f"You can move from 1 to {spare} unrolled offence dice, not “{typed[:20]}”.")
        return reply_with(defender, offered[answer.choice], int(typed))

    def defense(reply: Reply) -> Dice:
        return defense_dice(bout, defender, attacker, attack.dex_save, reply.terms)

    def preview(answer: Answer) -> str:
        reply = read(answer)
        left = f"Offence left: {counted(spare - reply.moved, 'die', 'dice')}"
        return "\n".join([*pool_lines("Defence", defense(reply)), left])

    replies = [Reply(), *(reply_with(defender, reaction, spare) for reaction in offered.values())]
    pools = {reply.reaction: defense(reply).count for reply in replies}
    best = tactics.reaction(bout, defender, attacker, offense_dice(bout, attacker, attack).count, pools)
    suggested = Answer(best.lower()) if best else _NONE
    if stance is Stance.ASK:
        counts = [Choice(str(count)) for count in range(spare, 0, -(spare // 26 + 1))]
        dice = Field("dice", "Dice to move", counts, (str(spare),), free=True)
        options = [Option(name, reaction, _HINTS[reaction], [dice]) for name, reaction in offered.items()]
        options.append(Option("none", "Just defend", "Keep your offence dice"))
        prompt = f"{attacker.name} is attacking you. How do you meet it?"
        ask = Ask(defender.name, "reaction", prompt, options, _NONE, suggested, reaction=True, barred=barred)
        bout.clash = Clash(attacker.name, attack)
        reply = read(table.ask(replace(ask, check=preview, lethal=bout.ending is Ending.DEATH)))
        bout.clash = None
    else:
        reply = read(suggested if stance is Stance.AUTO else Answer(stance))
    _withdraw(defender, reply)
    return reply


def reply_with(defender: Duelist, reaction: Reaction, moved: int) -> Reply:
    if reaction is Reaction.DODGE:
        terms = [Term(2 * moved, reaction), *bonuses(defender, Feature.STEP_OF_THE_WIND)]
    else:
        terms = [Term(moved, reaction), *bonuses(defender, Feature.STEP_OF_THE_WIND, Feature.FLASH_OF_GENIUS)]
    return Reply(reaction, moved, terms)


def _withdraw(defender: Duelist, reply: Reply) -> None:
    """Take the moved dice out of the defender's attacks, starting from the last."""
    left = reply.moved
    defender.hand.offense -= left
    for attack in reversed(defender.hand.attacks):
        if taken := min(left, attack.dice):
            attack.terms.append(Term(-taken, f"moved to {reply.reaction}"))
            left -= taken
