"""Opening a tournament, signing up its players and NPCs, and making its draw."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from bot.referee.availability import playable, require_approved
from bot.referee.durations import read_limit
from bot.referee.lobby import npcs_on_offer
from bot.referee.match import Seat
from bot.referee.new_matches import pace_for
from bot.referee.transaction import Transaction
from bot.services.tournaments import queries
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.queries import TournamentRow
from bot.services.tournaments.state import TIMER, Entrant, Seeding, Tournament
from bot.store import characters
from rules import codec, olympics
from rules.edits import Join
from rules.engine import advance, opening
from rules.game import AnyGame, World
from rules.names import clean_name, counted, find, list_items, pick, split_names, tidy_name
from rules.olympics.programme import SHIPPED
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.tape import News
from rules.tournaments import FEWEST_ENTRANTS, MOST_ENTRANTS, Format
from rules.tournaments.draw import seeding

OLYMPICS = "olympics"
PLAYABLE = tuple(GAMES)
FORMATS = (Format.KNOCKOUT, Format.DOUBLE_KNOCKOUT, Format.ROUND_ROBIN)
MOST_EVENTS = 12
#: Without a turn limit, one no-show would hold everyone up for good.
_TURN_LIMIT = 86_400
_USUAL_EVENTS = [event.name for event in SHIPPED[:3]]
#: Anyone can be drawn against anyone.
_FIXED = {"size_limit": "off"}


@dataclass(frozen=True, slots=True)
class Terms:
    """As a moderator typed them."""

    name: str
    game: str
    format: str | None = None
    events: str | None = None
    turn_limit: str | None = None
    seeding: str | None = None
    options: str | None = None
    pace: str | None = None


def read_game(typed: str, keys: tuple[str, ...] = PLAYABLE) -> AnyGame:
    titles = {GAMES[key].title: key for key in keys}
    return GAMES[titles.get(find(typed, titles) or "") or pick(typed, keys, "game")]


def open_options(game: AnyGame) -> list[str]:
    return [option.name for option in game.as_a_spar().options if option.name not in (*_FIXED, "event")]


async def start(tx: Transaction, terms: Terms) -> Progress:
    tx.require_moderator()
    caller, settings = tx.caller, tx.settings
    latest = await queries.in_channel(tx.connection, tx.guild_id, caller.channel_id)
    if latest and latest.open_in is not None:
        name = latest.load().name
        raise Refusal(f"{name} is still going here. Use another channel, or /tournament end first.")
    # A game that holds its characters would carry one match's wounds into the next.
    game, world = read_game(terms.game).as_a_spar(), await tx.world()
    options, events = _read_options(game, terms.options or "", world), _read_events(game, terms, world)
    each = [{"event": event} for event in events] or [_FIXED | options]
    tournament = Tournament(
        clean_name(terms.name),
        game.key,
        Format.GAMES if events else Format(pick(terms.format or Format.KNOCKOUT, FORMATS, "format")),
        caller.user_id or 0,
        [opening(game, given, world) for given in each],
        events,
        options,
        read_limit(terms.turn_limit) if terms.turn_limit else settings.turn_limit or _TURN_LIMIT,
        pace_for(tx, game, terms.pace),
        Seeding(pick(terms.seeding or Seeding.RATING, Seeding, "seeding")),
    )
    here = caller.channel_id
    row = TournamentRow(0, tx.guild_id, here, here, tx.now, codec.dump(tournament), caller.audience)
    await queries.add(tx.connection, row)
    await tx.audit(f"opens the tournament {tournament.name}")
    return Progress(row)


async def begin(tx: Transaction, progress: Progress, ratings: Mapping[int, float]) -> None:
    """`ratings` are by user, with 0 for where everyone starts."""
    tx.require_moderator()
    progress.require_unfinished()
    tournament, entrants = progress.tournament, progress.tournament.entrants
    if tournament.begun:
        raise Refusal(f"{tournament.name} has already begun.")
    if len(entrants) < FEWEST_ENTRANTS:
        raise Refusal(
            f"{tournament.name} has {counted(len(entrants), 'entrant')} and needs {FEWEST_ENTRANTS}. "
            "Players press Join, and /tournament add enters NPCs."
        )
    by_rating = tournament.seeding is Seeding.RATING
    order = seeding([ratings.get(it.user_id, 0.0) if by_rating else 0.0 for it in entrants], tx.die)
    tournament.entrants, tournament.begun = [entrants[index] for index in order], True
    await progress.save(tx)
    await tx.set_timer(TIMER, progress.row.id, tx.now)
    await tx.audit(f"begins the tournament {tournament.name}")


def _read_events(game: AnyGame, terms: Terms, world: World) -> list[str]:
    if game.key != OLYMPICS:
        if terms.events:
            raise Refusal(f"Only an Olympic Games has events. Leave them out for {game.title}.")
        return []
    if terms.format:
        raise Refusal("An Olympic Games is several races and a medal table. Leave the format out.")
    on_offer = olympics.events(world)
    typed = split_names(terms.events, on_offer) if terms.events else _USUAL_EVENTS
    if not 1 <= len(typed) <= MOST_EVENTS:
        raise Refusal(f"An Olympic Games has from 1 to {MOST_EVENTS} events, not {len(typed)}.")
    return [pick(name, on_offer, "event") for name in typed]


def _read_options(game: AnyGame, typed: str, world: World) -> dict[str, str]:
    given = {}
    for item in list_items(typed):
        if not open_options(game):
            raise Refusal(f"{game.title} has no options. Its races go under events.")
        name, *value = (part.strip() for part in re.split("[:=]", item, maxsplit=1))
        if not any(value):
            raise Refusal(f"“{item[:40]}” needs a name, a colon and a value, such as best_of: 3.")
        name = pick(name, open_options(game), f"{game.title} option")
        if name in given:
            raise Refusal(f"The option {name} is given twice.")
        given[name] = value[0]
    return {name: value for name, value in game.settle_options(given, world).items() if name in given}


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
    recruit = game.recruit(row.sheet if row else None, await _world_for(tx, game))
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
    game, world = progress.game, await _world_for(tx, progress.game)
    for row in await characters.find(tx.connection, tx.guild_id, ids=[entrant.character_id or 0]):
        with suppress(Refusal):
            require_approved(tx, row)
            joining = Join(entrant.name, codec.dump(game.recruit(row.sheet, world)))
            _rehearse(progress, joining)
            portrait = json.loads(row.sheet).get("portrait", "")
            return Seat(entrant.name, entrant.user_id, character_id=row.id, portrait=portrait), joining
    return Seat(entrant.name, entrant.user_id), Join(entrant.name, codec.dump(game.recruit(None, world)))


async def _world_for(tx: Transaction, game: AnyGame) -> World:
    """Only a sheet that lasts between matches names anything in the catalog."""
    return await tx.world(None if GAMES[game.key].holds_sheets else ())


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
