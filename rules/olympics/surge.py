"""The healing surge: a check before the start, and a bonus to spend once, after seeing a roll."""

from rules.asks import ASK_ME, Answer, Ask, Choice, Field, Option
from rules.entries import Entry, Sum, Term, Told, Tone
from rules.names import counted, signed
from rules.olympics.event import BEST, FAILED, FAILURES, most_points, sway
from rules.olympics.race import Athlete, Check, Move, Race, Status, is_required
from rules.olympics.tactics import keeps_for_a_rescue, worth_the_surge
from rules.table import Table

#: The features by which a sheet says that it has nothing to spend.
NO_SURGES = ("no surges", "no hit dice")
_SPEND, _KEEP = Answer("spend"), Answer("keep")
_OPTIONS = (Option("spend", "Spend the surge bonus", "Once a race"), Option("keep", "Keep it"))


SURGE = Field.order(
    "surge",
    "Surge bonus",
    Choice("rescue", "only to save a failure", "If it turns this roll into a success"),
    Choice("spend", "whenever it helps", "If it raises the score or could win a tie"),
    Choice("keep", "keep it", "Whatever the roll"),
)


def announce_surges(race: Race, table: Table) -> None:
    told = Told(_exchange(race), "Surge checks", "earn a bonus to add to one roll")
    table.say(Entry(None, f"{told.lead} {told.rest}.", Tone.ROLL, told=told))


def surge_check(race: Race, athlete: Athlete, table: Table) -> None:
    edition, name = race.event.edition, athlete.name
    if athlete.sheet.feature(*NO_SURGES):
        text = f"has no {edition.surge} to spend"
        told = Told(_exchange(race), working=f"{name} {text}")
        table.say(Entry(name, text, outcome="no surge bonus", told=told, own_figures=True))
        return
    skill = max(edition.surge_skills, key=athlete.bonus)
    roll = athlete.knack(skill).d20(table, name, Term(athlete.bonus(skill), skill))
    athlete.surge = max(race.event.dcs.score(roll.total, required=True), 0)
    bonus = signed(athlete.surge) if athlete.surge else "none"
    outcome = f"surge bonus {bonus}" if athlete.surge else "no surge bonus"
    told = Told(_exchange(race), working=name, state=f"{name} {bonus}")
    text = f"spends a {edition.surge}"
    table.say(Entry(name, text, Tone.ROLL, roll, outcome=outcome, told=told, own_figures=True))


def _exchange(race: Race) -> str:
    return f"surges {race.round}"


def surge_matters(race: Race, athlete: Athlete, move: Move, roll: Sum) -> bool:
    """Whether to offer the bonus. An NPC's size of it and its points may be hidden, so they have no say."""
    if not (athlete.npc and athlete.surge):
        return _helps(race, athlete, move, roll)
    score, _ = _scores(race, athlete, move, roll)
    return score < most_points(is_required(move)) or _finishes(race, athlete, move, score)


def offer_surge(race: Race, athlete: Athlete, move: Move, roll: Sum, table: Table) -> Sum | None:
    """The roll's total with the bonus added, or None if the athlete keeps it."""
    score, lifted = _scores(race, athlete, move, roll)
    helps = _helps(race, athlete, move, roll)
    idle = "It could win a tie at the finish." if helps else "It would change nothing."
    gain = _gain(move, score, lifted) if lifted > score else idle
    spends = helps and worth_the_surge(race, athlete, move, score)
    rescues = score == FAILED and lifted > score
    # Whoever finishes or drops out here would only lose the bonus by keeping it.
    is_last_roll = isinstance(move, Check) and (
        rescues and athlete.failures + 1 >= FAILURES if score == FAILED else race.to_go(athlete) == 1
    )
    ask = Ask(
        athlete.name,
        "surge",
        "Spend the surge bonus?" if athlete.npc else f"Spend the surge bonus? {gain}",
        _OPTIONS,
        safe=_KEEP,
        suggested=_SPEND if spends else _KEEP,
        reaction=True,
        check=lambda answer: gain if answer == _SPEND else "",
        cautious=_KEEP if keeps_for_a_rescue(race, athlete, score) else None,
        by_order={
            (SURGE.name, "rescue"): _SPEND if rescues else _KEEP,
            (SURGE.name, "spend"): _SPEND if helps else _KEEP,
            (SURGE.name, "keep"): _KEEP,
            (SURGE.name, ASK_ME): None,
        },
        unasked=_SPEND if (spends if athlete.npc else is_last_roll) else _KEEP,
    )
    if table.ask(ask) == _KEEP:
        return None
    bonus, athlete.surge = athlete.surge, 0
    return Sum.of(0, (), Term(roll.total, "rolled"), Term(bonus, "surge"))


def _helps(race: Race, athlete: Athlete, move: Move, roll: Sum) -> bool:
    score, lifted = _scores(race, athlete, move, roll)
    if lifted > score:
        return True
    finishing = athlete.surge > 0 and _finishes(race, athlete, move, score)
    return finishing and _could_break_a_tie(race, athlete, score, roll.total)


def _finishes(race: Race, athlete: Athlete, move: Move, score: int) -> bool:
    return isinstance(move, Check) and score != FAILED and race.to_go(athlete) == 1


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
