"""Posts that have been shown, wherever they are stored: finding them by their message, and striking them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, select, update

from bot.referee import prose
from bot.referee.match import Match
from bot.referee.passages import PASSAGE
from bot.referee.prose import STRUCK
from bot.referee.transaction import Transaction
from bot.services.checks import queries as check_queries
from bot.services.checks.state import CHECK
from bot.store import matches, passages, post_messages, tables
from bot.store.post_messages import PostMessage
from rules import codec
from rules.entries import Entry, Tone

MATCH = "match"
#: How far back from a message that is not on record its post is looked for: seconds, and steps.
_EARLIER, _MOST_STEPS = 86_400, 100
#: Seconds by which Discord's clock may be behind the host's.
_SKEW = 5


@dataclass(frozen=True, slots=True)
class Ref:
    """Where a post is stored."""

    kind: str
    id: int
    step: int = 0
    index: int = 0

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}:{self.step}:{self.index}"

    @classmethod
    def read(cls, key: str) -> "Ref":
        kind, *numbers = key.split(":")
        return cls(kind, *map(int, numbers))

    @property
    def source(self) -> str:
        return f"{self.kind}:{self.id}"


@dataclass(slots=True)
class Post:
    ref: Ref
    entry: Entry

    @property
    def name(self) -> str:
        return self.entry.seat or "a moderator"

    @property
    def words(self) -> str:
        return self.entry.struck or self.entry.text


async def of_news(tx: Transaction, message_id: int) -> tuple[list[Post], list[int]] | None:
    """Return the posts of the news that one of the bot's messages is a page of, and all its pages' ids."""
    each = tables.post_messages.c
    for it in await post_messages.find(tx.connection, tx.guild_id, each.message_id == message_id):
        same = each.source == it.source, each.first_step == it.first_step
        pages = [page.message_id for page in await post_messages.find(tx.connection, tx.guild_id, *same)]
        refs = (replace(Ref.read(it.source), step=step) for step in range(it.first_step, it.last_step + 1))
        return [post for ref in refs for post in await _posts(tx, ref)], pages
    return None


async def shortly_before(tx: Transaction, at: float) -> list[list[Post]]:
    """Return the posts of each step and check that a message of that time may tell, the likeliest first."""
    steps, checks, span = tables.steps.c, tables.checks.c, (at - _EARLIER, at + _SKEW)
    here = checks.channel_id == tx.caller.channel_id
    made = await check_queries.find(tx, here, checks.at.between(*span))
    found = [(it.at, Ref(CHECK, it.id)) for it in made if it.post]
    found += await _steps(tx, span[0], steps.at.between(*span))
    return [await _posts(tx, ref) for _, ref in sorted(found, key=lambda it: -it[0])]


async def taken_from(tx: Transaction, message_id: int, at: float) -> list[Post]:
    """Return the copies of someone's own message: in the story, and as the post of a move."""
    taken = await passages.find(tx.connection, tx.guild_id, tables.passages.c.sequence == message_id)
    linking = await _steps(tx, at - _SKEW, tables.steps.c.entries.contains(str(message_id)))
    refs = [*(Ref(PASSAGE, it.id) for it in taken if it.in_story), *(ref for _, ref in linking)]
    posts = [post for ref in refs for post in await _posts(tx, ref)]
    return [post for post in posts if post.entry.link.endswith(f"/{message_id}")]


async def note_message(tx: Transaction, message_id: int, ref: Ref) -> None:
    """Put on record a message that was not."""
    row = PostMessage(message_id, tx.guild_id, tx.caller.channel_id, ref.source, ref.step, ref.step)
    await post_messages.add(tx.connection, [row])


async def by_ref(tx: Transaction, ref: Ref) -> Post | None:
    return next((post for post in await _posts(tx, ref) if post.ref == ref), None)


async def author_of(tx: Transaction, post: Post) -> int | None:
    ref = post.ref
    if ref.kind == MATCH:
        steps = [await matches.step(tx.connection, ref.id, max(1, ref.step - back)) for back in (1, 0)]
        before, after = (codec.load(Match, step.snapshot) for step in steps)
        return prose.author_of(post.entry, before, after, steps[1].user_id)
    table = tables.checks if ref.kind == CHECK else tables.passages
    author: int | None = await tx.connection.scalar(select(table.c.user_id).where(table.c.id == ref.id))
    return author


