"""The Freak Fest sheet, which lasts from one encounter to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache

from rules.entries import Term
from rules.freakfest.catalog import (
    Catalog,
    CatalogEntry,
    CharacterClass,
    ConditionEntry,
    Item,
    Rank,
    Weapon,
    wording,
)
from rules.freakfest.catalog.vocabulary import EFFECTS
from rules.freakfest.limits import (
    MOST_CONDITIONS,
    MOST_GEAR,
    MOST_HEALTH,
    MOST_RANKS,
    STAT_BOUNDS,
    STATS,
    within,
)
from rules.game import World
from rules.names import clean_name, counted, fold, pick, signed
from rules.refusal import Refusal

WEEK = 7 * 24 * 60 * 60
MOST_COINS = 1_000_000
_CLASSLESS = CharacterClass("")


DEATH = -10


class HealthState(StrEnum):
    PEAK = "Peak"
    PRIME = "Prime"
    WEAKENED = "Weakened"
    STRUGGLING = "Struggling"
    UNCONSCIOUS = "Unconscious"
    DEAD = "Dead"

    @classmethod
    @lru_cache(maxsize=2048)
    def at(cls, health: int) -> "HealthState":
        for least, state in _FROM:
            if health >= least:
                return state
        return cls.DEAD

    @property
    def least(self) -> int:
        """The lowest health that is in this state. Of the dead, the highest."""
        return next((least for least, state in _FROM if state is self), DEATH)

    @property
    def terms(self) -> tuple[Term, ...]:
        """What the state adds to a physical roll."""
        return (Term(_PHYSICAL[self], self.value),) if self in _PHYSICAL else ()


_FROM = (
    (25, HealthState.PEAK),
    (10, HealthState.PRIME),
    (4, HealthState.WEAKENED),
    (1, HealthState.STRUGGLING),
    (DEATH + 1, HealthState.UNCONSCIOUS),
)
_PHYSICAL = {HealthState.PEAK: 2, HealthState.WEAKENED: -1, HealthState.STRUGGLING: -2}


class Wear(StrEnum):
    SOUND = "sound"
    JAMMED = "jammed"
    BROKEN = "broken"


class Place(StrEnum):
    HELD = "held"
    DROPPED = "dropped"
    CONFISCATED = "confiscated"


@dataclass(slots=True)
class Gear:
    """One weapon or item. Its figures are the catalog's, under the same name."""

    name: str
    wear: Wear = Wear.SOUND
    place: Place = Place.HELD
    charges: int = 1

    @classmethod
    def new(cls, entry: Weapon | Item) -> "Gear":
        return cls(entry.name, charges=entry.charges or 1)

    @property
    def at_hand(self) -> bool:
        return self.place == Place.HELD and self.wear != Wear.BROKEN

    @property
    def remarks(self) -> str:
        """`jammed, dropped`"""
        remarks = [str(word) for word in (self.wear, self.place) if word not in (Wear.SOUND, Place.HELD)]
        return ", ".join([*remarks, counted(self.charges, "charge")] if self.charges > 1 else remarks)

    def __str__(self) -> str:
        return f"{self.name} ({self.remarks})" if self.remarks else self.name


@dataclass(slots=True)
class Condition:
    """A state of a moderator's own naming, such as bleeding."""

    name: str
    #: Added to the character's attack rolls, reactions and checks.
    modifier: int = 0
    #: Taken on each of their turns in an encounter.
    damage: int = 0
    #: How many of those turns it has left. With None it lasts until a moderator lifts it.
    turns: int | None = None
    #: For its effects and its note, as the catalog had them when it was given.
    entry: ConditionEntry | None = None

    @classmethod
    def of(cls, entry: ConditionEntry) -> "Condition":
        return cls(entry.name, entry.modifier, entry.damage, entry.turns, entry)

    def with_defaults(self, catalog: Catalog) -> "Condition":
        """Return it with the figures that the catalog has under its name, where it has none of its own."""
        if (entry := catalog.conditions.get(fold(self.name))) is None:
            return self
        figures = self.modifier or entry.modifier, self.damage or entry.damage, self.turns or entry.turns
        return Condition(entry.name, *figures, entry)

    @property
    def remarks(self) -> str:
        """`−2 to rolls, 1 damage a turn, 3 turns left`"""
        remarks = [
            f"{signed(self.modifier)} to rolls" if self.modifier else "",
            *(wording.in_words(self.entry, EFFECTS) if self.entry else ()),
            f"{self.damage} damage a turn" if self.damage else "",
            f"{counted(self.turns, 'turn')} left" if self.turns else "",
        ]
        return ", ".join(filter(None, remarks))

    def __str__(self) -> str:
        return f"{self.name} ({self.remarks})" if self.remarks else self.name

    def check(self) -> None:
        clean_name(self.name)
        within("A condition’s modifier", self.modifier, -20, 20)
        within("A condition’s damage", self.damage, 0, 99)
        within("A condition’s turns", self.turns, 1, 99)


