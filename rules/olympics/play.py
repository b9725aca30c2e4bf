"""The race from the start to the podium, one turn at a time."""

from dataclasses import dataclass, replace

from rules.entries import Change, Entry, Sum, Term, Told, Tone
from rules.initiative import INITIATIVE, roll_initiative, turn_order
from rules.olympics import telling
from rules.olympics.event import BANDS, BEST, FAILED, sway
from rules.olympics.race import Assist, Athlete, Check, Distraction, Move, Pending, Race, is_required
from rules.olympics.standings import close
from rules.olympics.surge import announce_surges, offer_surge, surge_check, surge_matters
from rules.olympics.turn import Turn
from rules.table import Table


@dataclass(slots=True)
class _Attempt:
    """A move's final total, and how it is told."""

    text: str
    total: int
    #: None when the roll is already on show, and nothing was added to it.
    shown: Sum | None
    told: Told

    def entry(self, athlete: Athlete, tone: Tone, outcome: str, change: Change | None = None) -> Entry:
        return Entry(
            athlete.name, self.text, tone, self.shown, outcome=outcome, change=change, told=self.told
        )


def start(race: Race, table: Table) -> None:
    table.say(Entry(None, race.event.name, Tone.HEADING))
    standing = {}
    for athlete in race.athletes:
        stat = "initiative" if "initiative" in athlete.sheet.skills else "dexterity"
        knack = athlete.sheet.knack("initiative")
        initiative = roll_initiative(athlete.name, [athlete.sheet.stat(stat)], table, knack=knack)
        standing[athlete.name] = initiative, athlete.sheet.dexterity
    race.athletes = [race.athlete(name) for name in turn_order(standing, table)]
    order = ", ".join(athlete.name for athlete in race.athletes)
    told = Told(INITIATIVE, "Turn order", f": {order}")
    table.say(Entry(None, f"Turn order: {order}", Tone.ROLL, told=told))
    announce_surges(race, table)
    for athlete in race.athletes:
        surge_check(race, athlete, table)
    _open_round(race, table)


def take_turn(race: Race, table: Table) -> None:
    athlete = race.current
    turn = Turn(race, athlete)
    answer = table.ask_lazily(turn.ask, turn.suggestion)
    move = turn.move(answer)
    text = _describe(move)
    terms = Term(athlete.bonus(move.skill), move.skill), *athlete.pending.terms
    roll = athlete.knack(move.skill).d20(table, athlete.name, *terms)
    athlete.pending = Pending()
    shown: Sum | None = roll
    if surge_matters(race, athlete, move, roll):
        band = BANDS[race.event.dcs.score(roll.total, is_required(move))]
        told = telling.so_far(race, athlete, move, roll.total)
        table.say(Entry(athlete.name, text, Tone.ROLL, roll, outcome=f"{band}, as it stands", told=told))
        shown = offer_surge(race, athlete, move, roll, table)
        text = f"{'spends' if shown else 'keeps'} the surge bonus"
    total = (shown or roll).total
    attempt = _Attempt(text, total, shown, telling.result(race, athlete, move, total, shown))
    if isinstance(move, Check):
        _score_check(race, athlete, move, attempt, table)
        if answer.choice == "check" and not answer.one("required") and not athlete.npc:
            _remind_of_required(race, athlete, move, table)
    else:
        _play_trick(race, athlete, move, attempt, table)
    pass_turn(race, table)


def pass_turn(race: Race, table: Table) -> None:
    """Go on to the next athlete who is still racing or, with none, to the podium."""
    running = [place for place, athlete in enumerate(race.athletes) if athlete.running]
    later = [place for place in running if place > race.turn]
    if later:
        race.turn = later[0]
    elif running:
        race.turn = running[0]
        _open_round(race, table)
    else:
        close(race, table)


def _open_round(race: Race, table: Table) -> None:
    race.round += 1
    table.say(Entry(None, f"Round {race.round}", Tone.HEADING))


def _describe(move: Move) -> str:
    if isinstance(move, Assist):
        return f"looks for an edge with {move.skill}"
    if isinstance(move, Distraction):
        return f"tries to distract {move.target} with {move.skill}"
    return f"makes {'a required' if move.required else 'an optional'} {move.skill} check"


def _score_check(race: Race, athlete: Athlete, check: Check, attempt: _Attempt, table: Table) -> None:
    score = race.event.dcs.score(attempt.total, check.required)
    points = Change(athlete.name, "Points", athlete.points, athlete.points + score)
    athlete.points, athlete.last_check = points.after, attempt.total
    tone = Tone.MISS if score == FAILED else Tone.HIT
    table.say(attempt.entry(athlete, tone, BANDS[score], points))
    if score == FAILED:
        _fail(race, athlete, table)
    else:
        _succeed(race, athlete, check, table)


def _remind_of_required(race: Race, athlete: Athlete, check: Check, table: Table) -> None:
    """For an athlete who did not say which kind of check they meant."""
    if athlete.running and not check.required and check.skill in race.required_left(athlete):
        owed = f"still owes a required {check.skill} check, worth up to {BEST} points"
        text = f"{owed}: press its button, or add required:True"
        table.say(Entry(athlete.name, text, told=telling.aside(race, athlete, f"{athlete.name} {text}")))


def _succeed(race: Race, athlete: Athlete, check: Check, table: Table) -> None:
    athlete.successes.append(check)
    change = Change(athlete.name, "Successes", len(athlete.successes) - 1, len(athlete.successes))
    if race.to_go(athlete):
        told = replace(telling.aside(race, athlete), quiet=True)
        table.say(Entry(athlete.name, "gains ground", change=change, told=told))
    else:
        athlete.finished = race.round
        told = Told(lead=athlete.name, rest="crosses the finish line", quiet=True)
        table.say(Entry(athlete.name, told.rest, Tone.BOON, change=change, told=told))


def _fail(race: Race, athlete: Athlete, table: Table) -> None:
    athlete.failures += 1
    change = Change(athlete.name, "Failures", athlete.failures - 1, athlete.failures)
    if athlete.running:
        table.say(Entry(athlete.name, "falters", change=change, told=telling.aside(race, athlete)))
    else:
        table.say(Entry(athlete.name, "is out of the race", Tone.DOWN, change=change))


def _play_trick(
    race: Race, athlete: Athlete, move: Assist | Distraction, attempt: _Attempt, table: Table
) -> None:
    score = race.event.dcs.score(attempt.total, required=False)
    by = sway(score)
    if isinstance(move, Assist):
        athlete.has_assisted = True
        athlete.sway_next_check(assist=by)
    else:
        athlete.has_distracted.append(move.target)
        race.athlete(move.target).sway_next_check(distraction=by)
    tone, effect = (Tone.BOON, telling.effect(move, score)) if by else (Tone.MISS, "no effect")
    table.say(attempt.entry(athlete, tone, f"{BANDS[score]}: {effect}"))
