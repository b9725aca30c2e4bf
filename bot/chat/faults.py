"""What can go wrong outside the bot, and words that say how to mend a channel."""

import aiohttp
import discord
from sqlalchemy.exc import DBAPIError

from bot.store.database import DATABASE_FAULTS

#: Ways in which a call fails that are no fault of ours.
DISCORD_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
_MEND = "The match is safe and its clock is stopped"
DELETED = f"The channel no longer exists. {_MEND}: a moderator can bring it to another with /mod move."
UNREACHABLE = f"Discord is not taking the bot's messages. {_MEND}: /match status tries again."
PRIVATE_THREAD = f"The bot is not in this private thread. {_MEND}: @mention the bot there, which adds it."
LOCKED = f"The thread is locked. {_MEND}: unlock it and use /mod resume, or go elsewhere with /mod move."
_NO_ACCESS = 50001
_BY_CODE = {
    10003: DELETED,
    160005: LOCKED,
    50083: f"The thread is archived. {_MEND}: reopen it and use /mod resume.",
    _NO_ACCESS: f"The bot cannot see the channel. {_MEND}: give it View Channel and use /mod resume.",
}
_FORBIDDEN = (
    f"The bot lacks a permission to post there. {_MEND}: "
    "give it Send Messages (in a thread, Send Messages in Threads) and use /mod resume."
)
_BROKEN = f"Something went wrong inside the bot, and its host has the details. {_MEND}: try /mod resume."
#: Seconds between tries while Discord or the database is down. After the last, it takes a person.
RETRIES = (2, 10, 30, 120, 600, 1800, 3600)


def describe(fault: Exception, *, outside_thread: bool = False) -> str:
    """Anything but UNREACHABLE needs a person, and trying again would only count against the bot.

    `outside_thread` says that the channel is a private thread which the bot has not been added to.
    """
    if not isinstance(fault, DISCORD_FAULTS):
        return _BROKEN
    if not isinstance(fault, discord.HTTPException) or fault.status >= 500 or fault.status == 429:
        return UNREACHABLE
    if fault.code == _NO_ACCESS and outside_thread:
        return PRIVATE_THREAD
    if fault.code in _BY_CODE:
        return _BY_CODE[fault.code]
    if fault.status == 403:
        return _FORBIDDEN
    return f"Discord refused the message (error {fault.code}). {_MEND}: /mod resume tries again."


def will_pass(fault: Exception) -> bool:
    """Return whether trying again later may help, as when Discord or the database is down."""
    return isinstance(fault, DATABASE_FAULTS) or describe(fault) == UNREACHABLE


def lies_in_message(fault: Exception) -> bool:
    """Whether the channel might take another message, as when Discord's filter blocks a link in a post."""
    if isinstance(fault, discord.HTTPException):
        return fault.status == 400 and fault.code not in _BY_CODE
    return not isinstance(fault, DISCORD_FAULTS)


def in_brief(fault: BaseException) -> str:
    """One line for the host, without the statement that a database failed on."""
    cause = fault.orig if isinstance(fault, DBAPIError) else fault
    return str(cause).partition("\n")[0].rstrip(".") or type(cause).__name__


def in_full(fault: BaseException) -> str:
    """Return all of Discord's reason on one line, but not the page that an outage comes with."""
    if isinstance(fault, discord.DiscordServerError):
        return f"status {fault.status}"
    return " ".join(str(fault).split()).rstrip(".") or type(fault).__name__
