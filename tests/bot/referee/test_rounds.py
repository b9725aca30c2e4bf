"""`pace: rounds`: everyone is called at once, and nobody is asked twice."""

import random

import pytest

from tests.support.channels import direct_messages, messages_sent
from tests.support.scenes import HOUR, encounter, undo
from tests.support.server import labels_of, plain, said, shown

DAY = 24 * HOUR


async def fight(server, *npcs, players=None, turn_limit="24h", auto=True):
    """The players in the order given, and then the NPCs."""
    players = players or [server.ana, server.ben]
    await server.slash(server.mod, "freakfest start", pace="rounds", turn_limit=turn_limit, title="The Barn")
    for player in players:
        await server.freak_sheet(player, health=30)
        await server.slash(player, "match join")
    for npc in npcs:
        await server.slash(server.mod, "mod add", npc=npc, auto=auto)
    await server.slash(server.mod, "match begin", dice=range(20, 20 - 2 * (len(players) + len(npcs)), -2)[:9])


def story(server):
    return "\n".join(map(plain, server.public()))


async def told(server):
    steps = (await server.export())["steps"]
    return [f"{entry['seat']} {entry['text']}" for step in steps for entry in step["entries"]]


def round_of(server):
    return int(server.last.split("Round ")[-1].split()[0])


async def test_a_round_opens_with_one_plain_call_to_everyone(server):
    await fight(server, "Security Guard")
    call = server.public()[-1]
    assert call.content.startswith("📣 **Round 1**") and "The Barn" in call.content
    assert server.ana.mention in call.content and server.ben.mention in call.content
    assert "Move" in server.buttons and "Attack" not in server.buttons
    for player in (server.ana, server.ben):
        assert "Waiting for you: 1" in said(await server.slash(player, "match list"))


async def test_moves_come_in_any_order_can_be_changed_and_play_in_initiative_order(server):
    await fight(server, "Security Guard")
    queued = await server.slash(server.ben, "freakfest flee", post="I bolt")
    assert queued.ephemeral and "Planned: flee" in said(queued)
    assert "Ben ✅" in server.last and "Ana ✅" not in server.last and "flee" not in story(server)
    panel = await server.pick(server.ben, await server.click(server.ben, "Move"), "*", "pass")
    assert "Planned: pass" in said(await server.click(server.ben, "Confirm", panel))

    await server.slash(server.ana, "freakfest pass")

    assert [line for line in await told(server) if line.endswith("passes")] == ["Ana passes", "Ben passes"]
    assert round_of(server) == 2 and story(server).count("I bolt") == 1
    assert "Move" in labels_of(next(m for m in server.public() if "📣 Round 1" in plain(m)))


async def test_nobody_is_pinged_in_mid_round_and_the_deadline_stays(server):
    await fight(server, "Security Guard")
    deadline = server.last.split("Answer by")[1][:20]
    await server.env.advance_time(HOUR)
    await server.click(
        server.ana,
        "Confirm",
        await server.pick(server.ana, await server.click(server.ana, "Move"), "*", "pass"),
    )
    assert not messages_sent(server)[-1]["allowed_mentions"].get("users")
    assert deadline in server.last and "Ana ✅" in server.last


async def test_reactions_are_played_for_the_player(server):
    await fight(server, "Security Guard")
    await server.slash(server.ana, "freakfest attack", target="Ben", dice=[17, 1])
    assert any(line.startswith("Ben tries to dodge") for line in await told(server))
    assert await server.waiting() == ("Ben", "action")


async def test_a_final_push_takes_no_second_visit(server):
    await server.slash(server.mod, "freakfest start", pace="rounds")
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben, **{"class": "Jock"})
    for player in (server.ana, server.ben):
        await server.slash(player, "match join", side=player.name)
    await server.slash(server.mod, "match begin", dice=[19, 2])
    assert "choose your move as well" in said(await server.slash(server.ben, "freakfest push"))
    assert "Ben ✅" not in server.last
    await server.slash(server.ben, "freakfest attack", target="Ana")

    await server.slash(server.ana, "freakfest pass", dice=[2, 2])

    assert sum(line.startswith("Ben attacks Ana") for line in await told(server)) == 2
    assert round_of(server) == 2


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_move_whose_target_has_dropped(server, allowed):
    await fight(server, "Prankster", "Security Guard")
    queued = await server.slash(server.ben, "freakfest attack", target="Prankster")
    if not allowed:
        await server.click(server.ben, "Wait for me instead", queued)
    health = (await server.seats())["Prankster"]["health"]
    await server.slash(server.mod, "mod damage", targets="Prankster", amount=str(health))

    await server.slash(server.ana, "freakfest pass")

    assert any(line.startswith("Ben attacks Security Guard") for line in await told(server)) is allowed
    assert not any(line.startswith("Ben attacks Prankster") for line in await told(server))
    if not allowed:
        assert await server.waiting() == ("Ben", "action") and "is down" not in story(server)
        assert "Prankster is out of the fight" in server.ben.user.dm_channel.last_message.content
        assert "Prankster" not in said(await server.click(server.ben, "Move"))


