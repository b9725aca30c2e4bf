"""What has been stored and not yet told, and what stands in the way of telling it."""

import asyncio
from dataclasses import dataclass, replace

from bot.referee.caller import Caller
from bot.referee.match import Pause
from bot.referee.referee import Referee
from bot.referee.scene import Scene
from bot.referee.server import ServerSettings
from bot.referee.sitting import Moot, Sitting
from bot.referee.transaction import Visit
from bot.store import matches
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone

#: Another bot may be deleting every message, and must not be answered for ever.
_MOST_REPOSTS = 10


@dataclass(slots=True)
class Bulletin:
    """One step, as the channel may hear of it."""

    scene: Scene
    settings: ServerSettings
    number: int
    interaction_id: int | None
    announced: bool
    entries: list[Entry]
    #: Whose action it was.
    user_id: int | None = None

    @classmethod
    def of(cls, sitting: Sitting) -> "Bulletin":
        """Return a committed action's, with no need to read it back."""
        scene, caller = sitting.scene, sitting.caller
        entries = scene.visible(sitting.news.entries, PUBLIC)
        step = (sitting.number, sitting.interaction_id, sitting.announced, entries, caller.user_id)
        return cls(scene, sitting.visit.settings, *step)


async def backlog(referee: Referee, guild_id: int, match_id: int) -> list[Bulletin]:
    async with referee.database.read() as connection:
        unposted = await matches.unposted(connection, guild_id, match_id)
    bulletins: list[Bulletin] = []
    for stored, step in unposted:
        if bulletins:
            await asyncio.sleep(0)
        scene = Scene.of(stored)
        entries = scene.visible(codec.load_list(Entry, step.entries), PUBLIC)
        settings = ServerSettings.load(stored.settings)
        if bulletins and bulletins[-1].scene.match.run:
            # The steps of one run are told as the one action that they are.
            begun = bulletins.pop()
            bulletins.append(replace(begun, scene=scene, number=step.number, entries=begun.entries + entries))
        else:
            told = (step.number, step.interaction_id, step.announced, entries, step.user_id)
            bulletins.append(Bulletin(scene, settings, *told))
    return bulletins


async def clear_fault(visit: Visit, unposted: list[Bulletin]) -> None:
    """Start the clock again, for the steps to show."""
    if scene := await visit.scene(unposted[0].scene.row.id):
        row = scene.row
        scene.wind_clock(visit.now)
        await matches.change(visit.connection, row.id, fault=None, deadline=row.deadline, due=row.due)
        visit.wake_at(row.due)
        for bulletin in unposted:
            bulletin.scene.row.deadline = row.deadline


def official(row: matches.MatchRow) -> Caller:
    """The referee itself, as the caller of something that nobody asked for."""
    return Caller(row.guild_id, row.channel_id)


def go_on(sitting: Sitting) -> None:
    """Play the next part of a run."""
    if sitting.match.run is None:
        raise Moot
    sitting.play()


def stop_run(sitting: Sitting) -> None:
    sitting.match.run = None
    sitting.pause(Pause.IDLE, "Play has stopped on a fault in the bot. Its host has the details.", alert=True)


def prompt_deleted(sitting: Sitting, message_ids: set[int]) -> None:
    match = sitting.match
    idle_steps = sitting.number - max(match.called, match.undoable or 0)
    if match.position.over or sitting.scene.row.prompt_id not in message_ids or idle_steps > _MOST_REPOSTS:
        raise Moot
    sitting.announced = True


def channel_deleted(sitting: Sitting) -> None:
    if sitting.match.position.over:
        raise Moot
    sitting.say(Entry(None, "The channel that this was played in has been deleted.", Tone.CLOCK))


def player_left(sitting: Sitting, user_id: int) -> None:
    match = sitting.match
    seats = [
        seat for seat in match.seats if match.player_of(seat) == user_id and not match.orders[seat.name].gone
    ]
    if match.position.over or not seats:
        raise Moot
    for seat in seats:
        match.orders[seat.name].gone = True
        remedy = "/match auto" if seat.npc else "/match away"
        news, advice = (
            f"{seat.name}'s player has left the server.",
            f"A moderator can use {remedy} or /mod remove.",
        )
        sitting.say(Entry(None, news, Tone.CLOCK, alert=True, advice=advice))
