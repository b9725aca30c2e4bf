"""Taking a seat, leaving it, and getting a match under way."""

import json
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

from bot.referee import held_characters, prose, unique_npcs
from bot.referee.availability import playable, require_free
from bot.referee.match import Auto, Invitation, Orders, Seat
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.transaction import Transaction
from bot.store import characters, players
from bot.store.characters import CharacterRow
from bot.store.database import each
from rules import codec
from rules.board import MODERATOR, Fate
from rules.edits import YIELDS, Begin, End, Join, Remove
from rules.entries import Entry, Tone
from rules.game import AnyGame
from rules.names import NAME_LIMIT, clean_name, counted, fold, free_name, pick, tidy_name
from rules.refusal import Refusal
from rules.registry import GAMES

Change = Callable[[], Awaitable[object]]
_DAY = 86_400


def _same(recruit: object) -> object:
    return recruit


async def invite(action: MatchAction, user_id: int, name: str) -> None:
    """Keep the last seat for one player, who is asked to take it."""
    if action.match.own_seat(user_id):
        raise Refusal("You cannot challenge yourself. Name another player or an NPC.")
    action.match.invitation = Invitation(user_id, tidy_name(name))
    if until := await _away_until(action.tx, user_id):
        left = counted(ceil((until - action.tx.now) / _DAY), "day")
        action.say(Entry(None, f"{tidy_name(name)} is away, and is due back within {left}.", Tone.CLOCK))


async def _away_until(tx: Transaction, user_id: int) -> float | None:
    until = (await players.of(tx.connection, tx.guild_id, user_id)).away_until
    return until if until and until > tx.now else None


async def _hand_over_if_away(action: MatchAction, seat: Seat) -> None:
    """Give the bot the new seat of a player who is away, unless they have come to play a game at once."""
    is_present = seat.user_id == action.caller.user_id and action.game.begins_when_full
    if not is_present and await _away_until(action.tx, seat.user_id):
        action.match.orders[seat.name].away = True
        action.say(Entry(seat.name, "is away, and is played by the bot for now", Tone.CLOCK))
        action.play()


async def join(action: MatchAction, character: str | None = None, side: str | None = None) -> None:
    """Seat the caller, on a named character, else the active one, else the game's stock sheet."""
    match, caller = action.match, action.caller
    assert caller.user_id is not None
    action.require_unfinished()
    action.require_unpaused()
    if match.position.begun and not match.own_seat(caller.user_id):
        raise Refusal(f"This {action.game.noun} has begun. A moderator can bring you in with /mod add.")
    if match.invitation and match.invitation.user_id != caller.user_id:
        raise Refusal(f"This challenge is for {match.invitation.name}.")
    seat = match.own_seat(caller.user_id)
    if seat and side and action.game.has_sides and not character and not match.position.begun:
        await reseat(action, seat, side)
        action.say(Entry(seat.name, f"is now on the side {_side(action, side)}"))
    elif seat:
        raise Refusal(f"You are already in this {action.game.noun}, as {seat.name}.")
    else:
        await seat_player(action, caller.user_id, caller.name, character, side)


async def reseat(
    action: MatchAction, seat: Seat, side: str | None = None, change: Change | None = None
) -> None:
    """Seat a player in a lobby afresh: on another side, or after a `change` to their stored sheet.

    While `change` runs the sheet is up to date and free. Undo stops here, as the sheet is not the match's.
    """
    tx, game, ids = action.tx, action.game, {seat.character_id or 0}
    side = _side(action, side) or next(
        v.side for v in action.loaded.board(MODERATOR).seats if v.name == seat.name
    )
    if game.holds_sheets:
        await held_characters.write_back(tx, action.loaded, ids)
        await characters.hold(tx.connection, ids, None)
    if change:
        await change()
    if game.holds_sheets:
        await characters.hold(tx.connection, ids, action.loaded.row.id)
    rows, world = await characters.find(tx.connection, tx.guild_id, ids=ids), await tx.world()
    recruit, said = game.recruit(rows[0].sheet if rows else None, world), len(action.news.entries)
    action.play(
        Remove(seat.name, "leaves"), Join(seat.name, codec.dump(recruit), "" if side == seat.name else side)
    )
    del action.news.entries[said:]
    if game.holds_sheets:
        action.match.undoable = None


async def while_free(tx: Transaction, rows: Iterable[CharacterRow], change: Change) -> None:
    """Make a change to stored sheets with the characters out of their lobbies. A fight refuses it."""
    async with AsyncExitStack() as stack:
        actions: dict[int, MatchAction] = {}
        for row in rows:
            if row.held_by is None:
                continue
            if row.held_by not in actions:
                actions[row.held_by] = await stack.enter_async_context(tx.match(row.held_by))
            action = actions[row.held_by]
            seat = next(seat for seat in action.match.seats if seat.character_id == row.id)
            if action.match.position.begun:
                where = action.loaded.row
                is_known = row.owner_id == tx.caller.user_id or tx.sight.sees(
                    where.channel_id, where.audience
                )
                if not is_known:
                    raise Refusal(f"{row.name} cannot be reached just now.")
                if action.fate_of(seat) is not Fate.PLAYING:
                    raise Refusal(
                        f"{row.name} is out of the fight, but in its encounter until a moderator ends it."
                    )
                require_free(row)
            change = partial(reseat, action, seat, change=change)
        await change()


