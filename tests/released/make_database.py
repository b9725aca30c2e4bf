"""Makes this release's pair of files: `python -m tests.released.make_database`."""

import asyncio
import json
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord

from bot.client import create_bot
from bot.referee.caller import Caller
from rules import codec
from rules.sheet import sheet_or_stock
from tests.bot.cogs.rooms.chapters import HALL, go, search, write
from tests.bot.cogs.tournaments.cups import begin
from tests.bot.cogs.tournaments.cups import record as tournament_record
from tests.support.dice import seeded_die
from tests.support.server import Server

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
TARGET = Path(__file__).with_name(f"{PROJECT['version']}.sqlite")
FIGURES = {"name", "endurance", "fouls", "health", "vigor", "points", "successes", "failures"}
HOUSE = HALL | {
    "condition poisoned": "damage=1, turns=3",
    "item Charm": "bonus=dodge +1, rerolls=1, price=5, stock=2",
    "npc Horror": "health=6, entrance=It splits open.",
    "npc Maw": "health=5, unique=yes, then=Horror",
    "room Cellar": "encounter=Maw",
    "find Hook": "room=Hall, dc=8, reward=Charm, text=It points down.",
    "trap Step": "room=Cellar, dc=12, damage=2",
}


async def face_off(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me", turn_limit="3d")
    await server.click(server.ben, "Accept")
    await server.slash(server.ana, "match answer", choice="strike", post="Hold still.", dice=[10, 11])
    await server.slash(server.mod, "mod adjust", seat="Ben", field="fouls", by=1, reason="Queued")


async def freak_fest(server):
    await server.slash(server.mod, "freakfest start")
    await join(server)
    await server.slash(server.mod, "mod add", npc="Security Guard", hidden=True)
    await server.slash(server.mod, "match begin", dice=[20, 15, 2])
    await server.slash(server.ben, "match plan", choice="attack Security Guard", post="Me next.")
    await server.slash(server.ana, "freakfest attack", target="Security Guard", weapon="Chair", dice=[20])


async def duel(server):
    await server.slash(server.ana, "duel start", vigor="modifier")
    await join(server)
    await server.slash(server.ana, "match begin", dice=[20, 2])
    await server.slash(server.ben, "match answer", choice="none")
    await server.slash(server.ben, "duel declare", maneuver="attack", hide=True)
    await server.slash(server.ana, "duel declare", maneuver="attack", using="stunning strike")


async def olympics(server):
    await server.slash(server.ana, "olympics start")
    await join(server)
    await server.slash(server.ana, "match begin", dice=[20, 2, 18, 18])
    await server.slash(server.ana, "olympics check", skill="athletics", required=True, dice=[7])


async def event(server):
    """An event with a fight in mid-round and a check that awaits Dee, and a tournament in its first match."""
    cy, dee = server.member("Cy"), server.member("Dee")
    server.channel = server.guild.create_text_channel("event")
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "freakfest start", pace="rounds", title="The Barn")
    for player in (cy, dee):
        await server.freak_sheet(player)
        await server.slash(player, "match join")
    await server.slash(server.mod, "mod add", npc="Security Guard")
    await server.slash(server.mod, "match begin", dice=[20, 15, 2])
    await server.slash(dee, "freakfest flee", post="I bolt.")
    await server.slash(server.mod, "check", stat="dex", who="Cy, Dee", dc=10, reward="5 coins")
    await server.click(cy, "Roll", dice=[15])
    await server.slash(server.ana, "roll", dice="1d8+3", save_as="sword")
    fight = await server.export()
    async with server.env.bot.referee.read_match(Caller(server.guild.id, server.channel.id)) as reader:
        shown = {"match": reader.loaded.row.id, "waiting": fight["waiting"]["seat"]}
    server.channel = server.guild.create_text_channel("cup")
    await begin(server, cy, npcs="Mudrok, Thurais", format="round robin")
    return shown | {"tournament": await tournament_record(server), "cup": server.channel.id}


