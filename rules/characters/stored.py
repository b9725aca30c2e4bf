"""Stored characters, and the totals that releases up to 1.1 stored in the place of their sources."""

import json
from typing import Any

from rules import codec
from rules.characters.build import Build
from rules.characters.choices import usual_scores
from rules.characters.fixed import free_what_follows, take_listed_save
from rules.sheet import Ability


def load_build(text: str) -> Build:
    """Return a stored character of any release. An older one is stored anew only when it is next changed."""
    build, fields = codec.load(Build, text), json.loads(text)
    if "rules" in fields:
        return build
    granted, scores = fields.get("granted", ()), [getattr(build, ability) for ability in Ability]
    build.features = tuple(feature for feature in build.features if feature not in granted)
    build.armor = build.starting_armor()
    if dict(zip(Ability, scores, strict=True)) != usual_scores(build):
        build.increases = build.increases_due()
    for ability, score in zip(Ability, scores, strict=True) if [*build.scores().values()] != scores else ():
        build.set_score(ability, score)
    for name, bonus in build.saves.items():
        take_listed_save(build, Ability(name), bonus)
    free_what_follows(build)
    return build


def upgraded_edit(build: Build, edit: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of an edit that waits for approval. An older one lists its classes' features too."""
    if "rules" in edit or "features" not in edit:
        return edit
    granted = edit.get("granted", build.granted())
    return edit | {"features": [feature for feature in edit["features"] if feature not in granted]}
