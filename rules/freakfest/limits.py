"""The ranges that sheets and catalog entries keep to, and the options that are a server's house rules."""

from rules.asks import Field
from rules.game import World
from rules.refusal import Refusal

STATS = ("strength", "dexterity", "intelligence")
MOST_HEALTH = 999
#: With bare hands, as many as one Discord select can list.
MOST_GEAR = 24
MOST_RANKS = 40
MOST_CONDITIONS = 10
STAT_BOUNDS = -10, 30
#: The game's own, which exist only in a fight.
FIGHT_CONDITIONS = ("stunned", "grappled")


def within(label: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Refusal(f"{label} must be from {least} to {most}, not {value}.")


#: The options of an encounter, which also hold between encounters.
WHIFF = Field.among("whiff", "Whiff table", ("off", "on"), "off")
OVERHEAL = Field.among("overheal", "Healing above base health", ("off", "on"), "off")
STARTING_RANKS = Field.among("starting_ranks", "Starting ranks", map(str, range(11)), "3")
#: The likeliest come first, as those are suggested.
_BUDGETS = dict.fromkeys((6, 9, 10, 12, 15, *range(1, 91)))
STAT_BUDGET = Field.among("stat_budget", "Stat budget", ("off", *map(str, _BUDGETS)), "off")


def house_rule(option: Field, world: World) -> str:
    rule = world.house_rule("freakfest", option.name)
    return option.settle(None if rule is None else (rule,))[0]
