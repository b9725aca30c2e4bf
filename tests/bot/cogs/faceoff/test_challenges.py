from tests.support.scenes import face_off
from tests.support.server import plain, said


async def test_two_players_play_from_challenge_to_knockout_by_button(server):
    for player in (server.ana, server.ben):
        await server.dnd_sheet(player, strength=14, constitution=14)
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    assert await server.waiting() == ("Ben", "accept")

    await server.click(server.ben, "Accept")
    await server.click(server.ana, "Heads", dice=[2])
    assert await server.waiting() == ("Ben", "order")
    await server.slash(server.ben, "match answer", choice="SECOND")
    await server.click(server.ana, "Strike", dice=[15, 10])

    assert "d20 15 + 2 STR = 17" in server.last and "Good Hit" in server.last
    record = await server.export(server.ben)
    assert (record["status"], record["winners"], record["waiting"]) == ("finished", ["Ana"], None)
    assert server.buttons == []


async def test_a_player_with_no_sheet_faces_an_npc_at_once_and_it_plays_itself(server):
    await server.slash(server.ana, "faceoff challenge", npc="trent-fischman", first="them", dice=[10, 10])

    assert "Trent Fischman misses Ana" in server.last
    assert (await server.waiting())[0] == "Ana"


async def test_anyone_may_accept_an_open_challenge(server):
    await server.slash(server.ana, "faceoff challenge", first="me")
    assert "already in this match" in said(await server.click(server.ana, "Accept"))

    await server.click(server.ben, "Accept")
    assert await server.waiting() == ("Ana", "strike")


async def test_a_declined_challenge_frees_the_channel(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    assert "is for Ben" in await server.refused(server.mod, "match join")
    await server.click(server.ben, "Decline")

    assert (await server.export())["status"] == "finished"
    await server.slash(server.ben, "faceoff challenge", opponent=server.ana)
    assert await server.waiting() == ("Ana", "accept")


async def test_a_challenger_can_withdraw(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    await server.slash(server.ana, "match yield")
    assert (await server.export())["status"] == "finished"


async def test_bad_challenges_say_why_and_leave_no_match(server):
    for options, cause in [
        ({"opponent": server.ana}, "yourself"),
        ({"opponent": server.ben, "npc": "Pronk"}, "not both"),
        ({"npc": "Pronc"}, "Did you mean Pronk"),
        ({"npc": "Thurais"}, "Large"),
        ({"npc": "Thurais", "ignore_size": True}, "Only a moderator"),
        ({"npc": "Pronk", "best_of": 2}, "1, 3 or 5"),
        ({"npc": "Pronk", "bonus_endurance": -1}, "-1"),
        ({"npc": "Pronk", "turn_limit": "soon"}, "not a turn limit"),
    ]:
        assert cause in await server.refused(server.ana, "faceoff challenge", **options)
    assert "no match" in await server.refused(server.ana, "match status")


async def test_an_exhibition_plays_itself_to_the_end(server):
    await server.slash(server.ana, "faceoff exhibition", npc="Pronk", rival="Pronk", best_of=3)

    record = await server.export()
    assert record["status"] == "finished"
    assert record["winners"] in (["Pronk"], ["Pronk 2"])


async def test_a_flinch_is_two_fouls(server):
    await face_off(server)
    await server.refused(server.ana, "faceoff flinch")
    await server.slash(server.ben, "faceoff flinch", post="I can't look.")

    assert (await server.seats())["Ben"]["fouls"] == 2
    assert "I can't look." in server.last


async def test_yielding_gives_the_match_away(server):
    await face_off(server)
    await server.slash(server.ben, "match yield")
    assert (await server.export())["winners"] == ["Ana"]


async def test_granny_smith_is_remembered_on_the_sheet(server):
    await server.dnd_sheet(server.ana, constitution=20)
    await server.slash(server.ana, "faceoff challenge", npc="Granny", first="me")
    await server.click(server.ana, "Strike", dice=[20])
    await server.slash(server.ana, "match yield")

    await server.slash(server.ana, "faceoff challenge", npc="Granny", first="me")
    await server.click(server.ana, "Strike", dice=[13])
    assert "\n-# strike d20 13 · brace" in server.last


async def test_the_roster_is_browsed_by_tier(server):
    easy = await server.slash(server.ana, "faceoff roster")
    assert "Hairy Harry" in said(easy) and "Thurais" not in said(easy)

    legendary = await server.click(server.ana, "Legendary", easy)
    assert "Thurais" in plain(legendary.response.message)


async def test_a_player_flinches_from_an_npc_that_plays_itself_by_button(server):
    await server.dnd_sheet(server.ana, constitution=18)
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me")
    await server.click(server.ana, "Flinch")
    await server.click(server.ana, "Strike", dice=[10, 10, 10, 10, 12, 10])

    assert server.last.count("+ 3 STR") == 2
    ana = (await server.seats())["Ana"]
    assert (ana["fouls"], ana["endurance"]) == (2, 3)


async def test_a_player_flinches_from_a_strike_that_is_planned(server):
    await face_off(server)
    await server.slash(server.ben, "match plan", choice="strike")
    await server.slash(server.ana, "faceoff flinch")
    await server.click(server.ana, "Strike", dice=[10, 10, 13, 10])

    assert (await server.seats())["Ana"]["fouls"] == 2


async def test_a_player_flinches_from_an_npcs_opening_strike(server):
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="them", flinch=True, dice=[15, 12])
    assert (await server.seats())["Ana"]["fouls"] == 2
    assert "Ana flinches" in server.last and "Easily Rattled" in server.last


async def test_a_moderator_has_thurais_challenge_a_medium_player(server):
    options = {"npc": "Thurais", "opponent": server.ana, "first": "them"}
    assert "ignore_size to True" in await server.refused(server.mod, "faceoff challenge", **options)
    await server.slash(server.mod, "faceoff challenge", ignore_size=True, **options)
    await server.click(server.ana, "Accept")
    assert set(await server.seats()) == {"Thurais, Rumbling King", "Ana"}
    assert await server.waiting() == ("Ana", "strike")


async def test_a_moderators_sheet_is_an_npc_and_their_active_character_stays(server):
    mod = server.mod
    await server.dnd_sheet(mod, "Bouncer", strength=18, charisma=14, features="tavern brawler")
    await server.dnd_sheet(mod, "Hero")
    await server.slash(mod, "character use", name="Hero")
    assert await server.suggestions(mod, "faceoff exhibition", "rival", "boun") == ["Bouncer"]
    assert await server.suggestions(server.ana, "faceoff challenge", "npc", "boun") == []
    assert "no Face Off NPC" in await server.refused(server.ana, "faceoff challenge", npc="Bouncer")

    await server.slash(mod, "faceoff exhibition", npc="Bouncer", rival="Trent")
    assert (await server.export())["status"] == "finished"
    await server.slash(server.ana, "faceoff challenge")
    assert await server.suggestions(mod, "mod add", "npc", "boun") == ["Bouncer"]
    await server.slash(mod, "mod add", npc="Bouncer")
    assert "Bouncer has Hard Hitter and Mind Game." in server.last
    await server.slash(mod, "mod end")

    await server.slash(mod, "faceoff challenge", npc="Bouncer")
    assert list(await server.seats()) == ["Hero", "Bouncer"]


async def test_whoever_is_challenged_reads_the_terms_before_accepting(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me", turn_limit="10m")
    assert "No coin toss: Ana strikes first" in server.last and "Turn limit: 10" in server.last
    assert "Accept" in server.buttons
