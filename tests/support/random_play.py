"""Seeded random matches of any registered game.

Each game has a module `tests/rules/<key>/lineups.py`. Its `lineup(rng)` gives `(options, entrants)`: a
dictionary of options and a list of `rules.game.Entrant`, varied enough to reach every rule.
"""

import importlib
import random

from rules.asks import Answer
from rules.board import MODERATOR
from rules.edits import Adjust, Call, Check, Condition, Damage, Heal, Remove
from rules.refusal import Refusal
from tests.support.dice import seeded_die
from tests.support.tabletop import Tabletop


def lineup(game, seed):
    return importlib.import_module(f"tests.rules.{game.key}.lineups").lineup(random.Random(seed))


def lobby(game, seed):
    options, entrants = lineup(game, seed)
    match = Tabletop(game, die=seeded_die(seed), **options)
    for entrant in entrants:
        match.join(entrant.name, entrant.recruit, entrant.side, entrant.npc)
    return match


def random_answer(ask, rng):
    """A legal answer: often the suggested one, so that matches get somewhere."""
    if ask.suggested and rng.random() < 0.4:
        return ask.suggested
    for _ in range(10):
        option = rng.choice(ask.options)
        details = {
            field.name: tuple(
                choice.value
                for choice in rng.sample(
                    field.choices, rng.randint(1, min(field.most, len(field.choices), 3))
                )
            )
            for field in option.fields
            if field.choices and (field.default is None or rng.random() < 0.5)
        }
        try:
            return ask.settle(Answer(option.value, details))
        except Refusal:
            continue
    return ask.safe


def random_edit(game, state, rng):
    """A moderator's ruling, which the game may refuse."""
    seats = [seat.name for seat in game.view(state, MODERATOR).seats]
    seat = rng.choice(seats)
    edits = [
        Adjust(seat, rng.choice(game.adjustable), rng.randint(-6, 6)),
        Damage(seat, rng.randint(0, 40)),
        Heal(seat, rng.randint(0, 12)),
        Remove(seat, "is removed"),
        Check(seat, rng.choice(game.stats), rng.choice([None, 12]), rng.random() < 0.5),
    ]
    if game.conditions:
        edits.append(Condition(seat, rng.choice(game.conditions), rng.random() < 0.7, rng.choice(seats)))
    if game.calls:
        edits.append(Call(seat, rng.choice(list(game.calls)), rng.choice(["", *seats]), rng.randint(-2, 3)))
    return rng.choice(edits)
