"""Two servers that differ only in a secret give a player the same answers to everything.

The commands come from the tree and the buttons from the answers, so a new feature is tried unasked.
"""

import io
import re
import zipfile

import pytest
import simcord

from bot.client import create_bot
from bot.demo.reading import text_of
from tests.bot.cogs.rooms.chapters import write
from tests.support.awkward import commands
from tests.support.dice import seeded_die
from tests.support.server import Server, shown
from tests.support.templates import migrated
from tests.support.tree import buttons, each_use, selects

pytestmark = pytest.mark.usefixtures("without_threads")

#: What is public by design, and so is left out: commands, or a command and an option.
BY_DESIGN = {
    "freakfest treat target": "Treating someone tells the channel of the health that it changes.",
    "freakfest use target": "So does using an item on them.",
    "check against": "An opposed roll shows a character's modifiers, and a hidden NPC's total.",
    "freakfest attack": "An attack on a hidden NPC shows the totals of its rolls.",
    "match answer": "So does one that is typed.",
    "match auto": "So does one that the bot makes.",
    "freakfest hand": "Handing something over is refused if its taker cannot take it.",
}
#: They read nothing of a server's, and are slow or differ by chance.
STATELESS = {"help", "odds", "faceoff odds", "faceoff roster"}
#: Ana guesses the secrets of the first twin, in both.
GUESSES = {
    **dict.fromkeys(("name", "character", "target", "seat", "against", "who"), ("Ben", "Ghoul", "Ana")),
    **dict.fromkeys(("item", "weapon", "class"), ("Cursed Idol", "Rope")),
    "npc": ("Ghoul",),
    **dict.fromkeys(("to", "room"), ("Shrine", "Vault", "Lair", "Cellar", "Hall")),
    "answer": ("crow",),
    "match": ("1", "2"),
    "show": ("all",),
    "format": ("json", "csv", "xlsx"),
    "event story format": ("markdown",),
    "freakfest catalog kind": ("item", "weapon", "npc"),
    "freakfest sheet name": ("Ben",),
    "character delete name": ("Ben",),
    "character create name": ("Ghoul",),
    "game": ("freakfest", "faceoff"),
}
#: The commands that only look come first, while there is most to see.
_LOOKS = ("event", "standings", "luck", "character", "match status", "match l", "match export", "tournament")


async def play_in_a_private_channel(server, twin):
    cy = server.member("Cy")
    await server.freak_sheet(cy)
    den = server.private_channel("den", server.ben, cy)

    async def do(actor, command, **options):
        await server.slash(actor, command, channel=den, **options)

    await do(server.mod, "mod give", character="Ben", item=("Cursed Idol", "Rope x3, 9 coins")[twin])
    await do(server.mod, "mod damage", targets="Ben", amount=("3", "9")[twin], reason=("Mole", "Wolf")[twin])
    await do(server.mod, "mod condition", seat="Ben", condition=("bitten", "cursed")[twin])
    await do(
        server.mod, "check", stat="dex", who="Ben", dc=10, reward="Brick", post=("A safe", "A vat")[twin]
    )
    await server.click(server.ben, "Roll", server.public(den)[-1], dice=[(20, 1)[twin]])
    await do(server.ben, "roll", dice=("1d20", "4d20")[twin], post=("I hide", "I run")[twin])
    await do(server.mod, "event note", text=("A howl", "A hum")[twin], scene=("The den", "The pit")[twin])
    await do(server.ben, "freakfest pay", target="Cy", amount=(1, 2)[twin])
    await server.freak_sheet(server.member("Dee"))
    await do(server.mod, "mod damage", targets="Dee", amount=("40", "1")[twin])
    for ends in (True, False):
        await do(server.mod, "freakfest start", title=("The crypt", "The attic")[twin])
        await do(cy, "match join")
        await do(server.mod, "mod add", npc=("Slasher", "Security Guard")[twin], auto=False)
        await do(server.mod, "match begin")
        await do(server.mod, "mod damage", targets="Cy", amount=("1", "6")[twin])
        await do(server.mod, "mod end") if ends else None


