"""A preview's choices. They change the story only once they are confirmed, and that can be undone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bot.referee.journal import Undoing
from bot.referee.redaction import Renamer
from bot.referee.transaction import Transaction
from bot.services.events import editing
from bot.store import changes, events, tables
from bot.store.changes import Change
from bot.store.events import Draft, Event, Opening, Release
from rules import codec
from rules.names import counted
from rules.refusal import Refusal

#: Their kind of change in the journal.
CHOICES = "story"
#: Of one event. A preview that is dismissed leaves its draft behind.
_MOST_DRAFTS = 20


@dataclass(slots=True)
class _Choices:
    opening: Opening | None
    left_out: list[str]
    releases: list[Release]


def find(tx: Transaction, event: Event, draft_id: int) -> Draft:
    """Return a preview's draft. One in which nothing has been chosen has the id 0, and gets a new draft."""
    if not draft_id:
        return Draft(tx.caller.interaction_id or 1, tx.caller.user_id)
    for draft in event.drafts:
        if draft.id == draft_id:
            return draft
    raise Refusal("That preview is out of date. /event story has Opening and scenes, for a new one.")


async def keep(tx: Transaction, event: Event, draft: Draft) -> None:
    event.drafts = [*(it for it in event.drafts if it.id != draft.id), draft][-_MOST_DRAFTS:]
    await events.save(tx.connection, event)


async def drop(tx: Transaction, event: Event, draft_id: int) -> None:
    event.drafts = [it for it in event.drafts if it.id != draft_id]
    await events.save(tx.connection, event)


def applied(tx: Transaction, event: Event, draft: Draft) -> Event:
    """Return the event as it would be if the draft were confirmed in the caller's channel."""
    caller, sight, opening = tx.caller, tx.channel_sight, event.opening
    if draft.opening is not None:
        written = Opening(draft.opening, caller.user_id, caller.channel_id, caller.audience)
        opening = written if draft.opening else None
    releases = [
        replace(it, keys=[key for key in it.keys if key not in draft.released])
        if sight.sees(it.channel_id, it.audience)
        else it
        for it in event.releases
    ]
    releases.append(Release(caller.channel_id, caller.audience, sorted(_keys(draft.released, True))))
    left_out = {*event.left_out, *_keys(draft.told, False)} - _keys({**draft.told, **draft.released}, True)
    return replace(
        event, opening=opening, left_out=sorted(left_out), releases=[it for it in releases if it.keys]
    )


async def confirm(tx: Transaction, event: Event, draft: Draft) -> Event:
    """Make a draft the story's own, and record that."""
    after = applied(tx, event, draft)
    await drop(tx, after, draft.id)
    if _choices(after) != _choices(event):
        await tx.journal(Change(CHOICES, str(event.id), _choices(event), _choices(after)))
        count = len(_keys(draft.released, True))
        releasing = f", and releases {counted(count, 'part')} of private scenes" if count else ""
        await tx.audit(f"changes the opening or the scenes of “{event.name}”{releasing}")
    return after


async def put_back(tx: Transaction, undoing: Undoing, change: Change) -> tuple[Event, Event]:
    """Undo a confirmation. Return the event as it was, and as it is now."""
    event = await editing.by_id(tx, int(change.key))
    undoing.require_unchanged("The story", _choices(event), change)
    old = codec.load(_Choices, change.before or "")
    restored = replace(event, opening=old.opening, left_out=old.left_out, releases=old.releases)
    await events.save(tx.connection, restored)
    return event, restored


async def forget_confirmations(tx: Transaction, user_id: int, renamer: Renamer) -> None:
    """Drop the undos that would bring back a user's id or names."""
    for change in await changes.find(tx.connection, tx.guild_id, tables.changes.c.kind == CHOICES):
        both = [codec.load(_Choices, it or "") for it in (change.before, change.after)]
        words = " ".join(it.opening.text for it in both if it.opening)
        if str(user_id) in f"{change.before}{change.after}" or renamer.text(words) != words:
            await changes.remove(tx.connection, change.reversal_id)


def _choices(event: Event) -> str:
    return codec.dump(_Choices(event.opening, event.left_out, event.releases))


def _keys(chosen: Mapping[str, bool], value: bool) -> set[str]:
    return {key for key, it in chosen.items() if it is value}
