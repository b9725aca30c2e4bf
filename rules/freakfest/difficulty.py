"""How hard an NPC is for one newcomer, judged without playing the fight."""

from collections.abc import Sequence

from rules.difficulty import graded
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.effects import Effects
from rules.freakfest.swing import Swing, prospect

#: A newcomer's health, and the damage of one of their hits.
_HEALTH, _HIT = 20, 5
#: What a newcomer deals in a round, misses included.
_DEALT = 3


def difficulty(
    npc: Character, catalog: Catalog, attacks: Sequence[str], actions: int, effects: Effects
) -> str:
    """Return a word for the share of a newcomer's health that the NPC takes before it drops."""
    swings = [Swing.of(npc, weapon, catalog, effects) for weapon in (None, *catalog.weapons.values())]
    swings += [Swing.of_own(npc, attack, effects) for attack in attacks]
    in_a_round = actions * max(prospect(swing).gain * swing.hits for swing in swings)
    getting_through = effects.damage_taken(100 * max(1, _HIT - effects.armour)) / (100 * _HIT)
    rounds = npc.health / (_DEALT * getting_through)
    return graded(rounds * in_a_round / _HEALTH, (0.5, 1.5, 4))