async def rulings_on_everyone(server, twin):
    """In one twin alone Dee is dead, Cy is in a fight and Ben is cursed, where Ana cannot read it."""
    cy = server.member("Cy")
    den = server.private_channel("den", server.ben, cy)
    for player in (cy, server.member("Dee")):
        await server.freak_sheet(player)
    await server.slash(server.mod, "freakfest start", channel=den)
    if twin:
        await server.slash(server.mod, "mod damage", targets="Dee", amount="40", channel=den)
        await server.slash(server.mod, "mod condition", seat="Ben", condition="cursed", channel=den)
        await server.slash(cy, "match join", channel=den)
        await server.slash(server.mod, "mod add", npc="Slasher", auto=False, channel=den)
        await server.slash(server.mod, "match begin", channel=den)
        await server.slash(server.mod, "mod damage", targets="Cy", amount="6", channel=den)
    await server.slash(server.mod, "mod damage", targets="all", amount="5")
    await server.slash(server.mod, "mod heal", targets="all", amount="1")
    await server.slash(server.mod, "mod day")
    await server.slash(server.mod, "mod damage", targets="Ana, Cy", amount="1")
    await server.slash(server.mod, "mod condition", seat="Ana", condition="cursed")
    await server.slash(server.mod, "mod condition", seat="all", condition="cursed", remove=True)
    await server.slash(server.mod, "mod condition", seat="all", condition="soaked")
    await server.slash(server.mod, "mod give", character="all", item="Brick, 2 coins")
    await server.slash(server.ben, "character show", public=True)
    for player in ("Cy", "Dee"):
        await server.slash(server.ana, "character show", name=player, public=True)


async def a_blind_result(server, twin):
    options = {"stat": "dex", "who": "all", "dc": 12, "damage": "3", "reward": "Bandage", "blind": True}
    await server.slash(server.mod, "check", **options)
    card = server.public()[-1]
    await server.click(server.ana, "Roll", card, dice=[(20, 1)[twin]])
    await server.click(server.ben, "Roll", card, dice=[(2, 19)[twin]])


async def a_secret_entry(server, twin):
    for name in (("Cursed Idol", "Ash Wand"), ("Black Key", "Elder Sign"))[twin]:
        figures = f"secret=yes, heals=1, note=Worth {twin + 1}"
        await server.slash(server.mod, "mod catalog", kind="item", name=name, figures=figures)
        await server.slash(server.mod, "mod give", character="Ben", item=name)
        await server.slash(server.mod, "check", stat="dex", who="Ben", dc=1, reward=name)
        await server.click(server.ben, "Roll", dice=[15])
    await server.slash(server.mod, "mod damage", targets="Ben", amount="2")
    for _ in range(2):
        await server.slash(server.ben, "freakfest use", item=name)
    await server.slash(server.mod, "mod catalog", kind="item", name=name, delete=True)


async def a_chapter(server, twin):
    lair = server.private_channel("lair", server.ben)
    await write(
        server,
        {
            "room Hall": "start=yes, exits=Cellar, Vault, Lair",
            "room Cellar": "",
            "room Lair": f"channel=lair, text={('Bones', 'Eggs')[twin]}",
            "room Vault": f"answer={('raven', 'owl')[twin]}, needs={('Iron Key', 'Bell')[twin]}, text={twin}",
            "room " + ("Shrine", "Loft")[twin]: "exits=Hall",
            "find Far": f"room={('Hall', 'Vault')[twin]}, dc=90, reward=Brick",
            "find Near": f"room=Hall, dc=-9, secret=yes, reward={('Rope', '7 coins')[twin]}, text={twin}",
            "find Egg": f"room=Lair, dc={(1, 80)[twin]}, reward=Pistol",
            "trap Pit": f"room=Cellar, dc={(40, 60)[twin]}, damage=1, count={twin + 20}",
        },
    )
    await server.slash(server.mod, "room open", room="Hall, Cellar, Vault, Lair")
    await server.slash(server.mod, "room put", character="Ana, Ben", room="Hall")
    await server.slash(server.ben, "freakfest observe", dice=[10])
    await server.slash(server.ben, "room solve", answer=("rook", "jay")[twin])
    await server.slash(server.ben, "room go", to="Lair")
    await server.slash(server.ben, "freakfest observe", dice=[10], channel=lair)


async def a_hidden_npc(server, twin):
    await server.dnd_sheet(server.mod, "Ghoul", strength=(18, 8)[twin], hp=(40, 90)[twin], npc=True)
    figures = f"health={(300, 400)[twin]}, strength=3, dexterity=2, intelligence={(1, 7)[twin]}"
    await server.slash(server.mod, "mod catalog", kind="npc", name="Ghoul", figures=figures)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    await server.slash(server.mod, "mod add", npc="Ghoul", hidden=True, auto=False)
    await server.slash(server.mod, "match begin", dice=[19, 2])
    await server.slash(server.mod, "mod damage", targets="Ghoul", amount="5")
    assert await server.waiting() == ("Ana", "action")


