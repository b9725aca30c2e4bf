"""Sensible play, for NPCs and for players who leave it to the bot. It uses only what the seat knows."""

from collections.abc import Mapping
from functools import lru_cache
from math import sqrt
from statistics import NormalDist

from rules.asks import Answer
from rules.duel import hands
from rules.duel.abilities import unusable
from rules.duel.contests import feint_chances
from rules.duel.features import Feature
from rules.duel.maneuvers import RULES, Maneuver, Reaction
from rules.duel.state import Bout, Declaration, Duelist, Ending, known_declaration, total

_BELL = NormalDist()
#: Of one ordinary die's score.
_MEAN, _VARIANCE = 0.5, 1.05
#: How much more a duelist minds a wound than they like to give one.
_CAUTION = 1.25


@lru_cache(maxsize=16384)
def _harm(offense: int, defense: int, vigor: int) -> float:
    """An attack's rough worth: the part of the target's Vigor that it takes, and its chance to take all."""
    if offense <= 0:
        return 0.0
    mean, spread = _MEAN * (offense - defense), sqrt(_VARIANCE * (offense + defense))

    def beyond(floor: int) -> float:
        z = (mean - floor) / spread
        return spread * (z * _BELL.cdf(z) + _BELL.pdf(z))

    return (beyond(0) - beyond(vigor)) / vigor + _BELL.cdf((mean - vigor + 0.5) / spread) / 2


def _stake(bout: Bout, duelist: Duelist) -> int:
    """The Vigor that the duelist must lose to be out."""
    return 1 if bout.ending is Ending.FIRST_BLOOD else max(1, duelist.all_vigor)


def _expected(bout: Bout, duelist: Duelist, foe: Duelist) -> tuple[int, int]:
    """The offence that the foe seems set to put on the duelist, and their defence."""
    declared = known_declaration(foe, frozenset({duelist.name})) or foe.previous
    declared = declared or hands.plain(foe, Maneuver.ATTACK, duelist.name)
    hand = hands.deal(bout, {foe.name: declared})[foe.name]
    return hands.attack_on(hand.attacks, duelist.name).dice, max(0, total(hand.defense))


