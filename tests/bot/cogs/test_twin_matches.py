"""Two matches that differ only in a secret, played on two bots with the same dice, look the same."""

import pytest
import simcord

from bot.client import create_bot
from bot.demo.reading import labels_of, text_of
from tests.support.awkward import commands
from tests.support.dice import seeded_die
from tests.support.server import Server, shown
from tests.support.templates import migrated

pytestmark = pytest.mark.usefixtures("without_threads")
LOOKS = [("match status", {}), ("match log", {}), ("match list", {})]
LOOKS += [("match export", {"format": kind}) for kind in ("markdown", "json", "csv")]
NPCS = {"faceoff": "Yzura", "freakfest": "Security Guard", "duel": None, "olympics": None}


async def begin(server, game, automatic):
    """Ana, Ben where there is room, and a hidden NPC called Stranger."""
    await server.slash(server.mod, "setup", hide_npcs=True)
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    if game == "faceoff":
        await server.slash(server.ana, "faceoff challenge", first="me", bonus_endurance=20)
    else:
        await server.slash(server.mod, f"{game} start")
        for player in (server.ana, server.ben):
            await server.slash(player, "match join")
    npc = NPCS[game] or (await server.suggestions(server.mod, "mod add", "npc"))[0]
    await server.slash(server.mod, "mod add", npc=npc, name="Stranger", auto=automatic)
    if game != "faceoff":
        await server.slash(server.mod, "match begin")


async def seen_by_ana(server):
    seen = [(text_of(message), labels_of(message)) for message in server.public()]
    results = [await server.slash(server.ana, command, **options) for command, options in LOOKS]
    if "Odds" in server.buttons:
        results.append(await server.click(server.ana, "Odds"))
    for message in (message for result in results for message in shown(result)):
        seen += [text_of(message), labels_of(message), [await file.read() for file in message.attachments]]
    return seen


async def suggested_to_ana(server):
    return [
        await server.ana.autocomplete(server.channel, name, option.display_name, "")
        for name, command in commands(server.env.bot.tree).items()
        for option in command.parameters
        if option.autocomplete
    ]


async def twins(tmp_path, play, secrets):
    seen = []
    for number, secret in enumerate(secrets):
        url, die = f"sqlite+aiosqlite:///{tmp_path / str(number)}.db", seeded_die(3)
        async with simcord.run(create_bot(migrated(url), die=die, commands_per_minute=0)) as env:
            env.settle_timeout = 9
            server = Server(env, url, die)
            await env.settle()
            seen.append(await play(server, secret))
            await env.bot.close()
    for one, other in zip(*seen, strict=True):
        assert one == other


async def skip_to(server, seat, key):
    for _ in range(20):
        if await server.waiting() == (seat, key):
            return
        await server.slash(server.mod, "mod skip")
    raise AssertionError(f"{seat} was never asked for a {key}")


@pytest.mark.parametrize(
    ("game", "field", "amounts"),
    [
        ("faceoff", "endurance", (-4, -5)),
        ("freakfest", "health", (-1, -2)),
        ("duel", "vigor", (-1, -2)),
        ("olympics", "points", (1, 40)),
    ],
)
@pytest.mark.parametrize("automatic", [True, False])
async def test_a_hidden_npcs_figures(tmp_path, game, field, amounts, automatic):
    async def play(server, by):
        await begin(server, game, automatic)
        await server.slash(server.mod, "mod adjust", seat="Stranger", field=field, by=by, reason="A test")
        seen = await suggested_to_ana(server)
        for _ in range(3):
            seen += await seen_by_ana(server)
            await server.slash(server.mod, "mod skip")
        return seen

    await twins(tmp_path, play, amounts)


@pytest.mark.parametrize(
    ("game", "key", "secrets"),
    [
        ("freakfest", "action", [{"ruling": "give", "detail": item} for item in ("Pistol", "Bandage")]),
        ("olympics", "check", [{"ruling": "bonus", "amount": amount} for amount in (2, 9)]),
    ],
)
async def test_what_a_hidden_npc_has_been_given_when_its_turn_comes(tmp_path, game, key, secrets):
    async def play(server, secret):
        await begin(server, game, automatic=False)
        await server.slash(server.mod, "mod call", seat="Stranger", **secret)
        await skip_to(server, "Stranger", key)
        return await seen_by_ana(server) + await suggested_to_ana(server)

    await twins(tmp_path, play, secrets)


@pytest.mark.parametrize(
    ("game", "key", "plans"),
    [
        ("freakfest", "action", ("flee", "attack Stranger")),
        ("duel", "maneuver", ("feint Ana", "all-out defense")),
        ("olympics", "check", ("check athletics", "assist perception")),
    ],
)
async def test_a_plan_and_its_prose(tmp_path, game, key, plans):
    async def play(server, plan):
        await begin(server, game, automatic=False)
        await skip_to(server, "Ana", key)
        assert "Planned" in await server.refused(server.ben, "match plan", choice=plan, post=f"I {plan}")
        return await seen_by_ana(server) + await suggested_to_ana(server)

    await twins(tmp_path, play, plans)


async def test_why_a_plan_has_failed(tmp_path):
    async def play(server, plan):
        await begin(server, "freakfest", automatic=False)
        await skip_to(server, "Ana", "action")
        await server.slash(server.ben, "match plan", choice=plan)
        await server.slash(server.mod, "mod add", npc="Prankster", auto=False, dice=[1])
        await server.slash(server.mod, "mod remove", seat="Stranger")
        await server.slash(server.mod, "mod condition", seat="Ben", condition="grappled", source="Ana")
        await server.slash(server.ana, "freakfest pass")
        await server.slash(server.ben, "freakfest react", choice="none")
        await skip_to(server, "Ben", "action")
        assert "could not be played" in server.last
        return await seen_by_ana(server)

    await twins(tmp_path, play, ("flee", "attack Stranger"))


@pytest.mark.parametrize("game", ["duel", "olympics"])
async def test_a_hidden_npcs_pools_and_surge_show_only_what_came_of_them(server, game):
    await begin(server, game, automatic=True)
    for _ in range(8):
        await server.slash(server.mod, "mod skip")

    async def figures(actor):
        told = [it for step in (await server.export(actor))["steps"] for it in step["entries"]]
        own = [it for it in told if it["seat"] == "Stranger"]
        return [it for it in own if (it["pool"] and it["pool"]["faces"]) or "healing surge" in it["text"]]

    assert await figures(server.mod) and not await figures(server.ana)
