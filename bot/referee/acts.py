"""A moderator's acts outside any match."""

from bot.referee import limits
from bot.referee.server import Visit
from rules.entries import Entry, Tone
from rules.refusal import Refusal


async def record(visit: Visit, act: str, reason: str, own: bool) -> Entry:
    """Audit the act, and give the line that announces it. `act` goes on from the moderator's name."""
    visit.require_moderator()
    if len(reason) > limits.REASON_LENGTH:
        raise Refusal(f"A reason can have {limits.REASON_LENGTH} characters at most.")
    reason = " ".join(reason.replace("\0", "").split())
    await visit.audit(act, reason, own=own)
    text = f"{visit.caller.name} (moderator{', on their own character' if own else ''}) {act}."
    return Entry(None, f"{text} Reason: {reason}" if reason else text, Tone.RULING)
