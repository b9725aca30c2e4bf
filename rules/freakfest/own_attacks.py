"""An NPC's own attacks, each written as words such as `Spit 1d8+1 ranged +2 to hit stuns`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rules.freakfest.damage_dice import read_damage
from rules.freakfest.limits import within
from rules.names import clean_name, plain_minus
from rules.refusal import Refusal

_LONGEST = 100
_TRAIT = re.compile(
    r"(?P<kind>melee|thrown|ranged)|(?P<stuns>stuns?)|(?P<targets>\d{1,3}) targets?"
    r"|(?P<bonus>[-+]\d{1,3}) to hit|damage",
    re.IGNORECASE,
)
_TRAITS = rf"(?:[ (]+(?:{re.sub(r'[?]P<[a-z]+>', '?:', _TRAIT.pattern)})\)?)*"
_WRITTEN = re.compile(
    rf"(?P<name>.+?)(?: ?: ?| )(?P<damage>(?:\d*d)?\d+(?: ?[-+] ?\d+)??)(?P<traits>{_TRAITS})", re.IGNORECASE
)
_INFLICTS = re.compile(
    rf"(?P<before>.*\d.*?)[ (]+inflicts[ =:]+(?P<condition>[^()]+?)\)?(?P<after>{_TRAITS})", re.IGNORECASE
)
#: In a name, these are figures that were not understood.
_STRAY = re.compile(r"\b\d*d\d|(?<!\w)[-+]|[-+]$|\bto hit\b|:", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class OwnAttack:
    name: str
    damage: str
    #: As a weapon's. It decides how the attack is dodged, and whether it reaches a runner.
    kind: str = "melee"
    #: Added to the attack roll, in place of any rank's.
    bonus: int = 0
    targets: int = 1
    stuns: bool = False
    inflicts: str = ""


@lru_cache(maxsize=512)
def read_attack(text: str) -> OwnAttack:
    within("The length of an attack", len(text), 0, _LONGEST)
    tidy = " ".join(text.split())
    rider = _INFLICTS.fullmatch(tidy)
    written = _WRITTEN.fullmatch(plain_minus(rider["before"] + rider["after"] if rider else tidy))
    found = _TRAIT.finditer(written["traits"] if written else "")
    traits = [(name, value) for trait in found for name, value in trait.groupdict().items() if value]
    given = dict(traits)
    if not written or _STRAY.search(written["name"]) or len(given) < len(traits):
        raise Refusal(
            f"The attack “{tidy[:60]}” is unclear. Write its name and damage, as in Claw 2d6+1, and then "
            "any of: +2 to hit, thrown, ranged, stuns, 3 targets, inflicts poisoned."
        )
    attack = OwnAttack(
        clean_name(tidy[: written.end("name")]),
        written["damage"],
        given.get("kind", "melee").lower(),
        int(given.get("bonus", 0)),
        int(given.get("targets", 1)),
        "stuns" in given,
        clean_name(rider["condition"]) if rider else "",
    )
    read_damage(attack.damage)
    within("The bonus to hit", attack.bonus, -10, 10)
    within("Targets", attack.targets, 1, 10)
    return attack


def inflicted_by(attacks: tuple[str, ...]) -> list[str]:
    return [attack.inflicts for attack in map(read_attack, attacks) if attack.inflicts]


def split_attacks(typed: str) -> tuple[str, ...]:
    """A list with commas or line breaks. What only qualifies an attack stays with it."""
    attacks: list[str] = []
    for part in filter(None, map(str.strip, re.split(r"[,;\n]", typed))):
        qualifier = rf"{_TRAITS}| inflicts[ =:]\D+{_TRAITS}"
        if (
            attacks
            and len(attacks[-1]) <= _LONGEST
            and re.fullmatch(qualifier, f" {plain_minus(part)}", re.I)
        ):
            attacks[-1] += f" {part}"
        else:
            attacks.append(part)
    return tuple(attacks)
