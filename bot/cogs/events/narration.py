"""/event note, and the message command that takes a message into the story."""

import discord
from discord import app_commands

from bot.chat.mentions import in_words
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.chat.rewording import blocks_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command
from bot.cogs.match.posts import beginnings_of
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.events import editing
from bot.store import characters
from bot.store.changes import Reversal
from bot.store.passages import Passage
from bot.views.cards import cards
from bot.views.entries import story
from bot.views.text import address, bold, escape
from rules import codec
from rules.entries import Entry, Tone
from rules.refusal import Refusal


class Narration(Cog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.add_message_command("Add to the story", _add)

    @app_commands.rename(post="text")
    @command(public=True, moderators=True)
    async def note(self, request: Request, post: str, scene: str | None = None) -> None:
        """Narrate, for this channel and the event's story (moderators)

        Args:
            post: The narration
            scene: Begins a scene of this title
        """
        async with request.transaction(Reversal("a note in the story", public=True, ruling=True)) as tx:
            entry, shows = await editing.note(tx, post, scene)
            title = [bold(" ".join(scene.split()))] if scene and scene.strip() else []
            await announce(tx, cards([*title, *story([entry])]), shows=shows)


async def _add(request: Request, message: discord.Message) -> None:
    await request.require_moderator()
    if message.author == request.bot.user:
        raise Refusal("That is the bot’s own message. The story has its posts and rolls already.")
    shown = [message.content, *(embed.description for embed in message.embeds if embed.type == "rich")]
    typed = "\n\n".join(filter(None, [*shown, *blocks_of(message)]))
    if not (words := checked_post(await in_words(typed, request.interaction, is_post=True))):
        raise Refusal("That message has no text to add.")
    caller, reversal = request.caller, Reversal("the adding of a message to the story", ruling=True)
    async with request.transaction(reversal) as tx:
        name, user_id = await _teller(tx, message)
        entry = Entry(name, words, Tone.PROSE, link=address(caller.guild_id, caller.channel_id, message.id))
        where, when = (caller.guild_id, caller.channel_id, caller.audience), message.created_at.timestamp()
        passage = Passage(*where, user_id, when, message.id, codec.dump_list(Entry, [entry]))
        if message.webhook_id and message.author.avatar:
            passage.portrait = message.author.avatar.url
        event = await editing.take_in(tx, passage)
    news = f"That is in the story of “{event.name}”, {f'under the name {name}' if name else 'as narration'}."
    await request.private(with_undo(cards([escape(news)]), reversal))


async def _teller(tx: Transaction, message: discord.Message) -> tuple[str | None, int | None]:
    """Return the name that a message goes under, and whose words they are. The caller's own is narration."""
    author = message.author
    if message.webhook_id:
        keys = beginnings_of(author.name)
        named = [it for it in await characters.with_names(tx.connection, tx.guild_id, keys) if not it.npc]
        longest = [it for it in named if len(it.name_key) == max(len(row.name_key) for row in named)]
        if len({it.owner_id for it in longest}) == 1:
            return longest[0].name, longest[0].owner_id
        return author.name, None
    if author.id == tx.caller.user_id:
        return None, author.id
    own = [
        it
        for it in await characters.find(tx.connection, tx.guild_id, owner_id=author.id)
        if it.active and not it.npc
    ]
    return max(own, key=lambda it: it.chosen).name if own else author.display_name, author.id
