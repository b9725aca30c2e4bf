"""Strike this post: taking a post's words out of its message and the record, and putting them back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import discord
from discord import ui

from bot.chat.faults import DISCORD_FAULTS
from bot.chat.notices import amend
from bot.chat.request import Request
from bot.chat.rewording import Rewording, blocks_of, read_back
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, route
from bot.cogs.events import posted
from bot.referee.journal import Undoing, puts_back
from bot.referee.prose import STRUCK, seal
from bot.referee.transaction import Transaction
from bot.services import posts
from bot.services.posts import MATCH, Post, Ref
from bot.store import changes, post_messages, tables
from bot.store.changes import Change, Reversal
from bot.views.cards import Card, cards, route_id
from bot.views.entries import story
from bot.views.prose import quoted
from bot.views.quotations import quotations
from bot.views.text import address, bold, clip, escape, small
from rules import codec
from rules.entries import Entry, Tone
from rules.refusal import Refusal

_KIND = "strike"
#: The most pages to each side of one of its own that a post can reach.
_REACH = 4
_NONE = "That message shows no post that the bot has stored."
_NO_TITLE = bold("A title was struck here.")
_NOT_YOURS = "Only its author or a moderator can strike a post."


@dataclass(slots=True)
class _Place:
    """The quotation of a message that shows some of a post's lines."""

    message_id: int
    quotation: int
    first: int
    count: int


@dataclass(slots=True)
class _Strike:
    """What the journal keeps of one."""

    channel_id: int
    seal: int
    places: list[_Place]
    memo_ids: list[int] = field(default_factory=list)


@dataclass(slots=True)
class _News:
    """The posts that a message is one page of, and where it shows those that it does."""

    posts: list[Post]
    pages: list[int]
    shown: dict[Ref, _Place | None]


