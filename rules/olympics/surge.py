"""The healing surge: a check before the start, and a bonus to spend once, after seeing a roll."""

from rules.asks import Answer, Ask, Option
from rules.entries import Change, Entry, Sum, Term, Tone
from rules.names import counted
from rules.olympics.race import Athlete, Check, Move, Race, Status, is_required
from rules.olympics.scoring import BEST, FAILED, sway
from rules.olympics.tactics import worth_the_surge
from rules.table import Table

#: The features by which a sheet says that it has nothing to spend.
NO_SURGES = ("no surges", "no hit dice")
_SPEND, _KEEP = Answer("spend"), Answer("keep")


def surge_check(race: Race, athlete: Athlete, table: Table) -> None:
    edition = race.event.edition
    if athlete.sheet.feature(*NO_SURGES):
        table.say(Entry(athlete.name, f"has no {edition.surge} to spend", outcome="no surge bonus"))
        return
    skill = max(edition.surge_skills, key=athlete.bonus)
    roll = table.d20(athlete.name, Term(athlete.bonus(skill), skill))
    athlete.surge = max(race.event.dcs.score(roll.total, required=True), 0)
    change = Change(athlete.name, "Surge bonus", 0, athlete.surge) if athlete.surge else None
    outcome = "" if change else "no surge bonus"
    table.say(
        Entry(athlete.name, f"spends a {edition.surge}", Tone.ROLL, roll, outcome=outcome, change=change)
    )


def surge_matters(race: Race, athlete: Athlete, move: Move, roll: Sum) -> bool:
    score, lifted = _scores(race, athlete, move, roll)
    if lifted > score:
        return True
    finishing = isinstance(move, Check) and score != FAILED and race.to_go(athlete) == 1
    return athlete.surge > 0 and finishing and _could_break_a_tie(race, athlete, score, roll.total)


def offer_surge(race: Race, athlete: Athlete, move: Move, roll: Sum, table: Table) -> Sum | None:
    """The roll's total with the bonus added, or None if the athlete keeps it."""
    score, lifted = _scores(race, athlete, move, roll)
    gain = _gain(move, score, lifted) if lifted > score else "It could win a tie at the finish."
    ask = Ask(
        athlete.name,
        "surge",
        "Spend the surge bonus?" if athlete.npc else f"Spend the surge bonus? {gain}",
        [Option("spend", "Spend the surge bonus", "Once a race"), Option("keep", "Keep it")],
        safe=_KEEP,
        suggested=_SPEND if worth_the_surge(race, athlete, move, score) else _KEEP,
        reaction=True,
    )
    if table.ask(ask) == _KEEP:
        return None
    bonus, athlete.surge = athlete.surge, 0
    return Sum.of(0, (), Term(roll.total, "rolled"), Term(bonus, "surge"))


def _gain(move: Move, score: int, lifted: int) -> str:
    if not isinstance(move, Check):
        return f"It lifts the effect on the next check from {sway(score)} to {sway(lifted)}."
    if score == FAILED:
        return f"It turns this failure into a success, for {counted(lifted, 'point')}."
    return f"It lifts this check from {counted(score, 'point')} to {lifted}."


def _scores(race: Race, athlete: Athlete, move: Move, roll: Sum) -> tuple[int, int]:
    """What the roll scores without the bonus, and with it."""
    dcs, required = race.event.dcs, is_required(move)
    return dcs.score(roll.total, required), dcs.score(roll.total + athlete.surge, required)


def _could_break_a_tie(race: Race, athlete: Athlete, score: int, total: int) -> bool:
    """Whether a rival has finished this round level on points and within reach, or may yet do so."""
    # An NPC's points may be hidden, so the offer does not turn on them.
    later = race.athletes[race.turn + 1 :]
    if not athlete.npc and any(
        rival.npc and (rival.finished == race.round or (rival.running and rival in later))
        for rival in race.athletes
    ):
        return True
    points = athlete.points + score
    level = any(
        (rival.status, rival.finished, rival.points) == (Status.FINISHED, race.round, points)
        and total <= rival.last_check <= total + athlete.surge
        for rival in race.athletes
    )
    return level or any(
        rival.running and race.to_go(rival) == 1 and 1 <= points - rival.points <= BEST for rival in later
    )
