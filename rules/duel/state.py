"""A duel as it stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from rules.board import Fate
from rules.duel.features import Feature, Kit
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance
from rules.entries import Term
from rules.refusal import Refusal
from rules.sheet import Sheet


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


HOLDS = (Condition.GRAPPLED, Condition.RESTRAINED)


class Ending(StrEnum):
    DEFEAT = "defeat"
    FIRST_BLOOD = "first blood"
    DEATH = "death"


class Stage(StrEnum):
    LOBBY = "lobby"
    FLINCH = "flinch"
    DECLARE = "declare"
    COUNTER = "counter"
    ATTACK = "attack"
    OVER = "over"


class Edge(StrEnum):
    """One of the two pools."""

    OFFENSE = "offence"
    DEFENSE = "defence"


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

    @property
    def unrolled(self) -> int:
        """The offence dice that a Dodge or a Parry could still move."""
        return sum([attack.dice for attack in self.attacks])

    def allows(self, reaction: Reaction) -> bool:
        return reaction in RULES[self.maneuver].reactions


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

    @property
    def standing(self) -> bool:
        return self.fate is Fate.PLAYING

    @property
    def all_vigor(self) -> int:
        return self.vigor + self.wild_vigor

    @property
    def hit_points_lost(self) -> int:
        return self.sheet.hp * (self.full_vigor - self.vigor) // self.full_vigor

    @property
    def shape(self) -> str:
        """The word that stands in for Vigor when figures are hidden."""
        if self.vigor == self.full_vigor:
            return "Fresh"
        if self.vigor * 2 > self.full_vigor:
            return "Winded"
        return "Flagging" if self.vigor else "Spent"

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
        return gift.giver == self.name or Condition.DEAFENED not in self.conditions


@dataclass(slots=True)
class Clash:
    """An attack that is about to be rolled."""

    attacker: str
    attack: Attack


@dataclass(slots=True)
class Bout:
    #: Vigor counts the Constitution modifier, not the score.
    short: bool
    ending: Ending
    #: How many successes a fumble takes away.
    fumble: int
    #: In joining order.
    duelists: dict[str, Duelist] = field(default_factory=dict)
    #: From the highest initiative to the lowest.
    order: list[str] = field(default_factory=list)
    stage: Stage = Stage.LOBBY
    #: Whose flinch attempt, or whose abilities' Counters, are still to come.
    queue: list[str] = field(default_factory=list)
    #: Set while the defender chooses how to meet it.
    clash: Clash | None = None
    round: int = 0
    winners: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Duelist:
        if name not in self.duelists:
            raise Refusal(f"{name} is not in this duel.")
        return self.duelists[name]

    @property
    def standing(self) -> list[Duelist]:
        """From the highest initiative to the lowest."""
        return [duelist for name in self.order if (duelist := self.duelists[name]).standing]

    @property
    def undeclared(self) -> list[Duelist]:
        """In the order in which they will declare."""
        return [duelist for duelist in reversed(self.standing) if duelist.declaration is None]

    def declares_last(self, duelist: Duelist) -> bool:
        """In this round or, for a duelist who has declared, in the next."""
        waiting = self.undeclared if duelist.declaration is None else self.standing[::-1]
        return waiting[-1].name == duelist.name

    def others(self, duelist: Duelist) -> list[Duelist]:
        """Those still in the duel, in joining order."""
        return [other for other in self.duelists.values() if other.standing and other.name != duelist.name]

    def allies(self, duelist: Duelist) -> list[Duelist]:
        return [other for other in self.others(duelist) if duelist.counts_as_ally(other)]

    def foes(self, duelist: Duelist) -> list[Duelist]:
        return [other for other in self.others(duelist) if not duelist.counts_as_ally(other)]

    def targets(self, duelist: Duelist) -> list[Duelist]:
        """The foes to whom offence dice may go, starting from the duelist's place in the joining order."""
        seated, place = list(self.duelists.values()), list(self.duelists).index(duelist.name)
        return [other for other in seated[place + 1 :] + seated[:place] if not off_limits(duelist, other)]

    def usual_target(self, duelist: Duelist) -> str | None:
        """Last round's foe, or else the next one."""
        names = [foe.name for foe in self.targets(duelist)]
        earlier = [share.target for share in duelist.previous.shares] if duelist.previous else []
        return next((name for name in earlier + names if name in names), None)


def off_limits(attacker: Duelist, target: Duelist) -> str:
    """Why offence dice may not go to the target, or "" if they may."""
    if attacker.name == target.name:
        return "You cannot target yourself."
    if not target.standing:
        return f"{target.name} is out of the duel."
    if not attacker.conditions and not attacker.sides_with(target):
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


def total(terms: Iterable[Term]) -> int:
    # The commonest call of a simulation, and twice as quick as `sum` over so few terms.
    dice = 0
    for term in terms:
        dice += term.value
    return dice
