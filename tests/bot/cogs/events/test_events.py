import discord

from bot.services.admin.forget import forget_user
from tests.bot.cogs.checks.sheets import call, party, private_thread, stored
from tests.support.databases import contents
from tests.support.scenes import encounter, undo
from tests.support.server import said


async def recap(server, **options):
    return said(await server.slash(server.ana, "event recap", **options))


async def test_one_event_at_a_time_and_its_end_rewards_those_who_took_part(server):
    await party(server)
    assert "no event yet" in await server.refused(server.ana, "event recap")
    assert "No event is going" in await server.refused(server.mod, "event end")
    await server.slash(server.ben, "check", stat="dex")
    await server.slash(server.mod, "event start", name="Carnival")
    assert "still going" in await server.refused(server.mod, "event start", name="Other")
    assert "nobody to reward" in await server.refused(server.mod, "event end", reward="5 coins")
    await server.slash(server.ana, "check", stat="dex")

    await server.slash(server.mod, "event end", reward="Brick, 5 coins")
    assert "Brick and 5 coins for each who took part" in server.last
    assert await stored(server) == {"Ana": (20, ["Brick"], 5), "Ben": (20, [], 0)}
    await server.click(server.mod, "Undo")
    assert (await stored(server))["Ana"] == (20, [], 0)
    assert "Carnival" in said(await server.slash(server.ana, "event status"))

    await server.slash(server.mod, "event end")
    await server.slash(server.mod, "event start", name="Sequel")
    await server.slash(server.ben, "check", stat="dex")
    assert "Took part: Ana\n" in await recap(server, event="Carnival")
    assert "Took part: Ben\n" in await recap(server)


async def test_status_shows_who_is_awaited_and_hurt_but_no_unseen_channel(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="6")
    overwrites = {server.ana: discord.PermissionOverwrite(view_channel=False)}
    staff = server.guild.create_text_channel("staff", overwrites=overwrites)
    await call(server, stat="social", who="Ben", channel=staff)
    card = await call(server, dc=10)
    await server.click(server.ana, "Roll", card)

    for command, options in (("event status", {}), ("match list", {"show": "all"})):
        seen = said(await server.slash(server.ana, command, **options))
        assert (
            f"waits for <@{server.ana.id}> since <t:" in seen
            and f"waits for <@{server.ben.id}> since" in seen
        )
        assert f"{server.channel.id}/{card.id})" in seen and str(staff.id) not in seen
        assert str(staff.id) in said(await server.slash(server.mod, command, **options))
    status = await server.slash(server.ben, "event status")
    assert "Unhurt (1): Ana" in said(status) and "Hurt (1): Ben 14/20" in said(status)
    await server.click(
        server.ben, "Roll", await server.click(server.ben, "2: dexterity check", status), dice=[9]
    )
    assert "Ben rolls 11: success" in server.last


async def test_a_recap_has_nothing_hidden_and_nothing_undone(server):
    await party(server)
    await server.slash(server.mod, "mod catalog", kind="item", name="Cursed Idol", figures="secret=yes")
    await server.slash(server.mod, "mod give", character="Ana", item="Old Map")
    await server.slash(server.mod, "event start", name="Carnival")

    card = await call(
        server, stat="perception", dc=17, reward="Cursed Idol, Bandage x2", post="A locked tent."
    )
    found = await server.click(server.ana, "Roll", card, dice=[20])
    assert found.followups[0].message.flags.ephemeral and "Cursed Idol" in said(found)
    await server.click(server.ben, "Roll", card, dice=[1])
    assert "Cursed" not in server.last and "[secret]" in server.last
    await server.click(server.ben, "Roll", await call(server, who="Ben", dc=1, blind=True, reward="Brick"))
    await server.slash(server.mod, "mod give", character="Ana", item="Rusty Key, 50 coins")
    await server.slash(server.mod, "mod give", character="Ben", item="Crowbar")
    await undo(server)
    await server.click(server.ana, "Roll", await call(server, stat="int", who="Ana", dc=99, damage="40"))
    await undo(server)
    await server.click(server.ben, "Roll", await call(server, stat="str", who="Ben", dc=99, damage="30"))

    told = await recap(server)
    assert "Perception check: 1 passed, 1 failed." in told and "A locked tent." not in told
    assert (
        "Died: Ben · failed the strength check\n" in told
        and "Ana: [secret], Bandage ×2, Rusty Key and 50 coins" in told
    )
    for hidden in ("Cursed", "Old Map", "Brick", "Crowbar", "DC", "lind", "ntelligence"):
        assert hidden not in told
    await server.click(server.mod, "Post it here", await server.slash(server.mod, "event recap"))
    assert server.last == told


async def test_forgetting_takes_a_users_id_words_and_character_out(server):
    await server.freak_sheet(server.ana, "Zelda")
    await server.freak_sheet(server.ben)
    await server.slash(server.mod, "event start", name="Zelda’s party")
    await server.slash(server.ana, "check", stat="dex", post="My own words")
    await server.slash(server.ana, "check", stat="dex", against="Ben", post="More own words")
    card = await call(server, who="Zelda, Ben", dc=10, post="Zelda trips.")
    await server.click(server.ben, "Roll", card, dice=[10])

    await forget_user(server.env.bot.referee, server.ana.id)

    tables = await contents(server.url)
    left = str(tables)
    assert not any(word in left for word in ("Zelda", "own words", str(server.ana.id)))
    assert "1 passed" in said(await server.slash(server.ben, "event recap"))


async def test_a_recap_leaves_out_rulings_made_where_fewer_can_see(server):
    await party(server)
    closed = {server.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    closed[server.mod] = discord.PermissionOverwrite(view_channel=True)
    staff = server.guild.create_text_channel("staff", overwrites=closed)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "mod give", character="Ana", item="Traitor Badge", channel=staff)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="20", channel=private_thread(server))
    await server.slash(server.mod, "mod give", character="Ben", item="Brick")

    told = await recap(server)
    assert "Ben: Brick" in told and "Ana" not in told
    assert "Ana: Traitor Badge" in said(await server.slash(server.mod, "event recap", channel=staff))


async def test_a_renamed_character_is_in_the_recap_once(server):
    await encounter(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "mod end")
    await server.click(server.ben, "Roll", await call(server, who="Ben", dc=1, reward="Brick"))
    await server.slash(server.ben, "character edit", new_name="Bruno")
    told = await recap(server)
    assert "Took part: Ana and Bruno\n" in told and "Ben" not in told


async def test_the_reward_goes_to_one_living_character_of_each_player_and_says_what_did_not_fit(server):
    await server.slash(server.mod, "event start", name="Carnival")
    cy = server.member("Cy")
    for player, name in ((server.ana, "Ana"), (server.ana, "Zoe"), (server.ben, "Ben"), (cy, "Cy")):
        await server.freak_sheet(player, name)
        await server.slash(player, "character use", name=name)
        await server.slash(player, "check", stat="dex")
    await server.slash(server.mod, "mod damage", targets="Cy", amount="30")
    await server.slash(server.mod, "mod give", character="Ben", item="Brick x24, 999991 coins")

    assert "for 2 characters" in said(await server.slash(server.mod, "event end", reward="Bandage, 50 coins"))
    assert "2 characters" not in server.last and "Ben had no room for Bandage and 41 coins" in server.last
    assert "they are dead: Cy" in server.last and "rewarded once: Ana" in server.last
    coins = {name: sheet[2] for name, sheet in (await stored(server)).items()}
    assert coins == {"Ana": 0, "Zoe": 50, "Ben": 1_000_000, "Cy": 0}