@dataclass(slots=True)
class Character:
    """Each stat is a modifier, with any class bonus already in it."""

    name: str
    strength: int = 0
    dexterity: int = 0
    intelligence: int = 0
    health: int = 20
    base_health: int = 20
    class_name: str = ""
    ranks: tuple[str, ...] = ()
    inventory: list[Gear] = field(default_factory=list)
    #: The roll that was picked, where the class has a choice of disadvantage.
    disadvantage: str = ""
    #: Story days.
    last_combat_day: int | None = None
    final_push_day: int | None = None
    repair_day: int | None = None
    treatment_day: int | None = None
    #: The health restored as a medic on `treatment_day`: in all, and their own.
    treated: int = 0
    self_treated: int = 0
    #: Real times, in seconds since 1970.
    trick_shot_at: float | None = None
    rank_taken_at: float | None = None
    portrait: str = ""
    #: The story day of a Final Push whose encounter has outlasted that day.
    open_push_day: int | None = None
    #: The stored sheet's balance is the true one, even while an encounter has a copy of the character.
    coins: int = 0
    conditions: list[Condition] = field(default_factory=list)
    #: The source of each reroll that was spent on `reroll_day`. In an encounter, on the present day.
    rerolled: tuple[str, ...] = ()
    reroll_day: int | None = None

    @property
    def state(self) -> HealthState:
        return HealthState.at(self.health)

    @property
    def dead(self) -> bool:
        return self.health <= DEATH

    def stat(self, typed: str) -> Term:
        """A stat by a name as typed."""
        stat = typed if typed in STATS else pick(typed, STATS, "stat")
        return Term(getattr(self, stat), stat[:3].upper())

    def class_in(self, catalog: Catalog) -> CharacterClass:
        """With no class, or one that the catalog has lost, a class that does nothing."""
        return catalog.classes.get(fold(self.class_name), _CLASSLESS)

    def ranks_in(self, catalog: Catalog) -> tuple[Rank, ...]:
        return tuple([catalog.ranks[key] for key in map(fold, self.ranks) if key in catalog.ranks])

    @property
    def entry_names(self) -> list[str]:
        """The names of all that it may have from the catalog."""
        return [self.class_name, *self.ranks, *(gear.name for gear in self.inventory)]

    def excerpt(self, catalog: Catalog) -> Catalog:
        """The part of the catalog that this sheet names."""
        entries: list[CatalogEntry | None] = [catalog.classes.get(fold(self.class_name))]
        entries += self.ranks_in(catalog)
        entries += [catalog.find_gear(gear.name) for gear in self.inventory]
        return Catalog.holding(filter(None, entries))

    def rerolled_on(self, world: World) -> tuple[str, ...]:
        return self.rerolled if self.reroll_day == world.story_day else ()

    def wake(self, world: World) -> None:
        """Forget the rerolls of an earlier story day."""
        self.rerolled, self.reroll_day = self.rerolled_on(world), world.story_day

    def final_push_ready(self, world: World) -> bool:
        return self.final_push_day != world.story_day

    def is_medic(self, catalog: Catalog) -> bool:
        return any(rank.healing_pool for rank in self.ranks_in(catalog))

    def can_use(self, item: Item, catalog: Catalog) -> bool:
        """Return whether using the item by itself does anything, in this character's hands."""
        return bool(item.heals or item.cures or item.is_for_a_moderator) and (
            not item.kit or self.is_medic(catalog)
        )

    def supply_of(self, name: str) -> Gear | None:
        """Return the one at hand that has the fewest charges left."""
        named = (gear for gear in self.inventory if gear.at_hand and fold(gear.name) == fold(name))
        return min(named, key=lambda gear: gear.charges, default=None)

    def has_trick_shot(self, catalog: Catalog) -> bool:
        return any(rank.trick_shot for rank in self.ranks_in(catalog))

    def trick_shot_ready(self, world: World) -> bool:
        return self.trick_shot_at is None or world.now >= self.trick_shot_at + WEEK

    def take_on(self, condition: Condition) -> bool:
        """Add a condition in the place of one of the same name, and return whether there was room."""
        others = [each for each in self.conditions if fold(each.name) != fold(condition.name)]
        if len(others) < MOST_CONDITIONS:
            self.conditions = [*others, replace(condition)]
        return len(others) < MOST_CONDITIONS

    def conditions_among(self, names: Iterable[str]) -> list[Condition]:
        keys = set(map(fold, names))
        return [each for each in self.conditions if fold(each.name) in keys]

    def room_to_heal(self, overheal: bool) -> int:
        return max(0, (MOST_HEALTH if overheal else self.base_health) - self.health)

    def move_health(self, by: int) -> None:
        self.health = max(-MOST_HEALTH, min(MOST_HEALTH, self.health + by))

    def require_alive(self) -> None:
        if self.dead:
            raise Refusal(f"{self.name} is dead, until a moderator revives them.")

    def require_awake(self) -> None:
        self.require_alive()
        if self.health <= 0:
            raise Refusal(f"{self.name} is unconscious.")

    def check(self) -> None:
        """Refuse a sheet that no character could have."""
        clean_name(self.name)
        for stat in STATS:
            within(stat.title(), getattr(self, stat), *STAT_BOUNDS)
        within("Base health", self.base_health, 1, MOST_HEALTH)
        within("Health", self.health, -MOST_HEALTH, MOST_HEALTH)
        within("The number of ranks", len(self.ranks), 0, MOST_RANKS)
        within("The amount of gear", len(self.inventory), 0, MOST_GEAR)
        within("Coins", self.coins, 0, MOST_COINS)
        within("The number of conditions", len(self.conditions), 0, MOST_CONDITIONS)
        for condition in self.conditions:
            condition.check()
        if len(set(map(fold, self.ranks))) < len(self.ranks):
            raise Refusal("A sheet can list each rank only once.")
        for gear in self.inventory:
            within(f"The charges of {clean_name(gear.name)}", gear.charges, 1, 99)


def new_character(
    name: str,
    strength: int,
    dexterity: int,
    intelligence: int,
    health: int | None,
    class_name: str | None,
    catalog: Catalog,
) -> Character:
    """A sheet at full health. `health` is the base: by default the class's, or 20 with no class."""
    character_class = catalog.character_class(class_name) if class_name else _CLASSLESS
    base = character_class.health if health is None else health
    name = clean_name(name)
    character = Character(name, strength, dexterity, intelligence, base, base, character_class.name)
    character.check()
    return character