async def test_one_deadline_covers_everyone_and_two_misses_end_the_waiting(server):
    cy = server.member("Cy")
    await fight(server, "Security Guard", players=[server.ana, server.ben, cy])
    await server.slash(server.mod, "mod condition", seat="Security Guard", condition="stunned")
    for number in (1, 2):
        await server.slash(cy, "freakfest pass")
        await server.env.advance_time(19 * HOUR)
        reminder = messages_sent(server)[-1]
        assert "Reminder: Ana and Ben" in reminder["content"]
        assert reminder["allowed_mentions"]["users"] == [server.ana.id, server.ben.id]
        await server.env.advance_time(5 * HOUR + 1)
        assert round_of(server) == number + 1
    assert "Ana has missed 2 turns" in story(server)

    await server.slash(cy, "freakfest pass")
    assert round_of(server) == 4

    await server.slash(server.ben, "match back")
    await server.slash(cy, "freakfest pass")
    assert await server.waiting() == ("Ben", "action") and round_of(server) == 5


async def test_a_round_that_nobody_touches_pauses(server):
    await fight(server, "Security Guard", turn_limit="10m")
    await server.env.advance_time(HOUR)
    assert (await server.export())["status"] == "paused"


async def test_a_moderator_plans_and_writes_for_the_npcs_that_they_play(server):
    await fight(server, "Prankster", "Security Guard", auto=False)
    assert labels_of((await server.click(server.mod, "Move")).response.message) == [
        "Prankster",
        "Security Guard",
    ]
    await server.slash(server.mod, "match plan", choice="pass", seat="Security Guard", post="He yawns")
    await server.slash(server.mod, "freakfest pass")
    assert "not yours" in await server.refused(server.ana, "match plan", choice="pass", seat="Prankster")
    for player in (server.ben, server.ana):
        await server.slash(player, "freakfest pass")
    assert round_of(server) == 2 and "He yawns" in story(server)


async def test_an_undo_gives_back_the_moves_that_had_waited(server):
    await fight(server, "Security Guard")
    await server.slash(server.ben, "freakfest pass")
    await server.slash(server.ana, "freakfest pass")
    await undo(server)
    assert round_of(server) == 1 and "Ben ✅" in server.last and "Ana ✅" not in server.last


async def test_the_pace_can_be_a_house_rule_and_changed_in_mid_match(server):
    await server.slash(server.mod, "setup", house_rules="pace: rounds")
    await server.slash(server.ana, "olympics start")
    await server.slash(server.ana, "match join")
    await server.slash(server.ana, "match begin")
    assert "Move" in server.buttons
    await server.slash(server.mod, "mod set", pace="turns")
    assert "Move" not in server.buttons
    await server.slash(server.mod, "mod end")
    await server.slash(server.ana, "duel start")
    assert "played in turns" in await server.refused(server.mod, "mod set", pace="rounds")


@pytest.mark.parametrize(("game", "count"), [("freakfest", 8), ("olympics", 12)])
async def test_players_who_each_look_in_once_a_day_finish_a_round_a_day(server, game, count):
    players, rng = [server.member(f"Player {letter}") for letter in "ABCDEFGHIJKL"[:count]], random.Random(1)
    await server.slash(server.mod, f"{game} start", pace="rounds", turn_limit="2d")
    for player in players:
        await server.freak_sheet(player, health=30)
        await server.slash(player, "match join")
    if game == "freakfest":
        await server.slash(server.mod, "mod add", npc="Security Guard", count=6)
    await server.slash(server.mod, "match begin")

    for day in (1, 2, 3):
        assert round_of(server) == day
        for player in rng.sample(players, count):
            panel = await server.click(player, "Move")
            if game == "freakfest":
                target = (await server.suggestions(player, "freakfest attack", "target"))[0]
                await server.slash(player, "match plan", choice=f"attack {target}")
            else:
                await server.click(player, "Confirm", panel)
            await server.env.advance_time(DAY / count)
    assert round_of(server) == 4 or (await server.export())["status"] == "finished"


async def test_a_player_is_told_once_and_at_once_when_their_target_drops(server):
    await fight(server, "Prankster", "Security Guard")
    await server.slash(server.ben, "match plan", choice="attack Prankster", retarget=False)
    await server.slash(server.mod, "mod damage", targets="Prankster", amount="12")
    assert "Ben ✅" not in server.last and "Ben’s move could not be played" in server.last
    call = next(sent.json for sent in reversed(server.env.http_requests) if "Ben**’s move" in str(sent.json))
    assert call.get("data", call)["allowed_mentions"]["users"] == [server.ben.id]
    assert "Waiting for you: 1" in said(await server.slash(server.ben, "match list"))

    await server.env.advance_time(19 * HOUR)
    (message,) = direct_messages(server, server.ben.id)
    assert message.startswith("The Barn: Ben’s move could not be played. Prankster is out of the fight")


