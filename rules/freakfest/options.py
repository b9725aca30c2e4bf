"""The options of an encounter, which are also a server's house rules between encounters."""

from rules.asks import Field
from rules.game import World

WHIFF = Field.among("whiff", "Whiff table", ("off", "on"), "off")
OVERHEAL = Field.among("overheal", "Healing above base health", ("off", "on"), "off")
STARTING_RANKS = Field.among("starting_ranks", "Starting ranks", map(str, range(11)), "3")


def house_rule(option: Field, world: World) -> str:
    rule = world.house_rule("freakfest", option.name)
    return option.settle(None if rule is None else (rule,))[0]
