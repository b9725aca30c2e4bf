"""The state of an encounter."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from rules.asks import Answer
from rules.entries import Sum, Term
from rules.freakfest.catalog import SOCIAL, Catalog, CatalogEntry, Item, Npc, Weapon, WeaponKind
from rules.freakfest.catalog.vocabulary import DODGE, FLEE, GRAPPLE, INITIATIVE, OBSERVE, PURSUE
from rules.freakfest.character import Character, Condition, Gear, Wear
from rules.freakfest.doses import Doses
from rules.freakfest.effects import D20, Effects, effects_of
from rules.freakfest.limits import STATS
from rules.freakfest.swing import Swing
from rules.freakfest.tables import UNTRAINED, Dodge, breaks_grapple, catches, dodge_result
from rules.names import fold

PERCEPTION = "perception"
#: The stat behind each roll that is not one itself.
_STAT_OF = {
    **dict.fromkeys((DODGE, FLEE, PURSUE, INITIATIVE), "dexterity"),
    **dict.fromkeys((OBSERVE, PERCEPTION), "intelligence"),
    GRAPPLE: "strength",
}
#: Why someone is gone whom a moderator has taken out.
TAKEN_OUT = "removed"
FLED = "fled"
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
    inflicts: tuple[Condition, ...] = ()
    #: Its target was stunned already when it landed.
    found_stunned: bool = False

    def beats(self, dodge: Sum) -> bool:
        return dodge_result(dodge, self.kind, self.total) == Dodge.FAILED


@dataclass(slots=True)
class Grapple:
    by: str
    total: int
    natural_20: bool = False

    def withstands(self, struggle: Sum) -> bool:
        return not breaks_grapple(struggle, self.total, self.natural_20)


@dataclass(slots=True)
class Flight:
    total: int
    #: Rivals who have not yet had the reaction in which they may pursue.
    awaited: list[str]
    chasers: list[str] = field(default_factory=list)
    rounds_chased: int = 0

    def outruns(self, pursuit: Sum) -> bool:
        return not catches(pursuit, self.total)


@dataclass(slots=True)
class Reach:
    """A grapple that held or a melee attack that hit, with all that a ruling on arm's length would undo."""

    #: It comes just before the exchanges of its hits, of which `last` is the last.
    number: int
    last: int
    round: int
    targets: tuple[str, ...]
    is_grapple: bool = False
    #: What it cost its maker: health, the gear as it was and as it was left, and rerolls.
    harm: int = 0
    had: tuple[Gear, ...] = ()
    left: tuple[Gear, ...] = ()
    rerolled: tuple[str, ...] = ()

    def has(self, hit: Hit) -> bool:
        return self.number < int(hit.exchange or 0) <= self.last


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
    #: Of an NPC that a release up to 1.1 seated, with no `template`.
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
    #: The name of an NPC's entry in its `catalog`.
    template: str = ""
    #: The name of the later phase that has taken its place.
    phase: str = ""
    #: Nobody dies of it, so no moderator is needed.
    sparring: bool = False
    #: Their own of the last few rounds, and the number of exchanges when they last acted.
    reaches: list[Reach] = field(default_factory=list)
    acted_at: int = 0
    doses: Doses = field(default_factory=dict)
    #: The last hits on its earlier phases, which only an undo can take back.
    outlived: list[Hit] = field(default_factory=list)
    unique: bool = False
    #: In a room's encounter: the rooms that they can run for, with the way back first, and the one named.
    exits: tuple[str, ...] = ()
    route: str = ""

    @property
    def entry(self) -> Npc | None:
        return self.catalog.npcs.get(fold(self.template))

    @property
    def next_phase(self) -> Npc | None:
        return self.catalog.npcs.get(fold(entry.then)) if (entry := self.entry) else None

    @property
    def effects(self) -> Effects:
        template = self.entry or (Npc(self.name, armour=self.armour) if self.armour else None)
        return effects_of(self.character, self.catalog, template)

    @property
    def has_reroll(self) -> bool:
        return bool(self.effects.rerolls(self.character.rerolled))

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

    def d20(self, roll: str) -> D20:
        """Return one of the CHECKS, or a roll such as a dodge, with all that is added to it."""
        character, stat = self.character, _STAT_OF.get(roll, roll)
        d20 = self.effects.on(roll, stat)
        if roll == SOCIAL:
            return d20
        if roll == OBSERVE:
            return d20.after(Term(UNTRAINED, "Observe"), character.stat(stat))
        return d20.after(character.stat(stat), *(() if stat == "intelligence" else character.state.terms))

    def arms(self) -> Arms:
        """Of two weapons alike, one that is not jammed. One with nothing to fire is left out."""
        character, effects = self.character, self.effects
        fists = Swing.of(character, None, self.catalog, effects)
        arms: Arms = {fists.name: (fists, None)}
        for gear in character.inventory:
            weapon = self.catalog.weapons.get(fold(gear.name))
            is_best = weapon and gear.at_hand and (weapon.name not in arms or gear.wear == Wear.SOUND)
            if weapon and is_best and (not weapon.ammo or character.supply_of(weapon.ammo)):
                arms[weapon.name] = Swing.of(character, weapon, self.catalog, effects), gear
        for attack in self.attacks:
            swing = Swing.of_own(character, attack, effects)
            arms[swing.name] = swing, None
        return arms

    def learn(self, entries: Iterable[CatalogEntry]) -> None:
        """Take in new entries. Figures that the fighter already goes by stay as they are."""
        for entry in entries:
            known = self.catalog.find_gear(entry.name) if isinstance(entry, Weapon | Item) else None
            if not known and fold(entry.name) not in self.catalog.shelf(entry.word):
                self.catalog.add(entry)

    def usable_items(self) -> dict[str, Item]:
        """Return the items at hand that do something when used, by name."""
        if not self.catalog.items:
            return {}
        items = (self.catalog.items.get(fold(gear.name)) for gear in self.character.inventory if gear.at_hand)
        return {it.name: it for it in items if it and self.character.can_use(it, self.catalog)}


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
    #: It is fought on copies of the sheets, and ends by itself.
    spar: bool = False
    #: Who has an action to take again before play goes on, and who is out of their reach.
    given_back: list[tuple[str, str]] = field(default_factory=list)
    #: The numbers of the actions that have been ruled out of reach.
    voided: list[int] = field(default_factory=list)
    #: The folded name of the room that opened it. Then it ends by itself.
    room: str = ""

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
        beaten = self.spar or any(rival.gone != TAKEN_OUT or rival.character.health <= 0 for rival in rivals)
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
