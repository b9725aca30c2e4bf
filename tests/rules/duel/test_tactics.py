from collections import Counter

import pytest

from benchmarks.lines import DuelLine
from benchmarks.opponents import Arena, Pairing
from bot.cli.lineups import STOCK
from rules import codec
from rules.duel import Duel, hands
from rules.duel.autoplay import tactics
from rules.duel.autoplay.estimates import Stamina, endurance, stun_chance
from rules.duel.autoplay.maneuver_choice import dice_of
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance
from rules.duel.roster import ROSTER
from rules.duel.round_state import total
from rules.edits import Adjust
from rules.table import SelfPlayingTable
from tests.rules.duel.ring import Ring, duel, pair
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
    return {npc.name: [played([npc, npc], seed) for seed in range(20)] for npc in ROSTER}


@pytest.mark.parametrize(("npc", "ability"), list(zip(ROSTER, SIGNATURES, strict=True)))
def test_each_stock_opponent_uses_its_features(mirrors, npc, ability):
    assert Duel().features(npc) == set(npc.features)
    assert sum(ability in " ".join(declarations([match])) for match in mirrors[npc.name]) >= 3


def test_stock_opponents_vary_their_maneuvers_and_seldom_draw(mirrors):
    matches = [match for some in mirrors.values() for match in some]
    said = [text.partition(" ")[2] for text in declarations(matches)]
    chosen = Counter(next(kind for kind in Maneuver if text.startswith(kind.label)) for text in said)
    assert set(chosen) == set(Maneuver)
    assert max(chosen.values()) < 0.5 * len(said)
    assert sum(not match.winners for match in matches) < 0.2 * len(matches)


@pytest.mark.parametrize("vigor", ["score", "modifier"])
def test_all_out_attack_every_round_does_not_beat_its_mirror(vigor):
    arena = Arena(Pairing("duel", STOCK, {"vigor": vigor}))
    wins = arena.tally(DuelLine(Maneuver.ALL_OUT_ATTACK, plain=True), 600)
    assert wins["Player"] <= 0.55 * wins.total()


@pytest.mark.parametrize("npc", [npc.name for npc in ROSTER])
@pytest.mark.parametrize("plain", [True, False])
def test_a_fixed_line_plays_the_same_duel_in_the_benchmark_as_in_a_channel(npc, plain):
    line = DuelLine(Maneuver.FEINT, "all", Stance.AUTO, plain, flinches=not plain)
    match = Tabletop(Duel(), die=seeded_die(1))
    sheet = next(sheet for sheet in ROSTER if sheet.name == npc)
    match.join("Player", sheet).join("Opponent", sheet, automatic=True)
    lobby = match.game.load(match.position.state, match.game.version)
    match.die = seeded_die(1)
    match.begin()
    while match.ask:
        bout = match.state
        if match.ask.key == "flinch":
            match.answer("none" if plain else "flinch")
        else:
            match.answer(line.declaration(bout, bout["Player"]) if match.ask.main else match.ask.suggested)
    assert codec.dump(line.play(lobby, "Player", seeded_die(1))) == match.position.state


@pytest.mark.parametrize(("features", "choice"), [("", "none"), ("ki, stunning strike", "flinch")])
def test_one_on_one_only_a_stun_is_worth_giving_up_the_parry(features, choice):
    assert Ring(Ben=features).begin(dice=[20, 1]).ask.suggested.choice == choice


def test_a_monk_reckons_on_a_stun_only_where_one_can_land():
    match = duel(Ana="ki, stunning strike").edit(Adjust("Ana", "dueling", -7), Adjust("Ben", "dueling", -7))

    def chance(striker, foe):
        return stun_chance(match.state, match.state[striker], match.state[foe])

    # One die each, scoring −1, 0, 1 or 2 on 2, 3, 3 and 2 faces: 26 pairs in 100 tie, and half the rest win.
    assert (chance("Ana", "Ben"), chance("Ben", "Ana")) == (pytest.approx(0.37), 0)
    match.afflict("Ben", "stunned")
    assert chance("Ana", "Ben") == 0


def test_a_duelist_who_will_surely_drop_keeps_the_chance_of_resolve():
    match = duel().set_vigor("Ana", 2).set_vigor("Ben", 2).answer("all-out attack")
    assert match.ask.suggested.choice in ("attack", "feint")


@pytest.mark.parametrize("vigor", [15, 8, 3])
@pytest.mark.parametrize("theirs", ["all-out attack", "all-out defense", "attack"])
def test_an_absent_players_duelist_keeps_a_guard_and_pays_no_vigor(vigor, theirs):
    match = duel(Ana="action surge, reckless attack").set_vigor("Ana", vigor).answer(theirs, stance="none")
    match.die = seeded_die(1)
    match.answer(match.ask.cautious)
    assert not match.said("Action Surge")
    declared = match.state["Ana"].previous
    assert (declared.uses, declared.offense <= 4) == ([], True)
    assert Reaction.RESOLVE in RULES[declared.maneuver].reactions


@pytest.mark.parametrize("maneuver", Maneuver)
def test_the_dice_that_an_npc_reckons_on_are_those_that_are_dealt(maneuver):
    bout = duel(Ana="extra attack").state
    declared = hands.plain(bout["Ana"], maneuver, "Ben")
    hand = hands.alone(bout, bout["Ana"], declared)
    assert dice_of(maneuver, declared.pool, declared.offense, 2, 3) == (hand.offense, total(hand.defense))


def test_endurance_follows_the_faces_of_a_die():
    # One die on an undefended duelist with 1 Vigor wounds on 6 to 10, and an even Resolve halves the risk.
    assert endurance(Stamina(1, 1, 1), ((1, 0),)).up[:3] == pytest.approx((1 / 2, 1 / 4, 1 / 8))
    assert endurance(Stamina(1, 1, 1), ((1, 0),), 0.5).up[0] == pytest.approx(3 / 4)
    assert endurance(Stamina(2, 1, 1), ((1, 0),)).up[0] == pytest.approx(0.8)
    assert endurance(Stamina(2, 1, 1), ((1, 0),), 0, True).up[0] == pytest.approx(0.5)


def test_offence_is_divided_between_foes_who_are_nearly_out():
    match = duel(Cy="").set_vigor("Ben", 1).set_vigor("Cy", 1)
    match.answer("all-out attack", targets="Ben").answer("all-out attack", targets="Cy")
    assert set(match.answer(match.ask.suggested).offense("Ana")) == {"Ben", "Cy"}


def test_defence_is_lent_to_an_ally_who_is_about_to_fall():
    match = pair().set_vigor("Cy", 3).answer("attack", offense=7).answer("attack", offense=8, targets="Cy")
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


@pytest.mark.parametrize("offense", [2, 3, 4, 5])
def test_a_paralyzed_npc_loses_no_die_by_splitting_its_offence(offense):
    bout = duel(Cy="").set_vigor("Ben", 1).set_vigor("Cy", 1).state
    guesses = dict.fromkeys(["Ben", "Cy"], tactics.Guess({}, 0, certain=True))
    _, *second = tactics._shares(bout, [bout["Ben"], bout["Cy"]], guesses, offense, halvings=1)
    spare = int(second[0].removeprefix("Cy: ")) if second else 0
    assert (offense - spare) // 2 + spare // 2 == offense // 2
