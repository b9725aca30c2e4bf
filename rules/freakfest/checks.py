"""The checks that a Freak Fest sheet can make, in an encounter or outside one."""

from rules.freakfest.catalog import SOCIAL, Catalog
from rules.freakfest.catalog.vocabulary import OBSERVE
from rules.freakfest.character import Character
from rules.freakfest.effects import D20
from rules.freakfest.encounter import CHECKS, PERCEPTION, Fighter, Use
from rules.names import pick

#: Each name that a check goes by, and the one of the CHECKS that it means.
ROLLS = {name: name for name in CHECKS} | {"search": OBSERVE}
#: The game calls for these rolls, and its sheet has no stat for them.
HOUSE_RULES = {
    PERCEPTION: "House rule: Freak Fest’s perception is d20 + INT.",
    SOCIAL: "House rule: Freak Fest’s social roll is a plain d20, at disadvantage for a Jock.",
}


def resolve(typed: str) -> str:
    """Return the one of the CHECKS that a name as typed means."""
    return ROLLS[pick(typed, ROLLS, "stat")]


def d20_of(character: Character, roll: str, catalog: Catalog) -> D20:
    """Return a check with all that is added to it, as it would be in a fight."""
    fighter = Fighter(character.name, character, catalog, "", False, Use.UNAVAILABLE, Use.UNAVAILABLE)
    return fighter.d20(resolve(roll))
