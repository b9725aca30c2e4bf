"""How often players have to look in during a large fight in rounds, with default settings."""

import random

from bot.referee import orders
from rules import codec
from rules.asks import Answer
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Gear, new_character
from rules.game import World
from rules.refusal import Refusal
from tests.support.bare import Rounds
from tests.support.dice import seeded_die
from tests.support.tabletop import Tabletop

PLAYERS, NPCS = 12, 6
WEAPONS = ("Pocket Knife", "Baseball Bat", "Brick", "BB Gun")


def visits_in_a_fight(seed, weapons=WEAPONS):
    """Return the visits made, and the rounds that players were called for.

    Players come in random order, attack a random foe, and answer what they are asked while they are there.
    """
    rng, game, world = random.Random(seed), FreakFest(), World()
    lobby, catalog = Tabletop(game, die=seeded_die(seed)), Catalog.of(world)
    for number in range(PLAYERS):
        stats = (rng.randint(0, 4) for _ in range(3))
        sheet = new_character(f"Player {number}", *stats, None, rng.choice([None, "Jock", "Nerd"]), catalog)
        sheet.inventory = [Gear.new(catalog.gear(rng.choice(weapons)))]
        lobby.join(sheet.name, game.recruit(codec.dump(sheet), world))
    for number in range(NPCS):
        lobby.join(f"Foe {number}", rng.choice(list(game.npcs(world).values())), npc=True)
    match, visits, called = Rounds(lobby), 0, set()
    while not match.loaded.at_rest:
        seat = rng.choice(match.awaited or [match.loaded.ask.seat])
        visits += seat is not None
        if match.loaded.in_round:
            called.add((seat, match.loaded.ask.round))
            with match.action(seat) as action:
                ask = orders.coming_ask(action)
                orders.queue(action, ask, _move(ask, rng))
        while not (match.loaded.in_round or match.loaded.at_rest) and match.loaded.ask.seat == seat:
            with match.action(seat) as action:
                action.play(answer=action.loaded.ask.safe)
    return visits, len(called)


def _move(ask, rng):
    try:
        target, weapon, *_ = ask.option("attack").fields
        return ask.settle(Answer.of("attack", target=rng.choice(target.foes), weapon=weapon.opening or None))
    except (Refusal, IndexError):
        return ask.safe
