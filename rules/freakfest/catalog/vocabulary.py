"""The effects that a class, rank, weapon, item, condition or NPC can have, as they are written."""

import re
from dataclasses import KW_ONLY, dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated

from rules.freakfest.catalog.entry import CatalogEntry, Figure
from rules.freakfest.limits import STATS, within
from rules.names import counted, fold, list_items, listing, plain_minus, signed
from rules.refusal import Refusal

ALL, ATTACK, DAMAGE, UNARMED, SOCIAL, OBSERVE = "all", "attack", "damage", "unarmed", "social", "observe"
DODGE, GRAPPLE, FLEE, PURSUE, INITIATIVE = "dodge", "grapple", "flee", "pursue", "initiative"
#: What an effect can name. `all` is every d20 roll, and so not damage.
ROLLS = (
    *(ATTACK, UNARMED, "melee", "thrown", "ranged", DAMAGE),
    *(DODGE, GRAPPLE, FLEE, PURSUE, INITIATIVE, OBSERVE, SOCIAL, *STATS, ALL),
)
_MEANT = (
    {roll: roll for roll in ROLLS}
    | {stat[:3]: stat for stat in STATS}
    | {"search": OBSERVE, "hit": ATTACK, "attacks": ATTACK, "dmg": DAMAGE, "pursuit": PURSUE}
    | {"init": INITIATIVE, "soc": SOCIAL}
)
_NUMBER = r"[-+]? ?\d{1,6}"
_BONUS = re.compile(
    rf"(?P<roll>[^\W\d][^-+\d:=]*?) ?[:=]? ?(?P<amount>{_NUMBER})"
    rf"|(?P<first>{_NUMBER}) (?:to |on )?(?P<last>\D+)"
)


def read_roll(typed: str) -> str:
    key = fold(typed).rstrip(".").removesuffix("rolls")
    if key not in _MEANT:
        near = get_close_matches(key[:60], _MEANT, 1)
        offer = f"Did you mean {_MEANT[near[0]]}?" if near else f"Choose from {listing(ROLLS)}."
        raise Refusal(f"“{typed[:60]}” is no roll. {offer}")
    return _MEANT[key]


def read_rolls(typed: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(read_roll, _items(typed))))


def read_bonuses(typed: str) -> tuple[str, ...]:
    return tuple("{} {:+d}".format(*read_bonus(item)) for item in _items(typed))


@lru_cache(maxsize=1024)
def read_bonus(text: str) -> tuple[str, int]:
    """Return the roll and the amount of `observe +2` or `+2 to observe`."""
    found = _BONUS.fullmatch(plain_minus(text[:60]))
    if not found or len(text) > 60:
        raise Refusal(f"A bonus is a roll and a whole number, and “{text[:60]}” is not.")
    amount = int((found["amount"] or found["first"]).replace(" ", ""))
    return read_roll(found["roll"] or found["last"]), amount


def _items(typed: str) -> list[str]:
    return list_items(typed.replace(" and ", ","))


def _bonuses_in_words(bonus: tuple[str, ...]) -> str:
    pairs = map(read_bonus, bonus)
    return listing(f"{signed(amount)} to {'all rolls' if roll == ALL else roll}" for roll, amount in pairs)


_Rolls = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Effectful(CatalogEntry):
    """An entry that changes the rolls of whoever has it. `rules.freakfest.effects` gathers them."""

    _: KW_ONLY
    bonus: Annotated[
        _Rolls,
        Figure(
            _bonuses_in_words,
            None,
            "observe +2, dodge -1",
            read_bonuses,
            aliases=("bonuses",),
            may_be_off=True,
        ),
    ] = ()
    advantage: Annotated[
        _Rolls,
        Figure("advantage on {} rolls", None, SOCIAL, read_rolls, aliases=("advantages",), may_be_off=True),
    ] = ()
    disadvantage: Annotated[
        _Rolls,
        Figure(
            "disadvantage on {} rolls", None, DODGE, read_rolls, aliases=("disadvantages",), may_be_off=True
        ),
    ] = ()
    #: Taken off every hit.
    armour: Annotated[int, Figure(bounds=(0, 100), aliases=("armor",), may_be_off=True)] = 0
    #: Of one's own d20, each story day.
    rerolls: Annotated[
        int,
        Figure(
            lambda it: f"{counted(it, 'reroll')} a story day",
            (0, 10),
            "1",
            aliases=("reroll",),
            may_be_off=True,
        ),
    ] = 0

    @property
    def has_effects(self) -> bool:
        return bool(self.bonus or self.advantage or self.disadvantage or self.armour or self.rerolls)

    def check(self) -> None:
        CatalogEntry.check(self)
        seen = set()
        for roll, amount in map(read_bonus, self.bonus):
            within(f"A bonus to {roll}", amount, -20, 20)
            if not amount:
                raise Refusal(f"A bonus of 0 to {roll} would do nothing. Leave it out.")
            if roll in seen:
                raise Refusal(f"There are two bonuses to {roll}. Write their sum, once.")
            seen.add(roll)
        for label, rolls in (("Advantage", self.advantage), ("Disadvantage", self.disadvantage)):
            check_d20_rolls(label, rolls)
        if both := [roll for roll in self.advantage if roll in self.disadvantage]:
            raise Refusal(f"Advantage and disadvantage on {both[0]} would always cancel. Leave one out.")


#: The names of the figures that are effects.
EFFECTS = ("bonus", "advantage", "disadvantage", "armour", "rerolls")


def check_d20_rolls(label: str, rolls: tuple[str, ...]) -> None:
    for roll in rolls:
        if roll == DAMAGE:
            raise Refusal(f"{label} is for a d20, and damage is not one. Use bonus=damage +1 or the like.")
        if roll not in ROLLS:
            raise Refusal(f"{label} must be on a roll, such as dodge or social, not “{roll[:60]}”.")
