"""The state of an encounter."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from rules.asks import Answer
from rules.entries import Sum, Term
from rules.freakfest.catalog import SOCIAL, Catalog, CatalogEntry, Item, Rank, WeaponKind
from rules.freakfest.character import Character, Gear, Wear
from rules.freakfest.limits import STATS
from rules.freakfest.swing import Swing
from rules.freakfest.tables import UNTRAINED
from rules.names import fold
from rules.table import Table

OBSERVE, PERCEPTION = "observe", "perception"
#: Why someone is gone whom a moderator has taken out.
TAKEN_OUT = "removed"
CHECKS = (*STATS, OBSERVE, SOCIAL, PERCEPTION)
#: Bare hands and each weapon at hand, by name.
Arms = dict[str, tuple[Swing, Gear | None]]


class Use(StrEnum):
    """How a limited ability stands."""

    #: The character lacks it, or spent it before this encounter.
    UNAVAILABLE = "unavailable"
    READY = "ready"
    USED = "used"

    @classmethod
    def ready_if(cls, available: bool) -> "Use":
        return cls.READY if available else cls.UNAVAILABLE


class Finish(StrEnum):
    KNOCKOUT = "knockout"
    FATAL = "fatal"


@dataclass(slots=True)
class Hit:
    """A successful attack that has yet to land."""

    attacker: str
    kind: WeaponKind
    #: The attack roll's total, for a dodge to beat.
    total: int
    damage: int
    stuns: bool = False
    finish: Finish | None = None
    #: Its name in the telling, and that of its weapon: "" for bare hands.
    exchange: str = ""
    weapon: str = ""
    #: The health that it took, once it has landed.
    cost: int | None = None


@dataclass(slots=True)
class Grapple:
    by: str
    total: int
    natural_20: bool = False


@dataclass(slots=True)
class Flight:
    total: int
    #: Rivals who have not yet had the reaction in which they may pursue.
    awaited: list[str]
    chasers: list[str] = field(default_factory=list)
    rounds_chased: int = 0


@dataclass(slots=True)
class Verdict:
    """A knockout or kill of a player's character, waiting for the moderators."""

    attacker: str
    target: str
    finish: Finish


@dataclass(slots=True)
class Fighter:
    name: str
    character: Character
    catalog: Catalog
    side: str
    npc: bool
    final_push: Use
    trick_shot: Use
    initiative: int = 0
    #: Why they are no longer there, such as "fled".
    gone: str = ""
    stunned: bool = False
    grapple: Grapple | None = None
    flight: Flight | None = None
    pending: list[Hit] = field(default_factory=list)
    #: Runners whom they have caught, and get an extra action against.
    caught: list[str] = field(default_factory=list)
    #: For each target of their melee attacks this round, whether all of them missed.
    missed: dict[str, bool] = field(default_factory=dict)
    #: As an NPC's template has them.
    attacks: tuple[str, ...] = ()
    actions: int = 1
    armour: int = 0
    secret: bool = False
    #: The last few hits on them, which a moderator can still cancel.
    landed: list[Hit] = field(default_factory=list)
    attacks_made: int = 0
    #: The damage of their hits that have landed, and of their own attacks to themselves.
    dealt: int = 0
    self_harm: int = 0
    #: A player's `working_gear` as they entered the fight.
    brought: tuple[str, ...] | None = None

    @property
    def present(self) -> bool:
        return not self.gone and not self.character.dead

    @property
    def standing(self) -> bool:
        return not self.gone and self.character.health > 0

    @property
    def can_act(self) -> bool:
        return self.standing and not self.stunned

    @property
    def free(self) -> bool:
        """Able to dodge, pursue and flee."""
        return self.can_act and self.grapple is None

    @property
    def push_spent(self) -> bool:
        """They came into the encounter with the day's Final Push already used."""
        return self.final_push == Use.UNAVAILABLE and self.character.class_in(self.catalog).final_push

    @property
    def working_gear(self) -> tuple[str, ...]:
        inventory = self.character.inventory
        return tuple(gear.name for gear in inventory if gear.at_hand and gear.wear == Wear.SOUND)

    @property
    def has_secrets(self) -> bool:
        """Whether their choices would name what players may not know of."""
        gear = (self.catalog.find_gear(gear.name) for gear in self.character.inventory)
        return self.secret or any(entry and entry.secret for entry in gear)

    def count_as_brought(self, had: tuple[str, ...]) -> None:
        """Keep out of the summary whatever has changed since they `had` that working gear."""
        if self.brought is not None:
            self.brought = tuple(
                (Counter(self.brought) + Counter(self.working_gear) - Counter(had)).elements()
            )

    def is_ally(self, other: "Fighter") -> bool:
        return other.side == self.side

    def terms(self, check: str) -> tuple[Term, ...]:
        """What is added to a d20 for one of the CHECKS."""
        character = self.character
        conditions = character.condition_terms() if character.conditions else ()
        if check == SOCIAL:
            return conditions
        if check == PERCEPTION:
            return (character.stat("intelligence"), *conditions)
        if check == OBSERVE:
            return (Term(UNTRAINED, "Observe"), character.stat("intelligence"), *conditions)
        physical = () if check == "intelligence" else character.state.terms
        return (character.stat(check), *physical, *conditions)

    def has_disadvantage(self, check: str) -> bool:
        roll = "intelligence" if check in (OBSERVE, PERCEPTION) else check
        return roll in self.character.disadvantages(self.catalog)

    def roll(self, check: str, table: Table) -> Sum:
        return table.d20(self.name, *self.terms(check), disadvantage=self.has_disadvantage(check))

    def arms(self) -> Arms:
        """Of two weapons alike, one that is not jammed."""
        fists = Swing.of(self.character, None, self.catalog)
        arms: Arms = {fists.name: (fists, None)}
        for gear in self.character.inventory:
            weapon = self.catalog.weapons.get(fold(gear.name))
            if weapon and gear.at_hand and (weapon.name not in arms or gear.wear == Wear.SOUND):
                arms[weapon.name] = Swing.of(self.character, weapon, self.catalog), gear
        for attack in self.attacks:
            swing = Swing.of_own(self.character, attack)
            arms[swing.name] = swing, None
        return arms

    def learn(self, entry: CatalogEntry) -> None:
        """Take in a new rank, weapon or item. Figures that the fighter already goes by stay as they are."""
        if isinstance(entry, Rank):
            known = fold(entry.name) in self.catalog.ranks
        else:
            known = self.catalog.find_gear(entry.name) is not None
        if not known:
            self.catalog.add(entry)

    def remedies(self) -> dict[str, Item]:
        """The healing items at hand, by name."""
        if not self.catalog.items:
            return {}
        items = (self.catalog.items.get(fold(gear.name)) for gear in self.character.inventory if gear.at_hand)
        return {it.name: it for it in items if it and self.character.can_heal_with(it, self.catalog)}


