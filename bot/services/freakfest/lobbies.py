"""Lobbies that moderators save ahead of time, and open by name. They are kept beside the catalog."""

from dataclasses import dataclass, field, replace

from bot.referee import lobby
from bot.referee.durations import write_limit
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Auto, Pace
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.store import matches
from rules import codec
from rules.board import MODERATOR
from rules.freakfest import FreakFest
from rules.game import World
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


async def saved(tx: Transaction) -> list[SavedLobby]:
    tx.require_moderator()
    return list(in_world(await tx.world()).values())


def in_world(world: World) -> dict[str, SavedLobby]:
    """Return the saved lobbies, by folded name."""
    return {key: codec.load(SavedLobby, body) for key, body in world.catalog.get(_KIND, {}).items()}


async def look_up(tx: Transaction, typed: str) -> SavedLobby:
    lobbies = {each.name: each for each in await saved(tx)}
    if not lobbies:
        raise Refusal(
            "No lobby is saved yet. Set one up with /freakfest start, and then use /freakfest save."
        )
    return lobbies[pick(typed, lobbies, "saved lobby")]


async def save(tx: Transaction, name: str) -> SavedLobby:
    """Keep the set-up of the channel's encounter, in the place of any of that name."""
    tx.require_moderator()
    name = clean_name(name)
    stored = await matches.in_channel(tx.connection, tx.guild_id, tx.caller.channel_id)
    if stored is None or stored.row.game != FreakFest.key:
        raise Refusal("This channel has no Freak Fest lobby to save. /freakfest start opens one.")
    loaded = LoadedMatch.of(stored)
    match, limit = loaded.match, write_limit(loaded.match.turn_limit)
    kept = SavedLobby(name, _npcs(loaded), match.options, match.title, match.pace, limit, match.hide_npcs)
    await _recruits(tx, kept)
    await tx.save_entries([(_KIND, name, kept)])
    await tx.audit(f"saves the lobby {name}")
    return kept


async def delete(tx: Transaction, kept: SavedLobby) -> None:
    tx.require_moderator()
    await tx.write_entries({(_KIND, fold(kept.name)): None})
    await tx.audit(f"deletes the saved lobby {kept.name}")


async def fill(action: MatchAction, kept: SavedLobby) -> None:
    """Seat a saved lobby's NPCs in one that has just been opened."""
    recruits = await _recruits(action.tx, kept)
    action.match.hide_npcs = kept.hide_npcs
    for npc, recruit in zip(kept.npcs, recruits, strict=True):
        lobby.seat_npcs(
            action,
            npc.template,
            recruit,
            name=npc.name,
            side=npc.side,
            automatic=npc.automatic,
            hidden=npc.hidden,
        )


def _npcs(loaded: LoadedMatch) -> list[SavedNpc]:
    sides = {seat.name: seat.side for seat in loaded.board(MODERATOR).seats}
    npcs = []
    for seat in loaded.match.seats:
        if seat.npc and seat.name in sides:
            template, orders = seat.template or seat.name, loaded.match.orders[seat.name]
            automatic = orders.auto is Auto.EVERYTHING
            npcs.append(SavedNpc(template, seat.name, sides[seat.name], automatic, orders.hidden))
    return npcs


async def _recruits(tx: Transaction, kept: SavedLobby) -> list[object]:
    """A lobby keeps its examples, even once the server hides them."""
    offered = FreakFest().npcs(replace(await tx.world(), examples=True))
    by_key = {fold(name): recruit for name, recruit in offered.items()}
    for npc in kept.npcs:
        if fold(npc.template) not in by_key:
            raise Refusal(f"{kept.name} needs the NPC {npc.template}, which is not in the catalog.")
    return [by_key[fold(npc.template)] for npc in kept.npcs]
