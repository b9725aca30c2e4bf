"""An entry of the roster."""

from dataclasses import dataclass
from enum import StrEnum

from rules.faceoff.competitor import Competitor, Trait
from rules.faceoff.unique import UniqueTrait
from rules.sheet import Sheet, Size

ORDINARY = UniqueTrait()
COOKIE, HITTER, GRACEFUL = Trait.TOUGH_COOKIE, Trait.HARD_HITTER, Trait.GRACEFUL_SAVE


class Tier(StrEnum):
    EASY = "easy"
    INTERMEDIATE = "intermediate"
    HARD = "hard"
    LEGENDARY = "legendary"


@dataclass(frozen=True, slots=True)
class Npc:
    """Its numbers are modifiers. Charisma and Intelligence are known only where Mind Game uses them."""

    name: str
    tier: Tier
    strength: int
    constitution: int
    dexterity: int
    unique: UniqueTrait
    traits: tuple[Trait, ...] = ()
    size: Size = Size.MEDIUM
    charisma: int = 0
    intelligence: int = 0

    @property
    def competitor(self) -> Competitor:
        modifiers = (self.strength, self.dexterity, self.constitution, self.intelligence, 0, self.charisma)
        strength, dexterity, constitution, intelligence, wisdom, charisma = (10 + 2 * m for m in modifiers)
        sheet = Sheet(self.name, strength, dexterity, constitution, intelligence, wisdom, charisma)
        sheet.size, sheet.features = self.size, tuple(trait.value for trait in self.traits)
        return Competitor.of(sheet, self.name)

    @property
    def summary(self) -> str:
        """`STR +3, CON +3, DEX +3 · Medium · Hard Hitter, Mind Game +2`"""
        competitor = self.competitor
        traits = ", ".join(map(competitor.describe, competitor.traits))
        return f"{competitor.profile} · {traits or 'no special traits'}"

    @property
    def quirk(self) -> str:
        return f"{self.unique.name}: {self.unique.effect}" if self.unique.name else "No unique trait."