async def seat_player(
    action: MatchAction,
    user_id: int,
    user_name: str,
    character: str | None,
    side: str | None,
    adapt: Callable[[Any], object] = _same,
) -> None:
    """Seat a player. `adapt` is given their recruit, and returns the one that joins."""
    seat = action.match.own_seat(user_id)
    if seat and action.match.position.begun and action.fate_of(seat) in (Fate.LEFT, Fate.DEAD):
        if await _readmitted(action, seat, character, adapt):
            return
    elif seat:
        who = "You are" if user_id == action.caller.user_id else f"{user_name} is"
        raise Refusal(f"{who} already in this {action.game.noun}, as {seat.name}.")
    if action.game.keeps_secrets and action.match.played_by(user_id):
        raise Refusal(f"A stand-in cannot also take a seat in this {action.game.noun}: it has secrets.")
    row = await playable(action.tx, user_id, action.game.sheet_kind, character)
    recruit = adapt(action.game.recruit(row.sheet if row else None, await action.tx.world()))
    name = _free_name(action, row.name if row else tidy_name(user_name))
    seat = Seat(name, user_id, character_id=row.id if row else None)
    seat.portrait = json.loads(row.sheet).get("portrait", "") if row else ""
    action.match.invitation = None
    how = "joins" if row else "joins on a stock sheet"
    _play_joins(action, _take_seat(action, seat, Orders(), recruit, _side(action, side), how))
    await _hand_over_if_away(action, seat)


async def _readmitted(
    action: MatchAction, seat: Seat, character: str | None, adapt: Callable[[Any], object]
) -> bool:
    """Bring back a player's character who has left. If they come as another, their old seat is retired."""
    row = await playable(action.tx, seat.user_id, action.game.sheet_kind, character)
    if not (row and row.id == seat.character_id and action.game.holds_sheets):
        seats = action.match.seats
        seats[seats.index(seat)] = replace(seat, retired=True)
        return False
    if action.fate_of(seat) is Fate.DEAD or not action.game.readmits:
        raise Refusal(f"{seat.name} is {action.fate_of(seat)}. Name another of that player's characters.")
    if row.held_by not in (None, action.loaded.row.id):
        raise Refusal(f"{row.name} is already in another {action.game.noun}, and can be in only one.")
    recruit = adapt(action.game.recruit(row.sheet, await action.tx.world()))
    action.play(Join(seat.name, codec.dump(recruit)))
    await _hand_over_if_away(action, seat)
    return True


async def npcs_on_offer(tx: Transaction, game: AnyGame) -> dict[str, Callable[[], object]]:
    """What makes each NPC's recruit, by name: the game's own and, for a moderator, their sheets."""
    world = await tx.world()
    offered: dict[str, Callable[[], object]] = {
        name: partial(_same, npc)
        for name, npc in (GAMES[game.key] if tx.is_moderator else game).npcs(world).items()
    }
    if tx.is_moderator and tx.caller.user_id and not game.holds_sheets:
        owned = await characters.find(
            tx.connection, tx.guild_id, owner_id=tx.caller.user_id, kind=game.sheet_kind
        )
        for row in owned:
            name = f"{row.name[: NAME_LIMIT - 7]} (mine)" if row.name in offered else row.name
            offered[name] = partial(game.npc_from, row.sheet, world)
    return offered


async def difficulties(tx: Transaction, game: AnyGame) -> dict[str, str]:
    """Return how hard each of the `npcs_on_offer` is, by name."""

    def rate(npc: Callable[[], object]) -> str:
        try:
            return game.difficulty(npc())
        except Refusal:
            return ""

    npcs = await npcs_on_offer(tx, game)
    return dict(zip(npcs, await each(rate, list(npcs.values())), strict=True))


async def add_npc(
    action: MatchAction,
    typed: str,
    *,
    name: str | None = None,
    side: str | None = None,
    number: int = 1,
    automatic: bool = True,
    hidden: bool | None = None,
) -> None:
    if action.match.invitation:
        raise Refusal(f"The last seat is kept for {action.match.invitation.name}.")
    if not 1 <= number <= action.game.most_seats:
        raise Refusal(f"Add from 1 to {action.game.most_seats} at a time.")
    npcs = await npcs_on_offer(action.tx, action.game)
    npc = pick(typed, npcs, f"{action.game.title} NPC")
    seat_npcs(action, npc, npcs[npc](), number, name=name, side=side, automatic=automatic, hidden=hidden)


