"""Deleting all that is stored of a user or a server, at the host's command."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from pydantic import ValidationError

from bot.referee import lobby
from bot.referee.caller import Caller
from bot.referee.referee import Referee
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin import forget_queries
from bot.services.admin.redaction import Redaction, Renamer, disown
from bot.services.characters.sheets import character_of
from bot.services.checks import forgetting as checks
from bot.services.events import forgetting as stored_events
from bot.services.tournaments import forgetting as tournaments
from bot.services.whiff import whiffs
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, matches
from bot.store.characters import CharacterRow
from rules import codec
from rules.edits import End
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.olympics import events
from rules.refusal import Refusal
from rules.registry import GAMES


@dataclass(slots=True)
class Forgotten:
    #: Rows, by table.
    deleted: Counter[str] = field(default_factory=Counter)
    #: Other people's matches that the user was taken out of.
    redacted: int = 0
    #: The channels of those that could not go on.
    closed: list[int] = field(default_factory=list)
    #: Why, for each server that was left as it was.
    refused: list[str] = field(default_factory=list)


async def forget_server(referee: Referee, guild_id: int) -> Forgotten:
    async with referee.database.write(guild_id) as connection:
        return Forgotten(await forget_queries.delete_server(connection, guild_id))


async def forget_user(referee: Referee, user_id: int) -> Forgotten:
    """One transaction for each server, so that running it again finishes what a fault cut short."""
    report = Forgotten()
    async with referee.database.read() as connection:
        servers = await forget_queries.servers_of(connection, user_id)
    for guild_id in servers:
        so_far = deepcopy(report)
        try:
            async with referee.visit(Caller(guild_id, 0), write=True) as visit:
                await _forget_on_server(visit, user_id, report)
        except Refusal as refusal:
            report = so_far
            report.refused.append(f"Nothing was deleted on server {guild_id}. {refusal}")
    async with referee.database.write() as connection:
        report.deleted["rolls"] += await forget_queries.delete_direct_rolls(connection, user_id)
    return report


async def _forget_on_server(visit: Visit, user_id: int, report: Forgotten) -> None:
    connection, guild_id = visit.connection, visit.guild_id
    await tournaments.withdraw(visit, user_id)
    everyone = await characters.find(connection, guild_id)
    names = {row.name for row in everyone if row.owner_id == user_id}
    remaining = [row for row in everyone if row.owner_id != user_id]
    things, others = await _things(visit, remaining), {row.name for row in remaining}
    for match_id in await forget_queries.matches_of(connection, guild_id, user_id):
        if redaction := await _forget_in_match(visit, match_id, user_id, things | others, report):
            names |= redaction.names
            others |= redaction.others

    # Outside their own matches, a name that something else on the server has is taken to mean that.
    staying = things | {row.name for row in remaining}
    renamer = Renamer(user_id, names - staying, staying | others)
    for feature in (checks, stored_events, tournaments):
        await feature.forget(visit, user_id, renamer)
    report.deleted += await forget_queries.delete_own_rows(connection, guild_id, user_id)
    await forget_queries.rewrite(
        connection, guild_id, "audit", act=renamer.text, reason=renamer.text, entries=renamer.entries
    )
    await forget_queries.rewrite(connection, guild_id, "character_history", text=renamer.text)
    await forget_queries.rewrite(connection, guild_id, "rolls", expression=renamer.text, result=renamer.json)
    await forget_queries.rewrite(
        connection, guild_id, "whiffs", state=partial(_without_whiffs, user_id, renamer)
    )


async def _things(visit: Visit, remaining: list[CharacterRow]) -> set[str]:
    """The names of the server's gear, classes, ranks, NPCs and events, as far as they can be read."""
    world = await visit.world()
    names: set[str] = set()
    with suppress(Refusal, ValidationError):
        names.update(entry.name for entry in Catalog.of(world))
        names.update(events(world), *(game.npcs(world) for game in GAMES.values()))
    for row in remaining:
        if row.kind == FREAK_FEST:
            with suppress(ValidationError):
                sheet = character_of(row)
                names.update([sheet.class_name], sheet.ranks, (gear.name for gear in sheet.inventory))
    return names


def _without_whiffs(user_id: int, renamer: Renamer, state: str) -> str:
    stored = codec.load(whiffs.ChannelWhiffs, state)
    stored.rollers = {number: roller for number, roller in stored.rollers.items() if roller != user_id}
    stored.fight.whiffs = [
        renamer.within(whiff) for whiff in stored.fight.whiffs if whiff.number in stored.rollers
    ]
    return codec.dump(stored)


async def _forget_in_match(
    visit: Visit, match_id: int, user_id: int, things: set[str], report: Forgotten
) -> Redaction | None:
    """Gives the user's part in it, unless that cannot be read."""
    connection = visit.connection
    stored = await matches.by_id(connection, visit.guild_id, match_id)
    assert stored is not None
    redaction = None
    try:
        redaction = Redaction(user_id, await forget_queries.whole_steps(connection, match_id), things)
        if not redaction.needed:
            return redaction
        shared = redaction.people != {user_id}
        if shared and stored.row.open_in is not None:
            await _withdraw(Sitting(visit, Scene.of(stored)), user_id, report)
            redaction = Redaction(user_id, await forget_queries.whole_steps(connection, match_id), things)
        steps = redaction.steps(GAMES[stored.row.game]) if shared else []
    except Refusal as refusal:
        match = f"match {match_id} in channel {stored.row.channel_id}"
        raise Refusal(f"They cannot be taken out of {match}, which others share: {refusal}") from None
    except ValidationError:
        # What cannot be read cannot be played either, and may hold anything.
        steps = []
    if redaction and steps:
        await forget_queries.rewrite_steps(connection, match_id, steps)
        await forget_queries.rename_result(connection, match_id, user_id, redaction.renamer.text)
        title = redaction.renamer.text(stored.row.title)
        await matches.change(connection, match_id, prompt_text=None, title=title)
        report.redacted += 1
    else:
        await forget_queries.delete_match(connection, match_id)
        report.deleted["matches"] += 1
    return redaction


async def _withdraw(sitting: Sitting, user_id: int, report: Forgotten) -> None:
    """Close a match that cannot go on without the user, and else carry on without them."""
    match, game = sitting.match, sitting.game
    seat, awaited = match.own_seat(user_id), sitting.scene.awaited_user
    invited = match.invitation is not None and match.invitation.user_id == user_id
    disown(match, user_id)
    if invited or (seat and (match.position.begun or game.begins_when_full)):
        sitting.say(
            Entry(None, f"A player's data has been deleted, which ends this {game.noun}.", Tone.RULING)
        )
        match.invitation = match.pause = None
        sitting.play(End(), hurry=lambda ask: True)
    elif seat:
        lobby.remove(sitting, seat, "leaves")
    elif awaited == user_id:
        sitting.restart_clock()
        sitting.play()
    await sitting.commit()
    if match.position.over:
        report.closed.append(sitting.scene.row.channel_id)
