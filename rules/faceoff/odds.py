"""The exact chances of a strike, found by putting every roll through the rules of play."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rules.asks import Option
from rules.board import Odds
from rules.chances import D20_PAIRS, pairs_keeping
from rules.faceoff.blows import Blow
from rules.faceoff.competitor import Competitor
from rules.faceoff.contest import Check, Strike, Verdict
from rules.faceoff.match import Match
from rules.faceoff.strike import wind_up
from rules.names import counted
from rules.sheet import Sheet
from rules.table import Table
from rules.tape import rehearsal_table

_FACES = range(1, 21)
_NOTE = "Before rerolls and any other trait that either side may yet choose to spend."


def strike_odds(match: Match, option: Option, hidden: frozenset[str]) -> Odds:
    """The chances of each result and of fouls. Against a hidden defender, only those of fouls."""
    blind, note = match.defender.name in hidden, _NOTE
    if blind:
        note = f"{match.defender.name}'s figures are hidden, so this is against an ordinary face. {note}"
    blows: dict[Blow, float] = dict.fromkeys([] if blind else Blow, 0.0)
    fouls = {1: 0.0, 2: 0.0}
    for strike, weight in _wind_ups(match, option.value, blind):
        for verdict, chance in _verdicts(strike):
            if not blind:
                blows[verdict.blow] += weight * chance
            if verdict.fouls:
                fouls[verdict.fouls] += weight * chance
    shown = [blow for blow in reversed(blows) if blows[blow] or blow is not Blow.CRUSHING_HIT]
    results = [(blow.label, blows[blow]) for blow in shown]
    results += [(counted(number, "foul"), chance) for number, chance in fouls.items()]
    return Odds(option.label, tuple(results), note)


def _wind_ups(match: Match, choice: str, blind: bool) -> Iterator[tuple[Strike, float]]:
    """Each way in which the strike may be set up. At most one d20, such as a save, is rolled for that."""
    strikes: dict[tuple[int, int], Strike] = {}
    ways: Counter[tuple[int, int]] = Counter()
    for face in _FACES:
        strike = wind_up(_scratch_copy(match, blind), choice, _table_showing(face))
        kind = strike.swing.edge, strike.swing.modifier
        strikes[kind] = strike
        ways[kind] += 1
    return ((strike, ways[kind] / len(_FACES)) for kind, strike in strikes.items())


def _table_showing(face: int) -> Table:
    return rehearsal_table(lambda sides: face)


def _scratch_copy(match: Match, blind: bool) -> Match:
    copy = replace(match, fighters=[replace(each, uses=dict(each.uses)) for each in match.fighters])
    if blind:
        copy.defender.competitor = Competitor.of(Sheet(copy.defender.name))
        copy.defender.magic_bonus = 0
    return copy


def _verdicts(strike: Strike) -> Iterator[tuple[Verdict, float]]:
    swing, brace = strike.swing.total_on, strike.brace.total_on
    for natural, chance in _face_chances(strike.swing).items():
        for face in _FACES:
            yield strike.judge(natural, swing(natural), brace(face)), chance / len(_FACES)


def _face_chances(swing: Check) -> dict[int, float]:
    better, worse = swing.edge > 0, swing.edge < 0
    chances = {face: pairs_keeping(face, advantage=better, disadvantage=worse) / D20_PAIRS for face in _FACES}
    if not swing.unique.rerolls_ones:
        return chances
    standing = chances | {1: 0.0}
    return {face: standing[face] + chances[1] * chances[face] for face in _FACES}
