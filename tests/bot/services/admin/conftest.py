import asyncio
import io
import sys
from dataclasses import dataclass

import pytest

from bot.cli import main
from bot.settings import Settings


@dataclass
class Ran:
    out: str
    #: The one sentence that a failure ends with.
    refusal: str | None
    failed: bool


@pytest.fixture
def dicewarden(database_url, tmp_path, monkeypatch, capsys):
    """Runs the command line in the test's folder, on the test's database unless given another."""
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)

    def call():
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    async def run(*arguments, url=database_url, typing=""):
        monkeypatch.setenv("DATABASE_URL", url)
        monkeypatch.setattr(sys, "argv", ["dicewarden", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typing))
        code = await asyncio.to_thread(call)
        refusal = code if isinstance(code, str) else None
        assert "\n" not in (refusal or "")
        return Ran(capsys.readouterr().out, refusal, bool(code))

    return run
