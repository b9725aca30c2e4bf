"""Random play across every command and button, with undos, restarts, redelivery and simultaneous presses."""

import json
import random
from collections import Counter

import pytest

from bot.referee.caller import Caller
from bot.services.characters import roster
from bot.services.whereabouts import marks
from bot.store import characters, facts
from bot.store.facts import Kind
from tests.bot.cogs.rooms.chapters import write
from tests.support.awkward import commands
from tests.support.server import shown
from tests.support.tree import any_use, buttons, selects

PRICE = 3
NAMES = ["Ana", "Ben", "Cy"]
#: Rope costs its price, so only a gift changes what all the coins and rope are worth. Nobody throws any away.
WORDS = {
    **dict.fromkeys(("target", "seat", "against"), NAMES),
    **dict.fromkeys(("targets", "who", "mod give character"), (*NAMES, "all", "Ana, Ben")),
    **dict.fromkeys(("reward", "mod give item"), ("Rope", "5 coins", "Rope x2, 1 coin")),
    **dict.fromkeys(("freakfest buy item", "freakfest hand item"), ("Rope",)),
    "check dc": (),
    "check damage": ("2",),
    "mod sheet character": NAMES,
    "mod sheet change": ("revive", "add rank"),
    "character delete name": ("Spare",),
    **dict.fromkeys(("freakfest drop item", "room take item"), ("Rope",)),
    **dict.fromkeys(("room go to", "room put room", "room close room"), ("Hall", "Cellar", "Den", "Vault")),
    "room put character": NAMES,
    "room open room": ("all",),
    # A reset clears the floor, so it is kept to a room that nobody is in.
    "room reset room": ("Isle",),
    "answer": ("raven",),
}
CHAPTER = {
    "room Hall": "start=yes, exits=Cellar, Den, Vault",
    "room Cellar": "channel=den, exits=Den",
    "room Den": "encounter=Rat x2",
    "room Vault": "answer=raven",
    "room Isle": "",
    "npc Rat": "health=2, attacks=Nip 1",
    "trap Pit": "room=Cellar, damage=1d4, count=4",
    **{
        f"find In {it}": f"room={it}, dc=3, reward=Rope, 2 coins, count=2"
        for it in ("Hall", "Cellar", "Vault")
    },
}
RUNNING = ["room open", "room close", "room put", "room reset", "room list"]
EXPLORING = [
    *["room go"] * 4,
    *["room look"] * 3,
    "room take",
    "freakfest observe",
    "freakfest drop",
    "room open",
]
EXPLORING += ["room solve", "freakfest flee", "match auto", "mod undo"]
#: What moves coins and gear, or takes that back, comes up more often than the rest.
OFTEN = ["mod give", "check", "freakfest pay", "freakfest buy", "freakfest hand", "mod undo", "mod undo"]
FIGHTS = ["freakfest start", "match join", "match join", "match begin", "mod end", "mod damage", "mod day"]
#: They store nothing, and take seconds.
SIMULATIONS = {"faceoff odds", "mod simulate", "odds", "luck"}


def summed(history):
    """Return the sheet that a character's facts add up to."""
    sheet = {}
    for fact in history:
        for name, (before, after) in fact.effect.changes.items():
            if isinstance(after, list):
                for item in before:
                    sheet[name].remove(item)
                sheet[name] = sheet.get(name, []) + after
            elif isinstance(before, int) and isinstance(after, int) and not isinstance(after, bool):
                sheet[name] += after - before
            else:
                sheet[name] = after
    return sheet


def unordered(sheet):
    return {
        k: sorted(map(str, it)) if isinstance(it, list) else it
        for k, it in sheet.items()
        if it not in (None, [])
    }


async def require_sound(server, done):
    async with server.env.bot.referee.read(Caller(server.guild.id, 0, manages_server=True)) as tx:
        rows = await characters.find(tx.connection, server.guild.id)
        standing = await facts.find(tx.connection, server.guild.id, facts.STANDING)
        sheets = [it.sheet for it in await roster.profiles(tx, [it for it in rows if it.kind == "freakfest"])]
        left = await marks.find(tx)
        fights = [await tx.load_match(it.match_id) for it in marks.among(left, marks.Fight)]
    assert not any(it.match.position.over for it in fights), done[-5:]
    finders = Counter(
        (it.entry, it.by) for it in marks.among(left, marks.Spent) if it.entry.startswith("find")
    )
    assert set(finders.values()) <= {1} and set(Counter(entry for entry, _ in finders).values()) <= {1, 2}
    for row in rows:
        own = [fact for fact in standing if fact.character_id == row.id]
        assert unordered(summed(own)) == unordered(json.loads(row.sheet)), done[-5:]
    given = sum(
        it.effect.coins + PRICE * it.effect.gear.get("Rope", 0) for it in standing if it.kind is Kind.GIFT
    )
    held = sum(it.coins + PRICE * sum(gear.name == "Rope" for gear in it.inventory) for it in sheets)
    held += PRICE * sum(len(it.gear) for it in marks.among(left, marks.Pile) if it.name == "Rope")
    assert held == given and all(it.coins >= 0 for it in sheets), done[-5:]
    return len(standing)


