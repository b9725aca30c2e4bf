"""How a moderator's act is announced and recorded."""

from typing import TYPE_CHECKING

from bot.referee import limits
from rules.entries import Entry, Tone
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.referee.transaction import Transaction


def checked_reason(reason: str) -> str:
    if len(reason) > limits.REASON_LENGTH:
        raise Refusal(f"A reason can have {limits.REASON_LENGTH} characters at most.")
    return " ".join(reason.replace("\0", "").split())


def sentence(reason: str) -> str:
    """Return a reason as a story tells it."""
    return reason[:1].upper() + reason[1:] + "." * reason[-1:].isalnum()


def announcement(tx: "Transaction", act: str, reason: str, own: bool) -> Entry:
    """`act` goes on from the moderator's name. `own` marks an act on their own character."""
    text = f"{tx.caller.name} (moderator{', on their own character' if own else ''}) {act}."
    return Entry(None, f"{text} Reason: {reason}" if reason else text, Tone.RULING)


async def record(tx: "Transaction", act: str, reason: str, own: bool) -> Entry:
    """Audit an act outside any match, and give the line that announces it."""
    tx.require_moderator()
    reason = checked_reason(reason)
    entry = announcement(tx, act, reason, own)
    await tx.audit(act, reason, own=own)
    return entry
