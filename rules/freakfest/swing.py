"""One character's way of attacking with one weapon: their ranks applied to its table."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from rules.chances import D20_PAIRS
from rules.entries import Sum, Term
from rules.freakfest import tables
from rules.freakfest.catalog import UNARMED, Catalog, Rank, Weapon, WeaponKind
from rules.freakfest.catalog.vocabulary import ATTACK
from rules.freakfest.character import Character, HealthState
from rules.freakfest.damage_dice import Damage
from rules.freakfest.effects import D20, Effects, effects_of
from rules.freakfest.own_attacks import read_attack
from rules.freakfest.tables import BACKFIRE_DAMAGE, UNTRAINED, AttackTable, Mishap, Row
from rules.names import fold

#: What stands for a secret weapon's name wherever others may read it.
VEILED_WEAPON = "weapon"
_TRICK_GRAZE = Row("saved by the trick", 1)


# Each comes from a cache, and hashing all its figures at every turn would slow simulations.
@dataclass(frozen=True, slots=True, eq=False)
class Training:
    """What a character's ranks come to for one weapon. The figures are named as in Rank."""

    #: The ranks that the penalty and the damage bonus come from.
    penalty_from: str = "untrained"
    damage_bonus_from: str = ""
    penalty: int = UNTRAINED
    bands: tuple[int, ...] = ()
    damage_bonus: int = 0
    self_damage_under: int | None = None
    hits: int = 1
    hits_stat: str = ""
    weapon_level: int = 0
    knockout_from: int | None = None
    natural_20_kills: bool = False
    repairs: bool = False
    survives_backfire: bool = False
    trick_shot: bool = False
    table: tuple[str, ...] = ()


_UNTRAINED = Training()


@lru_cache(maxsize=1024)
def _training(ranks: tuple[Rank, ...], covered_by: tuple[str, ...]) -> Training:
    figures: dict[str, Any] = {}
    for rank in sorted(ranks, key=lambda rank: rank.level):
        if any(fold(covered) in covered_by for covered in rank.covers):
            if rank.bands:
                figures.pop("table", None)
            for figure in fields(Training):
                value = getattr(rank, figure.name, None)
                # A figure of 0 is set, as Brawler 01's penalty is. False and empty ones are not.
                if value or type(value) is int:
                    figures[figure.name] = value
                    if figure.name in ("penalty", "damage_bonus"):
                        figures[f"{figure.name}_from"] = "training" if rank.secret else rank.name
    return Training(**figures)


