"""Takes one user out of a server's tournaments."""

from bot.referee.server import Visit
from bot.services.admin.redaction import FORGOTTEN, NOBODY, Renamer
from bot.services.tournaments import leaving, queries
from bot.services.tournaments.entering import free_name
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.state import Entrant


async def forget(visit: Visit, user_id: int, renamer: Renamer) -> None:
    """Their place in a draw stays, as nobody's, so that the others keep their results."""
    for row in await queries.on_server(visit.connection, visit.guild_id):
        progress = await Progress.of(visit, row)
        tournament = progress.tournament
        tournament.name = renamer.text(tournament.name)
        tournament.events = [renamer.text(event) for event in tournament.events]
        if tournament.starter_id == user_id:
            tournament.starter_id, tournament.interaction_id = NOBODY, None
        if (seed := tournament.seed_of(user_id)) is not None:
            await _take_out(visit, progress, seed)
        if tournament != row.load():
            await progress.save(visit)


async def _take_out(visit: Visit, progress: Progress, seed: int) -> None:
    tournament = progress.tournament
    if not tournament.begun:
        del tournament.entrants[seed]
        return
    disqualified = tournament.entrants[seed].disqualified
    tournament.entrants[seed] = Entrant(free_name(tournament, FORGOTTEN), NOBODY, disqualified=disqualified)
    if seed in tournament.withdrawn:
        return
    if progress.status == "open" and leaving.has_more_to_play(progress, seed):
        await leaving.withdraw(visit, progress, seed)
    elif seed not in tournament.champions and (progress.status == "open" or tournament.called_off):
        # An undo could otherwise draw them into another match.
        tournament.withdrawn.append(seed)
