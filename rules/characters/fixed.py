"""Numbers that are stated, where others are worked out."""

from collections.abc import Collection

from rules.characters.build import Build
from rules.characters.features import save_feature
from rules.characters.figures import Figures
from rules.characters.typed import INITIATIVE
from rules.sheet import SKILLS, Ability, roll_key, saves_named

_LEAST_PROFICIENCY = 2


def fixed_numbers(build: Build) -> dict[str, int]:
    """Return them by the names that a sheet shows."""
    fixed = {label: number for label, number in (("AC", build.ac), ("HP", build.hp)) if number is not None}
    return fixed | {f"{Ability(name).name} save": it for name, it in build.saves.items()} | build.skills


def take_listed_save(build: Build, ability: Ability, bonus: int) -> None:
    """Make a save proficient as a stat block does, which is by listing it. A class gives its own."""
    is_listed = bonus >= build.scores()[ability] // 2 - 5 + _LEAST_PROFICIENCY
    if is_listed and not build.classes and not any(ability in saves_named(it) for it in build.features):
        build.features += (save_feature(ability),)


def free_what_follows(build: Build, keeping: Collection[str] = ()) -> None:
    """Free each fixed number that is what the sources give."""
    figures, kept, keys = Figures(build), set(map(roll_key, keeping)), list(map(roll_key, build.skills))
    follows = {"AC": figures.ac(), "HP": figures.hp()}
    follows |= {f"{Ability(name).name} save": figures.save(Ability(name)) for name in build.saves}
    # A homemade skill is nothing but its number, and one that is there under both its names has two.
    known = (
        name for name in build.skills if name in (*SKILLS, INITIATIVE) and keys.count(roll_key(name)) == 1
    )
    follows |= {name: figures.skill(name) for name in known}
    fixed = fixed_numbers(build).items()
    free(
        build,
        [label for label, number in fixed if number == follows.get(label) and roll_key(label) not in kept],
    )


def free(build: Build, labels: Collection[str]) -> None:
    """Free fixed numbers, by the names that `fixed_numbers` gives them."""
    build.ac, build.hp = None if "AC" in labels else build.ac, None if "HP" in labels else build.hp
    build.saves = {name: it for name, it in build.saves.items() if f"{Ability(name).name} save" not in labels}
    build.skills = {name: it for name, it in build.skills.items() if name not in labels}