async def test_a_board_too_long_for_the_call_still_shows_who_has_moved(server):
    players = [server.member(f"A player of many words {number}") for number in range(29)]
    await server.slash(server.mod, "freakfest start", pace="rounds")
    for player in players:
        await server.freak_sheet(player)
        await server.slash(player, "match join")
    await server.slash(server.mod, "mod add", npc="Slasher")
    await server.slash(server.mod, "match begin")
    awaited = (await server.waiting())[0]
    mover = next(player for player in players if player.name != awaited)
    await server.slash(mover, "freakfest pass")
    assert f"✅ {mover.name}" in server.last


async def test_a_weapon_above_rank_is_confirmed_first_and_its_post_waits(server):
    await fight(server, "Security Guard")
    await server.slash(server.mod, "mod give", character="Ben", item="Pistol")
    asked = await server.slash(server.ben, "freakfest attack", target="Guard", weapon="Pistol", post="Bang")
    assert "above your rank" in said(asked) and "Ben ✅" not in server.last
    await server.click(server.ben, "Confirm", asked)
    await server.slash(server.ana, "freakfest pass", dice=[10])
    assert any(line.startswith("Ben breaks Pistol") for line in await told(server)) and "Bang" in story(
        server
    )


async def test_a_panel_whose_target_has_dropped_since_it_opened_asks_again(server):
    await fight(server, "Prankster", "Security Guard")
    panel = await server.pick(server.ben, await server.click(server.ben, "Move"), "target", "Prankster")
    await server.slash(server.mod, "mod damage", targets="Prankster", amount="12")
    assert "already unconscious" in said(await server.click(server.ben, "Confirm", panel))
    assert "Ben ✅" not in server.last


async def test_a_reaction_a_second_action_and_standing_orders_by_command_and_panel(server):
    await server.slash(server.mod, "freakfest start", pace="rounds")
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben, **{"class": "Jock"})
    for player in (server.ana, server.ben):
        await server.slash(player, "match join", side=player.name)
    await server.slash(server.mod, "match begin", dice=[19, 2])
    assert "Planned: pursue" in said(await server.slash(server.ben, "freakfest react", choice="pursue"))
    await server.pick(server.ben, await server.slash(server.ben, "match auto"), "caught", "grapple")
    second = await server.click(server.ben, "Second action", await server.click(server.ben, "Move"))
    await server.click(server.ben, "Confirm", await server.pick(server.ben, second, "*", "observe"))
    await server.slash(server.ben, "freakfest push")
    await server.slash(server.ben, "freakfest other")
    await server.restart()

    await server.slash(server.ana, "freakfest flee", dice=[2, 15, 3, 10])

    done = [line.split()[1] for line in await told(server) if line.startswith("Ben ")]
    assert done[-5:] == ["pursues", "grabs", "makes", "tries", "looks"]


async def test_a_grave_choice_has_a_deadline_of_its_own_and_the_round_then_goes_on(server):
    await fight(server, "Security Guard")
    await server.slash(server.mod, "mod give", character="Ben", item="BB Gun")
    await server.slash(server.ben, "freakfest attack", target="Guard", weapon="BB Gun")
    await server.slash(server.ana, "freakfest pass", dice=[20])
    assert "Fatal" in server.buttons and server.ben.mention in server.last
    await server.env.advance_time(DAY + 1)
    assert round_of(server) == 2 and (await server.seats())["Security Guard"]["fate"] == "playing"


async def test_a_panel_confirms_one_move_and_never_a_weapon_that_has_gone(server):
    await fight(server, "Security Guard")
    await server.slash(server.mod, "mod give", character="Ben", item="Baseball Bat")
    anas, bens = [shown(await server.click(it, "Move"))[-1] for it in (server.ana, server.ben)]
    await server.slash(server.mod, "mod sheet", character="Ben", change="confiscate", what="Baseball Bat")
    assert "Dropped" in said(await server.click(server.ben, "Confirm", bens)) and "Ben ✅" not in server.last
    await server.at_once(*(server.ana.click(anas, label="Confirm") for _ in range(2)))
    assert "Planned" not in said(await server.slash(server.ana, "match status"))


async def test_a_change_of_pace_leaves_an_open_choice_to_its_player(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[20])
    await server.slash(server.mod, "mod set", pace="rounds")
    assert await server.waiting() == ("Ana", "force")


async def test_a_post_stays_its_authors_when_a_stand_in_replaces_the_move(server):
    await fight(server, "Security Guard")
    await server.slash(server.ben, "freakfest flee", post="I bolt")
    await server.slash(server.ben, "match away", stand_in=(cy := server.member("Cy")))
    await server.slash(cy, "freakfest pass", post="He waits")
    await server.slash(server.ana, "freakfest pass")
    assert "He waits" in story(server) and "I bolt" not in story(server)
    assert "I bolt" in said(await server.slash(server.ben, "match status"))
