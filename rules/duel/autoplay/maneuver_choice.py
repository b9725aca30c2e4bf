"""The plays that automatic play chooses among, and what each is worth in a given position."""

from bisect import bisect
from functools import lru_cache
from itertools import accumulate
from math import exp
from typing import NamedTuple
from zlib import crc32

from rules.characters.features import Feature
from rules.duel.autoplay.estimates import Attacks, Endurance, Stamina, blows, endurance, lead, losses
from rules.duel.duelist import Duelist
from rules.duel.hands import BOOSTS, RECKLESS_PRICE
from rules.duel.maneuvers import RULES, Maneuver, Reaction, even_split, offense_range
from rules.duel.round_state import halved

#: A play that is worth this much less than another is chosen about a third as often.
_WHIM = 0.012
_LEAST_WHIM = 0.1
#: Nobody wins by defending.
_IDLENESS = 0.02
_RECKLESS = BOOSTS[Feature.RECKLESS_ATTACK]
STALLING = (Maneuver.ALL_OUT_DEFENSE, Maneuver.EVALUATE)
#: Splits are words, because those stay legal when an ability enlarges the pool.
_REPERTOIRE = (
    (Maneuver.ATTACK, "even"),
    (Maneuver.ATTACK, "all"),
    (Maneuver.COMMITTED_ATTACK, "all"),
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
    fumble: int = 1

    def harm(self, lent: int = 0) -> float:
        return blows(self.threats, self.guard + lent, self.vigor, self.fumble).harm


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
    #: How much of a loss it is to fall together with the foe, from 0 to 1.
    caution: float
    may_stall: bool
    fumble: int = 1
    #: The dice of an All-Out Attack: the duelist's own, and the foe's.
    paces: tuple[int, int] = (1, 1)
    #: The chances that Resolve keeps the duelist up, and that it keeps the foe up.
    resolves: tuple[float, float] = (0.0, 0.0)
    #: The only attack comes before the duelist's own, so they can Dodge or Parry it.
    reacts: bool = False
    #: The chance that the foe throws an All-Out Attack instead of what they seem set to do.
    doubt: float = 0.0
    reckless: bool = False
    #: Only plays that keep half the pool on defence.
    guarded: bool = False
    #: The dice to expect from the duelist's abilities, and those that a Counter should take off the foe's.
    boosts: tuple[int, int] = (0, 0)
    #: The chances that the foe's own Feint fools the duelist, and that it is seen through.
    feinted: tuple[float, float] = (0.0, 0.0)
    #: The duelist strikes first, and the foe could Parry with the dice of the only attack.
    parried: bool = False
    #: The foe's maneuver allows Resolve.
    foe_resolves: bool = True
    #: The chance that a Stunning Strike lands, if the duelist has one to make.
    stun: float = 0.0


def on_a_whim(duelist: Duelist, round_number: int, outlook: Outlook) -> Play:
    """A draw weighted by worth. A step must replay alike, so the position stands in for a die."""
    plays, bounds = _weighed(outlook)
    position = f"{duelist.name} {duelist.initiative} {round_number} {outlook.vigor} {outlook.foe_vigor}"
    return plays[bisect(bounds, bounds[-1] * crc32(position.encode()) / 2**32)]


@lru_cache(maxsize=16384)
def _weighed(outlook: Outlook) -> tuple[list[Play], list[float]]:
    """The plays, and the running total of their weights."""
    weighed = [
        (play, each)
        for play, each in zip(_plays(outlook), _worths(outlook), strict=True)
        if (outlook.may_stall or play.maneuver not in STALLING)
        and not (outlook.guarded and play.split == "all")
    ]
    plays, worths = [play for play, _ in weighed], [each for _, each in weighed]
    best = max(worths)
    # Near a sure result all worths are close, and the best would be lost among the foolish.
    whim = _WHIM * max(_LEAST_WHIM, 1 - best**2)
    return plays, list(accumulate([exp((each - best) / whim) for each in worths]))


def _worths(outlook: Outlook) -> list[float]:
    """Of each play. What a foe may do is weighed apart, as many outlooks share it."""
    doubt, sure = outlook.doubt, outlook._replace(may_stall=True, doubt=0.0)
    worths = _sure_worths(sure)
    if not doubt:
        return worths
    all_out = sure._replace(
        threats=(outlook.paces[1],),
        foe_guard=0,
        foe_resolves=False,
        boosts=(outlook.boosts[0], 0),
        feinted=(0.0, 0.0),
        parried=False,
    )
    return [one + doubt * (other - one) for one, other in zip(worths, _sure_worths(all_out), strict=True)]


@lru_cache(maxsize=16384)
def _sure_worths(outlook: Outlook) -> list[float]:
    return [worth(play, outlook) for play in _plays(outlook)]


def _plays(outlook: Outlook) -> list[Play]:
    return _plays_of(outlook.dueling + outlook.evaluated, outlook.attack, outlook.defense)


@lru_cache(maxsize=1024)
def _plays_of(dueling: int, attack: int, defense: int) -> list[Play]:
    plays = []
    for kind, split in _REPERTOIRE:
        pool = dueling // 2 if kind is Maneuver.EVALUATE else dueling
        dice = even_split(kind, pool) if split == "even" else offense_range(kind, pool)[1]
        plays.append(Play(kind, split, *dice_of(kind, pool, dice, attack, defense)))
    return plays


def dice_of(kind: Maneuver, pool: int, split: int, attack: int, defense: int) -> tuple[int, int]:
    """The offence and the defence of a maneuver with no abilities, if `split` of its pool attack."""
    rule = RULES[kind]
    every = pool + attack + defense + rule.offense + rule.defense
    if rule.splits:
        return split + attack + rule.offense, every - split - attack - rule.offense
    return (every, 0) if kind is Maneuver.ALL_OUT_ATTACK else (0, every)


def is_pressing(offense: int, defense: int) -> bool:
    """Whether abilities should add to a split's offence, and not to its defence."""
    return offense * 2 > defense


def worth(play: Play, outlook: Outlook) -> float:
    """About the chance of winning less that of losing, if the foes do as they seem set to."""
    offense, defense = play.offense, play.defense
    if not is_pressing(offense, defense):
        defense += outlook.boosts[0]
    elif outlook.reckless and defense >= RECKLESS_PRICE:
        offense, defense = offense + outlook.boosts[0] + _RECKLESS, defense - RECKLESS_PRICE
    else:
        offense += outlook.boosts[0]
    offense += round(2 * outlook.feinted[1]) if offense else 0
    offense, defense = halved(offense, outlook.halvings[0]), halved(defense, outlook.halvings[1])
    value = _lead_after(play.maneuver, offense, defense, outlook) - _IDLENESS * (not offense)
    if outlook.stun and offense:
        value += outlook.stun * (_lead_after(play.maneuver, offense, defense, _stunned(outlook)) - value)
    return value + best_loan(play, outlook)[0] if outlook.ally else value


def _stunned(outlook: Outlook) -> Outlook:
    """With the foe's dice halved. That lasts only until the next round ends, so later ones lose a quarter."""
    threats = outlook.threats
    if threats and not outlook.reacts:
        threats = (threats[0] // 2, *threats[1:])
    paces = outlook.paces[0], outlook.paces[1] * 3 // 4
    return outlook._replace(threats=threats, foe_guard=outlook.foe_guard // 2, paces=paces)


def _lead_after(kind: Maneuver, offense: int, defense: int, outlook: Outlook) -> float:
    threats = outlook.threats
    if outlook.boosts[1] and threats and Reaction.COUNTER in RULES[kind].reactions:
        threats = (threats[0] - outlook.boosts[1], *threats[1:])
    plain = _lead_against(threats, kind, offense, defense, outlook, fooled=False)
    if kind is not Maneuver.FEINT:
        return plain
    fooled = _lead_against(threats, kind, offense, defense, outlook, fooled=True)
    raised = (threats[0] + 2, *threats[1:]) if threats else ()
    seen = _lead_against(raised, kind, offense, defense, outlook, fooled=False)
    return plain + outlook.feint[0] * (fooled - plain) + outlook.feint[1] * (seen - plain)


def _lead_against(
    threats: tuple[int, ...], kind: Maneuver, offense: int, defense: int, outlook: Outlook, fooled: bool
) -> float:
    """Whoever strikes second Parries, if that is better for them. A `fooled` foe's defence is halved."""
    allowed, caution = RULES[kind].reactions, outlook.caution
    kept, guard = 1 - outlook.feinted[0] / 2, halved(outlook.foe_guard, fooled)
    ours = Stamina(outlook.vigor, outlook.paces[1], outlook.fumble, outlook.resolves[0])
    theirs = Stamina(outlook.foe_vigor, outlook.paces[0], outlook.fumble, outlook.resolves[1])
    own_resolve = outlook.resolves[0] * (Reaction.RESOLVE in allowed)
    resolve = outlook.resolves[1] * outlook.foe_resolves
    we = endurance(ours, _met(threats, round(kept * defense)), own_resolve)
    they = endurance(theirs, ((offense, guard),), resolve)
    if kind is Maneuver.EVALUATE:
        stored = outlook.dueling - outlook.dueling // 2 + 2
        later = endurance(theirs, ((offense + stored, guard),), resolve)
        they = Endurance.of((they.up[0], *later.up[1:]))
    value = lead(we, they, caution)
    if outlook.parried and offense:
        dice = halved(outlook.foe_guard + threats[0], fooled)
        return min(value, -reply_worth(Reaction.PARRY, offense, dice, theirs, resolve, ours, we, -caution))
    if outlook.reacts and len(threats) == 1 and offense and Reaction.PARRY in allowed:
        dice = round(kept * (defense + offense))
        parry = reply_worth(Reaction.PARRY, threats[0], dice, ours, own_resolve, theirs, they, caution)
        return max(value, parry)
    return value


@lru_cache(maxsize=4096)
def _met(threats: tuple[int, ...], defense: int) -> Attacks:
    return tuple([(threat, max(0, defense - worn)) for worn, threat in enumerate(threats)])


def reply_worth(
    reply: Reaction | None,
    offense: int,
    defense: int,
    ours: Stamina,
    resolve: float,
    theirs: Stamina,
    struck: Endurance,
    caution: float,
) -> float:
    """Of one way to meet an attack. `struck` is the attacker after the dice that could be moved."""
    we = endurance(ours, ((offense, defense),), resolve, reply is Reaction.DODGE)
    if reply is None:
        return lead(we, struck, caution)
    spared = endurance(theirs, ())
    value = lead(we, spared, caution)
    if reply is Reaction.PARRY:
        unhurt = endurance(ours, ())
        riposte = lead(unhurt, struck, caution) - lead(unhurt, spared, caution)
        value += losses(offense, defense, ours.fumble)[0] * riposte
    return value


def best_loan(play: Play, outlook: Outlook) -> tuple[float, int]:
    """The most harm that lending defence to the ally saves the two of them, and the dice that it takes."""
    ally = outlook.ally
    if ally is None or not RULES[play.maneuver].lends:
        return 0.0, 0
    harms, times = [], outlook.halvings[1]
    for lent in range(play.defense + 1):
        kept = blows(outlook.threats, halved(play.defense - lent, times), outlook.vigor, outlook.fumble)
        harms.append(ally.harm(halved(lent, times)) + kept.harm)
    return harms[0] - min(harms), harms.index(min(harms))
