"""The choices that a duelist makes outside their declaration. A stance answers them without a wait."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.duel import statistics, tactics
from rules.duel.abilities import ACTIVATED, name_of, unusable
from rules.duel.contests import opposed
from rules.duel.features import Feature
from rules.duel.maneuvers import Maneuver, Reaction, Stance
from rules.duel.pools import Dice, base_defense_dice, bonuses, contest_dice, defense_dice, offense_dice
from rules.duel.previews import pool_lines
from rules.duel.state import Attack, Bout, Clash, Duelist, Edge, Ending, Use, off_limits
from rules.entries import Entry, Term, Tone
from rules.names import counted, listing
from rules.refusal import Refusal
from rules.sheet import Ability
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


def agrees(
    duelist: Duelist,
    option: Option,
    prompt: str,
    table: Table,
    stances: Sequence[Stance] = (Stance.AUTO, Stance.COUNTER, Stance.DODGE, Stance.PARRY),
) -> bool:
    """Offer one reaction, to take or leave. `stances` take it unasked; by default, all that react at all."""
    if duelist.hand.stance is not Stance.ASK:
        return duelist.hand.stance in stances
    options, yes = [option, Option("none", "Let it pass")], Answer(option.value)
    ask = Ask(duelist.name, option.value, prompt, options, safe=_NONE, suggested=yes, reaction=True)
    return table.ask(ask).choice == option.value


def _hostile_reactors(bout: Bout, duelist: Duelist) -> list[Duelist]:
    """Those who count the duelist as a foe, and whose maneuver allows a hostile reaction."""
    others = [other for other in bout.standing if other is not duelist]
    return [
        other for other in others if not other.counts_as_ally(duelist) and other.hand.allows(Reaction.COUNTER)
    ]


def counters(bout: Bout, user: Duelist, uses: Sequence[Use], table: Table) -> None:
    """Each foe may try once to Counter each of a duelist's abilities."""
    for foe in _hostile_reactors(bout, user):
        live = {name_of(use): use for use in uses if ACTIVATED[use.feature].counterable and not use.countered}
        dice = contest_dice(bout, foe, _counter_pool(foe))
        if not live or not dice.count:
            continue
        option = Option("counter", "Counter", "It costs nothing to try")
        if not agrees(foe, option, f"{user.name} is using {listing(live)}. Counter?", table):
            continue
        for name, use in live.items():
            resisting = contest_dice(bout, user, _counter_pool(user))
            deed = f"tries to Counter {user.name}'s {name}"
            margin = opposed(dice, deed, resisting, table, won=f"{name} is lost", lost=f"{name} holds")
            use.countered = margin > 0


def _counter_pool(duelist: Duelist) -> list[Term]:
    return [statistics.proficiency(duelist.sheet), statistics.best_modifier(duelist.sheet, tuple(Ability))]


def countercharmed(bout: Bout, inspired: Duelist, table: Table) -> bool:
    """Whether a foe's Countercharm undoes the Inspiration that a duelist is spending."""
    assert inspired.inspiration
    bard = bout[inspired.inspiration.giver]
    option = Option("countercharm", "Countercharm", "Losing the roll costs a Bardic Inspiration")
    for foe in _hostile_reactors(bout, inspired):
        if foe is bard or not foe.has(Feature.COUNTERCHARM) or unusable(foe, Feature.BARDIC_INSPIRATION):
            continue
        prompt = f"{inspired.name} is spending {bard.name}'s Inspiration. Countercharm it?"
        if agrees(foe, option, prompt, table, (Stance.AUTO, Stance.COUNTER)):
            ours, theirs = base_defense_dice(bout, foe), base_defense_dice(bout, bard)
            deed = f"tries a Countercharm on {inspired.name}"
            margin = opposed(
                ours, deed, theirs, table, won="the Inspiration is lost", lost="the Inspiration holds"
            )
            if margin > 0:
                return True
            if margin < 0:
                foe.kit.features[Feature.BARDIC_INSPIRATION] -= 1
                table.say(Entry(foe.name, "loses a use of Bardic Inspiration", Tone.MISHAP))
    return False


def inspiration(bout: Bout, duelist: Duelist, edge: Edge, foe: Duelist, table: Table) -> list[Term]:
    """Held Inspiration may join any pool as it is rolled."""
    barred = Maneuver.ALL_OUT_ATTACK if edge is Edge.DEFENSE else Maneuver.ALL_OUT_DEFENSE
    gift = duelist.inspiration
    if gift is None or unusable(duelist, Feature.INSPIRATION) or duelist.hand.maneuver is barred:
        return []
    option = Option("inspiration", "Spend Inspiration")
    if not agrees(
        duelist, option, f"Add your Inspiration to your {edge} against {foe.name}?", table, [Stance.AUTO]
    ):
        return []
    lost = countercharmed(bout, duelist, table)
    duelist.inspiration = None
    return [] if lost else [Term(gift.dice, Feature.INSPIRATION)]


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
