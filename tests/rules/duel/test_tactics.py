from collections import Counter

import pytest

from rules import codec
from rules.duel import Duel
from rules.duel.maneuvers import Maneuver
from rules.duel.roster import ROSTER
from rules.table import SelfPlayingTable
from tests.rules.duel.ring import duel, pair
from tests.support.dice import seeded_die
from tests.support.random_play import lobby
from tests.support.tabletop import Tabletop

SIGNATURES = ["Action Surge", "Rage", "Hunter's Mark", "Stunning Strike", "empowered", "Smite"]


def played(sheets, seed, sides="abcdef"):
    match = Tabletop(Duel(), die=seeded_die(seed))
    for name, sheet, side in zip("UVWXYZ", sheets, sides, strict=False):
        match.join(name, sheet, side, automatic=True)
    return match.begin()


def declarations(matches):
    return [e.text for match in matches for e in match.entries if e.text.startswith(("declares", "reveals"))]


@pytest.fixture(scope="module")
def mirrors():
    return {npc.name: [played([npc, npc], seed) for seed in range(8)] for npc in ROSTER}


@pytest.mark.parametrize(("npc", "ability"), list(zip(ROSTER, SIGNATURES, strict=True)))
def test_each_stock_opponent_uses_its_features(mirrors, npc, ability):
    assert Duel().features(npc) == set(npc.features)
    assert all(ability in " ".join(declarations([match])) for match in mirrors[npc.name])


def test_stock_opponents_vary_their_maneuvers_and_seldom_draw(mirrors):
    matches = [match for some in mirrors.values() for match in some]
    said = [text.partition(" ")[2] for text in declarations(matches)]
    chosen = Counter(next(kind for kind in Maneuver if text.startswith(kind.label)) for text in said)
    assert set(chosen) == set(Maneuver)
    assert max(chosen.values()) < 0.4 * len(said)
    assert sum(not match.winners for match in matches) < 0.1 * len(matches)


def test_offence_is_divided_between_foes_who_are_nearly_out():
    match = duel(Cy="").set_vigor("Ben", 1).set_vigor("Cy", 1)
    match.answer("all-out attack", targets="Ben").answer("all-out attack", targets="Cy")
    assert set(match.answer(match.ask.suggested).offense("Ana")) == {"Ben", "Cy"}


def test_defence_is_lent_to_an_ally_who_is_about_to_fall():
    match = pair().set_vigor("Cy", 3).answer("attack").answer("attack", offense=8, targets="Cy")
    assert match.answer(match.ask.suggested).said("covering Cy")


@pytest.mark.parametrize("seed", range(12))
def test_a_simulation_plays_the_same_duel_as_a_channel(seed):
    match, table = lobby(Duel(), seed), SelfPlayingTable(seeded_die(seed))
    state = match.game.load(match.position.state, match.game.version)
    match.automatic, match.die = set(state.duelists), seeded_die(seed)
    match.game.begin(state, table)
    while not match.game.is_over(state):
        match.game.step(state, table)
    assert codec.dump(state) == match.begin().position.state
