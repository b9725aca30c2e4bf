"""A duelist's move for one round: what they declare, and the hand of dice that it is dealt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from rules.characters.features import Feature
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance
from rules.entries import Term


class Edge(StrEnum):
    """One of the two pools."""

    OFFENSE = "offence"
    DEFENSE = "defence"


@dataclass(slots=True)
class Use:
    """An ability or a spell that is activated with a maneuver."""

    feature: Feature
    targets: tuple[str, ...] = ()
    edge: Edge | None = None
    #: Of the spell slot that it spends.
    level: int = 0
    friendly: bool = False
    dex_save: bool = False
    metamagic: tuple[Feature, ...] = ()
    countered: bool = False


@dataclass(slots=True)
class Share:
    """Offence dice for one foe. With no number, an even part of what the numbered shares leave."""

    target: str
    dice: int | None = None


@dataclass(slots=True)
class Gift:
    """Dice that pass from one duelist to another."""

    giver: str
    taker: str
    dice: int
    label: str


@dataclass(slots=True)
class Declaration:
    maneuver: Maneuver
    #: The Dueling pool as it was declared, and how much of it went to offence.
    pool: int = 0
    offense: int = 0
    shares: list[Share] = field(default_factory=list)
    loans: list[Gift] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    stance: Stance = Stance.ASK
    hidden: bool = False
    seen_by: list[str] = field(default_factory=list)

    @property
    def foes(self) -> tuple[str, ...]:
        return tuple([share.target for share in self.shares])

    def using(self, feature: Feature) -> Use | None:
        """The use of a feature, unless it was countered."""
        for use in self.uses:
            if use.feature is feature and not use.countered:
                return use
        return None


@dataclass(slots=True)
class Attack:
    """One set of offence dice."""

    target: str
    terms: list[Term]
    dex_save: bool = False
    stunning: bool = False

    @property
    def dice(self) -> int:
        return total(self.terms)


@dataclass(slots=True)
class Hand:
    """The dice that a declaration has been dealt."""

    maneuver: Maneuver = Maneuver.ATTACK
    stance: Stance = Stance.ASK
    #: The attacks that are not yet rolled.
    attacks: list[Attack] = field(default_factory=list)
    #: All the round's offence dice, rolled or not, less those that went into a Dodge or a Parry.
    offense: int = 0
    defense: list[Term] = field(default_factory=list)
    #: The dice that the declaration put on each of its targets.
    aimed: dict[str, int] = field(default_factory=dict)
    rage: Edge | None = None
    #: How many feints have fooled the duelist.
    fooled: int = 0
    #: Hex or Hunter's Mark, and the dice of Lay on Hands. Both pass on to the next hand.
    mark: Use | None = None
    held: list[Gift] = field(default_factory=list)
    #: The dice that count against one foe only: a spell's, and those for seeing through that foe's Feint.
    tied: dict[str, int] = field(default_factory=dict)

    @property
    def unrolled(self) -> int:
        """The offence dice that are still to be rolled."""
        return sum([attack.dice for attack in self.attacks])

    def movable(self, attack: Attack, foe: str) -> int:
        """How many of an attack's dice could go into a Dodge or a Parry against the foe."""
        return max(0, attack.dice - (0 if attack.target == foe else self.tied.get(attack.target, 0)))

    def spare(self, foe: str) -> int:
        """The offence dice that a Dodge or a Parry against the foe could still move."""
        return sum([self.movable(attack, foe) for attack in self.attacks])

    def offense_against(self, foe: str) -> int:
        return self.offense - sum([dice for name, dice in self.tied.items() if name != foe])

    def allows(self, reaction: Reaction) -> bool:
        return reaction in RULES[self.maneuver].reactions


def total(terms: Iterable[Term]) -> int:
    """Count dice, which are kept as named terms so that a pool can show how it was built."""
    # The commonest call of a simulation, and twice as quick as `sum` over so few terms.
    dice = 0
    for term in terms:
        dice += term.value
    return dice


def at_least(least: int, terms: list[Term]) -> list[Term]:
    """Return terms that come to no less than `least`. A penalty takes only the dice that there are."""
    short = least - total(terms)
    if short <= 0:
        return terms
    if least:
        return [*terms, Term(short, f"to reach the minimum of {least}")]
    kept: list[Term] = []
    for term in reversed(terms):
        spared = min(short, max(0, -term.value))
        short -= spared
        if not spared:
            kept.append(term)
        elif term.value + spared:
            kept.append(Term(term.value + spared, f"{term.label} (all there is)"))
    return kept[::-1]


def itemised(terms: Sequence[Term]) -> str:
    """`7 (3 proficiency + 5 STR − 1 WIS)`"""
    return f"{total(terms)} ({spelled_out(terms)})" if terms else "0"


def spelled_out(terms: Sequence[Term]) -> str:
    """`3 proficiency + 5 STR − 1 WIS`"""
    parts = [f"{'−' if term.value < 0 else '+'} {abs(term.value)} {term.label}" for term in terms]
    return " ".join(parts).removeprefix("+ ")


def halved(dice: int, times: int) -> int:
    """Rounded down each time."""
    return dice >> times


def halving(terms: Sequence[Term], label: str) -> Term:
    """The term that leaves half of a pool, rounded down."""
    dice = total(terms)
    return Term(dice // 2 - dice, label)
