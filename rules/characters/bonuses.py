"""What an item, a feat or a feature adds to a figure, and how that is written."""

import re
from dataclasses import dataclass
from enum import StrEnum

from rules.characters.typed import INITIATIVE, read_skill_name
from rules.names import fold, list_items, plain_minus
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, SKILLS, Ability, saves_named


class To(StrEnum):
    AC = "ac"
    AC_IN_ARMOR = "ac in armor"
    HP = "hp"
    PROFICIENCY = "proficiency"
    SAVES = "saves"
    #: Every ability check, which takes in skills and initiative.
    CHECKS = "checks"
    SKILLS = "skills"


class Unit(StrEnum):
    POINT = ""
    LEVEL = "per level"
    PROFICIENCY = "prof"
    HALF = "half prof"
    HALF_UP = "half prof rounded up"
    #: It adds nothing, and has the d20 rolled twice.
    ADVANTAGE = "advantage"


#: Of these, a figure counts only the greatest, since the proficiency bonus is never added twice.
SHARES = (Unit.PROFICIENCY, Unit.HALF, Unit.HALF_UP)


def save_of(ability: Ability) -> str:
    return f"{ability.name.lower()} save"


def checks_of(ability: Ability) -> str:
    return f"{ability.name.lower()} checks"


#: What a bonus can be to, besides a skill.
FIGURES = (*To, INITIATIVE, *map(save_of, Ability), *map(checks_of, Ability))
_KNOWN = {*FIGURES, *SKILLS, "martial"}


@dataclass(frozen=True, slots=True)
class Bonus:
    #: One of `FIGURES`, or a skill.
    to: str
    amount: int = 1
    #: What the amount counts. An ability stands for its modifier.
    of: Unit | Ability = Unit.POINT

    def __str__(self) -> str:
        unit = self.of.name.lower() if isinstance(self.of, Ability) else self.of.value
        amount = f"{self.amount:+d} {unit}".strip()
        if self.of is Unit.ADVANTAGE:
            amount = unit
        elif abs(self.amount) == 1 and self.of not in (Unit.POINT, Unit.LEVEL):
            amount = amount.replace("1 ", "")
        return f"{self.to} {amount}" if self.to in _KNOWN else f'"{self.to}" {amount}'


_FIGURE_BY_KEY = {fold(name): name for name in FIGURES}
_FIGURE_BY_KEY |= {
    fold(f"{ability} {word}"): checks_of(ability) for ability in Ability for word in ("check", To.CHECKS)
}
_FIGURE_BY_KEY |= {fold(checks_of(ability))[:-1]: checks_of(ability) for ability in Ability}
_FIGURE_BY_KEY |= {
    "savingthrows": To.SAVES,
    "abilitychecks": To.CHECKS,
    "hitpoints": To.HP,
    "init": INITIATIVE,
}
_UNITS: dict[str, Unit | Ability] = {unit.value: unit for unit in Unit if unit is not Unit.ADVANTAGE}
_UNITS |= ABILITY_WORDS
_UNITS |= {"proficiency": Unit.PROFICIENCY, "/level": Unit.LEVEL}
_AMOUNT = rf"([+-]) ?([0-9]{{0,4}}) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})"
_BONUS = re.compile(rf"(.+?):? ?{_AMOUNT}")
_AMOUNT_FIRST = re.compile(rf"({_AMOUNT}) (?:to )?(?P<to>.+)")
_ADVANTAGE = re.compile(r"adv(?:antage)? (?:on |to )?(.+)|(.+?):? \+?adv(?:antage)?")
_NOT_ROLLED = (To.AC, To.AC_IN_ARMOR, To.HP, To.PROFICIENCY)


def read_bonuses(text: str) -> tuple[Bonus, ...]:
    """Read `ac +1, saves +1, hp +2 per level, initiative +prof, arcana +wis`."""
    return tuple(_one(item[:80]) for item in list_items(plain_minus(text.lower())) if item != "none")


def read_figure(typed: str) -> str:
    """Return what a bonus is to."""
    if len(saves := saves_named(typed)) == 1:
        return save_of(*saves)
    if fold(typed) in ABILITY_WORDS:
        raise Refusal(f"“{typed}” is unclear. Write {typed} save or {typed} checks, or change the score.")
    figure = _FIGURE_BY_KEY.get(fold(typed)) or read_skill_name(typed)
    if figure not in _KNOWN and typed[0] not in '"“':
        raise Refusal(
            f"There is no figure “{typed[:60]}”. Give one bonus at a time, with commas between, to ac, hp, "
            "saves, checks, initiative or a skill. A homemade skill goes in quotation marks."
        )
    return figure


def _one(item: str) -> Bonus:
    if edge := _ADVANTAGE.fullmatch(item):
        if (figure := read_figure(edge[1] or edge[2])) in _NOT_ROLLED:
            raise Refusal(f"The bonus “{item[:60]}” is unclear. Only a check or a save can have advantage.")
        return Bonus(figure, of=Unit.ADVANTAGE)
    turned = _AMOUNT_FIRST.fullmatch(item)
    found = _BONUS.fullmatch(f"{turned['to']} {turned[1]}" if turned else item)
    if not found or not (found[3] or found[4]) or (found[2] == "-" and _UNITS[found[4]] in SHARES):
        raise Refusal(
            f"The bonus “{item[:60]}” is unclear. "
            "Write bonuses as: ac +1, saves +1, stealth +2, hp +2 per level, initiative +prof, arcana +wis"
        )
    return Bonus(read_figure(found[1].strip()), int(found[2] + (found[3] or "1")), _UNITS[found[4]])
