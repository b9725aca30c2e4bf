"""/match write, and the message command that takes a post from the channel."""

import re
from typing import Any

import discord

from bot.chat.mentions import in_words
from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import SeatName
from bot.referee import limits, orders, prose
from bot.referee.match import Linked, Seat
from bot.referee.match_action import MatchAction, MatchReader
from bot.store import characters
from bot.views import match as views
from bot.views.cards import Card, button, button_rows, cards, route_id
from bot.views.text import address, escape
from rules.names import fold
from rules.refusal import Refusal


class Posts(Cog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.add_message_command("Use as my post", _link)

    @command()
    async def write(self, request: Request, seat: SeatName | None = None) -> None:
        """Write a longer post, to be shown with your next move

        Args:
            seat: For moderators: an NPC that you play
        """
        request.require_voice()
        async with request.read_match() as reader:
            writing_for = orders.seat_to_write_for(reader, seat)
        await request.modal(_form(reader, writing_for))

    @route("write")
    async def open_form(self, request: Request, match_id: int) -> None:
        request.require_voice()
        async with request.read_match(match_id or None) as reader:
            seat = orders.seat_to_write_for(reader)
        await request.modal(_form(reader, seat))

    @route("writefor")
    async def open_form_for(self, request: Request, match_id: int, seat: int) -> None:
        request.require_voice()
        async with request.read_match(match_id) as reader:
            writing_for = orders.seat_to_write_for(reader, reader.seat_at(seat).name)
        await request.modal(_form(reader, writing_for))

    @route("post")
    async def keep_post(self, request: Request, match_id: int) -> None:
        """The form of release 1.0 names no seat."""
        await self.save_draft(request, match_id, -1, prose.seal(""))

    @route("draft")
    async def save_draft(self, request: Request, match_id: int, seat: int, opened_on: int) -> None:
        """The form replaces the draft that it opened on, and adds to one that has been written since."""
        sent: Any = request.interaction.data
        request.post = (sent["components"][0]["component"].get("value") or "").strip()
        request.require_voice()
        post = await in_words(request.post, request.interaction, is_post=True)

        def play(action: MatchAction) -> Aside:
            name = None if seat < 0 else action.seat_at(seat).name
            before = orders.own_draft(action, name)
            replaces = prose.seal(before) == opened_on
            seals = action.match.orders[orders.seat_to_write_for(action, name).name].gone_out
            if opened_on in seals and not replaces:
                news = "That post has gone out or been replaced since the form opened, so nothing is saved."
                is_changed = post and prose.seal(post) != opened_on
                return (
                    cards([news], views.unshown(post, "Here is your version, to copy:"))
                    if is_changed
                    else news
                )
            (orders.draft if replaces else orders.add_to_draft)(action, post, name)
            cleared = replaces and not post
            news = "Your post is cleared." if cleared else "Your post goes out with your next move."
            gone = before if cleared else before[limits.POST_LENGTH :]
            return cards([news], views.unshown(gone, "This has gone from it:")) if gone else news

        await request.act(play, match_id)

    @route("unlink")
    async def drop_link(self, request: Request, match_id: int, message_id: int) -> None:
        def play(action: MatchAction) -> Aside:
            prose.unlink(action.match, action.user_id, message_id)
            return Card(["Your next move will not link to that message."])

        await request.act(play, match_id)

    @route("relink")
    async def move_link(self, request: Request, match_id: int, message_id: int, seat: int) -> None:
        def play(action: MatchAction) -> Aside:
            message = prose.unlink(action.match, action.user_id, message_id)
            if message is None:
                raise Refusal("That message is no longer waiting for a move.")
            return _linked(action, orders.seat_to_write_for(action, action.seat_at(seat).name), message)

        await request.act(play, match_id)


def _form(reader: MatchReader, seat: Seat) -> discord.ui.Modal:
    draft = prose.draft_of(reader.match, seat, reader.user_id)
    about = route_id("draft", reader.loaded.row.id, reader.match.seats.index(seat), prose.seal(draft))
    form = discord.ui.Modal(title=f"Post for {seat.name}" if seat.npc else "Your post", custom_id=about)
    field: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="post",
        style=discord.TextStyle.paragraph,
        max_length=limits.POST_LENGTH,
        required=False,
        # Only a draft that release 1.0 stored can be longer. What is cut here is handed back on saving.
        default=draft[: limits.POST_LENGTH] or None,
    )
    form.add_item(discord.ui.Label(text="Shown with your next move", component=field))
    return form


async def _link(request: Request, message: discord.Message) -> None:
    """A proxy bot reposts through a webhook, which does not say for whom."""
    request.require_voice()
    is_proxied = message.webhook_id is not None and message.author.id != request.bot.application_id
    if message.author.id != request.user_id and (not is_proxied or message.interaction_metadata):
        raise Refusal("Only your own message, or one that a proxy bot has posted, can be your post.")
    text = await in_words(message.content, request.interaction, is_post=True)
    if not text.strip():
        raise Refusal("That message has no text to take as a post.")

    async def play(action: MatchAction) -> Aside:
        url = address(action.loaded.row.guild_id, message.channel.id, message.id)
        seat = await _proxied_seat(action, message.author.name) if is_proxied else None
        linked = Linked(action.user_id, prose.checked_post(text), url)
        return _linked(action, seat or orders.seat_to_write_for(action), linked)

    await request.act(play)


def beginnings_of(proxy: str) -> list[str]:
    """Return the folded names that a proxy may stand for, longest first. Its tag comes after the name."""
    return [fold(proxy[: word.end()]) for word in re.finditer(r"\w+|\S", proxy)][::-1]


async def _proxied_seat(action: MatchAction, proxy: str) -> Seat | None:
    """Return the caller's seat that a proxy names, before any tag. Refuses another's character."""
    tx, seats = action.tx, {fold(seat.name): seat for seat in action.match.seats if not seat.retired}
    beginnings = beginnings_of(proxy)
    stored = await characters.with_names(tx.connection, tx.guild_id, beginnings)
    for key in beginnings:
        if seat := seats.get(key):
            if seat.name in action.viewer.seats or (seat.npc and tx.is_moderator):
                return seat
            raise Refusal(f"That was posted as {seat.name}, who is not yours to play.")
        if named := [row for row in stored if row.name_key == key and not row.npc]:
            if all(row.owner_id != action.user_id for row in named):
                raise Refusal(f"That was posted as {named[0].name}, who is not yours to play.")
            break
    return None


def _linked(action: MatchAction, seat: Seat, message: Linked) -> Card:
    match, match_id, message_id = action.match, action.loaded.row.id, int(message.url.rpartition("/")[2])
    prose.unlink(match, action.user_id, message_id)
    prose.link(match.orders[seat.name], message)
    others = [
        button(f"For {other.name}", "relink", match_id, message_id, match.seats.index(other))
        for other in orders.seats_to_plan_for(action)[:24]
        if other != seat
    ]
    news = escape(f"{seat.name}’s next move will link to that message.")
    return Card([news], button_rows([button("Don't", "unlink", match_id, message_id), *others]))
