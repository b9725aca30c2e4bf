"""The main action of someone who plays themselves. Nothing here reads a foe's figures."""

from dataclasses import replace
from math import lcm

from rules.asks import Answer
from rules.freakfest.catalog import WeaponKind
from rules.freakfest.catalog.vocabulary import read_bonus
from rules.freakfest.character import Condition, HealthState, Wear
from rules.freakfest.damage_dice import healing_dice
from rules.freakfest.encounter import Arms, Encounter, Fighter, Use
from rules.freakfest.inventory import jams, repair_roll
from rules.freakfest.swing import Prospect, Swing, prospect
from rules.freakfest.wounds import room_to_live

_PASS = Answer("pass")
_FAILING = (HealthState.WEAKENED, HealthState.STRUGGLING)
_Way = tuple[Swing, Prospect]


def suggest_action(encounter: Encounter, fighter: Fighter, arms: Arms, quarry: Fighter | None) -> Answer:
    """The action that plays well."""
    foes = _foes(encounter, fighter, quarry)
    swings = _usable(arms, at_runners=foes[0].flight is not None) if foes else []
    if not swings:
        return _PASS
    if not quarry and fighter.final_push == Use.READY:
        return Answer("final push")
    if not quarry and (remedy := _remedy(fighter)):
        return remedy
    if fighter.npc:
        return _as_an_npc(encounter, fighter, _best_first(swings), foes, quarry)
    return _attack(encounter, fighter, swings[0] if len(swings) == 1 else _best_first(swings)[0][0], foes)


def cautious_action(encounter: Encounter, fighter: Fighter, arms: Arms, quarry: Fighter | None) -> Answer:
    """The action for a player's character while they are away."""
    foes = _foes(encounter, fighter, quarry)
    swings = _usable(arms, at_runners=foes[0].flight is not None) if foes else []
    if swings and not quarry and (remedy := _remedy(fighter)):
        return remedy
    safe = next((way for way in _best_first(swings) if _is_safe(fighter, way)), None)
    if safe:
        return _attack(encounter, fighter, safe[0], foes)
    # A punch cannot be held back, so it is never thrown at a player's character.
    npcs = [foe for foe in foes if foe.npc]
    punch = next((it for it in swings if it.weapon is None and _cannot_drop(fighter, it)), None)
    return _attack(encounter, fighter, punch, npcs) if punch and npcs else _PASS


def attack_again(encounter: Encounter, fighter: Fighter, arms: Arms, last: Answer) -> Answer | None:
    """Return an attack once more, if it can neither drop its maker nor kill a player's character."""
    swing = next((it for it in _usable(arms) if it.name == last.one("weapon")), None)
    if last.choice != "attack" or swing is None:
        return None
    targets = [encounter.fighters[name] for name in last.many("target")]
    damages = map(swing.damage, (*swing.table.rows, swing.table.natural_20))
    most = swing.hits * max(it.most for it in damages if it)
    if not _cannot_drop(fighter, swing, len(targets)) or any(
        not it.standing or it.flight or (not it.npc and room_to_live(it, most) < most) for it in targets
    ):
        return None
    return replace(last, details={name: it for name, it in last.details.items() if name != "trick"})


def bearable_attack(encounter: Encounter, fighter: Fighter, arms: Arms, target: Fighter) -> Answer:
    """Return the best attack that cannot drop its maker, or a pass."""
    swing = next((way[0] for way in _best_first(_usable(arms)) if _cannot_drop(fighter, way[0])), None)
    return _attack(encounter, fighter, swing, [target]) if swing else _PASS


def _cannot_drop(fighter: Fighter, swing: Swing, targets: int = 1) -> bool:
    chances = prospect(swing)
    return max(chances.usual_cost, chances.fumble_cost) * max(swing.hits, targets) < fighter.character.health


def _foes(encounter: Encounter, fighter: Fighter, quarry: Fighter | None) -> list[Fighter]:
    """Whom to go for: runners only when nobody else is left."""
    if quarry:
        return [] if fighter.is_ally(quarry) else [quarry]
    foes = [other for other in encounter.fighters.values() if other.side != fighter.side and other.standing]
    if encounter.given_back:
        foes = [foe for foe in foes if (fighter.name, foe.name) != encounter.given_back[0]]
    return [foe for foe in foes if not foe.flight] or foes


def usable_weapons(arms: Arms, at_runners: bool = False) -> list[str]:
    """The weapons that are neither jammed nor above their holder's rank, best first."""
    swings = [swing for swing in _usable(arms, at_runners) if swing.weapon]
    return [swing.name for swing in (swings if len(swings) < 2 else (way[0] for way in _best_first(swings)))]


def _usable(arms: Arms, at_runners: bool = False) -> list[Swing]:
    return [
        swing
        for swing, gear in arms.values()
        if (gear is None or (gear.wear == Wear.SOUND and not swing.above_rank))
        and not (at_runners and swing.kind == WeaponKind.MELEE)
    ]


