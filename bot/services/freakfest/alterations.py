"""What can be done to a Freak Fest character from outside, as a sheet's change and as a fight's edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from bot.store.facts import Effect, Kind
from rules import codec
from rules.edits import Call, Damage, Heal, SeatEdit
from rules.entries import Tone
from rules.freakfest import coins, conditions, healing, inventory
from rules.freakfest.catalog import Catalog, Item
from rules.freakfest.character import Character, Condition
from rules.freakfest.loot import Gift
from rules.freakfest.rulings import LIFT_CONDITION, SET_CONDITION, parcel, rule_on_sheet, wrapped
from rules.game import World
from rules.names import find


@dataclass(frozen=True, slots=True)
class Patient:
    """The character that an alteration changes in place, with what it needs."""

    character: Character
    #: Their name in the encounter that has them.
    seat: str
    catalog: Catalog
    world: World
    #: Whether that encounter has readers who may not hear of this.
    is_private: bool = False


@dataclass(slots=True)
class Outcome:
    #: For their own history. With none, nothing has happened to them.
    account: str = ""
    #: For the caller's channel.
    told: str = ""
    #: What does the same in an encounter.
    edits: Sequence[SeatEdit] = ()
    effect: Effect = field(default_factory=Effect)
    #: The part of a gift that they had no room for.
    left: Gift = field(default_factory=Gift)


@dataclass(slots=True)
class _Base:
    fact: ClassVar[Kind] = Kind.RULING
    tone: ClassVar[Tone] = Tone.BOON

    @property
    def entry_names(self) -> list[str]:
        """What it needs from the catalog, besides what the sheet names."""
        return []

    def for_a_fighter(self) -> "tuple[Alteration | None, Alteration | None]":
        """Return its part that goes into an encounter, and its part that no encounter keeps."""
        return self, None  # type: ignore[return-value]


@dataclass(slots=True)
class Giving(_Base):
    fact: ClassVar[Kind] = Kind.GIFT

    gift: Gift
    #: Someone with no room for all of it takes what they can, and is not refused.
    as_fits: bool = False
    kind: Literal["give"] = "give"

    @property
    def entry_names(self) -> list[str]:
        return list(self.gift.gear)

    def for_a_fighter(self) -> "tuple[Giving | None, Giving | None]":
        gear, purse = replace(self.gift, coins=0), Gift(coins=self.gift.coins)
        return replace(self, gift=gear) if gear else None, replace(self, gift=purse) if purse else None

    def make(self, at: Patient) -> Outcome:
        character, name = at.character, at.character.name
        taken = self.gift.fitting(character) if self.as_fits else self.gift
        left, edits, shown = self.gift - taken, [], taken.veiled()
        if taken.gear:
            inventory.require_room(character, sum(taken.gear.values()))
        for thing, count in taken.gear.items():
            entry = at.catalog.find_gear(thing) or Item(thing)
            inventory.receive(character, entry, count)
            entry = replace(entry, secret=entry.secret or at.is_private or thing in taken.secret)
            edits.append(Call(at.seat, "give", wrapped(entry, at.catalog), count, private=at.is_private))
        balance = coins.move(character, taken.coins) if taken.coins else ""
        received = f"{name} receives {taken}." if taken else ""
        no_room = f"{name} has no room for {left}." if left else ""
        account = " ".join(filter(None, [received, balance, no_room]))
        return Outcome(account, "", edits, Effect({}, shown.gear, shown.coins), left)


@dataclass(slots=True)
class Hurting(_Base):
    """A class's damage reduction applies."""

    fact: ClassVar[Kind] = Kind.WOUND
    tone: ClassVar[Tone] = Tone.HIT

    amount: int
    kind: Literal["damage"] = "damage"

    def make(self, at: Patient) -> Outcome:
        character, was = at.character, at.character.state
        if character.dead:
            return _passed_over(character)
        account = healing.damage(character, self.amount, at.catalog)
        fell = character.state if character.state is not was and character.health <= 0 else ""
        return Outcome(account, account, [Damage(at.seat, self.amount)], Effect(fell=fell))


@dataclass(slots=True)
class Healing(_Base):
    amount: int
    kind: Literal["heal"] = "heal"

    def make(self, at: Patient) -> Outcome:
        character = at.character
        if character.dead:
            return _passed_over(character)
        account = f"{character.name} is at full health."
        if character.room_to_heal(healing.may_overheal(at.world)):
            account = healing.heal(character, self.amount, at.world)
        return Outcome(account, account, [Heal(at.seat, self.amount)])


@dataclass(slots=True)
class Afflicting(_Base):
    tone: ClassVar[Tone] = Tone.MISHAP

    condition: Condition
    kind: Literal["afflict"] = "afflict"

    def make(self, at: Patient) -> Outcome:
        if at.character.dead:
            return _passed_over(at.character)
        account = conditions.afflict(at.character, self.condition)
        return Outcome(account, account, [Call(at.seat, SET_CONDITION, codec.dump(self.condition))])


@dataclass(slots=True)
class Ruling(_Base):
    """One of the game's own calls, such as to take or to repair."""

    call: str
    what: str = ""
    amount: int = 0
    kind: Literal["ruling"] = "ruling"

    @property
    def entry_names(self) -> list[str]:
        return [self.what]

    def make(self, at: Patient) -> Outcome:
        if at.seat:
            at.character.reroll_day = at.world.story_day
        account = rule_on_sheet(at.character, self.call, self.what, self.amount, at.catalog, at.world)
        names_gear = bool(self.what) and self.call != LIFT_CONDITION
        detail = parcel(self.call, self.what, at.catalog)
        edit = Call(at.seat, self.call, detail, self.amount, private=at.is_private and names_gear)
        return Outcome(account, "" if names_gear else account, [edit])


@dataclass(slots=True)
class Lifting(_Base):
    """Lifts a condition, and passes over whoever lacks it."""

    name: str
    kind: Literal["lift"] = "lift"

    def make(self, at: Patient) -> Outcome:
        has_it = find(self.name, (it.name for it in at.character.conditions))
        return Ruling(LIFT_CONDITION, self.name).make(at) if has_it else Outcome()


@dataclass(slots=True)
class Confiscating(_Base):
    """Takes every one of these that they have, or `returns` it, and passes over whoever has none."""

    names: list[str]
    kind: Literal["confiscate"] = "confiscate"
    returns: bool = False

    def found_on(self, character: Character) -> list[str]:
        return (inventory.out_of_reach if self.returns else inventory.within_reach)(character, self.names)

    def make(self, at: Patient) -> Outcome:
        found = self.found_on(at.character)
        call, move = ("recover", inventory.recover) if self.returns else ("confiscate", inventory.confiscate)
        account = " ".join(move(at.character, name) for name in found)
        return Outcome(account, "", [Call(at.seat, call, it, private=at.is_private) for it in found])


@dataclass(slots=True)
class Charging(_Base):
    """Takes coins, or with `sets` makes the amount their balance."""

    amount: int
    sets: bool = False
    kind: Literal["coins"] = "coins"

    def for_a_fighter(self) -> "tuple[None, Charging]":
        return None, self

    def make(self, at: Patient) -> Outcome:
        change = self.amount - at.character.coins if self.sets else -self.amount
        return Outcome(coins.move(at.character, change))


Alteration = Annotated[
    Giving | Hurting | Healing | Afflicting | Ruling | Lifting | Confiscating | Charging,
    Field(discriminator="kind"),
]


def _passed_over(character: Character) -> Outcome:
    return Outcome(told=f"{character.name} is dead, and is passed over.")
