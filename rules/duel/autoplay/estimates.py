"""What attacks of so many ordinary dice do, and who outlasts whom, for automatic play.

A round is worth the chance of winning after it, if from then on both only traded All-Out Attacks. Nothing
deals more, and no defence wins by itself, so whoever does better than that is hard to take advantage of.
"""

from functools import lru_cache
from itertools import accumulate
from operator import mul, sub
from typing import NamedTuple

from rules.chances import chance_of_at_least
from rules.characters.features import Feature
from rules.duel import statistics
from rules.duel.abilities import unusable
from rules.duel.bout import Bout, Ending
from rules.duel.duelist import Condition, Duelist
from rules.duel.maneuvers import RULES, Maneuver, resolve_needs
from rules.duel.pools import RELENTLESS_DICE, Losses, Scoring, net_chances, wound_chances
from rules.duel.round_state import total

#: What putting someone out is worth, beyond the Vigor that it takes.
_KNOCKOUT = 0.5
_RELENTLESS, _STUNNING = Feature.RELENTLESS_RAGE, Feature.STUNNING_STRIKE


class Blow(NamedTuple):
    #: The part of the target's Vigor that it takes, on average.
    wound: float
    #: Its chance to take all.
    fatal: float

    @property
    def harm(self) -> float:
        return self.wound + _KNOCKOUT * self.fatal


@lru_cache(maxsize=4096)
def losses(offense: int, defense: int, fumble: int) -> Losses:
    return wound_chances(offense, Scoring(fumble), defense, Scoring(fumble))


def together(first: Losses, second: Losses, below: int) -> Losses:
    """The chances of two losses in all, as far as they stay `below` a number."""
    padded = (*second, *(0.0,) * (below - len(second)))
    return tuple([sum(map(mul, first, padded[lost::-1])) for lost in range(below)])


@lru_cache(maxsize=65536)
def blow(offense: int, defense: int, vigor: int, fumble: int = 1) -> Blow:
    survived = losses(offense, defense, fumble)[:vigor]
    fatal = max(0.0, 1 - sum(survived))
    return Blow(sum(map(mul, survived, range(vigor))) / vigor + fatal, fatal)


def blows(threats: tuple[int, ...], defense: int, vigor: int, fumble: int = 1) -> Blow:
    """Several attacks on a defence that each wears down."""
    wound, lives = 0.0, 1.0
    for worn, threat in enumerate(threats):
        one = blow(threat, max(0, defense - worn), vigor, fumble)
        wound, lives = wound + one.wound, lives * (1 - one.fatal)
    return Blow(wound, 1 - lives)


def stake(bout: Bout, duelist: Duelist) -> int:
    """The Vigor that the duelist must lose to be out."""
    return 1 if bout.ending is Ending.FIRST_BLOOD else max(1, duelist.all_vigor)


class Form(NamedTuple):
    """A duelist's figures, as automatic play weighs them."""

    dueling: int
    attack: int
    defense: int
    vigor: int
    #: The dice of their All-Out Attack.
    pace: int
    #: The chance that their next Resolve keeps them in, if their maneuver allows one.
    resolve: float


def form_of(bout: Bout, duelist: Duelist) -> Form:
    relentless, vigor = _RELENTLESS in duelist.kit.features, duelist.vigor + duelist.wild_vigor
    counts = statistics.counts(bout, duelist)
    return _form(counts, vigor, duelist.resolves, relentless, bout.ending, bout.fumble)


@lru_cache(maxsize=4096)
def _form(
    counts: tuple[int, int, int], vigor: int, resolves: int, relentless: bool, ending: Ending, fumble: int
) -> Form:
    pace = sum(counts) + RULES[Maneuver.ALL_OUT_ATTACK].offense
    if ending is Ending.FIRST_BLOOD:
        return Form(*counts, 1, pace, 0.0)
    successes = net_chances(counts[2] + RELENTLESS_DICE * relentless, Scoring(fumble))
    return Form(*counts, max(1, vigor), pace, chance_of_at_least(resolve_needs(resolves), successes))


