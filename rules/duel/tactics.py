"""Sensible play, for NPCs and for players who leave it to the bot. It uses only what the seat knows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import exp
from typing import NamedTuple
from zlib import crc32

from rules.asks import Answer
from rules.duel import hands, statistics
from rules.duel.contests import feint_chances
from rules.duel.estimates import blow, blows, stake
from rules.duel.features import Feature
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance, even_split, offense_range
from rules.duel.state import Bout, Duelist, Edge, known_declaration, total
from rules.duel.tricks import abilities_for

#: How much more a duelist minds a wound than they like to give one: at first, and when patience is gone.
_CAUTION, _LEAST_CAUTION = 1.3, 1.0
_PATIENT_ROUNDS = 12
#: Leaving no way to react is a risk that the dice alone do not show.
_EXPOSURE = 0.1
#: Nobody wins by defending.
_IDLENESS = 0.1
#: A play that is worth this much less than another is chosen about a third as often.
_WHIM = 0.03
_STALLING = (Maneuver.ALL_OUT_DEFENSE, Maneuver.EVALUATE)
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


@dataclass(slots=True)
class Guess:
    """What another duelist seems set to do: their dice on each target, and on defence."""

    attacks: dict[str, int]
    guard: int
    certain: bool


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


def maneuver(bout: Bout, duelist: Duelist) -> Answer:
    """One of the better plays against the foe who is easiest to hurt, with every detail filled in."""
    foes, allies = bout.targets(duelist), bout.allies(duelist)
    guesses = {other.name: _guess(bout, duelist, other) for other in bout.others(duelist)}
    hide = "no" if bout.declares_last(duelist) else "yes"
    if not foes:
        return Answer.of(Maneuver.ALL_OUT_DEFENSE.value, offense="even", hide=hide, stance=Stance.AUTO.value)
    if len(foes) > 1:
        reach = total(statistics.dueling(duelist))
        foes.sort(key=lambda foe: -blow(reach, guesses[foe.name].guard, stake(bout, foe)).harm)
    perils = {
        ally.name: Peril(threats, guesses[ally.name].guard, stake(bout, ally))
        for ally in allies
        if (threats := _threats(ally, guesses))
    }
    ally = max(perils, key=lambda name: perils[name].harm(), default="")
    outlook = _outlook(bout, duelist, foes[0], guesses, perils.get(ally))
    play = _on_a_whim(duelist, bout.round, outlook)
    needier = ally and perils[ally].harm() > Peril(outlook.threats, play.defense, outlook.vigor).harm()
    ward = bout[ally] if needier else duelist
    using = abilities_for(bout, duelist, foes[0], ward, play.offense, play.defense)
    targets = _shares(bout, foes, guesses, play.offense)
    if Feature.RECKLESS_ATTACK not in using and (lent := _loan(play, outlook)[1]):
        targets.append(f"{ally}: {lent}")
    return Answer.of(
        play.maneuver.value,
        offense=play.split,
        targets=targets,
        using=using,
        hide=hide,
        stance=Stance.AUTO.value,
    )


def _guess(bout: Bout, duelist: Duelist, other: Duelist) -> Guess:
    """From their declaration if the duelist knows it, and otherwise from their last round."""
    known = known_declaration(other, frozenset({duelist.name}))
    hand = other.hand
    # A round of biding time says nothing about the next.
    if known or other.previous is None or other.previous.maneuver in _STALLING:
        declared = known or hands.plain(other, Maneuver.ATTACK, bout.usual_target(other))
        hand = hands.alone(bout, other, declared)
    offense, defense = _halvings(other)
    attacks = {name: dice >> offense for name, dice in hand.aimed.items()}
    return Guess(attacks, max(0, total(hand.defense)) >> defense, certain=known is not None)


def _halvings(duelist: Duelist) -> tuple[int, int]:
    return len(duelist.halvings(Edge.OFFENSE)), len(duelist.halvings(Edge.DEFENSE))


def _threats(duelist: Duelist, guesses: Mapping[str, Guess]) -> tuple[int, ...]:
    return tuple([dice for guess in guesses.values() if (dice := guess.attacks.get(duelist.name))])


def _outlook(
    bout: Bout, duelist: Duelist, foe: Duelist, guesses: Mapping[str, Guess], ally: Peril | None
) -> Outlook:
    patience = max(0, 1 - bout.round / _PATIENT_ROUNDS)
    caution = _LEAST_CAUTION + (_CAUTION - _LEAST_CAUTION) * patience
    # Guarding against someone who keeps no defence only loses slowly.
    unguarded = not guesses[foe.name].guard
    threats = _threats(duelist, guesses)
    if not threats and not guesses[foe.name].certain:
        threats = (total(statistics.dueling(foe)) // 2,)
    stalled = duelist.previous is not None and duelist.previous.maneuver in _STALLING
    return Outlook(
        total(statistics.dueling(duelist)),
        duelist.evaluated,
        total(statistics.attack(duelist)),
        total(statistics.defense(bout, duelist)),
        _halvings(duelist),
        stake(bout, duelist),
        threats,
        stake(bout, foe),
        guesses[foe.name].guard,
        feint_chances(duelist, foe),
        ally,
        _LEAST_CAUTION if unguarded else round(caution, 1),
        may_stall=not stalled,
    )


def _on_a_whim(duelist: Duelist, round_number: int, outlook: Outlook) -> Play:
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
        if may_stall or kind not in _STALLING:
            rule, pool = RULES[kind], dueling // 2 if kind is Maneuver.EVALUATE else dueling
            every = pool + attack + defense + rule.offense + rule.defense
            dice = even_split(kind, pool) if split == "even" else offense_range(kind, pool)[1]
            offense = dice + attack + rule.offense if rule.splits else every if rule.offense else 0
            plays.append(Play(kind, split, offense, every - offense))
    return plays


def _worth(play: Play, outlook: Outlook) -> float:
    offense, defense = play.offense >> outlook.halvings[0], play.defense >> outlook.halvings[1]
    guard, theirs = outlook.foe_guard, outlook.foe_vigor
    dealt, taken = blow(offense, guard, theirs).harm, blows(outlook.threats, defense, outlook.vigor)
    harm = taken.harm - _loan(play, outlook)[0]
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


def _shares(bout: Bout, foes: list[Duelist], guesses: Mapping[str, Guess], offense: int) -> list[str]:
    """Offence goes to the first foe, but for dice that do more harm to the second."""
    if len(foes) < 2 or not offense:
        return [foes[0].name] * bool(offense)
    first, second = foes[:2]

    def harm(foe: Duelist, dice: int) -> float:
        return blow(dice, guesses[foe.name].guard, stake(bout, foe)).harm

    spare = max(range(offense), key=lambda dice: harm(first, offense - dice) + harm(second, dice))
    return [first.name, f"{second.name}: {spare}"] if spare else [first.name]


def _loan(play: Play, outlook: Outlook) -> tuple[float, int]:
    """The most harm that lending defence to the ally saves the two of them, and the dice that it takes."""
    ally = outlook.ally
    if ally is None or not RULES[play.maneuver].lends:
        return 0.0, 0
    halved = outlook.halvings[1]
    harms = [
        ally.harm(lent >> halved)
        + blows(outlook.threats, (play.defense - lent) >> halved, outlook.vigor).harm
        for lent in range(play.defense + 1)
    ]
    return harms[0] - min(harms), harms.index(min(harms))


def reaction(
    bout: Bout, defender: Duelist, attacker: Duelist, offense: int, defense: Mapping[Reaction | None, int]
) -> Reaction | None:
    """The best reply to `offense` dice. `defense` is the pool that each gives with every spare die moved."""
    mine = stake(bout, defender)
    answering = blow(defender.hand.unrolled, total(attacker.hand.defense), stake(bout, attacker)).harm

    def worth(reply: Reaction | None) -> float:
        taken = blow(offense, defense[reply], (mine + 1) // 2 if reply is Reaction.DODGE else mine)
        strikes = {None: 1 - taken.fatal, Reaction.PARRY: 1 - blow(offense, defense[reply], 1).fatal}
        return answering * strikes.get(reply, 0) - (_CAUTION + _LEAST_CAUTION) / 2 * taken.harm

    return max(defense, key=worth)
