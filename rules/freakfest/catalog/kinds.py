"""The kinds of catalog entry that a character can have."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Annotated

from rules.freakfest.catalog.entry import Figure
from rules.freakfest.catalog.own_tables import BREAKS, DROPPED, JAMS, conditions_in, own_rows, read_table
from rules.freakfest.catalog.vocabulary import (
    ALL,
    ATTACK,
    DAMAGE,
    UNARMED,
    Effectful,
    check_d20_rolls,
    read_bonus,
    read_roll,
    read_rolls,
)
from rules.freakfest.damage_dice import healing_dice, read_damage, read_healing
from rules.freakfest.limits import (
    FIGHT_CONDITIONS,
    MOST_CONDITIONS,
    MOST_HEALTH,
    STATS,
    within,
)
from rules.names import clean_name, fold, listing, signed
from rules.refusal import Refusal

#: How many rows each attack table has above its worst, naturals aside.
_BANDS = {UNARMED: 2, "melee": 3, "thrown": 3, "ranged": 4, "firearm": 4, "bow": 4}
_GIVEN = "/mod give hands it to a character."

Names = tuple[str, ...]
Health = Annotated[int, Figure(bounds=(1, MOST_HEALTH), example="20", aliases=("hp",))]
#: In coins. With none, it is not for sale.
Price = Annotated[int | None, Figure(bounds=(0, 1_000_000))]
#: Takes the place of the base table's rows, and leaves its naturals.
_Table = Annotated[
    Names,
    Figure(
        lambda rows: f"table: {'; '.join(rows)}",
        example="5 jams; 11 miss; 16 4; 17+ 2d8 bleeding",
        read=read_table,
        names=("condition",),
        named=conditions_in,
    ),
]


def signed_figure(phrase: str, least: int, most: int) -> Figure:
    return Figure(lambda number: phrase.format(signed(number)), (least, most))


class WeaponKind(StrEnum):
    MELEE = "melee"
    THROWN = "thrown"
    RANGED = "ranged"


@dataclass(frozen=True, slots=True)
class Ware(Effectful):
    """An entry that the shop can sell."""

    _: KW_ONLY
    price: Price = None
    #: With none, it never runs out.
    stock: Annotated[int | None, Figure(lambda it: f"{it:,} left" if it else "sold out", (0, 1_000_000))] = (
        None
    )

    def check(self) -> None:
        Effectful.check(self)
        if self.stock is not None and self.price is None:
            raise Refusal(
                f"With no price {self.name} is never sold, so it has no stock. Set both, or neither."
            )


@dataclass(frozen=True, slots=True)
class CharacterClass(Effectful):
    word, title = "class", "Classes"
    hint = "Damage reduction is a percentage. A bonus is written as: observe +2, dodge -1"
    always_told, unoffered, telling_columns = ("health",), ("price",), ("disadvantage",)

    health: Health = 20
    #: Percent off all damage taken, rounded in the character's favour. With more than three quarters, two
    #: such fighters could be unable to hurt each other.
    damage_reduction: Annotated[int, Figure("takes {}% less damage", (0, 75), "25")] = 0
    #: The character picks one of these for good. Until then the first applies.
    disadvantage_choice: Annotated[
        Names,
        Figure(lambda it: f"disadvantage on {listing(it, 'or')}, chosen once", None, "str, dex", read_rolls),
    ] = ()
    final_push: Annotated[bool, Figure("Final Push")] = False
    repairs_on: Annotated[int | None, Figure("clears a jam on a natural {}", (1, 20), "20")] = None
    puzzle_minutes: Annotated[int | None, Figure("solves a puzzle in d20 × {} minutes", (1, 600))] = None
    price: Price = None
    no_puzzles: Annotated[bool, Figure("cannot solve puzzles")] = False

    def check(self) -> None:
        Effectful.check(self)
        if self.no_puzzles and self.puzzle_minutes:
            raise Refusal(
                "A class that cannot solve puzzles takes no minutes over one. Set only one of them."
            )
        check_d20_rolls("Disadvantage", self.disadvantage_choice)


@dataclass(frozen=True, slots=True)
class Rank(Ware):
    """Each figure replaces that of the ranks below, and an empty one stays as they had it. Effects add up."""

    word, title = "rank", "Ranks"
    hint = "Covers: unarmed, melee, thrown, ranged or a family. An empty figure stays as in the rank below"

    level: Annotated[int, Figure(bounds=(1, 20))] = 1
    needs: Annotated[str, Figure(names=("rank",))] = ""
    #: Unarmed, a kind of weapon, or a family such as firearm or bow.
    covers: Annotated[Names, Figure("for {} attacks", (0, 10), "unarmed, melee")] = ()
    #: Added to the attack roll in place of −3.
    penalty: Annotated[int | None, signed_figure("rolls d20 {}", -10, 10)] = None
    #: The lowest total of each row above the worst. Unarmed 7, 15; melee 4, 9, 17; ranged 5, 9, 14, 17.
    bands: Annotated[tuple[int, ...], Figure("rows begin at {}", example="4, 9, 17")] = ()
    damage_bonus: Annotated[int | None, signed_figure("{} damage", 0, 100)] = None
    self_damage_under: Annotated[int | None, Figure("self-damage only under {}", (-20, 40))] = None
    #: In one attack. The stat `hits_stat` is added.
    hits: Annotated[int | None, Figure("hits: {}", (1, 10))] = None
    hits_stat: Annotated[str, Figure("extra hits equal to {}", None, "dexterity", read_roll)] = ""
    weapon_level: Annotated[int | None, Figure("uses level {} weapons", (0, 20))] = None
    knockout_from: Annotated[int | None, Figure("can knock out from {}", (1, 40), "18")] = None
    natural_20_kills: Annotated[bool, Figure("a natural 20 can kill")] = False
    repairs: Annotated[bool, Figure("clears jams")] = False
    survives_backfire: Annotated[bool, Figure("a backfire only jams the weapon")] = False
    trick_shot: Annotated[bool, Figure("Trick Shot")] = False
    #: The health that a medic can restore in a story day.
    healing_pool: Annotated[int, Figure("heals {} a day", (0, MOST_HEALTH))] = 0
    self_healing: Annotated[int, Figure("{} of it their own")] = 0
    table: _Table = ()

    def check(self) -> None:
        Ware.check(self)
        within("Self healing", self.self_healing, 0, self.healing_pool)
        if self.hits_stat:
            _one_of("Hits stat", self.hits_stat, STATS)
        for covered in self.covers:
            clean_name(covered)
        if self.table and self.bands:
            raise Refusal(
                "Bands move the rows of the base table, which a table replaces. Set only one of them."
            )
        if self.table and not self.covers:
            raise Refusal(
                "A rank’s table is for the attacks that it covers, so set covers, such as covers=melee."
            )
        for covered in self.covers:
            check_table(self.table, fold(covered))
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
class Weapon(Ware):
    word, title = "weapon", "Weapons"
    hint = "Kind: melee, thrown or ranged. Damage: a number or dice. With no price it is not for sale"
    advice = _GIVEN
    always_told, unoffered, telling_columns = ("kind",), ("armour",), ("damage",)

    kind: Annotated[WeaponKind, Figure("{}", example="melee")] = WeaponKind.MELEE
    #: A number or dice. The ranged table has damage of its own and ignores this.
    damage: Annotated[str, Figure(example="1d6+1")] = "0"
    #: Anyone can use level 0. Above its holder's rank, a weapon works once.
    level: Annotated[int, Figure(bounds=(0, 20))] = 0
    #: For ranks to name, such as handgun. Every ranged weapon but a bow is also a firearm.
    family: Annotated[str, Figure("{}", example="handgun")] = ""
    #: More than 1 makes an area weapon.
    targets: Annotated[int, Figure("{} targets", (1, 10))] = 1
    stuns: Annotated[bool, Figure("stuns", aliases=("stun",))] = False
    inflicts: Annotated[
        str, Figure("leaves its target {}", example="poisoned", names=("condition",), aliases=("inflict",))
    ] = ""
    ammo: Annotated[
        str, Figure("uses up {}", example="9mm Rounds", names=("item",), aliases=("ammunition",))
    ] = ""
    #: With none, it lasts.
    charges: Annotated[
        int | None, Figure(lambda it: f"{it} uses" if it > 1 else "one use", (1, 99), may_be_off=True)
    ] = None
    table: _Table = ()

    @property
    def covered_by(self) -> tuple[str, ...]:
        """The folded words by which a rank may cover it."""
        firearm = self.kind == WeaponKind.RANGED and fold(self.family) != "bow"
        return (self.kind, fold(self.family), *(("firearm",) if firearm else ()))

    def check(self) -> None:
        Ware.check(self)
        if fold(self.name) == UNARMED:
            raise Refusal("“Unarmed” means fighting with no weapon, so a weapon needs another name.")
        _one_of("Kind", self.kind, tuple(WeaponKind))
        read_damage(self.damage)
        if self.family:
            clean_name(self.family)
        check_table(self.table, self.kind)
        named = [*(read_bonus(it)[0] for it in self.bonus), *self.advantage, *self.disadvantage]
        idle = [f"an effect on {it}" for it in named if it not in (ATTACK, DAMAGE, ALL, self.kind)]
        if idle or self.armour:
            raise Refusal(
                f"A {self.kind} weapon works only in its own attacks, so {[*idle, 'its armour'][0]} could "
                "never apply. Put that on an item, which works while it is carried."
            )


@dataclass(frozen=True, slots=True)
class Item(Ware):
    word, title = "item", "Items"
    hint = (
        "Heals and cures are for each use, and charges are uses. The other effects work while it is carried"
    )
    advice, telling_columns = _GIVEN, ("charges",)

    #: A number, or dice.
    heals: Annotated[int | str, Figure(example="1d4+1", read=read_healing)] = 0
    charges: Annotated[int, Figure("{} charges", (1, 99))] = 1
    #: Made for a medic's treatments, which can also use up any item that heals.
    kit: Annotated[bool, Figure("a medic’s kit")] = False
    #: A moderator can name a condition freely, so these need not be in the catalog.
    cures: Annotated[Names, Figure(bounds=(0, MOST_CONDITIONS), example="bleeding", aliases=("cure",))] = ()

    @property
    def is_for_a_moderator(self) -> bool:
        """Whether only its note says what it does."""
        return bool(self.note) and not (self.heals or self.cures or self.kit or self.has_effects)

    def check(self) -> None:
        Ware.check(self)
        read_healing(str(self.heals))
        if self.heals and not healing_dice(self.heals).most:
            raise Refusal(f"{self.heals} never comes to more than 0, so {self.name} could never heal.")
        for name in self.cures:
            _require_own_naming(clean_name(name))


@dataclass(frozen=True, slots=True)
class ConditionEntry(Effectful):
    """What `/mod condition` and `inflicts` give under its name."""

    word, title = "condition", "Conditions"
    hint = "Modifier is added to every d20. Damage is taken each turn. With no turns it lasts until lifted"
    advice = "/mod condition gives it, and so does a weapon with inflicts."

    modifier: Annotated[int, signed_figure("{} to all rolls", -20, 20)] = 0
    damage: Annotated[int, Figure("{} damage a turn", (0, 99))] = 0
    turns: Annotated[int | None, Figure(lambda it: f"for {it} turn{'s' * (it > 1)}", (1, 99))] = None

    def check(self) -> None:
        Effectful.check(self)
        _require_own_naming(self.name)


def check_table(table: tuple[str, ...], attacks: str) -> None:
    """Refuse a row that could never happen to attacks of this kind."""
    for row in own_rows(table):
        if attacks == UNARMED and row.result in (JAMS, DROPPED, BREAKS):
            raise Refusal(f"Bare hands have no weapon to lose, so their table has no “{row.result}”.")
        if attacks in (WeaponKind.MELEE, WeaponKind.THROWN) and row.result == JAMS:
            raise Refusal(f"Only a ranged weapon jams. For a {attacks} one, write dropped or breaks.")


def _require_own_naming(condition: str) -> None:
    if fold(condition) in FIGHT_CONDITIONS:
        raise Refusal(
            f"“{condition}” is the game’s own, and ends by its own rules. A weapon stuns with stuns=yes."
        )


def _one_of(label: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise Refusal(f"{label} must be {listing(allowed, 'or')}, not “{value[:60]}”.")
