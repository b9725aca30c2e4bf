"""How a moderator's act is announced and recorded."""

from typing import TYPE_CHECKING

from bot.referee import limits
from rules.entries import Entry, Tone
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.referee.transaction import Visit


def checked_reason(reason: str) -> str:
    if len(reason) > limits.REASON_LENGTH:
        raise Refusal(f"A reason can have {limits.REASON_LENGTH} characters at most.")
    return " ".join(reason.replace("\0", "").split())


def announcement(visit: "Visit", act: str, reason: str, own: bool) -> Entry:
    """`act` goes on from the moderator's name. `own` marks an act on their own character."""
    text = f"{visit.caller.name} (moderator{', on their own character' if own else ''}) {act}."
    return Entry(None, f"{text} Reason: {reason}" if reason else text, Tone.RULING)


async def record(visit: "Visit", act: str, reason: str, own: bool) -> Entry:
    """Audit an act outside any match, and give the line that announces it."""
    visit.require_moderator()
    reason = checked_reason(reason)
    entry = announcement(visit, act, reason, own)
    await visit.audit(act, reason, own=own)
    return entry