def _best_first(swings: list[Swing]) -> list[_Way]:
    ways = [(swing, prospect(swing)) for swing in swings]
    ways.sort(key=lambda way: -way[1].gain * way[0].hits)
    return ways


def _remedy(fighter: Fighter) -> Answer | None:
    character = fighter.character
    failing = character.state in _FAILING and character.room_to_heal(overheal=False)
    if not (failing or character.conditions):
        return None
    items = fighter.usable_items().values()
    wanted = [item for item in items if failing and item.heals]
    wanted = wanted or [it for it in items if any(map(_is_harmful, character.conditions_among(it.cures)))]
    best = max(wanted, key=lambda item: healing_dice(item.heals).mean, default=None)
    return Answer.of("use", item=best.name, target=fighter.name) if best else None


def _is_harmful(condition: Condition) -> bool:
    entry = condition.entry
    hinders = entry and (entry.disadvantage or any(read_bonus(it)[1] < 0 for it in entry.bonus))
    return bool(condition.damage or condition.modifier < 0 or hinders)


def _is_safe(fighter: Fighter, way: _Way) -> bool:
    """Only a natural 1 can hurt the attacker, and not enough to drop them."""
    swing, chances = way
    return not chances.usual_cost and chances.fumble_cost * swing.hits < fighter.character.health


def _as_an_npc(
    encounter: Encounter, fighter: Fighter, ways: list[_Way], foes: list[Fighter], quarry: Fighter | None
) -> Answer:
    bearable = [way for way in ways if _bearable_hits(fighter, way)]
    paying = [way for way in bearable if way[1].gain > 0 or _would_inflict(way[0], foes)]
    if paying and paying[0][0].weapon:
        paying = [way for way in paying if way[0].weapon]
    if not paying and bearable and _luck_holds(fighter, bearable[0][0]):
        paying = bearable[:1]
    if not paying:
        return _PASS if quarry else _instead(encounter, fighter, foes)
    # Going round its attacks and its foes, and slipping a place each time that both come round together.
    made = fighter.attacks_made
    way = paying[made % len(paying)]
    shift = made + made // lcm(len(paying), len(foes))
    return _attack(encounter, fighter, way[0], foes, shift, _bearable_hits(fighter, way))


def _would_inflict(swing: Swing, foes: list[Fighter]) -> bool:
    """Whether its condition makes an attack worth making, whatever its damage. The board shows who has it."""
    name = swing.weapon.inflicts if swing.weapon else ""
    return bool(name) and not all(foe.character.conditions_among([name]) for foe in foes)


def _luck_holds(fighter: Fighter, swing: Swing) -> bool:
    """Whether a poor attack is still worth a try. A weapon may never hurt anyone, so its tries count too."""
    return max(fighter.self_harm, fighter.attacks_made if swing.weapon else 0) <= fighter.dealt


def _bearable_hits(fighter: Fighter, way: _Way) -> int:
    """How many hits an NPC can throw and stay up. Once it has been hit, it will chance a natural 1."""
    swing, chances = way
    cost = chances.usual_cost if fighter.landed else max(chances.usual_cost, chances.fumble_cost)
    return min(swing.hits, (fighter.character.health - 1) // cost) if cost else swing.hits


def _instead(encounter: Encounter, fighter: Fighter, foes: list[Fighter]) -> Answer:
    """With no attack worth making, it clears a jam, holds a foe for its allies, or runs."""
    character = fighter.character
    for name in jams(character):
        if repair_roll(character, name, fighter.catalog) == 1:
            return Answer.of("repair", weapon=name)
    allies = (other for other in encounter.others(fighter) if fighter.is_ally(other) and other.standing)
    if any(_fights_on(ally) for ally in allies):
        if any(held in foes for held in encounter.held_by(fighter)):
            return _PASS
        if loose := [foe for foe in foes if not foe.grapple and not foe.flight]:
            return Answer.of("grapple", target=loose[encounter.order.index(fighter.name) % len(loose)].name)
    return _PASS if fighter.grapple or foes[0].flight else Answer("flee")


def _fights_on(fighter: Fighter) -> bool:
    ways = _best_first(_usable(fighter.arms()))
    return not fighter.flight and any(way[1].gain > 0 and _bearable_hits(fighter, way) for way in ways)


def _attack(
    encounter: Encounter, fighter: Fighter, swing: Swing, foes: list[Fighter], shift: int = 0, hits: int = 0
) -> Answer:
    # Starting from a place in the order spreads a side's blows.
    first = (encounter.order.index(fighter.name) + shift) % len(foes)
    targets = (foes[first:] + foes[:first])[: swing.weapon.targets if swing.weapon else 1]
    details = {"target": tuple([target.name for target in targets]), "weapon": (swing.name,)}
    if 0 < hits < swing.hits:
        details["hits"] = (str(hits),)
    return Answer("attack", details)
