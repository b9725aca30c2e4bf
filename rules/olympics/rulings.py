"""What a moderator can do to a race, short of ending it."""

from rules.entries import Change, Entry, Tone
from rules.names import fold
from rules.olympics.event import FAILURES
from rules.olympics.legality import check_skills
from rules.olympics.play import pass_turn
from rules.olympics.race import Athlete, Check, Race, Status
from rules.olympics.skills import read_skill
from rules.refusal import Refusal
from rules.table import Table

#: With an event's own skills, this many still fit in one menu.
_MOST_APPROVED = 8
_BIGGEST_BONUS = 20
_NEWS = {Status.RUNNING: "back in the race", Status.FINISHED: "finished", Status.OUT: "out of the race"}


def withdraw(race: Race, athlete: Athlete, how: str, table: Table) -> None:
    if athlete.withdrawn:
        raise Refusal(f"{athlete.name} has already left the race.")
    table.say(Entry(athlete.name, how, Tone.RULING))
    if race.round:
        athlete.withdrawn = True
        _keep_moving(race, table)
    else:
        race.athletes.remove(athlete)


def adjust(race: Race, athlete: Athlete, meter: str, by: int, table: Table) -> None:
    if not race.round:
        raise Refusal("The race has not begun, so there is nothing to adjust yet.")
    if athlete.withdrawn:
        raise Refusal(f"{athlete.name} has left the race.")
    status = athlete.status
    if meter == "points":
        before = athlete.points
        after = athlete.points = before + by
    elif meter == "surge":
        before = athlete.surge
        after = athlete.surge = _within(before + by, _BIGGEST_BONUS)
    elif meter == "failures":
        before = athlete.failures
        after = athlete.failures = _within(before + by, FAILURES)
    else:
        before = len(athlete.successes)
        after = _within(before + by, race.event.successes)
        _set_successes(race, athlete, after)
    outcome = "" if athlete.status is status else _NEWS[athlete.status]
    change = Change(athlete.name, meter.title(), before, after)
    table.say(Entry(athlete.name, "", Tone.RULING, outcome=outcome, change=change))
    _keep_moving(race, table)


def approve(race: Race, athlete: Athlete, typed: str, table: Table) -> None:
    _must_be_running(athlete)
    if not typed.strip():
        raise Refusal("Name the skill to approve.")
    skill = read_skill(typed, race.event.edition)
    if fold(skill) in map(fold, check_skills(race, athlete)):
        raise Refusal(f"{athlete.name} can already use {skill} in this event.")
    if len(athlete.approved) >= _MOST_APPROVED:
        raise Refusal(f"An athlete can have {_MOST_APPROVED} creative skills at most.")
    athlete.approved.append(skill)
    athlete.learn(skill)
    table.say(Entry(athlete.name, f"may use {skill} in this race", Tone.RULING))


def grant_bonus(athlete: Athlete, amount: int, table: Table) -> None:
    _must_be_running(athlete)
    if not 1 <= abs(amount) <= _BIGGEST_BONUS:
        raise Refusal(f"A bonus is from 1 to {_BIGGEST_BONUS}, or below zero for a penalty: not {amount}.")
    text = f"gets a {'bonus' if amount > 0 else 'penalty'}"
    table.say(Entry(athlete.name, text, Tone.RULING, change=athlete.sway_next_check(bonus=amount)))


def _set_successes(race: Race, athlete: Athlete, count: int) -> None:
    """Take back the latest, or award optional ones while there is room, so that a finish stays possible."""
    del athlete.successes[count:]
    while len(athlete.successes) < count:
        left = race.required_left(athlete)
        athlete.successes.append(Check("") if race.to_go(athlete) > len(left) else Check(left[0], True))
    athlete.finished = None if race.to_go(athlete) else (athlete.finished or race.round)


def _within(value: int, most: int) -> int:
    return max(0, min(value, most))


def _must_be_running(athlete: Athlete) -> None:
    if not athlete.running:
        raise Refusal(f"{athlete.name} is no longer racing.")


def _keep_moving(race: Race, table: Table) -> None:
    if not race.current.running:
        pass_turn(race, table)
