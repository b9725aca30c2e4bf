"""Signing up players and NPCs, and what each brings to a match."""

import json
from contextlib import suppress

from bot.referee.availability import playable, require_approved
from bot.referee.lobby import npcs_on_offer
from bot.referee.match import Seat
from bot.referee.transaction import Transaction
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.state import Entrant
from bot.store import characters
from rules import codec
from rules.edits import Join
from rules.engine import advance
from rules.names import counted, pick, split_names, tidy_name
from rules.refusal import Refusal
from rules.tape import News
from rules.tournaments import MOST_ENTRANTS


async def join(tx: Transaction, progress: Progress, character: str | None) -> Entrant:
    """Enter the caller, on a named character, else the active one, else the game's stock sheet."""
    tournament, game, user_id = progress.tournament, progress.game, tx.caller.user_id
    assert user_id is not None
    if (seed := tournament.seed_of(user_id)) is not None and progress.status == "signup":
        raise Refusal(f"You are already in, as {tournament.entrants[seed].name}. Leave first to change that.")
    _require_room(progress, 1)
    row = await playable(tx, user_id, game.sheet_kind, character)
    entrant = Entrant(tournament.free_name(row.name if row else tidy_name(tx.caller.name)), user_id)
    entrant.character_id = row.id if row else None
    recruit = game.recruit(row.sheet if row else None, await tx.world(()))
    _rehearse(progress, Join(entrant.name, codec.dump(recruit)))
    tournament.entrants.append(entrant)
    await progress.save(tx)
    return entrant


async def add_npcs(tx: Transaction, progress: Progress, typed: str, copies: int = 1) -> list[Entrant]:
    tx.require_moderator()
    tournament, npcs = progress.tournament, await npcs_on_offer(tx, progress.game)
    names = split_names(typed, npcs)
    if not names or copies < 1:
        raise Refusal("Name at least one NPC, with a count of 1 or more.")
    _require_room(progress, len(names) * copies)
    for name in names:
        npc = pick(name, npcs, f"{progress.game.title} NPC")
        recruit = codec.dump(npcs[npc]())
        _rehearse(progress, Join(npc, recruit, npc=True))
        for _ in range(copies):
            entrant = Entrant(tournament.free_name(tidy_name(npc)), npc=npc, recruit=recruit)
            tournament.entrants.append(entrant)
    await progress.save(tx)
    return tournament.entrants[-len(names) * copies :]


def npc_seat(progress: Progress, entrant: Entrant) -> tuple[Seat, Join]:
    portrait = progress.game.portrait(codec.load(progress.game.recruit_type, entrant.recruit))
    seat = Seat(entrant.name, 0, npc=True, portrait=portrait, template=entrant.npc)
    return seat, Join(entrant.name, entrant.recruit, npc=True)


async def player_seat(tx: Transaction, progress: Progress, entrant: Entrant) -> tuple[Seat, Join]:
    """On their sheet as it stands now. If that is gone or cannot be played, the match must still be."""
    game, world = progress.game, await tx.world(())
    for row in await characters.find(tx.connection, tx.guild_id, ids=[entrant.character_id or 0]):
        with suppress(Refusal):
            require_approved(tx, row)
            joining = Join(entrant.name, codec.dump(game.recruit(row.sheet, world)))
            _rehearse(progress, joining)
            portrait = json.loads(row.sheet).get("portrait", "")
            return Seat(entrant.name, entrant.user_id, character_id=row.id, portrait=portrait), joining
    return Seat(entrant.name, entrant.user_id), Join(entrant.name, codec.dump(game.recruit(None, world)))


def _require_room(progress: Progress, more: int) -> None:
    progress.require_signup()
    room = MOST_ENTRANTS - len(progress.tournament.entrants)
    if more > room:
        left = f"has {counted(room, 'place')} left" if room else "is full"
        raise Refusal(f"A tournament takes {MOST_ENTRANTS} entrants at most, and this one {left}.")


def _rehearse(progress: Progress, joining: Join) -> None:
    """Refuse a sheet that the game would not seat."""
    lobby = progress.tournament.lobbies[0]
    advance(progress.game, lobby, lambda sides: sides, lambda ask: ask.safe, News(), [joining])
