"""The 26 NPCs, from the easiest tier to the hardest."""

from collections.abc import Sequence

from rules.faceoff.match import Fighter
from rules.faceoff.roster.easy import EASY
from rules.faceoff.roster.hard import HARD, LEGENDARY
from rules.faceoff.roster.intermediate import INTERMEDIATE
from rules.faceoff.roster.npc import ORDINARY, Npc, Tier
from rules.faceoff.unique import UniqueTrait

__all__ = ["NPCS", "ROSTER", "Npc", "Tier", "unique_trait"]

ROSTER: Sequence[Npc] = (*EASY, *INTERMEDIATE, *HARD, *LEGENDARY)
NPCS = {npc.name: npc for npc in ROSTER}


def unique_trait(fighter: Fighter) -> UniqueTrait:
    name = fighter.competitor.npc
    return NPCS[name].unique if name else ORDINARY
