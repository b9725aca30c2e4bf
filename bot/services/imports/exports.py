"""A server's characters and catalog, or one player's characters, as spreadsheets."""

from dataclasses import dataclass

from bot.referee.transaction import Transaction
from bot.services.characters import sheets
from bot.services.characters.roster import as_they_stand
from bot.services.imports.spreadsheets.writing import FORMATS, catalog_page, roster_page, write_files
from bot.sheet_kinds import DND, FREAK_FEST, TITLES
from bot.store import characters
from bot.store.characters import CharacterRow
from rules.freakfest.catalog import Catalog
from rules.names import pick
from rules.refusal import Refusal

CATALOG = "catalog"
PARTS = ("all", "roster", FREAK_FEST, DND, CATALOG)


@dataclass(frozen=True, slots=True)
class Export:
    rows: list[CharacterRow]
    catalog: Catalog
    with_players: bool = False
    with_catalog: bool = False

    def files(self, typed_format: str) -> dict[str, bytes]:
        """Slow for a large server, so call it outside the transaction and off the event loop."""
        format_ = pick(typed_format, FORMATS, "format")
        pages = []
        for kind in (FREAK_FEST, DND):
            if rows := [row for row in self.rows if row.kind == kind]:
                players = [row.owner_id for row in rows] if self.with_players else None
                pages.append(roster_page(TITLES[kind], kind, map(sheets.load, rows), self.catalog, players))
        if self.with_catalog:
            pages.append(catalog_page(self.catalog))
        return write_files(pages, format_, "server" if self.with_players else "characters")


async def of_server(tx: Transaction, typed_part: str) -> Export:
    tx.require_moderator()
    part = pick(typed_part.replace("&", "n"), PARTS, "part")
    kind = part if part in TITLES else None
    rows = [] if part == CATALOG else await characters.find(tx.connection, tx.guild_id, kind=kind)
    with_catalog = part in ("all", CATALOG)
    if not rows and not with_catalog:
        raise Refusal(f"This server has no {TITLES[kind] + ' ' if kind else ''}characters to export.")
    return Export(
        await as_they_stand(tx, rows),
        Catalog.of(await tx.world()),
        with_players=True,
        with_catalog=with_catalog,
    )


async def of_player(tx: Transaction) -> Export:
    rows = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id)
    if not rows:
        raise Refusal("You have no characters to export. /character create or /freakfest sheet makes one.")
    return Export(await as_they_stand(tx, rows), Catalog.of(await tx.world()))
