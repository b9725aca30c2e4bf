"""A record laid over a D&D character."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.services.imports.records import Record, first_few
from rules.characters.build import WORKED_IN, Build
from rules.characters.classes import SPELLS
from rules.characters.features import subject
from rules.characters.fixed import fixed_numbers, free_what_follows, take_listed_save
from rules.characters.typed import INITIATIVE
from rules.names import listing
from rules.refusal import Refusal
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, saves_named


def updated(before: Build | None, values: Mapping[str, Any], record: Record) -> Build:
    if not record.whole:
        return _from_row(before, dict(values), record)
    old = before or Build("?")
    build = replace(old, **values)
    kept = _unstated(old, build)
    features = (*build.features, *kept.features)
    declined = tuple(dict.fromkeys([*build.declined, *kept.declined]))
    # The order is kept where nothing else differs, so that the same file changes nothing.
    build.features = old.features if {*features} == {*old.features} else features
    build.declined = old.declined if {*declined} == {*old.declined} else declined
    build.skills, build.training = build.skills | kept.skills, build.training | kept.training
    return build


def _from_row(before: Build | None, values: dict[str, Any], record: Record) -> Build:
    """A row has totals. One that the sheet shows already is no news, whatever else the row changes."""
    old, fixed = before or Build("?"), values.pop("fixed", None)
    shown = before and before.sheet()
    for field in ("ac", "hp", *Ability):
        if shown and values.get(field) == getattr(shown, field):
            del values[field]
    scores = {ability: values.pop(ability) for ability in Ability if ability in values}
    if INITIATIVE in values:
        values["skills"] = values.get("skills", old.skills) | {INITIATIVE: values.pop(INITIATIVE)}
    # An export has the starting class first, and a roster may have them in any order.
    if "classes" in values and fixed is None:
        values["classes"] = old.in_order(values["classes"])
    build = replace(old, **values)
    if len(classes := values.get("classes", ())) == 1 and classes[0].levels not in (0, build.level):
        raise Refusal(f"The class is {classes[0]}, and the level is {build.level}. Make them agree.")
    build.settle_levels()
    subjects = set(map(subject, build.features))
    build.features += tuple(feature for feature in record.added if subject(feature) not in subjects)
    if "armor" not in values and old.armor == old.starting_armor():
        build.armor = build.starting_armor()
    if not before and "increases" not in values:
        build.increases = build.increases_due()
    for ability, score in scores.items():
        build.set_score(ability, score)
    for name, bonus in values.get("saves", {}).items() if fixed is None else ():
        take_listed_save(build, Ability(name), bonus)
    free_what_follows(build, keeping=fixed_numbers(old) if fixed is None else fixed)
    return build


def filled_notes(build: Build, record: Record) -> list[str]:
    """Return what a new sheet has that its row did not give."""
    sheet = build.sheet()
    assumed = {
        "ac": f"AC is {sheet.ac}"
        + " in the class’s starting armor" * bool(build.armor and "armor" not in record.values),
        "hp": "HP is the class’s average" if build.classes else f"HP is {sheet.hp}",
    }
    # A monster with no challenge rating has a note of its own.
    assumed |= {"size": "the size is Medium"} if record.monster else {"level": "the level is 1"}
    missing = [words for field, words in assumed.items() if field not in record.values]
    return [f"The file does not say, so {listing(missing)}."] if missing else []


def kept_notes(before: Build, record: Record) -> list[str]:
    values: Mapping[str, Any] = record.values
    kept = _unstated(before, Build(**values))
    names = [*kept.features, *kept.named_skills(), *(f"no {feature}" for feature in kept.declined)]
    return (
        [f"Not in the file, and kept: {first_few(names, 12)}. /character edit changes them."] if names else []
    )


def _unstated(old: Build, new: Build) -> Build:
    """Return what a character's file says nothing of. It always speaks of saves, spells and bonuses."""
    subjects = {*map(subject, new.features), *WORKED_IN}
    skills = {*FIFTH_EDITION_SKILLS, INITIATIVE, *new.named_skills()}
    return Build(
        old.name,
        features=tuple(it for it in old.features if subject(it) not in subjects and not saves_named(it)),
        declined=tuple(
            it for it in old.declined if it not in (*SPELLS, *new.declined) and not saves_named(it)
        ),
        skills={name: it for name, it in old.skills.items() if name not in skills},
        training={name: it for name, it in old.training.items() if name not in skills},
    )
