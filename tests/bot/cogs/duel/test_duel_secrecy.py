"""Two duels that differ only in Di's hidden declaration, played on two bots with the same dice."""

from functools import partial

import pytest
import simcord
from discord import Permissions, app_commands

from bot.client import create_bot
from tests.bot.cogs.duel.duels import open_duel
from tests.support.dice import seeded_die
from tests.support.server import Server, said, shown

pytestmark = pytest.mark.usefixtures("without_threads")

ARSENAL = "action surge, rage, slots 4/3, heightened spell, wild shape, lay on hands"
FURY = {"maneuver": "all-out attack", "targets": "Ana", "using": "action surge, rage, spell 2 heightened"}
GUILE = {"maneuver": "evaluate", "offense": 1, "targets": "Ben 1", "using": "wild shape", "stance": "none"}
LOOKS = [
    ("match status", {}),
    ("match log", {}),
    ("match list", {}),
    *(("match export", {"format": kind}) for kind in ("markdown", "json", "csv")),
    ("character show", {"name": "Di"}),
    ("duel declare", {"maneuver": "attack", "offense": 99, "targets": "Di"}),
    ("match answer", {"choice": "feint Di 99"}),
    ("match plan", {"choice": "attack targets: Di 99"}),
    ("mod undo", {"reason": "A peek"}),
    ("mod answer", {"choice": "attack offense: 99"}),
    ("mod simulate", {}),
]


async def hide(server, secret, ana=1):
    """Di hides with 10 + 3 from Ana, Mod and Ben, who have yet to declare. Mod ties; Ana rolls as told."""
    di = server.member("Di")
    await open_duel(server, {server.ana: "", server.mod: "", server.ben: "", di: ARSENAL})
    await server.slash(di, "duel declare", hide=True, dice=[10, ana, 10, 9], **secret)
    return di


async def look_everywhere(server, actor):
    """Use all that only reads or is refused, and give the files that came of it."""
    files = []
    for command, options in LOOKS:
        answer = await server.slash(actor, command, **options)
        files += [await file.read() for message in shown(answer) for file in message.attachments]
    for label in server.buttons:
        if label != "Write":
            await server.click(actor, label)
    return files


async def complete_everything(server, actor):
    for command in server.env.bot.tree.walk_commands():
        for option in command.parameters if isinstance(command, app_commands.Command) else ():
            if option.autocomplete:
                await server.suggestions(actor, command.qualified_name, option.display_name)


async def until_the_reveal(folder, secret):
    """All that the bot sends to Discord, in any channel and to anyone, and the files that it hands out."""
    url, die = f"sqlite+aiosqlite:///{folder / secret['maneuver']}.db", seeded_die(1)
    async with simcord.run(create_bot(url, die=die, commands_per_minute=0)) as env:
        env.settle_timeout = 9
        server = Server(env, url, die)
        await env.settle()
        await server.slash(server.mod, "setup", log_channel=server.guild.create_text_channel("staff"))
        await hide(server, secret)
        files = await look_everywhere(server, server.member("Onlooker"))
        files += await look_everywhere(server, server.ben)
        await server.slash(server.ben, "duel declare", maneuver="attack", targets="Di")
        rule = partial(server.slash, server.mod, seat="Di")
        await rule("mod adjust", field="dueling", by=2, reason="A test")
        await rule("mod condition", condition="grappled", source="Ana")
        await rule("mod call", ruling="reaction attack", detail="Ana")
        await server.slash(server.mod, "mod skip")
        files += await look_everywhere(server, server.mod)
        await complete_everything(server, server.mod)
        await server.slash(server.mod, "match plan", choice="feint Di")
        assert await server.waiting() == ("Ana", "maneuver")
        sent = [(request.method, request.path, request.json) for request in env.http_requests]
        await server.slash(server.ana, "duel declare", maneuver="all-out defense")
        revealed = said(await server.slash(server.ben, "match log"))
        await env.bot.close()
    assert f"Di reveals {secret['maneuver'].title()}" in revealed
    return sent, files


async def test_nothing_that_the_bot_sends_depends_on_a_hidden_declaration(tmp_path, caplog):
    sent, files = await until_the_reveal(tmp_path, FURY)
    other_sent, other_files = await until_the_reveal(tmp_path, GUILE)
    assert len(files) == 9
    assert files == other_files
    for one, other in zip(sent, other_sent, strict=True):
        assert one == other
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_my_view_shows_it_only_to_those_who_saw_through(server):
    di = await hide(server, FURY, ana=11)
    referee = server.member(
        "Referee", server.guild.create_role("Referees", permissions=Permissions(manage_guild=True))
    )
    viewers = [server.ana, server.mod, server.ben, di, server.member("Onlooker"), referee]
    views = {viewer.name: said(await server.click(viewer, "My view")) for viewer in viewers}
    assert [name for name, view in views.items() if "All-Out Attack" in view] == ["Ana", "Di", "Referee"]
    assert [name for name, view in views.items() if "Offence on" in view] == ["Ana", "Di", "Referee"]
    assert "Hidden maneuver" in views["Mod"]


@pytest.mark.parametrize(("roll", "told"), [(11, True), (10, False)])
async def test_the_panel_tells_a_duelist_what_they_saw_through(server, roll, told):
    await open_duel(server, {server.ana: "", server.ben: ""})
    await server.slash(server.ben, "duel declare", maneuver="feint", hide=True, dice=[10, roll])
    panel = said(await server.click(server.ana, "Choose maneuver"))
    assert ("You see through Ben: Feint on Ana" in panel) is told
