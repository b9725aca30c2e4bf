"""/standings, and a character's record."""

from bot.services.tournaments.ladder import tally
from bot.store.results import Placing, Result
from tests.bot.cogs.tournaments.cups import begin, lose
from tests.support.server import said


async def ana_beats_ben(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    await server.click(server.ben, "Accept")
    await lose(server, server.ben, server.channel)


async def test_a_rating_is_provisional_for_five_matches_and_an_undo_takes_one_back(server):
    assert "No player has finished" in said(await server.slash(server.ana, "standings"))
    for _ in range(5):
        await ana_beats_ben(server)
    ladder = said(await server.slash(server.ben, "standings", game="Face Off"))
    assert (
        ladder.index("1. Ana") < ladder.index("5 won, 0 lost") < ladder.index("2. Ben")
        and "? ±" not in ladder
    )
    await server.click(server.mod, "Undo", await server.slash(server.mod, "mod undo", reason="A slip"))
    ladder = said(await server.slash(server.ben, "standings"))
    assert "4 won, 0 lost" in ladder and ladder.count("? ±") == 2


async def test_wins_over_npcs_move_no_rating_and_go_on_the_sheet_with_titles(server):
    await server.dnd_sheet(server.ana, "Mara")
    await begin(server, server.ana, npcs="Mudrok", options="bonus_endurance: 20")
    await server.slash(server.mod, "tournament withdraw", entrant="Mudrok")
    assert "unrated\n-# against NPCs 1 won, 0 lost · 🏆1" in said(await server.slash(server.ben, "standings"))
    sheet = said(await server.slash(server.ben, "character show", player=server.ana))
    assert "Titles: Harvest Cup" in sheet and "NPCs beaten: 1 of 26\n-# Mudrok" in sheet


async def test_another_players_sheet_shows_nothing_pending_or_secret(server):
    await server.dnd_sheet(server.ana, "Mara")
    await server.freak_sheet(server.ana, "Mara")
    await server.dnd_sheet(server.mod, "Dragon")
    await server.slash(server.mod, "mod weapon", name="Moonblade", kind="melee", damage="5")
    await server.slash(server.mod, "mod catalog", kind="weapon", name="Moonblade", figures="secret=yes")
    await server.slash(server.mod, "mod give", character="Mara", item="Moonblade")
    await server.slash(server.mod, "setup", approval=True)
    await server.slash(server.ana, "character edit", kind="dnd", strength=19)
    await server.dnd_sheet(server.ana, "Newcomer")

    own = said(await server.slash(server.ana, "character show", name="Mara"))
    seen = said(await server.slash(server.ben, "character show", player=server.ana, name="Mara"))
    assert "STR 10" in seen and all(it in own and it not in seen for it in ("Moonblade", "An edit waits"))
    assert "no character" in await server.refused(
        server.ben, "character show", player=server.ana, name="Newc"
    )
    assert "no sheet to show" in await server.refused(server.ben, "character show", player=server.mod)


def test_players_who_are_all_level_behind_an_npc_keep_their_ratings():
    def race(*places):
        players = [
            Placing("", user, None, None, "", place, False, "left") for user, place in enumerate(places, 1)
        ]
        npc = Placing("Pip", None, None, "Pip", "", 1, True, "left")
        return Result(0, 0, 0, 0, "olympics", "", 0, 1, [npc, *players])

    before, after = tally([race(2, 3)]), tally([race(2, 3), race(2, 2)])
    assert before[1].rating > 1000
    assert [(it.rating, it.rated) for it in after.values()] == [(it.rating, 1) for it in before.values()]
