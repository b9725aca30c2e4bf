"""How an athlete plays when nobody chooses for them.

Points win a race and time only breaks ties, so an assist or a distraction is worth its turn.
"""

from collections.abc import Sequence

from rules.olympics.event import FAILED
from rules.olympics.legality import trick_skills
from rules.olympics.race import Assist, Athlete, Check, Distraction, Move, Race


def best_trick(race: Race, athlete: Athlete) -> str:
    return max(trick_skills(race, athlete), key=athlete.bonus)


def best_check(athlete: Athlete, checks: Sequence[Check]) -> Check:
    """The strongest skill. A bonus goes on a required check, which can score more, and a penalty does not."""
    unhindered = athlete.pending.net >= 0
    favoured = [check for check in checks if check.required == unhindered]
    return max(favoured or checks, key=lambda check: athlete.skills[check.skill])


def best_move(race: Race, athlete: Athlete, check: Check, targets: Sequence[str]) -> Move:
    """`check`, unless it is time for the one assist, or for a word with the leader."""
    if athlete.pending.net > 0:
        return check
    if not athlete.has_assisted and race.required_left(athlete):
        return Assist(best_trick(race, athlete))
    # One distraction each keeps a crowded race moving.
    if targets and not athlete.has_distracted and 2 * race.to_go(athlete) <= race.event.successes:
        leader = max(map(race.athlete, targets), key=lambda rival: rival.points)
        if leader.points >= athlete.points:
            return Distraction(best_trick(race, athlete), leader.name)
    return check


def worth_the_surge(race: Race, athlete: Athlete, move: Move, score: int) -> bool:
    """Whether to lift a check that scores `score` as it stands."""
    if not isinstance(move, Check):
        return False
    # A first failure costs a point, but the retry usually scores more than a rescue would.
    if score == FAILED:
        return athlete.failures > 0
    return athlete.failures == 0 or race.to_go(athlete) == 1


def keeps_for_a_rescue(race: Race, athlete: Athlete, score: int) -> bool:
    """For a player who is not there, the surge bonus only adds points once the finish is near."""
    return score != FAILED and race.to_go(athlete) > 2