async def chapter(server):
    """Eve is poisoned in a fight with a unique boss. Fay has searched, asked, sparred and gone away."""
    eve, fay = server.member("Eve"), server.member("Fay")
    server.channel = server.guild.create_text_channel("house")
    await write(server, HOUSE)
    await server.slash(server.mod, "room open", room="all")
    await server.slash(server.mod, "event note", text="The door creaks.", scene="The house")
    for player in (eve, fay):
        await server.freak_sheet(player)
        await go(server, player, "Hall")
    await search(server, fay, 15)
    await go(server, eve, "Cellar", dice=[1, 1, 20])
    await server.slash(server.mod, "mod condition", seat="Eve", condition="poisoned")
    shown = {"channel": server.channel.id, "eve": eve.id, "fay": fay.id}
    server.channel = server.guild.create_text_channel("yard")
    await server.slash(fay, "freakfest other", post="Is the gate locked?")
    await server.slash(fay, "freakfest spar", npc="Prankster", dice=[20, 1])
    await server.slash(server.member("Gus"), "match away", until="14d")
    await server.slash(server.mod, "inbox", note="Gus is travelling")
    return shown


async def join(server):
    for player in (server.ana, server.ben):
        await server.slash(player, "match join")


async def play(server):
    await server.slash(
        server.mod, "setup", house_rules="overheal: on", log_channel=server.private_channel("log")
    )
    await server.slash(server.mod, "mod weapon", name="Chair", kind="melee", damage="5")
    for player in (server.ana, server.ben):
        await server.dnd_sheet(
            player,
            strength=16,
            constitution=16,
            wisdom=14,
            skills="athletics +8",
            features="ki 5, stunning strike",
        )
        await server.freak_sheet(player)
    await server.slash(server.mod, "mod give", character="Ana", item="Chair")
    await server.ana.slash(server.channel, "roll", dice="4d6kh3")
    await server.slash(server.ben, "whiff", dice=[17, 3])
    matches = {}
    for game in (face_off, freak_fest, duel, olympics):
        server.channel = server.guild.create_text_channel(game.__name__)
        await game(server)
        record = await server.export()
        async with server.env.bot.referee.read_match(Caller(server.guild.id, server.channel.id)) as reader:
            print(
                record["game"],
                record["waiting"]["key"],
                len(reader.match.position.agenda[0].tape.marks),
                "marks",
            )
        matches[record["game"]] = {
            "id": reader.loaded.row.id,
            "seat": record["waiting"]["seat"],
            "key": record["waiting"]["key"],
            "seats": [
                {key: value for key, value in seat.items() if key in FIGURES} for seat in record["seats"]
            ],
            "said": [entry["text"] for step in record["steps"] for entry in step["entries"]],
        }
    shown = {"guild": server.guild.id, "matches": matches, "event": await event(server)}
    return shown | {"chapter": await chapter(server)}


async def main():
    if TARGET.exists():
        raise SystemExit(f"{TARGET.name} exists, and a release's database is never made again.")
    with TemporaryDirectory() as folder:
        file, die = Path(folder, "made.db"), seeded_die(1)
        bot = create_bot(f"sqlite:///{file}", die=die, commands_per_minute=0)
        async with simcord.run(bot) as env:
            # The simulator's ids come from its clock. These must not be those of a later test.
            await env.advance_time(86_400)
            shown = await play(Server(env, None, die))
            await bot.close()
        with closing(sqlite3.connect(file)) as made:
            stored = made.execute("SELECT sheet FROM characters WHERE kind = 'dnd' ORDER BY id").fetchall()
            shown["sheets"] = [codec.dump(sheet_or_stock(sheet)) for (sheet,) in stored]
            made.execute("VACUUM INTO ?", (str(TARGET),))
    TARGET.with_suffix(".json").write_text(json.dumps(shown, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
