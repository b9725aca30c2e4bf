"""What a Freak Fest sheet brings to a check that is no part of an encounter."""

from rules.entries import Term
from rules.freakfest.catalog import SOCIAL, Catalog
from rules.freakfest.character import Character
from rules.freakfest.encounter import CHECKS, Fighter, Use

PERCEPTION = "perception"
ROLLS = (*CHECKS, PERCEPTION)
#: The game calls for these rolls, and its sheet has no stat for them.
HOUSE_RULES = {
    PERCEPTION: "House rule: Freak Fest’s perception is d20 + INT.",
    SOCIAL: "House rule: Freak Fest’s social roll is a plain d20, at disadvantage for a Jock.",
}


def modifiers(character: Character, roll: str, catalog: Catalog) -> tuple[tuple[Term, ...], bool]:
    """What one of the ROLLS adds, as it would in a fight, and whether it is made at disadvantage."""
    fighter = Fighter(character.name, character, catalog, "", False, Use.UNAVAILABLE, Use.UNAVAILABLE)
    check = "intelligence" if roll == PERCEPTION else roll
    return fighter.terms(check), fighter.has_disadvantage(check)
