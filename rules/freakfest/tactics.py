"""The main action of someone who plays themselves."""

from rules.asks import Answer
from rules.freakfest.catalog import WeaponKind
from rules.freakfest.character import Wear
from rules.freakfest.encounter import Arms, Encounter, Fighter, Use
from rules.freakfest.health import HealthState
from rules.freakfest.swing import Swing, expected_damage


def suggest_action(encounter: Encounter, fighter: Fighter, arms: Arms, quarry: Fighter | None) -> Answer:
    if quarry and fighter.is_ally(quarry):
        return Answer("pass")
    swings = _usable(arms)
    foes = [other for other in encounter.fighters.values() if other.standing and other.side != fighter.side]
    foes = [quarry] if quarry else [foe for foe in foes if not foe.flight] or foes
    if foes and foes[0].flight:
        swings = [swing for swing in swings if swing.kind != WeaponKind.MELEE]
    if not foes or not swings:
        return Answer("pass")
    if not quarry:
        if fighter.final_push == Use.READY:
            return Answer("final push")
        character = fighter.character
        failing = character.state in (HealthState.WEAKENED, HealthState.STRUGGLING)
        if failing and character.room_to_heal(overheal=False) and (remedies := fighter.remedies()):
            return Answer.of("use", item=max(remedies.values(), key=lambda item: item.heals).name)
    swing = max(swings, key=_worth) if len(swings) > 1 else swings[0]
    # Picking a foe by place in the order spreads a side's blows, and reads nobody's hidden figures.
    first = encounter.order.index(fighter.name) % len(foes)
    targets = (foes[first:] + foes[:first])[: swing.weapon.targets if swing.weapon else 1]
    return Answer.of("attack", target=[target.name for target in targets], weapon=swing.name)


def usable_weapons(arms: Arms, at_runners: bool = False) -> list[str]:
    """The weapons that are neither jammed nor above their holder's rank, best first."""
    swings = [s for s in _usable(arms) if s.weapon and not (at_runners and s.kind == WeaponKind.MELEE)]
    return [swing.name for swing in sorted(swings, key=_worth, reverse=True)]


def _usable(arms: Arms) -> list[Swing]:
    return [
        swing
        for swing, gear in arms.values()
        if gear is None or (gear.wear == Wear.SOUND and not swing.above_rank)
    ]


def _worth(swing: Swing) -> float:
    dealt, taken = expected_damage(swing)
    return (dealt - taken) * swing.hits
