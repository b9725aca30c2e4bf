"""The demo in a browser, served on loopback."""

import asyncio
import webbrowser

from bot.demo.stage import greet, staged


async def serve_demo(port: int | None, open_browser: bool) -> None:
    async with staged() as stage:
        await greet(stage)
        viewers = [stage.ana, stage.ben, stage.moderator]
        async with stage.env.preview(stage.channel, viewers=viewers, layout="channel", port=port) as preview:
            print(f"The demo is at {preview.url}\nNothing in it is kept. Ctrl+C ends it.", flush=True)
            if open_browser:
                # Not awaited, as a text-mode browser would not return.
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, preview.url)
            await preview.wait_closed()
