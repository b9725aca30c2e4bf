"""Withdrawing, disqualifying, ending a tournament early, and taking those back."""

from bot.referee import lobby
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.tournaments import outcomes
from bot.services.tournaments.matches import sitting_of
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.state import TIMER
from rules.board import Fate
from rules.names import pick
from rules.refusal import Refusal


def named(visit: Visit, progress: Progress, typed: str | None) -> int:
    """The caller's own entrant, unless a moderator names another."""
    tournament = progress.tournament
    own, names = tournament.seed_of(visit.caller.user_id), [it.name for it in tournament.entrants]
    index = names.index(pick(typed, names, "entrant")) if typed else own
    if index is None:
        raise Refusal(f"You are not in {tournament.name}.")
    if index != own:
        visit.require_moderator()
    return index


async def withdraw(visit: Visit, progress: Progress, seed: int, *, disqualify: bool = False) -> list[Sitting]:
    """Gives the match that they were in, if any, for its channel to hear of."""
    progress.require_unfinished()
    tournament, entrant = progress.tournament, progress.tournament.entrants[seed]
    if not tournament.begun:
        tournament.entrants.remove(entrant)
        await progress.save(visit)
        return []
    if entrant.disqualified or (seed in tournament.withdrawn and not disqualify):
        raise Refusal(f"{entrant.name} has already left {tournament.name}.")
    if not (disqualify or has_more_to_play(progress, seed)):
        raise Refusal(f"{entrant.name} has no more matches in {tournament.name}.")
    entrant.disqualified = disqualify
    tournament.withdrawn += [] if seed in tournament.withdrawn else [seed]
    await progress.save(visit)
    await visit.set_timer(TIMER, progress.row.id, visit.now)
    sittings = []
    for row in (row for row in progress.running if seed in row.fixture.seats):
        sitting = await sitting_of(visit, row)
        seat = sitting.match.seats[row.fixture.seats.index(seed)]
        if sitting.fate_of(seat) is not Fate.LEFT:
            lobby.remove(sitting, seat, "is disqualified" if disqualify else "withdraws from the tournament")
            await sitting.commit()
            sittings.append(sitting)
    return sittings


def has_more_to_play(progress: Progress, seed: int) -> bool:
    draw = progress.draw_afresh()
    if not draw.format.is_bracket and draw.pairings[-1].entrants.count(None):
        return True
    return any(seed in pairing.entrants for pairing in draw.pairings if not pairing.decided)


async def reinstate(visit: Visit, progress: Progress, seed: int) -> None:
    """A match that they lost by leaving in the middle of it stays lost."""
    tournament, entrant = progress.tournament, progress.tournament.entrants[seed]
    if entrant.disqualified or entrant.user_id != visit.caller.user_id:
        visit.require_moderator()
    if seed not in tournament.withdrawn:
        raise Refusal(f"{entrant.name} is already back in {tournament.name}.")
    if tournament.called_off or not (entrant.npc or entrant.user_id):
        raise Refusal(f"{entrant.name} can no longer come back into {tournament.name}.")
    before = progress.draw_afresh()
    tournament.withdrawn = [other for other in tournament.withdrawn if other != seed]
    entrant.disqualified = False
    await outcomes.retract(visit, progress, before)


async def end(visit: Visit, progress: Progress) -> list[Sitting]:
    """Stop it where it stands, with no winner. Gives the matches that are called off."""
    progress.require_unfinished()
    why = f"{progress.tournament.name} has been ended, so this is called off."
    sittings = [await outcomes.call_off(visit, row, why) for row in progress.running]
    progress.row.open_in, progress.tournament.called_off = None, True
    await progress.save(visit)
    await visit.drop_timer(TIMER, progress.row.id)
    return sittings


async def resume(visit: Visit, progress: Progress) -> None:
    visit.require_moderator()
    if not progress.tournament.called_off:
        raise Refusal(f"{progress.tournament.name} has already been brought back.")
    await outcomes.carry_on(visit, progress)
