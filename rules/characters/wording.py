"""A character's figures in words, and what an edit has moved."""

from dataclasses import replace

from rules.characters.build import Build
from rules.characters.fixed import fixed_numbers
from rules.characters.typed import INITIATIVE
from rules.names import signed
from rules.sheet import Ability, Sheet, Training, skill_key


def skill_words(sheet: Sheet) -> dict[str, str]:
    """Return the like of `stealth +7 (expertise)` for each skill on the sheet, by name."""
    experts = {skill_key(name) for name, training in sheet.training.items() if training is Training.EXPERTISE}
    return {
        name: f"{name} {signed(bonus)}" + " (expertise)" * (skill_key(name) in experts)
        for name, bonus in sheet.skill_bonuses().items()
    }


def sources(build: Build) -> dict[str, list[str]]:
    return {
        "armor": list(map(str, build.armor)),
        "hit dice": [str(build.hit_dice)] if build.hit_dice else [],
        "bonuses": list(map(str, build.bonuses)),
    }


def differences(before: Build, after: Build) -> list[str]:
    """Return what was changed and all that moved with it, such as `level 3 → 6` and `HP 21 → 39`."""
    old, new = before.sheet(), after.sheet()
    skills = dict.fromkeys([*old.skill_bonuses(), *new.skill_bonuses()])
    one, other = _values(before, old, skills), _values(after, new, skills)
    if len(after.classes) == 1 and [replace(it, levels=after.level) for it in before.classes] == [
        *after.classes
    ]:
        del one["class"]
    moved = [f"{label.strip()} {one[label]} → {other[label]}" for label in one if one[label] != other[label]]
    lists = zip(_lists(before).items(), _lists(after).values(), strict=True)
    moved += [news for (label, was), now in lists if (news := _list_news(label, was, now))]
    was, now = fixed_numbers(before), fixed_numbers(after)
    for verb, first, second in (("fixed", now, was), ("freed", was, now)):
        if labels := [label for label in first if label not in second]:
            moved.append(f"{verb}: {', '.join(labels)}")
    return moved or (["the way in which it is written"] if before != after else [])


def _values(build: Build, sheet: Sheet, skills: dict[str, None]) -> dict[str, object]:
    return {
        "name": sheet.name,
        "class": ", ".join(map(str, sheet.classes)) or "none",
        "level": sheet.level,
        "rules": build.rules.value,
        **{ability.value: sheet.score(ability) for ability in Ability},
        "score increases taken": build.increases,
        "size": sheet.size.name.lower(),
        "AC": sheet.ac,
        "HP": sheet.hp,
        "proficiency": signed(sheet.proficiency),
        **{f"{ability.name} save": signed(sheet.save(ability)) for ability in Ability},
        # The space keeps a homemade skill apart from any other figure of its name.
        **{f"{name} ": signed(sheet.skill(name)) for name in skills if name != INITIATIVE},
        INITIATIVE: signed(sheet.initiative),
        "bonus to ability checks": signed(max(sheet.checks.values(), key=abs, default=0)),
        "portrait": sheet.portrait or "none",
    }


def _lists(build: Build) -> dict[str, list[str]]:
    skills = [name + " expertise" * (it is Training.EXPERTISE) for name, it in build.training.items()]
    return {"skills": skills, "features": list(build.all_features()), **sources(build)}


def _list_news(label: str, was: list[str], now: list[str]) -> str:
    moved = {"removed": [it for it in was if it not in now], "added": [it for it in now if it not in was]}
    news = " and ".join(f"{verb} {', '.join(items)}" for verb, items in moved.items() if items)
    return news and f"{label}: {news}"
