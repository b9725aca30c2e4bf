"""Changing a server's settings."""

import re

from bot.referee.match import Pace
from bot.referee.server import PLAYABLE, ServerSettings
from rules.game import house_rule_name
from rules.names import find, fold, list_items, pick
from rules.refusal import Refusal
from rules.registry import GAMES

#: The games' options, any of which a server can give its own default.
HOUSE_RULES = {
    house_rule_name(game.key, option.name): option for game in GAMES.values() for option in game.options
}


def set_games(settings: ServerSettings, text: str) -> None:
    """Keep the server to the games in a list with commas, by title or key. `all` lifts that."""
    names = list_items(text)
    if not names:
        raise Refusal("Name the games with commas, such as: Freak Fest, Face Off. Or write all.")
    keys = {title: key for key, title in PLAYABLE.items()}
    named = (name for name in names if fold(name) != "all")
    chosen = {find(name, PLAYABLE) or keys[pick(name, keys, "game")] for name in named}
    is_all = "all" in map(fold, names) or chosen == PLAYABLE.keys()
    settings.games = [] if is_all else [key for key in PLAYABLE if key in chosen]


def set_house_rules(settings: ServerSettings, text: str) -> None:
    """From `best_of: 3, overheal: on`. The value `default` drops one rule, and `none` drops them all."""
    if text.strip().lower() == "none":
        settings.house_rules, settings.pace = {}, Pace.TURNS
        return
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        written = re.fullmatch(r"([^:=]+)[:=](.+)", part) or re.fullmatch(r"(.+)\s(\S++)", part)
        if written is None:
            raise Refusal(f"The house rule “{part[:60]}” has no value. Write: best_of: 3, overheal: on")
        typed, value = written[1].strip(), written[2].strip()
        if fold(typed) == "pace":
            settings.pace = Pace(pick(value.lower().replace("default", Pace.TURNS), Pace, "pace"))
            continue
        name = _named(typed)
        if value.lower() == "default":
            settings.house_rules.pop(name, None)
        else:
            settings.house_rules[name] = HOUSE_RULES[name].settle((value,))[0]


def _named(typed: str) -> str:
    """A rule's name, with its game or, if only one game has such an option, without."""
    options = ((game.key, option.name) for game in GAMES.values() for option in game.options)
    in_full = {f"{game}.{name}": house_rule_name(game, name) for game, name in options}
    alone = [name for name, option in HOUSE_RULES.items() if find(typed, [option.name])]
    if len(alone) == 1:
        return alone[0]
    return in_full.get(find(typed, in_full) or "") or pick(typed, HOUSE_RULES, "house rule")
