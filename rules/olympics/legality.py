"""Which moves an athlete may make, and why not the others.

No legal move leads to a dead end. An optional check always leaves room for the required ones, both among the
successes to go and under its skill's cap, and `Event.check` makes sure that the caps add up to a finish.
"""

from collections.abc import Sequence

from rules.names import counted
from rules.olympics.event import Event, tally
from rules.olympics.race import Athlete, Check, Race, required_left


def check_skills(race: Race, athlete: Athlete) -> list[str]:
    return [*race.event.skills, *athlete.approved]


def trick_skills(race: Race, athlete: Athlete) -> list[str]:
    """The skills for an assist or a distraction, which no cap limits."""
    return list(dict.fromkeys([*race.event.edition.tricks, *check_skills(race, athlete)]))


def judge_checks(event: Event, skills: Sequence[str], successes: Sequence[Check]) -> dict[Check, str]:
    """Every check of these skills, required ones first, with the reason against it or ""."""
    left = required_left(event, successes)
    required = {Check(skill, True): _against_required(event, skill, left) for skill in skills}
    return required | {Check(skill): _against_optional(event, successes, skill, left) for skill in skills}


def judge_targets(race: Race, athlete: Athlete) -> dict[str, str]:
    """Every athlete's name, with the reason why this one cannot distract them or ""."""
    return {rival.name: _against_distracting(athlete, rival) for rival in race.athletes}


def _against_required(event: Event, skill: str, left: list[str]) -> str:
    if skill in left:
        return ""
    if skill in event.required:
        return f"No required {skill} check is left to make."
    return f"{skill} is not one of this event's required checks."


def _against_optional(event: Event, successes: Sequence[Check], skill: str, left: list[str]) -> str:
    cap = event.cap(skill)
    room = cap - [success.skill for success in successes].count(skill)
    if room <= 0:
        return f"{skill} has earned its limit of {counted(cap, 'success', 'successes')}."
    if event.successes - len(successes) <= len(left):
        return f"Only required checks are left to make: {tally(left)}."
    if room <= left.count(skill):
        return f"{skill} can earn only {cap} successes, and what is left of them must be required checks."
    return ""


def _against_distracting(athlete: Athlete, rival: Athlete) -> str:
    if rival is athlete:
        return "An athlete can only distract a rival."
    if not rival.running:
        return f"{rival.name} is no longer racing."
    if rival.name in athlete.has_distracted:
        return f"{athlete.name} has had the one try at distracting {rival.name}."
    return ""
