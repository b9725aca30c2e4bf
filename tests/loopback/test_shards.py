"""Two processes on one database."""

from tests.loopback import payloads
from tests.loopback.process import Process, until
from tests.loopback.table import GUILDS, Table


async def test_each_process_handles_only_its_own_deadlines_and_unposted_messages(discord, bot):
    bot.settings |= {"SHARD_COUNT": 2, "SHARD_IDS": "0"}
    async with Process(discord, bot.folder, SHARD_COUNT=2, SHARD_IDS="1") as other:
        await other.spawn()
        await bot.start()
        await other.healthy()
        assert discord.requests.count("PUT /applications/900/commands") == 1
        overdue = [await Table(discord, guild).begin(turn_limit="1h") for guild in GUILDS]
        unposted = [await Table(discord, guild).begin() for guild in GUILDS]
        await bot.caught_up()
        for table in unposted:
            refusal = discord.fail(table.posts, 403, 50013)
            await discord.send(table.press())
            await until(lambda: refusal.hits)  # noqa: B023
        await bot.kill()
        await other.kill()
        bot.sql("UPDATE matches SET due = updated_at - 1 WHERE due IS NOT NULL AND posted = last_step")

        await other.start()
        await until(lambda: len(overdue[1].messages) == len(unposted[1].messages) == 3)
        await overdue[1].play()
        assert len(overdue[0].messages) == len(unposted[0].messages) == len(overdue[0].steps(bot)) == 2

        await bot.start()
        await until(lambda: len(overdue[0].messages) == 3)
        await bot.caught_up()
        for table in overdue + unposted:
            table.check_told_once(bot)
        assert all("Reminder" in table.messages[2].text for table in overdue)
        assert f"server={GUILDS[1]}" not in bot.log
        assert f"server={GUILDS[0]}" not in other.log


async def test_a_server_is_marked_as_gone_by_its_own_shard_until_it_has_the_bot_again(discord, bot):
    def gone():
        rows = bot.sql("SELECT guild_id FROM servers WHERE settings LIKE '%removed_bot_at%' ORDER BY 1")
        return [row["guild_id"] for row in rows]

    await bot.start()
    for guild in GUILDS:
        await Table(discord, guild).begin()
    session = discord.gateway.session_of(GUILDS[0])
    await session.dispatch("GUILD_DELETE", {"id": str(GUILDS[1]), "unavailable": True})
    await session.dispatch("GUILD_DELETE", {"id": str(GUILDS[0])})
    assert await until(gone) == [GUILDS[0]]
    await session.dispatch("GUILD_CREATE", payloads.guild(GUILDS[0]))
    await until(lambda: not gone())

    await bot.kill()
    discord.gateway.guild_ids = []
    bot.settings |= {"SHARD_COUNT": 2, "SHARD_IDS": "1"}
    await bot.start()
    assert await until(gone) == [GUILDS[1]]
