"""The cells of a D&D roster, as players and tables of monsters write them."""

import re
from dataclasses import dataclass, field

from bot.services.imports.spreadsheets import cells
from rules.characters.typed import read_saves, read_trained_skills
from rules.sheet import Ability, Sheet, Training

_REMARKED = re.compile(r"([^()]{1,20})\([^()]*\)")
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
    read = read_trained_skills(cell).items()
    trained = {name: value for name, value in read if isinstance(value, Training)}
    return Bonuses({name: value for name, value in read if name not in trained}, trained)


def saves(cell: str) -> Bonuses:
    read = read_saves(cell).items()
    trained = {ability.value: Training.PROFICIENT for ability, bonus in read if bonus is None}
    return Bonuses({ability.value: bonus for ability, bonus in read if bonus is not None}, trained)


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
