"""Coming, going and coming back."""

from bot.store import results
from tests.support.scenes import encounter, face_off, undo
from tests.support.server import said


async def test_a_side_is_chosen_by_button_and_can_be_changed(server):
    await server.slash(server.ana, "duel start")
    await server.click(server.ana, "Red", await server.click(server.ana, "Side"))
    await server.slash(server.ana, "match join", side="Blue")
    assert (await server.seats())["Ana"]["side"] == "Blue"
    assert "You are in" in await server.refused(server.ana, "match answer", choice="attack")


async def test_a_starter_gives_their_npc_a_side_and_takes_it_out_again(server):
    npc = (await server.suggestions(server.ana, "duel start", "npc"))[0]
    await server.slash(server.ana, "duel start", npc=npc, npc_side="Red")
    assert (await server.seats())[npc]["side"] == "Red"
    assert "Only a moderator" in await server.refused(server.ben, "mod remove", seat=npc)
    await server.slash(server.ana, "mod remove", seat=npc)
    assert await server.seats() == {}


async def test_a_removed_player_comes_back_as_they_left(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="5")
    await server.slash(server.mod, "mod remove", seat="Ben")
    await server.slash(server.mod, "mod add", player=server.ben)
    ben = (await server.seats())["Ben"]
    assert (ben["fate"], ben["health"]) == ("playing", 15)


async def test_a_player_whose_character_died_comes_back_as_another(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="99")
    assert "Ben is dead" in await server.refused(server.mod, "mod add", player=server.ben)
    await server.freak_sheet(server.ben, "Bea")
    await server.slash(server.mod, "mod add", player=server.ben, dice=[1])
    await server.slash(server.ana, "freakfest pass")
    await server.slash(server.ben, "freakfest pass")
    assert "Bea passes" in server.last


async def test_two_checks_are_asked_in_order_and_a_blind_one_reaches_the_moderators(server):
    await encounter(server)
    for seat in ("Ana", "Ben"):
        await server.slash(server.mod, "mod check", seat=seat, stat="strength", blind=True)
    await server.click(server.ana, "Roll", dice=[11])
    assert "A blind check is in" in server.last and await server.waiting() == ("Ben", "roll")
    assert "d20 11" in said(await server.slash(server.mod, "match log"))
    await server.slash(server.mod, "mod damage", targets="Ana", amount="20")
    assert "is down" in await server.refused(server.mod, "mod check", seat="Ana", stat="strength")


async def test_an_ending_leaves_a_result_that_an_undo_voids(server):
    async def stored():
        async with server.env.bot.database.read() as connection:
            return await results.find(connection, server.guild.id)

    await face_off(server, title="The Final")
    await server.slash(server.ben, "match yield")
    (result,) = await stored()
    assert (result.title, result.winners) == ("The Final", ["Ana"])
    assert [(it.user_id, it.place) for it in result.placings] == [(server.ana.id, 1), (server.ben.id, 2)]
    assert "The Final" in said(await server.slash(server.ben, "match list", show="finished"))

    await undo(server)
    assert await stored() == [] and "(Ben yields" in server.last


async def test_an_earlier_match_is_reached_by_its_number(server):
    await face_off(server)
    await server.slash(server.ben, "match yield")
    await server.slash(server.ana, "duel start")
    assert await server.suggestions(server.ana, "match log", "match") == ["2", "1"]
    assert "yields" in said(await server.slash(server.ana, "match log", match="1"))
    assert b"# Face Off" in await server.file(server.ana, "match export", match="1: Face Off")


async def test_a_number_out_of_range_is_told_the_range(server):
    assert "from 0 to 20" in await server.refused(server.ana, "faceoff challenge", bonus_endurance=21)
