import pytest

from rules.faceoff.roster import NPCS, ROSTER
from rules.game import Entrant, World
from rules.table import SelfPlayingTable
from tests.rules.faceoff.ringside import GAME
from tests.support.dice import seeded_die

# Name | tier | STR CON DEX | size | Tough Cookie, Hard Hitter, Graceful Save | Mind Game
TABLE = """
Trent Fischman | easy | +3 +2 +0 | Medium | |
Lucky Lonaghan | easy | +3 +3 +2 | Medium | |
Rebak Rednose | easy | +2 +3 +2 | Small | |
Yzura Goldleaf | easy | +2 +3 +5 | Medium | | +3
Kuani Koolwave | easy | +3 +3 +3 | Medium | HG | +2
Fabio the Famous | easy | +2 +3 +3 | Medium | | +5
Hairy Harry | easy | +3 +3 +1 | Small | T |
Gerthri Hillbrow | easy | +3 +4 +0 | Medium | T |
Sandwich | easy | +3 +7 −4 | Medium | T |
Cheeky Lad (Oliver) | easy | +2 +3 +2 | Small | | +5
Granny Smith | intermediate | +4 +4 +0 | Small | | +5
Mudrok | intermediate | +4 +4 +0 | Medium | TH |
Sir Reginald the Round | intermediate | +3 +5 +0 | Medium | TH | +3
Chef Bolgaddi | intermediate | +3 +6 +0 | Medium | T |
Ventrys Forktongue | intermediate | +3 +5 +1 | Medium | | +3
Ragjorn the Bold | intermediate | +5 +5 +0 | Medium | TH |
Sira-San | intermediate | +2 +4 +5 | Medium | G |
Dirty Darrung | intermediate | +2 +2 +3 | Medium | |
Tofur the Tooth-Taker | hard | +5 +6 +3 | Medium | THG |
Falgap the Tree-Thumbed | hard | +7 +5 +1 | Medium | THG |
Meldrix Silverscale | hard | +6 +6 +2 | Medium | THG | +4
Pronk | hard | +6 +7 +0 | Large | TH |
Master Zarderi | hard | +5 +5 +5 | Medium | TH |
Rosewilt | hard | +4 +5 +4 | Medium | G | +6
Aboras the Gatewatcher | legendary | +7 +7 +0 | Medium | T |
Thurais, Rumbling King | legendary | +9 +9 +2 | Huge | TH |
"""
ROWS = [[cell.strip() for cell in line.split("|")] for line in TABLE.strip().splitlines()]
TRAITS = {"T": "Tough Cookie (house rule)", "H": "Hard Hitter", "G": "Graceful Save"}


def test_the_roster_has_all_26_in_order():
    assert [(npc.name, npc.tier) for npc in ROSTER] == [(name, tier) for name, tier, *_ in ROWS]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_modifiers_size_and_special_traits(row):
    name, _, modifiers, size, letters, mind_game = row
    traits = [TRAITS[letter] for letter in letters] + ([f"Mind Game {mind_game}"] if mind_game else [])
    profile = "STR {}, CON {}, DEX {}".format(*modifiers.split())
    assert NPCS[name].summary == f"{profile} · {size} · {', '.join(traits) or 'no special traits'}"


def test_only_sir_reginald_has_no_unique_trait():
    assert [npc.name for npc in ROSTER if npc.quirk == "No unique trait."] == ["Sir Reginald the Round"]


@pytest.mark.parametrize("tough_cookie", ["reduce", "reroll"])
def test_every_pair_plays_itself_to_the_end_and_overspends_nothing(tough_cookie):
    table = SelfPlayingTable(seeded_die(0))
    options = GAME.settle_options({"tough_cookie": tough_cookie, "size_limit": "off"}, World())
    competitors = GAME.npcs(World()).values()
    for one in competitors:
        for other in competitors:
            state = GAME.new(options, World())
            GAME.join(state, Entrant("One", one, npc=True), table)
            GAME.join(state, Entrant("Other", other, npc=True), table)
            GAME.begin(state, table)
            while not GAME.is_over(state):
                GAME.step(state, table)
            assert GAME.winners(state) or state.round == 100
            assert all(min([f.unique_uses, *f.uses.values()]) >= 0 for f in state.fighters)
