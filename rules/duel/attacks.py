"""One exchange: a pool of offence against a pool of defence."""

from collections.abc import Sequence
from dataclasses import replace

from rules.characters.features import Feature
from rules.duel import hands, reactions, statistics
from rules.duel.bout import Bout, Stage
from rules.duel.contests import Contest, opposed
from rules.duel.defence import dodge_or_parry, moved_to
from rules.duel.duelist import Condition, Duelist, off_limits
from rules.duel.maneuvers import Maneuver, Reaction
from rules.duel.pools import Dice, contest_dice, damage, defense_dice, missing_base, offense_dice
from rules.duel.round_state import Attack, Edge
from rules.duel.telling import Exchange, tell_exchange
from rules.duel.vigor import lose_vigor, resolve
from rules.entries import Entry, Pool, Term, Tone
from rules.names import listing
from rules.table import Table


def make_attack(bout: Bout, attacker: Duelist, attack: Attack, table: Table) -> None:
    target = bout[attack.target]
    if off_limits(attacker, target):
        return
    if attack.dice <= 0:
        if moves := [kind for kind in Reaction if any(term.label == moved_to(kind) for term in attack.terms)]:
            several = attacker.declaration and len(attacker.declaration.foes) > 1
            which = f"attack on {target.name}" if several else "attack"
            text = f"gave up their {which} to {listing(moves)}"
            table.say(Entry(attacker.name, text, Tone.MISS))
        return
    if _may_sneak(bout, attacker, target):
        if target.name in attacker.openings:
            attacker.openings.remove(target.name)
        if _dueling_test(bout, attacker, target, Feature.SNEAK_ATTACK, "caught off guard", table):
            attack.terms.append(Term(attacker.sheet.proficiency, Feature.SNEAK_ATTACK))
    if attack.stunning and _dueling_test(bout, attacker, target, Feature.STUNNING_STRIKE, "stunned", table):
        _stun(bout, target)
    _exchange(bout, attacker, attack, None, table)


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
    whose = f"{attacker.name}’s {feature}"
    told = Contest(bout, f"{target.name} is {won} by {whose}", f"{target.name} foils {whose}")
    deed = f"tries a {feature} on {target.name}"
    return opposed(ours, deed, theirs, table, won=won, lost="foils it", told=told) > 0


def _stun(bout: Bout, target: Duelist) -> None:
    # A moderator's stun has no end, and a strike must not give it one.
    if Condition.STUNNED not in target.conditions or target.stunned_through is not None:
        target.conditions[Condition.STUNNED] = ""
        target.stunned_through = bout.round + 1


def _exchange(bout: Bout, attacker: Duelist, attack: Attack, origin: Reaction | None, table: Table) -> None:
    defender = bout[attack.target]
    attack.terms += reactions.inspiration(bout, attacker, Edge.OFFENSE, defender, table)
    offense = offense_dice(bout, attacker, attack)
    if not offense.count:
        table.say(Entry(attacker.name, f"has no dice left to strike {defender.name} with", Tone.MISS))
        return
    reply = dodge_or_parry(bout, defender, attacker, attack, table)
    extra = reply.terms + reactions.inspiration(bout, defender, Edge.DEFENSE, attacker, table)
    hits = _strike(attacker, offense, table)
    dodges = defense_dice(bout, defender, attacker, attack.dex_save, extra).roll(table)
    lost = damage(hits.net, dodges.net) * (2 if reply.reaction is Reaction.DODGE else 1)
    _suffer(bout, Exchange(attacker, defender, hits, dodges, lost, origin, reply.reaction), table)
    if reply.reaction is Reaction.PARRY and not lost:
        riposte = Attack(attacker.name, [Term(reply.moved, "Parry")])
        _exchange(bout, defender, riposte, Reaction.PARRY, table)


def _strike(attacker: Duelist, offense: Dice, table: Table) -> Pool:
    if attacker.hand.maneuver is Maneuver.ALL_OUT_ATTACK:
        _spend_held(attacker)
    return offense.roll(table)


def _suffer(bout: Bout, blow: Exchange, table: Table) -> None:
    defender = blow.defender
    defender.worn += 1
    if defender.hand.maneuver is not Maneuver.ALL_OUT_ATTACK:
        _spend_held(defender)
    change = lose_vigor(defender, blow.lost) if blow.lost and defender.all_vigor else None
    tell_exchange(bout, blow, change, table)
    if change and not change.after:
        resolve(bout, defender, table)
        # A Reaction Attack may be on someone who flees, and is out at once.
        if not defender.vigor and defender.hand.unrolled and blow.origin is not Reaction.ATTACK:
            table.say(Entry(defender.name, "is spent, but fights to the round’s end"))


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
    hits = _strike(attacker, offense, table)
    dodges = defense_dice(bout, target, attacker, extra=extra).roll(table)
    # The plain margin: unlike in `damage`, fumbles can take these hits below zero.
    lost = max(0, hits.net - dodges.net)
    _suffer(bout, Exchange(attacker, target, hits, dodges, lost, Reaction.ATTACK), table)
