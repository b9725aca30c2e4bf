"""/event note, and the message command that takes a message into the story."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands, ui

from bot.chat.faults import DISCORD_FAULTS
from bot.chat.mentions import in_words
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.chat.rewording import blocks_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.match.posts import beginnings_of
from bot.referee.new_matches import checked_title
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.events import editing
from bot.store import characters
from bot.store.changes import Reversal
from bot.store.passages import Passage
from bot.views.cards import Card, cards, route_id
from bot.views.entries import story
from bot.views.text import address, bold, escape, small
from rules import codec
from rules.entries import Entry, Tone
from rules.refusal import Refusal

_NARRATION = "narration"
#: What a proxy bot puts after a name.
_TAG = re.compile(r"\s*[|｜].*|\s+\[[^\]]*\]$")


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
            event, entry, shows = await editing.note(tx, post, scene)
            title = [bold(checked_title(scene))] if scene and scene.strip() else []
            late = [small(escape(f"No event is going, so this ends the story of “{event.name}”."))]
            await announce(tx, cards([*title, *story([entry]), *(late if event.end else [])]), shows=shows)

    @route("storyspeaker")
    async def pick_speaker(self, request: Request, passage_id: int, reversal_id: int) -> None:
        sent: Any = request.interaction.data
        (select,), (value,) = request.pressed_items(ui.Select), sent["values"]
        name = None if value == _NARRATION else value[1:]
        async with request.transaction() as tx:
            await editing.name_speaker(tx, passage_id, name)
        names = [it.value[1:] for it in select.options if it.value != _NARRATION]
        await request.update(_added(request.pressed_blocks[0], passage_id, name, names, reversal_id))


async def _add(request: Request, message: discord.Message) -> None:
    await request.require_moderator()
    if message.author == request.bot.user:
        raise Refusal("That is the bot’s own message. The story has its posts and rolls already.")
    shown = [message.content, *(embed.description for embed in message.embeds if embed.type == "rich")]
    typed = "\n\n".join(filter(None, [*shown, *blocks_of(message)]))
    if not (words := checked_post(await in_words(typed, request.interaction, is_post=True))):
        raise Refusal("That message has no text to add.")
    caller, reversal = request.caller, Reversal("the adding of a message to the story", ruling=True)
    is_narration = await _is_by_moderator(request, message)
    async with request.transaction(reversal) as tx:
        names, user_id = await _speakers(tx, message)
        name = None if is_narration else names[0]
        entry = Entry(name, words, Tone.PROSE, link=address(caller.guild_id, caller.channel_id, message.id))
        where, when = (caller.guild_id, caller.channel_id, caller.audience), message.created_at.timestamp()
        passage = Passage(*where, user_id, when, message.id, codec.dump_list(Entry, [entry]))
        if message.webhook_id and message.author.avatar:
            passage.portrait = message.author.avatar.url
        event, passage = await editing.take_in(tx, passage)
    name = codec.load_list(Entry, passage.entries)[0].seat
    news = escape(f"That is in the story of “{event.name}”{', which has ended' if event.end else ''}.")
    await request.private(_added(news, passage.id, name, names, reversal.id))


def _added(news: str, passage_id: int, name: str | None, names: Sequence[str], reversal_id: int) -> Card:
    options = [discord.SelectOption(label="Narration", value=_NARRATION, default=name is None)]
    for it in list(dict.fromkeys(filter(None, [name, *names])))[:24]:
        options.append(discord.SelectOption(label=it, value=f"={it}", default=it == name))
    select: ui.Select[Any] = ui.Select(
        custom_id=route_id("storyspeaker", passage_id, reversal_id), placeholder="Who speaks", options=options
    )
    told = escape(f"It is told under the name {name}." if name else "It is told as narration.")
    return with_undo([Card([news, told], [[select]])], Reversal("", id=reversal_id))[0]


async def _is_by_moderator(request: Request, message: discord.Message) -> bool:
    author, guild = message.author, request.interaction.guild
    if message.webhook_id or guild is None or author.id == request.user_id:
        return author.id == request.user_id
    async with request.read() as tx:
        role = tx.settings.moderator_role
    with suppress(*DISCORD_FAULTS):
        # A message comes to its menu's command without its author's roles.
        member = await guild.fetch_member(author.id)
        return member.guild_permissions.manage_guild or bool(role and member.get_role(role))
    return False


async def _speakers(tx: Transaction, message: discord.Message) -> tuple[list[str], int | None]:
    """Return the names that a message may go under, the likeliest first, and whose words they are."""
    author, user_id, first = message.author, message.author.id, []
    if message.webhook_id:
        keys = beginnings_of(author.name)
        named = [it for it in await characters.with_names(tx.connection, tx.guild_id, keys) if not it.npc]
        longest = [it for it in named if len(it.name_key) == max(len(row.name_key) for row in named)]
        if len({it.owner_id for it in longest}) != 1:
            return [_TAG.sub("", author.name) or author.name], None
        first, user_id = [longest[0].name], longest[0].owner_id
    own = await characters.find(tx.connection, tx.guild_id, owner_id=user_id)
    own.sort(key=lambda it: (it.active, it.chosen), reverse=True)
    players, npcs = ([it.name for it in own if bool(it.npc) is npc] for npc in (False, True))
    return [*first, *(players or [author.display_name]), *npcs], user_id
