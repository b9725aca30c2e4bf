"""/mod commands for the Freak Fest catalog."""

from typing import Annotated

from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command
from bot.cogs.freakfest import messages as views
from bot.cogs.freakfest.sheets import shelf_page
from bot.cogs.suggest import Interaction, Suggest, Suggestions, among
from bot.services.admin.reversals import reversible
from bot.services.freakfest import catalog
from rules.freakfest.catalog import KINDS, wording
from rules.freakfest.catalog.kinds import WeaponKind
from rules.names import find, pick
from rules.refusal import Refusal


def _kind(interaction: Interaction) -> str:
    return find(interaction.namespace.kind or "", KINDS) or "weapon"


async def _entries(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.visit(caller_of(interaction)) as visit:
        return [entry.name for entry in (await catalog.shelf(visit, _kind(interaction))).values()]


async def _fields(interaction: Interaction) -> Suggestions:
    return [f"{name}=" for name in wording.settable(KINDS[_kind(interaction)])]


class CatalogCommands(Cog):
    @command(moderators=True)
    async def weapon(
        self,
        request: Request,
        name: str,
        kind: Annotated[str, among(*WeaponKind)],
        damage: str,
        level: int | None = None,
        family: str | None = None,
        targets: int | None = None,
        stuns: bool | None = None,
    ) -> None:
        """Add or change a Freak Fest weapon

        Args:
            name: Its name
            kind: melee, thrown or ranged
            damage: A number or dice; the ranged table ignores it
            level: The weapon level that it needs; 0 is anyone
            family: Such as handgun or bow
            targets: More than 1 for an area weapon
            stuns: A hit also stuns
        """
        given = {"damage": damage, "level": level, "family": family, "targets": targets, "stuns": stuns}
        figures = {field: str(value) for field, value in given.items() if value is not None}
        async with request.visit(write=True) as visit:
            figures["kind"] = pick(kind, WeaponKind, "kind of weapon")
            entry = await catalog.revise(visit, "weapon", name, figures)
        await request.private(views.entry_cards(entry, saved=True))

    @command("catalog", moderators=True)
    async def edit_catalog(
        self,
        request: Request,
        kind: Annotated[str, among(*KINDS)] = "weapon",
        name: Annotated[str, Suggest(_entries)] | None = None,
        figures: Annotated[str, Suggest(_fields, several=True)] | None = None,
        delete: bool = False,
    ) -> None:
        """See or edit the Freak Fest catalog

        Args:
            kind: class, rank, weapon, item or npc
            name: The entry; all of them if left out
            figures: What to set, such as: heals=4, charges=2
            delete: True deletes it
        """
        kind = pick(kind, KINDS, "kind of entry")
        if delete and figures:
            raise Refusal("Either set figures or delete the entry, not both.")
        if name is None:
            if delete or figures:
                raise Refusal("Name the entry.")
            await request.private(await shelf_page(request, kind, 0))
        elif delete:
            async with request.visit(write=True) as visit:
                entry = await catalog.look_up(visit, kind, name)
                async with reversible(visit, f"the deletion of {entry.name}", ruling=True) as reversal:
                    outcome = await catalog.delete(visit, kind, name)
            await request.private(with_undo(views.deleted_cards(entry, outcome), reversal))
        else:
            async with request.visit(write=bool(figures)) as visit:
                if figures:
                    entry = await catalog.revise(visit, kind, name, wording.read(figures, KINDS[kind]))
                else:
                    entry = await catalog.look_up(visit, kind, name)
            await request.private(views.entry_cards(entry, saved=bool(figures)))
