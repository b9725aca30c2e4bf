"""The exact chances of an athlete's moves, from the twenty faces of the die."""

from collections import Counter
from collections.abc import Callable

from rules.board import Odds
from rules.names import counted, signed
from rules.olympics.race import Athlete, Check, Race
from rules.olympics.scoring import FAILED, sway
from rules.olympics.tactics import best_trick
from rules.olympics.turn import Turn


def turn_odds(race: Race, athlete: Athlete) -> list[Odds]:
    """Every legal check, and the assist and the distraction with the athlete's best skill for them."""
    turn, trick = Turn(race, athlete), best_trick(race, athlete)
    odds = [_check_odds(race, athlete, check) for check in turn.checks]
    scores = _scores(race, athlete, Check(trick))
    if not athlete.has_assisted:
        chances = _named(scores, lambda score: signed(sway(score)))
        odds.append(Odds(f"Assist with {trick}", chances, "On your next check"))
    if turn.targets:
        chances = _named(scores, lambda score: signed(-sway(score)))
        odds.append(Odds(f"Distract with {trick}", chances, "On the rival's next check"))
    return odds


def _check_odds(race: Race, athlete: Athlete, check: Check) -> Odds:
    scores = _scores(race, athlete, check)
    mean = sum(score * faces for score, faces in scores.items()) / 20
    note = f"{mean:.2f} points on average".replace("-", "−")
    if athlete.surge and scores[FAILED]:
        failing = _scores(race, athlete, check, athlete.surge)[FAILED] / 20
        note += f". Fails {failing:.0%} with the surge bonus"
    return Odds(str(check), _named(scores, lambda score: counted(score, "point")), note)


def _scores(race: Race, athlete: Athlete, check: Check, surge: int = 0) -> Counter[int]:
    """How many faces give each score, lowest score first."""
    bonus = athlete.modifier(check.skill) + surge
    return Counter(race.event.dcs.score(face + bonus, check.required) for face in range(1, 21))


def _named(scores: Counter[int], name: Callable[[int], str]) -> tuple[tuple[str, float], ...]:
    return tuple(("fails" if score == FAILED else name(score), faces / 20) for score, faces in scores.items())
