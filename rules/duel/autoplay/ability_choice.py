"""The abilities that automatic play adds to its maneuver."""

from rules.characters.features import Feature
from rules.duel import hands
from rules.duel.abilities import ACTIVATED, unusable
from rules.duel.autoplay.maneuver_choice import is_pressing
from rules.duel.bout import Bout
from rules.duel.duelist import Condition, Duelist

#: Rage adds no dice, but makes a pool score a fifth more.
_WORTH_IN_DICE = {
    Feature.FLURRY: hands.BOOSTS[Feature.FLURRY],
    Feature.CHANNEL_DIVINITY: hands.BOOSTS[Feature.CHANNEL_DIVINITY],
    Feature.RAGE: 2,
}


def abilities_for(
    bout: Bout, duelist: Duelist, foe: Duelist, ward: Duelist, offense: int, defense: int
) -> list[str]:
    """As they would be typed, for a split of so many dice. `ward` is who needs help: self or an ally."""
    usable = {it for it in duelist.kit.features if it in ACTIVATED and not unusable(duelist, it)}
    if not (usable or duelist.inspiration):
        return []
    can = usable.__contains__
    pressing = is_pressing(offense, defense)
    edge = "offense" if pressing else "defense"
    using = [f"{feature} {edge}" for feature in (Feature.RAGE, Feature.CHANNEL_DIVINITY) if can(feature)]
    if can(Feature.LAY_ON_HANDS) and defense and not ward.hand.held:
        using.append(f"{Feature.LAY_ON_HANDS} on {ward.name}")
    if can(Feature.WILD_SHAPE) and not duelist.wild_vigor:
        using.append(Feature.WILD_SHAPE)
    if pressing and can(Feature.RECKLESS_ATTACK) and defense >= hands.RECKLESS_PRICE:
        using.append(Feature.RECKLESS_ATTACK)
    if pressing and can(Feature.ACTION_SURGE):
        using.append(Feature.ACTION_SURGE)
    if ki := duelist.kit.features.get(Feature.KI):
        arts = [Feature.STUNNING_STRIKE] if offense > 0 and Condition.STUNNED not in foe.conditions else []
        arts.append(Feature.FLURRY if pressing else Feature.PATIENT_DEFENSE)
        using += [art for art in arts if can(art)][:ki]
    if duelist.inspiration and not unusable(duelist, Feature.INSPIRATION):
        using.append(Feature.INSPIRATION)
    if can(Feature.BARDIC_INSPIRATION):
        uninspired = [ally for ally in bout.allies(duelist) if not ally.inspiration and ally.hears]
        using += [f"{Feature.BARDIC_INSPIRATION} on {ally.name}" for ally in uninspired[:1]]
    casts = duelist.kit.slots or can(Feature.ELDRITCH_BLAST)
    return using + _magic(bout, duelist, ward, pressing, attacking=offense > 0) if casts else using


def ability_dice(duelist: Duelist) -> int:
    """Estimate how many dice `abilities_for` adds to a round, at no cost in Vigor or defence."""
    kit, dice = duelist.kit, 0
    for feature, worth in _WORTH_IN_DICE.items():
        if feature in kit.features and not unusable(duelist, feature):
            dice += worth
    if level := kit.slots and _highest_slot(duelist):
        dice += level + 2 * duelist.has(Feature.EMPOWERED) + duelist.has(Feature.IMPROVED_SMITE)
    return dice


def _highest_slot(duelist: Duelist) -> int:
    return max([level for level, left in enumerate(duelist.kit.slots, 1) if left], default=0)


def _magic(bout: Bout, duelist: Duelist, ward: Duelist, pressing: bool, attacking: bool) -> list[str]:
    """The round's spell or smite, from the highest slot."""
    level = _highest_slot(duelist)
    mark = duelist.hand.mark
    if attacking and level and not (mark and any(bout[name].standing for name in mark.targets)):
        for feature in (Feature.HEX, Feature.HUNTERS_MARK):
            if duelist.has(feature):
                return [feature]
    blast = 2 * (duelist.kit.features.get(Feature.ELDRITCH_BLAST, 1) - 1)
    if attacking and blast >= max(1, level):
        return [Feature.ELDRITCH_BLAST]
    if not level:
        return []
    if duelist.has(Feature.DIVINE_SMITE):
        return [f"{Feature.DIVINE_SMITE} {level}"] if pressing else []
    if not pressing:
        return [f"spell {level} friendly on {ward.name}"]
    metamagic = {
        "twinned": duelist.has(Feature.TWINNED) and len(bout.targets(duelist)) > 1,
        "empowered": duelist.has(Feature.EMPOWERED),
        "heightened": duelist.has(Feature.HEIGHTENED),
    }
    return [" ".join([f"spell {level}", *(word for word, used in metamagic.items() if used)])]
