"""Keeping a channel's match from holding up the rooms that are played there."""

from collections.abc import Collection

from bot.referee import lobby
from bot.referee.delivery import official
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Auto, Pause
from bot.referee.transaction import Transaction
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Fight, Waiting
from bot.store import matches
from rules.edits import End
from rules.entries import Entry, Tone
from rules.names import listing


async def make_way(tx: Transaction) -> bool:
    """Call off the channel's unbegun spar, or play out its idle room's fight. Return whether it did."""
    if (here := await tx.match_here()) is None:
        return False
    is_unbegun_spar = here.match.spar and not here.match.position.begun
    if not (is_unbegun_spar or (_is_slept_on(here) and await _is_a_rooms(tx, here))):
        return False
    # It is the match's own step, and no part of the arrival that brought it on.
    with tx.reversible(None):
        async with tx.by(official(here.row)).match(here) as action:
            if is_unbegun_spar:
                lobby.call_off(action, "A room’s fight needs this channel, so the spar is off.")
                return True
            names = [seat.name for seat in here.movers]
            for name in names:
                here.match.orders[name].auto = Auto.EVERYTHING
            news = f"Another room’s fight waits for this channel, so the bot plays for {listing(names)}."
            action.say(Entry(None, news, Tone.CLOCK))
            here.match.pause = None
            action.restart_clock()
            action.play()
    return True


async def abandon(tx: Transaction, deleted: Collection[int]) -> None:
    """End the rooms' fights in channels that have been deleted, and have none wait for those."""
    await marks.remove(tx, *(it for it in await marks.every(tx, Waiting) if it.channel_id in deleted))
    for channel_id in deleted:
        stored = await matches.open_in(tx.connection, tx.guild_id, channel_id)
        if stored and await _is_a_rooms(tx, loaded := LoadedMatch.of(stored)):
            async with tx.by(official(loaded.row)).match(loaded) as action:
                action.say(Entry(None, "Its channel has been deleted, so the fight is over.", Tone.CLOCK))
                action.match.pause = None
                action.play(End(), hurry=lambda ask: ask.seat is not None or not ask.lethal)


def _is_slept_on(loaded: LoadedMatch) -> bool:
    """A choice with a life at stake stays with the moderators."""
    ask = loaded.ask
    is_idle = loaded.match.pause is Pause.IDLE and not loaded.row.fault
    return bool(is_idle and ask and ask.seat and not ask.lethal and loaded.movers)


async def _is_a_rooms(tx: Transaction, loaded: LoadedMatch) -> bool:
    return any(it.match_id == loaded.row.id for it in await marks.every(tx, Fight))
