"""Uses of every command, made from the command tree and a few words for each option's name."""

import discord
from discord import AppCommandOptionType as Kind

from bot.demo.reading import parts

#: By an option's name, or by a command and an option's name. Any other text option is given `_ANY`.
WORDS = {
    "dice": ["1d20+str", "2d6"],
    "stat": ["dex", "perception"],
    "amount": ["1", "4"],
    "damage": ["2"],
    "reason": ["So it goes"],
    "choice": ["attack", "pass", "dodge", "strike"],
    "maneuver": ["attack"],
    "skill": ["athletics"],
    "condition": ["bleeding"],
    "turn_limit": ["1h"],
    "faceoff challenge npc": ["Mudrok"],
    "faceoff exhibition npc": ["Mudrok"],
    "faceoff exhibition rival": ["Trent"],
    "duel start npc": ["Dame Aurelia Voss"],
    "mod add npc": ["Security Guard"],
    "tournament add npc": ["Mudrok"],
    "tournament start game": ["faceoff"],
}
_ANY = ["Spare"]
_FILE = ("cast.csv", b"Name,Strength,Dexterity,Intelligence\nSpare,1,2,3\n")


def values(command, option, words, people=()):
    """What an option may be given: only such as Discord would let through."""
    if option.type is Kind.string:
        name, known = option.display_name, WORDS | words
        return known.get(f"{command.qualified_name} {name}", known.get(name, _ANY))
    if option.type in (Kind.integer, Kind.number):
        return [max(option.min_value or 1, min(number, option.max_value or number)) for number in (2, 5)]
    return {Kind.boolean: [True, False], Kind.user: list(people), Kind.attachment: [_FILE]}.get(
        option.type, []
    )


def each_use(command, words, people=()):
    """Yield options for the command: the fewest, and then each value of each option in turn."""
    offered = {it.display_name: values(command, it, words, people) for it in command.parameters}
    fewest = {it.display_name: offered[it.display_name][0] for it in command.parameters if it.required}
    yield fewest
    for option in command.parameters:
        name = option.display_name
        is_known = option.type is not Kind.string or offered[name] is not _ANY
        for value in offered[name][option.required :] if is_known else ():
            yield fewest | {name: value}


def any_use(command, words, people, chance):
    """Return options for the command at random. Of the optional ones, those in `words` are likeliest."""
    options = {}
    for option in command.parameters:
        offered, name = values(command, option, words, people), option.display_name
        is_named = name in words or f"{command.qualified_name} {name}" in words
        if offered and (option.required or chance.random() < (0.7 if is_named else 0.1)):
            options[name] = chance.choice(offered)
    return options


def selects(message):
    return [it for it in parts(message, discord.SelectMenu) if it.options and not it.disabled]


def buttons(message):
    return [it for it in parts(message, discord.Button) if it.custom_id and not it.disabled]
