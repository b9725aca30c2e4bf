"""Taking a seat, leaving it, and getting a match under way."""

import json
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial

from bot.referee import held_characters, prose
from bot.referee.availability import playable, require_free
from bot.referee.match import Auto, Invitation, Orders, Seat
from bot.referee.sitting import Sitting
from bot.referee.transaction import Visit
from bot.store import characters
from bot.store.characters import CharacterRow
from rules import codec
from rules.board import MODERATOR, Fate
from rules.edits import Begin, End, Join, Remove
from rules.entries import Entry
from rules.game import AnyGame
from rules.names import NAME_LIMIT, clean_name, counted, fold, free_name, pick, tidy_name
from rules.refusal import Refusal

Change = Callable[[], Awaitable[object]]


def invite(sitting: Sitting, user_id: int, name: str) -> None:
    """Keep the last seat for one player, who is asked to take it."""
    if sitting.match.own_seat(user_id):
        raise Refusal("You cannot challenge yourself. Name another player or an NPC.")
    sitting.match.invitation = Invitation(user_id, tidy_name(name))


async def join(sitting: Sitting, character: str | None = None, side: str | None = None) -> None:
    """Seat the caller, on a named character, else the active one, else the game's stock sheet."""
    match, caller = sitting.match, sitting.caller
    assert caller.user_id is not None
    sitting.require_unfinished()
    sitting.require_unpaused()
    if match.position.begun and not match.own_seat(caller.user_id):
        raise Refusal(f"This {sitting.game.noun} has begun. A moderator can bring you in with /mod add.")
    if match.invitation and match.invitation.user_id != caller.user_id:
        raise Refusal(f"This challenge is for {match.invitation.name}.")
    seat = match.own_seat(caller.user_id)
    if seat and side and sitting.game.has_sides and not character and not match.position.begun:
        await reseat(sitting, seat, side)
        sitting.say(Entry(seat.name, f"is now on the side {_side(sitting, side)}"))
    elif seat:
        raise Refusal(f"You are already in this {sitting.game.noun}, as {seat.name}.")
    else:
        await seat_player(sitting, caller.user_id, caller.name, character, side)


async def reseat(sitting: Sitting, seat: Seat, side: str | None = None, change: Change | None = None) -> None:
    """Seat a player in a lobby afresh: on another side, or after a `change` to their stored sheet.

    While `change` runs the sheet is up to date and free. Undo stops here, as the sheet is not the match's.
    """
    visit, game, ids = sitting.visit, sitting.game, {seat.character_id or 0}
    side = _side(sitting, side) or next(
        v.side for v in sitting.scene.board(MODERATOR).seats if v.name == seat.name
    )
    if game.holds_sheets:
        await held_characters.write_back(visit, sitting.scene, ids)
        await characters.hold(visit.connection, ids, None)
    if change:
        await change()
    if game.holds_sheets:
        await characters.hold(visit.connection, ids, sitting.scene.row.id)
    rows, world = await characters.find(visit.connection, visit.guild_id, ids=ids), await visit.world()
    recruit, said = game.recruit(rows[0].sheet if rows else None, world), len(sitting.news.entries)
    sitting.play(
        Remove(seat.name, "leaves"), Join(seat.name, codec.dump(recruit), "" if side == seat.name else side)
    )
    del sitting.news.entries[said:]
    if game.holds_sheets:
        sitting.match.undoable = None


async def while_free(visit: Visit, rows: Iterable[CharacterRow], change: Change) -> None:
    """Make a change to stored sheets with the characters out of their lobbies. A fight refuses it."""
    async with AsyncExitStack() as stack:
        sittings: dict[int, Sitting] = {}
        for row in rows:
            if row.held_by is None:
                continue
            if row.held_by not in sittings:
                sittings[row.held_by] = await stack.enter_async_context(visit.match(row.held_by))
            sitting = sittings[row.held_by]
            seat = next(seat for seat in sitting.match.seats if seat.character_id == row.id)
            if sitting.match.position.begun:
                where = sitting.scene.row
                is_known = row.owner_id == visit.caller.user_id or visit.sight.sees(
                    where.channel_id, where.audience
                )
                if not is_known:
                    raise Refusal(f"{row.name} cannot be reached just now.")
                if sitting.fate_of(seat) is not Fate.PLAYING:
                    raise Refusal(
                        f"{row.name} is out of the fight, but in its encounter until a moderator ends it."
                    )
                require_free(row)
            change = partial(reseat, sitting, seat, change=change)
        await change()


