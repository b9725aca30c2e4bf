"""/mod move"""

from typing import Annotated

import discord

from bot.chat.audiences import member_of
from bot.chat.notices import announce
from bot.chat.request import Request, caller_of
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.referee import rulings
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction
from bot.store import matches
from bot.views.cards import cards
from bot.views.text import channel
from rules.names import listing
from rules.refusal import Refusal
from rules.registry import GAMES


async def _stranded_first(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        tx.require_moderator()
        rows = await matches.open_on_server(tx.connection, tx.guild_id)

    def label(row: matches.MatchRow) -> str:
        found = interaction.guild.get_channel_or_thread(row.channel_id) if interaction.guild else None
        where = f"#{found.name}" if found else "a channel that is gone or archived"
        return f"{row.id}: {row.title or GAMES[row.game].title} in {where}{', stranded' if row.fault else ''}"

    return [(label(row), str(row.id)) for row in sorted(rows, key=lambda row: not row.fault)]


class Moving(Cog):
    @command(public=True, moderators=True)
    async def move(
        self,
        request: Request,
        match: Annotated[str, Suggest(_stranded_first, labelled=True)],
        reason: str = "",
    ) -> None:
        """Bring a match to this channel

        Args:
            match: Its number, from the suggestions
        """
        # A label that was pasted may be of a match that has been stranded or mended since.
        number = match.partition(":")[0].strip()
        async with request.read() as tx:
            loaded = await tx.load_match(int(number)) if number.isdecimal() and len(number) < 10 else None
        if loaded is None or loaded.match.position.over:
            raise Refusal(f"This server has no open match “{match[:40]}”. Pick one from the suggestions.")
        await move_here(request, loaded, reason)

    @route("bring")
    async def press_bring(self, request: Request, match_id: int) -> None:
        async with request.read_match(match_id) as reader:
            reader.tx.require_moderator()
        await move_here(request, reader.loaded, "")


async def move_here(request: Request, loaded: LoadedMatch, reason: str) -> None:
    """Bring a match to the caller's channel, and leave a link where it was."""
    if shut_out := await _shut_out(request, loaded):
        raise Refusal(
            f"The players of {listing(shut_out)} cannot see this channel. Let them in, or use another."
        )

    async def play(action: MatchAction) -> None:
        old = action.loaded.row.channel_id
        await rulings.move_here(action, reason)
        news = f"This {action.loaded.title} has moved to {channel(request.caller.channel_id)}."
        await announce(action.tx, cards([news]), channel_id=old)

    await request.moderate(play, loaded.row.id)


async def _shut_out(request: Request, loaded: LoadedMatch) -> list[str]:
    """Return the seats whose players are on the server and cannot view the caller's channel."""
    here, match = (
        request.bot.get_channel(request.caller.channel_id) or request.interaction.channel,
        loaded.match,
    )
    # A ping lets its player into a private thread.
    here = request.bot.get_channel(here.parent_id) if isinstance(here, discord.Thread) else here
    if not isinstance(here, discord.abc.GuildChannel):
        return []
    seats = [seat for seat in match.seats if not (seat.npc or seat.retired or seat.released)]
    players = {seat.name: match.player_of(seat) for seat in seats}
    players |= {match.invitation.name: match.invitation.user_id} if match.invitation else {}
    members = {name: await member_of(here.guild, user_id) for name, user_id in players.items()}
    return [
        name for name, member in members.items() if member and not here.permissions_for(member).view_channel
    ]
