"""Withdrawing, disqualifying, ending a tournament early, and taking those back."""

from collections.abc import Sequence

from bot.referee import lobby
from bot.referee.delivery import official
from bot.referee.match_action import MatchReader
from bot.referee.redaction import FORGOTTEN, NOBODY, Renamer
from bot.referee.transaction import Transaction
from bot.services.tournaments import outcomes
from bot.services.tournaments.matches import match_of
from bot.services.tournaments.progress import Progress, champions, find
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import TIMER, Departure, Entrant
from rules.board import Fate
from rules.names import listing, pick, split_names
from rules.refusal import Refusal
from rules.tournaments import Draw, Format


def named(tx: Transaction, progress: Progress, typed: str | None) -> list[int]:
    """The caller's own entrant, unless a moderator names others, with commas."""
    tournament = progress.tournament
    own, names = tournament.seed_of(tx.caller.user_id), [it.name for it in tournament.entrants]
    if not typed:
        if own is None:
            raise Refusal(f"You are not in {tournament.name}.")
        return [own]
    wanted = split_names(typed, names) or [typed]
    seeds = list(dict.fromkeys(names.index(pick(name, names, "entrant")) for name in wanted))
    if seeds != [own]:
        tx.require_moderator()
    return seeds


async def withdraw(
    tx: Transaction, progress: Progress, seeds: Sequence[int], *, disqualify: bool = False
) -> None:
    tournament = progress.tournament
    is_title_unplayed = _hold_an_unplayed_title(progress, seeds)
    if not (disqualify or is_title_unplayed) or tournament.called_off:
        progress.require_unfinished()
    if not tournament.begun:
        tournament.entrants = [it for seed, it in enumerate(tournament.entrants) if seed not in seeds]
        await progress.save(tx)
        return
    for seed in seeds:
        entrant = tournament.entrants[seed]
        if entrant.disqualified or (seed in tournament.withdrawn and not disqualify):
            raise Refusal(f"{entrant.name} has already left {tournament.name}.")
        if not (disqualify or is_title_unplayed or has_more_to_play(progress.draw, seed)):
            raise Refusal(f"{entrant.name} has no more matches in {tournament.name}.")
        entrant.disqualified = disqualify
    left = [seed for seed in seeds if seed not in tournament.withdrawn]
    departure = Departure(left, list(seeds) if disqualify else [])
    tournament.withdrawn += left
    tournament.departures.append(departure)
    # A race that ends by this looks up who may have a medal.
    await progress.save(tx)
    for row in progress.running:
        if set(seeds) & set(row.fixture.seats):
            await _take_out(tx, row, seeds, departure)
    await outcomes.award_medals(tx, tournament, progress.fixtures.values() if disqualify else ())
    if progress.status == "finished":
        _crown_afresh(progress)
    else:
        await tx.set_timer(TIMER, progress.row.id, tx.now)
    await progress.save(tx)


def _hold_an_unplayed_title(progress: Progress, seeds: Sequence[int]) -> bool:
    """Return whether these are champions who got their last match by a walkover, as a second no-show may."""
    tournament = progress.tournament
    if tournament.format is Format.GAMES or list(seeds) != tournament.champions:
        return False
    return [it for it in progress.draw.pairings if seeds[0] in it.entrants][-1].is_unplayed


async def _take_out(tx: Transaction, row: FixtureRow, seeds: Sequence[int], departure: Departure) -> None:
    loaded = await match_of(tx, row)
    seats = [seat for seed, seat in zip(row.fixture.seats, loaded.match.seats, strict=False) if seed in seeds]
    leaving = [seat for seat in seats if MatchReader(tx, loaded).fate_of(seat) is not Fate.LEFT]
    if len(leaving) == len(row.fixture.seats) > 1:
        why = f"{listing(seat.name for seat in leaving)} are out of the tournament, so nobody wins this."
        await outcomes.call_off(tx, row, why)
    elif leaving:
        how = "is disqualified" if departure.disqualified else "withdraws from the tournament"
        async with tx.by(official(loaded.row)).match(loaded) as action:
            is_untouched = action.match.undoable is None
            for seat in leaving:
                if is_untouched:
                    # Whatever else they did there, it is a forfeit.
                    action.match.orders[seat.name].seen = False
                if not action.match.position.over and action.fate_of(seat) is not Fate.LEFT:
                    lobby.remove(action, seat, how)
        departure.steps[loaded.row.id] = action.number


