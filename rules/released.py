"""Names that release 1.0 had and that have moved since. Importing an old one gives what it has become.

It stands in `rules` because everything imports that. The paths of `bot` are only text here.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

#: An old module and where it is now, or one name of an old module, after a colon, and where that is now.
MOVED = {
    "bot.chat.errands": "bot.chat.background",
    "bot.cogs.character": "bot.cogs.characters",
    "bot.cogs.character.files": "bot.cogs.imports.own",
    "bot.cogs.character.naming": "bot.cogs.characters.naming",
    "bot.cogs.character.roster": "bot.cogs.characters.roster",
    "bot.cogs.character.sheets": "bot.cogs.characters.sheets",
    "bot.cogs.dice": "bot.cogs.dice.commands",
    "bot.cogs.downloads": "bot.cogs.imports.downloads",
    "bot.cogs.faceoff": "bot.cogs.faceoff.commands",
    "bot.cogs.freakfest.doing": "bot.cogs.freakfest.between_encounters",
    "bot.cogs.freakfest.life": "bot.cogs.freakfest.sheets",
    "bot.cogs.freakfest.life:Life": "bot.cogs.freakfest.sheets:Sheets",
    "bot.cogs.mod.campaign": "bot.cogs.freakfest.campaign",
    "bot.cogs.mod.catalog": "bot.cogs.freakfest.catalog",
    "bot.cogs.mod.files": "bot.cogs.imports.server",
    "bot.cogs.mod.simulate": "bot.cogs.simulations.commands",
    "bot.cogs.odds": "bot.cogs.dice.odds",
    "bot.cogs.olympics": "bot.cogs.olympics.commands",
    "bot.cogs.setup": "bot.cogs.admin.setup",
    "bot.cogs.uploads": "bot.cogs.imports.uploads",
    "bot.cogs.whiff": "bot.cogs.whiff.commands",
    "bot.lab.rosters": "bot.services.simulations.roster_charts",
    "bot.referee.acts": "bot.referee.announcements",
    "bot.referee.characters": "bot.services.characters",
    "bot.referee.characters.active_sheet": "bot.services.characters.active_sheet",
    "bot.referee.characters.approval": "bot.services.characters.approval",
    "bot.referee.characters.availability": "bot.referee.availability",
    "bot.referee.characters.editing": "bot.services.characters.editing",
    "bot.referee.characters.roster": "bot.services.characters.roster",
    "bot.referee.characters.sheets": "bot.services.characters.sheets",
    "bot.referee.custody": "bot.referee.held_characters",
    "bot.referee.dice": "bot.services.dice",
    "bot.referee.dice.luck": "bot.services.dice.luck",
    "bot.referee.dice.rolls": "bot.services.dice.rolls",
    "bot.referee.dice.whiffs": "bot.services.whiff.whiffs",
    "bot.referee.events": "bot.services.olympics.events",
    "bot.referee.files": "bot.services.imports",
    "bot.referee.files.exports": "bot.services.imports.exports",
    "bot.referee.files.import_check": "bot.services.imports.import_plan",
    "bot.referee.files.import_plan": "bot.services.imports.import_plan",
    "bot.referee.files.import_report": "bot.services.imports.import_report",
    "bot.referee.files.imports": "bot.services.imports.imports",
    "bot.referee.record": "bot.referee.history",
    "bot.referee.season": "bot.services.freakfest",
    "bot.referee.season.campaign": "bot.services.freakfest.campaign",
    "bot.referee.season.catalog": "bot.services.freakfest.catalog",
    "bot.referee.season.days": "bot.services.freakfest.days",
    "bot.referee.season.downtime": "bot.services.freakfest.downtime",
    "bot.referee.setup": "bot.services.admin.settings",
    "bot.referee.studies": "bot.services.simulations.lobbies",
    "bot.referee.studies:competitor": "bot.services.faceoff:competitor",
    "bot.referee.studies:face_offs": "bot.services.faceoff:face_offs",
    "bot.referee.studies:npc_competitors": "bot.services.faceoff:npc_competitors",
    "bot.referee.upkeep": "bot.services.admin",
    "bot.referee.upkeep.checkup": "bot.services.admin.checkup",
    "bot.referee.upkeep.forget": "bot.services.admin.forget",
    "bot.referee.upkeep.redaction": "bot.services.admin.redaction",
    "bot.spreadsheets": "bot.services.imports.spreadsheets",
    "bot.spreadsheets.building": "bot.services.imports.spreadsheets.building",
    "bot.spreadsheets.cells": "bot.services.imports.spreadsheets.cells",
    "bot.spreadsheets.cells:inert": "bot.formulas:inert",
    "bot.spreadsheets.columns": "bot.services.imports.spreadsheets.columns",
    "bot.spreadsheets.decoding": "bot.services.imports.spreadsheets.decoding",
    "bot.spreadsheets.delimited": "bot.services.imports.spreadsheets.delimited",
    "bot.spreadsheets.gear": "bot.services.imports.spreadsheets.gear",
    "bot.spreadsheets.grid": "bot.services.imports.spreadsheets.grid",
    "bot.spreadsheets.headers": "bot.services.imports.spreadsheets.headers",
    "bot.spreadsheets.reading": "bot.services.imports.spreadsheets.reading",
    "bot.spreadsheets.records": "bot.services.imports.spreadsheets.records",
    "bot.spreadsheets.workbook": "bot.services.imports.spreadsheets.workbook",
    "bot.spreadsheets.writing": "bot.services.imports.spreadsheets.writing",
    "bot.store.backups": "bot.services.admin.backups",
    "bot.store.forgetting": "bot.services.admin.forget_queries",
    "bot.store.luck": "bot.services.dice.luck_queries",
    "bot.store.moving": "bot.services.admin.moving",
    "bot.store.rolls": "bot.services.dice.roll_queries",
    "bot.store.rosters": "bot.store.characters",
    "bot.store.rosters:add": "bot.store.characters:add_many",
    "bot.store.rosters:note": "bot.store.characters:note_many",
    "bot.store.survey": "bot.services.admin.checkup_queries",
    "bot.store.whiffs": "bot.services.whiff.queries",
    "bot.views.characters": "bot.cogs.characters.messages",
    "bot.views.faceoff": "bot.cogs.faceoff.messages",
    "bot.views.imports": "bot.cogs.imports.messages",
    "bot.views.match:log_page": "bot.views.log:log_page",
    "bot.views.odds": "bot.cogs.dice.odds_messages",
    "bot.views.odds:CHART": "bot.views.charts:CHART",
    "bot.views.odds:chart": "bot.views.charts:chart",
    "bot.views.olympics": "bot.cogs.olympics.messages",
    "bot.views.rolls": "bot.cogs.dice.roll_messages",
    "bot.views.season": "bot.cogs.freakfest.messages",
    "bot.views.setup": "bot.cogs.admin.messages",
    "bot.views.studies": "bot.cogs.simulations.messages",
    "bot.views.whiff": "bot.cogs.whiff.messages",
    "rules.duel.estimates": "rules.duel.autoplay.estimates",
    "rules.duel.moves": "rules.duel.round_state",
    "rules.duel.plays": "rules.duel.autoplay.maneuver_choice",
    "rules.duel.replies": "rules.duel.defence",
    "rules.duel.tactics": "rules.duel.autoplay.tactics",
    "rules.duel.tricks": "rules.duel.autoplay.ability_choice",
    "rules.duel.uses": "rules.duel.typed_abilities",
    "rules.faceoff.windup": "rules.faceoff.strike",
    "rules.spelling": "rules.typed_answers",
}

#: The house rules that are stored without their game's name, and whose each is.
PLAIN_HOUSE_RULES = {
    **dict.fromkeys(("best_of", "tough_cookie", "endurance_cap", "bonus_endurance"), "faceoff"),
    **dict.fromkeys(("magic", "first", "size_limit"), "faceoff"),
    **dict.fromkeys(("whiff", "overheal", "starting_ranks"), "freakfest"),
    **dict.fromkeys(("vigor", "ending", "fumble"), "duel"),
    "event": "olympics",
}

_ROOT = Path(__file__).parents[1]
_OLD_MODULES = {old.partition(":")[0] for old in MOVED}
_SPLIT = {old.partition(":")[0] for old in MOVED if ":" in old}
_PACKAGES = {old.rpartition(".")[0] for old in _OLD_MODULES}


def _look_up(old: str, name: str) -> Any:
    if name == "__all__":
        return _public_names(old)
    if f"{old}:{name}" in MOVED:
        module, _, new_name = MOVED[f"{old}:{name}"].partition(":")
        return getattr(import_module(module), new_name)
    if f"{old}.{name}" in MOVED:
        return import_module(f"{old}.{name}")
    # A package that took a module's name is asked for its own submodules before they are imported.
    if old in MOVED and not name.startswith("__") and not _exists(f"{old}.{name}"):
        return getattr(import_module(MOVED[old]), name)
    raise AttributeError(f"module {old!r} has no attribute {name!r}")


def _public_names(old: str) -> list[str]:
    """What `from old import *` gives."""
    names = [*vars(sys.modules[old]), *(dir(import_module(MOVED[old])) if old in MOVED else ())]
    names += [key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:")]
    return [name for name in names if not name.startswith("_")]


def _exists(module: str) -> bool:
    path = _ROOT.joinpath(*module.split("."))
    return path.with_suffix(".py").exists() or (path / "__init__.py").exists()


class _OldModule(Loader):
    def __init__(self, remains: Loader | None) -> None:
        """`remains` loads what still stands under the old name, if anything does."""
        self._remains = remains

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        if self._remains:
            self._remains.exec_module(module)
        elif old not in _SPLIT | _PACKAGES:
            sys.modules[old] = import_module(MOVED[old])
            return
        vars(module)["__getattr__"] = partial(_look_up, old)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES and name not in _PACKAGES:
            return None
        spec = PathFinder.find_spec(name, path) if _exists(name) else None
        spec = spec or ModuleSpec(name, None, is_package=name in _PACKAGES)
        spec.loader = _OldModule(spec.loader)
        return spec


def keep_old_names() -> None:
    sys.meta_path.insert(0, _Finder())
    for started in _PACKAGES & sys.modules.keys():
        vars(sys.modules[started]).setdefault("__getattr__", partial(_look_up, started))
