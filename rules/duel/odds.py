"""The exact chances of a split, from only what the duelist knows."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from rules.board import Odds
from rules.duel import hands
from rules.duel.contests import feint_chances
from rules.duel.maneuvers import Maneuver
from rules.duel.pools import SIDES, Dice, Scoring, damage, defense_dice, offense_dice
from rules.duel.state import Bout, Declaration, Duelist, known_declaration

Chances = Mapping[int, float]


@lru_cache(maxsize=1024)
def net_chances(count: int, scoring: Scoring) -> Chances:
    """The chance of each net score of a pool."""
    if count == 0:
        return {0: 1.0}
    chances: dict[int, float] = defaultdict(float)
    for net, chance in net_chances(count - 1, scoring).items():
        for face in range(1, SIDES + 1):
            chances[net + scoring.score(face)] += chance / SIDES
    return dict(chances)


def damage_chances(offense: Dice, defense: Dice) -> Chances:
    if not offense.count:
        return {0: 1.0}
    chances: dict[int, float] = defaultdict(float)
    for hits, hit_chance in net_chances(offense.count, offense.scoring).items():
        for dodges, dodge_chance in net_chances(defense.count, defense.scoring).items():
            chances[damage(hits, dodges)] += hit_chance * dodge_chance
    return dict(chances)


def split_odds(bout: Bout, duelist: Duelist, hidden: frozenset[str]) -> list[Odds]:
    """Each maneuver at its even split, and Attack at its extremes, against the duelist's usual target."""
    target = bout.usual_target(duelist)
    if target is None:
        return []
    splits = [hands.plain(duelist, maneuver, target) for maneuver in Maneuver]
    attack = splits[0]
    splits[1:1] = [replace(attack, offense=dice) for dice in (attack.pool, 0) if dice != attack.offense]
    if target in hidden:
        return [_own_dice(bout, duelist, target, declared) for declared in splits]
    return [_exchange(bout, duelist, bout[target], declared) for declared in splits]


def _title(declared: Declaration) -> str:
    return f"{declared.maneuver.label}, {declared.offense} of {declared.pool} on offence"


def _at_least(chances: Chances, least: int) -> float:
    return min(1.0, sum(chance for value, chance in chances.items() if value >= least))


def _mean(chances: Chances) -> float:
    return sum(value * chance for value, chance in chances.items())


def _own_dice(bout: Bout, duelist: Duelist, target: str, declared: Declaration) -> Odds:
    dealt = hands.as_dealt(bout, {duelist.name: declared})[duelist.name]
    attack, defense = hands.attack_on(dealt.hand.attacks, target), defense_dice(bout, dealt)
    offense = offense_dice(bout, dealt, attack)
    pools = {
        "hits": net_chances(offense.count if attack.dice else 0, offense.scoring),
        "dodges": net_chances(defense.count, defense.scoring),
    }
    chances = [
        (f"{least}+ {what}", _at_least(nets, least)) for what, nets in pools.items() for least in (2, 4)
    ]
    return Odds(_title(declared), tuple(chances), f"Your own dice only: {target}'s figures are hidden.")


def _exchange(bout: Bout, duelist: Duelist, foe: Duelist, declared: Declaration) -> Odds:
    known = known_declaration(foe, frozenset({duelist.name}))
    theirs = known or hands.plain(foe, Maneuver.ATTACK, duelist.name)
    dealt: dict[int, float] = defaultdict(float)
    taken: dict[int, float] = defaultdict(float)
    for our_feint, our_chance in _feint_margins(duelist, declared, foe).items():
        for their_feint, their_chance in _feint_margins(foe, theirs, duelist).items():
            us, them = hands.as_dealt(bout, {duelist.name: declared, foe.name: theirs}).values()
            hands.apply_feint(us, them, our_feint)
            hands.apply_feint(them, us, their_feint)
            for tally, attacker, defender in ((dealt, us, them), (taken, them, us)):
                for lost, chance in _blow(bout, attacker, defender).items():
                    tally[lost] += chance * our_chance * their_chance
    chances = (
        (f"wound {foe.name}", _at_least(dealt, 1)),
        (f"take {foe.name} to 0", _at_least(dealt, foe.all_vigor)),
        ("be wounded", _at_least(taken, 1)),
        ("drop to 0", _at_least(taken, duelist.all_vigor)),
    )
    basis = (
        f"Against {foe.name}'s {theirs.maneuver.label}"
        if known
        else f"If {foe.name} Attacks with an even split"
    )
    note = (
        f"{basis}, before reactions and tests: deal {_mean(dealt):.1f}, take {_mean(taken):.1f} on average."
    )
    return Odds(_title(declared), chances, note)


def _feint_margins(duelist: Duelist, declared: Declaration, foe: Duelist) -> Chances:
    if declared.maneuver is not Maneuver.FEINT:
        return {0: 1.0}
    fooled, seen = feint_chances(duelist, foe)
    return {1: fooled, -1: seen, 0: max(0.0, 1 - fooled - seen)}


def _blow(bout: Bout, attacker: Duelist, defender: Duelist) -> Chances:
    attack = hands.attack_on(attacker.hand.attacks, defender.name)
    if not attack.dice:
        return {0: 1.0}
    defense = defense_dice(bout, defender, attacker, attack.dex_save)
    return damage_chances(offense_dice(bout, attacker, attack), defense)
