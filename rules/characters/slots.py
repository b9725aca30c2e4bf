"""Spell slots, for one class or several."""

from collections.abc import Sequence
from itertools import zip_longest

from rules.characters.classes import CLASSES, Casting, subclass_of
from rules.duel.kit import caster_slots
from rules.sheet import ClassLevels

_PACT_GAINED = (1, 2, 11, 17)
#: How many class levels make one caster level.
_PACE = {Casting.FULL: 1, Casting.HALF: 2, Casting.HALF_ROUNDED_UP: 2, Casting.THIRD: 3}


def spell_slots(classes: Sequence[ClassLevels]) -> list[int]:
    """Return the spell slots from first level up, with a warlock's counted in."""
    castings = [(subclass_of(each).casting or CLASSES[each.name].casting, each.levels) for each in classes]
    level = _caster_level([(casting, levels) for casting, levels in castings if _casts(casting, levels)])
    pact = _pact_slots(sum(levels for casting, levels in castings if casting is Casting.PACT))
    return [ordinary + more for ordinary, more in zip_longest(caster_slots(level), pact, fillvalue=0)]


def _casts(casting: Casting, levels: int) -> bool:
    return casting is Casting.HALF_ROUNDED_UP or (casting in _PACE and levels >= _PACE[casting])


def _caster_level(casters: list[tuple[Casting, int]]) -> int:
    """A class's own table rounds up, and the multiclass one rounds down."""
    return sum(
        -(-levels // _PACE[casting])
        if len(casters) == 1 or casting is Casting.HALF_ROUNDED_UP
        else levels // _PACE[casting]
        for casting, levels in casters
    )


def _pact_slots(levels: int) -> list[int]:
    if not levels:
        return []
    spell_level = min(5, (levels + 1) // 2)
    return [0] * (spell_level - 1) + [sum(levels >= at for at in _PACT_GAINED)]
