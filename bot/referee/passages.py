"""The one way in which something that is told outside a match or a check becomes part of the story."""

from collections.abc import Sequence

from bot.referee.journal import Undoing, puts_back
from bot.referee.transaction import Transaction
from bot.store import passages
from bot.store.changes import Change
from bot.store.passages import Passage
from rules import codec
from rules.entries import Entry, Tone

#: A passage's kind of change in the journal, and of source.
PASSAGE = "passage"


async def tell(
    tx: Transaction, entries: Sequence[Entry], *, scene: str = "", teller: str = "", in_story: bool = True
) -> str:
    """Keep entries for the story, with the audience of the caller's channel. An undo takes them out again.

    Prose with no seat is narration. A `scene` other than the channel's last begins one of that title.
    Give what this returns to `announce` as `shows`, so that the posts can be struck and the scene linked to.
    """
    caller, stored = tx.caller, codec.dump_list(Entry, entries)
    where = caller.guild_id, caller.channel_id, caller.audience
    passage = Passage(*where, caller.user_id, tx.now, caller.interaction_id or 0, stored, scene, teller)
    passage.in_story = in_story
    return await keep(tx, passage)


async def tell_if_posted(tx: Transaction, entries: Sequence[Entry]) -> str:
    """Like `tell`, for what belongs to the story only if it comes with a post."""
    is_posted = any(entry.tone is Tone.PROSE for entry in entries)
    return await tell(tx, entries) if is_posted else ""


async def keep(tx: Transaction, passage: Passage) -> str:
    await passages.add(tx.connection, passage)
    await tx.journal(Change(PASSAGE, str(passage.id), None, "told"))
    return f"{PASSAGE}:{passage.id}"


@puts_back(PASSAGE)
async def _take_out(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        await passages.change(tx.connection, int(change.key), in_story=False)
