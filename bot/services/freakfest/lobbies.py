"""Lobbies that moderators save ahead of time, and open by name. They are kept beside the catalog."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.referee import lobby
from bot.referee.durations import write_limit
from bot.referee.match import Auto, Pace
from bot.referee.scene import Scene
from bot.referee.sitting import Sitting
from bot.referee.transaction import Visit
from bot.store import matches
from rules import codec
from rules.board import MODERATOR
from rules.freakfest import FreakFest
from rules.names import clean_name, fold, pick
from rules.refusal import Refusal

_KIND = "encounter"


@dataclass(slots=True)
class SavedNpc:
    #: Its figures are this catalog entry's on the day that the lobby is opened.
    template: str
    name: str
    side: str
    automatic: bool
    hidden: bool


@dataclass(slots=True)
class SavedLobby:
    name: str
    npcs: list[SavedNpc] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    title: str = ""
    pace: Pace | None = None
    #: As it would be typed.
    turn_limit: str | None = None
    hide_npcs: bool = False


async def saved(visit: Visit) -> list[SavedLobby]:
    visit.require_moderator()
    bodies = (await visit.world()).catalog.get(_KIND, {})
    return [codec.load(SavedLobby, body) for body in bodies.values()]


async def look_up(visit: Visit, typed: str) -> SavedLobby:
    lobbies = {each.name: each for each in await saved(visit)}
    if not lobbies:
        raise Refusal(
            "No lobby is saved yet. Set one up with /freakfest start, and then use /freakfest save."
        )
    return lobbies[pick(typed, lobbies, "saved lobby")]


async def save(visit: Visit, name: str) -> SavedLobby:
    """Keep the set-up of the channel's encounter, in the place of any of that name."""
    visit.require_moderator()
    name = clean_name(name)
    stored = await matches.in_channel(visit.connection, visit.guild_id, visit.caller.channel_id)
    if stored is None or stored.row.game != FreakFest.key:
        raise Refusal("This channel has no Freak Fest lobby to save. /freakfest start opens one.")
    scene = Scene.of(stored)
    match, limit = scene.match, write_limit(scene.match.turn_limit)
    kept = SavedLobby(name, _npcs(scene), match.options, match.title, match.pace, limit, match.hide_npcs)
    _recruits(kept, scene.game.npcs(await visit.world()))
    await visit.save_entries([(_KIND, name, kept)])
    await visit.audit(f"saves the lobby {name}")
    return kept


async def delete(visit: Visit, kept: SavedLobby) -> None:
    visit.require_moderator()
    await visit.write_entries({(_KIND, fold(kept.name)): None})
    await visit.audit(f"deletes the saved lobby {kept.name}")


async def fill(sitting: Sitting, kept: SavedLobby) -> None:
    """Seat a saved lobby's NPCs in one that has just been opened."""
    recruits = _recruits(kept, sitting.game.npcs(await sitting.visit.world()))
    sitting.match.hide_npcs = kept.hide_npcs
    for npc, recruit in zip(kept.npcs, recruits, strict=True):
        lobby.seat_npc(
            sitting,
            npc.template,
            recruit,
            name=npc.name,
            side=npc.side,
            automatic=npc.automatic,
            hidden=npc.hidden,
        )


async def seating(visit: Visit, template: str) -> list[str]:
    """The saved lobbies that have this NPC."""
    lobbies = await saved(visit)
    return [each.name for each in lobbies if any(fold(npc.template) == fold(template) for npc in each.npcs)]


def _npcs(scene: Scene) -> list[SavedNpc]:
    sides = {seat.name: seat.side for seat in scene.board(MODERATOR).seats}
    seats = [(seat, scene.match.orders[seat.name]) for seat in scene.match.seats if seat.npc]
    return [
        SavedNpc(
            seat.template or seat.name,
            seat.name,
            sides[seat.name],
            orders.auto is Auto.EVERYTHING,
            orders.hidden,
        )
        for seat, orders in seats
        if seat.name in sides
    ]


def _recruits(kept: SavedLobby, offered: Mapping[str, object]) -> list[object]:
    by_key = {fold(name): recruit for name, recruit in offered.items()}
    for npc in kept.npcs:
        if fold(npc.template) not in by_key:
            raise Refusal(f"{kept.name} needs the NPC {npc.template}, which is not in the catalog.")
    return [by_key[fold(npc.template)] for npc in kept.npcs]