async def words_of(message):
    """All that a message shows, but for Discord's ids and the time of day."""
    words = [text_of(message), *(it.label for it in buttons(message))]
    words += [f"{it.label} {it.description}" for select in selects(message) for it in select.options]
    for file in message.attachments:
        data = await file.read()
        if file.filename.endswith(".xlsx"):
            with zipfile.ZipFile(io.BytesIO(data)) as book:
                data = b"".join(book.read(name) for name in book.namelist() if name.startswith("xl/"))
        words.append(data.decode(errors="replace"))
    return re.sub(r"\d{10,}(\.\d+)?|\d\d:\d\d(:\d\d)?(\.\d+)?", "#", "\n".join(words))


async def all_that_ana_learns(server):
    """Return each thing that Ana tries, with what it shows her."""
    learnt, pressed, read = [], set(), {}

    async def note(tried, messages):
        for message in [*messages, *server.latest(2)]:
            if (text := text_of(message)) != read.get(message.id):
                read[message.id] = text
                learnt.append((tried, await words_of(message)))
                await press_all(message)

    async def press_all(message):
        for button in buttons(message):
            kind = re.sub(r"\d+", "", button.custom_id), button.label
            is_a_move = button.custom_id.startswith(("dw:answer", "dw:confirm", "dw:odds"))
            if kind not in pressed and not is_a_move and button.custom_id in still_on(message):
                pressed.add(kind)
                await note(button.label, shown(await server.ana.click(message, custom_id=button.custom_id)))

    async def walk_home(*path):
        """A panel takes the home's place, so each of its buttons gets a home of its own."""
        message = shown(await server.slash(server.ana, "play"))[-1]
        for label in path:
            if not (answer := shown(await server.ana.click(message, label=label))):
                return
            message = answer[-1]
        learnt.append((f"/play {path}", await words_of(message)))
        for label in (
            (it.label for it in buttons(message)) if set(path) <= {"More…"} and len(path) < 2 else ()
        ):
            await walk_home(*path, label)
        for select in selects(message)[:1]:
            for option in select.options[:3]:
                picked = await server.ana.select(message, [option.value], custom_id=select.custom_id)
                learnt.append((f"/play {path} {option.value}", await words_of(shown(picked)[-1])))
                if select.custom_id not in still_on(message):
                    break

    def still_on(message):
        return str(getattr(server.env.backend.messages[server.channel.id].get(message.id), "components", ""))

    await note("reading the channel", server.public())
    await walk_home()
    tree = commands(server.env.bot.tree)
    for name in sorted(tree.keys() - STATELESS, key=lambda name: (not name.startswith(_LOOKS), name)):
        for option in (it.display_name for it in tree[name].parameters if it.autocomplete):
            learnt.append(
                (f"{name} {option}", await server.ana.autocomplete(server.channel, name, option, ""))
            )
    for name in sorted(tree.keys() - STATELESS, key=lambda name: (not name.startswith(_LOOKS), name)):
        uses = list(each_use(tree[name], GUESSES, [server.ben, server.mod]))
        for options in uses:
            if not {name, *(f"{name} {it}" for it in options)} & BY_DESIGN.keys():
                answer = shown(await server.slash(server.ana, name, **options))
                await note(f"/{name} {[*options]}", answer)
                if answer and "Only a moderator" in text_of(answer[0]) and options is uses[0]:
                    break
    await server.slash(server.mod, "event end", reward="5 coins")
    await note("the event's end", server.public())
    return learnt


async def play(secrets, twin, folder):
    url, die = migrated(f"sqlite+aiosqlite:///{folder / f'{twin}.db'}"), seeded_die(1)
    async with simcord.run(create_bot(url, die=die, commands_per_minute=0), settle_timeout=30) as env:
        server = Server(env, url, die)
        for player in (server.ana, server.ben):
            await server.dnd_sheet(player)
            await server.freak_sheet(player)
        await server.slash(server.mod, "mod give", character="all", item="Rope, Bandage, 20 coins")
        await server.slash(server.mod, "event start", name="Carnival")
        for secret in secrets:
            await secret(server, twin)
        assert not env.bot.outcomes["refused"]
        die._random.seed(2)
        try:
            return await all_that_ana_learns(server)
        finally:
            await env.bot.close()


@pytest.mark.parametrize(
    "secrets",
    [
        (a_blind_result, a_secret_entry, a_chapter, play_in_a_private_channel),
        (
            rulings_on_everyone,
            a_hidden_npc,
        ),
    ],
)
async def test_a_player_cannot_tell_twin_servers_apart(secrets, tmp_path, caplog):
    one, other = [await play(secrets, twin, tmp_path) for twin in (0, 1)]
    assert len(one) > 200 and {"Catch up", "/event story ['format']"} <= {tried for tried, _ in one}
    for first, second in zip(one, other, strict=True):
        assert first == second
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
