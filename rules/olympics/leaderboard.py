"""The board. Every viewer gets the same one, with an NPC's figures only where they can be hidden."""

from rules.board import Board, Fate, Meter, SeatView
from rules.names import listing, signed
from rules.olympics.event import FAILURES, tally
from rules.olympics.legality import check_skills
from rules.olympics.race import Athlete, Race, Status
from rules.olympics.standings import medal, ordinal, standings

_FAILURE = "❌"
_FATES = {Status.RUNNING: Fate.PLAYING, Status.OUT: Fate.DOWN}


def leaderboard(race: Race) -> Board:
    event = race.event
    seats = tuple(_seat(race, place, athlete) for place, athlete in standings(race))
    if not race.round:
        return Board(event.name, seats, key=event.summary)
    stage = "Final standings" if race.over else f"Round {race.round}"
    key = (
        event.terms,
        f"Required: {tally(event.required)}. The finisher with the most points wins.",
        f"1/{event.successes} counts successes, and {_FAILURE} is a failure.",
    )
    return Board(f"{event.name} · {stage}", seats, race.round, ranked=True, key=key)


def _meters(race: Race, athlete: Athlete) -> tuple[Meter, ...]:
    """None has a bar, which would leave a phone's line no room for most names."""
    points, made, needed = athlete.points, len(athlete.successes), race.event.successes
    # What waits for the next check rides on a meter, so that it goes when an NPC's figures are hidden.
    pending = athlete.pending.net if athlete.running and not race.over else 0
    failures = _FAILURE * athlete.failures if athlete.status is not Status.OUT else ""
    marks = [failures, f"next {signed(pending)}" if pending else ""]
    return (
        Meter("Points", points, brief=f"{points} {'pt' if abs(points) == 1 else 'pts'}".replace("-", "−")),
        Meter("Successes", made, needed, brief=f"{made}/{needed}"),
        Meter("Failures", athlete.failures, FAILURES, brief=" · ".join(filter(None, marks))),
    )


def _seat(race: Race, place: int, athlete: Athlete) -> SeatView:
    return SeatView(
        athlete.name,
        _meters(race, athlete),
        fate=_FATES.get(athlete.status, Fate.LEFT),
        condition=_condition(race, place, athlete),
        details=_details(race, athlete),
        mark="🏁" if athlete.status is Status.FINISHED else "",
        has_move=athlete in race.athletes[race.turn :],
    )


def _condition(race: Race, place: int, athlete: Athlete) -> str:
    if athlete.withdrawn:
        return "Withdrawn"
    if athlete.status is Status.FINISHED:
        return (medal(place, athlete).title() or ordinal(place)) if race.over else "Finished"
    return "Did not finish" if race.over or not athlete.running else ""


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
    return *notes, *(f"{term.label} {signed(term.value)}" for term in athlete.pending.terms)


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