@dataclass(slots=True)
class Encounter:
    whiff: bool = False
    overheal: bool = False
    #: In joining order.
    fighters: dict[str, Fighter] = field(default_factory=dict)
    #: Everyone who has rolled initiative, including those who are down or gone.
    order: list[str] = field(default_factory=list)
    #: 0 in the lobby.
    round: int = 0
    turn: str = ""
    reacted: bool = False
    actions_left: int = 0
    verdicts: list[Verdict] = field(default_factory=list)
    #: At most one side is standing, and the channel has been told.
    decided: bool = False
    #: The conditions of whoever has the turn have taken their toll.
    suffered: bool = False
    exchanges: int = 0
    #: The latest action of whoever has the turn.
    last_action: Answer | None = field(default=None, compare=False)
    #: At most one side is standing, though hits may still be coming.
    one_side_left: bool = False
    #: Who is making a move after the fight has been decided.
    acting: str = ""

    def next_exchange(self) -> str:
        self.exchanges += 1
        return str(self.exchanges)

    @property
    def sides_standing(self) -> list[str]:
        return list({fighter.side: None for fighter in self.fighters.values() if fighter.standing})

    @property
    def one_sided(self) -> bool:
        """Nobody ever joined a second side."""
        return len({fighter.side for fighter in self.fighters.values()}) == 1

    @property
    def at_rest(self) -> bool:
        """Whether the turns have stopped, as there is nobody left to fight."""
        return (self.one_side_left or self.decided) and not self.one_sided

    @property
    def winning_side(self) -> str | None:
        """The one side that stands, if it has beaten or seen off anyone."""
        sides = self.sides_standing
        rivals = (fighter for fighter in self.fighters.values() if fighter.side not in sides)
        beaten = any(rival.gone != TAKEN_OUT or rival.character.health <= 0 for rival in rivals)
        return sides[0] if self.round and len(sides) == 1 and beaten else None

    def has_move(self, fighter: Fighter) -> bool:
        """Whether the fighter has a move to make before the round is out, as things stand."""
        if not fighter.can_act or fighter.flight or fighter.name not in self.order or not self.turn:
            return False
        ahead = self.order.index(fighter.name) - self.order.index(self.turn)
        return ahead > 0 or (ahead == 0 and self.last_action is None)

    def others(self, fighter: Fighter) -> list[Fighter]:
        return [other for other in self.fighters.values() if other is not fighter]

    def held_by(self, fighter: Fighter) -> list[Fighter]:
        everyone = self.fighters.values()
        return [other for other in everyone if other.grapple and other.grapple.by == fighter.name]

    def left_to_people(self, fighter: Fighter) -> bool:
        """With no foe, play goes on only at the pace of a person."""
        if not self.decided:
            return False
        player_standing = any(other.standing and not other.npc for other in self.fighters.values())
        return not (fighter.npc and player_standing)