def counter_chance(bout: Bout, reactor: Duelist, user: Duelist) -> float:
    ours, theirs = total(statistics.counter_pool(reactor)), total(statistics.counter_pool(user))
    return _outscores(ours, theirs, bout.fumble)


def stun_chance(bout: Bout, striker: Duelist, foe: Duelist) -> float:
    if not striker.has(_STUNNING) or unusable(striker, _STUNNING) or Condition.STUNNED in foe.conditions:
        return 0.0
    return _outscores(statistics.dueling_count(striker), statistics.dueling_count(foe), bout.fumble)


@lru_cache(maxsize=1024)
def _outscores(ours: int, theirs: int, fumble: int) -> float:
    if ours <= 0:
        return 0.0
    nets, against = net_chances(ours, Scoring(fumble)), net_chances(max(0, theirs), Scoring(fumble))
    return sum(chance * chance_of_at_least(net + 1, nets) for net, chance in against.items())


#: How many rounds are looked at. Hardly any trade of All-Out Attacks lasts longer.
_HORIZON = 10
#: Tables are made for Vigor in steps of this, so that a duel needs few of them.
_TABLE_STEP = 12

Attacks = tuple[tuple[int, int], ...]
"""The offence and the defence dice of each."""


class Stamina(NamedTuple):
    """What a duelist has to last on."""

    vigor: int
    #: The dice that they will face in each later round.
    facing: int
    fumble: int
    #: The chance that their next Resolve keeps them up.
    resolve: float = 0.0


class Endurance(NamedTuple):
    """For this round and each later one, the chance of being up at its end, and of falling in it."""

    up: tuple[float, ...]
    falls: tuple[float, ...]

    @classmethod
    def of(cls, up: tuple[float, ...]) -> "Endurance":
        return cls(up, tuple(map(sub, (1.0, *up), up)))


@lru_cache(maxsize=16384)
def endurance(stamina: Stamina, attacks: Attacks, resolve: float = 0.0, doubled: bool = False) -> Endurance:
    """After this round's attacks, `doubled` by a Dodge. `resolve` is the chance of staying up at 0."""
    vigor, fumble = stamina.vigor, stamina.fumble
    lost: Losses = losses(*attacks[0], fumble)[:vigor] if attacks else (1.0,)
    if doubled:
        lost = tuple([part for chance in lost for part in (chance, 0.0)])[:vigor]
    for attack in attacks[1:]:
        lost = together(lost, losses(*attack, fumble), vigor)
    saved = resolve * (1 - sum(lost))
    table = _later_losses(stamina.facing, fumble, vigor + -vigor % _TABLE_STEP)
    up = [sum(map(mul, lost, row[-vigor:])) for row in table]
    # A Resolve that this round does not call on is still there for a later one.
    spared, before, holds, rounds = saved, up[0], table[1][-1], [up[0] + saved]
    for after in up[1:]:
        spared, before = spared * holds + stamina.resolve * (before - after), after
        rounds.append(after + spared)
    return Endurance.of(tuple(rounds))


@lru_cache(maxsize=512)
def _later_losses(facing: int, fumble: int, below: int) -> list[tuple[float, ...]]:
    """For no more rounds, then 1, then 2: the chance of losing less than `below`, and so on down to 1."""
    rows, each = [], losses(facing, 0, fumble)
    lost: Losses = (1.0, *(0.0,) * (below - 1))
    for _ in range(_HORIZON):
        rows.append(tuple(accumulate(lost))[::-1])
        lost = together(lost, each, below)
    return rows


def lead(ours: Endurance, theirs: Endurance, caution: float) -> float:
    """The chance of winning less that of losing. Falling together counts as `caution` of a loss."""
    wins, defeats = sum(map(mul, theirs.falls, ours.up)), sum(map(mul, ours.falls, theirs.up))
    return wins - defeats - caution * (1 - wins - defeats - ours.up[-1] * theirs.up[-1])
