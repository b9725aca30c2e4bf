"""Changing a server's settings."""

import re

from bot.referee.server import ServerSettings
from rules.engine import opening
from rules.game import World
from rules.names import pick
from rules.refusal import Refusal
from rules.registry import GAMES

#: The games' options, any of which a server can give its own default.
HOUSE_RULES = {option.name: option for game in GAMES.values() for option in game.options}


def set_house_rules(settings: ServerSettings, text: str) -> None:
    """From `best_of: 3, overheal: on`. The value `default` drops one rule, and `none` drops them all."""
    if text.strip().lower() == "none":
        settings.house_rules = {}
        return
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        written = re.fullmatch(r"([^:=]+)[:=](.+)", part) or re.fullmatch(r"(.+)\s(\S++)", part)
        if written is None:
            raise Refusal(f"The house rule “{part[:60]}” has no value. Write: best_of: 3, overheal: on")
        name, value = pick(written[1].strip(), HOUSE_RULES, "house rule"), written[2].strip()
        if value.lower() == "default":
            settings.house_rules.pop(name, None)
        else:
            settings.house_rules[name] = HOUSE_RULES[name].settle((value,))[0]


def require_playable(world: World) -> None:
    """Refuse house rules under which a game could not start."""
    for game in GAMES.values():
        opening(game, {}, world)
