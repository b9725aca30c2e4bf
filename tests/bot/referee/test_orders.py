from tests.support.scenes import encounter, face_off, health, undo
from tests.support.server import said


async def test_a_plan_is_private_and_plays_with_its_prose_when_the_turn_comes(server):
    await encounter(server)
    told = await server.refused(server.ben, "match plan", choice="grapple ana", post="I lunge!")
    assert "Planned: grapple target: Ana" in told
    for onlooker in (server.ana, server.mod):
        assert "lunge" not in str(await server.export(onlooker))
        assert "Planned" not in said(await server.slash(onlooker, "match status"))

    await server.restart()
    await server.click(server.ana, "Pass", dice=[12])

    assert "I lunge!" in server.last and "d20 12 + 3 STR = 15" in server.last
    assert await server.waiting() == ("Ana", "reaction")


async def test_a_plan_that_is_no_longer_legal_asks_and_says_why(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="flee")
    await server.slash(server.ana, "freakfest grapple", target="Ben", dice=[15])
    await server.slash(server.ben, "freakfest react", choice="none")

    assert await server.waiting() == ("Ben", "action")
    assert "could not be played" in server.last and "cannot flee" not in server.last
    assert "cannot flee while grappled" in said(await server.click(server.ben, "My view"))
    assert "cannot flee" not in said(await server.click(server.ana, "My view"))


async def test_a_plan_is_checked_when_made_and_can_be_dropped(server):
    await encounter(server)
    assert "Zed" in await server.refused(server.ben, "match plan", choice="attack Zed")
    await server.slash(server.ben, "match plan", choice="pass")
    await server.slash(server.ben, "match plan", choice="none")
    await server.click(server.ana, "Pass")
    assert await server.waiting() == ("Ben", "action")


async def test_a_plan_on_ones_own_turn_plays_at_once(server):
    await face_off(server)
    await server.slash(server.ana, "match plan", choice="strike", dice=[10, 10])
    assert await server.waiting() == ("Ben", "strike")


async def test_an_undo_gives_back_the_plan_that_followed_the_action(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="pass")
    await server.click(server.ana, "Pass")
    await undo(server)

    assert "Planned: pass" in said(await server.slash(server.ben, "match status"))


async def test_standing_orders_for_reactions_dodge_and_leave_the_action(server):
    await encounter(server)
    await server.slash(server.ben, "match auto", mode="Reactions")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[15, 3])

    assert await health(server) == {"Ana": 20, "Ben": 16}
    assert await server.waiting() == ("Ben", "action")


async def test_standing_orders_for_everything_finish_a_match(server):
    await face_off(server)
    for player in (server.ana, server.ben):
        await server.slash(player, "match auto", mode="everything")
    assert (await server.export())["status"] == "finished"


async def test_endless_automatic_play_stops_for_a_person(server, monkeypatch):
    monkeypatch.setattr("bot.referee.limits.AUTOMATIC_ANSWERS", 2)
    await server.slash(
        server.ana, "faceoff exhibition", npc="Yzura", rival="Master Zarderi", bonus_endurance=20
    )
    before = await server.export()
    assert before["status"] == "paused"

    await server.click(server.ana, "Play on")
    assert len((await server.export())["steps"]) == len(before["steps"]) + 1


async def test_a_stand_in_plays_the_seat_until_its_player_is_back(server):
    cy = server.member("Cy")
    await face_off(server)
    await server.slash(server.ana, "match away", stand_in=cy)
    assert cy.mention in server.last

    await server.click(cy, "Strike", dice=[10, 10])
    await server.slash(server.ana, "match back")
    await server.click(server.ben, "Strike", dice=[10, 10])
    assert "not your turn" in said(await server.click(cy, "Strike"))


async def test_the_bot_plays_for_someone_who_is_away(server):
    await face_off(server)
    assert "Only a moderator" in await server.refused(server.ben, "match away", seat="Ana")
    await server.slash(server.ana, "match away", dice=[10, 10])
    assert await server.waiting() == ("Ben", "strike")


async def test_the_list_links_to_every_match_that_awaits_me(server):
    await face_off(server)
    alley = server.guild.create_text_channel("alley")
    await server.slash(server.ben, "faceoff challenge", opponent=server.ana, channel=alley)

    listed = said(await server.slash(server.ana, "match list"))

    for channel in (server.channel, alley):
        assert f"/{server.guild.id}/{channel.id}/{server.public(channel)[-1].id}" in listed
    assert "No match" in said(await server.slash(server.ben, "match list"))


async def test_status_tells_what_happened_to_me_since_my_last_move(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="1")
    await server.click(server.ana, "Pass")
    await server.slash(server.mod, "mod damage", targets="Ana", amount="2")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="3")

    status = said(await server.slash(server.ana, "match status"))

    assert "19 → 17" in status
    assert "20 → 19" not in status and "20 → 17" not in status


async def test_a_typed_attack_with_no_weapon_says_what_could_have_been_used(server):
    await encounter(server)
    assert "could have used Baseball Bat" in said(
        await server.slash(server.ana, "match answer", choice="attack Ben", dice=[8])
    )
    assert "could have used Baseball Bat" in await server.refused(
        server.ana, "match plan", choice="attack Ben"
    )


async def test_only_a_player_with_a_move_to_come_is_advised_to_plan(server):
    await encounter(server)
    await server.slash(server.mod, "mod add", npc="Prankster")
    assert "/match plan" in await server.refused(server.ben, "freakfest pass")
    await server.slash(server.mod, "mod call", seat="Ben", ruling="disqualify")
    assert "/match plan" not in await server.refused(server.ben, "freakfest pass")
