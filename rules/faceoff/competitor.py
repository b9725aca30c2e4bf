"""Who steps up to the table, and the special traits that their sheet qualifies them for."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from rules.entries import Sum, Term
from rules.names import fold, signed
from rules.sheet import Ability, Sheet, saves_named
from rules.table import Table


class Trait(StrEnum):
    TOUGH_COOKIE = "tough cookie"
    HARD_HITTER = "hard hitter"
    GRACEFUL_SAVE = "graceful save"
    MIND_GAME = "mind game"
    SHARP_INSTINCTS = "sharp instincts"

    @property
    def label(self) -> str:
        return self.title() + (" (house rule)" if self is Trait.TOUGH_COOKIE else "")


@dataclass(slots=True)
class Competitor:
    sheet: Sheet
    traits: tuple[Trait, ...]
    #: The name on the roster that their unique trait goes by. A player's character has none.
    npc: str = ""

    @classmethod
    def of(cls, sheet: Sheet, npc: str = "") -> "Competitor":
        granted = {trait for feature in sheet.features for trait in _traits_granted(feature)}
        granted |= _traits_by_score(sheet)
        return cls(sheet, tuple(trait for trait in Trait if trait in granted), npc)

    @property
    def wit(self) -> int:
        """What Mind Game adds."""
        return max(self.sheet.modifier(Ability.CHA), self.sheet.modifier(Ability.INT))

    @property
    def passive_perception(self) -> int:
        return 10 + self.sheet.skill("perception")

    @property
    def profile(self) -> str:
        """`STR +3, CON +2, DEX +0 · Medium`"""
        abilities = (Ability.STR, Ability.CON, Ability.DEX)
        modifiers = ", ".join(f"{each.name} {signed(self.sheet.modifier(each))}" for each in abilities)
        return f"{modifiers} · {self.sheet.size.name.title()}"

    def describe(self, trait: Trait) -> str:
        return f"{trait.label} {signed(self.wit)}" if trait is Trait.MIND_GAME else trait.label

    def term(self, ability: Ability) -> Term:
        return Term(self.sheet.modifier(ability), ability.name)

    def roll_save(self, ability: Ability, name: str, table: Table) -> Sum:
        return self.sheet.knack(f"{ability} save").d20(table, name, *self.save(ability))

    def save(self, ability: Ability) -> list[Term]:
        """What they add to a saving throw."""
        if ability.value in self.sheet.saves:
            return [Term(self.sheet.save(ability), f"{ability.name} save")]
        terms = [self.term(ability)]
        if self.sheet.proficient_in(ability):
            terms.append(Term(self.sheet.proficiency, "proficiency"))
        return terms


def features_used(sheet: Sheet) -> set[str]:
    """The features that give a trait, name one that the scores give, or improve a save rolled here."""
    by_score = {_singular(trait) for trait in _traits_by_score(sheet)}
    return {
        feature
        for feature in sheet.features
        if _traits_granted(feature)
        or _singular(feature) in by_score
        or saves_named(feature) & {Ability.INT, Ability.CHA}
    }


def _singular(name: str) -> str:
    return fold(name).removesuffix("s")


def _traits_by_score(sheet: Sheet) -> set[Trait]:
    scores = {Trait.MIND_GAME: max(sheet.charisma, sheet.intelligence), Trait.SHARP_INSTINCTS: sheet.wisdom}
    return {trait for trait, score in scores.items() if score >= 13}


_DIE = r"\(?1?d\d+\)?"
_UNARMED_DIE = re.compile(
    rf"(hardhitter|(monk)?martialarts|monk|tavernbrawler|unarmedfighting(style)?)(feat|die)?:?({_DIE})?"
    rf"|unarmed(strikes?)?(damage)?:?(die|dice|(die)?{_DIE})|{_DIE}unarmed(strikes?)?(damage)?(die)?"
)


@lru_cache(maxsize=1024)
def _traits_granted(feature: str) -> frozenset[Trait]:
    """A feature may name the trait itself or its prerequisite."""
    name, saves = fold(feature), saves_named(feature)
    granted = {
        Trait.TOUGH_COOKIE: name == fold(Trait.TOUGH_COOKIE) or Ability.CON in saves,
        Trait.HARD_HITTER: _UNARMED_DIE.fullmatch(name) is not None,
        Trait.GRACEFUL_SAVE: name == fold(Trait.GRACEFUL_SAVE) or Ability.DEX in saves,
    }
    return frozenset(trait for trait, met in granted.items() if met)
