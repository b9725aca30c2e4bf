"""A server's characters and catalog, or one player's characters, as spreadsheets."""

from collections import Counter
from dataclasses import dataclass, field, replace

from bot.referee.transaction import Transaction
from bot.services.characters import sheets
from bot.services.characters.roster import as_they_stand
from bot.services.freakfest import lobbies
from bot.services.freakfest.lobbies import SavedLobby
from bot.services.imports.spreadsheets.writing import (
    FORMATS,
    STANDING_COLUMNS,
    Page,
    catalog_page,
    roster_page,
    write_files,
)
from bot.services.whereabouts import company
from bot.sheet_kinds import DND, FREAK_FEST, TITLES
from bot.store import characters
from bot.store.characters import CharacterRow
from rules.freakfest.catalog import Catalog
from rules.freakfest.rooms.faults import lobby_of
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
    #: The name of each character's room, by id.
    rooms: dict[int, str] = field(default_factory=dict)

    def files(self, typed_format: str) -> dict[str, bytes]:
        """Slow for a large server, so call it outside the transaction and off the event loop."""
        format_ = pick(typed_format, FORMATS, "format")
        pages = []
        for kind in (FREAK_FEST, DND):
            if rows := [row for row in self.rows if row.kind == kind]:
                players = [row.owner_id for row in rows] if self.with_players else None
                pages.append(roster_page(TITLES[kind], kind, map(sheets.load, rows), self.catalog, players))
                if self.with_players and kind == FREAK_FEST:
                    self._add_standing(pages[-1], rows)
        if self.with_catalog:
            pages.append(catalog_page(self.catalog))
        return write_files(pages, format_, "server" if self.with_players else "characters")

    def _add_standing(self, page: Page, rows: list[CharacterRow]) -> None:
        page.header.extend(STANDING_COLUMNS)
        for cells, row in zip(page.rows, rows, strict=True):
            conditions = (condition.name for condition in sheets.character_of(row).conditions)
            cells += [self.rooms.get(row.id, ""), ", ".join(conditions)]


async def of_server(tx: Transaction, typed_part: str) -> Export:
    tx.require_moderator()
    part = pick(typed_part.replace("&", "n"), PARTS, "part")
    kind = part if part in TITLES else None
    rows = [] if part == CATALOG else await characters.find(tx.connection, tx.guild_id, kind=kind)
    with_catalog = part in ("all", CATALOG)
    if not rows and not with_catalog:
        raise Refusal(f"This server has no {TITLES[kind] + ' ' if kind else ''}characters to export.")
    catalog, places = Catalog.of(world := await tx.world()), await company.rooms_by_character(tx)
    _spell_out_lobbies(catalog, lobbies.in_world(world))
    rooms = {id_: catalog.rooms[key].name for id_, key in places.items() if key in catalog.rooms}
    return Export(await as_they_stand(tx, rows), catalog, True, with_catalog, rooms)


def _spell_out_lobbies(catalog: Catalog, saved: dict[str, SavedLobby]) -> None:
    """Give each room its saved lobby's NPCs by name, as another server has no such lobby."""
    for room in list(catalog.rooms.values()):
        if lobby := saved.get(lobby_of(room, saved)):
            counts = Counter(npc.template for npc in lobby.npcs).items()
            catalog.add(replace(room, encounter=tuple(f"{it} x{n}" if n > 1 else it for it, n in counts)))


async def of_player(tx: Transaction) -> Export:
    rows = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id)
    if not rows:
        raise Refusal("You have no characters to export. /character create or /freakfest sheet makes one.")
    return Export(await as_they_stand(tx, rows), Catalog.of(await tx.world()))
