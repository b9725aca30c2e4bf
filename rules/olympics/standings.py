"""Who is ahead, and the podium."""

from rules.entries import Entry, Tone
from rules.olympics.race import Athlete, Race, Status
from rules.table import Table

_MEDALS = {1: "gold", 2: "silver", 3: "bronze"}


def standings(race: Race) -> list[tuple[int, Athlete]]:
    """Every athlete with their place, best first.

    Those whom nothing separates share one, and all who have withdrawn share the last.
    """
    ranked = sorted(race.athletes, key=lambda athlete: _rank(race, athlete))
    ranks = [_rank(race, athlete) for athlete in ranked]
    return [
        (len(ranked) if athlete.withdrawn else ranks.index(rank) + 1, athlete)
        for rank, athlete in zip(ranks, ranked, strict=True)
    ]


def champions(race: Race) -> list[str]:
    if not race.over:
        return []
    return [athlete.name for place, athlete in standings(race) if medal(place, athlete) == "gold"]


def medal(place: int, athlete: Athlete) -> str:
    """Only a finisher can have one."""
    return _MEDALS.get(place, "") if athlete.status is Status.FINISHED else ""


def ordinal(place: int) -> str:
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")


def close(race: Race, table: Table) -> None:
    race.over = True
    finishers = [(place, athlete) for place, athlete in standings(race) if athlete.status is Status.FINISHED]
    if not finishers:
        table.say(Entry(None, "Nobody finishes, so the podium stays empty."))
    for place, athlete in finishers:
        if medal(place, athlete):
            shared = sum(other == place for other, _ in finishers) > 1
            text = f"{'shares' if shared else 'takes'} the {medal(place, athlete)}"
            behind = [rival for other, rival in finishers if other > place]
            tone, text = (Tone.RESULT, f"wins the race and {text}") if place == 1 else (Tone.BOON, text)
            table.say(Entry(athlete.name, text, tone, outcome=_tie_break(athlete, behind)))


def _rank(race: Race, athlete: Athlete) -> tuple[int, ...]:
    """Lower is better. While the race lasts, those still in it rank by points among the finishers."""
    if athlete.status is Status.FINISHED:
        return 0, -athlete.points, athlete.finished or 0, -athlete.last_check
    if athlete.running and not race.over:
        return 0, -athlete.points, race.round + 1
    return 2 if athlete.withdrawn else 1, -len(athlete.successes), -athlete.points


def _tie_break(athlete: Athlete, behind: list[Athlete]) -> str:
    """Left unsaid for an NPC, whose points may be hidden."""
    if not behind or behind[0].points != athlete.points or athlete.npc or behind[0].npc:
        return ""
    how = "the higher last check" if behind[0].finished == athlete.finished else "the earlier finish"
    return f"level on points with {behind[0].name}, ahead on {how}"
