"""Abilities and spells that are activated with a maneuver: what they cost, and what they are called."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rules.characters.features import Feature
from rules.duel.duelist import Condition, Duelist
from rules.duel.round_state import Use
from rules.names import counted, listing
from rules.refusal import Refusal


class Aim(Enum):
    NOBODY = auto()
    #: Offence or defence, as the duelist chooses.
    EDGE = auto()
    FOE = auto()
    ALLY = auto()
    SELF_OR_ALLY = auto()


@dataclass(frozen=True, slots=True)
class Activated:
    hint: str
    aim: Aim = Aim.NOBODY
    #: The count that it draws on, and how much it takes.
    spends: Feature | None = None
    price: int = 1
    slot: bool = False
    spell: bool = False
    counterable: bool = True


ACTIVATED = {
    Feature.INSPIRATION: Activated("Add the bard's dice to your Dueling pool", counterable=False),
    Feature.ACTION_SURGE: Activated("Half your Dueling again, for 1 Vigor", spends=Feature.ACTION_SURGE),
    Feature.RAGE: Activated("That pool succeeds on 5 or more", Aim.EDGE, Feature.RAGE),
    Feature.RECKLESS_ATTACK: Activated("+4 offence, −2 defence"),
    Feature.CHANNEL_DIVINITY: Activated("+3 dice to that pool", Aim.EDGE, Feature.CHANNEL_DIVINITY),
    Feature.FLURRY: Activated("+2 offence, for 1 ki", spends=Feature.KI),
    Feature.PATIENT_DEFENSE: Activated("+2 defence, for 1 ki", spends=Feature.KI),
    Feature.STUNNING_STRIKE: Activated("A test to stun, for 1 ki", Aim.FOE, Feature.KI, counterable=False),
    Feature.WILD_SHAPE: Activated("Extra Vigor, which is lost first", spends=Feature.WILD_SHAPE),
    Feature.ELDRITCH_BLAST: Activated("+2 offence for each beam after the first", Aim.FOE, spell=True),
    Feature.HEX: Activated("+1 offence against one foe, all duel", Aim.FOE, slot=True, spell=True),
    Feature.HUNTERS_MARK: Activated("+1 offence against one foe, all duel", Aim.FOE, slot=True, spell=True),
    Feature.DIVINE_SMITE: Activated("The slot's level in offence dice", Aim.FOE, slot=True),
    Feature.SPELLCASTING: Activated("The slot's level in dice", Aim.FOE, slot=True, spell=True),
    Feature.LAY_ON_HANDS: Activated(
        "Defence dice that last until rolled", Aim.SELF_OR_ALLY, Feature.LAY_ON_HANDS, price=5
    ),
    Feature.BARDIC_INSPIRATION: Activated("Dice for an ally to spend", Aim.ALLY, Feature.BARDIC_INSPIRATION),
    Feature.AURA: Activated("Choose whom your aura covers", Aim.ALLY, counterable=False),
}
METAMAGIC = (Feature.EMPOWERED, Feature.HEIGHTENED, Feature.TWINNED)

SPELL_EXAMPLE = "spell 3 hostile area 2 dex twinned"


def unusable(duelist: Duelist, feature: Feature) -> str:
    """Why the duelist cannot activate a feature whatever their maneuver, or ""."""
    if feature is Feature.INSPIRATION:
        if duelist.inspiration is None:
            return "You hold no Inspiration dice."
        return "You are deafened to your bard." if Condition.DEAFENED in duelist.conditions else ""
    if not duelist.has(feature):
        return f"{feature} is not on your sheet."
    if feature in METAMAGIC:
        return f"{feature} is part of a spell, as in: {SPELL_EXAMPLE}"
    if feature not in ACTIVATED:
        return f"{feature} is not activated: it applies by itself."
    rule = ACTIVATED[feature]
    if rule.spends and duelist.kit.features[rule.spends] < rule.price:
        return f"You have too little {rule.spends} left."
    if feature is Feature.ACTION_SURGE and duelist.all_vigor <= 1:
        return "Action Surge cannot take your last point of Vigor."
    if feature is Feature.WILD_SHAPE and duelist.wild_vigor >= duelist.kit.wild_vigor:
        return "Wild Shape would give you no more Vigor than you have."
    return ""


def check_price(duelist: Duelist, uses: Sequence[Use]) -> None:
    ki = sum(ACTIVATED[use.feature].spends is Feature.KI for use in uses)
    if ki and ki > duelist.kit.features[Feature.KI]:
        raise Refusal(f"That takes {ki} Ki, and you have {duelist.kit.features[Feature.KI]} left.")
    levels = [use.level for use in uses if use.level]
    for level in levels:
        needed, left = levels.count(level), sum(duelist.kit.slots[level - 1 : level])
        if needed > left:
            raise Refusal(f"That takes {counted(needed, 'slot')} of level {level}, and you have {left} left.")


def pay(duelist: Duelist, use: Use) -> None:
    rule = ACTIVATED[use.feature]
    if rule.spends:
        duelist.kit.features[rule.spends] -= rule.price
    if use.level:
        duelist.kit.slots[use.level - 1] -= 1


def helps(use: Use) -> bool:
    """Whether it gives its targets dice."""
    return not use.countered and (use.friendly or ACTIVATED[use.feature].aim in (Aim.ALLY, Aim.SELF_OR_ALLY))


def name_of(use: Use, *, figures: bool = True) -> str:
    """Without `figures`, it does not give away a spell's level."""
    if use.feature is not Feature.SPELLCASTING:
        return use.feature.value
    kind = "friendly" if use.friendly else "hostile"
    if not figures:
        return f"{kind} spell"
    return f"level {use.level} {kind} spell" if use.level else f"{kind} cantrip"


def describe(use: Use, foes: tuple[str, ...], *, figures: bool = True) -> str:
    """`level 3 hostile spell (Dex save, twinned) on Ana and Ben`. Targets that repeat `foes` go unsaid."""
    marks = [f"level {use.level}"] if figures and use.feature is Feature.DIVINE_SMITE else []
    if ACTIVATED[use.feature].aim is Aim.EDGE:
        marks.append(str(use.edge))
    if use.dex_save:
        marks.append("Dex save")
    marks += [trick.split()[0].lower() for trick in use.metamagic]
    aside = f" ({', '.join(marks)})" if marks else ""
    aim = f" on {listing(use.targets)}" if use.targets not in ((), foes) else ""
    return name_of(use, figures=figures) + aside + aim
