"""The seven maneuvers, the five reactions, and which allows which."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache


class Maneuver(StrEnum):
    ATTACK = "attack"
    COMMITTED_ATTACK = "committed attack"
    ALL_OUT_ATTACK = "all-out attack"
    DEFENSIVE_ATTACK = "defensive attack"
    ALL_OUT_DEFENSE = "all-out defense"
    EVALUATE = "evaluate"
    FEINT = "feint"

    @cached_property
    def label(self) -> str:
        return self.value.title()


class Reaction(StrEnum):
    COUNTER = "Counter"
    DODGE = "Dodge"
    PARRY = "Parry"
    ATTACK = "Reaction Attack"
    RESOLVE = "Resolve"


class Stance(StrEnum):
    """How a duelist's reactions are decided for the round."""

    ASK = "ask"
    AUTO = "auto"
    DODGE = "dodge"
    PARRY = "parry"
    COUNTER = "counter"
    NONE = "none"


EVERY_REACTION = frozenset(Reaction)
# Parry is both hostile and defensive.
NOT_HOSTILE = frozenset({Reaction.DODGE, Reaction.RESOLVE})
NOT_DEFENSIVE = frozenset({Reaction.COUNTER, Reaction.ATTACK})


@dataclass(frozen=True, slots=True)
class ManeuverRule:
    summary: str
    #: Its limit on the split, worded to follow its name.
    limit: str = "splits the Dueling pool freely"
    offense: int = 0
    defense: int = 0
    reactions: frozenset[Reaction] = EVERY_REACTION
    lends: bool = False
    splits: bool = True


RULES = {
    Maneuver.ATTACK: ManeuverRule("Any split. Any reaction."),
    Maneuver.COMMITTED_ATTACK: ManeuverRule(
        "+2 offence. A quarter at most on defence. No Dodge, Parry or Resolve.",
        "puts at most a quarter of the Dueling pool on defence",
        offense=2,
        reactions=NOT_DEFENSIVE,
    ),
    Maneuver.ALL_OUT_ATTACK: ManeuverRule(
        "Every die on offence, +4. No reactions.",
        "puts every die on offence",
        offense=4,
        reactions=frozenset(),
        splits=False,
    ),
    Maneuver.DEFENSIVE_ATTACK: ManeuverRule(
        "+2 defence. A quarter at most on offence. No hostile reactions. May lend defence.",
        "puts at most a quarter of the Dueling pool on offence",
        defense=2,
        reactions=NOT_HOSTILE,
        lends=True,
    ),
    Maneuver.ALL_OUT_DEFENSE: ManeuverRule(
        "Every die on defence, +4. No hostile reactions. May lend defence.",
        "puts every die on defence",
        defense=4,
        reactions=NOT_HOSTILE,
        lends=True,
        splits=False,
    ),
    Maneuver.EVALUATE: ManeuverRule(
        "Half the pool now, the rest +2 next round (house rule). May lend defence.",
        "halves the Dueling pool",
        lends=True,
    ),
    Maneuver.FEINT: ManeuverRule(
        "Any split. Fooled foes halve their defence; the others get +2 against you."
    ),
}


def offense_range(maneuver: Maneuver, pool: int) -> tuple[int, int]:
    """The fewest and the most dice of a Dueling pool that may go to offence."""
    match maneuver:
        case Maneuver.ALL_OUT_ATTACK:
            return pool, pool
        case Maneuver.COMMITTED_ATTACK:
            return pool - pool // 4, pool
        case Maneuver.DEFENSIVE_ATTACK:
            return 0, pool // 4
        case Maneuver.ALL_OUT_DEFENSE:
            return 0, 0
        case _:
            return 0, pool


@lru_cache(maxsize=4096)
def within_limit(maneuver: Maneuver, pool: int, offense: int) -> int:
    fewest, most = offense_range(maneuver, pool)
    return max(fewest, min(most, offense))


@lru_cache(maxsize=1024)
def even_split(maneuver: Maneuver, pool: int) -> int:
    """The legal offence that is nearest to half. An odd die attacks."""
    return within_limit(maneuver, pool, (pool + 1) // 2)


def resolve_needs(earlier: int) -> int:
    """How many successes a Resolve takes, after so many earlier ones."""
    return 2 * (earlier + 1)