async def title_of(tx: Transaction, post: Post) -> str:
    """Return the title that a note gave its scene."""
    if post.ref.kind != PASSAGE or post.entry.seat or len(await _entries(tx, post.ref)) != 1:
        return ""
    each = tables.passages.c
    return await tx.connection.scalar(select(each.scene).where(each.id == post.ref.id)) or ""


async def has_dice(tx: Transaction, post: Post) -> bool:
    if post.ref.kind == CHECK:
        check = await check_queries.by_id(tx, post.ref.id)
        return bool(check and any(part.roll for part in check.everyone))
    return any(it.roll or it.pool or it.tone is Tone.ROLL for it in await _entries(tx, post.ref))


async def strike(tx: Transaction, post: Post) -> list[int]:
    """Put a post's words where only moderators read them. Return the memos that had a copy."""
    await _store(tx, post.ref, STRUCK, post.words)
    memos = tables.memos.c
    # An answer to a question quotes it.
    copies = update(tables.memos).where(memos.guild_id == tx.guild_id, memos.post == post.words)
    return list(await tx.connection.scalars(copies.values(post=STRUCK).returning(memos.id)))


async def put_back(tx: Transaction, post: Post, memo_ids: Sequence[int]) -> None:
    await _store(tx, post.ref, post.words, "")
    await tx.connection.execute(
        update(tables.memos).where(tables.memos.c.id.in_(memo_ids)).values(post=post.words)
    )


async def _store(tx: Transaction, ref: Ref, text: str, struck: str) -> None:
    if ref.kind == CHECK and (check := await check_queries.by_id(tx, ref.id)):
        check.post, check.struck = text, struck
        await check_queries.save_change(tx.by(replace(tx.caller, interaction_id=None)), check)
        return
    entries = await _entries(tx, ref)
    entries[ref.index].text, entries[ref.index].struck = text, struck
    if ref.kind == MATCH:
        await matches.reword(tx.connection, ref.id, ref.step, codec.dump_list(Entry, entries))
    else:
        await passages.change(tx.connection, ref.id, entries=codec.dump_list(Entry, entries))


async def _posts(tx: Transaction, ref: Ref) -> list[Post]:
    entries = enumerate(await _entries(tx, ref))
    return [
        Post(replace(ref, index=n), it) for n, it in entries if it.tone is Tone.PROSE and it.audience is None
    ]


async def _entries(tx: Transaction, ref: Ref) -> list[Entry]:
    if ref.kind == CHECK:
        check = await check_queries.by_id(tx, ref.id)
        if not (check and check.post):
            return []
        return [Entry(check.author or None, check.post, Tone.PROSE, struck=check.struck)]
    stored: list[str] = []
    if ref.kind == PASSAGE:
        stored = [
            it.entries
            for it in await passages.find(tx.connection, tx.guild_id, tables.passages.c.id == ref.id)
        ]
    elif ref.kind == MATCH and await matches.by_id(tx.connection, tx.guild_id, ref.id):
        stored = [it.entries for it in await matches.log(tx.connection, ref.id, ref.step, ref.step)]
    return [entry for text in stored for entry in codec.load_list(Entry, text)]


async def _steps(tx: Transaction, since: float, wanted: ColumnElement[bool]) -> list[tuple[float, Ref]]:
    """Return the latest steps that fit, of the matches that have been played since a time."""
    steps, its = tables.steps.c, tables.matches.c
    query = select(steps.at, steps.match_id, steps.number).join_from(tables.matches, tables.steps)
    query = query.where(its.guild_id == tx.guild_id, its.updated_at >= since, wanted)
    rows = await tx.connection.execute(
        query.order_by(steps.at.desc(), steps.number.desc()).limit(_MOST_STEPS)
    )
    return [(at, Ref(MATCH, match_id, number)) for at, match_id, number in rows]