def maneuver(bout: Bout, duelist: Duelist, plain: Mapping[Maneuver, Declaration], may_hide: bool) -> Answer:
    """The best of the evenly split maneuvers against the weakest foe, with the abilities that suit it."""
    foes = bout.targets(duelist)
    if not foes:
        return Answer(Maneuver.ALL_OUT_DEFENSE.value)
    foe = min(foes, key=lambda foe: foe.all_vigor)
    expected = {other.name: _expected(bout, duelist, other) for other in bout.foes(duelist)}
    threats, guard = [threat for threat, _ in expected.values() if threat], expected[foe.name][1]
    mine, theirs = _stake(bout, duelist), _stake(bout, foe)

    def worth(declared: Declaration) -> float:
        offense, defense = map(total, hands.own_dice(bout, duelist, declared))
        dealt, extra = _harm(offense, guard, theirs), 0.0
        if declared.maneuver is Maneuver.FEINT:
            fooled, seen = feint_chances(duelist, foe)
            dealt += fooled * (_harm(offense, guard // 2, theirs) - dealt)
            threat = expected[foe.name][0]
            extra = seen * len(expected) * (_harm(threat + 2, defense, mine) - _harm(threat, defense, mine))
        elif declared.maneuver is Maneuver.EVALUATE and not duelist.evaluated:
            dealt += _harm(offense + hands.evaluation(duelist, declared), guard, theirs) / 2
        taken = sum(_harm(threat, max(0, defense - worn), mine) for worn, threat in enumerate(threats))
        return dealt - _CAUTION * (taken + extra)

    # All-Out Defense never wins a duel, and two cautious duelists would both settle into it.
    best = max((plain[kind] for kind in Maneuver if kind is not Maneuver.ALL_OUT_DEFENSE), key=worth)
    return Answer.of(
        best.maneuver.value,
        targets=foe.name,
        using=_abilities(bout, duelist, best) or None,
        hide="yes" if may_hide else None,
    )


def _abilities(bout: Bout, duelist: Duelist, declared: Declaration) -> list[str]:
    def can(feature: Feature) -> bool:
        return duelist.has(feature) and not unusable(duelist, feature)

    guarded = bool(RULES[declared.maneuver].defense)
    offense, defense = map(total, hands.own_dice(bout, duelist, declared))
    wanted = [Feature.RAGE, Feature.CHANNEL_DIVINITY, Feature.LAY_ON_HANDS]
    wanted += [Feature.WILD_SHAPE] * (not duelist.wild_vigor)
    wanted += [Feature.RECKLESS_ATTACK] * (not guarded and defense >= hands.RECKLESS_PRICE)
    wanted += [Feature.ACTION_SURGE] * (not guarded and _stake(bout, duelist) > 3)
    ki = [Feature.STUNNING_STRIKE] * (offense > 0) + [Feature.PATIENT_DEFENSE if guarded else Feature.FLURRY]
    wanted += [feature for feature in ki if can(feature)][: duelist.kit.features.get(Feature.KI, 0)]
    using = [feature.lower() for feature in wanted if can(feature)]
    if not unusable(duelist, Feature.INSPIRATION):
        using.append(Feature.INSPIRATION.lower())
    if can(Feature.BARDIC_INSPIRATION):
        uninspired = [ally for ally in bout.allies(duelist) if not ally.inspiration]
        using += [f"bardic inspiration on {ally.name}" for ally in uninspired[:1]]
    return using + _magic(bout, duelist, guarded, attacking=offense > 0)


def _magic(bout: Bout, duelist: Duelist, guarded: bool, attacking: bool) -> list[str]:
    """The round's spell or smite, from the highest slot."""
    levels = [level for level, left in enumerate(duelist.kit.slots, 1) if left]
    mark = duelist.hand.mark
    if levels and not (mark and bout[mark.targets[0]].standing):
        for feature in (Feature.HEX, Feature.HUNTERS_MARK):
            if duelist.has(feature):
                return [feature.lower()]
    blast = 2 * (duelist.kit.features.get(Feature.ELDRITCH_BLAST, 1) - 1)
    if blast > 0 and blast >= max(levels, default=0):
        return [Feature.ELDRITCH_BLAST.lower()]
    if not levels:
        return []
    if duelist.has(Feature.DIVINE_SMITE) and attacking:
        return [f"divine smite {levels[-1]}"]
    tricks = ["twinned"] * (duelist.has(Feature.TWINNED) and len(bout.duelists) > 2)
    if not guarded:
        tricks += ["empowered"] * duelist.has(Feature.EMPOWERED) + ["heightened"] * duelist.has(
            Feature.HEIGHTENED
        )
    return [" ".join([f"spell {levels[-1]}", "friendly" if guarded else "hostile", *tricks])]


def reaction(
    bout: Bout, defender: Duelist, attacker: Duelist, offense: int, defense: Mapping[Reaction | None, int]
) -> Reaction | None:
    """The best reply to `offense` dice. `defense` is the pool that each gives with every spare die moved."""
    mine, theirs = _stake(bout, defender), _stake(bout, attacker)
    spare, guard = sum(attack.dice for attack in defender.hand.attacks), total(attacker.hand.defense)
    blow = _harm(spare, max(0, guard), theirs)

    def worth(reply: Reaction | None) -> float:
        taken = _CAUTION * _harm(
            offense, defense[reply], (mine + 1) // 2 if reply is Reaction.DODGE else mine
        )
        if reply is Reaction.PARRY:
            return blow * max(0.0, 1 - _harm(offense, defense[reply], 1) / 1.5) - taken
        return (0.0 if reply else blow) - taken

    return max(defense, key=worth)
