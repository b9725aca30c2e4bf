from pathlib import Path

import pytest

from bot.settings import Settings

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(("file", "spelling"), [("docs/hosting.md", "| `{}` |"), (".env.example", "{}=")])
def test_every_setting_is_listed(file, spelling):
    text = (ROOT / file).read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if spelling.format(name.upper()) not in text] == []
