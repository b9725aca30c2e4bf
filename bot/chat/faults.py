"""Why a channel would not take a message, in words that say how to mend it."""

import discord

_MEND = "The match is safe and its clock is stopped"
_BY_CODE = {
    10003: f"The channel no longer exists. {_MEND}: a moderator can bring it to another with /mod move.",
    160005: f"The thread is locked. {_MEND}: unlock it and use /mod resume, or go elsewhere with /mod move.",
    50083: f"The thread is archived. {_MEND}: reopen it and use /mod resume.",
    50001: f"The bot cannot see the channel. {_MEND}: give it View Channel and use /mod resume.",
}
_FORBIDDEN = (
    f"The bot lacks a permission to post there. {_MEND}: "
    "give it Send Messages (in a thread, Send Messages in Threads) and use /mod resume."
)
UNREACHABLE = f"Discord is not taking the bot's messages. {_MEND}: /match status tries again."


def describe(fault: Exception) -> str:
    """Anything but UNREACHABLE needs a person, and trying again would only count against the bot."""
    if not isinstance(fault, discord.HTTPException) or fault.status >= 500 or fault.status == 429:
        return UNREACHABLE
    if fault.code in _BY_CODE:
        return _BY_CODE[fault.code]
    if fault.status == 403:
        return _FORBIDDEN
    return f"Discord refused the message (error {fault.code}). {_MEND}: /mod resume tries again."
