"""How the bot plays NPCs, and the characters of players who are away."""

from contextlib import suppress

import pytest

from rules.asks import Answer
from rules.edits import Begin
from rules.engine import advance
from rules.freakfest.catalog import Npc
from rules.freakfest.character import Gear, Wear
from rules.table import SelfPlayingTable, Undecided
from rules.tape import News
from tests.rules.freakfest.fights import BRAWLER, CATALOG, ana, ben, cleo, encounter, lobby, world_with
from tests.support.dice import seeded_die
from tests.support.tables import AskingTable

HOMEMADE = [
    Npc("Weakling", health=4),
    Npc("Giant", strength=12, health=7),
    Npc("Frail Swordsman", health=2, gear=("Club",)),
    Npc("Boxer", strength=3, dexterity=5, health=12, ranks=BRAWLER),
]


class IdleAna(AskingTable):
    def _answer(self, ask):
        return ask.settle(ask.safe if ask.seat in ("Ana", None) else ask.suggested)


@pytest.mark.parametrize("number", [1, 3])
@pytest.mark.parametrize("npc", [*CATALOG.npcs.values(), *HOMEMADE], ids=lambda npc: npc.name)
def test_no_npc_drops_itself_against_someone_who_does_nothing_and_the_fight_ends(npc, number):
    world, table, fights, dropped = world_with(npc), IdleAna(seeded_die(17)), 20, 0
    fight = lobby(ana(dexterity=2), world=world)
    for each in range(number):
        fight.join(f"Foe {each}", fight.game.npcs(world)[npc.name], npc=True)
    for _ in range(fights):
        state = fight.game.load(fight.position.state, fight.position.version)
        fight.game.begin(state, table)
        while not state.decided:
            fight.game.step(state, table)
            assert state.round < 200
        dropped += any(foe.npc and foe.character.health <= 0 for foe in state.fighters.values())
    assert dropped <= fights / 10


def test_an_npc_whose_punch_has_cost_more_than_it_dealt_runs():
    fight = encounter(ben(), ana(), npcs=["Ben"])
    assert fight.ask.suggested.choice == "attack"
    assert fight.attack("Ana", dice=[5, 2]).answer("pass").ask.suggested == Answer("flee")


def test_an_npc_whose_gun_jams_at_once_tries_its_fists_before_it_runs():
    fight = encounter(ben(gear=["Gun"]), ana(), npcs=["Ben"]).attack("Ana", "Gun", dice=[2]).answer("pass")
    assert fight.ask.suggested == Answer.of("attack", target="Ana", weapon="unarmed")


def test_prankster_fights_on_when_its_gun_jams():
    fight = lobby(ana())
    fight.join("Prankster", fight.game.npcs(fight.world)["Prankster"], npc=True).begin(dice=[1, 20])
    fight.attack("Ana", "BB Gun", dice=[2]).answer("pass")
    assert fight.ask.suggested == Answer.of("attack", target="Ana", weapon="Trip")


def test_with_an_armed_ally_it_holds_a_foe_instead():
    fight = encounter(
        ben(health=3), cleo(gear=["Club"]), ana(), npcs=["Ben", "Cleo"], sides=["Red", "Red", "Blue"]
    )
    assert fight.ask.suggested == Answer.of("grapple", target="Ana")


@pytest.mark.parametrize(
    ("sheet", "weapon"),
    [
        ({"strength": 10}, None),
        ({"ranks": BRAWLER}, None),
        ({"gear": [Gear("Gun", Wear.JAMMED)]}, None),
        ({"gear": ["Club"], "health": 5}, None),
        ({"gear": ["Club"], "health": 6}, "Club"),
        ({"gear": ["Gun"], "strength": 20, "class_name": "Jock"}, "Gun"),
    ],
)
def test_for_the_absent_it_punches_no_player_nor_risks_a_fumble_that_would_drop_them(sheet, weapon):
    cautious = encounter(ana(**sheet), ben()).ask.cautious
    assert cautious == (Answer.of("attack", target="Ben", weapon=weapon) if weapon else Answer("pass"))


@pytest.mark.parametrize(("health", "punches"), [(20, True), (7, True), (6, False)])
def test_for_the_absent_it_punches_an_npc_unless_a_doubled_1d3_could_drop_them(health, punches):
    fight = encounter(ana(health=health), ben(), cleo(), npcs=["Cleo"], sides=["Red", "Blue", "Blue"])
    punch = Answer.of("attack", target="Cleo", weapon="unarmed")
    assert fight.ask.cautious == (punch if punches else Answer("pass"))


@pytest.mark.parametrize("seed", range(8))
def test_a_simulated_and_a_refereed_fight_agree_on_the_same_dice(seed):
    npcs = [*HOMEMADE, Npc("Nurse", class_name="Jock", gear=("Salve", "Gun"), attacks=("Sweep 2 2 targets",))]
    world = world_with(*npcs)
    fight = lobby(ana(gear=["Club"], base=30), ben(gear=["Gun"], base=30), sides=["Red", "Red"], world=world)
    for npc in npcs:
        fight.join(npc.name, fight.game.npcs(world)[npc.name], npc=True)
    game, table = fight.game, SelfPlayingTable(seeded_die(seed))
    refereed = advance(game, fight.position, seeded_die(seed), lambda ask: ask.suggested, News(), [Begin()])
    game.begin(fight.state, table)
    with suppress(Undecided):
        while True:
            game.step(fight.state, table)
    assert fight.state.decided and fight.state == refereed.state