def has_more_to_play(draw: Draw, *seeds: int) -> bool:
    if not draw.format.is_bracket and draw.pairings[-1].entrants.count(None):
        return True
    return any(seed in it.entrants for it in draw.pairings if not it.decided for seed in seeds)


async def reinstate(tx: Transaction, progress: Progress, number: int) -> Departure:
    """Take back one of its `departures`, and give that as it was. A match that they left stays lost."""
    tournament = progress.tournament
    departure = tournament.departures[number]
    undone = Departure(list(departure.left), list(departure.disqualified), departure.steps)
    seeds = undone.seeds
    if not seeds:
        raise Refusal("That has already been undone.")
    if departure.disqualified or seeds != [tournament.seed_of(tx.caller.user_id)]:
        tx.require_moderator()
    names = listing(tournament.names(seeds))
    if tournament.called_off:
        raise Refusal(f"{tournament.name} has been ended, so {names} cannot come back into it.")
    before = progress.draw_afresh()
    tournament.bring_back(departure, seeds)
    progress.refresh(progress.about)
    now = progress.draw
    if departure.steps and not (undone.disqualified or has_more_to_play(now, *seeds)):
        raise Refusal(
            f"Leaving cost {names} the match that was being played, and there is no other to come back to. "
            "A moderator can take it all back with /mod undo where that match was played."
        )
    if progress.status == "finished" and not tx.is_moderator:
        raise Refusal(
            f"{tournament.name} is over, so only a moderator can bring you back, from /tournament status."
        )
    await outcomes.award_medals(tx, tournament, progress.fixtures.values() if undone.disqualified else ())
    if progress.status == "finished" and now.is_over:
        _crown_afresh(progress)
        await progress.save(tx)
    else:
        await outcomes.retract(tx, progress, before)
    return undone


def _crown_afresh(progress: Progress) -> None:
    progress.refresh(about=())
    progress.tournament.champions = champions(progress)


async def end(tx: Transaction, progress: Progress) -> None:
    """Stop it where it stands, with no winner, and call off its open matches."""
    progress.require_unfinished()
    for row in progress.running:
        await outcomes.call_off(tx, row, f"{progress.tournament.name} has been ended, so this is called off.")
    progress.row.open_in, progress.tournament.called_off = None, True
    await progress.save(tx)
    await tx.drop_timer(TIMER, progress.row.id)


async def resume(tx: Transaction, progress: Progress) -> None:
    tx.require_moderator()
    if not progress.tournament.called_off:
        raise Refusal(f"{progress.tournament.name} has already been brought back.")
    await outcomes.carry_on(tx, progress)


async def withdraw_user(tx: Transaction, user_id: int, tournament_id: int) -> None:
    """Take a user out before their matches are ended, so that an opponent wins by it."""
    # The command line's referee has none.
    tx.watchers = [outcomes.watch]
    progress = await find(tx, tournament_id)
    seed = progress.tournament.seed_of(user_id)
    is_in = progress.status == "open" and seed not in progress.tournament.withdrawn
    if seed is not None and is_in and has_more_to_play(progress.draw, seed):
        await withdraw(tx, progress, [seed])


async def forget(tx: Transaction, user_id: int, renamer: Renamer, ids: Sequence[int]) -> None:
    """Take a user out of tournaments. Their place stays, as nobody's, so that others keep their results."""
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
            _make_nobody(progress, seed)
        if tournament != progress.row.load():
            await progress.save(tx)


def _make_nobody(progress: Progress, seed: int) -> None:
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
