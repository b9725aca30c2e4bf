"""The NPCs that wait in a room."""

from dataclasses import dataclass

from bot.referee import unique_npcs
from bot.referee.transaction import Transaction
from bot.services.freakfest import lobbies
from bot.services.freakfest.lobbies import SavedLobby
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Foe, Monster, Survivors, among
from bot.services.whereabouts.sites import Site
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.recruit import Recruit, recruit_npc
from rules.freakfest.rooms.faults import lobby_of
from rules.freakfest.rooms.layout import foes_listed
from rules.game import World
from rules.names import fold


@dataclass(frozen=True, slots=True)
class Ready:
    """A foe that is on its feet."""

    foe: Foe
    recruit: Recruit

    @property
    def name(self) -> str:
        return self.foe.name or self.foe.template


def saved_lobby(site: Site, world: World) -> SavedLobby | None:
    saved = lobbies.in_world(world)
    return saved.get(lobby_of(site.room, saved))


def survivors(site: Site) -> Survivors | None:
    left = site.mark(Survivors)
    return left if left and left.listed == site.room.encounter else None


def listed(site: Site, world: World, catalog: Catalog) -> list[Foe]:
    """Return the room's own encounter, or what is left of it."""
    if left := survivors(site):
        return list(left.foes)
    if lobby := saved_lobby(site, world):
        return [Foe(it.template, it.name, it.side, it.automatic, it.hidden) for it in lobby.npcs]
    return [Foe(name) for name in foes_listed(site.room.encounter, catalog)]


async def standing(tx: Transaction, site: Site) -> list[Ready]:
    """Return those who would fight now. A unique NPC that is down, moved or in a fight would not."""
    left, monsters = survivors(site), among(site.marks, Monster)
    if not (monsters or (left.foes if left else site.room.encounter)):
        return []
    catalog, found = Catalog.of(world := await tx.world()), list[Ready]()
    moved = {it.key for it in await marks.every(tx, Monster) if it.room != site.key}
    for foe in (*listed(site, world, catalog), *(Foe(it.name) for it in monsters)):
        if (npc := catalog.npcs.get(key := fold(foe.template))) is None:
            continue
        if npc.unique and (key in moved or await unique_npcs.match_with(tx, FreakFest.key, npc.name)):
            continue
        moved |= {key}
        is_kept = foe.sheet and not npc.unique
        recruit = (
            Recruit.kept(npc, foe.sheet, catalog, world) if is_kept else recruit_npc(npc, catalog, world)
        )
        if recruit.character.health > 0:
            recruit.room = site.key
            found.append(Ready(Foe(npc.name, foe.name, foe.side, foe.automatic, foe.hidden), recruit))
    return found
