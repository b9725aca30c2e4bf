"""How a turn is told, and what each choice means to someone who has not read the rules."""

from rules.entries import Sum, Told
from rules.names import signed
from rules.olympics.event import BANDS, FAILED, sway
from rules.olympics.race import Assist, Athlete, Check, Distraction, Move, Race, is_required

#: By the key of the ask.
EXPLANATIONS = {
    "check": (
        "Roll d20 + a skill. Reaching the Easy DC is a success, and a higher total scores more points. "
        "Less is a failure, which costs a point, and the third puts you out.\n"
        "You need every required check to finish. They score up to 6 points, and optional ones up to 3.\n"
        "Points win the race and speed only breaks ties, so an assist before a required check is worth "
        "its turn. Odds gives your exact chances."
    ),
    "surge": (
        "The surge check at the start earned a bonus, which can go on one roll after you have seen it.\n"
        "Spend it now for more points, or keep it to rescue a failure. It is worth nothing after the finish."
    ),
}


def so_far(race: Race, athlete: Athlete, move: Move, total: int) -> Told:
    """A roll that the surge bonus may yet lift."""
    lead = f"{athlete.name} rolls {total}"
    return Told(_exchange(race, athlete), lead, f"on {move.skill}", working=_working(race, move, total))


def result(race: Race, athlete: Athlete, move: Move, total: int, shown: Sum | None) -> Told:
    """`shown` is the roll, or a sum without dice that adds the surge bonus, or None if that was kept."""
    score = race.event.dcs.score(total, is_required(move))
    surged = shown is not None and not shown.faces
    if isinstance(move, Check):
        verb, rest = ("stumbles", "and loses a point") if score == FAILED else (f"scores {score}", "")
        rest = f"on {move.skill} {rest}".strip()
    elif score == FAILED:
        verb, rest = "finds no edge" if isinstance(move, Assist) else f"fails to distract {move.target}", ""
    else:
        verb = "finds an edge" if isinstance(move, Assist) else f"distracts {move.target}"
        rest = f": {effect(move, score)}"
    working = f"{_band(race, score)}:" if surged else _working(race, move, total) if shown else ""
    rest += ", with a surge" if surged else ""
    return Told(_exchange(race, athlete), f"{athlete.name} {verb}", rest, working=working)


def effect(move: Assist | Distraction, score: int) -> str:
    """It follows from the band, which everyone sees, so it gives away nothing of a hidden NPC."""
    if isinstance(move, Assist):
        return f"{signed(sway(score))} on the next check"
    return f"{signed(-sway(score))} on their next check"


def aside(race: Race, athlete: Athlete, working: str = "") -> Told:
    """Something more on the line of the athlete's turn."""
    return Told(_exchange(race, athlete), working=working)


def _exchange(race: Race, athlete: Athlete) -> str:
    return f"round {race.round}: {athlete.name}"


def _working(race: Race, move: Move, total: int) -> str:
    kind = "" if not isinstance(move, Check) else "required, " if move.required else "optional, "
    return f"{kind}{_band(race, race.event.dcs.score(total, is_required(move)))}:"


def _band(race: Race, score: int) -> str:
    return f"under {race.event.dcs.easy}" if score == FAILED else BANDS[score]
