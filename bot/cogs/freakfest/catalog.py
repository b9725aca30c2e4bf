"""/mod commands for the Freak Fest catalog."""

from dataclasses import replace
from typing import Annotated

from bot.chat.base_bot import BaseBot
from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.freakfest import forms
from bot.cogs.freakfest import messages as views
from bot.cogs.freakfest.sheets import shelf_page
from bot.cogs.suggest import Interaction, Suggest, Suggestions, among
from bot.referee.transaction import Transaction
from bot.services.freakfest import catalog, uniques
from bot.store.changes import Reversal
from bot.views.cards import Card, button
from rules.freakfest.catalog import KINDS, CatalogEntry, Npc, wording
from rules.freakfest.catalog.kinds import WeaponKind
from rules.names import clean_name, find, fold, pick
from rules.refusal import Refusal


def _kind(interaction: Interaction) -> str:
    return find(interaction.namespace.kind or "", KINDS) or "weapon"


async def _entries(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        return [entry.name for entry in (await catalog.shelf(tx, _kind(interaction))).values()]


async def _fields(interaction: Interaction) -> Suggestions:
    return [f"{name}=" for name in wording.settable(KINDS[_kind(interaction)])]


class CatalogCommands(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        #: Each moderator's last refused form, by server and user: what it was about, and what they typed.
        self._refused: dict[tuple[int, int], tuple[tuple[str, str], forms.Boxes]] = {}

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
        async with request.transaction() as tx:
            figures["kind"] = pick(kind, WeaponKind, "kind of weapon")
            entry = await catalog.revise(tx, "weapon", name, figures)
        await request.private(views.entry_cards(entry, saved=True))

    @command("catalog", moderators=True)
    async def edit_catalog(
        self,
        request: Request,
        kind: Annotated[str, among(*KINDS)] = "weapon",
        name: Annotated[str, Suggest(_entries)] | None = None,
        figures: Annotated[str, Suggest(_fields, several=True)] | None = None,
        delete: bool = False,
        form: bool = False,
    ) -> None:
        """See or edit the Freak Fest catalog

        Args:
            kind: Such as class, rank, weapon, item, condition, npc, room, find or trap
            name: The entry; all of them if left out
            figures: What to set, such as: heals=4, charges=2
            delete: True deletes it
            form: True makes or edits it in a form
        """
        kind = pick(kind, KINDS, "kind of entry")
        if delete and figures:
            raise Refusal("Either set figures or delete the entry, not both.")
        if form and (delete or figures):
            raise Refusal("The form goes with neither figures nor delete. Leave one of them out.")
        if form:
            await _open_form(request, kind, name or "")
        elif name is None:
            if delete or figures:
                raise Refusal("Name the entry.")
            page = await shelf_page(request, kind, 0)
            await request.private(replace(page, rows=[*page.rows, [button("New", "editentry", kind, "")]]))
        elif delete:
            async with request.read() as tx:
                entry = await catalog.look_up(tx, kind, name)
            await request.run_job(job := catalog.Deleting(shelf=kind, name=entry.name))
            outcome = f"{entry.name} is {'back as it shipped' if job.is_shipped else 'deleted'}."
            await request.private(with_undo(views.deleted_cards(entry, outcome), job.reversal))
        else:
            async with request.transaction() if figures else request.read() as tx:
                if figures:
                    entry = await catalog.revise(tx, kind, name, wording.read(figures, KINDS[kind]))
                else:
                    entry = await catalog.look_up(tx, kind, name)
                pages = await _entry_cards(tx, entry, saved=bool(figures))
            await request.private(pages)

    @route("editentry")
    async def open_entry(self, request: Request, kind: str, name: str) -> None:
        await _open_form(request, kind, name)

    @route("mendentry")
    async def reopen_entry(self, request: Request, kind: str, name: str) -> None:
        about, typed = self._refused.get((request.caller.guild_id, request.user_id), (None, None))
        await _open_form(request, kind, name, typed if about == (kind, name) else None)

    @route("entry")
    async def save_entry(self, request: Request, kind: str, seal: int, opened_on: str) -> None:
        await request.require_moderator()
        typed = forms.filled_in(request.interaction.data or {})
        whose = request.caller.guild_id, request.user_id
        try:
            async with request.transaction() as tx:
                pages = await _save_form(tx, kind, seal, opened_on, typed)
        except Refusal as refusal:
            self._refused[whose] = (kind, opened_on), typed
            pages = views.unsaved_cards(str(refusal), kind, opened_on, typed.values())
        else:
            self._refused.pop(whose, None)
        await request.private(pages)


async def _entry_cards(tx: Transaction, entry: CatalogEntry, saved: bool) -> list[Card]:
    kept = await uniques.standing_of(tx, entry) if isinstance(entry, Npc) and entry.unique else None
    return views.entry_cards(entry, saved, kept)


async def _open_form(request: Request, kind: str, name: str, typed: forms.Boxes | None = None) -> None:
    async with request.read() as tx:
        tx.require_moderator()
        entry = (await catalog.shelf(tx, kind)).get(fold(name))
    boxes = typed or forms.boxes_of(entry or KINDS[kind](name and clean_name(name)))
    await request.modal(forms.form(kind, boxes, entry))


async def _save_form(tx: Transaction, kind: str, seal: int, opened_on: str, typed: forms.Boxes) -> list[Card]:
    name = clean_name(typed["name"])
    existing = (await catalog.shelf(tx, kind)).get(fold(name))
    if existing and fold(name) != fold(opened_on):
        raise Refusal(f"The catalog already has {existing.name}. Give this another name.")
    if existing and forms.seal(existing) != seal:
        raise Refusal(
            f"{existing.name} has changed since this form was opened. Send it again to replace that: "
            f"{wording.figures(existing)}"
        )
    is_stored = fold(name) in (await tx.world()).catalog.get(kind, {})
    with tx.reversible(reversal := Reversal(f"that edit of {name}", ruling=True) if is_stored else None):
        entry = await catalog.revise(tx, kind, name, forms.settings(kind, typed))
    return with_undo(await _entry_cards(tx, entry, saved=True), reversal)
