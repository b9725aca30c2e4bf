"""Recaps that have been posted, and taking back from them what the story no longer has."""

from collections.abc import Sequence

from sqlalchemy import select

from bot.chat.notices import amend
from bot.chat.rewording import Rewording
from bot.cogs.events import messages
from bot.referee.journal import Undoing, puts_back
from bot.referee.passages import PASSAGE
from bot.referee.transaction import Transaction
from bot.services.events import drafts
from bot.services.posts import MATCH, Ref
from bot.store import events, post_messages, tables
from bot.store.changes import Change
from bot.store.events import Event
from bot.store.post_messages import PostMessage
from bot.views.text import small

_GONE = small("The story has changed since. `/event story` gives it as it is now.")
_TAKEN_BACK = small("A moderator has taken this back. `/event recap` gives the recap as it is now.")


def source_of(event: Event, *, with_releases: bool) -> str:
    """Return what the messages of its recap and its files are on record under."""
    return f"recap:{event.id}{':released' if with_releases else ''}"


async def withdraw_post(tx: Transaction, ref: Ref, title: str) -> list[PostMessage]:
    """Take a post, and the title of its scene, out of the recaps that may have it. Return their messages."""
    found, phrases = [], [(messages.scene_line(title), messages.scene_line(""))] if title else []
    for event in await events.find(tx.connection, tx.guild_id):
        shown = await _messages(tx, *(source_of(event, with_releases=it) for it in (False, True)))
        if shown and await _holds(tx, event, ref):
            found += shown
    for it in found:
        await amend(tx, it.channel_id, [Rewording(it.message_id, phrases=phrases, for_files=_GONE)])
    return found


async def withdraw_releases(tx: Transaction, before: Event, after: Event) -> None:
    """If something is no longer released, take back the recaps that were posted while anything was."""
    old, new = ({key for it in event.releases for key in it.keys} for event in (before, after))
    for it in await _messages(tx, source_of(after, with_releases=True)) if old - new else ():
        await amend(tx, it.channel_id, [Rewording(it.message_id, instead=_TAKEN_BACK)])


@puts_back(drafts.CHOICES)
async def _put_back(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        await withdraw_releases(tx, *await drafts.put_back(tx, undoing, change))


async def _messages(tx: Transaction, *sources: str) -> list[PostMessage]:
    return await post_messages.find(tx.connection, tx.guild_id, tables.post_messages.c.source.in_(sources))


async def _holds(tx: Transaction, event: Event, ref: Ref) -> bool:
    if ref.kind == MATCH:
        its = tables.results.c
        ended = await tx.connection.scalar(select(its.id).where(its.match_id == ref.id))
        if ref.id in event.unfinished or ended is None:
            return ref.id in event.unfinished or event.end is None
        query = select(its.id).where(its.id == ended, event.covers(tables.results))
    elif ref.kind == PASSAGE:
        query = select(tables.passages.c.id).where(tables.passages.c.id == ref.id, event.holds_passages())
    else:
        query = select(tables.checks.c.id).where(tables.checks.c.id == ref.id, event.covers(tables.checks))
    return await tx.connection.scalar(query) is not None