class Striking(Cog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.add_message_command("Strike this post", _strike_from)

    @route("strike")
    async def pick(self, request: Request, message_id: int, _first: int) -> None:
        sent: Any = request.interaction.data
        try:
            message = await read_back(self.bot, request.caller.channel_id, message_id)
        except discord.NotFound:
            raise Refusal("That message has been deleted.") from None
        await _strike_from(request, message, sent["values"][0])


async def _strike_from(request: Request, message: discord.Message, chosen: str = "") -> None:
    assert request.bot.user is not None
    is_the_bots = message.author.id == request.bot.user.id
    async with request.read() as tx:
        news = await (_news if is_the_bots else _copies)(tx, message)
        shown = [post for post in news.posts if post.ref in news.shown and chosen in ("", str(post.ref))]
        own = [it for it in shown if tx.is_moderator or await posts.author_of(tx, it) == request.user_id]
    if not own:
        raise Refusal(_NOT_YOURS if shown else _NONE)
    if len(own) > 1 and is_the_bots:
        await request.private(_choice(own, message.id))
        return
    if standing := [post for post in own if not post.entry.struck]:
        places = {post.ref: await _places(request, news, post, message.id) for post in standing}
        pages = await _strike(request, standing, places, message.id if is_the_bots and not news.pages else 0)
    else:
        pages = await _struck_already(request, own[0])
    if chosen and await request.update(pages[0]):
        pages = pages[1:]
    await request.private(pages) if pages else None


async def _news(tx: Transaction, message: discord.Message) -> _News:
    blocks = blocks_of(message)
    if known := await posts.of_news(tx, message.id):
        return _News(*known, _shown(known[0], message.id, blocks, by_name=True))
    # An earlier release posted it.
    for some in await posts.shortly_before(tx, message.created_at.timestamp()):
        if shown := _shown(some, message.id, blocks):
            return _News(some, [], shown)
    return _News([], [], {})


async def _copies(tx: Transaction, message: discord.Message) -> _News:
    found = await posts.taken_from(tx, message.id, message.created_at.timestamp())
    return _News(found, [], {post.ref: None for post in found})


def _shown(
    some: Sequence[Post], message_id: int, blocks: list[str], *, by_name: bool = False
) -> dict[Ref, _Place | None]:
    """Return where a message shows each post. One that is only linked to has no place.

    `by_name` takes the author's name for enough where the words differ, as they do once a name is forgotten.
    """
    found: dict[Ref, _Place | None] = {
        post.ref: None for post in some if post.entry.link and any(post.entry.link in it for it in blocks)
    }
    left = dict(enumerate(quotations(blocks)))
    for is_loose in (False, True)[: 1 + by_name]:
        for post in (post for post in some if post.ref not in found and not post.entry.link):
            heading, *lines = (line.rstrip() for line in story([post.entry])[:-1])
            for number, it in left.items():
                count = len(it.lines)
                starts = [0] if it.heading == heading else [] if it.heading else range(len(lines))
                first = next((start for start in starts if lines[start : start + count] == it.lines), None)
                if first is not None or (is_loose and it.heading == heading):
                    found[post.ref] = _Place(message_id, number, first or 0, count)
                    del left[number]
                    break
    return found


async def _places(request: Request, news: _News, post: Post, message_id: int) -> list[_Place]:
    """Return all that shows a post. A long one goes on over several messages."""
    places = list(filter(None, [news.shown[post.ref]]))
    here = news.pages.index(message_id) if news.pages else 0
    for page in sorted(
        news.pages[max(0, here - _REACH) : here + _REACH + 1], key=lambda it: abs(it - message_id)
    ):
        if page != message_id and places and not _is_whole(post, places):
            with suppress(*DISCORD_FAULTS):
                blocks = blocks_of(await read_back(request.bot, request.caller.channel_id, page))
                places += filter(None, [_shown(news.posts, page, blocks).get(post.ref)])
    return places


def _is_whole(post: Post, places: Sequence[_Place]) -> bool:
    return sum(place.count for place in places) >= len(quoted(post.words))


async def _strike(
    request: Request, some: Sequence[Post], places: dict[Ref, list[_Place]], unrecorded: int
) -> list[Card]:
    reversal = Reversal(f"the striking of a post by {some[0].name}")
    recaps, has_dice = [], False
    async with request.transaction(reversal) as tx:
        for post in some:
            if await posts.by_ref(tx, post.ref) != post:
                raise Refusal("That post has just been struck.")
            author = await posts.author_of(tx, post)
            reversal.ruling |= author != request.user_id
            done = _Strike(tx.caller.channel_id, seal(post.words), places[post.ref])
            await _reword(tx, post, done, [quoted(STRUCK)] * len(done.places))
            title, has_dice = await posts.title_of(tx, post), has_dice or await posts.has_dice(tx, post)
            await _retitle(tx, post, bold(title), _NO_TITLE) if title else None
            recaps += await posted.withdraw_post(tx, post.ref, title)
            done.memo_ids = await posts.strike(tx, post)
            await tx.journal(Change(_KIND, str(post.ref), codec.dump(done), "struck"))
            await tx.audit(f"strikes {f'a post by {post.name}' if reversal.ruling else 'their own post'}")
            # In a row of its author's, so that the words go if they are forgotten.
            words = [Entry(post.entry.seat, post.words, Tone.PROSE)]
            await tx.by(replace(tx.caller, user_id=author)).audit("wrote what is struck", entries=words)
        recaps = [it for it in recaps if tx.is_moderator or it.channel_id == tx.caller.channel_id]
        if unrecorded:
            await posts.note_message(tx, unrecorded, some[0].ref)
    await request.deliver()
    post, lines = some[0], [escape(f"The post by {some[0].name} is struck.{' Its dice stand.' * has_dice}")]
    if recaps:
        where = address(recaps[-1].guild_id, recaps[-1].channel_id, recaps[-1].message_id)
        lines.append(f"The story’s file is taken from [its recap]({where}). `/event story` gives a new one.")
    if post.entry.link:
        lines.append(
            "The message that it was taken from is not the bot’s, and stays until someone deletes it."
        )
    elif not _is_whole(post, places[post.ref]):
        lines.append("Some of it is in a message that the bot could not find. A moderator can delete that.")
    return with_undo(cards([*lines, small("Moderators can still read it.")]), reversal)


async def _struck_already(request: Request, post: Post) -> list[Card]:
    """Return the words, for their author or a moderator, with Undo while there is one."""
    async with request.read() as tx:
        each = tables.changes.c
        made = await changes.find(tx.connection, tx.guild_id, each.kind == _KIND, each.key == str(post.ref))
        reversal = (
            await changes.by_id(tx.connection, tx.guild_id, tx.now, made[-1].reversal_id) if made else None
        )
    may_undo = reversal and (tx.is_moderator or not reversal.ruling)
    pages = cards(["That post has been struck. It read:", *quoted(post.words)])
    return with_undo(pages, reversal if may_undo else None)


def _choice(some: Sequence[Post], message_id: int) -> Card:
    options = [
        discord.SelectOption(
            label=clip(post.entry.seat or "Moderator", 100),
            description="Struck already" if post.entry.struck else clip(" ".join(post.words.split()), 100),
            value=str(post.ref),
        )
        for post in some
    ]
    # A message of one-word posts can hold more than one select does.
    selects: list[ui.Select[Any]] = [
        ui.Select(custom_id=route_id("strike", message_id, start), options=options[start : start + 25])
        for start in range(0, len(options), 25)
    ]
    return Card(["That message has several posts. Which is to be struck?"], [[it] for it in selects])


async def _reword(tx: Transaction, post: Post, done: _Strike, lines: Sequence[list[str]]) -> None:
    match_id = post.ref.id if post.ref.kind == MATCH else 0
    edits = [
        Rewording(it.message_id, it.quotation, new, match_id)
        for it, new in zip(done.places, lines, strict=True)
    ]
    if edits:
        await amend(tx, done.channel_id, edits)


async def _retitle(tx: Transaction, post: Post, old: str, new: str) -> None:
    """Change the title over a note."""
    for it in (await post_messages.firsts(tx.connection, tx.guild_id, [post.ref.source])).values():
        await amend(tx, it.channel_id, [Rewording(it.message_id, phrases=[(old, new)])])


@puts_back(_KIND)
async def _put_back(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        done, post = codec.load(_Strike, change.before or ""), await posts.by_ref(tx, Ref.read(change.key))
        if not (post and post.entry.struck and seal(post.words) == done.seal):
            raise undoing.refusal("That post has changed since")
        lines = quoted(post.words)
        await _reword(tx, post, done, [lines[it.first : it.first + it.count] for it in done.places])
        if title := await posts.title_of(tx, post):
            await _retitle(tx, post, _NO_TITLE, bold(title))
        await posts.put_back(tx, post, done.memo_ids)
        if not undoing.target.ruling and undoing.target.user_id == tx.caller.user_id:
            await tx.audit("puts back their own post")
