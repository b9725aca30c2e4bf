"""SIGKILL at random moments during play. DICEWARDEN_KILLS sets how many."""

import asyncio
import json
import os
import random
from collections import Counter
from itertools import combinations

from tests.loopback import payloads
from tests.loopback.process import until
from tests.loopback.table import Table

KILLS = int(os.environ.get("DICEWARDEN_KILLS", "4"))


async def keep_playing(table, chance):
    """Play by button and by command, and start a new match when one ends."""
    while True:
        if not table.moves:
            await table.play(table.challenge())
        elif table.moves[0].startswith("dw:answer") and chance.random() < 0.3:
            choice = table.moves[0].split(":", 4)[-1]
            await table.play(table.command("match answer", table.awaited, choice=choice))
        else:
            await table.play()


def keys(steps):
    return [(step["match_id"], step["number"]) for step in steps]


def check_all_told_in_order(table, steps):
    heard = table.heard(steps)
    assert list(dict.fromkeys(heard)) == keys(steps)
    # A command's own response can carry no nonce, so only that may be followed by a copy.
    nonces = [message.nonce for message in table.messages if message.nonce]
    assert len(set(nonces)) == len(nonces)
    assert heard == sorted(heard)


def check_each_button_played_once(discord, steps):
    sent = [discord.interactions[step["interaction_id"]].payload["data"] for step in steps]
    presses = Counter(data["custom_id"] for data in sent if "custom_id" in data)
    assert set(presses.values()) <= {1}


async def test_nothing_is_lost_or_repeated_by_a_kill(discord, bot):
    chance, tables = random.Random(8), [Table(discord) for _ in range(6)]
    caught_unposted = 0
    await bot.start()
    for _ in range(KILLS):
        begun = len(discord.interactions)
        playing = [asyncio.create_task(keep_playing(table, chance)) for table in tables]
        enough = begun + len(tables) + chance.randint(1, 12)
        await until(lambda: len(discord.interactions) >= enough)  # noqa: B023
        await asyncio.sleep(chance.uniform(0, 0.1))
        await bot.kill()
        for task in playing:
            task.cancel()

        at_death = {table: table.steps(bot) for table in tables}
        for table, steps in at_death.items():
            assert set(table.heard(steps)) <= set(keys(steps))
        caught_unposted += len(bot.sql("SELECT id FROM matches WHERE posted < last_step"))

        await bot.start()
        await bot.caught_up()
        for table, steps in at_death.items():
            assert table.steps(bot) == steps
            check_all_told_in_order(table, steps)

        # Every interaction of that life comes again: those that were played must not be played twice.
        repeats = list(discord.interactions.values())[begun:]
        for interaction in repeats:
            await discord.send(interaction)
        await until(handled(bot, repeats))
        await bot.caught_up()
        for table, before in at_death.items():
            steps = table.steps(bot)
            new = {step["interaction_id"] for step in steps[len(before) :]}
            assert new.isdisjoint(step["interaction_id"] for step in before)
            check_all_told_in_order(table, steps)
            check_each_button_played_once(discord, steps)

    assert bot.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert "Traceback" not in bot.log
    assert "keeps crashing" not in bot.log
    stored = sum(len(table.steps(bot)) for table in tables)
    copies = sum(len(table.messages) for table in tables) - stored
    print(f"{KILLS} kills, {stored} steps, {caught_unposted} unposted at a kill, {copies} shown twice")


async def play_in_threads(discord, table):
    """Whoever a thread's last message calls presses its first button."""
    pressed = set()
    while True:
        for thread_id in discord.threads[table.channel_id]:
            thread = Table(discord, channel_id=thread_id)
            if thread.moves and thread.messages[-1].id not in pressed:
                pressed.add(thread.messages[-1].id)
                await discord.send(thread.press())
        await asyncio.sleep(0.02)


async def test_a_tournament_opens_no_match_twice_and_skips_none(discord, bot):
    chance, table = random.Random(15), Table(discord)
    await bot.start()
    await table.play(
        table.command("tournament start", payloads.OWNER, name="Cup", game="faceoff", format="round robin")
    )
    for player in range(2, 5):
        await table.play(table.command("tournament join", player))
    await table.play(table.command("tournament add", payloads.OWNER, npc="Trent Fischman", count=3))
    await table.play(table.command("tournament begin", payloads.OWNER))

    for kill in range(KILLS):
        playing = asyncio.create_task(play_in_threads(discord, table))
        enough = 1 + 14 * kill // KILLS
        await until(lambda: len(bot.sql("SELECT id FROM matches")) >= enough)  # noqa: B023
        await asyncio.sleep(chance.uniform(0, 0.05))
        await bot.kill()
        playing.cancel()
        await bot.start()
    playing = asyncio.create_task(play_in_threads(discord, table))
    await until(lambda: any("wins **Cup**" in message.text for message in table.messages))
    playing.cancel()

    fixtures = bot.sql("SELECT match_id, state FROM tournament_matches ORDER BY match_id")
    assert sorted(tuple(json.loads(row["state"])["seats"]) for row in fixtures) == list(
        combinations(range(6), 2)
    )
    assert [{"id": row["match_id"]} for row in fixtures] == bot.sql("SELECT id FROM matches ORDER BY id")
    assert len(bot.sql("SELECT id FROM results")) == 15
    assert sum(message.text.count(" beats ") for message in table.messages) == 15
    assert "Traceback" not in bot.log


def handled(bot, interactions):
    """A condition: the log has an outcome for each of them, from now on."""
    start = len(bot.log)

    def condition():
        outcomes = [line for line in bot.log[start:].splitlines() if " INFO bot.chat.request " in line]
        return all(any(f"interaction={sent.id}" in line for line in outcomes) for sent in interactions)

    return condition
