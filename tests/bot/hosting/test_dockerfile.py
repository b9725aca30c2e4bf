"""The image's two commands agree on where /health is. The image itself is not built."""

import json
import os
import re
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest

DOCKERFILE = (Path(__file__).parents[3] / "Dockerfile").read_text()


@pytest.mark.skipif(os.name != "posix", reason="needs sh")
@pytest.mark.parametrize(
    ("host", "port", "asked"),
    [("", "", ("127.0.0.1", 8080)), ("0.0.0.0", "9000", ("127.0.0.1", 9000)), ("::", "", ("::1", 8080))],
)
def test_the_health_check_asks_where_the_bot_listens(host, port, asked, monkeypatch):
    check, serve = map(json.loads, re.findall(r"CMD (\[.*)", DOCKERFILE))
    monkeypatch.setenv("HEALTH_HOST", host)
    monkeypatch.setenv("HEALTH_PORT", port)
    with patch("http.client.HTTPConnection") as connect, pytest.raises(SystemExit) as ended:
        connect.return_value.getresponse.return_value.status = 200
        exec(check[-1])
    assert (connect.call_args.args, ended.value.code) == (asked, False)

    shown = [part.replace("dicewarden serve", "printenv HEALTH_PORT") for part in serve]
    assert int(subprocess.check_output(shown)) == asked[1]
