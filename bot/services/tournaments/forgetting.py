"""Takes one user out of a server's tournaments."""

from collections.abc import Sequence

from bot.referee.redaction import FORGOTTEN, NOBODY, Renamer
from bot.referee.transaction import Transaction
from bot.services.tournaments import leaving, outcomes
from bot.services.tournaments.progress import Progress, find
from bot.services.tournaments.state import Entrant


async def withdraw(tx: Transaction, user_id: int, tournament_id: int) -> None:
    """Take them out before their matches are ended, so that an opponent wins by it."""
    # The command line's referee has none.
    tx.watchers = [outcomes.watch]
    progress = await find(tx, tournament_id)
    seed = progress.tournament.seed_of(user_id)
    is_in = progress.status == "open" and seed not in progress.tournament.withdrawn
    if seed is not None and is_in and leaving.has_more_to_play(progress.draw, seed):
        await leaving.withdraw(tx, progress, [seed])


async def forget(tx: Transaction, user_id: int, renamer: Renamer, ids: Sequence[int]) -> None:
    """Their place in a draw stays, as nobody's, so that the others keep their results."""
    for id_ in ids:
        progress = await find(tx, id_)
        tournament = progress.tournament
        tournament.name = renamer.text(tournament.name)
        tournament.events = [renamer.text(event) for event in tournament.events]
        for retraction in tournament.retractions:
            retraction.stage = renamer.text(retraction.stage)
        if tournament.starter_id == user_id:
            tournament.starter_id = NOBODY
        if (seed := tournament.seed_of(user_id)) is not None:
            _take_out(progress, seed)
        if tournament != progress.row.load():
            await progress.save(tx)


def _take_out(progress: Progress, seed: int) -> None:
    tournament = progress.tournament
    if not tournament.begun:
        del tournament.entrants[seed]
        return
    disqualified = tournament.entrants[seed].disqualified
    tournament.entrants[seed] = Entrant(tournament.free_name(FORGOTTEN), NOBODY, disqualified=disqualified)
    may_go_on = progress.status == "open" or tournament.called_off
    if may_go_on and seed not in (*tournament.withdrawn, *tournament.champions):
        # An undo could otherwise draw them into another match.
        tournament.withdrawn.append(seed)
