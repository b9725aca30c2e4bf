"""Log lines that name what was being worked on, hold no secret, and cannot be forged."""

import logging
import re
import time
from collections.abc import Iterable

from bot.chat.context import log_context
from bot.chat.faults import DISCORD_FAULTS, in_brief

_HIDDEN = "[secret]"
#: What comes before a secret in an address: an interaction's token, or a password.
_IN_ADDRESS = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/?\s'\"]+|(://[^/\s:]*:)\S+(?=@)")


class Lines(logging.Formatter):
    """A record is one line that starts with its time. Only a traceback adds more, each behind a bar."""

    def __init__(self, secrets: Iterable[str | None]) -> None:
        super().__init__()
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        message, trace = record.getMessage(), ""
        if record.exc_info and (error := record.exc_info[1]):
            # discord.py gives a traceback with each try at reconnecting.
            if record.name == "discord.shard" and isinstance(error, DISCORD_FAULTS):
                message += f" ({in_brief(error)})"
            else:
                trace = self.formatException(record.exc_info)
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        about = " ".join(f"{name}={value}" for name, value in log_context.get().items() if value)
        first = f"{when} {record.levelname} {record.name} [{about}] {self._censor(message)}"
        return "\n  | ".join(map(_printable, [first, *self._censor(trace).splitlines()]))

    def _censor(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return _IN_ADDRESS.sub(lambda found: (found[1] or found[2]) + _HIDDEN, text)


def _printable(line: str) -> str:
    """The line with its breaks, terminal codes and changes of direction spelled out."""
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in line)


def start_logging(level: str, secrets: Iterable[str | None]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(secrets))
    # Below these levels the libraries print payloads and rows, with tokens and players' hidden moves in them.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    handler.setLevel(level)
    logging.getLogger("bot").setLevel(level)
    logging.getLogger("discord").setLevel(logging.INFO)
    # These warn of voice support and prefix commands, which the bot does not use.
    for name in ("discord.client", "discord.ext.commands.bot"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.captureWarnings(True)
