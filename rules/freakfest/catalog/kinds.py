"""The five kinds of catalog entry. Each is flat, so that it fits a spreadsheet row."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from rules.freakfest.damage_dice import read_damage
from rules.freakfest.limits import MOST_GEAR, MOST_HEALTH, MOST_RANKS, STATS, check_stats, within
from rules.freakfest.own_attacks import read_attack
from rules.names import clean_name, fold, listing
from rules.refusal import Refusal
from rules.sheet import check_portrait

UNARMED = "unarmed"
SOCIAL = "social"
MOST_PRICE = 1_000_000
MOST_ATTACKS = MOST_ACTIONS = 6
#: How many rows each attack table has above its worst, naturals aside.
_BANDS = {UNARMED: 2, "melee": 3, "thrown": 3, "ranged": 4, "firearm": 4, "bow": 4}


class WeaponKind(StrEnum):
    MELEE = "melee"
    THROWN = "thrown"
    RANGED = "ranged"


@dataclass(frozen=True, slots=True)
class CharacterClass:
    name: str
    health: int = 20
    #: Percent off all damage taken, rounded in the character's favour.
    damage_reduction: int = 0
    #: Rolls always made at disadvantage: a stat, or "social".
    disadvantage: tuple[str, ...] = ()
    #: The character picks one of these for good. Until then the first applies.
    disadvantage_choice: tuple[str, ...] = ()
    final_push: bool = False
    #: The lowest natural roll that clears a jam.
    repairs_on: int | None = None
    #: A puzzle or trap takes 1d20 times this many minutes.
    puzzle_minutes: int | None = None
    note: str = ""
    example: bool = False
    #: In coins. With none, it is not for sale.
    price: int | None = None
    #: Players neither see it nor choose it. They learn of it by holding it.
    secret: bool = False

    def check(self) -> None:
        _check_shared(self)
        within("Health", self.health, 1, MOST_HEALTH)
        # Any more, and two such fighters could be unable to hurt each other.
        within("Damage reduction", self.damage_reduction, 0, 75)
        within("Repairs on", self.repairs_on, 1, 20)
        within("Puzzle minutes", self.puzzle_minutes, 1, 600)
        for roll in (*self.disadvantage, *self.disadvantage_choice):
            _one_of("Disadvantage", roll, (*STATS, SOCIAL))


@dataclass(frozen=True, slots=True)
class Rank:
    """Each figure replaces that of the ranks below. One that is left empty stays as they had it."""

    name: str
    level: int = 1
    #: The rank that comes before it.
    needs: str = ""
    #: The attacks that it improves: unarmed, a kind of weapon, or a family such as firearm or bow.
    covers: tuple[str, ...] = ()
    #: Added to the attack roll in place of −3.
    penalty: int | None = None
    #: The lowest total of each row above the worst. Unarmed 7, 15; melee 4, 9, 17; ranged 5, 9, 14, 17.
    bands: tuple[int, ...] = ()
    damage_bonus: int | None = None
    #: Unarmed self-damage comes only with totals under this.
    self_damage_under: int | None = None
    #: Hits in one attack, to which the stat `hits_stat` is added.
    hits: int | None = None
    hits_stat: str = ""
    weapon_level: int | None = None
    #: The lowest total that can knock out.
    knockout_from: int | None = None
    natural_20_kills: bool = False
    repairs: bool = False
    #: A backfire jams the weapon and does not destroy it.
    survives_backfire: bool = False
    trick_shot: bool = False
    #: The health that a medic can restore in a story day, and how much of it may be their own.
    healing_pool: int = 0
    self_healing: int = 0
    note: str = ""
    example: bool = False
    price: int | None = None
    secret: bool = False

    def check(self) -> None:
        _check_shared(self)
        within("Level", self.level, 1, 20)
        within("Penalty", self.penalty, -10, 10)
        within("Damage bonus", self.damage_bonus, 0, 100)
        within("Self damage under", self.self_damage_under, -20, 40)
        within("Hits", self.hits, 1, 10)
        within("Weapon level", self.weapon_level, 0, 20)
        within("Knockout from", self.knockout_from, 1, 40)
        within("Healing pool", self.healing_pool, 0, MOST_HEALTH)
        within("Self healing", self.self_healing, 0, self.healing_pool)
        within("The number of things covered", len(self.covers), 0, 10)
        if self.hits_stat:
            _one_of("Hits stat", self.hits_stat, STATS)
        for covered in self.covers:
            clean_name(covered)
        if self.bands:
            self._check_bands()

    def _check_bands(self) -> None:
        sizes = {_BANDS.get(fold(covered), len(self.bands)) for covered in self.covers}
        rising = all(low < high for low, high in pairwise(self.bands))
        if not rising or len(self.bands) not in sizes.intersection(_BANDS.values()):
            raise Refusal(
                "Bands are the rising totals at which the rows of a covered table begin: "
                "2 for unarmed (7, 15), 3 for melee (4, 9, 17) or 4 for ranged (5, 9, 14, 17)."
            )


@dataclass(frozen=True, slots=True)
class Weapon:
    name: str
    kind: WeaponKind = WeaponKind.MELEE
    #: A number or dice. The ranged table has damage of its own and ignores this.
    damage: str = "0"
    #: Anyone can use level 0. Above its holder's rank, a weapon works once.
    level: int = 0
    #: For ranks to name, such as handgun. Every ranged weapon but a bow is also a firearm.
    family: str = ""
    #: More than 1 makes an area weapon.
    targets: int = 1
    stuns: bool = False
    note: str = ""
    example: bool = False
    price: int | None = None
    secret: bool = False

    @property
    def covered_by(self) -> tuple[str, ...]:
        """The folded words by which a rank may cover it."""
        firearm = self.kind == WeaponKind.RANGED and fold(self.family) != "bow"
        return (self.kind, fold(self.family), *(("firearm",) if firearm else ()))

    def check(self) -> None:
        _check_shared(self)
        if fold(self.name) == UNARMED:
            raise Refusal("“Unarmed” means fighting with no weapon, so a weapon needs another name.")
        _one_of("Kind", self.kind, tuple(WeaponKind))
        read_damage(self.damage)
        within("Level", self.level, 0, 20)
        within("Targets", self.targets, 1, 10)
        if self.family:
            clean_name(self.family)


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    #: Health restored by one use.
    heals: int = 0
    charges: int = 1
    #: Made for a medic's treatments, which can also use up any item that heals.
    kit: bool = False
    note: str = ""
    example: bool = False
    price: int | None = None
    secret: bool = False

    def check(self) -> None:
        _check_shared(self)
        within("Heals", self.heals, 0, MOST_HEALTH)
        within("Charges", self.charges, 1, 99)


@dataclass(frozen=True, slots=True)
class Npc:
    name: str
    strength: int = 0
    dexterity: int = 0
    intelligence: int = 0
    health: int = 20
    class_name: str = ""
    ranks: tuple[str, ...] = ()
    #: The names of its weapons and items.
    gear: tuple[str, ...] = ()
    note: str = ""
    example: bool = False
    price: int | None = None
    secret: bool = False
    #: Its own, as `read_attack` takes them. They are no gear, so they never jam, drop or break.
    attacks: tuple[str, ...] = ()
    #: In each turn.
    actions: int = 1
    #: Taken off every hit on it.
    armour: int = 0
    portrait: str = ""

    def check(self) -> None:
        _check_shared(self)
        check_stats(self)
        within("Health", self.health, 1, MOST_HEALTH)
        within("The number of ranks", len(self.ranks), 0, MOST_RANKS)
        within("The amount of gear", len(self.gear), 0, MOST_GEAR - len(self.attacks[:MOST_ATTACKS]))
        within("The number of attacks", len(self.attacks), 0, MOST_ATTACKS)
        within("Actions", self.actions, 1, MOST_ACTIONS)
        within("Armour", self.armour, 0, 100)
        check_portrait(self.portrait)
        taken = {UNARMED, *map(fold, self.gear)}
        for attack in map(read_attack, self.attacks):
            if fold(attack.name) in taken:
                raise Refusal(f"{self.name} already has something called “{attack.name}”. Rename the attack.")
            taken.add(fold(attack.name))


CatalogEntry = CharacterClass | Rank | Weapon | Item | Npc

KINDS: dict[str, type[CatalogEntry]] = {
    "class": CharacterClass,
    "rank": Rank,
    "weapon": Weapon,
    "item": Item,
    "npc": Npc,
}


def _check_shared(entry: CatalogEntry) -> None:
    clean_name(entry.name)
    within("The length of a note", len(entry.note), 0, 300)
    within("Price", entry.price, 0, MOST_PRICE)


def _one_of(label: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise Refusal(f"{label} must be {listing(allowed, 'or')}, not “{value[:60]}”.")
