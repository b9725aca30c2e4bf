"""Opening a room's encounter, and bringing latecomers into it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.referee import limits, lobby
from bot.referee.availability import is_approved
from bot.referee.caller import Caller
from bot.referee.delivery import official
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.characters.sheets import character_of
from bot.services.freakfest.lobbies import SavedLobby
from bot.services.rooms import channels, explorers, foes
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.foes import Ready
from bot.services.rooms.report import Report
from bot.services.rooms.ways import Map, Reader
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Fight, Peril, Position, Waiting
from bot.services.whereabouts.sites import Site
from bot.store import matches
from rules.edits import Begin
from rules.entries import Entry, Tone
from rules.freakfest import FreakFest
from rules.names import fold, listing
from rules.refusal import Refusal


async def meet(tx: Transaction, report: Report, site: Site, arriving: Collection[int] = ()) -> None:
    """Set whoever is in a room against its foes, if it has both. A fight that is on takes the `arriving`.

    With no channel of its own, the room is played in the caller's.
    """
    tx, fight = site.there(tx), await explorers.fight_in(tx, site)
    ready = await foes.standing(tx, site)
    if fight:
        party = [it for it in await _party(tx, site, fight.row.audience) if it.row.id in arriving]
        # All but a monster that has just been put there have their seats.
        await _join(tx, fight, site, party, [it for it in ready if it.recruit.unique])
        return
    party, waiting = await _party(tx, site, tx.caller.audience) if ready else [], site.mark(Waiting)
    if not party:
        await site.save(tx, (waiting, None))
    elif await channels.make_way(tx):
        # A room that was waiting, even this one, may have taken the channel since.
        site.marks = await marks.in_room(tx, site.key)
        await meet(tx, report, site, arriving)
    elif await _is_busy(tx):
        if not waiting or arriving:
            names = listing(list(dict.fromkeys(it.name for it in ready))[:4])
            news = f"In {site.name}, the fight with {names} begins once this channel’s match is over."
            report.tell(tx, Entry(None, news, Tone.CLOCK), in_story=False)
        since = waiting.at if waiting else tx.now
        await site.save(tx, (waiting, Waiting(site.key, tx.caller.channel_id, since)))
    else:
        await site.save(tx, (waiting, None))
        await _open(tx, site, party, ready)


async def engage(tx: Transaction, report: Report, who: Explorer) -> None:
    """Begin or join the fight in a character's room, which they have been left out of."""
    await who.require_able(tx)
    if not await who.foes_in_the_way(tx):
        raise Refusal(f"There is nobody to fight in {who.inside().name}.")
    await meet(tx, report, who.inside(), [who.row.id])
    now = await explorers.by_id(tx, who.row.id)
    if not (report.news or (now and now.row.held_by)):
        raise Refusal(
            f"{who.name} cannot join that fight: it is full, has another character of yours, "
            "or is in a channel that you cannot read."
        )


async def _is_busy(tx: Transaction) -> bool:
    is_full = await matches.count_open(tx.connection, tx.guild_id) >= limits.OPEN_MATCHES_PER_SERVER
    return is_full or await tx.match_here() is not None


async def _party(tx: Transaction, site: Site, readers: str) -> list[Explorer]:
    """Return those who can fight, one for each player."""
    party, held_up = dict[int, Explorer](), {it.character_id for it in await marks.every(tx, Peril)}
    for row in sorted(await explorers.rows_in(tx, site), key=lambda row: not row.active):
        position, sheet = site.mark(Position, row.id), character_of(row)
        who = Explorer(row, sheet, position, site, Reader.of(tx, row, position))
        is_free = row.held_by is None and is_approved(tx, row) and row.id not in held_up
        if is_free and sheet.health > 0 and who.reader.reads(readers):
            party.setdefault(row.owner_id, who)
    return list(party.values())


async def _open(tx: Transaction, site: Site, party: list[Explorer], ready: list[Ready]) -> None:
    kept = foes.saved_lobby(site, await tx.world()) or SavedLobby("")
    referee = tx.by(Caller(tx.guild_id, tx.caller.channel_id, audience=tx.caller.audience))
    terms = FreakFest.key, kept.options, kept.turn_limit
    # The lobby is a step of its own, which the channel is not told, as a match's first cannot be undone.
    async with referee.new_match(*terms, title=kept.title or site.name, pace=kept.pace) as opening:
        await _seat(opening, site, party, ready[: FreakFest.most_seats - 1])
        opening.aside = True
    await site.save(tx, (site.mark(Fight), Fight(site.key, opening.loaded.row.id)))
    if left := foes.survivors(site):
        await site.save(tx, (left, replace(left, truce=())))
    async with referee.match(opening.loaded.row.id) as action:
        action.play(Begin())


async def _join(
    tx: Transaction, fight: LoadedMatch, site: Site, party: list[Explorer], ready: list[Ready]
) -> None:
    if party or ready:
        async with tx.by(official(fight.row)).match(fight) as action:
            await _seat(action, site, party, ready)


async def _seat(action: MatchAction, site: Site, party: list[Explorer], ready: list[Ready]) -> None:
    """Seat as many as there is room for."""
    match, known = action.match, await Map.of(action.tx)
    for it in ready[: FreakFest.most_seats - len(match.seats)]:
        _seat_foe(action, it)
    for who in party:
        ways = [way for way in known.ways(site.key, who.sheet, who.reader) if not way.bar]
        back = who.position.came_from if who.position else ""
        exits = tuple(sorted((way.room.name for way in ways), key=lambda name: fold(name) != back))
        seat = match.own_seat(who.row.owner_id)
        if len(match.seats) < FreakFest.most_seats or (seat and seat.character_id == who.row.id):
            # Their player may have another character in it, or have been carried out of it dead.
            with suppress(Refusal):
                await lobby.seat_player(
                    action, who.row.owner_id, who.name, who.name, None, partial(replace, exits=exits)
                )


def _seat_foe(action: MatchAction, it: Ready) -> None:
    """One that would turn into a unique NPC which the fight has already is left out."""
    foe, seats, said = it.foe, len(action.match.seats), len(action.news.entries)
    try:
        lobby.seat_npcs(
            action,
            foe.template,
            it.recruit,
            name=foe.name,
            side=foe.side,
            automatic=foe.automatic,
            hidden=foe.hidden,
        )
    except Refusal:
        del action.match.seats[seats:], action.news.entries[said:]
