"""A channel's audience, from what Discord has told the bot of it."""

import discord

from bot.referee.audience import UNKNOWN, Audience

#: What Discord calls a channel that the bot cannot view. Its overwrites are made up.
HIDDEN_NAME = "___hidden___"
_VIEW = discord.Permissions(view_channel=True).value
_MODERATES = discord.Permissions(manage_guild=True, administrator=True).value


def audience_of(channel: object) -> str:
    """Return who can read a channel or thread just now."""
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    if isinstance(channel, discord.Thread):
        channel = (
            channel.guild.get_channel(channel.parent_id) if isinstance(channel.guild, discord.Guild) else None
        )
    if not isinstance(channel, discord.abc.GuildChannel) or channel.name == HIDDEN_NAME:
        return UNKNOWN
    guild = channel.guild
    if guild.get_role(guild.id) is None:
        return UNKNOWN
    allowed, denied, base = list[int](), list[int](), list[int]()
    everyone, by_roles = bool(guild.default_role.permissions.value & _VIEW), True
    # Unlike `overwrites`, this tells the roles from the members that the bot has never seen.
    for overwrite in channel._overwrites:
        if overwrite.id == guild.id and (overwrite.allow | overwrite.deny) & _VIEW:
            everyone = by_roles = bool(overwrite.allow & _VIEW)
        elif _is_for_players(guild, overwrite.id) and (overwrite.allow | overwrite.deny) & _VIEW:
            (allowed if overwrite.allow & _VIEW else denied).append(overwrite.id)
    if by_roles and not everyone:
        base = [it.id for it in guild.roles if it.permissions.value & _VIEW and _is_for_players(guild, it.id)]
    users = {overwrite.id for overwrite in channel._overwrites if overwrite.is_member()}
    roles_out, roles_in = (tuple(sorted({*ids} - users)) for ids in (denied, allowed))
    users_out, users_in = (tuple(sorted({*ids} & users)) for ids in (denied, allowed))
    return str(Audience(everyone, tuple(base), roles_out, roles_in, users_out, users_in, is_private))


async def member_of(guild: discord.Guild, user_id: int) -> discord.Member | None:
    """Ask Discord for a member as they are now, which the bot is not otherwise told. None has left."""
    try:
        return await guild.fetch_member(user_id)
    except discord.NotFound:
        return None


def _is_for_players(guild: discord.Guild, id_: int) -> bool:
    """Return whether a role or a member could be a player's: not a bot's, and not a moderator's."""
    if role := guild.get_role(id_):
        return not (role.is_bot_managed() or role.permissions.value & _MODERATES)
    return id_ not in (guild.owner_id, guild.me and guild.me.id)
