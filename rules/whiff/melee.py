"""The two who missed, and the facts that only the table knows. A fact left as None is asked if it matters."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from rules.names import clean_name, signed
from rules.refusal import Refusal

DAMAGE_DICE = (4, 6, 8, 10, 12)
_MOST_MAGIC = 10
_MOST_BYSTANDERS = 18
#: A name such as "the goblin" may open a sentence.
_OPENING_ARTICLE = re.compile(r"(?:^|(?<=\. ))(?:the|an?) ")


def read_die(typed: str) -> int:
    """The sides of `d12`, `1d12` or `12`."""
    die = re.fullmatch(r"(?:1?d)?([0-9]{1,7})", "".join(typed.lower().split()))
    if not die:
        raise Refusal(f"“{typed[:60]}” is not a die. Write one as d6 or d12.")
    return int(die[1])


def opening(text: str) -> str:
    """The text with a capital on each article that opens a sentence."""
    return _OPENING_ARTICLE.sub(lambda article: article[0].capitalize(), text)


class Role(StrEnum):
    YOU = "you"
    FOE = "foe"


@dataclass(frozen=True, slots=True)
class Fighter:
    name: str
    helm: bool | None = None
    natural_weapons: bool | None = None
    #: 0 is a weapon with no magic.
    magic_bonus: int | None = None
    hit_dice: float | None = None
    #: The sides of the weapon's damage die.
    damage_die: int | None = None

    def checked(self) -> "Fighter":
        name = clean_name(self.name)
        if self.magic_bonus is not None and abs(self.magic_bonus) > _MOST_MAGIC:
            limits = f"{signed(-_MOST_MAGIC)} to {signed(_MOST_MAGIC)}"
            raise Refusal(f"{name}'s magic bonus must be from {limits}, not {signed(self.magic_bonus)}.")
        if self.hit_dice is not None and not self.hit_dice >= 0:
            raise Refusal(f"{name}'s Hit Dice must be 0 or more, not {self.hit_dice:g}.")
        if self.damage_die not in (None, *DAMAGE_DICE):
            raise Refusal(f"{name}'s damage die must have 4, 6, 8, 10 or 12 sides, not {self.damage_die}.")
        return replace(self, name=name)


@dataclass(frozen=True, slots=True)
class Melee:
    you: Fighter
    foe: Fighter
    ceiling: bool | None = None
    #: Who else is close enough for a falling weapon to find.
    bystanders: tuple[str, ...] = ()

    def fighter(self, role: Role) -> Fighter:
        return self.you if role is Role.YOU else self.foe

    def tell(self, text: str) -> str:
        """The text with the names in place of `{you}` and `{foe}`."""
        return opening(text.format(you=self.you.name, foe=self.foe.name))

    def checked(self) -> "Melee":
        """The melee with its names tidied. Refuses facts that cannot be."""
        if len(self.bystanders) > _MOST_BYSTANDERS:
            raise Refusal(f"Name {_MOST_BYSTANDERS} bystanders at most, not {len(self.bystanders)}.")
        bystanders = tuple(map(clean_name, self.bystanders))
        return Melee(self.you.checked(), self.foe.checked(), self.ceiling, bystanders)