async def seat_player(
    sitting: Sitting, user_id: int, user_name: str, character: str | None, side: str | None
) -> None:
    seat = sitting.match.own_seat(user_id)
    if seat and sitting.match.position.begun and sitting.fate_of(seat) in (Fate.LEFT, Fate.DEAD):
        if await _readmitted(sitting, seat, character):
            return
    elif seat:
        who = "You are" if user_id == sitting.caller.user_id else f"{user_name} is"
        raise Refusal(f"{who} already in this {sitting.game.noun}, as {seat.name}.")
    if sitting.game.keeps_secrets and sitting.match.played_by(user_id):
        raise Refusal(f"A stand-in cannot also take a seat in this {sitting.game.noun}: it has secrets.")
    row = await playable(sitting.visit, user_id, sitting.game.sheet_kind, character)
    recruit = sitting.game.recruit(row.sheet if row else None, await sitting.visit.world())
    name = _free_name(sitting, row.name if row else tidy_name(user_name))
    seat = Seat(name, user_id, character_id=row.id if row else None)
    seat.portrait = json.loads(row.sheet).get("portrait", "") if row else ""
    sitting.match.invitation = None
    _take_seat(sitting, seat, Orders(), recruit, side, "joins" if row else "joins on a stock sheet")


async def _readmitted(sitting: Sitting, seat: Seat, character: str | None) -> bool:
    """Bring back a player's character who has left. If they come as another, their old seat is retired."""
    row = await playable(sitting.visit, seat.user_id, sitting.game.sheet_kind, character)
    if not (row and row.id == seat.character_id and sitting.game.holds_sheets):
        seats = sitting.match.seats
        seats[seats.index(seat)] = replace(seat, retired=True)
        return False
    if sitting.fate_of(seat) is Fate.DEAD or not sitting.game.readmits:
        raise Refusal(f"{seat.name} is {sitting.fate_of(seat)}. Name another of that player's characters.")
    recruit = sitting.game.recruit(row.sheet, await sitting.visit.world())
    sitting.play(Join(seat.name, codec.dump(recruit)))
    return True


async def npcs_on_offer(visit: Visit, game: AnyGame) -> dict[str, Callable[[], object]]:
    """What makes each NPC's recruit, by name: the game's own and, for a moderator, their sheets."""
    world = await visit.world()
    offered: dict[str, Callable[[], object]] = {
        name: partial(_same, npc) for name, npc in game.npcs(world).items()
    }
    if visit.is_moderator and visit.caller.user_id and not game.holds_sheets:
        owned = await characters.find(
            visit.connection, visit.guild_id, owner_id=visit.caller.user_id, kind=game.sheet_kind
        )
        for row in owned:
            name = f"{row.name[: NAME_LIMIT - 7]} (mine)" if row.name in offered else row.name
            offered[name] = partial(game.npc_from, row.sheet, world)
    return offered


def _same(recruit: object) -> object:
    return recruit


async def add_npc(
    sitting: Sitting,
    typed: str,
    *,
    name: str | None = None,
    side: str | None = None,
    number: int = 1,
    automatic: bool = True,
    hidden: bool | None = None,
) -> None:
    if sitting.match.invitation:
        raise Refusal(f"The last seat is kept for {sitting.match.invitation.name}.")
    if not 1 <= number <= sitting.game.most_seats:
        raise Refusal(f"Add from 1 to {sitting.game.most_seats} at a time.")
    npcs = await npcs_on_offer(sitting.visit, sitting.game)
    npc = pick(typed, npcs, f"{sitting.game.title} NPC")
    recruit = npcs[npc]()
    for _ in range(number):
        seat_npc(sitting, npc, recruit, name=name, side=side, automatic=automatic, hidden=hidden)


