"""The class features that count in a duel, and the ways to spell any feature."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from rules.names import NAME_LIMIT, fold
from rules.sheet import Ability, saves_named

T = TypeVar("T")


class Feature(StrEnum):
    ACTION_SURGE = "Action Surge"
    AURA = "Aura of Protection"
    BARDIC_INSPIRATION = "Bardic Inspiration"
    BRUTAL_CRITICAL = "Brutal Critical"
    CHANNEL_DIVINITY = "Channel Divinity"
    COUNTERCHARM = "Countercharm"
    DANGER_SENSE = "Danger Sense"
    DIVINE_SMITE = "Divine Smite"
    ELDRITCH_BLAST = "Eldritch Blast"
    EMPOWERED = "Empowered Spell"
    EVASION = "Evasion"
    EXTRA_ATTACK = "Extra Attack"
    FAVORED_ENEMY = "Favored Enemy"
    FIGHTER_EXTRA_ATTACK = "Fighter Extra Attack"
    FLASH_OF_GENIUS = "Flash of Genius"
    FLURRY = "Flurry of Blows"
    HEIGHTENED = "Heightened Spell"
    HEX = "Hex"
    HUNTERS_MARK = "Hunter's Mark"
    IMPROVED_SMITE = "Improved Divine Smite"
    LAY_ON_HANDS = "Lay on Hands"
    PATIENT_DEFENSE = "Patient Defense"
    RAGE = "Rage"
    RECKLESS_ATTACK = "Reckless Attack"
    RELENTLESS_RAGE = "Relentless Rage"
    SNEAK_ATTACK = "Sneak Attack"
    #: Both Friendly and Hostile Spellcasting.
    SPELLCASTING = "Spellcasting"
    STEP_OF_THE_WIND = "Step of the Wind"
    STUNNING_STRIKE = "Stunning Strike"
    TWINNED = "Twinned Spell"
    WILD_SHAPE = "Wild Shape"
    KI = "Ki"
    CREATURE_TYPE = "Creature Type"
    #: The dice that a bard has given. It is on no sheet.
    INSPIRATION = "Inspiration"


_ALSO_SPELLED = {
    Feature.ACTION_SURGE: "surge",
    Feature.AURA: "aura",
    Feature.BARDIC_INSPIRATION: "bardic, inspire",
    Feature.BRUTAL_CRITICAL: "brutal crit",
    Feature.CHANNEL_DIVINITY: "channel",
    Feature.DIVINE_SMITE: "smite",
    Feature.EMPOWERED: "empowered, empower",
    Feature.EXTRA_ATTACK: "extra attacks",
    Feature.FAVORED_ENEMY: "favoured enemy, favored enemies, favoured enemies",
    Feature.FIGHTER_EXTRA_ATTACK: "fighter extra attacks, extra attack fighter, fighter's extra attack",
    Feature.FLURRY: "flurry",
    Feature.HEIGHTENED: "heightened, heighten",
    Feature.IMPROVED_SMITE: "improved smite",
    Feature.PATIENT_DEFENSE: "patient defence",
    Feature.RAGE: "rages",
    Feature.RECKLESS_ATTACK: "reckless",
    Feature.SPELLCASTING: "slots, spell slots, spell, spells, friendly spellcasting, hostile spellcasting",
    Feature.STUNNING_STRIKE: "stun",
    Feature.TWINNED: "twinned, twin",
    Feature.KI: "ki points",
    Feature.CREATURE_TYPE: "type, creature",
}
SPELLINGS = {fold(feature): feature for feature in Feature} | {
    fold(name): feature for feature, names in _ALSO_SPELLED.items() for name in names.split(", ")
}


#: In words.
_LONGEST_NAME = NAME_LIMIT // 2


def opening(words: Sequence[str], names: Mapping[str, T]) -> tuple[T | None, list[str]]:
    """What the longest run of opening words names, and the words after it. `names` has folded keys."""
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        found = names.get(fold("".join(words[:length])))
        if found is not None:
            return found, list(words[length:])
    return None, list(words)


def save_feature(ability: Ability) -> str:
    return f"{ability.name.lower()} saves"


_WORD = re.compile(r"[^\W\d_]+")
#: What is left of a figure such as `d8`, `x2` or `cr 1/2` once its digits are gone.
_UNITS = {"d", "x", "cr", "uses", "points", "pool", "beams", "ft", "feet", "feat"}


@lru_cache(maxsize=4096)
def subject(feature: str) -> str:
    """Return what a feature is, whatever its figures and spelling: `rage 3` and `rages 4` are both `rage`."""
    if saves := saves_named(feature):
        return " ".join([*sorted(save.name.lower() for save in saves), "saves"])
    known, rest = opening(_WORD.findall(feature.lower()), SPELLINGS)
    words = [] if known is Feature.CREATURE_TYPE else [fold(word) for word in rest if word not in _UNITS]
    return " ".join([known.lower(), *words] if known else words) or fold(feature)
