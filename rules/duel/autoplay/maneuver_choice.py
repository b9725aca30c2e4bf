"""The plays that automatic play chooses among, and what each is worth in a given position."""

from functools import lru_cache
from itertools import accumulate
from math import exp
from typing import NamedTuple
from zlib import crc32

from rules.duel.autoplay.estimates import blow, blows
from rules.duel.duelist import Duelist
from rules.duel.maneuvers import RULES, Maneuver, even_split, offense_range
from rules.duel.terms import halved

#: Leaving no way to react is a risk that the dice alone do not show.
_EXPOSURE = 0.1
#: Nobody wins by defending.
_IDLENESS = 0.1
#: A play that is worth this much less than another is chosen about a third as often.
_WHIM = 0.03
STALLING = (Maneuver.ALL_OUT_DEFENSE, Maneuver.EVALUATE)
#: Splits are words, because those stay legal when an ability enlarges the pool.
_REPERTOIRE = (
    (Maneuver.ATTACK, "even"),
    (Maneuver.ATTACK, "all"),
    (Maneuver.COMMITTED_ATTACK, "even"),
    (Maneuver.ALL_OUT_ATTACK, "all"),
    (Maneuver.DEFENSIVE_ATTACK, "even"),
    (Maneuver.ALL_OUT_DEFENSE, "even"),
    (Maneuver.EVALUATE, "even"),
    (Maneuver.FEINT, "even"),
    (Maneuver.FEINT, "all"),
)


class Play(NamedTuple):
    maneuver: Maneuver
    split: str
    offense: int
    defense: int


class Peril(NamedTuple):
    """The attacks that an ally seems set to meet, and what they have to meet them with."""

    threats: tuple[int, ...]
    guard: int
    vigor: int

    def harm(self, lent: int = 0) -> float:
        return blows(self.threats, self.guard + lent, self.vigor).harm


class Outlook(NamedTuple):
    """All that the choice of a maneuver rests on."""

    dueling: int
    evaluated: int
    attack: int
    defense: int
    #: How many times conditions halve the duelist's offence, and their defence.
    halvings: tuple[int, int]
    vigor: int
    threats: tuple[int, ...]
    foe_vigor: int
    foe_guard: int
    #: The chances that a Feint fools the foe, and that it is seen through.
    feint: tuple[float, float]
    #: Of the ally who is in most danger.
    ally: Peril | None
    caution: float
    may_stall: bool


def on_a_whim(duelist: Duelist, round_number: int, outlook: Outlook) -> Play:
    """A draw weighted by worth. A step must replay alike, so the position stands in for a die."""
    plays, bounds = _weighed(outlook)
    position = f"{duelist.name} {duelist.initiative} {round_number} {outlook.vigor} {outlook.foe_vigor}"
    drawn = bounds[-1] * crc32(position.encode()) / 2**32
    return next(play for play, bound in zip(plays, bounds, strict=True) if drawn < bound)


@lru_cache(maxsize=16384)
def _weighed(outlook: Outlook) -> tuple[list[Play], list[float]]:
    """The plays, and the running total of their weights."""
    plays = _plays(outlook.dueling + outlook.evaluated, outlook.attack, outlook.defense, outlook.may_stall)
    worths = [_worth(play, outlook) for play in plays]
    best = max(worths)
    return plays, list(accumulate([exp((worth - best) / _WHIM) for worth in worths]))


@lru_cache(maxsize=1024)
def _plays(dueling: int, attack: int, defense: int, may_stall: bool) -> list[Play]:
    plays = []
    for kind, split in _REPERTOIRE:
        if may_stall or kind not in STALLING:
            rule, pool = RULES[kind], dueling // 2 if kind is Maneuver.EVALUATE else dueling
            every = pool + attack + defense + rule.offense + rule.defense
            dice = even_split(kind, pool) if split == "even" else offense_range(kind, pool)[1]
            if rule.splits:
                offense = dice + attack + rule.offense
            else:
                offense = every if kind is Maneuver.ALL_OUT_ATTACK else 0
            plays.append(Play(kind, split, offense, every - offense))
    return plays


def _worth(play: Play, outlook: Outlook) -> float:
    offense, defense = halved(play.offense, outlook.halvings[0]), halved(play.defense, outlook.halvings[1])
    guard, theirs = outlook.foe_guard, outlook.foe_vigor
    dealt, taken = blow(offense, guard, theirs).harm, blows(outlook.threats, defense, outlook.vigor)
    harm = taken.harm - best_loan(play, outlook)[0]
    if play.maneuver is Maneuver.FEINT:
        fooled, seen = outlook.feint
        dealt += fooled * (blow(offense, guard // 2, theirs).harm - dealt)
        bolder = tuple([threat + 2 for threat in outlook.threats])
        harm += seen * (blows(bolder, defense, outlook.vigor).harm - taken.harm)
    elif play.maneuver is Maneuver.EVALUATE:
        usual = outlook.dueling // 2 + outlook.attack
        stored = outlook.dueling - outlook.dueling // 2 + 2
        dealt += blow(usual + stored, guard, theirs).harm - blow(usual, guard, theirs).harm
    exposed = _EXPOSURE * (not RULES[play.maneuver].reactions and guard > 0)
    idle = _IDLENESS * (not offense)
    # To fall together is no victory.
    return dealt * (1 - taken.fatal) - outlook.caution * harm - exposed - idle


def best_loan(play: Play, outlook: Outlook) -> tuple[float, int]:
    """The most harm that lending defence to the ally saves the two of them, and the dice that it takes."""
    ally = outlook.ally
    if ally is None or not RULES[play.maneuver].lends:
        return 0.0, 0
    harms, times = [], outlook.halvings[1]
    for lent in range(play.defense + 1):
        kept = halved(play.defense - lent, times)
        harms.append(ally.harm(halved(lent, times)) + blows(outlook.threats, kept, outlook.vigor).harm)
    return harms[0] - min(harms), harms.index(min(harms))