def seat_npcs(
    action: MatchAction,
    template: str,
    recruit: object,
    number: int = 1,
    *,
    name: str | None = None,
    side: str | None = None,
    automatic: bool = True,
    hidden: bool | None = None,
) -> None:
    runner, side = (action.tx.is_moderator and action.caller.user_id) or 0, _side(action, side)
    joins = []
    for _ in range(number):
        seat = Seat(_free_name(action, clean_name(name or template)), runner, npc=True, template=template)
        seat.portrait, seat.unique = action.game.portrait(recruit), action.game.is_unique(recruit)
        if seat.unique and fold(template) in unique_npcs.in_play(action.match):
            raise Refusal(f"There is only one {template}, and this {action.game.noun} has it already.")
        orders = Orders(
            Auto.EVERYTHING if automatic else Auto.OFF,
            hidden=action.match.hide_npcs if hidden is None else hidden,
        )
        joins.append(_take_seat(action, seat, orders, recruit, side, "joins as an NPC"))
    _play_joins(action, *joins)


def require_host(action: MatchReader) -> None:
    """The lobby is run by whoever opened it, and by the moderators."""
    action.require_unfinished()
    if action.caller.user_id != action.match.starter_id and not action.tx.is_moderator:
        raise Refusal(f"Only a moderator, or whoever started this {action.game.noun}, can do that.")


def begin(action: MatchAction) -> None:
    require_host(action)
    action.require_unpaused()
    game, seats = action.game, len(action.match.seats)
    if action.match.position.begun:
        raise Refusal(f"This {game.noun} has already begun.")
    if seats < game.fewest_seats:
        needed = counted(game.fewest_seats, "participant")
        advice = "Others can" if action.match.own_seat(action.caller.user_id) else "To play yourself,"
        raise Refusal(f"This {game.noun} needs at least {needed} and has {seats}. {advice} press Join.")
    action.play(Begin())


def leave(action: MatchAction) -> None:
    """Yield, or step out of the lobby. A host with no seat calls the lobby off."""
    action.require_unfinished()
    match = action.match
    hosting = not match.position.begun and action.caller.user_id == match.starter_id
    if hosting and (action.game.begins_when_full or not match.own_seat(match.starter_id)):
        call_off(action, f"{action.caller.name} calls it off.")
    elif match.position.begun and action.fate_of(action.own_seat()) is Fate.DEAD and action.game.holds_sheets:
        raise Refusal(f"{action.own_seat().name} is dead, and has nothing left to give up.")
    else:
        remove(action, action.own_seat(), YIELDS if match.position.begun else "leaves")


def remove(action: MatchAction, seat: Seat, how: str) -> None:
    match = action.match
    if match.position.begun:
        if action.fate_of(seat) is Fate.LEFT:
            raise Refusal(f"{seat.name} is already out of this {action.game.noun}.")
        # In mid-roll the removal has to wait, and must not wait for the very seat that is leaving.
        action.play(Remove(seat.name, how), hurry=lambda ask: ask.seat == seat.name)
    elif match.invitation:
        call_off(action, f"{seat.name} {how}, so the challenge is off.")
    else:
        action.play(Remove(seat.name, how))
        prose.set_aside(match, seat)
        match.seats.remove(seat)
        if not any(entry.seat == seat.name for entry in action.news.entries):
            action.say(Entry(seat.name, how))


def call_off(action: MatchAction, why: str) -> None:
    """Close a lobby, or a spar that has been left."""
    action.say(Entry(None, why))
    action.match.invitation = None
    action.play(End(), hurry=lambda ask: action.match.spar)


def _take_seat(action: MatchAction, seat: Seat, orders: Orders, recruit: object, side: str, how: str) -> Join:
    match, game = action.match, action.game
    if len(match.seats) >= game.most_seats:
        raise Refusal(f"This {game.noun} is full: it has room for {game.most_seats}.")
    match.seats.append(seat)
    prose.take_up(seat, orders, match.orders.get(seat.name))
    match.orders[seat.name] = orders
    if not match.position.begun:
        action.say(Entry(seat.name, f"{how}, on the side {side}" if side else how))
    return Join(seat.name, codec.dump(recruit), side, seat.npc)


def _play_joins(action: MatchAction, *joins: Join) -> None:
    """Each run of the engine loads the whole state, so they share one."""
    match, game = action.match, action.game
    action.play(*joins)
    if game.begins_when_full and len(match.seats) == game.most_seats and not match.position.begun:
        action.play(Begin())


def _side(action: MatchAction, typed: str | None) -> str:
    """A side as it is already spelled on the board, if it is there."""
    if not typed:
        return ""
    sides = {fold(seat.side): seat.side for seat in action.loaded.board(MODERATOR).seats}
    return sides.get(fold(typed)) or clean_name(typed)


def _free_name(action: MatchAction, name: str) -> str:
    return free_name(name, (seat.name for seat in action.match.seats))
