"""Where the referee's tools meet one another."""

from tests.support.scenes import HOUR, encounter, face_off, health, log_channel, undo
from tests.support.server import plain, said


async def gear(server, player):
    return said(await server.slash(player, "character show"))


async def test_a_timeout_on_a_reroll_leaves_the_next_turn_to_its_player(server):
    await server.dnd_sheet(server.ana, constitution=20, wisdom=14)
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me", turn_limit="1h")
    await server.click(server.ana, "Strike", dice=[10, 10])

    server.die.load(8, 20)
    await server.env.advance_time(HOUR + 1)

    assert server.last.count("-# strike d20") == 1
    assert await server.waiting() == ("Ana", "strike")


async def test_one_silent_player_does_not_pause_a_match_that_another_is_playing(server):
    await server.dnd_sheet(server.ana, strength=14, constitution=20)
    await server.dnd_sheet(server.ben, strength=14, constitution=20, wisdom=14)
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me", turn_limit="1h")
    await server.click(server.ben, "Accept")
    await server.click(server.ana, "Strike", dice=[15, 10])

    server.die.load(10, 10)
    await server.env.advance_time(2 * HOUR + 2)

    assert (await server.export())["status"] == "open" and await server.waiting() == ("Ana", "strike")


async def test_handing_a_seat_over_and_back_buys_no_time(server):
    await face_off(server, turn_limit="1h")
    await server.env.advance_time(HOUR - 60)
    await server.slash(server.ana, "match away", stand_in=server.mod)
    await server.slash(server.ana, "match back")
    await server.env.advance_time(61)
    assert "Ana is out of time" in server.last


async def test_a_failed_plan_stays_private_and_its_prose_is_not_posted_with_another_move(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="pass", post="I bolt.")
    await server.slash(server.ben, "match plan", choice="flee")
    await server.slash(server.ana, "freakfest grapple", target="Ben", dice=[15])
    await server.slash(server.ben, "freakfest react", choice="none")
    assert "I bolt." in str((await server.click(server.ben, "Write")).modal)

    assert "I bolt." in said(await server.slash(server.ben, "freakfest observe", post="I look about."))
    assert not any("I bolt." in plain(message) for message in server.public())
    assert "I bolt." not in said(await server.slash(server.ben, "match status"))


async def test_a_playing_moderators_plan_is_for_their_own_seat(server):
    await server.freak_sheet(server.mod)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "match join")
    await server.slash(server.mod, "mod add", npc="Prankster", auto=False)
    await server.slash(server.mod, "match begin", dice=[2, 19])

    await server.slash(server.mod, "match plan", choice="flee")
    assert await server.waiting() == ("Prankster", "action")


async def test_an_undone_npc_stays_hidden_in_the_log(server):
    await encounter(server)
    await server.slash(server.mod, "mod add", npc="Masked Slasher", hidden=True, dice=[1])
    await server.slash(server.mod, "mod damage", targets="Masked Slasher", amount="3")
    await undo(server)
    await undo(server)
    assert "30 → " not in said(await server.slash(server.ana, "match log"))
    assert "30 → " in said(await server.slash(server.mod, "match log"))


async def test_an_encounter_is_not_reopened_over_a_sheet_that_has_changed_since(server):
    await encounter(server)
    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ben, "match join")
    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "mod give", character="Ben", item="Brick")

    later = await server.slash(server.mod, "mod undo", reason="A mistake")
    assert "has changed since" in said(await server.click(server.mod, "The match’s last action", later))
    assert "Brick" in await gear(server, server.ben)


async def test_what_is_given_in_a_lobby_is_kept_by_those_who_leave_it(server):
    await server.slash(server.mod, "freakfest start")
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
        await server.slash(player, "match join")
        await server.slash(server.mod, "mod give", character=player.name, item="Brick")
    await server.slash(server.ana, "match yield")
    await server.slash(server.mod, "mod end")

    assert all(["Brick" in await gear(server, player) for player in (server.ana, server.ben)])


async def test_a_disqualified_player_cannot_win_on_the_roll_in_hand(server):
    await server.dnd_sheet(server.ana)
    await server.dnd_sheet(server.ben, wisdom=14)
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me")
    await server.click(server.ben, "Accept")
    await server.click(server.ana, "Strike", dice=[15, 10])

    await server.slash(server.mod, "mod call", seat="Ana", ruling="disqualify")
    assert (await server.export())["winners"] == ["Ben"]


async def test_all_means_those_who_are_still_there(server):
    await encounter(server, npc="Rowdy Fan")
    await server.slash(server.mod, "mod damage", targets="Rowdy Fan", amount="40")
    await server.slash(server.ben, "match yield")
    await server.slash(server.mod, "mod damage", targets="all", amount="5")
    await server.slash(server.mod, "mod heal", targets="all", amount="1")

    assert await health(server) == {"Ana": 16, "Ben": 20, "Rowdy Fan": -30}
    assert "already out" in await server.refused(server.mod, "mod check", seat="Ben", stat="dex")


async def test_a_challenge_keeps_its_seat_and_its_pause(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    assert "kept for Ben" in await server.refused(server.ana, "mod add", npc="Sandwich")
    await server.slash(server.mod, "mod pause")
    assert "paused" in await server.refused(server.ben, "match join")


async def test_a_latecomer_whose_seat_is_queued_cannot_yield_it_yet(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[20])
    cy = server.member("Cy")
    await server.freak_sheet(cy)
    await server.slash(server.mod, "mod add", player=cy)
    assert "roll on show" in await server.refused(cy, "match yield")


async def test_a_verdict_given_by_button_is_recorded(server):
    log = await log_channel(server)
    await encounter(server)
    await server.slash(server.mod, "mod give", character="Ana", item="BB Gun")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="BB Gun", dice=[20])
    await server.click(server.ana, "Fatal")
    await server.slash(server.ben, "freakfest react", choice="none")
    assert "Waiting for you" in said(await server.slash(server.mod, "match list"))

    await server.click(server.mod, "Allow the kill")
    assert server.mod.mention in plain(log.last_message) and "Allow the kill" in plain(log.last_message)


async def test_a_stand_in_cannot_then_join_a_duel(server):
    await server.slash(server.ana, "duel start")
    await server.slash(server.ana, "match join")
    await server.slash(server.ana, "match away", stand_in=server.ben)
    assert "stand-in" in await server.refused(server.ben, "match join")


async def test_an_npc_taken_off_automatic_calls_the_moderators_and_not_its_challenger(server):
    await server.dnd_sheet(server.ana, constitution=20)
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me")
    await server.slash(server.mod, "match auto", mode="off", seat="Trent")
    await server.click(server.ana, "Strike", dice=[10, 10])

    assert "No match" in said(await server.slash(server.ana, "match list"))
    assert "Waiting for you" in said(await server.slash(server.mod, "match list"))


async def test_after_an_undo_the_bots_own_move_waits_for_play_on(server):
    await face_off(server)
    await server.slash(server.ana, "match away", dice=[10, 10])
    await undo(server)

    await server.click(server.mod, "Play on", dice=[10, 10])
    assert await server.waiting() == ("Ben", "strike")


async def test_an_undo_does_not_pass_an_old_plans_failure_on_to_a_new_plan(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="flee")
    await server.slash(server.ana, "freakfest grapple", target="Ben", dice=[15])
    await server.slash(server.ben, "freakfest react", choice="none")
    await server.click(server.ben, "Pass")
    await server.slash(server.ben, "match plan", choice="observe")

    await undo(server)

    assert "could not be played" not in server.last
    await server.click(server.ben, "Play on", dice=[10])
    assert await server.waiting() == ("Ana", "action")
