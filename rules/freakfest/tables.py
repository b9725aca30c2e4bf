"""The three attack tables, and the rules of the opposed rolls."""

from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache

from rules.entries import Sum
from rules.freakfest.catalog import WeaponKind, own_tables

UNTRAINED = -3
BACKFIRE_DAMAGE = 6
GRAPPLE_HOLDS_FROM = 10
CHASE_ROUNDS = 3


class Mishap(Enum):
    JAM = auto()
    DROP = auto()
    BREAK = auto()
    BACKFIRE = auto()


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    #: None misses. Unarmed it multiplies the roll, in melee it multiplies STR, and at range it is the damage.
    power: int | None = None
    mishap: Mishap | None = None
    #: In a server's own table: the number or dice that it deals, and the condition that it leaves.
    damage: str = ""
    inflicts: str = ""

    @property
    def label(self) -> str:
        """Its name, told apart from the other hits of a server's own table."""
        return f"{self.name} for {self.damage} {self.inflicts}".strip() if self.damage else self.name


@dataclass(frozen=True, slots=True, eq=False)
class AttackTable:
    natural_1: Row
    #: From worst to best. The first and last also take the totals beyond them.
    rows: tuple[Row, ...]
    #: The lowest total of each row after the first.
    bands: tuple[int, ...]
    natural_20: Row

    def row(self, roll: Sum, bands: tuple[int, ...]) -> Row:
        """`bands` are a rank's, and count if they are for a table of this size."""
        if roll.natural in (1, 20):
            return self.natural_1 if roll.natural == 1 else self.natural_20
        return self.rows[bisect_right(bands if len(bands) == len(self.bands) else self.bands, roll.total)]


MISS = Row("miss")
BACKFIRE = Row("backfire", mishap=Mishap.BACKFIRE)

HAND_TO_HAND = AttackTable(
    Row("fumble"), (MISS, Row("hit", 1), Row("hard hit", 2)), (7, 15), Row("critical hit", 3)
)
MELEE = AttackTable(
    Row("weapon breaks", mishap=Mishap.BREAK),
    (Row("weapon dropped", mishap=Mishap.DROP), MISS, Row("hit", 0), Row("hard hit", 1)),
    (4, 9, 17),
    Row("critical hit", 2),
)
#: For an NPC's own attacks: the melee table, with nothing to drop or break.
OWN = AttackTable(MISS, MELEE.rows[1:], MELEE.bands[1:], MELEE.natural_20)
RANGED = AttackTable(
    BACKFIRE,
    (Row("weapon jams", mishap=Mishap.JAM), MISS, Row("graze", 1), Row("hit", 3), Row("hard hit", 6)),
    (5, 9, 14, 17),
    Row("critical hit", 8),
)


_FAILURES = {
    own_tables.MISS: MISS,
    own_tables.JAMS: RANGED.rows[0],
    own_tables.DROPPED: MELEE.rows[0],
    own_tables.BREAKS: Row("weapon breaks", mishap=Mishap.BREAK),
}


@lru_cache(maxsize=512)
def with_rows(base: AttackTable, written: tuple[str, ...]) -> AttackTable:
    """Return a table with a server's own rows between its naturals."""
    own = own_tables.own_rows(written)
    rows = tuple(_FAILURES.get(it.result) or Row("hit", 0, None, it.result, it.condition) for it in own)
    return AttackTable(base.natural_1, rows, tuple(it.total + 1 for it in own[:-1]), base.natural_20)


class Dodge(StrEnum):
    CLEAN = "dodged"
    HALF = "tie, half damage"
    FAILED = "not dodged"


def dodge_needs(kind: WeaponKind, attack: int) -> int:
    """The lowest total that dodges cleanly."""
    if kind == WeaponKind.RANGED:
        return 20
    return attack + (3 if kind == WeaponKind.THROWN else 1)


def dodge_result(roll: Sum, kind: WeaponKind, attack: int) -> Dodge:
    if roll.total >= dodge_needs(kind, attack) or (kind == WeaponKind.RANGED and roll.natural == 20):
        return Dodge.CLEAN
    return Dodge.HALF if kind == WeaponKind.MELEE and roll.total == attack else Dodge.FAILED


def grapple_holds(roll: Sum) -> bool:
    return roll.total >= GRAPPLE_HOLDS_FROM


def breaks_grapple(roll: Sum, grapple: int, natural_20: bool) -> bool:
    return roll.natural == 20 if natural_20 else roll.total > grapple


def catches(pursuit: Sum, flight: int) -> bool:
    return pursuit.total > flight