@dataclass(frozen=True, slots=True)
class Swing:
    #: None is bare hands.
    weapon: Weapon | None
    training: Training
    strength: int
    state: HealthState
    hits: int
    effects: Effects
    #: The weapon is an NPC's own attack.
    own: bool = False

    @classmethod
    def of(
        cls, character: Character, weapon: Weapon | None, catalog: Catalog, effects: Effects | None = None
    ) -> "Swing":
        """`effects` are the character's, if they have already been gathered."""
        training, effects = _UNTRAINED, effects or effects_of(character, catalog)
        effects = effects.using(weapon) if weapon else effects
        if character.ranks:
            training = _training(character.ranks_in(catalog), weapon.covered_by if weapon else (UNARMED,))
        hits = training.hits + (character.stat(training.hits_stat).value if training.hits_stat else 0)
        if weapon and weapon.level > training.weapon_level:
            hits = 1
        return cls(weapon, training, character.strength, character.state, max(1, hits), effects)

    @classmethod
    def of_own(cls, character: Character, attack: str, effects: Effects) -> "Swing":
        return cls(*_own(attack), character.strength, character.state, 1, effects, own=True)

    @property
    def name(self) -> str:
        return self.weapon.name if self.weapon else UNARMED

    @property
    def public_name(self) -> str:
        return VEILED_WEAPON if self.weapon and self.weapon.secret else self.name

    @property
    def kind(self) -> WeaponKind:
        return self.weapon.kind if self.weapon else WeaponKind.MELEE

    @property
    def table(self) -> AttackTable:
        if self.own:
            return tables.OWN
        base = tables.RANGED if self.kind == WeaponKind.RANGED else tables.MELEE
        base = base if self.weapon else tables.HAND_TO_HAND
        return tables.with_rows(base, rows) if (rows := self._own_rows) else base

    @property
    def _own_rows(self) -> tuple[str, ...]:
        """A weapon's table comes before a rank's."""
        return (self.weapon.table if self.weapon else ()) or self.training.table

    @property
    def above_rank(self) -> bool:
        return self.weapon is not None and self.weapon.level > self.training.weapon_level

    @property
    def most_targets(self) -> int:
        return max(self.hits, self.weapon.targets if self.weapon else 1)

    @property
    def d20(self) -> D20:
        d20 = self.effects.on(ATTACK, self.kind if self.weapon else UNARMED)
        return d20.after(Term(self.training.penalty, self.training.penalty_from), *self.state.terms)

    def row(self, roll: Sum, trick: bool = False) -> Row:
        row = self.table.row(roll, () if self._own_rows else self.training.bands)
        return _TRICK_GRAZE if trick and row.power is None else row

    def damage(self, row: Row, trick: bool = False) -> Damage | None:
        """What the row does to the target. None is a miss."""
        if row.power is None:
            return None
        if row is _TRICK_GRAZE:
            return Damage((Term(row.power, "Trick Shot"),))
        if row.damage:
            damage = Damage.written(row.damage, self.public_name)
        else:
            damage = self._table_damage(row.power, row.name)
        damage = damage.plus(self.training.damage_bonus, self.training.damage_bonus_from)
        if self.effects.damage:
            damage.terms += self.effects.damage
        return damage.doubled("Trick Shot") if trick else damage

    def inflicts(self, row: Row) -> list[str]:
        """Return the names of the conditions that a hit on this row leaves."""
        return list(filter(None, [self.weapon.inflicts if self.weapon else "", row.inflicts]))

    def self_damage(self, row: Row, roll: Sum) -> Damage | None:
        if self.weapon:
            if row is tables.MELEE.natural_1:
                return Damage.written(self.weapon.damage, self.public_name)
            return backfire() if row.mishap == Mishap.BACKFIRE else None
        if row is tables.HAND_TO_HAND.natural_1:
            return Damage(count=1, sides=3, times=2)
        under = self.training.self_damage_under
        return Damage(count=1, sides=3) if under is None or roll.total < under else None

    def _table_damage(self, power: int, row_name: str) -> Damage:
        if self.weapon is None:
            if self.strength > 1:
                return Damage(count=1, sides=self.strength, times=power)
            return Damage((Term(power, row_name),))
        if self.kind == WeaponKind.RANGED and self.own:
            return Damage.written(self.weapon.damage, self.name)
        if self.kind == WeaponKind.RANGED:
            return Damage((Term(power, row_name),))
        damage = Damage.written(self.weapon.damage, self.public_name)
        for label in ("STR", "STR again")[:power]:
            damage = damage.plus(self.strength, label)
        return damage


@lru_cache(maxsize=512)
def _own(written: str) -> tuple[Weapon, Training]:
    attack = read_attack(written)
    kind = WeaponKind(attack.kind)
    weapon = Weapon(
        attack.name, kind, attack.damage, targets=attack.targets, stuns=attack.stuns, inflicts=attack.inflicts
    )
    return weapon, Training(attack.name, penalty=attack.bonus)


def backfire() -> Damage:
    return Damage((Term(BACKFIRE_DAMAGE, "backfire"),))


@lru_cache(maxsize=1024)
def expected_damage(swing: Swing, trick: bool = False) -> tuple[float, float]:
    """The mean damage of one roll to the target and to the attacker, before dodges and damage reduction."""
    dealt = taken = 0.0
    for roll, pairs in swing.d20.outcomes():
        row = swing.row(roll, trick)
        damage, self_damage = swing.damage(row, trick), swing.self_damage(row, roll)
        dealt += damage.mean * pairs if damage else 0
        taken += self_damage.mean * pairs if self_damage else 0
    return dealt / D20_PAIRS, taken / D20_PAIRS


@dataclass(frozen=True, slots=True)
class Prospect:
    """What one roll of a swing may bring the attacker."""

    #: The mean damage dealt, less the mean taken.
    gain: float
    #: The most self-damage on a natural 1, and on any other roll.
    fumble_cost: int
    usual_cost: int


@lru_cache(maxsize=1024)
def prospect(swing: Swing) -> Prospect:
    dealt, taken = expected_damage(swing)
    harms = [swing.self_damage(swing.row(roll), roll) for roll, _ in swing.d20.outcomes()]
    fumble, *others = (harm.most if harm else 0 for harm in harms)
    return Prospect(dealt - taken, fumble, max(others))
