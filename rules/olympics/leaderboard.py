"""The board. Every viewer gets the same one, with an NPC's figures only where they can be hidden."""

from rules.board import Board, Fate, Meter, SeatView
from rules.names import listing, signed
from rules.olympics.event import FAILURES, tally
from rules.olympics.legality import check_skills
from rules.olympics.race import Athlete, Race, Status
from rules.olympics.standings import MEDAL_MARKS, medal, ordinal, standings

_FATES = {
    Status.RUNNING: Fate.PLAYING,
    Status.FINISHED: Fate.LEFT,
    Status.OUT: Fate.DOWN,
    Status.WITHDRAWN: Fate.LEFT,
}


def leaderboard(race: Race) -> Board:
    event = race.event
    seats = tuple(_seat(race, place, athlete) for place, athlete in standings(race))
    if not race.round:
        return Board(event.name, seats, key=event.summary)
    stage = "Final standings" if race.over else f"Round {race.round}"
    key = (event.terms, f"Required: {tally(event.required)}. The finisher with the most points wins.")
    return Board(f"{event.name} · {stage}", seats, race.round, ranked=True, key=key)


def _seat(race: Race, place: int, athlete: Athlete) -> SeatView:
    meters = (
        Meter("Points", athlete.points),
        Meter("Successes", len(athlete.successes), race.event.successes, bar=True),
        Meter("Failures", athlete.failures, FAILURES),
    )
    return SeatView(
        athlete.name,
        meters,
        fate=_FATES[athlete.status],
        condition=_condition(race, place, athlete),
        notes=_notes(race, place, athlete),
        details=_details(race, athlete),
        mark="🏁" if athlete.status is Status.FINISHED else "",
    )


def _condition(race: Race, place: int, athlete: Athlete) -> str:
    if athlete.withdrawn:
        return "Withdrawn"
    if athlete.status is Status.FINISHED:
        return (medal(place, athlete).title() or ordinal(place)) if race.over else "Finished"
    return "Did not finish" if race.over or not athlete.running else ""


def _notes(race: Race, place: int, athlete: Athlete) -> tuple[str, ...]:
    if not race.over:
        return _pending(athlete) if athlete.npc is False and athlete.running else ()
    if won := medal(place, athlete):
        return (f"{MEDAL_MARKS[won]} {ordinal(place)}",)
    # A finisher without a medal has their place as their condition.
    return () if athlete.status is Status.FINISHED else (ordinal(place),)


def _pending(athlete: Athlete) -> tuple[str, ...]:
    return tuple(f"{term.label} {signed(term.value)}" for term in athlete.pending.terms)


def _outlook(race: Race, athlete: Athlete) -> tuple[str, ...]:
    """The required checks that are left, and the bonuses in hand."""
    if athlete.status is Status.FINISHED:
        return (f"crossed the line in round {athlete.finished}",)
    if race.over or not (race.round and athlete.running):
        return ()
    left = race.required_left(athlete)
    notes = [f"required: {tally(left)}" if left else "required checks done"]
    if athlete.surge:
        notes.append(f"surge {signed(athlete.surge)}")
    return *notes, *_pending(athlete)


def _details(race: Race, athlete: Athlete) -> tuple[str, ...]:
    used = [success.skill for success in athlete.successes]
    skills = (
        f"{skill} {signed(athlete.bonus(skill))} ({used.count(skill)} of {race.event.cap(skill)})"
        for skill in check_skills(race, athlete)
    )
    tricks = "Assist used" if athlete.has_assisted else "Assist unused"
    if athlete.has_distracted:
        tricks += f" · has tried to distract {listing(athlete.has_distracted)}"
    return ", ".join(skills), tricks, *_outlook(race, athlete)
