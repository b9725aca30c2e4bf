from tests.support.scenes import HOUR, encounter, face_off, health
from tests.support.server import plain


def count(server, words):
    return sum(words in plain(message) for message in server.public())


async def test_one_reminder_then_the_safe_answer(server):
    await face_off(server, turn_limit="8h")
    assert f"<t:{int(server.env.now().timestamp()) + 8 * HOUR}:R>" in server.last

    await server.env.advance_time(8 * HOUR - 1)
    assert count(server, "Reminder") == 1
    assert await server.waiting() == ("Ana", "strike")

    server.die.load(10, 10)
    await server.env.advance_time(2)
    assert "Ana is out of time" in server.last and "-# strike d20" in server.last
    assert await server.waiting() == ("Ben", "strike")


async def test_a_timeout_spends_no_limited_ability(server):
    await server.dnd_sheet(server.ana, strength=16, constitution=20, wisdom=16, features="unarmed die")
    await server.dnd_sheet(server.ben, constitution=20)
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me", turn_limit="10m")
    await server.click(server.ben, "Accept")
    offered = server.buttons

    server.die.load(8, 19)
    await server.env.advance_time(601)
    await server.click(server.ben, "Strike", dice=[10, 10])

    assert "Hard Hitter" in offered and server.buttons == offered
    assert count(server, "Sharp Instincts to") == 0


async def test_one_timeout_covers_the_reaction_and_the_action(server):
    await encounter(server, turn_limit="1h")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[15])

    server.die.load(20)
    await server.env.advance_time(HOUR + 1)

    assert await server.waiting() == ("Ana", "action")
    assert await health(server) == {"Ana": 20, "Ben": 20}


async def test_a_timeout_never_kills(server):
    await encounter(server, turn_limit="1h")
    await server.slash(server.mod, "mod weapon", name="Chainsaw", kind="melee", damage="40")
    await server.slash(server.mod, "mod give", character="Ana", item="Chainsaw")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Chainsaw", dice=[15])

    await server.env.advance_time(30 * HOUR)

    assert "life at stake" in server.last
    assert (await server.export())["status"] == "paused"
    assert await health(server) == {"Ana": 20, "Ben": 20}


async def test_a_match_that_nobody_touches_pauses_and_any_move_wakes_it(server):
    await encounter(server, turn_limit="1h")
    await server.env.advance_time(100 * HOUR)
    assert (count(server, "out of time, so"), (await server.export())["status"]) == (2, "paused")

    await server.click(server.ana, "Pass")
    assert (await server.export())["status"] == "open"
    assert "Answer by" in server.last


async def test_time_while_the_bot_was_down_does_not_count(server):
    await face_off(server, turn_limit="8h")
    await server.env.advance_time(5 * HOUR)

    await server.restart(after=72 * HOUR)
    await server.env.advance_time(3 * HOUR - 60)
    assert (count(server, "Reminder"), count(server, "is out of time")) == (1, 0)

    await server.env.advance_time(120)
    assert count(server, "Ana is out of time") == 1


async def test_the_limit_can_be_changed_or_dropped_in_mid_match(server):
    await encounter(server, turn_limit="3d")
    await server.slash(server.mod, "mod set", turn_limit="5m")
    await server.env.advance_time(301)
    assert await server.waiting() == ("Ben", "action")

    await server.slash(server.mod, "mod set", turn_limit="off")
    await server.env.advance_time(100 * HOUR)
    assert await server.waiting() == ("Ben", "action")


async def test_an_unanswered_challenge_lapses(server):
    await server.slash(server.mod, "setup", turn_limit="1h")
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    await server.env.advance_time(HOUR + 1)
    assert (await server.export())["status"] == "finished"


async def test_a_dispute_stops_the_clock_and_calls_the_moderators(server):
    role = server.guild.create_role("Referees")
    await server.slash(server.mod, "setup", moderator_role=role)
    await encounter(server, turn_limit="1h")
    assert "plays in this" in await server.refused(server.member("Cy"), "match dispute")

    await server.slash(server.ben, "match dispute", reason="I was out of reach")
    assert role.mention in server.last and "out of reach" in server.last
    await server.env.advance_time(50 * HOUR)
    assert await server.waiting() == ("Ana", "action")

    await server.slash(server.member("Referee", role), "mod resume")
    await server.env.advance_time(HOUR + 1)
    assert await server.waiting() == ("Ben", "action")
