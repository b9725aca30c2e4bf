"""A pool at the moment that it is rolled: its size, what each face scores, and its exact chances."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat
from operator import mul
from typing import NamedTuple

from rules.chances import Chances
from rules.characters.features import Feature
from rules.duel import statistics
from rules.duel.bout import Bout
from rules.duel.duelist import Condition, Duelist, is_favored
from rules.duel.hands import SEEN_FEINT, gift_terms
from rules.duel.maneuvers import Maneuver
from rules.duel.round_state import Attack, Edge, at_least, halving, total
from rules.entries import Pool, Term
from rules.table import Table

SIDES = 10
RELENTLESS_DICE = 4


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


_USUAL = {fumble: Scoring(fumble) for fumble in (1, 2)}
_BRUTAL = Feature.BRUTAL_CRITICAL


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
        scores = _scores(self.scoring)
        faces = tuple(map(table.roll, repeat(SIDES, total(self.terms)), repeat(self.owner)))
        return Pool(SIDES, tuple(self.terms), faces, tuple(map(scores.__getitem__, faces)))


@cache
def _scores(scoring: Scoring) -> dict[int, int]:
    return {face: scoring.score(face) for face in range(1, SIDES + 1)}


def damage(hits: int, dodges: int) -> int:
    """Fumbles cannot take hits below zero, but a fumbled defence adds to them."""
    return max(0, max(0, hits) - dodges)


def offense_dice(bout: Bout, attacker: Duelist, attack: Attack) -> Dice:
    target, hand, terms = bout[attack.target], attacker.hand, list(attack.terms)
    if attacker.kit.favored and is_favored(attacker, target):
        terms.append(Term(4 if hand.maneuver is Maneuver.ALL_OUT_ATTACK else 2, Feature.FAVORED_ENEMY))
    if hand.mark and target.name in hand.mark.targets:
        terms.append(Term(1, hand.mark.feature))
    scoring = scoring_of(bout.fumble, attacker, Edge.OFFENSE, target)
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
        terms += gift_terms(defender, hand.held) if hand.held else ()
        if attacker and defender.kit.favored and is_favored(defender, attacker):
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
    return Dice(duelist.name, at_least(0, terms), scoring_of(bout.fumble, duelist, None))


def bonuses(duelist: Duelist, *features: Feature, dice: int = 2) -> list[Term]:
    """Dice for each of these features that the duelist has."""
    return [Term(dice, feature) for feature in features if duelist.has(feature)]


def _defensive(bout: Bout, duelist: Duelist, terms: list[Term], halvings: list[str]) -> Dice:
    if duelist.conditions:
        halvings += duelist.halvings(Edge.DEFENSE)
        terms += [Term(-1, Condition.BLINDED)] if Condition.BLINDED in duelist.conditions else []
    return Dice(duelist.name, _halved(terms, halvings), scoring_of(bout.fumble, duelist, Edge.DEFENSE))


def _halved(terms: list[Term], causes: list[str]) -> list[Term]:
    terms = at_least(0, terms)
    for cause in causes:
        if total(terms):
            terms.append(halving(terms, f"{cause} (halved)"))
    return terms


def scoring_of(fumble: int, roller: Duelist, edge: Edge | None, target: Duelist | None = None) -> Scoring:
    """`target` is whom offence dice are against."""
    if not (roller.conditions or roller.hand.rage or (target and (target.conditions or roller.has(_BRUTAL)))):
        return _USUAL[fumble]
    raging = edge is not None and roller.hand.rage is edge
    afraid = target is not None and roller.conditions.get(Condition.FRIGHTENED) == target.name
    success_from = 6 - raging + (afraid or Condition.POISONED in roller.conditions)
    if target is None:
        return Scoring(fumble, success_from)
    helpless = Condition.PARALYZED in target.conditions
    critical = 3 if roller.has(_BRUTAL) else 2
    return Scoring(fumble, success_from - 2 * helpless, 8 if helpless else 9, critical)


Losses = tuple[float, ...]
"""The chance of losing no Vigor, then 1, then 2, and so on."""


@lru_cache(maxsize=1024)
def net_chances(count: int, scoring: Scoring) -> Chances:
    """The chance of each net score of a pool."""
    if count == 0:
        return {0: 1.0}
    chances: dict[int, float] = defaultdict(float)
    for score, faces in Counter(map(scoring.score, range(1, SIDES + 1))).items():
        for net, chance in net_chances(count - 1, scoring).items():
            chances[net + score] += chance * faces / SIDES
    return dict(chances)


@lru_cache(maxsize=4096)
def wound_chances(offense: int, striking: Scoring, defense: int, dodging: Scoring) -> Losses:
    """Of `damage`, for pools of so many dice."""
    if offense <= 0:
        return (1.0,)
    worst, scores = _from_the_worst(offense, striking)
    hits = (sum(scores[: 1 - worst]), *scores[1 - worst :])
    worst, dodges = _from_the_worst(max(0, defense), dodging)
    wounds = [
        sum(map(mul, hits[gap:], dodges)) if gap >= 0 else sum(map(mul, hits, dodges[-gap:]))
        for gap in range(1 + worst, len(hits))
    ]
    return (max(0.0, 1 - sum(wounds)), *wounds)


@lru_cache(maxsize=1024)
def _from_the_worst(count: int, scoring: Scoring) -> tuple[int, tuple[float, ...]]:
    """A pool's lowest net score, and the chance of that and of each one above it."""
    nets = net_chances(count, scoring)
    return min(nets), tuple([nets.get(net, 0.0) for net in range(min(nets), max(nets) + 1)])