def seat_npc(
    sitting: Sitting,
    template: str,
    recruit: object,
    *,
    name: str | None = None,
    side: str | None = None,
    automatic: bool = True,
    hidden: bool | None = None,
) -> Seat:
    runner = (sitting.visit.is_moderator and sitting.caller.user_id) or 0
    seat = Seat(_free_name(sitting, clean_name(name or template)), runner, npc=True, template=template)
    seat.portrait = sitting.game.portrait(recruit)
    orders = Orders(
        Auto.EVERYTHING if automatic else Auto.OFF,
        hidden=sitting.match.hide_npcs if hidden is None else hidden,
    )
    _take_seat(sitting, seat, orders, recruit, side, "joins as an NPC")
    return seat


def require_host(sitting: Sitting) -> None:
    """The lobby is run by whoever opened it, and by the moderators."""
    sitting.require_unfinished()
    if sitting.caller.user_id != sitting.match.starter_id and not sitting.visit.is_moderator:
        raise Refusal(f"Only a moderator, or whoever started this {sitting.game.noun}, can do that.")


def begin(sitting: Sitting) -> None:
    require_host(sitting)
    sitting.require_unpaused()
    game, seats = sitting.game, len(sitting.match.seats)
    if sitting.match.position.begun:
        raise Refusal(f"This {game.noun} has already begun.")
    if seats < game.fewest_seats:
        needed = counted(game.fewest_seats, "participant")
        advice = "Others can" if sitting.match.own_seat(sitting.caller.user_id) else "To play yourself,"
        raise Refusal(f"This {game.noun} needs at least {needed} and has {seats}. {advice} press Join.")
    sitting.play(Begin())


def leave(sitting: Sitting) -> None:
    """Yield, or step out of the lobby. A host with no seat calls the lobby off."""
    sitting.require_unfinished()
    match = sitting.match
    hosting = not match.position.begun and sitting.caller.user_id == match.starter_id
    if hosting and (sitting.game.begins_when_full or not match.own_seat(match.starter_id)):
        call_off(sitting, f"{sitting.caller.name} calls it off.")
    else:
        remove(sitting, sitting.own_seat(), "yields" if match.position.begun else "leaves")


def remove(sitting: Sitting, seat: Seat, how: str) -> None:
    match = sitting.match
    if match.position.begun:
        if sitting.fate_of(seat) is Fate.LEFT:
            raise Refusal(f"{seat.name} is already out of this {sitting.game.noun}.")
        # In mid-roll the removal has to wait, and must not wait for the very seat that is leaving.
        sitting.play(Remove(seat.name, how), hurry=lambda ask: ask.seat == seat.name)
    elif match.invitation:
        call_off(sitting, f"{seat.name} {how}, so the challenge is off.")
    else:
        sitting.play(Remove(seat.name, how))
        prose.set_aside(match, seat)
        match.seats.remove(seat)
        if not any(entry.seat == seat.name for entry in sitting.news.entries):
            sitting.say(Entry(seat.name, how))


def call_off(sitting: Sitting, why: str) -> None:
    """Close a lobby."""
    sitting.say(Entry(None, why))
    sitting.match.invitation = None
    sitting.play(End())


def _take_seat(
    sitting: Sitting, seat: Seat, orders: Orders, recruit: object, side: str | None, how: str
) -> None:
    match, game = sitting.match, sitting.game
    if len(match.seats) >= game.most_seats:
        raise Refusal(f"This {game.noun} is full: it has room for {game.most_seats}.")
    side = _side(sitting, side)
    match.seats.append(seat)
    prose.take_up(seat, orders, match.orders.get(seat.name))
    match.orders[seat.name] = orders
    if not match.position.begun:
        sitting.say(Entry(seat.name, f"{how}, on the side {side}" if side else how))
    sitting.play(Join(seat.name, codec.dump(recruit), side, seat.npc))
    if game.begins_when_full and len(match.seats) == game.most_seats and not match.position.begun:
        sitting.play(Begin())


def _side(sitting: Sitting, typed: str | None) -> str:
    """A side as it is already spelled on the board, if it is there."""
    if not typed:
        return ""
    sides = {fold(seat.side): seat.side for seat in sitting.scene.board(MODERATOR).seats}
    return sides.get(fold(typed)) or clean_name(typed)


def _free_name(sitting: Sitting, name: str) -> str:
    return free_name(name, (seat.name for seat in sitting.match.seats))
