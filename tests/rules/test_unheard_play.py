"""A simulation skips asks and telling, and must still play the same match."""

import pytest

from rules.registry import GAMES
from rules.table import SelfPlayingTable
from tests.support.dice import seeded_die
from tests.support.random_play import lobby
from tests.support.tables import AskingTable


def played(game, seed, table):
    state = lobby(game, seed).state
    game.begin(state, table)
    for _ in range(300):
        if game.is_over(state) or getattr(state, "decided", False):
            break
        game.step(state, table)
    return state


class Simulation(SelfPlayingTable):
    _answer = AskingTable._answer


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("key", ["faceoff", "olympics", "freakfest"])
def test_a_simulation_agrees_with_a_table_that_is_asked_everything(key, seed):
    simulated, asked = (
        played(GAMES[key], seed, kind(seeded_die(seed))) for kind in (Simulation, AskingTable)
    )
    assert simulated == asked
