"""A record laid over a D&D sheet."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from bot.services.imports.dnd.creatures import INITIATIVE
from bot.services.imports.records import Record, first_few
from rules.characters.beginning import usual_ac, usual_hp
from rules.characters.classes import has_known_classes
from rules.characters.deriving import derive, subject
from rules.names import fold, listing
from rules.refusal import Refusal
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, Sheet, saves_named

T = TypeVar("T")
_STATED_SKILLS = frozenset(map(fold, (*FIFTH_EDITION_SKILLS, INITIATIVE)))


def updated(before: Sheet | None, values: Mapping[str, Any], record: Record) -> Sheet:
    old = before or Sheet("?")
    sheet = replace(old, **{"features": old.own_features, "granted": (), **values})
    if record.whole:
        features, skills, training = _unstated(old, record)
        # The order is kept where nothing else differs, so that the same file changes nothing.
        together = (*values.get("features", sheet.features), *features)
        sheet.features = old.own_features if set(together) == set(old.own_features) else together
        sheet.features = tuple(dict.fromkeys(sheet.features))
        sheet.skills, sheet.training = sheet.skills | skills, sheet.training | training
    if record.initiative is not None:
        sheet.skills = sheet.skills | {INITIATIVE: record.initiative}
        if record.initiative == sheet.modifier(Ability.DEX):
            del sheet.skills[INITIATIVE]
    subjects = set(map(subject, sheet.features)) if record.added else set()
    sheet.features += tuple(feature for feature in record.added if subject(feature) not in subjects)
    if len(classes := values.get("classes", ())) == 1 and classes[0].levels not in (0, sheet.level):
        raise Refusal(f"The class is {classes[0]}, and the level is {sheet.level}. Make them agree.")
    derive(sheet)
    return sheet


def fill_in(sheet: Sheet, record: Record) -> None:
    """Give a new sheet the AC and HP that its classes suggest, where its row has none."""
    if has_known_classes(sheet):
        sheet.ac = sheet.ac if "ac" in record.values else usual_ac(sheet)
        sheet.hp = sheet.hp if "hp" in record.values else usual_hp(sheet)


def filled_notes(sheet: Sheet, record: Record) -> list[str]:
    """What a new sheet has that its row did not give."""
    by_class = has_known_classes(sheet)
    assumed = {
        "ac": "AC is that of the class’s starting armor" if by_class else f"AC is {sheet.ac}",
        "hp": "HP is the class’s average" if by_class else f"HP is {sheet.hp}",
    }
    # A monster with no challenge rating has a note of its own.
    assumed |= {"size": "the size is Medium"} if record.monster else {"level": "the level is 1"}
    missing = [words for field, words in assumed.items() if field not in record.values]
    return [f"The file does not say, so {listing(missing)}."] if missing else []


def kept_notes(before: Sheet, record: Record) -> list[str]:
    features, skills, training = _unstated(before, record)
    kept = [*features, *skills, *training, *(f"no {feature}" for feature in before.declined)]
    note = f"Not in the file, and kept: {first_few(kept, 12)}. /character edit changes them."
    return [note] if kept else []


def _unstated(old: Sheet, record: Record) -> tuple[list[str], dict[str, int], dict[str, Any]]:
    """The features and skills of which a character's file says nothing. It always speaks of saves."""
    stated: Any = record.values
    subjects = set(map(subject, stated["features"]))
    known = _STATED_SKILLS.union(map(fold, (*stated["skills"], *stated["training"])))

    def others(skills: dict[str, T]) -> dict[str, T]:
        return {name: value for name, value in skills.items() if fold(name) not in known}

    features = [f for f in old.own_features if subject(f) not in subjects and not saves_named(f)]
    return features, others(old.skills), others(old.training)
