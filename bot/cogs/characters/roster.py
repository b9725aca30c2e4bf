"""/character commands that show, choose and delete sheets."""

import asyncio
from typing import Annotated

import discord

from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.characters import messages as views
from bot.cogs.characters.dnd_messages import choice_rows
from bot.cogs.characters.sheets import KindName, OwnName, read_kind
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.cogs.tournaments.standings import career_lines
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.tournaments.ladder import Career, career
from bot.sheet_kinds import TITLES
from bot.store import characters, facts
from bot.store.changes import Reversal
from bot.views.cards import Card, Row, button, cards
from bot.views.text import escape
from rules.names import fold, listing
from rules.refusal import Refusal


async def _names_to_show(interaction: Interaction) -> Suggestions:
    player = getattr(interaction.namespace, "player", None)
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        if player and player.id != interaction.user.id and not tx.is_moderator:
            rows = await roster.on_show(tx, player.id, _moderates(tx, player))
        else:
            rows = await roster.owned_by(tx, player.id if player else interaction.user.id)
            rows += [] if player else await roster.known_by_name(tx)
    return dict.fromkeys(row.name for row in rows)


class Roster(Cog):
    @command(public=True)
    async def show(
        self,
        request: Request,
        name: Annotated[str, Suggest(_names_to_show)] | None = None,
        kind: KindName | None = None,
        public: bool = False,
        player: discord.Member | None = None,
    ) -> None:
        """Show a sheet as it stands now, with its record and titles

        Args:
            name: Yours, or anyone's in Freak Fest; your active one if left out
            kind: Which sheet, if there are both kinds
            public: True shows it to the channel, without anything secret
            player: Whose it is, if not yours
        """
        async with request.read() as tx:
            if player and player.id != request.user_id and not tx.is_moderator:
                rows = await roster.on_show(tx, player.id, _moderates(tx, player), read_kind(kind))
                if not rows:
                    raise Refusal("That player has no sheet to show.")
                rows = roster.called(name, rows) if name else [row for row in rows if row.active] or rows[:1]
            elif name and not player:
                rows = await roster.shown_by_name(tx, name, read_kind(kind))
            else:
                rows = await roster.named(tx, name, read_kind(kind), player.id if player else None)
            profiles = await roster.as_shown(tx, rows, public=public)
            sight = tx.channel_sight if public else tx.sight
            careers = [await career(tx, profile.row.id, sight) for profile in profiles]
        pages = []
        for profile, so_far in zip(profiles, careers, strict=True):
            is_own = not public and profile.row.owner_id == request.user_id
            pages += _with_career(profile, so_far, choice_rows(profile.row) if is_own else [])
        await (request.public(pages) if public else request.private(pages))

    @command("list")
    async def list_characters(
        self, request: Request, player: discord.Member | None = None, everyone: bool = False
    ) -> None:
        """List your characters

        Args:
            player: List this player's instead (moderators)
            everyone: True lists the whole server's (moderators)
        """
        owner_id = None if everyone else player.id if player else request.user_id
        await request.private(await _roster_page(request, owner_id, 0))

    @route("characters")
    async def turn_list(self, request: Request, owner_id: int, page: int) -> None:
        await request.update(await _roster_page(request, owner_id or None, page))

    @command()
    async def use(self, request: Request, name: OwnName, kind: KindName | None = None) -> None:
        """Choose the character that you play by default

        Args:
            name: Which character
            kind: Only this kind of sheet, if the name has both
        """
        async with request.transaction() as tx:
            rows = await roster.named(tx, name, read_kind(kind))
            for row in rows:
                await characters.activate(tx.connection, row)
        kinds = listing(sorted(TITLES[row.kind] for row in rows))
        await request.private(f"{rows[0].name} is now your active {kinds} character.")

    @command()
    async def history(
        self,
        request: Request,
        name: OwnName | None = None,
        kind: KindName | None = None,
        player: discord.Member | None = None,
    ) -> None:
        """Every change to a sheet, and who made it

        Args:
            name: Which character; the active one if left out
            kind: Which sheet, if there are both kinds
            player: Whose it is, if not yours (moderators)
        """
        async with request.read() as tx:
            rows = await roster.named(tx, name, read_kind(kind), player.id if player else None)
        await request.private([await _history_page(request, row.id, 0) for row in rows])

    @route("history")
    async def turn_history(self, request: Request, character_id: int, page: int) -> None:
        await request.update(await _history_page(request, character_id, page))

    @command()
    async def delete(
        self,
        request: Request,
        name: OwnName,
        kind: KindName | None = None,
        player: discord.Member | None = None,
    ) -> None:
        """Delete a sheet and its history

        Args:
            name: The character's whole name
            kind: Which sheet, if the name has both kinds
            player: Whose it is, if not yours (moderators)
        """
        async with request.transaction() as tx:
            row = roster.only(await roster.named(tx, name, read_kind(kind), player.id if player else None))
            if fold(name) != row.name_key:
                raise Refusal(f"To delete {row.name}, give the whole name.")
            roster.require_deletable(tx, row)
            profile = await roster.profile_of(tx, row)
            if roster.has_belongings(row):
                confirm = button("Delete", "delete_character", row.id, style=discord.ButtonStyle.danger)
                question = f"Delete {row.name}? All of this goes with it."
                pages = views.sheet_cards(profile, [question], [[confirm]])
            else:
                gone = views.sheet_cards(profile, [f"{row.name} is deleted. This was the sheet:"])
                pages = with_undo(gone, await _delete(tx, row))
        await request.private(pages)

    @route("delete_character")
    async def confirm_delete(self, request: Request, character_id: int) -> None:
        async with request.transaction() as tx:
            row = await roster.by_id(tx, character_id)
            reversal = await _delete(tx, row)
        await request.update(with_undo(cards([escape(f"{row.name} is deleted.")]), reversal)[0])


def _moderates(tx: Transaction, player: object) -> bool:
    """While a command is being typed Discord may give only an id, and that could be anyone's."""
    if not isinstance(player, discord.Member):
        return True
    rights = player.resolved_permissions or player.guild_permissions
    return rights.manage_guild or rights.administrator or tx.settings.moderator_role in player._roles


def _with_career(profile: roster.Profile, so_far: Career, rows: list[Row]) -> list[Card]:
    *first, last = views.sheet_cards(profile, rows=rows)
    together = cards(*([block] for block in last.blocks), career_lines(so_far), rows=last.rows)
    together[0].picture = last.picture
    return [*first, *together]


async def _delete(tx: Transaction, row: characters.CharacterRow) -> Reversal:
    with tx.reversible(reversal := Reversal(f"the deletion of {row.name}")):
        await roster.delete(tx, row)
    return reversal


async def _roster_page(request: Request, owner_id: int | None, page: int) -> Card:
    async with request.read() as tx:
        profiles = await roster.profiles(tx, await roster.owned_by(tx, owner_id))
    return await asyncio.to_thread(views.roster_page, profiles, owner_id, page)


async def _history_page(request: Request, character_id: int, page: int) -> Card:
    async with request.read() as tx:
        row = await roster.by_id(tx, character_id)
        history = await facts.history(tx.connection, tx.guild_id, row.id)
    return await asyncio.to_thread(views.history_page, row, history, tx.sight, page)
