"""The cells of a D&D roster, as players and tables of monsters write them."""

import re
from dataclasses import dataclass, field

from bot.services.imports.spreadsheets import cells
from rules.names import clean_name, list_items, plain_minus
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, Ability, Sheet, Training, read_skills

_REMARKED = re.compile(r"([^()]{1,20})\([^()]*\)")
_EXPERTISE = re.compile(r"^expertise(?: in|:)? | \(?expertise\)?$")
_SAVE = re.compile(r"([a-z]+)\.?(?: saves?)? ?[:=]? ?([+-]? ?[0-9]{1,2})?")
_MARKS = dict.fromkeys(("yes", "y", "true", "x", "✓", "✔", "✅", "p", "proficient"), Training.PROFICIENT)
_MARKS |= dict.fromkeys(("e", "expertise"), Training.EXPERTISE)


@dataclass(frozen=True, slots=True)
class Bonuses:
    """Skills or saves: those with a number, and those that follow the level."""

    fixed: dict[str, int] = field(default_factory=dict)
    trained: dict[str, Training] = field(default_factory=dict)


def figure(cell: str) -> int:
    """From `150`, `150 (20d10 + 40)` or `17 (natural armor)`."""
    remarked = _REMARKED.fullmatch(cell)
    return cells.whole_number(remarked[1].strip() if remarked else cell)


def bonus_or_mark(cell: str) -> int | Training | None:
    """The cell of one skill or one save."""
    key = cells.keyword(cell)
    return None if key in ("no", "n", "false") else _MARKS.get(key) or cells.whole_number(cell)


def skills(cell: str) -> Bonuses:
    """From `athletics +10, stealth, arcana expertise`."""
    read = Bonuses()
    for part in list_items(cell.lower()):
        if re.search("[0-9]", part):
            read.fixed.update(read_skills(part))
        else:
            name, doubled = _EXPERTISE.subn("", part)
            read.trained[clean_name(name)] = Training.EXPERTISE if doubled else Training.PROFICIENT
    return read


def saves(cell: str) -> Bonuses:
    """From `con +4, dex`."""
    read = Bonuses()
    for part in list_items(plain_minus(cell.lower())):
        found = _SAVE.fullmatch(part)
        ability = ABILITY_WORDS.get(found[1]) if found else None
        if not found or not ability:
            raise Refusal(f"The save “{part[:60]}” is unclear. Write saves as: con +4, dex")
        if found[2]:
            read.fixed[ability.value] = int(found[2].replace(" ", ""))
        else:
            read.trained[ability.value] = Training.PROFICIENT
    return read


def written(sheet: Sheet) -> dict[str, str]:
    """By field, the cells that stand for more than one. What the classes give is left to follow them."""
    trained = [name + " expertise" * (level is Training.EXPERTISE) for name, level in sheet.training.items()]
    classes = ", ".join(map(str, sheet.classes))
    return {
        "features": ", ".join([*sheet.own_features, *(f"-{feature}" for feature in sheet.declined)]),
        "skills": ", ".join([*(f"{name} {bonus:+d}" for name, bonus in sheet.skills.items()), *trained]),
        # A single class goes without its number, so that changing Level is enough.
        "classes": classes if sheet.classes[1:] else classes.replace(f" {sheet.level}", "", 1),
        "saves": ", ".join(f"{Ability(name).name.lower()} {bonus:+d}" for name, bonus in sheet.saves.items()),
    }
