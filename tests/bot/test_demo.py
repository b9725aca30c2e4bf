import asyncio
import os
import re
import sys
from urllib.parse import urlsplit

import aiohttp

DICEWARDEN = (sys.executable, "-c", "from bot.cli import main; main()")


async def start(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DISCORD_")}
    environment |= {"BROWSER": "true", "PYTHONUTF8": "1"}
    return await asyncio.create_subprocess_exec(
        *DICEWARDEN,
        *arguments,
        cwd=folder,
        env=environment,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )


async def test_the_scripted_demo_plays_every_game_to_its_end_and_leaves_nothing_behind(tmp_path):
    demo = await start(tmp_path, "demo", "--scripted")
    printed, errors = await demo.communicate()

    assert (demo.returncode, errors.decode()) == (0, "")
    games = dict(re.findall(r"═ ([\w ]+) ═+\n([^═]+)", printed.decode()))
    assert list(games) == ["Face Off", "Freak Fest", "Dueling", "Olympics", "Whiff", "Dice", "Tournament"]
    assert "wins Harvest Cup!" in games["Tournament"]
    assert all("is over" in games[game] for game in list(games)[:4])
    assert not list(tmp_path.iterdir())


async def test_with_no_token_it_says_how_to_get_one_and_serves_the_demo_on_loopback(tmp_path):
    demo = await start(tmp_path)
    try:
        printed = (await asyncio.wait_for(demo.stdout.readuntil(b"Ctrl+C"), 120)).decode()
        address = re.search(r"The demo is at (\S+)", printed)[1]
        assert "DISCORD_TOKEN" in printed and urlsplit(address).hostname == "127.0.0.1"
        async with aiohttp.ClientSession() as session, session.get(address) as page:
            assert page.status == 200
    finally:
        demo.terminate()
        await demo.communicate()
