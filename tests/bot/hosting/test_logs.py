"""The host's log: what a line names, and what it can never hold."""

import contextvars
import logging
import sys

import pytest

from bot.chat.context import name_in_logs
from bot.hosting.logs import Lines


def line(message, *arguments, error=None):
    trace = None
    if error:
        try:
            raise error
        except Exception:
            trace = sys.exc_info()
    record = logging.LogRecord("bot.test", logging.ERROR, "", 0, message, arguments, trace)
    return Lines(["bot.token", None, "p@ss"]).format(record)


def test_a_line_names_the_server_the_interaction_and_the_match():
    def handle():
        name_in_logs(server=1, channel=None, interaction=2)
        name_in_logs(match=3)
        return line("Done")

    assert contextvars.Context().run(handle).endswith("ERROR bot.test [server=1 interaction=2 match=3] Done")


@pytest.mark.parametrize("breaker", ["\n", "\r", "\x0b", "\x85", "\u2028", "\x1b[2K"])
def test_users_text_cannot_forge_a_line(breaker):
    forgery = f"Ana{breaker}2026-01-01T00:00:00Z INFO bot [] forged"
    assert line("Named %s", forgery).isprintable()
    _, *trace = line("Failed", error=ValueError(forgery)).split("\n")
    assert trace
    assert all(row.startswith("  | ") and row.isprintable() for row in trace)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Authorization: Bot bot.token", "bot.token"),
        ("password p@ss was refused", "p@ss"),
        ("postgresql://ana:p%40ss@db/dice", "p%40ss"),
        ("POST https://host/api/v10/interactions/12/aW50ZXI_x-1/callback", "aW50ZXI"),
        ("url='https://host/api/v10/webhooks/12/aW50ZXI_x-1?wait=1'", "aW50ZXI"),
    ],
)
def test_secrets_are_hidden_in_messages_and_tracebacks(text, secret):
    logged = line("%s", text, error=OSError(text))
    assert secret not in logged
    assert logged.count("[secret]") == 2
