"""What has been stored and not yet told, and what stands in the way of telling it."""

import asyncio
from dataclasses import dataclass, replace

from bot.referee.caller import Caller
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Pause
from bot.referee.match_action import MatchAction, NothingToDo
from bot.referee.referee import Referee
from bot.referee.server import ServerSettings
from bot.referee.transaction import Transaction
from bot.store import matches
from rules import codec
from rules.board import PUBLIC
from rules.entries import Entry, Tone

#: Another bot may be deleting every message, and must not be answered for ever.
_MOST_REPOSTS = 10


@dataclass(slots=True)
class UnpostedStep:
    """One step, as the channel may hear of it."""

    loaded: LoadedMatch
    settings: ServerSettings
    number: int
    interaction_id: int | None
    announced: bool
    entries: list[Entry]
    #: Whose action it was.
    user_id: int | None = None

    @classmethod
    def of(cls, action: MatchAction) -> "UnpostedStep":
        """Return a committed action's, with no need to read it back."""
        loaded, caller = action.loaded, action.caller
        entries = loaded.visible(action.news.entries, PUBLIC)
        step = (action.number, action.interaction_id, action.announced, entries, caller.user_id)
        return cls(loaded, action.tx.settings, *step)


async def backlog(referee: Referee, guild_id: int, match_id: int) -> list[UnpostedStep]:
    async with referee.database.read() as connection:
        unposted = await matches.unposted(connection, guild_id, match_id)
    unposted_steps: list[UnpostedStep] = []
    for stored, step in unposted:
        if unposted_steps:
            await asyncio.sleep(0)
        loaded = LoadedMatch.of(stored)
        entries = loaded.visible(codec.load_list(Entry, step.entries), PUBLIC)
        settings = ServerSettings.load(stored.settings)
        if unposted_steps and unposted_steps[-1].loaded.match.run:
            # The steps of one run are told as the one action that they are.
            begun = unposted_steps.pop()
            unposted_steps.append(
                replace(begun, loaded=loaded, number=step.number, entries=begun.entries + entries)
            )
        else:
            told = (step.number, step.interaction_id, step.announced, entries, step.user_id)
            unposted_steps.append(UnpostedStep(loaded, settings, *told))
    return unposted_steps


async def clear_fault(tx: Transaction, steps: list[UnpostedStep]) -> None:
    """Start the clock again, for the steps to show."""
    if loaded := await tx.load_match(steps[0].loaded.row.id):
        row = loaded.row
        loaded.wind_clock(tx.now)
        await matches.change(tx.connection, row.id, fault=None, deadline=row.deadline, due=row.due)
        tx.wake_at(row.due)
        for unposted in steps:
            unposted.loaded.row.deadline = row.deadline


def official(row: matches.MatchRow) -> Caller:
    """The referee itself, as the caller of something that nobody asked for."""
    return Caller(row.guild_id, row.channel_id)


def go_on(action: MatchAction) -> None:
    """Play the next part of a run."""
    if action.match.run is None:
        raise NothingToDo
    action.play()


def stop_run(action: MatchAction) -> None:
    action.match.run = None
    action.pause(Pause.IDLE, "Play has stopped on a fault in the bot. Its host has the details.", alert=True)


def prompt_deleted(action: MatchAction, message_ids: set[int]) -> None:
    match = action.match
    idle_steps = action.number - max(match.called, match.undoable or 0)
    if match.position.over or action.loaded.row.prompt_id not in message_ids or idle_steps > _MOST_REPOSTS:
        raise NothingToDo
    action.announced = True


def channel_deleted(action: MatchAction) -> None:
    if action.match.position.over:
        raise NothingToDo
    action.say(Entry(None, "The channel that this was played in has been deleted.", Tone.CLOCK))


def player_left(action: MatchAction, user_id: int) -> None:
    match = action.match
    seats = [
        seat for seat in match.seats if match.player_of(seat) == user_id and not match.orders[seat.name].gone
    ]
    if match.position.over or not seats:
        raise NothingToDo
    for seat in seats:
        match.orders[seat.name].gone = True
        remedy = "/match auto" if seat.npc else "/match away"
        news, advice = (
            f"{seat.name}'s player has left the server.",
            f"A moderator can use {remedy} or /mod remove.",
        )
        action.say(Entry(None, news, Tone.CLOCK, alert=True, advice=advice, about=seat.name))