@pytest.mark.parametrize(("seed", "has_rooms"), [(0, False), (1, False), (2, True), (3, True)])
async def test_coins_and_gear_are_conserved_and_each_sheet_is_the_sum_of_its_facts(server, seed, has_rooms):
    chance, done, events = random.Random(seed), [], Counter()
    players = [server.ana, server.ben, server.member("Cy")]
    channels = [server.channel, server.private_channel("den", *players)]
    await server.slash(server.mod, "mod catalog", kind="item", name="Rope", figures=f"price={PRICE}")
    for player in players:
        await server.dnd_sheet(player)
        await server.freak_sheet(player)
    await server.slash(server.mod, "mod give", character="all", item="Rope, 20 coins")
    tree = commands(server.env.bot.tree)
    names = [*sorted(tree.keys() - SIMULATIONS)[seed::3], *OFTEN * 8, *FIGHTS * 4]
    if has_rooms:
        await write(server, CHAPTER)
        await server.slash(server.mod, "room open", room="all")
        await server.slash(server.mod, "room put", character="all", room="Hall")
        names = [*EXPLORING * 7, *OFTEN * 3, *FIGHTS, *RUNNING * 2] if seed == 3 else [*names, *EXPLORING]
    chance.shuffle(names)

    def use(name):
        is_a_ruling = name.startswith(
            ("mod ", "event ", "setup", "check", "freakfest start", "match begin", *RUNNING)
        )
        actor = server.mod if is_a_ruling else chance.choice(players)
        options = any_use(tree[name], WORDS, players, chance) | ({"dc": 10} if name == "check" else {})
        done.append((actor.name, name, options))
        return actor, actor.slash(chance.choice(channels), name, **options)

    async def press(actor, message):
        if offered := [it for it in buttons(message) if not it.custom_id.startswith("dw:odds")]:
            button = chance.choice(offered)
            pressers = (
                [actor, actor] if message.flags.ephemeral else chance.choices([server.mod, *players], k=3)
            )
            done.append(([it.name for it in pressers], button.label))
            results = await server.at_once(
                *(it.click(message, custom_id=button.custom_id) for it in pressers)
            )
            assert all(it.acknowledged for it in results), done[-5:]
            events[button.label] += 1

    async def wander(actor):
        """Go from the home into one of the character's deeds, pick at random, and confirm it twice."""
        home = shown(await actor.slash(chance.choice(channels), "play"))[-1]
        if not (offered := [it for it in buttons(home) if it.custom_id.startswith("dw:deed:")]):
            return
        done.append((actor.name, "play", label := chance.choice(offered).label))
        panel = shown(await actor.click(home, label=label))[-1]
        for index in range(2):
            for select in selects(panel)[index : index + 1]:
                picked = [chance.choice(select.options).value]
                panel = shown(await actor.select(panel, picked, custom_id=select.custom_id))[-1]
        for result in await server.at_once(*(actor.click(panel, label=label) for _ in range(2))):
            assert result.acknowledged, done[-5:]
            await server.fill(actor, result, amount="2") if result.modal else None
        events["deeds"] += 1

    for name in names:
        if chance.random() < 0.1:
            await wander(chance.choice(players))
        acts = [use(name), *([use(chance.choice(OFTEN))] if chance.random() < 0.2 else [])]
        results = await server.at_once(*(act for _, act in acts))
        assert all(it.acknowledged for it in results), done[-5:]
        stored, sent = await require_sound(server, done), server.last_interaction
        if chance.random() < 0.04:
            await server.restart()
            await server.redeliver(sent)
            assert await require_sound(server, done) == stored, done[-5:]
        elif (answer := shown(results[-1])) and (name == "mod undo" or chance.random() < 0.5):
            await press(acts[-1][0], answer[-1])
        else:
            for message in server.latest(1, chance.choice(channels)):
                await press(None, message)
        await require_sound(server, done)
    assert events["Undo"] > 5 and events["deeds"] > 2, events
