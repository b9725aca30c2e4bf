"""One exchange: a pool of offence against a pool of defence."""

from collections.abc import Sequence
from dataclasses import replace

from rules.duel import hands, reactions, statistics
from rules.duel.bout import Bout, Stage
from rules.duel.contests import opposed
from rules.duel.defence import dodge_or_parry
from rules.duel.duelist import Condition, Duelist, off_limits
from rules.duel.features import Feature
from rules.duel.maneuvers import Maneuver, Reaction
from rules.duel.pools import Dice, contest_dice, damage, defense_dice, missing_base, offense_dice
from rules.duel.round_state import Attack, Edge
from rules.duel.vigor import lose_vigor, resolve
from rules.entries import Entry, Pool, Term, Tone
from rules.names import counted
from rules.table import Table

_DEFENDS = {None: "defends", Reaction.DODGE: "Dodges", Reaction.PARRY: "Parries"}


def make_attack(bout: Bout, attacker: Duelist, attack: Attack, table: Table) -> None:
    target = bout[attack.target]
    if attack.dice <= 0 or off_limits(attacker, target):
        return
    if _may_sneak(bout, attacker, target):
        if target.name in attacker.openings:
            attacker.openings.remove(target.name)
        if _dueling_test(bout, attacker, target, Feature.SNEAK_ATTACK, "caught off guard", table):
            attack.terms.append(Term(attacker.sheet.proficiency, Feature.SNEAK_ATTACK))
    if attack.stunning and _dueling_test(bout, attacker, target, Feature.STUNNING_STRIKE, "stunned", table):
        _stun(bout, target)
    _exchange(bout, attacker, attack, "attacks", table)


def _may_sneak(bout: Bout, rogue: Duelist, target: Duelist) -> bool:
    if not rogue.has(Feature.SNEAK_ATTACK):
        return False
    flanked = any(target.name in ally.hand.aimed for ally in bout.allies(rogue))
    return target.name in rogue.openings or (flanked and Condition.DEAFENED not in rogue.conditions)


def _dueling_test(
    bout: Bout, attacker: Duelist, target: Duelist, feature: Feature, won: str, table: Table
) -> bool:
    ours = contest_dice(bout, attacker, statistics.dueling(attacker))
    theirs = contest_dice(bout, target, statistics.dueling(target))
    return opposed(ours, f"tries a {feature} on {target.name}", theirs, table, won=won, lost="foils it") > 0


def _stun(bout: Bout, target: Duelist) -> None:
    # A moderator's stun has no end, and a strike must not give it one.
    if Condition.STUNNED not in target.conditions or target.stunned_through is not None:
        target.conditions[Condition.STUNNED] = ""
        target.stunned_through = bout.round + 1


def _exchange(bout: Bout, attacker: Duelist, attack: Attack, verb: str, table: Table) -> None:
    defender = bout[attack.target]
    attack.terms += reactions.inspiration(bout, attacker, Edge.OFFENSE, defender, table)
    offense = offense_dice(bout, attacker, attack)
    if not offense.count:
        table.say(Entry(attacker.name, f"has no dice left to strike {defender.name} with", Tone.MISS))
        return
    reply = dodge_or_parry(bout, defender, attacker, attack, table)
    extra = reply.terms + reactions.inspiration(bout, defender, Edge.DEFENSE, attacker, table)
    hits = _strike(attacker, offense, f"{verb} {defender.name}", table)
    dodges = defense_dice(bout, defender, attacker, attack.dex_save, extra).roll(table)
    lost = damage(hits.net, dodges.net) * (2 if reply.reaction is Reaction.DODGE else 1)
    _suffer(bout, defender, dodges, lost, reply.reaction, table)
    if reply.reaction is Reaction.PARRY and not lost:
        riposte = Attack(attacker.name, [Term(reply.moved, "Parry")])
        _exchange(bout, defender, riposte, "ripostes against", table)


def _strike(attacker: Duelist, offense: Dice, text: str, table: Table) -> Pool:
    if attacker.hand.maneuver is Maneuver.ALL_OUT_ATTACK:
        _spend_held(attacker)
    pool = offense.roll(table)
    table.say(Entry(attacker.name, text, Tone.ROLL, pool=pool, outcome=counted(max(0, pool.net), "hit")))
    return pool


def _suffer(
    bout: Bout, defender: Duelist, dodges: Pool, lost: int, reaction: Reaction | None, table: Table
) -> None:
    defender.worn += 1
    if defender.hand.maneuver is not Maneuver.ALL_OUT_ATTACK:
        _spend_held(defender)
    text = _DEFENDS[reaction] if dodges.faces else "has no defence"
    if not lost:
        table.say(Entry(defender.name, text, Tone.MISS, pool=dodges, outcome="unhurt"))
        return
    change = lose_vigor(defender, lost)
    outcome = f"{lost} damage" + (" (doubled)" if reaction is Reaction.DODGE else "")
    table.say(Entry(defender.name, text, Tone.HIT, pool=dodges, outcome=outcome, change=change))
    if change.before and not change.after:
        resolve(bout, defender, table)


def _spend_held(duelist: Duelist) -> None:
    duelist.hand.held = [gift for gift in duelist.hand.held if not duelist.benefits_from(gift)]


def take_guard(bout: Bout) -> None:
    """Between a round's attacks and the next, deal everyone the latest split that the whole table knows.

    A hidden declaration must not show through a Reaction Attack, and abilities are not yet paid for.
    """
    if bout.stage is Stage.ATTACK:
        return
    known = {}
    for duelist in bout.standing:
        declared = duelist.declaration
        if declared is None or declared.hidden:
            declared = duelist.previous or hands.plain(duelist, Maneuver.ATTACK, None)
        known[duelist.name] = replace(declared, uses=[])
    for name, hand in hands.deal(bout, known).items():
        bout[name].hand = hand


def no_reaction_attack(bout: Bout, attacker: Duelist, target: Duelist) -> str:
    """Why the attacker cannot make a Reaction Attack on the target, or ""."""
    if not attacker.hand.allows(Reaction.ATTACK):
        return f"{attacker.name}'s {attacker.hand.maneuver.label} does not allow a Reaction Attack."
    if off_limits(attacker, target):
        return f"{target.name} is not a foe whom {attacker.name} may attack."
    if not _reaction_dice(bout, attacker, target).count:
        return f"{attacker.name} has no offence dice for a Reaction Attack."
    return ""


def _reaction_dice(bout: Bout, attacker: Duelist, target: Duelist, extra: Sequence[Term] = ()) -> Dice:
    terms = [Term(attacker.hand.offense_against(target.name), "offence"), *extra]
    return offense_dice(bout, attacker, Attack(target.name, terms))


def reaction_attack(bout: Bout, attacker: Duelist, target: Duelist, table: Table) -> None:
    inspired = reactions.inspiration(bout, attacker, Edge.OFFENSE, target, table)
    offense = _reaction_dice(bout, attacker, target, inspired)
    extra = missing_base(bout, target) + reactions.inspiration(bout, target, Edge.DEFENSE, attacker, table)
    hits = _strike(attacker, offense, f"makes a Reaction Attack on {target.name}", table)
    dodges = defense_dice(bout, target, attacker, extra=extra).roll(table)
    # The plain margin: unlike in `damage`, fumbles can take these hits below zero.
    _suffer(bout, target, dodges, max(0, hits.net - dodges.net), None, table)
