"""All that a character's class, ranks, gear and conditions do to their rolls, gathered in one place."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rules.chances import pairs_keeping
from rules.entries import Sum, Term
from rules.freakfest.catalog import Catalog, Npc, Weapon
from rules.freakfest.catalog.vocabulary import ALL, DAMAGE, Effectful, read_bonus
from rules.freakfest.character import Character
from rules.names import fold
from rules.table import Table

#: What stands in a sum for a secret entry of each kind, and for an NPC's template.
_VEILED = {"class": "training", "rank": "training", "item": "gear", "weapon": "weapon"}
INNATE = "nature"


class Source(NamedTuple):
    """The effects of one entry."""

    #: Its kind and name, and what everyone is told that it is.
    key: str
    label: str
    bonus: tuple[str, ...] = ()
    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    armour: int = 0
    rerolls: int = 0


@dataclass(frozen=True, slots=True)
class D20:
    """A roll before it is made."""

    terms: tuple[Term, ...] = ()
    #: The label of what gives it, if anything does.
    advantage: str = ""
    disadvantage: str = ""

    def after(self, *terms: Term) -> "D20":
        """Return it with these terms ahead of its own."""
        return D20((*terms, *self.terms), self.advantage, self.disadvantage)

    def roll(self, by: str, table: Table, secret: bool = False) -> Sum:
        return table.d20(
            by,
            *self.terms,
            advantage=bool(self.advantage),
            disadvantage=bool(self.disadvantage),
            secret=secret,
        )

    def outcomes(self) -> list[tuple[Sum, int]]:
        """Return the twenty results, each with how many of the 400 pairs of dice give it."""
        edges = {"advantage": bool(self.advantage), "disadvantage": bool(self.disadvantage)}
        return [(Sum.of(20, (face,), *self.terms), pairs_keeping(face, **edges)) for face in range(1, 21)]

    @property
    def edge(self) -> str:
        """`advantage from Scope`, or "" where there is none or they cancel."""
        if bool(self.advantage) == bool(self.disadvantage):
            return ""
        return (
            f"advantage from {self.advantage}" if self.advantage else f"disadvantage from {self.disadvantage}"
        )


# Each comes from a cache, and hashing all its figures at every roll would slow simulations.
@dataclass(frozen=True, slots=True, eq=False)
class Effects:
    sources: tuple[Source, ...]
    #: Percent off all damage taken, and its label.
    reduction: tuple[int, str] = (0, "")

    def using(self, weapon: Weapon) -> "Effects":
        """Return them with those of a weapon, for its own attacks."""
        return _gathered((*self.sources, _source(weapon)), self.reduction) if weapon.has_effects else self

    def on(self, *rolls: str) -> D20:
        """Return what they do to a d20 that goes by any of these names."""
        return _on(self, (*rolls, ALL))

    @property
    def damage(self) -> tuple[Term, ...]:
        return _on(self, (DAMAGE,)).terms

    def spared(self, damage: int, is_hit: bool = False) -> list[Term]:
        """Return what is taken off damage: by armour if it is a hit, and then by the class."""
        terms = []
        for source in _armour(self) if is_hit else ():
            if taken := min(source.armour, damage):
                damage -= taken
                terms.append(Term(-taken, "armour" if source.label == INNATE else source.label))
        percent, label = self.reduction
        if taken := damage - damage * (100 - percent) // 100:
            terms.append(Term(-taken, label))
        return terms

    def damage_taken(self, damage: int, is_hit: bool = False) -> int:
        return damage + sum(term.value for term in self.spared(damage, is_hit))

    @property
    def armour(self) -> int:
        return sum(source.armour for source in _armour(self))

    def rerolls(self, spent: tuple[str, ...]) -> list[Source]:
        """Return the source of each reroll that is left, in the order in which they are spent."""
        having = _rerolling(self)
        used = Counter(spent) if having else {}
        return [source for source in having for _ in range(source.rerolls - used.get(source.key, 0))]


def effects_of(character: Character, catalog: Catalog, template: Npc | None = None) -> Effects:
    """Gather a character's effects, and an NPC's own. A weapon's count only through `Effects.using`."""
    sources, reduction = [], (0, "")
    if character.class_name and (its := catalog.classes.get(fold(character.class_name))):
        choice, source = its.disadvantage_choice, _source(its)
        chosen = (character.disadvantage,) if character.disadvantage in choice else choice[:1]
        sources.append(source._replace(disadvantage=its.disadvantage + chosen) if chosen else source)
        reduction = its.damage_reduction, "toughness" if its.secret else its.name
    if template and template.has_effects:
        sources.append(_source(template, INNATE))
    if character.ranks:
        sources += [_source(rank) for rank in character.ranks_in(catalog) if rank.has_effects]
    if items := catalog.items:
        carried = {fold(gear.name): None for gear in character.inventory if gear.at_hand}
        sources += [_source(items[key]) for key in carried if key in items and items[key].has_effects]
    for condition in character.conditions:
        name, entry = condition.name, condition.entry
        source = _source(entry, name) if entry else Source(f"condition:{name}", name)
        modifier = (f"{ALL} {condition.modifier:+d}",) if condition.modifier else ()
        sources.append(source._replace(bonus=source.bonus + modifier))
    return _gathered(tuple(sources), reduction)


def _source(entry: Effectful, label: str = "") -> Source:
    label = label or (_VEILED[entry.word] if entry.secret else entry.name)
    key = f"{entry.word}:{entry.name}"
    return Source(key, label, entry.bonus, entry.advantage, entry.disadvantage, entry.armour, entry.rerolls)


_gathered = lru_cache(maxsize=1024)(Effects)


@lru_cache(maxsize=4096)
def _on(effects: Effects, rolls: tuple[str, ...]) -> D20:
    terms, advantage, disadvantage = [], "", ""
    for source in effects.sources:
        if value := sum(amount for roll, amount in map(read_bonus, source.bonus) if roll in rolls):
            terms.append(Term(value, source.label))
        advantage = advantage or (source.label if any(it in rolls for it in source.advantage) else "")
        disadvantage = disadvantage or (
            source.label if any(it in rolls for it in source.disadvantage) else ""
        )
    return D20(tuple(terms), advantage, disadvantage)


@lru_cache(maxsize=1024)
def _armour(effects: Effects) -> list[Source]:
    """Of items, only the best counts."""
    having = [source for source in effects.sources if source.armour]
    worn = sorted((it for it in having if it.key.startswith("item:")), key=lambda it: -it.armour)
    return [source for source in having if source not in worn[1:]]


@lru_cache(maxsize=1024)
def _rerolling(effects: Effects) -> list[Source]:
    """A weapon's goes first, as nothing else could use it."""
    return [source for source in reversed(effects.sources) if source.rerolls]
