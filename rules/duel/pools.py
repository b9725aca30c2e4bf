"""A pool at the moment that it is rolled: its size, and what each face scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rules.duel import statistics
from rules.duel.bout import Bout
from rules.duel.duelist import Condition, Duelist
from rules.duel.features import Feature
from rules.duel.hands import SEEN_FEINT, gift_terms
from rules.duel.maneuvers import Maneuver
from rules.duel.quarry import is_favored
from rules.duel.round_state import Attack, Edge
from rules.duel.terms import at_least, halving, total
from rules.entries import Pool, Term
from rules.table import Table

SIDES = 10


class Scoring(NamedTuple):
    fumble: int
    success_from: int = 6
    critical_from: int = 9
    critical: int = 2

    def score(self, face: int) -> int:
        if face <= 2:
            return -self.fumble
        if face >= self.critical_from:
            return self.critical
        return int(face >= self.success_from)


@dataclass(slots=True)
class Dice:
    """A pool that is ready to roll."""

    owner: str
    terms: list[Term]
    scoring: Scoring

    @property
    def count(self) -> int:
        return total(self.terms)

    def roll(self, table: Table) -> Pool:
        roll, owner, scores = table.roll, self.owner, _scores(self.scoring)
        faces = tuple([roll(SIDES, owner) for _ in range(self.count)])
        return Pool(SIDES, tuple(self.terms), faces, tuple([scores[face] for face in faces]))


@cache
def _scores(scoring: Scoring) -> dict[int, int]:
    return {face: scoring.score(face) for face in range(1, SIDES + 1)}


def damage(hits: int, dodges: int) -> int:
    """Fumbles cannot take hits below zero, but a fumbled defence adds to them."""
    return max(0, max(0, hits) - dodges)


def offense_dice(bout: Bout, attacker: Duelist, attack: Attack) -> Dice:
    target, hand, terms = bout[attack.target], attacker.hand, list(attack.terms)
    if is_favored(attacker, target):
        terms.append(Term(4 if hand.maneuver is Maneuver.ALL_OUT_ATTACK else 2, Feature.FAVORED_ENEMY))
    if hand.mark and target.name in hand.mark.targets:
        terms.append(Term(1, hand.mark.feature))
    afraid = attacker.conditions.get(Condition.FRIGHTENED) == target.name
    helpless = Condition.PARALYZED in target.conditions
    scoring = Scoring(
        bout.fumble,
        success_from=_success_from(attacker, Edge.OFFENSE, afraid) - 2 * helpless,
        critical_from=8 if helpless else 9,
        critical=3 if attacker.has(Feature.BRUTAL_CRITICAL) else 2,
    )
    return Dice(attacker.name, _halved(terms, attacker.halvings(Edge.OFFENSE)), scoring)


def defense_dice(
    bout: Bout,
    defender: Duelist,
    attacker: Duelist | None = None,
    dex_save: bool = False,
    extra: Sequence[Term] = (),
) -> Dice:
    hand, terms = defender.hand, [*defender.hand.defense, *extra]
    if hand.maneuver is Maneuver.ALL_OUT_DEFENSE and attacker and attacker.name in hand.tied:
        terms.append(Term(hand.tied[attacker.name], SEEN_FEINT))
    # An All-Out Attack has turned these into offence.
    if hand.maneuver is not Maneuver.ALL_OUT_ATTACK:
        terms += gift_terms(defender, hand.held)
        if attacker and is_favored(defender, attacker):
            terms.append(Term(2, Feature.FAVORED_ENEMY))
    if dex_save:
        terms += bonuses(defender, Feature.DANGER_SENSE, Feature.EVASION)
    if defender.worn:
        terms.append(Term(-defender.worn, "worn down"))
    return _defensive(bout, defender, terms, ["feinted"] * hand.fooled)


def base_defense_dice(bout: Bout, duelist: Duelist, extra: Sequence[Term] = ()) -> Dice:
    """The Defense statistic, which no attack wears down."""
    return _defensive(bout, duelist, [*statistics.defense(bout, duelist), *extra], [])


def missing_base(bout: Bout, defender: Duelist) -> list[Term]:
    """As much of the Defense statistic as the round's defence lacks: converted, lent or worn away."""
    missing = total(statistics.defense(bout, defender)) - (total(defender.hand.defense) - defender.worn)
    return [Term(missing, "base Defense")] if missing > 0 else []


def contest_dice(bout: Bout, duelist: Duelist, terms: list[Term]) -> Dice:
    """Dice that are neither offence nor defence."""
    scoring = Scoring(bout.fumble, _success_from(duelist, None))
    return Dice(duelist.name, at_least(0, terms), scoring)


def bonuses(duelist: Duelist, *features: Feature, dice: int = 2) -> list[Term]:
    """Dice for each of these features that the duelist has."""
    return [Term(dice, feature) for feature in features if duelist.has(feature)]


def _defensive(bout: Bout, duelist: Duelist, terms: list[Term], halvings: list[str]) -> Dice:
    if Condition.BLINDED in duelist.conditions:
        terms.append(Term(-1, Condition.BLINDED))
    terms = _halved(terms, halvings + duelist.halvings(Edge.DEFENSE))
    return Dice(duelist.name, terms, Scoring(bout.fumble, _success_from(duelist, Edge.DEFENSE)))


def _halved(terms: list[Term], causes: list[str]) -> list[Term]:
    terms = at_least(0, terms)
    for cause in causes:
        if total(terms):
            terms.append(halving(terms, cause))
    return terms


def _success_from(duelist: Duelist, edge: Edge | None, afraid: bool = False) -> int:
    raging = edge is not None and duelist.hand.rage is edge
    return 6 - raging + (afraid or Condition.POISONED in duelist.conditions)
