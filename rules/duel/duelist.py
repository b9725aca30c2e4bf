"""One duelist as they stand, whom they may attack, and who may know their declaration."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from rules.board import Fate
from rules.characters.features import Feature
from rules.duel.kit import Kit
from rules.duel.round_state import Declaration, Edge, Gift, Hand
from rules.entries import Sum, Term
from rules.knacks import Knack
from rules.names import fold
from rules.sheet import Sheet
from rules.table import Table


class Condition(StrEnum):
    BLINDED = "blinded"
    CHARMED = "charmed"
    DEAFENED = "deafened"
    FRIGHTENED = "frightened"
    GRAPPLED = "grappled"
    PARALYZED = "paralyzed"
    POISONED = "poisoned"
    RESTRAINED = "restrained"
    STUNNED = "stunned"


_PLAYING = Fate.PLAYING
HOLDS = (Condition.GRAPPLED, Condition.RESTRAINED)


_HALVED_BY = {
    Edge.OFFENSE: (Condition.PARALYZED, Condition.STUNNED),
    Edge.DEFENSE: (Condition.PARALYZED, Condition.STUNNED, Condition.RESTRAINED),
}


class Statistic(StrEnum):
    """A statistic that is counted in dice."""

    DUELING = "dueling"
    ATTACK = "attack"
    DEFENSE = "defense"


@dataclass(slots=True)
class Duelist:
    name: str
    sheet: Sheet
    kit: Kit
    side: str
    vigor: int
    full_vigor: int
    #: The sheet's part of each statistic.
    statistics: dict[Statistic, tuple[Term, ...]]
    #: What the sheet adds to each skill of a duel.
    skills: dict[str, Term]
    #: Dice that a moderator has added or taken away.
    ruled: dict[Statistic, int] = field(default_factory=dict)
    wild_vigor: int = 0
    bled: bool = False
    fate: Fate = Fate.PLAYING
    initiative: int = 0
    #: Each with the seat that causes it, or "".
    conditions: dict[Condition, str] = field(default_factory=dict)
    #: The last round of a Stunning Strike's stun.
    stunned_through: int | None = None
    declaration: Declaration | None = None
    previous: Declaration | None = None
    hand: Hand = field(default_factory=Hand)
    #: Attacks defended against this round.
    worn: int = 0
    evaluated: int = 0
    resolves: int = 0
    inspiration: Gift | None = None
    #: The allies who come first for the duelist's aura.
    warded: tuple[str, ...] = ()
    #: Foes on whom a moderator has allowed one Sneak Attack without an ally.
    openings: list[str] = field(default_factory=list)
    npc: bool = False

    @property
    def standing(self) -> bool:
        return self.fate is _PLAYING

    @property
    def all_vigor(self) -> int:
        return self.vigor + self.wild_vigor

    @property
    def hit_points_lost(self) -> int:
        return self.sheet.hp * (self.full_vigor - self.vigor) // self.full_vigor

    def knack(self, skill: Term) -> Knack:
        """Return what bends a roll of one of `skills`."""
        return self.sheet.knack(skill.label.partition(" (")[0])

    def roll(self, skill: Term, table: Table) -> Sum:
        return self.knack(skill).d20(table, self.name, skill)

    @property
    def shape(self) -> str:
        """The word that stands in for Vigor when figures are hidden."""
        if self.vigor == self.full_vigor:
            return "Fresh"
        if self.vigor * 2 > self.full_vigor:
            return "Winded"
        return "Flagging" if self.vigor else "Spent"

    @property
    def hears(self) -> bool:
        """Whether allies' dice can reach the duelist."""
        return Condition.DEAFENED not in self.conditions

    def has(self, feature: Feature) -> bool:
        return feature in self.kit.features

    def halvings(self, edge: Edge) -> list[str]:
        """The conditions that halve one of the duelist's pools."""
        return [name for name in _HALVED_BY[edge] if name in self.conditions] if self.conditions else []

    def sides_with(self, other: "Duelist") -> bool:
        return self.name == other.name or (bool(self.side) and self.side == other.side)

    def counts_as_ally(self, other: "Duelist") -> bool:
        return self.sides_with(other) != (Condition.CHARMED in self.conditions)

    def benefits_from(self, gift: Gift) -> bool:
        return gift.giver == self.name or self.hears


def off_limits(attacker: Duelist, target: Duelist) -> str:
    """Why offence dice may not go to the target, or "" if they may."""
    if attacker.name == target.name:
        return "You cannot target yourself."
    if target.fate is not _PLAYING:
        return f"{target.name} is out of the duel."
    if not attacker.conditions and not (attacker.side and attacker.side == target.side):
        return ""
    if attacker.conditions.get(Condition.CHARMED) == target.name:
        return f"You are charmed by {target.name}, and cannot attack them."
    if attacker.counts_as_ally(target):
        charmed = " while you are charmed" if Condition.CHARMED in attacker.conditions else ""
        return f"{target.name} is your ally{charmed}, and offence goes only to foes."
    holders = {attacker.conditions[hold]: hold for hold in HOLDS if attacker.conditions.get(hold)}
    if holders and target.name not in holders:
        holder, hold = holders.popitem()
        return f"You are {hold} by {holder}, so your offence can go only to them."
    return ""


def known_declaration(duelist: Duelist, observers: frozenset[str]) -> Declaration | None:
    """The duelist's declaration, if any of the observers may know it."""
    declared = duelist.declaration
    if declared and declared.hidden and observers.isdisjoint([duelist.name, *declared.seen_by]):
        return None
    return declared


#: The ending of a plural, and that of its singular.
_REGULAR = [("s", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe")]
_REGULAR += [(f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o")]
_IRREGULAR = [("men", "man"), ("mice", "mouse"), ("geese", "goose"), ("oxen", "ox")]
_CLASSICAL = [("gi", "gus"), ("bi", "bus"), ("li", "lus"), ("ae", "a"), ("opes", "ops")]
_ENDINGS = _REGULAR + _IRREGULAR + _CLASSICAL


def is_favored(hunter: Duelist, quarry: Duelist) -> bool:
    """Whether the quarry goes by a Favored Enemy's name or is of its type, in the singular or the plural."""
    if not hunter.kit.favored:
        return False
    names = (quarry.name, quarry.sheet.name, quarry.kit.creature_type)
    known_as = {form for name in (*names, *names[0].split(), *names[2].split()) for form in _forms(name)}
    enemies = [enemy for listed in hunter.kit.favored for enemy in (listed, *re.split(" and | or ", listed))]
    return any(not known_as.isdisjoint(_forms(enemy)) for enemy in enemies)


@lru_cache(maxsize=1024)
def _forms(name: str) -> frozenset[str]:
    """A name, and each singular of which it could be the plural."""
    key = fold(name)
    return frozenset([key, *(key.removesuffix(many) + one for many, one in _ENDINGS if key.endswith(many))])
